//! A mesh as pixels, seen along z. A plain one is lit from the upper left, and darker with depth.

use glam::{Vec3, Vec3Swizzles};

use super::{DARK, LIGHT, Picture};
use crate::geometry::{Mesh, Stage};
use crate::{Result, Size};

/// The width of the picture.
const SIDE: usize = 480;
const TOWARDS_LIGHT: Vec3 = Vec3::new(-0.4, -0.5, -0.768);

pub fn draw(mesh: &Mesh) -> Result<Picture> {
    if let Some(stage) = mesh.stage() {
        return staged(mesh, stage);
    }
    let ((centre, reach), size) = (mesh.view(), Size::square(SIDE)?);
    let place = |point: Vec3| ((point - centre) / reach + 1.0) * (SIDE / 2) as f32;
    let shade = |_, normal: Vec3| {
        let lit = (normal.normalize_or_zero() * -normal.z.signum()).dot(TOWARDS_LIGHT).max(0.0);
        move |depth: f32| (255.0 * (0.2 + 0.8 * lit) * (1.0 - 0.6 * depth / SIDE as f32)) as u8
    };
    Ok(Picture::indexed(size, super::strokes::ramp(DARK, LIGHT), fill(mesh, size, place, 0, shade)))
}

/// In its own colours, with four samples to a pixel.
fn staged(mesh: &Mesh, Stage { colors, reach, legend, .. }: &Stage) -> Result<Picture> {
    let size = Size::new(SIDE, (SIDE as f32 * reach[1] / reach[0]) as usize)?;
    let (fine, half) = (
        Size::new(2 * size.width(), 2 * size.height())?,
        Vec3::new(size.width() as f32, size.height() as f32, 0.0),
    );
    // Each colour's parts are far enough apart to be summed in one number.
    let spread = |[red, green, blue]: [u8; 3]| {
        u32::from(red) | u32::from(green) << 10 | u32::from(blue) << 20
    };
    let shade = |triangle: usize, _| {
        let color = spread(colors[triangle]);
        move |_| color
    };
    let samples =
        fill(mesh, fine, |point| point * (SIDE as f32 / reach[0]) + half, spread(DARK), shade);
    let pixels = samples.chunks_exact(2 * fine.width()).flat_map(|rows| {
        let (above, below) = rows.as_chunks::<2>().0.split_at(size.width());
        above.iter().zip(below).map(|([a, b], [c, d])| {
            let sum = a + b + c + d;
            u32::from_ne_bytes([(sum >> 2) as u8, (sum >> 12) as u8, (sum >> 22) as u8, 255])
        })
    });
    Ok(Picture { legend: legend.clone(), ..Picture::of_colors(size, pixels.collect()) })
}

/// What is nearest at each pixel. `shade` takes a triangle's number and normal, and then a depth.
fn fill<T: Copy, F: Fn(f32) -> T>(
    mesh: &Mesh,
    size: Size,
    place: impl Fn(Vec3) -> Vec3,
    ground: T,
    shade: impl Fn(usize, Vec3) -> F,
) -> Vec<T> {
    let placed: Vec<_> = mesh.vertices().iter().map(|&point| place(point.into())).collect();
    let (mut depths, mut pixels) = (vec![f32::MAX; size.cells()], vec![ground; size.cells()]);
    let centres = |low: f32, high: f32, count: usize| {
        ((low - 0.5).ceil() as usize).min(count)..((high - 0.5).ceil() as usize).min(count)
    };
    for (number, triangle) in mesh.triangles().iter().enumerate() {
        let mut corners = triangle.map(|index| placed[index as usize]);
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        let (slope, shade) = (-normal.xy() / normal.z, shade(number, normal));
        // From the top down, so that two triangles agree on the edge that they share.
        corners.sort_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        for row in centres(top.y, bottom.y, size.height()) {
            let y = row as f32 + 0.5;
            let cut =
                |from: Vec3, to: Vec3| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            let (long, short) = (
                cut(top, bottom),
                if y < middle.y { cut(top, middle) } else { cut(middle, bottom) },
            );
            let columns = centres(long.min(short), long.max(short), size.width());
            let first = a.z + slope.x * (columns.start as f32 + 0.5 - a.x) + slope.y * (y - a.y);
            let span = row * size.width() + columns.start..row * size.width() + columns.end;
            for ((nearest, pixel), along) in
                depths[span.clone()].iter_mut().zip(&mut pixels[span]).zip(0..)
            {
                let depth = first + slope.x * along as f32;
                (*nearest, *pixel) =
                    if depth < *nearest { (depth, shade(depth)) } else { (*nearest, *pixel) };
            }
        }
    }
    pixels
}
