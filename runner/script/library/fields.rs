//! Fields: making them, reading them, and arithmetic on all their cells at once.

use orbium_kernels::Size;
use orbium_kernels::draw::ColorMap;
use orbium_kernels::fields::{Field, Scale};
use rhai::{Array, Dynamic, ImmutableString};

use super::figures::Image;
use super::random::Seed;
use super::record;
use crate::script::declare::{Api, Arg, Finite, Mismatch, Object, Unused, arg, choose};
use crate::script::problem::{Failure, Outcome};

pub fn declare(api: &mut Api) {
    api.topic("Fields", "A field is a grid of 32-bit floats. It is drawn in viridis from 0 to 1, unless its model gives it another scale.");
    api.declare(
        "field(rows)",
        "A field from an array of rows. A row is an array of numbers or booleans, or text such as `\".O.\"`, where `.`, `0` and \
         space are 0, and `O`, `o`, `*`, `#`, `X` and `1` are 1. An option that takes a field takes such rows too.",
        |Grid(field)| field,
    );
    api.declare(
        "field(size, value)",
        "A field that holds one number everywhere.",
        |size: Size, value: f64| Field::filled(size, value as f32),
    );
    api.declare(
        "uniform(seed, size)",
        "Random values from 0 up to 1. Row by row, cell `i` is the top 24 bits of output `i` of SplitMix64, over 2²⁴.",
        |Seed(seed), size: Size| Field::uniform(seed, size),
    );
    api.declare(
        "coordinates(size)",
        "`#{ x, y }`: two fields that hold each cell's column and row.",
        |size: Size| {
            Field::coordinates(size).map(|axes| record(["x", "y"], axes.map(Dynamic::from)))
        },
    );
    api.declare("field.size", "Its `[width, height]`.", |field: Field| sides(field.size()));
    api.declare("field.get(x, y)", "The value of one cell.", |field: Field, x: usize, y: usize| {
        field.get(x, y)
    });
    api.declare(
        "field.values()",
        "Every value, in one array or as an array of rows.",
        |field: Field| {
            field.size().fits(size_of::<Dynamic>() as f64).map(|_| field.values().to_vec())
        },
    );
    api.declare("field.rows()", "", |field: Field| {
        let fits = field.size().fits(size_of::<Dynamic>() as f64);
        fits.map(|size| {
            field.values().chunks(size.width().max(1)).map(<[f32]>::to_vec).collect::<Vec<_>>()
        })
    });
    api.declare(
        "field.mean()",
        "Summaries of all its cells. Each is NaN if any cell is.",
        |field: Field| field.mean(),
    );
    api.declare("field.sum()", "", |field: Field| field.sum());
    api.declare("field.min()", "", |field: Field| field.range()[0]);
    api.declare("field.max()", "", |field: Field| field.range()[1]);
    api.declare(
        "field.colormap(name, low, high)",
        "An image in viridis, magma, inferno, plasma, cividis, turbo, red-blue or gray. The range is the field's own unless it is \
         given. Values outside it take the end colours, and NaN is magenta.",
        colormap,
    );
    api.declare(
        "field.paste(patch, x, y)",
        "A copy with `patch` written over it, with its top-left corner at `(x, y)`, or at each `[x, y]` in turn. It must fit.",
        |field: Field, patch: Grid, x: usize, y: usize| paste(field, patch, vec![[x, y]]),
    )
    .when_unused(Unused::Assign);
    api.declare("field.paste(patch, corners)", "", paste).when_unused(Unused::Assign);
    api.declare(
        "field.crop(x, y, size)",
        "The part whose top-left corner is at `(x, y)`.",
        |field: Field, x: usize, y: usize, size: Size| field.crop(x, y, size),
    );
    arithmetic(api);
    api.object::<Field>();
}

