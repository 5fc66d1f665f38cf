//! One box of a body. Its own x runs along its length, from its base to its tip.

use rapier3d::prelude::{ImpulseJointHandle, Pose, RigidBodyHandle, Vector};

use super::Motion;

#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub role: String,
    pub generation: u32,
    /// Which creature it is of. The first is 0.
    pub creature: usize,
    pub material: f32,
    /// The share of the light that reaches it, when that was last looked at.
    pub lit: f32,
    /// Half of its sides, now and when it is grown.
    pub(super) half: Vector,
    pub(super) adult: Vector,
    /// A bit for each edge.
    pub(super) fired: u64,
    /// For how many steps something has been in its way.
    pub(super) blocked: u32,
    /// Its left and right are swapped.
    pub(super) is_mirrored: bool,
    /// The edge that made it or last changed it.
    pub(super) origin: Option<usize>,
    pub(super) link: Option<Link>,
    pub(super) body: RigidBodyHandle,
}

/// How a part hangs on its parent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Link {
    pub parent: usize,
    /// The place, from −1 to 1 along each of the parent's sides, and the turn.
    pub site: Pose,
    pub motion: Motion,
    pub joint: ImpulseJointHandle,
}

impl Part {
    pub fn size(&self) -> [f32; 3] {
        (2.0 * self.half).into()
    }

    pub fn volume(&self) -> f32 {
        8.0 * self.half.element_product()
    }

    pub fn parent(&self) -> Option<usize> {
        self.link.map(|link| link.parent)
    }

    /// The frame of a site on its surface.
    pub(super) fn frame(&self, site: Pose) -> Pose {
        Pose::from_parts(site.translation * self.half, site.rotation)
    }
}

/// The middle of the base of a box.
pub(super) fn base(half: Vector) -> Pose {
    Pose::from_translation(Vector::NEG_X * half.x)
}
