//! A genome that describes development, not shape.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::draw::Rgb;
use crate::{Error, Result};

const MAX_EDGES: usize = 64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Genome {
    /// The first part's role. By default it is the one that the first edge is from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    /// With none at all, each that an edge names has the defaults.
    pub roles: BTreeMap<String, Role>,
    /// On each part, the first that fits and has not yet fired on it fires.
    pub edges: Vec<Edge>,
    /// The material that it starts with. A cubic metre of body takes 1.
    pub yolk: f32,
    /// The age in seconds at which growth ends, if it has not yet.
    pub maturity: f32,
    /// Of the motors' cycle, in seconds.
    pub period: f32,
    /// The first part stands upright, fixed to the ground.
    pub rooted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Role {
    /// The adult length, height and width. The length runs away from its parent.
    pub size: [f32; 3],
    /// How many times its adult size it grows in a second.
    pub rate: f32,
    /// The material that it makes in a second, for each square metre of full light that it catches.
    pub leaf: f32,
    /// From 0 to 255.
    pub color: Rgb,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    /// The part's adult length is multiplied by `by`, to at most 100 metres, and it takes the role `to`.
    Extend,
    /// It splits across its length. The far half has the role `to`, and both are a generation older.
    Divide,
    /// A part with the role `to` sprouts from its surface.
    Bud,
    /// It lets go at the speed `by`, with all that hangs on it, as a new creature whose root has the role `to`.
    Detach,
    /// It takes the role `to`, at generation 0.
    Convert,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edge {
    pub from: String,
    pub to: String,
    pub op: Op,
    /// A bud comes as a pair, mirrored left and right.
    #[serde(default)]
    pub bilateral: bool,
    #[serde(default)]
    pub when: When,
    /// Where a bud starts from, from −1 at the parent's base to 1 at its tip.
    #[serde(default)]
    pub at: f32,
    /// Where it points: along its parent, up, and to the side. By default straight on, or for a pair, out and down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<[f32; 3]>,
    /// 1.5 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<f32>,
    /// By default a pair of buds rows, and a far half is half a cycle behind the near one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub joint: Option<Motion>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct When {
    /// The share of its adult length that the part has reached.
    pub size: f32,
    /// The first and the last. By default any, or 0 and 1 for a rule that makes more of its own role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generation: Option<[u32; 2]>,
    /// What the part holds.
    pub material: f32,
    /// Whether nothing grows from its tip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last: Option<bool>,
}

/// Angles and phases are in degrees. With no swing and no lift, a joint is rigid.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Motion {
    /// From side to side, as a sine.
    pub swing: f32,
    /// Up and down, as a cosine.
    pub lift: f32,
    /// Added to the parent's.
    pub phase: f32,
    /// Also added for the second of a pair.
    pub mirror: f32,
    /// Multiplies its stiffness, which follows its cross-section.
    pub strength: f32,
}

impl Default for Genome {
    fn default() -> Self {
        Self {
            root: None,
            roles: BTreeMap::new(),
            edges: Vec::new(),
            yolk: 2.0,
            maturity: 20.0,
            period: 1.0,
            rooted: false,
        }
    }
}

impl Default for Role {
    fn default() -> Self {
        Self { size: [0.5, 0.15, 0.2], rate: 1.0, leaf: 0.0, color: [178, 180, 186] }
    }
}

impl Default for When {
    fn default() -> Self {
        Self { size: 1.0, generation: None, material: 0.0, last: None }
    }
}

impl Default for Motion {
    fn default() -> Self {
        Self { swing: 0.0, lift: 0.0, phase: 0.0, mirror: 180.0, strength: 1.0 }
    }
}

impl Motion {
    pub fn is_rigid(self) -> bool {
        self.swing == 0.0 && self.lift == 0.0
    }
}

impl Edge {
    pub fn new(from: &str, to: &str, op: Op) -> Self {
        let (bilateral, when, at, direction, by, joint) = Default::default();
        Self { from: from.into(), to: to.into(), op, bilateral, when, at, direction, by, joint }
    }

    pub fn generations(&self) -> [u32; 2] {
        let multiplies = self.op == Op::Divide || (self.op == Op::Bud && self.from == self.to);
        self.when.generation.unwrap_or([0, if multiplies { 1 } else { u32::MAX }])
    }

    pub fn pointing(&self) -> [f32; 3] {
        self.direction.unwrap_or(if self.bilateral { [0.0, -0.8, 1.0] } else { [1.0, 0.0, 0.0] })
    }

    pub fn motion(&self) -> Motion {
        self.joint.unwrap_or(match self.op {
            Op::Divide => Motion { phase: 180.0, ..Motion::default() },
            _ if self.bilateral => Motion { swing: 25.0, lift: 15.0, ..Motion::default() },
            _ => Motion::default(),
        })
    }

    fn check(&self, roles: &BTreeMap<String, Role>) -> Result<()> {
        for (end, role) in [("from", &self.from), ("to", &self.to)] {
            if !roles.is_empty() && !roles.contains_key(role) {
                return Err(Error::new(
                    end,
                    format!(
                        "is {role:?}, but the roles are {:?}",
                        roles.keys().collect::<Vec<_>>()
                    ),
                ));
            }
        }
        let misplaced = [
            ("bilateral", self.bilateral, &[Op::Bud][..]),
            ("direction", self.direction.is_some(), &[Op::Bud]),
            ("at", self.at != 0.0, &[Op::Bud]),
            ("joint", self.joint.is_some(), &[Op::Bud, Op::Divide]),
            ("by", self.by.is_some(), &[Op::Extend, Op::Detach]),
        ];
        if let Some((key, ..)) =
            misplaced.into_iter().find(|(_, is_given, ops)| *is_given && !ops.contains(&self.op))
        {
            return Err(Error::new(key, format!("means nothing for {}", self.op.name())));
        }
        let (Motion { swing, lift, phase, mirror, strength }, [first, last]) =
            (self.motion(), self.generations());
        Error::unless_within("generation", first, 0, last)?;
        let length = glam::Vec3::from(self.pointing()).length();
        within([
            ("size", self.when.size, [0.0, 1.0]),
            ("material", self.when.material, [0.0, 1e6]),
            ("at", self.at, [-1.0, 1.0]),
            ("the length of direction", length, [1e-6, 1e6]),
            ("by", self.by.unwrap_or(1.0), [f32::from(self.op == Op::Extend), 10.0]),
            ("swing", swing, [-80.0, 80.0]),
            ("lift", lift, [-80.0, 80.0]),
            ("phase", phase, [-360.0, 360.0]),
            ("mirror", mirror, [-360.0, 360.0]),
            ("strength", strength, [0.0, 100.0]),
        ])
    }
}

impl Op {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Genome {
    pub fn role(&self, name: &str) -> Role {
        self.roles.get(name).copied().unwrap_or_default()
    }

    pub fn first_role(&self) -> Option<&String> {
        self.root
            .as_ref()
            .or(self.edges.first().map(|edge| &edge.from))
            .or(self.roles.keys().next())
    }

    /// An error names the edge or the role at fault.
    pub fn check(&self) -> Result<()> {
        let at = |place: String| {
            move |error: Error| Error::new("genome", format!("is wrong{place}: {error}"))
        };
        if self.edges.len() > MAX_EDGES {
            return Err(Error::new(
                "genome",
                format!("has {} edges, past the limit of {MAX_EDGES}", self.edges.len()),
            ));
        }
        for (index, edge) in self.edges.iter().enumerate() {
            edge.check(&self.roles).map_err(at(format!(" at edges[{index}]")))?;
        }
        if self
            .first_role()
            .is_none_or(|root| !self.roles.is_empty() && !self.roles.contains_key(root))
        {
            return Err(Error::new(
                "genome",
                "must have a `root` that is one of its roles, or an edge to start from",
            ));
        }
        for (name, role) in &self.roles {
            let sizes = within(role.size.map(|side| ("size", side, [0.01, 10.0])));
            sizes
                .and(within([("rate", role.rate, [0.01, 10.0]), ("leaf", role.leaf, [0.0, 100.0])]))
                .map_err(at(format!(" at roles.{name}")))?;
        }
        within([
            ("yolk", self.yolk, [0.0, 1e6]),
            ("maturity", self.maturity, [0.0, 3600.0]),
            ("period", self.period, [0.1, 100.0]),
        ])
        .map_err(at(String::new()))
    }
}

fn within<const N: usize>(all: [(&'static str, f32, [f32; 2]); N]) -> Result<()> {
    all.into_iter()
        .try_for_each(|(name, value, [low, high])| Error::unless_within(name, value, low, high))
}
