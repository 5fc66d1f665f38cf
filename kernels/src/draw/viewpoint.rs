//! Turns a scene with y up, so that a flat drawing of it is the view from a chosen side.

use glam::DVec3;

use crate::{Error, Result};

pub struct Viewpoint {
    target: DVec3,
    /// The picture's right, down and away.
    axes: [DVec3; 3],
}

impl Viewpoint {
    /// In degrees. With no `yaw` x runs to the right, and `pitch` is above the horizon.
    pub fn new(target: DVec3, yaw: f64, pitch: f64) -> Result<Self> {
        Error::unless_within("yaw", yaw, -1e6, 1e6)?;
        Error::unless_within("pitch", pitch, -89.0, 89.0)?;
        let [(sin_yaw, cos_yaw), (sin_pitch, cos_pitch)] =
            [yaw, pitch].map(|angle| libm::sincos(angle.to_radians()));
        let (right, away) = (
            DVec3::new(cos_yaw, 0.0, -sin_yaw),
            -DVec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch),
        );
        Ok(Self { target, axes: [right, away.cross(right), away] })
    }

    /// The target goes to the origin.
    pub fn place(&self, point: DVec3) -> DVec3 {
        self.axes.map(|axis| axis.dot(point - self.target)).into()
    }

    /// Where the scene's y points afterwards.
    pub fn up(&self) -> [f64; 3] {
        self.axes.map(|axis| axis.y)
    }
}
