//! Plain diffusion and Gierer–Meinhardt, and what they share with Gray–Scott.

use orbium_kernels::fields::{
    Chemistry, Diffusion, DiffusionParams, Field, GiererMeinhardt, GiererMeinhardtParams, Reacting,
};
use orbium_kernels::{Simulation, Size};

use super::fields::{Grid, sides};
use super::random::Seed;
use crate::script::declare::{Api, Object, Unused, choose, options};
use crate::script::device::{self, Device};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Spreading {
        /// The share of a cell's content that goes to its neighbours in a step, from 0 to 1. 0.5 by default.
        rate: f64,
        /// What spreads.
        cells: Grid,
        /// `"cpu"`, `"gpu"` or `"auto"`, as for `grid`.
        device: Device,
    }
}

options! {
    struct SpreadingStart {
        /// 128 by default, or the size of `cells`.
        size: Size,
        /// Without `cells`, they are `uniform(seed, size)`. 1 by default.
        seed: Seed,
        ..settings: Spreading
    }
}

options! {
    struct Turing {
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
    struct TuringStart {
        /// 128 by default, or the size of `a` and `h`.
        size: Size,
        /// Of the noise. 1 by default.
        seed: Seed,
        ..settings: Turing
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Diffusion", "`c′ = c + rate·Lc` on a torus, with the `L` of Gray–Scott. The total changes only by rounding.");
    api.declare(
        "diffusion(options)",
        "A field at step 0. Only rounding changes its total. Once a step's change is too small for a 32-bit float, it stops evening out, and the \
         total may then be off by a few parts in 100,000.",
        |SpreadingStart { size, seed, settings: Spreading { rate, cells, device } }| {
            let size = size_of(size, [&cells])?;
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
        |sim: Diffusion, Spreading { rate, cells, device }| {
            changed(
                &sim,
                rate.map_or(sim.params(), |rate| DiffusionParams { rate }),
                [cells],
                device,
            )
        },
    )
    .when_unused(Unused::Assign);
    api.declare("diffusion.field()", "What is in each cell.", |sim: Diffusion| sim.field(0));
    api.object::<Diffusion>();

    api.topic(
        "Gierer–Meinhardt",
        "An activator and its inhibitor on a torus: `a′ = a + da·La + rate·(a²/h − a)` and `h′ = h + dh·Lh + rate·(a² − h)`, with \
         the `L` of Gray–Scott. The even state breaks up if `dh / da` is over 3 + 2√2.",
    );
    api.declare(
        "gierer_meinhardt(options)",
        "Both fields at step 0.",
        |TuringStart { size, seed, settings }| {
            let [a, h] = GiererMeinhardt::nearly_even(
                size_of(size, [&settings.a, &settings.h])?,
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
        |sim: GiererMeinhardt, settings: Turing| {
            changed(&sim, settings.over(sim.params()), [settings.a, settings.h], settings.device)
        },
    )
    .when_unused(Unused::Assign);
    api.declare("gierer_meinhardt.field(name)", "`\"a\"` (the default), drawn in magma, or `\"h\"`, in viridis. Both are drawn from 0 to 8.", named::<GiererMeinhardtParams, 2, 3>);
    api.declare("gierer_meinhardt.size", "Its `[width, height]`.", |sim: GiererMeinhardt| {
        sides(sim.size())
    });
    api.object::<GiererMeinhardt>();
}

/// The size of the first field that is given, which must be any that is asked for.
pub fn size_of<const CHANNELS: usize>(
    asked: Option<Size>,
    given: [&Option<Grid>; CHANNELS],
) -> Outcome<Size> {
    match (asked, given.into_iter().flatten().next().map(|grid| grid.0.size())) {
        (Some(size), Some(given)) if size != given => {
            Err(Failure::about("size", format!("is {size}, but the given field is {given}")))
        }
        (asked, given) => Ok(asked.or(given).map_or(Size::square(128), Ok)?),
    }
}

pub fn changed<P: Chemistry<CHANNELS, RATES>, const CHANNELS: usize, const RATES: usize>(
    sim: &Reacting<P, CHANNELS, RATES>,
    params: P,
    given: [Option<Grid>; CHANNELS],
    device: Option<Device>,
) -> Outcome<Reacting<P, CHANNELS, RATES>> {
    let sim = sim.with_params(params)?;
    if given.iter().all(Option::is_none) && device.is_none() {
        return Ok(sim);
    }
    let engine = device.map_or(Ok(sim.engine()), |asked| device::engine(Some(asked), false))?;
    let fields = given
        .into_iter()
        .enumerate()
        .map(|(channel, given)| given.map_or_else(|| sim.field(channel), |grid| Ok(grid.0)));
    let fields = fields.collect::<Result<Vec<_>, _>>()?;
    Ok(sim.with_fields(std::array::from_fn(|channel| &fields[channel]), &engine)?)
}

/// A field by its name, or the one that is the model's picture.
pub fn named<P: Chemistry<CHANNELS, RATES>, const CHANNELS: usize, const RATES: usize>(
    sim: Reacting<P, CHANNELS, RATES>,
    name: Option<String>,
) -> Outcome<Field> {
    let names = P::FIELDS.into_iter().filter_map(|(scale, _)| scale.name).zip(0..);
    Ok(sim.field(name.map_or(Ok(P::SHOWN), |name| choose("name", &name, names))?)?)
}

impl Turing {
    fn over(&self, base: GiererMeinhardtParams) -> GiererMeinhardtParams {
        GiererMeinhardtParams {
            da: self.da.unwrap_or(base.da),
            dh: self.dh.unwrap_or(base.dh),
            rate: self.rate.unwrap_or(base.rate),
        }
    }
}

impl Object for Diffusion {
    const NAME: &'static str = "Diffusion";

    fn describe(&self) -> String {
        format!("Diffusion(rate {}, {}, step {})", self.params().rate, self.size(), self.steps())
    }
}

impl Object for GiererMeinhardt {
    const NAME: &'static str = "GiererMeinhardt";

    fn describe(&self) -> String {
        let GiererMeinhardtParams { da, dh, .. } = self.params();
        format!("GiererMeinhardt(da {da}, dh {dh}, {}, step {})", self.size(), self.steps())
    }
}
