//! A mesh as pixels: seen along z, lit from the upper left, and darker with depth.

use glam::{Vec2, Vec3};

use super::{DARK, LIGHT, Picture};
use crate::geometry::Mesh;
use crate::{Result, Size};

const SIDE: usize = 480;
const TOWARDS_LIGHT: Vec3 = Vec3::new(-0.4, -0.5, -0.768);

pub fn draw(mesh: &Mesh) -> Result<Picture> {
    let (centre, reach) = mesh.view();
    let place = |&point| ((Vec3::from(point) - centre) / reach + 1.0) * (SIDE / 2) as f32;
    let placed: Vec<_> = mesh.vertices().iter().map(place).collect();
    let (mut depths, mut shades) = (vec![f32::MAX; SIDE * SIDE], vec![0; SIDE * SIDE]);
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|index| placed[index as usize]);
        let normal = (b - a).cross(c - a);
        let lit = (normal.normalize_or_zero() * -normal.z.signum()).dot(TOWARDS_LIGHT).max(0.0);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let cells =
            |axis: usize| (low[axis] + 0.499) as usize..((high[axis] + 0.501) as usize).min(SIDE);
        for (y, x) in cells(1).flat_map(|y| cells(0).map(move |x| (y, x))) {
            let [to_a, to_b, to_c] = [a, b, c]
                .map(|corner| corner.truncate() - Vec2::new(x as f32 + 0.5, y as f32 + 0.5));
            let shares =
                Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / normal.z;
            let depth = shares.dot(Vec3::new(a.z, b.z, c.z));
            if shares.cmpge(Vec3::ZERO).all() && depth < depths[y * SIDE + x] {
                depths[y * SIDE + x] = depth;
                shades[y * SIDE + x] =
                    (255.0 * (0.2 + 0.8 * lit) * (1.0 - 0.6 * depth / SIDE as f32)) as u8;
            }
        }
    }
    Ok(Picture::indexed(Size::square(SIDE)?, super::strokes::ramp(DARK, LIGHT), shades))
}
