//! A genome growing up, with whatever lets go of it, and then moving.

use std::f32::consts::TAU;
use std::sync::Arc;

use rapier3d::prelude::{Pose, RigidBodyType, Rotation, Vector};

use super::physics::Physics;
use super::{Genome, Part};
use crate::draw::Picture;
use crate::{Error, Result, Simulation};

pub const STEPS_A_SECOND: f32 = 60.0;
/// The seconds in which the motors come up to strength.
const RAMP: f32 = 0.5;

/// What is not in the genome.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    /// Without them, joints only hold their places.
    pub motors: bool,
    /// From straight above. Full light is 1.
    pub light: f32,
    /// Fixed boxes, each as its middle and its sides.
    pub roofs: Vec<[[f32; 3]; 2]>,
    /// The most parts that there may be, in all the creatures.
    pub limit: usize,
}

impl Default for Setting {
    fn default() -> Self {
        Self { motors: true, light: 1.0, roofs: Vec::new(), limit: 256 }
    }
}

/// A rule that did not fire, or a part that stopped short of its size.
#[derive(Debug, Clone, PartialEq)]
pub struct Refusal {
    pub step: u64,
    pub part: usize,
    /// The rule, or for a part that stopped, the one that made it.
    pub edge: Option<usize>,
    pub obstacle: Obstacle,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Obstacle {
    Part(usize),
    Roof(usize),
    /// The other bud of its own pair.
    Twin,
    Limit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Life {
    pub born: u64,
    /// The step at which growth ended, and where its centre was then.
    pub grown: Option<(u64, Vector)>,
}

#[derive(Clone)]
pub struct Organism {
    pub(super) genome: Arc<Genome>,
    pub(super) setting: Arc<Setting>,
    pub(super) physics: Physics,
    pub(super) parts: Vec<Part>,
    pub(super) lives: Vec<Life>,
    pub(super) refusals: Vec<Refusal>,
    pub(super) steps: u64,
}

impl Organism {
    pub fn new(genome: Genome, setting: Setting) -> Result<Self> {
        genome.check()?;
        Error::unless_within("limit", setting.limit, 1, 2000)?;
        for [middle, sides] in &setting.roofs {
            middle.iter().try_for_each(|&at| Error::unless_within("roofs", at, -1e3, 1e3))?;
            sides.iter().try_for_each(|&side| Error::unless_within("roofs", side, 0.001, 1e3))?;
        }
        let (physics, lives) = (Physics::new(setting.roofs()), vec![Life { born: 0, grown: None }]);
        let (genome, parts, refusals) = (Arc::new(genome), Vec::new(), Vec::new());
        let mut new = Self {
            genome: genome.clone(),
            setting: Arc::new(setting),
            physics,
            parts,
            lives,
            refusals,
            steps: 0,
        };
        let role = genome.first_role().expect("it was checked");
        let upright = Rotation::from_xyzw(0.0, 0.0, 1.0, 1.0).normalize();
        let pose = Pose::from_parts(
            Vector::Y * new.newborn(role).x,
            if genome.rooted { upright } else { Rotation::IDENTITY },
        );
        let first = Part { material: genome.yolk, ..new.make(role, pose, new.newborn(role), None) };
        if genome.rooted {
            new.physics.body(&first).set_body_type(RigidBodyType::Fixed, false);
        }
        new.parts.push(first);
        new.with(new.setting.motors, new.setting.light)
    }

    /// The same state, with the motors on or off, and in another light.
    pub fn with(&self, motors: bool, light: f32) -> Result<Self> {
        Error::unless_within("light", light, 0.0, 1e3)?;
        Ok(Self {
            setting: Arc::new(Setting { motors, light, ..(*self.setting).clone() }),
            ..self.clone()
        })
    }

    /// When the first creature's growth ends.
    pub fn grown(&self) -> Self {
        let mut later = self.clone();
        while !later.is_grown(0) {
            later.advance();
        }
        later
    }

    pub fn genome(&self) -> &Genome {
        &self.genome
    }

    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn position(&self, part: &Part) -> [f32; 3] {
        self.physics.pose(part).translation.into()
    }

    /// In degrees, from 0 up to 360: the sum along the joints from its root.
    pub fn phase(&self, part: &Part) -> f32 {
        let links = std::iter::successors(part.link, |link| self.parts[link.parent].link);
        links.fold(0.0, |sum, link| sum + link.motion.phase).rem_euclid(360.0)
    }

    pub fn creatures(&self) -> usize {
        self.lives.len()
    }

    pub fn is_grown(&self, creature: usize) -> bool {
        self.lives[creature].grown.is_some()
    }

    pub fn refusals(&self) -> &[Refusal] {
        &self.refusals
    }

    /// How far over the ground the first creature's centre is from where its growth ended.
    pub fn travel(&self) -> f32 {
        self.lives[0].grown.map_or(0.0, |(_, start)| (self.centre(0) - start).with_y(0.0).length())
    }

    /// Kinetic, gravitational and in bent joints, in joules.
    pub fn energy(&self) -> f64 {
        self.parts
            .iter()
            .map(|part| self.physics.energy(part, part.parent().map(|id| &self.parts[id])))
            .sum()
    }

    /// Of mass.
    pub(super) fn centre(&self, creature: usize) -> Vector {
        let own = || self.parts.iter().filter(move |part| part.creature == creature);
        own().map(|part| self.physics.pose(part).translation * part.volume()).sum::<Vector>()
            / own().map(Part::volume).sum::<f32>()
    }

    fn advance(&mut self) {
        if self.lives.iter().any(|life| life.grown.is_none()) {
            self.develop();
        }
        for part in &self.parts {
            if let Some(link) = part.link {
                let aim = self.aim(part, [link.motion.swing, link.motion.lift]);
                self.physics.fit(part, &self.parts[link.parent], aim);
            }
        }
        self.physics.step();
        self.steps += 1;
    }

    /// In radians. The motors stay off until growth ends.
    fn aim(&self, part: &Part, [swing, lift]: [f32; 2]) -> [f32; 2] {
        let running = self.lives[part.creature]
            .grown
            .filter(|_| self.setting.motors && [swing, lift] != [0.0; 2]);
        running.map_or([0.0; 2], |(since, _)| {
            let seconds = (self.steps - since) as f64 / f64::from(STEPS_A_SECOND);
            let cycle = (seconds / f64::from(self.genome.period)).fract() as f32;
            let (sin, cos) = libm::sincosf(TAU * cycle + self.phase(part).to_radians());
            [if part.is_mirrored { -swing } else { swing } * sin, lift * cos]
                .map(|angle| angle.to_radians() * (seconds as f32 / RAMP).min(1.0))
        })
    }
}

impl Setting {
    /// The middle and half of the sides of each.
    pub(super) fn roofs(&self) -> impl Iterator<Item = [Vector; 2]> {
        self.roofs.iter().map(|&[middle, sides]| [middle.into(), Vector::from(sides) / 2.0])
    }
}

impl Simulation for Organism {
    fn step(&self, count: u64) -> Result<Self> {
        let mut later = self.clone();
        (0..count).for_each(|_| later.advance());
        Ok(later)
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok((&self.genome, &self.setting, &self.parts)
            == (&other.genome, &other.setting, &other.parts)
            && self.parts.iter().all(|part| self.physics.pose(part) == other.physics.pose(part))
            && self.energy() == other.energy())
    }

    fn picture(&self) -> Result<Picture> {
        self.scene(None, None, None)?.picture()
    }
}
