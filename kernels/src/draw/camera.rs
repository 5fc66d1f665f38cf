//! Where a scene is seen from.

use crate::rules::Projection;
use crate::{Error, Result, Size};

/// A perspective camera that looks at `target`, with z up. Angles are in radians.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub target: [f64; 3],
    pub distance: f64,
    /// Round the z axis. At 0 it looks along y, with x to the right.
    pub yaw: f64,
    /// Above the horizon.
    pub pitch: f64,
    /// From the top of the picture to its bottom.
    pub fov: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { target: [0.0; 3], distance: 10.0, yaw: 0.0, pitch: 0.0, fov: 0.7 }
    }
}

impl Camera {
    pub(super) fn projection(&self, canvas: Size) -> Result<Projection> {
        Error::unless_within("distance", self.distance, 1e-6, 1e12)?;
        Error::unless_within("fov", self.fov, 0.001, 3.0)?;
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) =
            (libm::sincos(self.yaw), libm::sincos(self.pitch));
        let right = [cos_yaw, sin_yaw, 0.0];
        let ahead = [-sin_yaw * cos_pitch, cos_yaw * cos_pitch, -sin_pitch];
        let down = [sin_yaw * sin_pitch, -cos_yaw * sin_pitch, -cos_pitch];
        let from_target = |axis: [f64; 3], offset: f64| {
            [
                axis[0],
                axis[1],
                axis[2],
                offset - (0..3).map(|i| axis[i] * self.target[i]).sum::<f64>(),
            ]
        };
        let (depth, [across, up]) = (
            from_target(ahead, self.distance),
            [canvas.width(), canvas.height()].map(|side| side as f64 / 2.0),
        );
        let focal = up / libm::tan(self.fov / 2.0);
        let pixels = |axis, centre: f64| -> [f64; 4] {
            std::array::from_fn(|i| focal * from_target(axis, 0.0)[i] + centre * depth[i])
        };
        let all = [&pixels(right, across)[..], &pixels(down, up), &depth, &[focal / 2.0]].concat();
        Ok(std::array::from_fn(|index| all[index] as f32))
    }
}

/// The whole world, seen from straight above.
pub(super) fn flat(world: Size, canvas: Size) -> Projection {
    let [across, down] = [
        canvas.width() as f32 / world.width() as f32,
        canvas.height() as f32 / world.height() as f32,
    ];
    [across, 0.0, 0.0, 0.0, 0.0, down, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, across.min(down) / 2.0]
}
