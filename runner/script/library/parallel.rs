//! Calling a closure on many threads, with a result that does not depend on how many.

use rayon::prelude::*;
use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::random::Generator;
use super::simulation::AnySimulation;
use crate::script::callback::{Callback, private_copy};
use crate::script::declare::{Api, Arg};
use crate::script::problem::Outcome;
use crate::script::progress::Progress;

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
    let items = items.iter().map(private_copy).collect::<Outcome<Vec<_>>>()?;
    spread("par_map", &Callback::new(context, closure)?, items)
}

/// Calls a closure with each item, and shows how far it has got.
pub fn spread(label: &str, callback: &Callback, items: Vec<Dynamic>) -> Outcome<Vec<Dynamic>> {
    let progress = Progress::new(label, items.len() as u64);
    // Collected whole first, so that the error is always that of the earliest item.
    let results: Vec<_> = items
        .into_par_iter()
        .map(|item| callback.call([item]).inspect(|_| progress.add(1)))
        .collect();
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
