//! A body in a habitat, stepping.

use std::sync::Arc;

use glam::{DMat2, DVec2};

use super::habitat::channel;
use super::springs::{Scratch, Springs};
use super::{Body, Habitat, Joint};
use crate::draw::Picture;
use crate::rules::Row;
use crate::{Error, Result, Simulation};

pub const STEPS_A_CYCLE: u64 = 120;
/// Steps between the points of the trail.
pub(super) const TRAIL_STRIDE: u64 = 4;
/// How fast a joint's target follows its curve, in a second.
const FOLLOWING: f64 = 8.5;
/// The seconds of its angular speed that count against a joint's error.
const BRAKING: f64 = 0.15;
/// The rule is run for each foot as it is, and then as if it went this much faster along each axis.
const NUDGES: [DVec2; 3] =
    [DVec2::ZERO, DVec2::new(1.0 / 256.0, 0.0), DVec2::new(0.0, 1.0 / 256.0)];

#[derive(Clone)]
pub struct Creature {
    pub(super) fixed: Arc<Fixed>,
    pub(super) points: Vec<DVec2>,
    velocities: Vec<DVec2>,
    /// Each joint's smoothed signal.
    targets: Vec<f64>,
    /// The habitat's channels.
    pub(super) rows: Vec<Row>,
    /// Of the centre of mass, from the start.
    pub(super) trail: Vec<DVec2>,
    /// Since the warm-up: the steps, and their sums of stretch and of effort.
    tally: (u64, [f64; 2]),
    exploded: bool,
    steps: u64,
}

/// What is worked out once.
pub(super) struct Fixed {
    pub body: Body,
    pub habitat: Arc<Habitat>,
    springs: Springs,
    dt: f64,
    /// The body's own, within the budget.
    torque: f64,
    /// Each joint's angle at rest, as its cosine and sine times any length.
    rests: Vec<DVec2>,
    /// For each step of a cycle: each foot's contact, and each joint's signal.
    program: Vec<(Vec<f32>, Vec<f64>)>,
}

impl Creature {
    /// It starts at rest: as its feet are placed in its genome, or else at `places`.
    pub fn new(body: Body, habitat: Arc<Habitat>, places: Option<Vec<[f64; 2]>>) -> Result<Self> {
        body.check()?;
        let (genes, count) = (body.genes, body.feet.len());
        let shape: Vec<_> = (0..count).map(|foot| body.place(foot)).collect();
        let points = places
            .map_or_else(|| shape.clone(), |places| places.into_iter().map(DVec2::from).collect());
        if points.len() != count
            || !points.iter().all(|point| point.abs().max_element() < 1e6 && point.is_finite())
        {
            return Err(Error::new(
                "place",
                format!("must give a point within a million units for each of the {count} feet"),
            ));
        }
        let moment = |step: u64| {
            let phase = step as f64 / STEPS_A_CYCLE as f64;
            (
                body.feet.iter().map(|foot| foot.contact(phase) as f32).collect(),
                body.joints.iter().map(|joint| joint.signal(phase)).collect(),
            )
        };
        let program: Vec<(_, Vec<_>)> = (0..STEPS_A_CYCLE).map(moment).collect();
        let bend =
            program.iter().flat_map(|(_, signals)| signals).map(|signal| signal.abs()).sum::<f64>()
                / STEPS_A_CYCLE as f64;
        let (dt, torque) = (
            genes.period / STEPS_A_CYCLE as f64,
            genes.torque.min(habitat.conditions.budget / bend.max(1e-12)),
        );
        let springs = Springs::new(&body, dt);

        let mut rows = vec![[0.0; _]; habitat.contact.channels()];
        for (foot, point) in points.iter().enumerate() {
            let own = [
                genes.free_drag,
                genes.foot_drag,
                genes.foot_stickiness,
                genes.period,
                springs.masses[foot],
            ];
            rows[channel::GENES..]
                .iter_mut()
                .zip(own)
                .for_each(|(row, gene)| row[foot] = gene as f32);
            [channel::POSITION, channel::ANCHOR]
                .into_iter()
                .for_each(|channel| write(&mut rows, channel, foot, *point));
        }
        habitat.contact.start(&mut rows, dt);
        let rests = body.joints.iter().map(|joint| angle(arms(joint, &shape))).collect();
        let (velocities, targets) = (vec![DVec2::ZERO; count], vec![0.0; body.joints.len()]);
        let fixed = Arc::new(Fixed { body, habitat, springs, dt, torque, rests, program });
        let trail = vec![fixed.centre(&points)];
        Ok(Self {
            fixed,
            points,
            velocities,
            targets,
            rows,
            trail,
            tally: Default::default(),
            exploded: false,
            steps: 0,
        })
    }

