//! Steps a field by its convolution with a round kernel, on a torus of any size.
//!
//! The left half of the field is taken as real parts and the right half as imaginary ones. Columns
//! are transformed eight at a time, and then half of the rows, since the rest mirror those. The kernel
//! is even, so its spectrum is real and the two halves come apart with no arithmetic.
//!
//! A side that the transform does not take is padded with the cells from round the edge.

use std::array::from_fn;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};
use rayon::prelude::*;

use super::fft::{Fft, LANES, Term};
use crate::{Result, Size};

/// Terms that are worth a thread.
const GRAIN: usize = 512;

/// How a cell changes, given the kernel's mean round it.
pub trait Response: Copy + Sync {
    fn respond<S: Simd>(&self, value: f32x8<S>, potential: f32x8<S>) -> f32x8<S>;
}

pub struct Convolution {
    level: Level,
    size: Size,
    padded: Size,
    along: [Fft; 2],
    /// For each block of eight rows: where each frequency is in a column, and where its mirror is.
    blocks: Vec<[[usize; LANES]; 2]>,
    /// For each place in a column: where the first strip's term is among the rows, and whether it is
    /// a mirror's.
    sources: Vec<(usize, bool)>,
    /// The kernel's spectrum, laid out as the rows are.
    weights: Vec<[f32; LANES]>,
    /// Each cell of the padding, and the cell that it repeats.
    repeats: Vec<[usize; 2]>,
}

/// A padded field: strips of eight columns from each half, one after another.
pub type Cells = Vec<Term>;

impl Convolution {
    /// `taps` are the kernel's offsets, none past `reach`, and their weights. It treats x and y alike.
    pub fn new(level: Level, given: Size, reach: usize, taps: &[([i64; 2], f32)]) -> Result<Self> {
        let size = given.fits(20.0)?.flat();
        let fitted = |side: usize, unit: usize| {
            let fits = |&len: &usize| len.is_multiple_of(unit) && Fft::takes(len);
            [side]
                .into_iter()
                .chain((side + 2 * reach).next_multiple_of(unit)..)
                .find(fits)
                .unwrap_or(side)
        };
        let padded =
            Size::new(fitted(size.width(), 2 * LANES), fitted(size.height(), 1))?.fits(20.0)?;
        let (width, height) = (padded.width(), padded.height());
        let along = [width, height].map(|len| Fft::new(level, len));
        let (mut sources, half) = (vec![Default::default(); height], height / 2);
        let blocks = (0..=half / LANES).map(|block| {
            let frequencies: [_; LANES] = from_fn(|lane| (block * LANES + lane).min(half));
            let places = [frequencies, frequencies.map(|at| (height - at) % height)]
                .map(|side| side.map(|at| along[1].place(at)));
            for (mirror, lane) in [1, 0]
                .into_iter()
                .flat_map(|mirror| (0..LANES).rev().map(move |lane| (mirror, lane)))
            {
                sources[places[mirror][lane]] =
                    (block * width + mirror * width / 2 + lane, mirror == 1);
            }
            places
        });
        let (blocks, weights, repeats) = (blocks.collect(), Vec::new(), Vec::new());
        let mut made =
            Self { level, size: given, padded, along, blocks, sources, weights, repeats };

        let repeated = |at: usize, side: usize, padded: usize| {
            if at < side + reach {
                at % side
            } else {
                (at as i64 - padded as i64).rem_euclid(side as i64) as usize
            }
        };
        let padding = (0..height).flat_map(|y| {
            (if y < size.height() { size.width() } else { 0 }..width).map(move |x| (x, y))
        });
        made.repeats = padding
            .map(|(x, y)| {
                [
                    made.index(x, y),
                    made.index(
                        repeated(x, size.width(), width),
                        repeated(y, size.height(), height),
                    ),
                ]
            })
            .collect();

        let mut kernel = made.blank();
        for &([dx, dy], weight) in taps {
            let at = made
                .index(dx.rem_euclid(width as i64) as usize, dy.rem_euclid(height as i64) as usize);
            bytemuck::cast_slice_mut::<_, f32>(&mut kernel)[at] += weight;
        }
        let mut rows = made.blank_rows();
        kernel.chunks_exact_mut(height).for_each(|strip| made.along[1].forward(strip));
        rows.chunks_exact_mut(width)
            .enumerate()
            .for_each(|(block, row)| made.transform_rows(&kernel, block, row));
        made.weights = rows
            .iter()
            .map(|term| term.0[0].map(|weight| weight / padded.cells() as f32))
            .collect();
        Ok(made)
    }

