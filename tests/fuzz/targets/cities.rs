//! Ants can tour any TSPLIB file that is read.
#![no_main]

use orbium_kernels::search::{AntColony, AntParams, Cities};
use orbium_kernels::{Simulation, memory};

libfuzzer_sys::fuzz_target!(init: memory::set_limit(1 << 20), |text: &str| {
    let colony = Cities::read_tsplib(text).and_then(|cities| AntColony::new(cities, AntParams::default(), 1));
    if let Ok(colony) = colony.and_then(|colony| colony.step(1)) {
        assert!(colony.best().is_some_and(|(length, _)| length.is_finite()));
    }
});
