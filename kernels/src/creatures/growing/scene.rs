//! An organism as shaded boxes on a chequered ground, with a camera that follows it.

use glam::DVec3;
use rapier3d::prelude::Vector;

use super::{Obstacle, Organism};
use crate::draw::{Rgb, Viewpoint};
use crate::geometry::{Mesh, Stage};
use crate::{Error, Result};

const GROUND: [Rgb; 2] = [[52, 58, 72], [62, 69, 85]];
const SHADOW: Rgb = [34, 38, 50];
const ROOF: Rgb = [120, 104, 92];
const TOWARDS_LIGHT: DVec3 = DVec3::new(0.36, 0.8, 0.48);
/// The picture's height over its width.
const ASPECT: f64 = 2.0 / 3.0;

impl Organism {
    /// `span` is the width of the view in metres, by default enough for all of it. The angles are in degrees.
    pub fn scene(&self, span: Option<f64>, yaw: Option<f64>, pitch: Option<f64>) -> Result<Mesh> {
        let wide = |point: Vector| DVec3::from(point.to_array().map(f64::from));
        let centre = wide(
            self.parts.iter().map(|part| self.physics.pose(part).translation).sum::<Vector>()
                / self.parts.len() as f32,
        );
        let reaches = self.parts.iter().map(|part| {
            wide(self.physics.pose(part).translation).distance(centre)
                + f64::from(part.half.length())
        });
        let span = span.unwrap_or_else(|| {
            2.2 * reaches.fold(1.2, f64::max) / if self.genome.rooted { ASPECT } else { 1.0 }
        });
        Error::unless_within("span", span, 0.01, 1e6)?;
        let target = if self.genome.rooted { centre.with_y(0.27 * span) } else { centre };
        let view = Viewpoint::new(target, yaw.unwrap_or(30.0), pitch.unwrap_or(22.0))?;

        let (mut vertices, mut triangles, mut colors) = (Vec::new(), Vec::new(), Vec::new());
        let mut quad = |corners: [DVec3; 4], color: Rgb| {
            let first = vertices.len() as u32;
            vertices.extend(corners.map(|corner| view.place(corner).as_vec3().to_array()));
            triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
            colors.extend([color; 2]);
        };
        // The layers of the ground are a little apart, so that each is in front of the one before.
        let (layer, reach) = (span / 2000.0, DVec3::splat(0.6 * span));
        let tile = libm::exp2(libm::log2(span / 8.0).ceil());
        let flat = |low: DVec3, high: DVec3, y: f64| {
            [(low.x, low.z), (low.x, high.z), (high.x, high.z), (high.x, low.z)]
                .map(|(x, z)| DVec3::new(x, y, z))
        };
        let (low, high) = (centre - reach, centre + reach);
        quad(flat(low, high, -3.0 * layer), GROUND[0]);
        let tiles =
            |axis: usize| (low[axis] / tile).floor() as i64..(high[axis] / tile).ceil() as i64;
        for (x, z) in
            tiles(0).flat_map(|x| tiles(2).map(move |z| (x, z))).filter(|(x, z)| (x + z) % 2 == 0)
        {
            let corner = DVec3::new(x as f64, 0.0, z as f64) * tile;
            quad(flat(corner.max(low), (corner + tile).min(high), -2.0 * layer), GROUND[1]);
        }
        for (what, pose, half) in self.boxes(|_| true) {
            let color = if let Obstacle::Part(id) = what { self.color(id) } else { ROOF };
            for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
                let [out, u, v] = [0, 1, 2].map(|next| Vector::AXES[(axis + next) % 3]);
                let corners = [-u - v, u - v, u + v, v - u]
                    .map(|corner| wide(pose * ((out * side + corner) * half)));
                let normal = wide(pose.rotation * out * side);
                let light = 0.62 + 0.38 * normal.dot(TOWARDS_LIGHT);
                quad(corners, color.map(|part| (f64::from(part) * light) as u8));
                if normal.y > 0.01 {
                    quad(corners.map(|corner| corner.with_y(-layer)), SHADOW);
                }
            }
        }
        let legend = self.refusals.first().map(|first| {
            format!("{} refused; the first is {}", self.refusals.len(), first.message)
        });
        let reach = [1.0, ASPECT].map(|share| (share * span / 2.0) as f32);
        Ok(Mesh::new(vertices, triangles)?.staged(Stage { colors, reach, up: view.up(), legend }))
    }

    /// Every other part along a chain is darker, so that segments can be told apart.
    fn color(&self, id: usize) -> Rgb {
        let depth = std::iter::successors(Some(id), |&id| self.parts[id].parent()).count();
        self.genome
            .role(&self.parts[id].role)
            .color
            .map(|part| if depth % 2 == 0 { part - part / 7 } else { part })
    }
}
