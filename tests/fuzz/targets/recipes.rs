//! A recipe that is read can be written and read back.
#![no_main]

use orbium_kernels::particles::Recipe;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (_, recipe) in Recipe::read_all(text).unwrap_or_default() {
        assert_eq!(Recipe::read_all(&format!("1 * {recipe}")).unwrap(), [(1, recipe)]);
    }
});
