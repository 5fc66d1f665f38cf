//! The built-in particle models, and measures of any crowd. Each model is a system like an author's.

use std::any::TypeId;
use std::marker::PhantomData;

use orbium_kernels::Size;
use orbium_kernels::particles::{self, Crowd, Parameter, boids};
use orbium_kernels::rules::System;
use rhai::{Dynamic, Map};

use super::super::random::Seed;
use super::system::{self, Data, SetOptions};
use crate::script::declare::{Api, Arg, Mismatch, OptionDoc, Options, options, take_options};
use crate::script::device::{self, Device};
use crate::script::problem::Outcome;

options! {
    struct Common {
        /// How many particles.
        count: usize,
        /// The extent of the world.
        size: Size,
        /// Fixes the start, and every later draw. 1 by default.
        seed: Seed,
        /// `"cpu"`, `"gpu"` or `"auto"`, as for `grid`.
        device: Device,
    }
}

/// A model's own parameters.
trait Listed: 'static {
    const PARAMETERS: &[Parameter];
}

/// What every model takes, then its own parameters, then whatever `set` takes.
struct Making<M>(Common, SetOptions, PhantomData<M>);

macro_rules! model {
    ($api:ident, $signature:literal, $doc:literal, $module:ident) => {{
        struct Model;
        impl Listed for Model {
            const PARAMETERS: &[Parameter] = $module::PARAMETERS;
        }
        $api.declare($signature, $doc, |making: Making<Model>| making.with($module::new));
    }};
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Crowds",
        "The built-in particle models are systems, as `particles` makes them, and run on either device. Each also takes whatever `system.set` \
         does: `radius`, `dt`, `substeps`, `positions`, or a channel by its name.",
    );
    model!(
        api,
        "boids(options)",
        "Reynolds's flock on a torus: by default 400 in a size of 260, who see a `radius` of 12. Each urge asks for full speed in some direction, \
         and an urge of 0 is off. The channels are `velocity.x` and `velocity.y`, in units a step.",
        boids
    );
    api.declare(
        "system.polarization(radius)",
        "The length of the mean direction of the particles' `velocity`. With a radius, it is the mean cosine between the directions of each \
         two that are that near.",
        |system: System, radius: Option<f64>| Crowd(&system).polarization(radius),
    );
    api.declare("system.mean_speed()", "The mean length of their `velocity`.", |system: System| {
        Crowd(&system).mean_speed()
    });
    api.declare(
        "system.neighbour_distances()",
        "How far each is from its nearest other, round the torus if there is one.",
        |system: System| Crowd(&system).neighbour_distances(),
    );
    api.declare("system.points()", "Each one's `[x, y, z]`.", |system: System| {
        Crowd(&system)
            .positions()
            .map(|points| points.iter().map(|point| point.to_array()).collect::<Vec<_>>())
    });
    api.declare("system.streaks(length)", "Lines in the window of the world: a dot for each, with a tail that points back along its `velocity`.", |system: System, length: f64| Crowd(&system).streaks(length));
}

impl<M> Making<M> {
    fn with(
        self,
        make: impl FnOnce(particles::Start) -> orbium_kernels::Result<System>,
    ) -> Outcome<System> {
        let Self(Common { count, size, seed, device }, changes, _) = self;
        let (count, engine) =
            (count.or(changes.positions().map(Data::rows)), device::engine(device, false)?);
        system::set(
            make(particles::Start {
                count,
                size,
                seed: seed.unwrap_or_default().0,
                engine: &engine,
            })?,
            changes,
        )
    }
}

impl<M: Listed> Options for Making<M> {
    fn docs() -> Vec<OptionDoc> {
        let described = |&Parameter { name, usual, bounds: [low, high], doc }: &Parameter| {
            let (what, usual) = match usual {
                [one] => ("a number".to_owned(), one.to_string()),
                several => (format!("{} numbers", several.len()), format!("`{several:?}`")),
            };
            let range = if high < 1e6 {
                format!(" from {low} to {high}")
            } else if low >= 0.0 {
                format!(", {low} or more")
            } else {
                String::new()
            };
            OptionDoc {
                name,
                expects: format!("{what}{range}"),
                doc: format!("{doc} {usual} by default.").into(),
            }
        };
        Common::docs().into_iter().chain(M::PARAMETERS.iter().map(described)).collect()
    }

    fn extract(map: &mut Map) -> Outcome<Self> {
        Ok(Self(Common::extract(map)?, SetOptions::extract(map)?, PhantomData))
    }
}

impl<M: Listed> Arg for Making<M> {
    const OPTIONAL: bool = true;

    fn expects() -> String {
        Common::expects()
    }

    fn types() -> Vec<TypeId> {
        Common::types()
    }

    fn take(value: Dynamic) -> Result<Self, Mismatch> {
        take_options(value)
    }

    fn absent() -> Option<Self> {
        Some(Self(Common::default(), SetOptions::default(), PhantomData))
    }

    fn options() -> Vec<OptionDoc> {
        Self::docs()
    }
}
