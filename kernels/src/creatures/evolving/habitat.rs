//! A creature's surroundings: a rule for each foot, and a few numbers.

use super::body::MAX_POINTS;
use crate::rules::{Boundary, Direct, Domain, Model, Recorder, World};
use crate::{Error, Result, Size};

/// Where each of [`Habitat::CHANNELS`] starts.
pub(super) mod channel {
    pub const POSITION: usize = 0;
    pub const VELOCITY: usize = 2;
    pub const CONTACT: usize = 4;
    pub const GENES: usize = 5;
    pub const FORCE: usize = 10;
    pub const GRIP: usize = 12;
    pub const ANCHOR: usize = 13;
}

pub struct Habitat {
    pub(super) contact: Direct,
    pub conditions: Conditions,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Conditions {
    /// Along y, so that falling is negative.
    pub gravity: f64,
    /// The most that a body's `torque`, times the sum of its joints' mean bends, may be. Past it, the torque is scaled down.
    pub budget: f64,
    /// The most angular impulse that a joint may give in a step.
    pub impulse: f64,
    /// A body whose centre goes faster has exploded.
    pub max_speed: f64,
    /// The cycles before anything is measured.
    pub warmup: u64,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { gravity: 0.0, budget: 4.5, impulse: 0.02, max_speed: 4.0, warmup: 1 }
    }
}

impl Habitat {
    /// Every foot's channels, each with its number of components. The rule reads the first
    /// [`Self::GIVEN`], and writes the rest. Those keep their values from step to step.
    pub const CHANNELS: [(&str, usize); 11] = [
        ("position", 2),
        ("velocity", 2),
        ("contact", 1),
        ("free_drag", 1),
        ("foot_drag", 1),
        ("foot_stickiness", 1),
        ("period", 1),
        ("mass", 1),
        ("force", 2),
        ("grip", 1),
        ("anchor", 2),
    ];
    pub const GIVEN: usize = 8;

    /// `record` may add channels of its own, with a first pass that starts them, and then adds the rule's pass.
    pub fn new<E: From<Error>>(
        conditions: Conditions,
        record: impl FnOnce(&Recorder) -> Result<(), E>,
    ) -> Result<Self, E> {
        let Conditions { gravity, budget, impulse, max_speed, warmup } = conditions;
        Error::unless_within("gravity", gravity, -1e4, 1e4)?;
        let limits = [
            ("budget", budget),
            ("impulse", impulse),
            ("max_speed", max_speed),
            ("warmup", warmup as f64),
        ];
        limits
            .into_iter()
            .try_for_each(|(name, limit)| Error::unless_within(name, limit, 0.0, 1e6))?;
        let model = Model::record(
            World { size: Size::row(1), count: MAX_POINTS, boundary: Boundary::Open },
            |model| {
                for (name, parts) in Self::CHANNELS {
                    (0..parts)
                        .try_for_each(|_| model.channel(Domain::Particles, name).map(drop))?;
                }
                record(model)
            },
        )?;
        Ok(Self { contact: Direct::new(model, "contact")?, conditions })
    }
}
