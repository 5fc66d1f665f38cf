//! Diffusion alone.

use orbium_kernels::fields::{Diffusion, DiffusionParams, Field};
use orbium_kernels::{Simulation, Size};

use super::fields::{Grid, sides};
use super::random::Seed;
use super::reactions;
use crate::script::declare::{Api, Object, Unused, options};
use crate::script::device::{self, Device};
use crate::script::problem::Outcome;

options! {
    struct Settings {
        /// The share of a cell's content that goes to its neighbours in a step, from 0 to 1. 0.5 by default.
        rate: f64,
        /// What spreads.
        cells: Grid,
        /// `"cpu"`, `"gpu"` or `"auto"`, as for `grid`.
        device: Device,
    }
}

options! {
    struct Start {
        /// 128 by default, or the size of `cells`.
        size: Size,
        /// Without `cells`, they are `uniform(seed, size)`. 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Diffusion", "`c′ = c + rate·Lc` on a torus, with the `L` of Gray–Scott. The total changes only by rounding.");
    api.declare(
        "diffusion(options)",
        "A field at step 0. Once a step's change is too small for a 32-bit float, it stops evening out, and the \
         total may then be off by a few parts in 100,000.",
        |Start { size, seed, settings: Settings { rate, cells, device } }| {
            let size = reactions::size_of(size, [&cells])?;
            let cells = cells.map_or_else(
                || Field::uniform(seed.unwrap_or_default().0, size),
                |cells| Ok(cells.0),
            )?;
            Outcome::Ok(Diffusion::new(
                DiffusionParams { rate: rate.unwrap_or(0.5) },
                [&cells],
                &device::engine(device, false)?,
            )?)
        },
    );
    api.declare(
        "diffusion.set(options)",
        "The same state and age, with these changes.",
        |sim: Diffusion, Settings { rate, cells, device }| {
            reactions::changed(
                &sim,
                rate.map_or(sim.params(), |rate| DiffusionParams { rate }),
                [cells],
                device,
            )
        },
    )
    .when_unused(Unused::Assign);
    api.declare("diffusion.field()", "What is in each cell.", |sim: Diffusion| sim.field(0));
    api.declare("diffusion.size", "Its `[width, height]` and its rate.", |sim: Diffusion| {
        sides(sim.size())
    });
    api.declare("diffusion.rate", "", |sim: Diffusion| sim.params().rate);
    api.object::<Diffusion>();
}

impl Object for Diffusion {
    const NAME: &'static str = "Diffusion";

    fn describe(&self) -> String {
        format!("Diffusion(rate {}, {}, step {})", self.params().rate, self.size(), self.steps())
    }
}
