//! Arithmetic on traced values and vectors.

use std::ops::{Range, RangeInclusive};

use orbium_kernels::draw::{ColorMap, linear};
use orbium_kernels::rules::vector::{dot, length, unit_scale};
use orbium_kernels::rules::{Expr, Table, noise};
use rhai::{Array, Dynamic, ImmutableString};

use super::element::Indexed;
use super::traced::{Numbers, Operand, Plain, Symbolic, Traced, Vector, compute, each, kind};
use crate::script::declare::{Api, Arg, Count, Mismatch, Unused, arg};
use crate::script::problem::{Failure, Outcome};

type Unary = fn(Expr) -> Expr;
type Binary = fn(Expr, Expr) -> Expr;

const OPERATORS: [(&str, Binary); 9] = [
    ("a + b", |a, b| a + b),
    ("a - b", |a, b| a - b),
    ("a * b", |a, b| a * b),
    ("a / b", |a, b| a / b),
    ("a % b", |a, b| a.abs().wrap(b.abs()) * a.sign()),
    ("a ** b", Expr::pow),
    ("min(a, b)", |a, b| a.min(b)),
    ("max(a, b)", |a, b| a.max(b)),
    ("atan(y, x)", Expr::atan2),
];
const CONDITIONS: [(&str, Binary); 9] = [
    ("a < b", |a, b| a.lt(b)),
    ("a <= b", |a, b| a.le(b)),
    ("a > b", |a, b| b.lt(a)),
    ("a >= b", |a, b| b.le(a)),
    ("a == b", |a, b| a.equals(b)),
    ("a != b", |a, b| a.equals(b).equals(0.0)),
    ("a & b", |a, b| a.truth() * b.truth()),
    ("a | b", |a, b| a.truth().max(b.truth())),
    ("a ^ b", |a, b| (a.truth() - b.truth()).abs()),
];
const FUNCTIONS: [(&str, Unary); 17] = [
    ("- x", |x| -x),
    ("abs(x)", Expr::abs),
    ("sign(x)", Expr::sign),
    ("floor(x)", Expr::floor),
    ("ceiling(x)", Expr::ceiling),
    ("round(x)", Expr::round),
    ("sqrt(x)", Expr::sqrt),
    ("exp(x)", Expr::exp),
    ("ln(x)", Expr::ln),
    ("sin(x)", Expr::sin),
    ("cos(x)", Expr::cos),
    ("tan(x)", Expr::tan),
    ("asin(x)", Expr::asin),
    ("acos(x)", Expr::acos),
    ("atan(x)", |x| x.atan2(1.0.into())),
    ("tanh(x)", Expr::tanh),
    ("to_float(x)", |x| x),
];

pub fn declare(api: &mut Api) {
    api.topic(
        "Arithmetic in rules",
        "These take traced values, vectors and plain numbers in any mix, and work in 32-bit floats. On vectors they work on each \
         component, and a lone number stands for all of them.",
    );
    binaries(
        api,
        OPERATORS,
        "As on plain numbers. A power that is not a known whole number needs a base of 0 or more.",
    );
    binaries(
        api,
        CONDITIONS,
        "A condition is 1 where it holds and 0 elsewhere, so conditions can be added up. Any number but 0 counts as true.",
    );
    api.declare("! a", "", |Symbolic(a)| each([a], |[a]| a.equals(0.0)));
    api.declare(
        "contains(items, x)",
        "This is what `x in items` calls. The items are an array or a range.",
        contains,
    );
    let mut doc = "Within about a millionth. `exp` stops growing at 88, and `ln(0)` is the most negative float.";
    for (signature, function) in FUNCTIONS {
        api.declare(signature, std::mem::take(&mut doc), move |Symbolic(x)| {
            each([x], |[x]| function(x))
        });
    }
    api.declare(
        "select(condition, yes, no)",
        "`yes` where the condition holds, and else `no`. Both are always worked out.",
        |condition, yes, no| {
            each([condition, yes, no], |[condition, yes, no]| condition.select(yes, no))
        },
    )
    .when_unused(Unused::Keep);
    api.declare(
        "mix(from, to, share)",
        "`from` at 0 and `to` at 1. `smoothstep` eases from 0 at `low` to 1 at `high`.",
        |from, to, share| each([from, to, share], |[from, to, share]| share.mix(from, to)),
    );
    api.declare("smoothstep(low, high, x)", "", |low, high, x| {
        each([low, high, x], |[low, high, x]| x.smoothstep(low, high))
    });
    api.declare(
        "clamp(x, low, high)",
        "The nearest value from `low` to `high`.",
        |x, low, high| each([x, low, high], |[x, low, high]| x.clamp(low, high)),
    );
    api.declare(
        "wrap(x, period)",
        "From 0 up to `period`, or up to 1, even where `x` is negative.",
        |x, period| each([x, period], |[x, period]| x.wrap(period)),
    );
    api.declare("fract(x)", "", |x| each([x], |[x]| x.fract()));
    api.declare(
        "lookup(items, index)",
        "An item of an array, by a traced index. An index past either end reads that end.",
        lookup,
    );
    vectors(api);
    noises(api);
    api.declare(
        "rgb(hex)",
        "A colour such as `\"#ff8800\"`, as a `vec3` of linear light.",
        |Color(color)| compute(|| color.spread(3)),
    );
    api.declare(
        "colormap(name, share)",
        "The colour of a colour map, from 0 to 1 along it, as a `vec3` of linear light.",
        |map: ColorMap, share: Operand| {
            if !orbium_kernels::rules::Model::is_recording() {
                return Err(Failure::new("`colormap(name, share)` is for use inside a rule")
                    .hint("to draw a field, write `field.colormap(name)`".to_owned()));
            }
            compute(|| Ok(map.traced(share.scalar()?).into()))
        },
    );
    api.object::<Traced>();
    api.object::<Vector>();
}

