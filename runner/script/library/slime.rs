//! Physarum, with one agent to a cell.

use orbium_kernels::particles::{Slime, SlimeParams};
use orbium_kernels::{Simulation, Size};

use super::fields::{Grid, sides};
use super::random::Seed;
use crate::script::declare::{Api, Object, Unused, options};
use crate::script::problem::Outcome;

options! {
    struct Settings {
        /// How far to each side it smells, in degrees. 45 by default.
        sensor_angle: f64,
        /// How far ahead it smells. 9 by default.
        sensor_distance: f64,
        /// How far it turns, in degrees. 45 by default.
        turn: f64,
        /// Cells a step. 1 by default.
        speed: f64,
        /// What each agent adds to the trail in a step. 5 by default.
        deposit: f64,
        /// The share of the trail that is kept each step. 0.92 by default.
        decay: f64,
        /// If false, each turn is to a random side.
        sensing: bool,
        /// The trail itself.
        trail: Grid,
    }
}

options! {
    struct Start {
        /// 6000 by default.
        count: usize,
        /// 256 by default.
        size: Size,
        /// The agents start in a disc, whose diameter is this share of the shorter side. 0.55 by default; at 2, it fills a square.
        disc: f64,
        /// 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Slime mould",
        "Jones's model of Physarum, with one agent to a cell of a torus. Each smells the trail ahead and to each side, turns towards the \
         strongest, steps if the way is free, and adds to the trail. Then the trail is blurred, and fades.",
    );
    api.declare(
        "slime(options)",
        "The agents at step 0, on an empty trail.",
        |Start { count, size, disc, seed, settings }| {
            let (size, seed) = (size.map_or(Size::square(256), Ok)?, seed.unwrap_or_default().0);
            set(
                Slime::new(
                    SlimeParams::default(),
                    size,
                    count.unwrap_or(6000),
                    disc.unwrap_or(0.55),
                    seed,
                )?,
                settings,
            )
        },
    );
    api.declare("slime.set(options)", "The same state and age, with these changes.", set)
        .when_unused(Unused::Assign);
    api.declare(
        "slime.field()",
        "The trail, drawn in magma from 0 to `deposit / (1 - decay)`.",
        |sim: Slime| sim.trail(),
    );
    api.declare("slime.points()", "Each agent's `[x, y]`.", |sim: Slime| {
        sim.positions().collect::<Vec<_>>()
    });
    api.declare(
        "slime.count",
        "How many agents it has, and its `[width, height]`.",
        |sim: Slime| sim.positions().len(),
    );
    api.declare("slime.size", "", |sim: Slime| sides(sim.size()));
    api.object::<Slime>();
}

fn set(sim: Slime, settings: Settings) -> Outcome<Slime> {
    let base = sim.params();
    let sim = sim.with_params(SlimeParams {
        sensor_angle: settings.sensor_angle.unwrap_or(base.sensor_angle),
        sensor_distance: settings.sensor_distance.unwrap_or(base.sensor_distance),
        turn: settings.turn.unwrap_or(base.turn),
        speed: settings.speed.unwrap_or(base.speed),
        deposit: settings.deposit.unwrap_or(base.deposit),
        decay: settings.decay.unwrap_or(base.decay),
        sensing: settings.sensing.unwrap_or(base.sensing),
    })?;
    Ok(settings.trail.map_or(Ok(sim.clone()), |trail| sim.with_trail(&trail.0))?)
}

impl Object for Slime {
    const NAME: &'static str = "Slime";

    fn describe(&self) -> String {
        format!("Slime({} in {}, step {})", self.positions().len(), self.size(), self.steps())
    }
}
