//! The first line is the axiom, and the rest are the rules.
#![no_main]

use orbium_kernels::growth::lsystem::{Grammar, LSystem, Turtle};
use orbium_kernels::{Result, Simulation, memory};

fn grow(axiom: &str, rules: &str) -> Result<()> {
    let grammar = Grammar::new(rules, vec![("k".into(), 0.5)])?;
    let grown = LSystem::new(axiom, grammar, Turtle::default(), 1)?.step(3)?;
    grown.word().to_string();
    grown.lines().map(drop)
}

libfuzzer_sys::fuzz_target!(init: memory::set_limit(1 << 18), |text: &str| {
    let (axiom, rules) = text.split_once('\n').unwrap_or(("F", text));
    let _ = grow(axiom, rules);
});
