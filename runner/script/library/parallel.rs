//! Calling a closure on many threads, with a result that does not depend on how many.

use rayon::prelude::*;
use rhai::{Array, Dynamic, FnPtr, Map, NativeCallContext};

use super::random::Generator;
use super::simulation::AnySimulation;
use crate::script::declare::{Api, Arg};
use crate::script::host;
use crate::script::lints;
use crate::script::problem::{Failure, Outcome};

/// A closure can hold itself, by way of a variable that it captures.
const MAX_DEPTH: usize = 32;

pub fn declare(api: &mut Api) {
    api.declare(
        "items.par_map(closure)",
        "As `map`, with the calls spread over threads. Each call has its own copy of whatever the closure captures. It cannot \
         change those, draw from a generator made outside it, or produce output.",
        par_map,
    );
}

fn par_map(
    context: &NativeCallContext,
    items: Vec<Dynamic>,
    closure: FnPtr,
) -> Outcome<Vec<Dynamic>> {
    let closure = private_copy(&closure.into(), 0)?.cast::<FnPtr>();
    let items = items.iter().map(|item| private_copy(item, 0)).collect::<Outcome<Vec<_>>>()?;
    let policy = host::policy();
    let call = |item| {
        let result = closure.call_raw(context, None, [item]).map_err(Failure::from);
        host::refuse_prints().and(result)
    };
    // Collected whole first, so that the error is always that of the earliest item.
    let results: Vec<_> =
        items.into_par_iter().map(|item| host::in_parallel(policy, || call(item))).collect();
    results.into_iter().collect()
}

/// Whether using a value can change it: it holds a generator, a closure with captures, or a
/// simulation on a GPU, which can be lost.
pub fn holds_state(value: &Dynamic) -> bool {
    let mut found = false;
    value.clone().deep_scan(|part| {
        let on_gpu = AnySimulation::types().contains(&(*part).type_id())
            && AnySimulation::take(part.clone()).is_ok_and(|sim| sim.engine().is_gpu());
        found |= part.is_shared() || part.is::<Generator>() || on_gpu;
    });
    found
}

/// A copy that shares nothing. It refuses a closure whose change to a capture would be lost.
fn private_copy(value: &Dynamic, depth: usize) -> Outcome<Dynamic> {
    let (value, copy) = (value.flatten_clone(), |part: &Dynamic| private_copy(part, depth + 1));
    if depth > MAX_DEPTH {
        Err(Failure::new(format!(
            "a parallel call cannot copy a value that is nested more than {MAX_DEPTH} deep"
        )))
    } else if value.is::<Generator>() {
        let hint =
            "make one inside the closure, with a seed of its own, as in `|i| rng(i).float()`";
        Err(Failure::new("parallel calls cannot share a generator").hint(hint.to_owned()))
    } else if value.is_array() {
        value.cast::<Array>().iter().map(copy).collect::<Outcome<_>>().map(Dynamic::from_array)
    } else if value.is_map() {
        let entries = value.cast::<Map>().into_iter().map(|(key, part)| Ok((key, copy(&part)?)));
        entries.collect::<Outcome<_>>().map(Dynamic::from_map)
    } else if value.is_fnptr() {
        let mut closure = value.cast::<FnPtr>();
        if let Some(fault) = lints::changed_capture(&closure) {
            return Err(fault.into());
        }
        let captures = closure.iter_curry().map(copy).collect::<Outcome<Vec<_>>>()?;
        closure.set_curry(captures);
        Ok(closure.into())
    } else {
        Ok(value)
    }
}