    /// At the end of its warm-up and so many cycles more, or as it is if it is past that.
    pub fn trial(&self, cycles: u64) -> Result<Self> {
        Error::unless_within("cycles", cycles, 1, 1_000_000)?;
        self.step((self.warmup() + cycles * STEPS_A_CYCLE).saturating_sub(self.steps))
    }

    pub fn body(&self) -> &Body {
        &self.fixed.body
    }

    pub fn points(&self) -> &[DVec2] {
        &self.points
    }

    /// Of mass.
    pub fn centre(&self) -> DVec2 {
        self.fixed.centre(&self.points)
    }

    /// Of its centre, since the warm-up.
    pub fn displacement(&self) -> DVec2 {
        self.measured().first().map_or(DVec2::ZERO, |&start| self.centre() - start)
    }

    /// The lesser of how far it went along a direction in the first half of the time since the warm-up, and in the second.
    pub fn sustained(&self, direction: DVec2) -> f64 {
        let trail = self.measured();
        let halves = trail
            .first()
            .map(|&start| [trail[trail.len() / 2] - start, self.centre() - trail[trail.len() / 2]]);
        halves.map_or(0.0, |halves| {
            halves
                .map(|way| way.dot(direction.normalize_or_zero()))
                .into_iter()
                .fold(f64::MAX, f64::min)
        })
    }

    /// Since the warm-up: the mean share by which an edge is off its length, and the mean torque of a joint.
    pub fn stretch_and_effort(&self) -> [f64; 2] {
        self.tally.1.map(|sum| sum / self.tally.0.max(1) as f64)
    }

    /// Whether it has been too fast or too stretched. It then stays as it was.
    pub fn exploded(&self) -> bool {
        self.exploded
    }

    /// Travel, less a charge for stretch and effort.
    pub fn fitness(&self) -> f64 {
        let [stretch, effort] = self.stretch_and_effort();
        self.displacement().length() - 2.25 * stretch - 0.05 * effort
    }

    fn warmup(&self) -> u64 {
        self.fixed.habitat.conditions.warmup * STEPS_A_CYCLE
    }

    fn measured(&self) -> &[DVec2] {
        self.trail.get((self.warmup() / TRAIL_STRIDE) as usize..).unwrap_or_default()
    }

    /// Runs the habitat's rule. A foot's drag is taken implicitly, as more mass, so that no amount of it can
    /// overshoot. Evolution would otherwise learn to swim on the error.
    fn touch(
        &mut self,
        contacts: &[f32],
        rule: impl FnOnce(&mut [Row]),
        forces: &mut [DVec2],
        mobilities: &mut [DMat2],
    ) {
        let count = contacts.len();
        self.rows[channel::CONTACT][..count].copy_from_slice(contacts);
        self.points
            .iter()
            .enumerate()
            .for_each(|(foot, &point)| write(&mut self.rows, channel::POSITION, foot, point));
        for row in &mut self.rows {
            // A fixed length is quicker to copy, and what it spills is written over or unused.
            if count <= 8 {
                let own: [f32; 8] = std::array::from_fn(|foot| row[foot]);
                [count, 2 * count]
                    .into_iter()
                    .for_each(|copy| row[copy..][..8].copy_from_slice(&own));
            } else {
                [count, 2 * count].into_iter().for_each(|copy| row.copy_within(..count, copy));
            }
        }
        for (copy, nudge) in NUDGES.into_iter().enumerate() {
            for (foot, velocity) in self.velocities.iter().enumerate() {
                write(&mut self.rows, channel::VELOCITY, copy * count + foot, velocity + nudge);
            }
        }
        rule(&mut self.rows);
        for (foot, &mass) in self.fixed.springs.masses.iter().enumerate() {
            let [force, across, up] =
                [0, 1, 2].map(|copy| read(&self.rows, channel::FORCE, copy * count + foot));
            let [across, up] =
                [across, up].map(|nudged| (force - nudged) * (self.fixed.dt / NUDGES[1].x));
            // Only the part that takes energy out.
            let (x, y) = (across.x.max(0.0), up.y.max(0.0));
            let both = (0.5 * (across.y + up.x)).max(-(x * y).sqrt()).min((x * y).sqrt());
            (forces[foot], mobilities[foot]) =
                (force, DMat2::from_cols_array(&[mass + x, both, both, mass + y]).inverse());
        }
    }

