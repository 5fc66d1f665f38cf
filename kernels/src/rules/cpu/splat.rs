//! Draws particles as ink. `gpu/splat.wgsl` is its twin.
//!
//! Particles are sorted into bands of rows, and each band adds its own in order of id. So no two
//! threads share a pixel, and a sum does not depend on how many there are.

use rayon::prelude::*;

use super::plane::{BAND_ROWS, Floats, Layout, Plane};

/// Up to this radius a particle is a point, whose light is shared among four pixels.
const POINT: f32 = 0.75;
/// Particles to a task.
const CHUNK: usize = 1 << 14;

/// The centre and radius in pixels, then the colour (times opacity) and the opacity.
type Dot = [f32; 7];
/// Red, green, blue and opacity, for one band.
pub type Band = [Floats; 4];

/// For each chunk of particles: its dots by band, and where each band's dots start.
pub struct Scene(Vec<(Vec<Dot>, Vec<u32>)>);

impl Scene {
    pub fn new(planes: &[Plane], count: usize, canvas: &Layout) -> Self {
        let (bands, [width, height]) =
            (canvas.height.div_ceil(BAND_ROWS), [canvas.width as f32, canvas.height as f32]);
        let sort = |start: usize| {
            let planes: [&[f32]; 7] =
                std::array::from_fn(|plane| &planes[plane][start..count.min(start + CHUNK)]);
            let touched = |((&x, &y), &radius): ((&f32, &f32), &f32)| {
                let reach = radius.max(0.0) + 0.5;
                let seen = (radius > 0.0)
                    & (x > -reach)
                    & (x < width + reach)
                    & (y > -reach)
                    & (y < height + reach);
                let [first, last] =
                    [y - reach, y + reach].map(|row| (row as u32).min(canvas.height as u32 - 1));
                if seen { [first / BAND_ROWS as u32, last / BAND_ROWS as u32 + 1] } else { [0; 2] }
            };
            let touched: Vec<_> =
                planes[0].iter().zip(planes[1]).zip(planes[2]).map(touched).collect();
            let mut starts = vec![0; bands + 1];
            touched
                .iter()
                .flat_map(|&[first, end]| first..end)
                .for_each(|band| starts[band as usize] += 1);
            (1..=bands).for_each(|band| starts[band] += starts[band - 1]);
            let mut dots = vec![[0.0; 7]; starts[bands] as usize];
            for (index, &[first, end]) in touched.iter().enumerate().rev() {
                for start in &mut starts[first as usize..end as usize] {
                    *start -= 1;
                    dots[*start as usize] = planes.map(|plane| plane[index]);
                }
            }
            (dots, starts)
        };
        Self((0..count).into_par_iter().step_by(CHUNK).map(sort).collect())
    }

    pub fn draw(&self, band: usize, canvas: &Layout, ink: &mut Band) {
        let mut ink = ink.each_mut().map(|plane| {
            plane.grow(BAND_ROWS * canvas.stride);
            plane.fill(0.0);
            &mut plane[..BAND_ROWS * canvas.stride]
        });
        let (top, width, stride) = ((band * BAND_ROWS) as i32, canvas.width as i32, canvas.stride);
        for &[x, y, radius, red, green, blue, alpha] in self
            .0
            .iter()
            .flat_map(|(dots, starts)| &dots[starts[band] as usize..starts[band + 1] as usize])
        {
            let mut add = |column: i32, row: i32, share: f32| {
                if (0..width).contains(&column) && (0..BAND_ROWS as i32).contains(&(row - top)) {
                    let at = (row - top) as usize * stride + column as usize;
                    ink.iter_mut()
                        .zip([red, green, blue, alpha])
                        .for_each(|(plane, part)| plane[at] += part * share);
                }
            };
            if radius <= POINT {
                // Shifted to be positive, so that the cast rounds down.
                let (column, row) = ((x + 3.5) as i32 - 4, (y + 3.5) as i32 - 4);
                let (right, lower, area) = (
                    x - 0.5 - column as f32,
                    y - 0.5 - row as f32,
                    std::f32::consts::PI * radius * radius,
                );
                for (row, share) in [(row, area * (1.0 - lower)), (row + 1, area * lower)] {
                    add(column, row, share * (1.0 - right));
                    add(column + 1, row, share * right);
                }
                continue;
            }
            for row in ((y - radius) as i32).max(top)
                ..=((y + radius) as i32).min(top + BAND_ROWS as i32 - 1)
            {
                for column in ((x - radius) as i32).max(0)..=((x + radius) as i32).min(width - 1) {
                    let (dx, dy) = (column as f32 + 0.5 - x, row as f32 + 0.5 - y);
                    add(column, row, (radius + 0.5 - (dx * dx + dy * dy).sqrt()).clamp(0.0, 1.0));
                }
            }
        }
    }
}