    /// From values row by row.
    pub fn load(&self, values: &[f32]) -> Cells {
        let mut cells = self.blank();
        let floats = bytemuck::cast_slice_mut::<_, f32>(&mut cells);
        for (y, row) in
            self.size.lay_flat(values).chunks_exact(self.size.flat().width()).enumerate()
        {
            for (part, values) in row.chunks(LANES).enumerate() {
                floats[self.index(part * LANES, y)..][..values.len()].copy_from_slice(values);
            }
        }
        cells
    }

    pub fn unload(&self, cells: &Cells) -> Vec<f32> {
        let (floats, mut values) =
            (bytemuck::cast_slice::<_, f32>(cells), vec![0.0; self.size.cells()]);
        for (y, row) in values.chunks_exact_mut(self.size.flat().width()).enumerate() {
            for (part, values) in row.chunks_mut(LANES).enumerate() {
                values.copy_from_slice(&floats[self.index(part * LANES, y)..][..values.len()]);
            }
        }
        self.size.stand_up(values)
    }

    pub fn step(&self, cells: &mut Cells, response: &impl Response, count: u64) {
        let (width, height) = (self.padded.width(), self.padded.height());
        let (mut columns, mut rows) = (self.blank(), self.blank_rows());
        // With no padding to fill between them, a strip goes straight from one step into the next.
        let runs_on = self.repeats.is_empty();
        for step in 0..count {
            if step == 0 || !runs_on {
                let floats = bytemuck::cast_slice_mut::<_, f32>(cells);
                self.repeats.iter().for_each(|&[to, from]| floats[to] = floats[from]);
                each_part(&mut columns, cells, height, |_, strip, cells| {
                    strip.copy_from_slice(cells);
                    self.along[1].forward(strip);
                });
            }
            each_part(&mut rows, &mut vec![(); self.weights.len()], width, |block, row, _| {
                self.transform_rows(&columns, block, row);
                dispatch!(self.level, simd => {
                    for (term, weight) in row.iter_mut().zip(&self.weights[block * width..]) {
                        for part in &mut term.0 {
                            (f32x8::load_array_ref(simd, part) * f32x8::load_array_ref(simd, weight)).store_slice(part);
                        }
                    }
                    self.along[0].inverse(row);
                    for square in row.as_chunks_mut::<LANES>().0 {
                        for part in 0..2 {
                            let turned = transposed(simd, #[inline(always)] |at| &square[at].0[part]);
                            store(turned, square, part);
                        }
                    }
                });
            });
            each_part(&mut columns, cells, height, |index, strip, cells| {
                dispatch!(self.level, simd => {
                    for (term, &(start, is_mirror)) in strip.iter_mut().zip(&self.sources) {
                        let from = &rows[start + index * LANES].0;
                        for (part, from) in term.0.iter_mut().zip([&from[usize::from(is_mirror)], &from[usize::from(!is_mirror)]]) {
                            f32x8::load_array_ref(simd, from).store_slice(part);
                        }
                    }
                    self.along[1].inverse(strip);
                    // A copy, so that it is not read again after each store.
                    let response = *response;
                    for (potentials, values) in strip.iter_mut().zip(cells) {
                        for (potential, value) in potentials.0.iter_mut().zip(&mut values.0) {
                            let next = response.respond(f32x8::load_array_ref(simd, value), f32x8::load_array_ref(simd, potential));
                            next.store_slice(value);
                            next.store_slice(potential);
                        }
                    }
                    if runs_on && step + 1 < count {
                        self.along[1].forward(strip);
                    }
                });
            });
        }
    }

    /// A row's right half is its mirror's left half, with the real and imaginary parts swapped.
    fn transform_rows(&self, columns: &[Term], block: usize, row: &mut [Term]) {
        let halves = row.chunks_exact_mut(self.padded.width() / 2).zip(&self.blocks[block]);
        dispatch!(self.level, simd => for ((half, places), parts) in halves.zip([[0, 1], [1, 0]]) {
            let strips = columns.chunks_exact(self.padded.height());
            for (square, strip) in half.as_chunks_mut::<LANES>().0.iter_mut().zip(strips) {
                let terms: [_; LANES] = from_fn(#[inline(always)] |at| &strip[places[at]]);
                for (part, from) in parts.into_iter().enumerate() {
                    store(transposed(simd, #[inline(always)] |at| &terms[at].0[from & 1]), square, part);
                }
            }
        });
        self.along[0].forward(row);
    }

    /// Where a cell is among the floats of [`Cells`].
    fn index(&self, x: usize, y: usize) -> usize {
        let half = self.padded.width() / 2;
        let (part, x) = if x < half { (0, x) } else { (1, x - half) };
        ((x / LANES * self.padded.height() + y) * 2 + part) * LANES + x % LANES
    }

    fn blank(&self) -> Cells {
        vec![Term::zeroed(); self.padded.cells() / (2 * LANES)]
    }

    fn blank_rows(&self) -> Vec<Term> {
        vec![Term::zeroed(); self.blocks.len() * self.padded.width()]
    }
}

/// Calls `each` on the parts of two slices, `len` to a part, sharing them out if they are many.
fn each_part<T: Send>(
    terms: &mut [Term],
    others: &mut [T],
    len: usize,
    each: impl Fn(usize, &mut [Term], &mut [T]) + Sync,
) {
    let run =
        |(index, (terms, others)): (usize, (&mut [Term], &mut [T]))| each(index, terms, others);
    if terms.len() < 2 * GRAIN {
        terms.chunks_exact_mut(len).zip(others.chunks_exact_mut(len)).enumerate().for_each(run);
    } else {
        let parts = terms.par_chunks_exact_mut(len).zip(others.par_chunks_exact_mut(len));
        parts.enumerate().with_min_len(GRAIN.div_ceil(len)).for_each(run);
    }
}

/// Lane `i` of vector `j` becomes lane `j` of vector `i`.
#[inline(always)]
fn transposed<'a, S: Simd>(simd: S, from: impl Fn(usize) -> &'a [f32; LANES]) -> [f32x8<S>; LANES] {
    // Halves are exchanged as they are loaded, so no shuffle crosses the middle of a vector.
    let mut all = [f32x8::splat(simd, 0.0); LANES];
    for first in [0, 4] {
        macro_rules! halves {
            ($at:literal) => {
                f32x4::from_slice(simd, &from($at)[first..first + 4])
                    .combine(f32x4::from_slice(simd, &from($at + 4)[first..first + 4]))
            };
        }
        let ([a, b], [c, d]) = (zip(halves!(0), halves!(2)), zip(halves!(1), halves!(3)));
        [all[first], all[first + 1]] = zip(a, c);
        [all[first + 2], all[first + 3]] = zip(b, d);
    }
    all
}

/// Interleaves two vectors within each half.
#[inline(always)]
fn zip<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
    let ((a, a_high), (b, b_high)) = (a.split(), b.split());
    let (low, high) = (a.interleave(b), a_high.interleave(b_high));
    [low.0.combine(high.0), low.1.combine(high.1)]
}

#[inline(always)]
fn store<S: Simd>(vectors: [f32x8<S>; LANES], terms: &mut [Term; LANES], part: usize) {
    for at in 0..LANES {
        vectors[at].store_slice(&mut terms[at].0[part]);
    }
}
