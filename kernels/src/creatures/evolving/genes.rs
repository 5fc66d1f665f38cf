//! How bodies are drawn and varied. Each is connected, has no crossing edges, and has at most four to a point.

use std::f64::consts::TAU;

use glam::DVec2;

use super::body::MAX_POINTS;
use super::{Body, Foot, Joint, Physique};
use crate::random::SplitMix;
use crate::search::Genes;
use crate::{Error, Result};

const LENGTHS: [f64; 2] = [0.4, 2.2];
const KNOTS: [f64; 2] = [-0.9, 0.9];
/// Tries at a change of shape, before it is given up.
const TRIES: usize = 8;

pub struct BodyGenes {
    points: [usize; 2],
    edges: usize,
    always_up: f64,
    cycling: f64,
}

impl BodyGenes {
    /// Bodies have at most `edges`, or what it takes to join their points. At least the share
    /// `always_up` of their feet never step, and at least the share `cycling` do. Both are rounded down
    /// to whole feet.
    pub fn new(points: [usize; 2], edges: usize, always_up: f64, cycling: f64) -> Result<Self> {
        Error::unless_within("points", points[1], 3, MAX_POINTS)?;
        Error::unless_within("points", points[0], 3, points[1])?;
        Error::unless_within("edges", edges, 2, 2 * MAX_POINTS)?;
        Error::unless_within("always_up", always_up, 0.0, 1.0)?;
        Error::unless_within("cycling", cycling, 0.0, 1.0 + 1e-9 - always_up)?;
        Ok(Self { points, edges, always_up, cycling })
    }

    fn is_sound(&self, body: &Body) -> bool {
        let count = body.feet.len();
        let mut reached = vec![0];
        for next in 0..count {
            let new: Vec<_> = reached.get(next).map_or(Vec::new(), |&foot| body.neighbours(foot));
            new.into_iter()
                .for_each(|foot| reached.extend((!reached.contains(&foot)).then_some(foot)));
        }
        let side = |[a, b]: [usize; 2], c| {
            (body.place(b) - body.place(a)).perp_dot(body.place(c) - body.place(a))
        };
        let straddles = |edge, [c, d]: [usize; 2]| side(edge, c) * side(edge, d) < 0.0;
        let clash = |one: [usize; 2], other: [usize; 2]| {
            one.iter().all(|end| other.contains(end))
                || (straddles(one, other) && straddles(other, one))
        };
        reached.len() == count
            && count <= self.points[1]
            && body.edges.len() <= self.edges.max(count - 1)
            && (0..count).all(|foot| {
                body.neighbours(foot).len() <= 4
                    && (0..foot).all(|other| body.length([foot, other]) > 0.2)
            })
            && body.edges.iter().enumerate().all(|(at, &edge)| {
                (LENGTHS[0]..=LENGTHS[1]).contains(&body.length(edge))
                    && !body.edges[..at].iter().any(|&other| clash(edge, other))
            })
    }

    /// Keeps the first try that leaves a sound body.
    fn reshape(
        &self,
        body: &mut Body,
        random: &mut SplitMix,
        change: impl Fn(&mut Body, &mut SplitMix),
    ) {
        for _ in 0..TRIES {
            let mut tried = body.clone();
            change(&mut tried, random);
            if self.is_sound(&tried) {
                return *body = tried;
            }
        }
    }

    /// Drops joints whose edges have gone, and gives it one joint and its shares of feet.
    fn repaired(&self, mut body: Body, random: &mut SplitMix) -> Body {
        let mut joints: Vec<Joint> = Vec::new();
        for joint in body.joints.iter().filter(|joint| body.holds(joint)) {
            let is_same = |kept: &Joint| {
                kept.pivot == joint.pivot && kept.ends.iter().all(|end| joint.ends.contains(end))
            };
            joints.extend((!joints.iter().any(is_same)).then_some(*joint));
        }
        joints.truncate(2 * body.feet.len());
        joints.extend(joints.is_empty().then(|| joint(&body, random)).flatten());
        let mut order = Vec::from_iter(0..body.feet.len());
        random.shuffle(&mut order);
        order.sort_by_key(|&foot| body.feet[foot].duty > 0.0);
        let share = |share: f64| (share * order.len() as f64) as usize;
        order[..share(self.always_up)].iter().for_each(|&foot| body.feet[foot].duty = 0.0);
        for &foot in order.iter().rev().take(share(self.cycling)) {
            if body.feet[foot].duty == 0.0 {
                body.feet[foot].duty = random.within([0.2, 0.6]);
            }
        }
        Body { joints, ..body }
    }

