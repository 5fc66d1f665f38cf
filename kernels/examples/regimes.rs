//! Grows each Gray–Scott preset, and measures its pattern beside a starved control.
//!
//! `cargo run --release -p orbium-kernels --example regimes`

use orbium_kernels::fields::{GrayScott, GrayScottParams, Patches};
use orbium_kernels::measure::morphology;
use orbium_kernels::rules::Engine;
use orbium_kernels::{Result, Simulation, Size};

fn main() -> Result<()> {
    let [u, v] = Patches { count: 6, size: 14, seed: 11 }.fields(Size::square(128)?)?;
    let grow = |params| GrayScott::new(params, [&u, &v], &Engine::cpu())?.step(6000)?.field(1);
    for (name, params) in GrayScottParams::PRESETS {
        let (fed, starved) = (grow(params)?, grow(GrayScottParams { feed: 0.0, ..params })?);
        let features = morphology(&fed, None)?.features;
        println!(
            "{name}: {features} features, and {:.0} of v against {:.0} unfed",
            fed.sum(),
            starved.sum()
        );
    }
    Ok(())
}
