//! Plots and tables.

use std::ops::{Range, RangeInclusive};

use indexmap::IndexSet;
use rhai::{Array, Dynamic};

use super::figures::Figure;
use crate::events::{self, Plot, Series, Table, Value};
use crate::script::declare::{Api, Arg, Finite, Mismatch, Text, Unused, arg, options};
use crate::script::problem::{Failure, Outcome};

const MAX_CELLS: usize = 100_000;
const MAX_POINTS: usize = 1_000_000;

options! {
    struct PlotOptions {
        /// Where the values lie along the x axis. By default 0, 1, 2, …
        x: Vec<f64>,
        ..axes: Axes
    }
}

options! {
    pub struct Axes {
        /// The name of the x axis.
        x_label: String,
        /// The name of the y axis.
        y_label: String,
        /// `[low, high]`. By default the extent of the data.
        x_range: [Finite; 2],
        /// `[low, high]`. By default the extent of the data.
        y_range: [Finite; 2],
        /// A logarithmic x axis.
        log_x: bool,
        /// A logarithmic y axis.
        log_y: bool,
        /// Dots in place of lines.
        points: bool,
    }
}

options! {
    struct TableOptions {
        /// The headings. For rows that are maps, these are the keys to show, in order.
        columns: Vec<Text>,
    }
}

pub fn declare(api: &mut Api) {
    api.declare(
        "plot(data, options)",
        "A plot of one series, or of several as `[[label, series], …]`. A series is an array of numbers or of `[x, y]` points. \
         NaN leaves a gap. A plot holds at most 1,000,000 points.",
        plot,
    )
    .when_unused(Unused::Show);
    api.declare(
        "table(rows, options)",
        "A table whose rows are all arrays or all maps, of at most 100,000 cells.",
        table,
    )
    .when_unused(Unused::Show);
}

/// The label, the x of each point if it has one, and the y.
type Given = (String, Option<Vec<f64>>, Vec<f64>);

struct Data(Vec<Given>);

arg!(Data, "numbers, `[x, y]` points, or `[label, series]` pairs", [Array, Range<i64>, RangeInclusive<i64>], |value| {
    let items = Vec::<Dynamic>::take(value)?;
    let labelled = |item: &Dynamic| item.as_array_ref().is_ok_and(|pair| pair.get(1).is_some_and(|series| !series.is_int() && !series.is_float()));
    if !items.first().is_some_and(labelled) {
        return Ok(Data(vec![series(String::new(), items)?]));
    }
    let pairs = Vec::<[Dynamic; 2]>::take(items.into())?.into_iter();
    pairs.map(|[label, values]| series(Text::take(label)?.0, Vec::take(values)?)).collect::<Result<_, _>>().map(Data)
});

fn series(label: String, items: Array) -> Result<Given, Mismatch> {
    few_enough(items.len())?;
    if !items.first().is_some_and(Dynamic::is_array) {
        return Ok((label, None, Vec::take(items.into())?));
    }
    let (x, y) = Vec::<[f64; 2]>::take(items.into())?.into_iter().map(|[x, y]| (x, y)).unzip();
    Ok((label, Some(x), y))
}

fn few_enough(points: usize) -> Outcome<()> {
    if points > MAX_POINTS {
        return Err(Failure::about("data", format!("is past the limit of {MAX_POINTS} points")));
    }
    Ok(())
}

fn plot(Data(data): Data, options: PlotOptions) -> Outcome<Figure> {
    few_enough(data.iter().map(|(_, _, y)| y.len()).sum())?;
    let place = |(label, x, y): Given| {
        let x = x
            .or_else(|| options.x.clone())
            .unwrap_or_else(|| (0..y.len()).map(|index| index as f64).collect());
        if x.len() != y.len() {
            return Err(Failure::about(
                "x",
                format!("has {} values, but a series has {}", x.len(), y.len()),
            ));
        }
        Ok(Series::new(&label, x.into_iter().zip(y)))
    };
    figure(data.into_iter().map(place).collect::<Outcome<_>>()?, options.axes)
}

impl Axes {
    pub fn named(x: &str, y: &str) -> Self {
        Self { x_label: Some(x.into()), y_label: Some(y.into()), ..Self::default() }
    }

    pub fn within(self, y_range: Option<[Finite; 2]>) -> Self {
        Self { y_range, ..self }
    }
}

pub fn figure(series: Vec<Series>, options: Axes) -> Outcome<Figure> {
    let (log_x, log_y) = (options.log_x.unwrap_or(false), options.log_y.unwrap_or(false));
    let x_range = axis("x", options.x_range, log_x, series.iter().flat_map(|series| &series.x))?;
    let y_range = axis("y", options.y_range, log_y, series.iter().flat_map(|series| &series.y))?;
    let (x_label, y_label, points) =
        (options.x_label, options.y_label, options.points.unwrap_or(false));
    let plot = Plot { series, x_label, y_label, x_range, y_range, log_x, log_y, points };
    Ok(Figure::new(events::Figure::Plot { svg: plot.svg(), keys: plot.keys(), plot }, Vec::new()))
}

fn axis<'a>(
    name: &str,
    range: Option<[Finite; 2]>,
    log: bool,
    values: impl Iterator<Item = &'a f64>,
) -> Outcome<Option<[f64; 2]>> {
    let range = ordered(&format!("{name}_range"), range)?;
    match values.copied().chain(range.into_iter().flatten()).find(|&value| log && value <= 0.0) {
        Some(value) => Err(Failure::about(
            &format!("log_{name}"),
            format!("needs values above 0, but one is {value}"),
        )),
        None => Ok(range),
    }
}

/// The `[low, high]` that an option gives, if that rises.
pub fn ordered(option: &str, range: Option<[Finite; 2]>) -> Outcome<Option<[f64; 2]>> {
    match range.map(|ends| ends.map(|end| end.0)) {
        Some([low, high]) if low >= high => {
            Err(Failure::about(option, "must be `[low, high]`, with `low` under `high`"))
        }
        range => Ok(range),
    }
}

fn table(rows: Vec<Value>, options: TableOptions) -> Outcome<Figure> {
    let keys = || {
        let maps =
            rows.iter().filter_map(|row| if let Value::Map(row) = row { Some(row) } else { None });
        maps.flat_map(|row| row.keys().cloned()).collect::<IndexSet<_>>().into_iter().collect()
    };
    let columns: Vec<String> =
        options.columns.map_or_else(keys, |names| names.into_iter().map(|name| name.0).collect());
    let width = match rows.first() {
        Some(Value::List(first)) if columns.is_empty() => first.len(),
        _ => columns.len(),
    };
    if rows.len() * width.max(1) > MAX_CELLS {
        return Err(Failure::about("rows", format!("is past the limit of {MAX_CELLS} cells")));
    }
    let cells = |(index, row): (usize, Value)| {
        let wrong = |what: String| Failure::about("rows", format!("has {what} at index {index}"));
        match row {
            Value::List(cells) if cells.len() == width => Ok(cells),
            Value::List(cells) => Err(wrong(format!("{} cells, not {width},", cells.len()))),
            Value::Map(row) => columns
                .iter()
                .map(|key| row.get(key).cloned().ok_or_else(|| wrong(format!("no key `{key}`"))))
                .collect(),
            other => Err(wrong(format!("`{other}`, which is not an array or a map,"))),
        }
    };
    let rows = rows.into_iter().enumerate().map(cells).collect::<Outcome<_>>()?;
    Ok(Figure::of_table(Table::new(columns, rows)))
}