    fn mutate_once(&self, body: &mut Body, random: &mut SplitMix) {
        let [one, other] = [(); 2].map(|()| random.index(body.feet.len()));
        let joints = body.joints.len();
        match random.index(20) {
            0..3 => self.reshape(body, random, |body, random| {
                let foot = &mut body.feet[one];
                foot.at = foot.at.map(|at| at + 0.18 * random.normal());
            }),
            3..7 => {
                let foot = &mut body.feet[one];
                foot.phase = (foot.phase + 0.12 * random.normal()).rem_euclid(1.0);
                for (gene, [low, high]) in [
                    (&mut foot.duty, [0.05, 0.9]),
                    (&mut foot.smooth, [0.05, 1.0]),
                    (&mut foot.strength, [0.1, 1.0]),
                ] {
                    *gene = if *gene > 0.0 {
                        (*gene + 0.1 * random.normal()).clamp(low, high)
                    } else {
                        0.0
                    };
                }
            }
            7 => {
                let (first, second) = (body.feet[one], body.feet[other]);
                body.feet[one] = Foot { at: first.at, ..second };
                body.feet[other] =
                    Foot { at: second.at, ..if random.chance(0.5) { first } else { second } };
            }
            8..12 if joints > 0 => {
                let knots = &mut body.joints[random.index(joints)].knots;
                *knots =
                    knots.map(|knot| (knot + 0.25 * random.normal()).clamp(KNOTS[0], KNOTS[1]));
            }
            12 if joints > 0 && random.chance(0.5) => _ = body.joints.remove(random.index(joints)),
            8..=12 => body.joints.extend(joint(body, random)),
            13..17 => {
                let mut genes = body.genes.all();
                let (_, value, first, [low, high]) = genes.swap_remove(random.index(genes.len()));
                *value = (*value + 0.25 * (first[1] - first[0]) * random.normal()).clamp(low, high);
            }
            17 => self.reshape(body, random, |body, random| {
                match random.index(body.edges.len() * 2) {
                    edge if edge < body.edges.len() => _ = body.edges.remove(edge),
                    _ => brace(body, random),
                }
            }),
            18 => self.reshape(body, random, if other % 2 == 0 { sprout } else { split }),
            _ if body.feet.len() > self.points[0] => self.reshape(body, random, drop_point),
            _ => {}
        }
    }
}

impl Genes for BodyGenes {
    type Genome = Body;

    fn random(&self, random: &mut SplitMix) -> Body {
        let mut body = Body {
            feet: vec![foot(DVec2::ZERO, random)],
            edges: Vec::new(),
            joints: Vec::new(),
            genes: Physique::default(),
        };
        let count = self.points[0] + random.index(self.points[1] - self.points[0] + 1);
        while body.feet.len() < count {
            self.reshape(&mut body, random, sprout);
        }
        for _ in 0..random.index(self.edges.saturating_sub(count - 1) + 1) {
            self.reshape(&mut body, random, brace);
        }
        body.joints =
            (0..1 + random.index(count - 2)).filter_map(|_| joint(&body, random)).collect();
        body.genes.all().into_iter().for_each(|(_, value, first, _)| *value = random.within(first));
        self.repaired(body, random)
    }

    fn check(&self, body: &Body) -> Result<()> {
        body.check()?;
        if body.edges.is_empty() {
            Err(Error::new("body", "must have an edge to be bred"))
        } else {
            Ok(())
        }
    }

    /// From two to five changes.
    fn mutate(&self, body: &Body, random: &mut SplitMix) -> Body {
        let mut body = body.clone();
        for _ in 0..2 + random.index(4) {
            self.mutate_once(&mut body, random);
        }
        self.repaired(body, random)
    }

    /// The first one's skeleton, with each step, curve and gene from either.
    fn cross(&self, [first, second]: [&Body; 2], random: &mut SplitMix) -> Body {
        let (mut body, mut theirs) = (first.clone(), second.genes);
        for (foot, other) in body.feet.iter_mut().zip(&second.feet) {
            *foot = Foot { at: foot.at, ..*random.pick(&[*foot, *other]) };
        }
        body.joints
            .iter_mut()
            .zip(&second.joints)
            .for_each(|(joint, other)| joint.knots = *random.pick(&[joint.knots, other.knots]));
        body.genes
            .all()
            .into_iter()
            .zip(theirs.all())
            .for_each(|(ours, theirs)| *ours.1 = *random.pick(&[*ours.1, *theirs.1]));
        self.repaired(body, random)
    }
}

fn foot(at: DVec2, random: &mut SplitMix) -> Foot {
    let duty = if random.chance(0.25) { 0.0 } else { random.within([0.2, 0.6]) };
    Foot { at: at.into(), phase: random.within([0.0, 1.0]), duty, ..Foot::default() }
}

fn joint(body: &Body, random: &mut SplitMix) -> Option<Joint> {
    let pivots: Vec<_> =
        (0..body.feet.len()).filter(|&foot| body.neighbours(foot).len() > 1).collect();
    let pivot = *pivots.get(random.index(pivots.len().max(1)))?;
    let mut ends = body.neighbours(pivot);
    random.shuffle(&mut ends);
    Some(Joint { pivot, ends: [ends[0], ends[1]], knots: [(); 4].map(|()| random.within(KNOTS)) })
}

fn sprout(body: &mut Body, random: &mut SplitMix) {
    let (from, (sin, cos)) =
        (random.index(body.feet.len()), libm::sincos(random.within([0.0, TAU])));
    body.edges.push([from, body.feet.len()]);
    body.feet
        .push(foot(body.place(from) + DVec2::new(cos, sin) * random.within([0.65, 1.35]), random));
}

fn brace(body: &mut Body, random: &mut SplitMix) {
    body.edges.push([(); 2].map(|()| random.index(body.feet.len())));
}

/// Puts a point in an edge, a little to one side.
fn split(body: &mut Body, random: &mut SplitMix) {
    let ([a, b], new) = (body.edges.remove(random.index(body.edges.len())), body.feet.len());
    let (from, to) = (body.place(a), body.place(b));
    body.feet
        .push(foot(from.midpoint(to) + (to - from).perp() * random.within([-0.5, 0.5]), random));
    body.edges.extend([[a, new], [new, b]]);
}

fn drop_point(body: &mut Body, random: &mut SplitMix) {
    let gone = random.index(body.feet.len());
    body.feet.remove(gone);
    body.edges.retain(|edge| !edge.contains(&gone));
    body.joints.retain(|joint| joint.pivot != gone && !joint.ends.contains(&gone));
    let joints =
        body.joints.iter_mut().flat_map(|joint| joint.ends.iter_mut().chain([&mut joint.pivot]));
    body.edges
        .iter_mut()
        .flatten()
        .chain(joints)
        .for_each(|foot| *foot -= usize::from(*foot > gone));
}
