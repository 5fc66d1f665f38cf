//! Statistics on arrays, and array methods on ranges.

use orbium_kernels::{Error, measure, memory};
use rhai::{Dynamic, FnPtr, NativeCallContext};

use crate::script::declare::{Api, Arg, Finite, Items, Number};
use crate::script::problem::{Failure, Outcome};

pub fn declare(api: &mut Api) {
    api.topic(
        "Arrays and ranges",
        "Rhai's own array methods are all there. A range can stand wherever Orbium takes an array.",
    );
    api.declare("items.sum()", "The total: an integer if every item is one.", sum);
    api.declare("items.mean()", "Summaries of one or more numbers. Each is NaN if any item is. `std` is the sample standard deviation.", |items| {
        some(items).map(|items| mean(&items))
    });
    api.declare("items.min()", "", |items| extreme(items, |a, b| a < b));
    api.declare("items.max()", "", |items| extreme(items, |a, b| a > b));
    api.declare("items.median()", "", |items| checked_quantile(items, 0.5));
    api.declare("items.std()", "", |items| {
        some(items).map(|items| {
            let centre = mean(&items);
            (items.iter().map(|item| (item - centre) * (item - centre)).sum::<f64>()
                / (items.len() - 1) as f64)
                .sqrt()
        })
    });
    api.declare(
        "items.quantile(share)",
        "The value below which a `share` of the items lie, from 0 to 1, interpolated linearly.",
        checked_quantile,
    );
    api.declare(
        "range.to_array()",
        "A range's numbers as an array, and the array methods of these names.",
        |Items(items)| items,
    );
    for signature in [
        "range.map(closure)",
        "range.filter(closure)",
        "range.some(closure)",
        "range.all(closure)",
        "range.find(closure)",
        "range.reduce(closure)",
    ] {
        api.declare(signature, "", |context: &NativeCallContext, Items(items), closure: FnPtr| {
            context.call_native_fn::<Dynamic>(context.fn_name(), (items, closure))
        });
    }
    api.declare(
        "range.reduce(closure, initial)",
        "",
        |context: &NativeCallContext, Items(items), closure: FnPtr, initial: Dynamic| {
            context.call_native_fn::<Dynamic>("reduce", (items, closure, initial))
        },
    );
    api.declare("range(from, to, step)", "An array of `from`, `from + step`, … up to but not including `to`: integers if all three are.", stepped);
}

fn some<T>(items: Vec<T>) -> Outcome<Vec<T>> {
    if items.is_empty() { Err(Failure::about("items", "is empty")) } else { Ok(items) }
}

pub fn mean(items: &[f64]) -> f64 {
    items.iter().sum::<f64>() / items.len() as f64
}

fn sum(items: Vec<Number>) -> Outcome<Dynamic> {
    let Ok(whole) =
        items.iter().map(|item| item.0.as_int().map(i128::from)).sum::<Result<i128, _>>()
    else {
        return Ok(items.iter().map(|item| item.1).sum::<f64>().into());
    };
    i64::try_from(whole)
        .map(Into::into)
        .map_err(|_| Failure::new("the sum is too large for an integer"))
}

fn extreme(items: Vec<Number>, beats: fn(f64, f64) -> bool) -> Outcome<Option<Dynamic>> {
    let best = some(items)?
        .into_iter()
        .reduce(|best, next| if beats(next.1, best.1) || next.1.is_nan() { next } else { best });
    Ok(best.map(|best| best.0))
}

fn checked_quantile(items: Vec<f64>, share: f64) -> Outcome<f64> {
    Error::unless_within("share", share, 0.0, 1.0)?;
    some(items).map(|items| quantile(&items, share))
}

/// Of one or more numbers in any order. It is NaN if any of them is.
pub fn quantile(items: &[f64], share: f64) -> f64 {
    if items.iter().any(|item| item.is_nan()) {
        return f64::NAN;
    }
    let mut sorted = items.to_vec();
    sorted.sort_by(f64::total_cmp);
    measure::quantile(&sorted, share)
}

fn stepped(from: Number, to: Number, step: Number) -> Outcome<Vec<Dynamic>> {
    for (name, number) in [("from", &from), ("to", &to), ("step", &step)] {
        Finite::named(name, number.0.clone())?;
    }
    if step.1 == 0.0 {
        return Err(Failure::about("step", "cannot be 0"));
    }
    let exact = ((to.1 - from.1) / step.1).max(0.0);
    memory::ensure("step", &step.1, exact * size_of::<Dynamic>() as f64)?;
    Ok(match (from.0.as_int(), to.0.is_int(), step.0.as_int()) {
        (Ok(from), true, Ok(step)) => (0..exact.ceil() as i64)
            .map(|i| from.wrapping_add(i.wrapping_mul(step)).into())
            .collect(),
        // Rounding must not let `to` in: (0.4 - 0.1) / 0.1 is a little over 3.
        _ => (0..(exact * (1.0 - 1e-12)).ceil() as usize)
            .map(|i| (from.1 + i as f64 * step.1).into())
            .collect(),
    })
}