    /// Adds each joint's forces, and gives their mean torque.
    fn bend(
        &mut self,
        fixed: &Fixed,
        signals: &[f64],
        following: f64,
        forces: &mut [DVec2],
    ) -> f64 {
        let (mut effort, strongest) = (0.0, fixed.habitat.conditions.impulse / fixed.dt);
        for (((joint, target), signal), rest) in
            fixed.body.joints.iter().zip(&mut self.targets).zip(signals).zip(&fixed.rests)
        {
            *target += (signal - *target) * following;
            let (reaches, speeds) = (arms(joint, &self.points), arms(joint, &self.velocities));
            // What a unit of torque is at each end. It also turns that end's velocity into an angular speed.
            let levers = reaches.map(|arm| arm.perp() * (1.0 / arm.length_squared().max(1e-4)));
            let (bent, speed) = (
                angle([*rest, angle(reaches)]),
                levers[1].dot(speeds[1]) - levers[0].dot(speeds[0]),
            );
            let most = strongest.min(fixed.torque * signal.abs().max(target.abs()));
            let torque = (fixed.torque * (*target - libm::atan2(bent.y, bent.x) - BRAKING * speed))
                .clamp(-most, most);
            forces[joint.ends[0]] -= levers[0] * torque;
            forces[joint.ends[1]] += levers[1] * torque;
            forces[joint.pivot] += (levers[0] - levers[1]) * torque;
            effort += torque.abs();
        }
        effort / signals.len().max(1) as f64
    }

    fn advance(&mut self, count: u64, touch: &mut dyn FnMut(&mut [Row], u64)) {
        let fixed = self.fixed.clone();
        let (Fixed { springs, dt, .. }, conditions) = (&*fixed, fixed.habitat.conditions);
        let (following, mut scratch) = (1.0 - libm::exp(-FOLLOWING * dt), Scratch::default());
        let (mut forces, mut next, mut centre) =
            (self.points.clone(), self.points.clone(), self.centre());
        let mut mobilities = vec![DMat2::ZERO; forces.len()];
        for step in self.steps..self.steps + count {
            let (contacts, signals) = &fixed.program[(step % STEPS_A_CYCLE) as usize];
            self.touch(contacts, |rows| touch(rows, step), &mut forces, &mut mobilities);
            let effort = self.bend(&fixed, signals, following, &mut forces);
            for (foot, next) in next.iter_mut().enumerate() {
                let (velocity, mass) = (self.velocities[foot], springs.masses[foot]);
                let impulse = (forces[foot] + DVec2::Y * (conditions.gravity * mass)) * dt
                    + velocity * ((fixed.body.genes.damping - 1.0) * mass);
                *next = self.points[foot] + (velocity + mobilities[foot] * impulse) * dt;
            }
            let [stretch, peak] = springs.relax(&mut next, &mobilities, &mut scratch);
            let moved = std::mem::replace(&mut centre, fixed.centre(&next)).distance(centre);
            // NaN fails this too.
            let is_whole = moved <= conditions.max_speed * dt && stretch <= 2.0 && peak <= 3.0;
            if !is_whole {
                return self.exploded = true;
            }
            for ((point, velocity), &next) in
                self.points.iter_mut().zip(&mut self.velocities).zip(&next)
            {
                (*point, *velocity) = (next, (next - *point) * (1.0 / dt));
            }
            if step >= self.warmup() {
                self.tally =
                    (self.tally.0 + 1, [self.tally.1[0] + stretch, self.tally.1[1] + effort]);
            }
            if (step + 1).is_multiple_of(TRAIL_STRIDE) {
                self.trail.push(centre);
            }
        }
    }
}

impl Simulation for Creature {
    fn step(&self, count: u64) -> Result<Self> {
        let mut later = self.clone();
        if !self.exploded {
            self.fixed.habitat.contact.with(
                [self.points.len(), NUDGES.len()],
                self.fixed.dt,
                |touch| later.advance(count, touch),
            );
        }
        Ok(Self { steps: self.steps + count, ..later })
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn same(&self, other: &Self) -> Result<bool> {
        let habitats = [self, other].map(|creature| &creature.fixed.habitat);
        Ok(Arc::ptr_eq(habitats[0], habitats[1])
            && (self.body(), &self.points, &self.velocities, &self.targets)
                == (other.body(), &other.points, &other.velocities, &other.targets))
    }

    fn picture(&self) -> Result<Picture> {
        self.followed(8.0)?.picture()
    }
}

impl Fixed {
    fn centre(&self, points: &[DVec2]) -> DVec2 {
        let weighed = points.iter().zip(&self.springs.masses);
        weighed.map(|(point, mass)| point * mass).sum::<DVec2>()
            / self.springs.masses.iter().sum::<f64>()
    }
}

/// From a joint's pivot to each of its ends.
fn arms(joint: &Joint, points: &[DVec2]) -> [DVec2; 2] {
    joint.ends.map(|end| points[end] - points[joint.pivot])
}

/// The cosine and sine of the turn from one to another, times their lengths.
fn angle([from, to]: [DVec2; 2]) -> DVec2 {
    DVec2::new(from.dot(to), from.perp_dot(to))
}

pub(super) fn read(rows: &[Row], channel: usize, foot: usize) -> DVec2 {
    DVec2::new(rows[channel][foot].into(), rows[channel + 1][foot].into())
}

fn write(rows: &mut [Row], channel: usize, foot: usize, value: DVec2) {
    (rows[channel][foot], rows[channel + 1][foot]) = (value.x as f32, value.y as f32);
}