fn arithmetic(api: &mut Api) {
    let each_cell = "Cell by cell, between two fields of one size or a field and a number. A comparison gives 1 where it holds and 0 elsewhere.";
    binary(api, "a + b", each_cell, |a, b| a + b);
    binary(api, "a - b", "", |a, b| a - b);
    binary(api, "a * b", "", |a, b| a * b);
    binary(api, "a / b", "", |a, b| a / b);
    binary(api, "a % b", "", |a, b| a % b);
    binary(api, "a ** b", "", libm::powf);
    binary(api, "a < b", "", |a, b| f32::from(a < b));
    binary(api, "a <= b", "", |a, b| f32::from(a <= b));
    binary(api, "a > b", "", |a, b| f32::from(a > b));
    binary(api, "a >= b", "", |a, b| f32::from(a >= b));
    binary(api, "min(a, b)", "", |a, b| if a < b || a.is_nan() { a } else { b });
    binary(api, "max(a, b)", "", |a, b| if a > b || a.is_nan() { a } else { b });
    unary(api, "- field", "Cell by cell.", |value| -value);
    unary(api, "field.abs()", "", f32::abs);
    unary(api, "field.sqrt()", "", f32::sqrt);
    unary(api, "field.floor()", "", f32::floor);
    unary(api, "field.exp()", "", libm::expf);
    unary(api, "field.ln()", "", libm::logf);
    unary(api, "field.sin()", "", libm::sinf);
    unary(api, "field.cos()", "", libm::cosf);
    let whole = |field: Field, other: Dynamic| {
        let hint = "to test each cell, write `abs(field - value) < 0.001`";
        Field::named("other", other)
            .map(|other| field == other)
            .map_err(|failure| failure.hint(hint.to_owned()))
    };
    api.declare("field == other", "Whether two fields are equal in every cell.", whole);
    api.declare("field != other", "", move |field, other| whole(field, other).map(|same| !same));
}

fn unary(
    api: &mut Api,
    signature: &'static str,
    doc: &'static str,
    each: impl Fn(f32) -> f32 + Copy + Send + Sync + 'static,
) {
    api.declare(signature, doc, move |field: Field| field.map(each));
}

fn binary(
    api: &mut Api,
    signature: &'static str,
    doc: &'static str,
    each: impl Fn(f32, f32) -> f32 + Copy + Send + Sync + 'static,
) {
    api.declare(signature, doc, move |a: Field, b: Field| a.zip(&b, each));
    api.declare(signature, "", move |a: Field, b: f64| a.map(|a| each(a, b as f32)));
    api.declare(signature, "", move |a: f64, b: Field| b.map(|b| each(a as f32, b)));
}

fn colormap(
    field: Field,
    colors: ColorMap,
    low: Option<Finite>,
    high: Option<Finite>,
) -> Outcome<Image> {
    let own = field.scale();
    let (low, high) =
        (low.map_or(own.low, |low| low.0 as f32), high.map_or(own.high, |high| high.0 as f32));
    Ok(Image::new(field.picture(Scale { colors, low, high, ..own })?))
}

arg!(ColorMap, "text", [ImmutableString], |value| {
    Ok(choose("name", &String::take(value)?, ColorMap::all().map(|map| (map.name(), map)))?)
});

fn paste(
    mut field: Field,
    Grid(patch): Grid,
    corners: Vec<[usize; 2]>,
) -> orbium_kernels::Result<Field> {
    corners.into_iter().try_for_each(|[x, y]| field.paste(&patch, x, y)).map(|()| field)
}

pub fn sides(size: Size) -> [usize; 2] {
    [size.width(), size.height()]
}

/// A field, or rows to make one from.
pub struct Grid(pub Field);

arg!(Grid, "a field, or an array of rows", [Field, Array], |value| {
    if !value.is_array() {
        let field = Field::take(value)?;
        return if field.values().is_empty() {
            Err(Mismatch::Found("is empty".into()))
        } else {
            Ok(Grid(field))
        };
    }
    let rows = Vec::<Dynamic>::take(value)?.into_iter().map(row).collect::<Result<Vec<_>, _>>()?;
    let width = rows.first().map_or(0, Vec::len);
    match rows.iter().position(|row| row.len() != width) {
        Some(index) => Err(Mismatch::Found(format!(
            "row {index} has {} values where row 0 has {width}",
            rows[index].len()
        ))),
        None if width == 0 => Err(Mismatch::Found("is empty".into())),
        None => Ok(Grid(Field::new(Size::new(width, rows.len())?, rows.concat())?)),
    }
});

fn row(value: Dynamic) -> Result<Vec<f32>, Mismatch> {
    if value.is_string() {
        let cell = |symbol| match symbol {
            '.' | '0' | ' ' => Ok(0.0),
            'O' | 'o' | '*' | '#' | 'X' | '1' => Ok(1.0),
            _ => Err(Failure::new(format!("`{symbol}` is not a cell"))
                .hint("write `.` for 0 and `O` for 1".to_owned())
                .into()),
        };
        return value.to_string().chars().map(cell).collect();
    }
    let cell = |cell: Dynamic| {
        cell.as_bool().map(f32::from).or_else(|_| f64::take(cell).map(|number| number as f32))
    };
    Vec::take(value)
        .and_then(|cells| cells.into_iter().map(cell).collect())
        .map_err(Mismatch::inside)
}

impl Object for Field {
    const NAME: &'static str = "Field";

    fn describe(&self) -> String {
        let [low, high] = self.range();
        format!("Field({}, from {low} to {high})", self.size())
    }
}
