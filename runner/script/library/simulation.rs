//! The methods that every simulation has.

use std::any::TypeId;
use std::time::Instant;

use orbium_kernels::Simulation;
use orbium_kernels::automata::{Cyclic, Elementary, Life, Life3d};
use orbium_kernels::creatures::evolving::Creature;
use orbium_kernels::creatures::growing::Organism;
use orbium_kernels::draw::Picture;
use orbium_kernels::fields::{Diffusion, GiererMeinhardt, GrayScott, Lenia};
use orbium_kernels::growth::{Cluster, Colonization, LSystem};
use orbium_kernels::particles::Slime;
use orbium_kernels::rules::{Engine, System};
use orbium_kernels::search::AntColony;
use rhai::Dynamic;

use super::agents::World;
use super::figures::Image;
use super::search::Search;
use crate::script::declare::{Api, Arg, Mismatch, Unused};
use crate::script::problem::Outcome;
use crate::script::progress::Progress;

/// Fewer steps are taken in one call.
const LONG: u64 = 2048;
const FIRST_PART: u64 = 128;

pub fn declare(api: &mut Api) {
    api.topic(
        "Simulations",
        "A simulation is an immutable value: its methods return new ones, and copies are cheap. Each also has `set(options)`, \
         which gives the same state under other parameters or with given data.",
    );
    api.declare(
        "sim.step(count)",
        "The state `count` steps later, or one step later. `sim.step(a).step(b)` equals `sim.step(a + b)` exactly.",
        |sim: AnySimulation, count: Option<usize>| sim.step(count.unwrap_or(1) as u64),
    )
    .when_unused(Unused::Assign);
    api.declare("sim.steps", "How many steps it has taken.", |sim: AnySimulation| sim.steps());
    api.declare(
        "sim.device",
        "`\"cpu\"`, or the name of the GPU adapter that it is on.",
        |sim: AnySimulation| crate::script::device::name(&sim.engine()),
    );
    api.declare("sim.image()", "Its default picture.", |sim: AnySimulation| {
        sim.picture().map(Image::new)
    });
    api.declare(
        "sim == other",
        "Whether two simulations have the same state and parameters. Their ages do not count.",
        AnySimulation::same,
    );
    api.declare("sim != other", "", |sim: AnySimulation, other| sim.same(other).map(|same| !same));
}

/// As [`Simulation`], and for those too that call an author's closures, which may fail.
pub trait Stepped: Sized {
    fn later(&self, count: u64) -> Outcome<Self>;
    fn age(&self) -> u64;
    fn equals(&self, other: &Self) -> Outcome<bool>;
    fn look(&self) -> Outcome<Picture>;

    fn runs_on(&self) -> Engine {
        Engine::cpu()
    }
}

impl<T: Simulation> Stepped for T {
    /// A long run goes in parts of about half a second, so as to show how far it has got.
    fn later(&self, count: u64) -> Outcome<Self> {
        let Some(progress) =
            (count >= LONG).then(|| Progress::new("steps", count)).filter(Progress::is_outermost)
        else {
            return Ok(self.step(count)?);
        };
        self.foresee(count)?;
        let (start, mut state, mut done) = (Instant::now(), self.clone(), 0);
        while done < count {
            let part = if done == 0 {
                FIRST_PART
            } else {
                (0.5 * done as f64 / start.elapsed().as_secs_f64()) as u64
            }
            .clamp(1, count - done);
            (state, done) = (state.step(part)?, done + part);
            progress.add(part);
        }
        Ok(state)
    }

    fn age(&self) -> u64 {
        self.steps()
    }

    fn equals(&self, other: &Self) -> Outcome<bool> {
        Ok(self.same(other)?)
    }

    fn look(&self) -> Outcome<Picture> {
        Ok(self.picture()?)
    }

    fn runs_on(&self) -> Engine {
        self.engine()
    }
}

macro_rules! simulations {
    ($($model:ident),+) => {
        pub enum AnySimulation {
            $($model($model)),+
        }

        impl AnySimulation {
            pub fn step(&self, count: u64) -> Outcome<Dynamic> {
                match self {
                    $(Self::$model(sim) => sim.later(count).map(Dynamic::from)),+
                }
            }

            pub fn picture(&self) -> Outcome<Picture> {
                match self {
                    $(Self::$model(sim) => sim.look()),+
                }
            }

            pub fn engine(&self) -> Engine {
                match self {
                    $(Self::$model(sim) => sim.runs_on()),+
                }
            }

            fn steps(&self) -> u64 {
                match self {
                    $(Self::$model(sim) => sim.age()),+
                }
            }

            fn same(self, other: Self) -> Outcome<bool> {
                match (self, other) {
                    $((Self::$model(a), Self::$model(b)) => a.equals(&b),)+
                    _ => Ok(false),
                }
            }
        }

        impl Arg for AnySimulation {
            fn expects() -> String {
                "a simulation".into()
            }

            fn types() -> Vec<TypeId> {
                vec![$(TypeId::of::<$model>()),+]
            }

            fn take(value: Dynamic) -> Result<Self, Mismatch> {
                $(if value.is::<$model>() {
                    return Ok(Self::$model(value.cast()));
                })+
                Err(Mismatch::of(&value))
            }
        }
    };
}

simulations!(
    Life,
    Elementary,
    Cyclic,
    Life3d,
    GrayScott,
    Diffusion,
    GiererMeinhardt,
    Lenia,
    Slime,
    Cluster,
    LSystem,
    Colonization,
    AntColony,
    System,
    Search,
    World,
    Creature,
    Organism
);
