//! The methods that every simulation has.

use std::any::TypeId;

use orbium_kernels::automata::{Cyclic, Elementary, Life, Life3d};
use orbium_kernels::draw::Picture;
use orbium_kernels::fields::{Diffusion, GiererMeinhardt, GrayScott, Lenia};
use orbium_kernels::growth::{Cluster, Colonization, LSystem};
use orbium_kernels::particles::Slime;
use orbium_kernels::rules::{Engine, System};
use orbium_kernels::search::AntColony;
use orbium_kernels::{Result, Simulation};
use rhai::Dynamic;

use super::figures::Image;
use crate::script::declare::{Api, Arg, Mismatch, Unused};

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

macro_rules! simulations {
    ($($model:ident),+) => {
        pub enum AnySimulation {
            $($model($model)),+
        }

        impl AnySimulation {
            pub fn step(&self, count: u64) -> Result<Dynamic> {
                match self {
                    $(Self::$model(sim) => Simulation::step(sim, count).map(Dynamic::from)),+
                }
            }

            pub fn picture(&self) -> Result<Picture> {
                match self {
                    $(Self::$model(sim) => sim.picture()),+
                }
            }

            pub fn engine(&self) -> Engine {
                match self {
                    $(Self::$model(sim) => sim.engine()),+
                }
            }

            fn steps(&self) -> u64 {
                match self {
                    $(Self::$model(sim) => sim.steps()),+
                }
            }

            fn same(self, other: Self) -> Result<bool> {
                match (self, other) {
                    $((Self::$model(a), Self::$model(b)) => a.same(&b),)+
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

            fn take(value: Dynamic) -> std::result::Result<Self, Mismatch> {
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
    System
);
