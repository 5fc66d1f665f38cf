//! Gray–Scott reaction–diffusion.

use orbium_kernels::fields::{Field, GrayScott, GrayScottParams, Patches};
use orbium_kernels::{Simulation, Size};

use super::fields::{Grid, sides};
use super::random::Seed;
use super::reactions;
use crate::script::declare::{Api, Count, Object, Unused, choose, options};
use crate::script::device::{self, Device};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Settings {
        /// A feed and kill: `"spots"` (0.030, 0.062; the default), `"worms"` (0.037, 0.060), `"maze"` (0.029, 0.057),
        /// `"holes"` (0.039, 0.058) or `"mitosis"` (0.0367, 0.0649).
        preset: String,
        /// How fast `u` is replaced, from 0 to 0.2. It overrides the preset.
        feed: f64,
        /// How much faster `v` is removed, from 0 to 0.2. It overrides the preset.
        kill: f64,
        /// Diffusion of `u` in one step, from 0 to 1. 0.16 by default.
        du: f64,
        /// Diffusion of `v` in one step, from 0 to 1. 0.08 by default.
        dv: f64,
        /// The substrate, from 0 to 1.
        u: Grid,
        /// The autocatalyst, from 0 to 1.
        v: Grid,
        /// `"cpu"`, `"gpu"` or `"auto"`, as for `grid`.
        device: Device,
    }
}

options! {
    struct Start {
        /// 128 by default, or the size of `u` and `v`.
        size: Size,
        /// Noisy squares of autocatalyst on bare substrate. 6 by default. There are none if `u` or `v` is given: the other is
        /// then 1 or 0 everywhere.
        patches: usize,
        /// A patch reaches half this far, rounded down, each way from its centre cell. 14 by default, which is 15 cells wide.
        patch_size: Count,
        /// 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Gray–Scott",
        "Reaction–diffusion on a torus: `u′ = u + du·Lu − uv² + feed·(1 − u)` and `v′ = v + dv·Lv + uv² − (feed + kill)·v`. `L` \
         weighs the centre −1, the edges 0.2 and the corners 0.05. Both stay within 0 to 1, and a `v` under 10⁻¹⁵ becomes 0.",
    );
    api.declare("gray_scott(options)", "Both fields at step 0.", start);
    api.declare("gray_scott.set(options)", "The same state and age, with these changes.", set)
        .when_unused(Unused::Assign);
    api.declare(
        "gray_scott.field(name)",
        "`\"u\"`, drawn in viridis from 0 to 1, or `\"v\"` (the default), drawn in magma from 0 to 0.5.",
        reactions::named::<GrayScottParams, 2, 5>,
    );
    api.declare(
        "gray_scott.size",
        "Its `[width, height]` and its parameters.",
        |sim: GrayScott| sides(sim.size()),
    );
    api.declare("gray_scott.feed", "", |sim: GrayScott| sim.params().feed);
    api.declare("gray_scott.kill", "", |sim: GrayScott| sim.params().kill);
    api.declare("gray_scott.du", "", |sim: GrayScott| sim.params().du);
    api.declare("gray_scott.dv", "", |sim: GrayScott| sim.params().dv);
    api.object::<GrayScott>();
}

fn start(Start { size, patches, patch_size, seed, settings }: Start) -> Outcome<GrayScott> {
    let (params, engine) =
        (settings.over(GrayScottParams::default())?, device::engine(settings.device, false)?);
    let size = reactions::size_of(size, [&settings.u, &settings.v])?;
    if settings.u.is_none() && settings.v.is_none() {
        let usual = Patches::default();
        let patches = Patches {
            count: patches.unwrap_or(usual.count),
            size: patch_size.map_or(usual.size, |size| size.0),
            seed: seed.unwrap_or_default().0,
        };
        let [u, v] = patches.fields(size)?;
        return Ok(GrayScott::new(params, [&u, &v], &engine)?);
    }
    if patches.is_some_and(|count| count > 0) {
        return Err(Failure::about("patches", "cannot be drawn on a given `u` or `v`")
            .hint("add them with `.paste(…)`".to_owned()));
    }
    let or_flat = |grid: Option<Grid>, value| {
        grid.map_or_else(|| Field::filled(size, value), |grid| Ok(grid.0))
    };
    Ok(GrayScott::new(params, [&or_flat(settings.u, 1.0)?, &or_flat(settings.v, 0.0)?], &engine)?)
}

fn set(sim: GrayScott, settings: Settings) -> Outcome<GrayScott> {
    reactions::changed(
        &sim,
        settings.over(sim.params())?,
        [settings.u, settings.v],
        settings.device,
    )
}

impl Settings {
    fn over(&self, base: GrayScottParams) -> Outcome<GrayScottParams> {
        let preset = self
            .preset
            .as_ref()
            .map_or(Ok(base), |name| choose("preset", name, GrayScottParams::PRESETS))?;
        Ok(GrayScottParams {
            feed: self.feed.unwrap_or(preset.feed),
            kill: self.kill.unwrap_or(preset.kill),
            du: self.du.unwrap_or(base.du),
            dv: self.dv.unwrap_or(base.dv),
        })
    }
}

impl Object for GrayScott {
    const NAME: &'static str = "GrayScott";

    fn describe(&self) -> String {
        let GrayScottParams { feed, kill, .. } = self.params();
        format!("GrayScott(feed {feed}, kill {kill}, {}, step {})", self.size(), self.steps())
    }
}