fn binaries(api: &mut Api, table: [(&'static str, Binary); 9], mut doc: &'static str) {
    for (signature, function) in table {
        api.declare(signature, std::mem::take(&mut doc), move |Symbolic(a), b| {
            each([a, b], |[a, b]| function(a, b))
        });
        api.declare(signature, "", move |Plain(a), Symbolic(b)| {
            each([a, b], |[a, b]| function(a, b))
        });
    }
}

fn vectors(api: &mut Api) {
    let join = |parts: &[Operand]| compute(|| parts.iter().map(Operand::scalar).collect());
    api.declare("vec2(x, y)", "A vector. It can be a channel or a parameter.", move |x, y| {
        join(&[x, y])
    });
    api.declare("vec3(x, y, z)", "", move |x, y, z| join(&[x, y, z]));
    api.declare("polar(length, angle)", "", |length: Operand, angle: Operand| {
        compute(|| {
            Ok(vec![
                length.scalar()? * angle.scalar()?.cos(),
                length.scalar()? * angle.scalar()?.sin(),
            ])
        })
    });
    for (axis, signature) in ["v.x", "v.y", "v.z"].into_iter().enumerate() {
        let part = move |Symbolic(v)| {
            let missing =
                || Failure::new(format!("{} has no `{}`", kind(v.len()), &signature[2..]));
            compute(|| {
                v.exprs()
                    .get(axis)
                    .filter(|_| v.len() > 1)
                    .map(|&part| vec![part])
                    .ok_or_else(missing)
            })
        };
        api.declare(signature, if axis == 0 { "A component." } else { "" }, part);
    }
    let doc = "The usual products and lengths. `cross` of two `vec2`s is a number. `normalize` leaves a zero vector as it is, and \
               `limit` shortens a vector to at most that length.";
    api.declare("dot(a, b)", doc, |a: Operand, b: Operand| {
        compute(|| Ok(vec![dot(&a.exprs(), &b.spread(a.len())?)]))
    });
    api.declare("cross(a, b)", "", |a: Operand, b: Operand| {
        compute(|| {
            let (a, b) = (a.spread(a.len().max(2))?, b.spread(a.len().max(2))?);
            let part = |i: usize, j: usize| a[i] * b[j] - a[j] * b[i];
            Ok(if a.len() == 2 {
                vec![part(0, 1)]
            } else {
                vec![part(1, 2), part(2, 0), part(0, 1)]
            })
        })
    });
    api.declare("length(v)", "", |v: Operand| compute(|| Ok(vec![length(&v.exprs())])));
    api.declare("normalize(v)", "", |v: Operand| compute(|| Ok(direction(&v.exprs()))));
    api.declare("limit(v, most)", "", |v: Operand, most: Operand| {
        compute(|| {
            let (v, most) = (v.exprs(), most.scalar()?);
            let scale = most.lt(length(&v)).select(most / length(&v), 1.0);
            Ok(v.into_iter().map(|part| part * scale).collect())
        })
    });
}

fn noises(api: &mut Api) {
    let doc = "From 0 up to 1. It looks random, but depends only on its arguments. For chance, use `c.random()`.";
    api.declare("hash(a, b)", doc, |a: Operand, b: Option<Operand>| {
        compute(|| {
            let parts = [a.exprs(), b.map_or(vec![0.0.into()], |b| b.exprs())].concat();
            Ok(parts.into_iter().reduce(|all, part| all.hash(part)).into_iter().collect())
        })
    });
    let doc = "Smooth value noise from 0 to 1, with features one unit across, at a number or a vector. `fbm` adds finer octaves, 4 by default.";
    api.declare("noise(point)", doc, |point: Operand| {
        compute(|| Ok(vec![noise::value(&point.exprs())]))
    });
    api.declare("fbm(point, octaves)", "", |point: Operand, octaves: Option<Count>| {
        let octaves = octaves.map_or(4, |count| count.0);
        orbium_kernels::Error::unless_within("octaves", octaves as f64, 1.0, 16.0)?;
        compute(|| Ok(vec![noise::fbm(&point.exprs(), octaves as u32)]))
    });
    api.declare("curl_noise(point)", "A swirling flow with no sources or sinks, at a `vec2` or a `vec3`. Its speed is about 1 at most places.", |point: Operand| match point.len() {
        1 => Err(Failure::about("point", "must be a vec2 or a vec3")),
        _ => compute(|| Ok(noise::curl(&point.exprs()))),
    });
}

pub fn direction(v: &[Expr]) -> Vec<Expr> {
    let scale = unit_scale(v);
    v.iter().map(|&part| part * scale).collect()
}

struct Collection(Dynamic);
arg!(Collection, "an array or a range", [Array, Range<i64>, RangeInclusive<i64>], |value| Ok(Collection(value)));

fn contains(Collection(items): Collection, Symbolic(x): Symbolic) -> Outcome<Dynamic> {
    compute(|| {
        let x = x.scalar()?;
        let from = |low: i64| Expr::from(low as f32).le(x);
        Ok(vec![match items
            .try_cast_result::<Range<i64>>()
            .map_err(Dynamic::try_cast_result::<RangeInclusive<i64>>)
        {
            Ok(range) => from(range.start) * x.lt(range.end as f32),
            Err(Ok(range)) => from(*range.start()) * x.le(*range.end() as f32),
            Err(Err(items)) => Vec::<Operand>::named("items", items)?
                .iter()
                .try_fold(0.0.into(), |any: Expr, item| {
                    Outcome::Ok(any.max(x.equals(item.scalar()?)))
                })?,
        }])
    })
}

fn lookup(items: Vec<Dynamic>, index: Operand) -> Outcome<Dynamic> {
    // A long run of known numbers is a table. Anything else is a chain of selections.
    if let (Ok(numbers), None, 9..) =
        (Numbers::take(items.clone().into()), index.numbers(), items.len())
    {
        return Indexed::whole(Table::of(&numbers.values), &numbers).item(&index);
    }
    let items = Vec::<Operand>::named("items", items.into())?;
    let len =
        items.iter().map(Operand::len).max().ok_or_else(|| Failure::about("items", "is empty"))?;
    compute(|| {
        let choose = |chosen: Vec<Expr>, (place, item): (usize, &Operand)| {
            let before = index.scalar()?.lt(place as f32);
            Ok(chosen
                .into_iter()
                .zip(item.spread(len)?)
                .map(|(earlier, this)| before.select(earlier, this))
                .collect())
        };
        items.iter().enumerate().skip(1).try_fold(items[0].spread(len)?, choose)
    })
}

/// A `vec3`, a grey, or hex text.
pub struct Color(pub Operand);

impl Color {
    /// Linear red, green and blue, for an option outside a rule.
    pub fn plain(self, option: &'static str) -> Outcome<[f32; 3]> {
        let parts = self.0.numbers().ok_or_else(|| Failure::about(option, "cannot be traced"))?;
        parts
            .iter()
            .try_for_each(|&part| orbium_kernels::Error::unless_within(option, part, 0.0, 1e6))?;
        Ok(std::array::from_fn(|part| parts[part % parts.len()]))
    }
}

arg!(
    Color,
    "a `vec3` of linear light, a number for a grey, or text such as \"#ff8800\"",
    [ImmutableString, Vector, Traced, f64, i64],
    |value| {
        let Ok(text) = value.clone().into_string() else {
            return Operand::take(value).and_then(|color| {
                if color.len() == 2 {
                    Err(Mismatch::Found("is a vec2".into()))
                } else {
                    Ok(Color(color))
                }
            });
        };
        let digits = text.strip_prefix('#').filter(|digits| {
            digits.len() == 6 && digits.chars().all(|digit| digit.is_ascii_hexdigit())
        });
        let [_, bytes @ ..] = digits
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .ok_or_else(|| Mismatch::of(&value))?
            .to_be_bytes();
        Operand::take(compute(|| Ok(bytes.map(|byte| linear(byte).into()).into()))?).map(Color)
    }
);
