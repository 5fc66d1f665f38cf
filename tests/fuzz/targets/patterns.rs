//! Life's pattern files, and the cells of a Lenia creature.
#![no_main]

use orbium_kernels::automata::read_pattern;
use orbium_kernels::fields::lenia::{Creature, LeniaRule};
use orbium_kernels::{Size, memory};

libfuzzer_sys::fuzz_target!(init: memory::set_limit(1 << 20), |text: &str| {
    if let Ok(file) = read_pattern(text)
        && let Some(bounds) = file.pattern.bounds()
    {
        let _ = bounds.size();
        let _ = file.pattern.centred(bounds, Size::square(64).unwrap(), true);
    }
    let _ = Creature::new(LeniaRule::default(), text).map(|creature| creature.room());
});
