//! Arithmetic that takes integers wherever it takes floats, and gives the same bits everywhere.

use rhai::Dynamic;

use crate::script::declare::{Api, Mismatch, Number, arg};
use crate::script::problem::{Failure, Outcome};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const FUNCTIONS: [(&str, Unary); 21] = [
    ("sqrt(x)", f64::sqrt),
    ("cbrt(x)", libm::cbrt),
    ("exp(x)", libm::exp),
    ("ln(x)", libm::log),
    ("log(x)", libm::log10),
    ("log2(x)", libm::log2),
    ("log10(x)", libm::log10),
    ("sin(x)", libm::sin),
    ("cos(x)", libm::cos),
    ("tan(x)", libm::tan),
    ("asin(x)", libm::asin),
    ("acos(x)", libm::acos),
    ("atan(x)", libm::atan),
    ("sinh(x)", libm::sinh),
    ("cosh(x)", libm::cosh),
    ("tanh(x)", libm::tanh),
    ("asinh(x)", libm::asinh),
    ("acosh(x)", libm::acosh),
    ("atanh(x)", libm::atanh),
    ("to_radians(x)", f64::to_radians),
    ("to_degrees(x)", f64::to_degrees),
];
const OF_TWO: [(&str, Binary); 3] = [
    ("atan(y, x)", libm::atan2),
    ("hypot(x, y)", libm::hypot),
    ("log(x, base)", |x, base| libm::log2(x) / libm::log2(base)),
];
/// As a function and as a property.
const ROUNDING: [([&str; 2], Unary); 5] = [
    (["floor(x)", "x.floor"], f64::floor),
    (["ceiling(x)", "x.ceiling"], f64::ceil),
    (["round(x)", "x.round"], f64::round),
    (["int(x)", "x.int"], f64::trunc),
    (["fraction(x)", "x.fraction"], f64::fract),
];
type Test = fn(f64) -> bool;
const TESTS: [([&str; 2], Test); 3] = [
    (["is_nan(x)", "x.is_nan"], f64::is_nan),
    (["is_finite(x)", "x.is_finite"], f64::is_finite),
    (["is_infinite(x)", "x.is_infinite"], f64::is_infinite),
];

pub fn declare(api: &mut Api) {
    api.topic("Numbers", "An integer is accepted wherever a float is, and a float with no fraction wherever Orbium takes a whole number.");
    api.declare(
        "x.fixed(digits)",
        "The number as text, with so many digits after the point.",
        |x: f64, digits: usize| {
            orbium_kernels::Error::unless_within("digits", digits as f64, 0.0, 100.0)
                .map(|()| format!("{x:.digits$}"))
        },
    );
    api.declare(
        "a / b",
        "Division. Between two integers it must be exact: `1 / 2` is an error, not 0.",
        divide,
    );
    api.declare("a /= b", "", divide);
    api.declare(
        "div(a, b)",
        "Whole-number division, rounded towards 0, so that `div(a, b) * b + a % b` is `a`.",
        quotient,
    );
    api.declare("a ** b", "A power. It is an integer if both are, and `b` is not negative.", power);
    api.declare("a **= b", "", power);
    api.declare(
        "clamp(x, low, high)",
        "The nearest float to `x` from `low` to `high`.",
        |x: f64, low: f64, high: f64| {
            if low <= high {
                Ok(x.clamp(low, high))
            } else {
                Err(Failure::about("high", "must not be under `low`"))
            }
        },
    );
    let mut doc = "The usual functions. Angles are in radians, and `log(x)` is to base 10.";
    for (signature, function) in FUNCTIONS {
        api.declare(signature, std::mem::take(&mut doc), function);
    }
    for (signature, function) in OF_TWO {
        api.declare(signature, "", function);
    }
    doc = "These give floats. `int` drops the fraction.";
    for (signature, function) in
        ROUNDING.into_iter().flat_map(|(forms, function)| forms.map(|form| (form, function)))
    {
        api.declare(signature, std::mem::take(&mut doc), function);
    }
    doc = "What kind of number it is.";
    for (signature, test) in
        TESTS.into_iter().flat_map(|(forms, test)| forms.map(|form| (form, test)))
    {
        api.declare(signature, std::mem::take(&mut doc), test);
    }
    api.declare("x.to_float()", "Conversions. `to_int` drops the fraction.", |x: f64| x);
    api.declare("x.to_int()", "", |Integer(x)| x);
}

/// An integer as such, so that floats keep Rhai's own operators.
struct Integer(i64);
arg!(Integer, "an integer", [i64], |value| value
    .as_int()
    .map(Integer)
    .map_err(|_| Mismatch::of(&value)));

fn divide(Integer(a): Integer, Integer(b): Integer) -> Outcome<i64> {
    let whole = quotient(a, b)?;
    if a % b == 0 {
        return Ok(whole);
    }
    let hint = format!(
        "write `{a}.0 / {b}` (or `.to_float()`) for {}, or `div({a}, {b})` for {whole}",
        a as f64 / b as f64
    );
    Err(Failure::new(format!("{a} / {b} is not a whole number")).hint(hint))
}

fn quotient(a: i64, b: i64) -> Outcome<i64> {
    a.checked_div(b).ok_or_else(|| {
        Failure::new(if b == 0 {
            format!("{a} is divided by 0")
        } else {
            format!("{a} / {b} is too large for an integer")
        })
    })
}

fn power(Number(a, real_a): Number, Number(b, real_b): Number) -> Outcome<Dynamic> {
    let (Ok(base), Ok(exponent @ 0..)) = (a.as_int(), b.as_int()) else {
        return Ok(libm::pow(real_a, real_b).into());
    };
    let exact = u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent));
    let too_large = || {
        Failure::new(format!("{base} ** {exponent} is too large for an integer"))
            .hint(format!("write `{base}.0 ** {exponent}`"))
    };
    exact.map(Into::into).ok_or_else(too_large)
}
