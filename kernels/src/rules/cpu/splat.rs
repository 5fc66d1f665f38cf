//! Draws particles as ink. `gpu/splat.wgsl` is its twin.
//!
//! Particles are sorted into bands of rows, and each band adds its own in order of id. So no two
//! threads share a pixel, and a sum does not depend on how many there are.

use fearless_simd::{Level, dispatch, f32x4, prelude::*};
use rayon::prelude::*;

use super::super::scalar;
use super::plane::{BAND_ROWS, Floats, Layout, Plane};

/// Up to this radius a particle is a point, whose light is shared among four pixels.
const POINT: f32 = 0.75;
/// Particles to a task.
const CHUNK: usize = 1 << 14;
/// Spare pixels on each side of a band, so that a point at its edge needs no clipping.
const APRON: usize = 3;

/// The centre and radius in pixels, then the colour (times opacity) and the opacity.
type Dot = [f32; 7];

/// One thread's ink.
#[derive(Default)]
pub struct Band {
    /// Red, green, blue and opacity.
    pub planes: [Floats; 4],
    /// The same, side by side while they are added up. All 0 between drawings.
    pixels: Vec<[f32; 4]>,
}

/// For each chunk of particles: its dots by band, and where each band's dots start.
pub struct Scene(Vec<(Vec<Dot>, Vec<u32>)>);

impl Scene {
    pub fn new(level: Level, planes: &[Plane], count: usize, canvas: &Layout) -> Self {
        let chunk = |start: usize| {
            let planes =
                std::array::from_fn(|plane| &planes[plane][start..count.min(start + CHUNK)]);
            dispatch!(level, _ => sort(planes, canvas))
        };
        Self((0..count).into_par_iter().step_by(CHUNK).map(chunk).collect())
    }

    pub fn draw(&self, level: Level, band: usize, canvas: &Layout, ink: &mut Band) {
        let stride = canvas.stride + 2 * APRON;
        ink.pixels.resize((BAND_ROWS + 2 * APRON) * stride, [0.0; 4]);
        ink.planes.iter_mut().for_each(|plane| plane.grow(BAND_ROWS * canvas.stride));
        dispatch!(level, simd => {
            for (dots, starts) in &self.0 {
                for dot in &dots[starts[band] as usize..starts[band + 1] as usize] {
                    add(simd, dot, (band * BAND_ROWS) as i32, canvas, &mut ink.pixels);
                }
            }
            for (row, pixels) in ink.pixels.chunks_exact_mut(stride).enumerate() {
                if let Some(row) = row.checked_sub(APRON).filter(|&row| row < BAND_ROWS) {
                    let [red, green, blue, alpha] = ink.planes.each_mut().map(|plane| &mut plane[row * canvas.stride..][..canvas.stride]);
                    separate(&pixels[APRON..], red, green, blue, alpha);
                }
                pixels.fill([0.0; 4]);
            }
        });
    }
}

#[inline(always)]
fn sort(planes: [&[f32]; 7], canvas: &Layout) -> (Vec<Dot>, Vec<u32>) {
    let (bands, [width, height]) =
        (canvas.height.div_ceil(BAND_ROWS), [canvas.width as f32, canvas.height as f32]);
    let [xs, ys, radii, reds, greens, blues, alphas] =
        planes.map(|plane| &plane[..planes[0].len()]);
    let band = |at: f32| scalar::place(at, bands);
    let mut touched = vec![[0u32; 2]; xs.len()];
    for (((touched, &x), &y), &radius) in touched.iter_mut().zip(xs).zip(ys).zip(radii) {
        let reach = if radius <= POINT { 0.5 } else { radius + 0.5 };
        let seen = (radius > 0.0)
            & (x > -reach)
            & (x < width + reach)
            & (y > -reach)
            & (y < height + reach);
        // A band too many does no harm, so these lean outwards.
        let first = band((y - reach) / BAND_ROWS as f32 - 0.005);
        let end = band((y + reach) / BAND_ROWS as f32 + 0.005) + 1;
        *touched = [first, if seen { end } else { first }];
    }
    // Each band's count is kept as a change from the one before, and then summed twice.
    let mut starts = vec![0u32; bands + 1];
    for &[first, end] in &touched {
        starts[first as usize] = starts[first as usize].wrapping_add(1);
        starts[end as usize] = starts[end as usize].wrapping_sub(1);
    }
    let (mut count, mut total) = (0u32, 0);
    for start in &mut starts {
        count = count.wrapping_add(*start);
        total += count;
        *start = total;
    }
    let mut dots = vec![[0.0; 7]; total as usize];
    for index in (0..xs.len()).rev() {
        let [first, end] = touched[index];
        for start in &mut starts[first as usize..end as usize] {
            *start -= 1;
            dots[*start as usize] = [
                xs[index],
                ys[index],
                radii[index],
                reds[index],
                greens[index],
                blues[index],
                alphas[index],
            ];
        }
    }
    (dots, starts)
}

/// Adds a dot to the band whose first row is `top`.
#[inline(always)]
fn add<S: Simd>(simd: S, dot: &Dot, top: i32, canvas: &Layout, pixels: &mut [[f32; 4]]) {
    let (&[x, y, radius, ..], color) = (dot, f32x4::from_slice(simd, &dot[3..]));
    let stride = canvas.stride + 2 * APRON;
    let place = |column: i32, row: i32| {
        (row - top + APRON as i32) as usize * stride + (column + APRON as i32) as usize
    };
    macro_rules! tint {
        ($at:expr, $share:expr) => {{
            let pixel = &mut pixels[$at];
            (f32x4::from_slice(simd, pixel) + color * $share).store_slice(pixel);
        }};
    }
    if radius <= POINT {
        let (column, row) = ((x - 0.5).floor(), (y - 0.5).floor());
        let (right, lower, area) =
            (x - 0.5 - column, y - 0.5 - row, std::f32::consts::PI * radius * radius);
        let at = place(column as i32, row as i32);
        for (at, share) in [(at, area * (1.0 - lower)), (at + stride, area * lower)] {
            tint!(at, share * (1.0 - right));
            tint!(at + 1, share * right);
        }
        return;
    }
    for row in
        ((y - radius) as i32).max(top)..=((y + radius) as i32).min(top + BAND_ROWS as i32 - 1)
    {
        for column in
            ((x - radius) as i32).max(0)..=((x + radius) as i32).min(canvas.width as i32 - 1)
        {
            let (dx, dy) = (column as f32 + 0.5 - x, row as f32 + 0.5 - y);
            tint!(place(column, row), (radius + 0.5 - (dx * dx + dy * dy).sqrt()).clamp(0.0, 1.0));
        }
    }
}

#[inline(always)]
fn separate(
    pixels: &[[f32; 4]],
    red: &mut [f32],
    green: &mut [f32],
    blue: &mut [f32],
    alpha: &mut [f32],
) {
    for ((((pixel, red), green), blue), alpha) in
        pixels.iter().zip(red).zip(green).zip(blue).zip(alpha)
    {
        [*red, *green, *blue, *alpha] = *pixel;
    }
}
