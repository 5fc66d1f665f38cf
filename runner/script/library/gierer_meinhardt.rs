//! The activator and inhibitor of Gierer and Meinhardt.

use orbium_kernels::fields::{GiererMeinhardt, GiererMeinhardtParams};
use orbium_kernels::{Simulation, Size};

use super::fields::{Grid, sides};
use super::random::Seed;
use super::reactions;
use crate::script::declare::{Api, Object, Unused, options};
use crate::script::device::{self, Device};
use crate::script::problem::Outcome;

options! {
    struct Settings {
        /// Diffusion of the activator in one step, from 0 to 1. 0.02 by default.
        da: f64,
        /// Diffusion of the inhibitor in one step, from 0 to 1. 0.4 by default.
        dh: f64,
        /// How fast they react, from 0 to 0.2. 0.01 by default.
        rate: f64,
        /// The activator, from 0 to 8. By default 1, with noise of ±0.025.
        a: Grid,
        /// The inhibitor, from 0.0001 to 64. By default 1.
        h: Grid,
        /// `"cpu"`, `"gpu"` or `"auto"`, as for `grid`.
        device: Device,
    }
}

options! {
    struct Start {
        /// 128 by default, or the size of `a` and `h`.
        size: Size,
        /// Of the noise. 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Gierer–Meinhardt",
        "An activator and its inhibitor on a torus: `a′ = a + da·La + rate·(a²/h − a)` and `h′ = h + dh·Lh + rate·(a² − h)`, with \
         the `L` of Gray–Scott. The even state breaks up if `dh / da` is over 3 + 2√2.",
    );
    api.declare(
        "gierer_meinhardt(options)",
        "Both fields at step 0.",
        |Start { size, seed, settings }| {
            let [a, h] = GiererMeinhardt::nearly_even(
                reactions::size_of(size, [&settings.a, &settings.h])?,
                seed.unwrap_or_default().0,
            )?;
            let (params, engine) = (
                settings.over(GiererMeinhardtParams::default()),
                device::engine(settings.device, false)?,
            );
            Outcome::Ok(GiererMeinhardt::new(
                params,
                [&settings.a.map_or(a, |a| a.0), &settings.h.map_or(h, |h| h.0)],
                &engine,
            )?)
        },
    );
    api.declare(
        "gierer_meinhardt.set(options)",
        "The same state and age, with these changes.",
        |sim: GiererMeinhardt, settings: Settings| {
            reactions::changed(
                &sim,
                settings.over(sim.params()),
                [settings.a, settings.h],
                settings.device,
            )
        },
    )
    .when_unused(Unused::Assign);
    api.declare("gierer_meinhardt.field(name)", "`\"a\"` (the default), drawn in magma, or `\"h\"`, in viridis. Both are drawn from 0 to 8.", reactions::named::<GiererMeinhardtParams, 2, 3>);
    api.declare(
        "gierer_meinhardt.size",
        "Its `[width, height]` and its parameters.",
        |sim: GiererMeinhardt| sides(sim.size()),
    );
    api.declare("gierer_meinhardt.da", "", |sim: GiererMeinhardt| sim.params().da);
    api.declare("gierer_meinhardt.dh", "", |sim: GiererMeinhardt| sim.params().dh);
    api.declare("gierer_meinhardt.rate", "", |sim: GiererMeinhardt| sim.params().rate);
    api.object::<GiererMeinhardt>();
}

impl Settings {
    fn over(&self, base: GiererMeinhardtParams) -> GiererMeinhardtParams {
        GiererMeinhardtParams {
            da: self.da.unwrap_or(base.da),
            dh: self.dh.unwrap_or(base.dh),
            rate: self.rate.unwrap_or(base.rate),
        }
    }
}

impl Object for GiererMeinhardt {
    const NAME: &'static str = "GiererMeinhardt";

    fn describe(&self) -> String {
        let GiererMeinhardtParams { da, dh, .. } = self.params();
        format!("GiererMeinhardt(da {da}, dh {dh}, {}, step {})", self.size(), self.steps())
    }
}
