//! A creature's genome.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A habitat's rule runs on three copies of each foot at once.
pub(super) const MAX_POINTS: usize = 40;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    pub feet: Vec<Foot>,
    /// A spring between two feet, counted from 0. It is at rest as they are placed.
    pub edges: Vec<[usize; 2]>,
    #[serde(default)]
    pub joints: Vec<Joint>,
    #[serde(default)]
    pub genes: Physique,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Foot {
    pub at: [f64; 2],
    /// The middle of its time down, and how long that is, in cycles. With no duty it is always up.
    pub phase: f64,
    pub duty: f64,
    /// The share of that time that is spent easing in and out.
    pub smooth: f64,
    pub strength: f64,
}

/// Bends the angle at a pivot, from one of its neighbours to another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Joint {
    pub pivot: usize,
    pub ends: [usize; 2],
    /// In radians from rest, at the quarters of a cycle.
    pub knots: [f64; 4],
}

impl Default for Foot {
    fn default() -> Self {
        Self { at: [0.0; 2], phase: 0.0, duty: 0.35, smooth: 0.2, strength: 1.0 }
    }
}

/// A gene's name, its value, the range that it is first drawn from, and its limits.
pub(super) type Gene<'a> = (&'static str, &'a mut f64, [f64; 2], [f64; 2]);

macro_rules! physique {
    ($($(#[$doc:meta])* $name:ident = $usual:literal, $first:expr, $limits:expr;)+) => {
        /// The genes of the body as a whole.
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Physique {
            $($(#[$doc])* pub $name: f64,)+
        }

        impl Default for Physique {
            fn default() -> Self {
                Self { $($name: $usual),+ }
            }
        }

        impl Physique {
            pub(super) fn all(&mut self) -> Vec<Gene<'_>> {
                vec![$((stringify!($name), &mut self.$name, $first, $limits)),+]
            }
        }
    };
}

physique! {
    /// Of a cycle, in seconds.
    period = 1.0, [0.7, 1.45], [0.2, 4.0];
    /// Half of each edge's mass is at each of its ends.
    mass_per_length = 1.1, [0.6, 1.8], [0.05, 10.0];
    base_mass = 0.3, [0.2, 0.7], [0.05, 10.0];
    /// Of a spring, in thousands.
    stiffness = 6.0, [4.8, 8.2], [3.5, 12.0];
    /// The share of its speed that a point keeps in a step.
    damping = 0.968, [0.93, 0.985], [0.7, 0.9995];
    /// This and the next two mean what the habitat makes of them.
    free_drag = 12.0, [4.0, 28.0], [0.0, 400.0];
    foot_drag = 180.0, [70.0, 240.0], [0.0, 4000.0];
    foot_stickiness = 640.0, [280.0, 980.0], [0.0, 4000.0];
    /// For each radian that a joint is off its curve.
    torque = 58.0, [18.0, 72.0], [0.0, 220.0];
}

impl Foot {
    /// How firmly it wants to be down at a point in the cycle.
    pub fn contact(&self, phase: f64) -> f64 {
        let (apart, half) = ((phase - self.phase).rem_euclid(1.0), self.duty / 2.0);
        let depth =
            ((half - apart.min(1.0 - apart)) / (half * self.smooth).max(1e-9)).clamp(0.0, 1.0);
        self.strength * depth * depth * (3.0 - 2.0 * depth)
    }
}

impl Joint {
    /// On the closed Catmull–Rom curve through its knots.
    pub fn signal(&self, phase: f64) -> f64 {
        let place = 4.0 * phase.rem_euclid(1.0);
        let (t, [a, b, c, d]) =
            (place.fract(), [3, 0, 1, 2].map(|ahead| self.knots[(place as usize + ahead) % 4]));
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    }
}

impl Body {
    pub fn place(&self, foot: usize) -> DVec2 {
        self.feet[foot].at.into()
    }

    pub fn length(&self, [a, b]: [usize; 2]) -> f64 {
        self.place(a).distance(self.place(b))
    }

    pub fn neighbours(&self, foot: usize) -> Vec<usize> {
        self.edges.iter().filter(|edge| edge.contains(&foot)).map(|[a, b]| a + b - foot).collect()
    }

    /// Whether a joint lies along two edges.
    pub(super) fn holds(&self, &Joint { pivot, ends, .. }: &Joint) -> bool {
        let neighbours = self.neighbours(pivot);
        ends[0] != ends[1] && ends.iter().all(|end| neighbours.contains(end))
    }

    /// Refuses one that cannot be simulated.
    pub fn check(&self) -> Result<()> {
        let refuse = |problem: String| Err(Error::new("body", problem));
        let count = self.feet.len();
        if !(2..=MAX_POINTS).contains(&count)
            || self.edges.len().max(self.joints.len()) > 3 * MAX_POINTS
        {
            return refuse(format!(
                "must have from 2 to {MAX_POINTS} feet, and at most {} edges or joints",
                3 * MAX_POINTS
            ));
        }
        let within = |place: &dyn Fn() -> String, name, value, [low, high]: [f64; 2]| {
            Error::unless_within(name, value, low, high)
                .or_else(|error| refuse(format!("is wrong at {}: {error}", place())))
        };
        for (index, foot) in self.feet.iter().enumerate() {
            let place = &|| format!("feet[{index}]");
            foot.at.into_iter().try_for_each(|at| within(place, "at", at, [-1e3, 1e3]))?;
            let shares = [
                ("phase", foot.phase),
                ("duty", foot.duty),
                ("smooth", foot.smooth),
                ("strength", foot.strength),
            ];
            shares
                .into_iter()
                .try_for_each(|(name, share)| within(place, name, share, [0.0, 1.0]))?;
        }
        if let Some(index) = self
            .edges
            .iter()
            .position(|&edge @ [a, b]| a.max(b) >= count || self.length(edge) < 0.01)
        {
            return refuse(format!(
                "is wrong at edges[{index}]: it must join two of the {count} feet that are apart"
            ));
        }
        for (index, joint) in self.joints.iter().enumerate() {
            if !self.holds(joint) {
                return refuse(format!(
                    "is wrong at joints[{index}]: its pivot must have an edge to each of its ends"
                ));
            }
            joint.knots.into_iter().try_for_each(|knot| {
                within(&|| format!("joints[{index}]"), "knots", knot, [-3.0, 3.0])
            })?;
        }
        { self.genes }.all().into_iter().try_for_each(|(name, value, _, limits)| {
            within(&|| "genes".into(), name, *value, limits)
        })
    }
}
