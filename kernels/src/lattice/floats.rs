//! Fields of `f32` on a torus, stepped by a [`Reaction`]. A vector's lanes are the slots of a line.

use std::array::from_fn;
use std::marker::PhantomData;

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Lattice, Ring, Shape, Stencil};
use crate::Size;
use crate::rules::{Lanes, Reaction, Reagent, Real};

#[derive(Clone)]
pub struct FloatLattice<const CHANNELS: usize> {
    size: Size,
    lattice: Lattice,
}

impl<const CHANNELS: usize> FloatLattice<CHANNELS> {
    /// Each channel is row-major.
    pub fn new(level: Level, size: Size, channels: [&[f32]; CHANNELS]) -> Self {
        let lanes = dispatch!(level, simd => lane_count(simd));
        let (width, lines) = (size.width(), size.width().div_ceil(lanes));
        let shape =
            Shape { lines, height: size.height(), planes: 1, bands: 1, scalars: CHANNELS * lanes };
        let lattice = Lattice::new(level, shape, |[line, _, y], scalars: &mut [f32]| {
            for (slots, channel) in scalars.chunks_exact_mut(lanes).zip(channels) {
                let row = &channel[y * width..][..width];
                slots
                    .iter_mut()
                    .zip(row[line..].iter().step_by(lines))
                    .for_each(|(to, v)| *to = *v);
            }
        });
        Self { size, lattice }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// One channel, row-major.
    pub fn channel(&self, channel: usize) -> Vec<f32> {
        let Shape { lines, scalars, .. } = self.lattice.layout.shape;
        let (width, lanes) = (self.size.width(), scalars / CHANNELS);
        let mut values = vec![0.0; self.size.cells()];
        self.lattice.visit(|[line, _, y], scalars: &[f32]| {
            let row = &mut values[y * width..][..width];
            for (slot, value) in scalars[channel * lanes..][..lanes].iter().enumerate() {
                if let Some(cell) = row.get_mut(slot * lines + line) {
                    *cell = *value;
                }
            }
        });
        values
    }

    pub fn step<R: Reaction<CHANNELS, RATES>, const RATES: usize>(
        &self,
        rates: [f32; RATES],
        count: u64,
    ) -> Self {
        let (lines, last) = (self.lattice.layout.shape.lines, self.size.width() - 1);
        let stencil = Diffusion::<R, CHANNELS, RATES> {
            rates,
            lines,
            last_line: last % lines + 1,
            last_slot: last / lines,
            reaction: PhantomData,
        };
        Self { size: self.size, lattice: self.lattice.step(&stencil, count) }
    }
}

fn lane_count<S: Simd>(_: S) -> usize {
    S::f32s::LEN
}

struct Diffusion<R, const CHANNELS: usize, const RATES: usize> {
    rates: [f32; RATES],
    lines: usize,
    /// Where the last cell of a row is.
    last_line: usize,
    last_slot: usize,
    reaction: PhantomData<fn() -> R>,
}

impl<R: Reaction<CHANNELS, RATES>, const CHANNELS: usize, const RATES: usize> Stencil
    for Diffusion<R, CHANNELS, RATES>
{
    type Scalar = f32;

    #[inline(always)]
    fn seam<S: Simd>(&self, _: S, ring: &mut Ring<f32>) {
        // A line moved along by one scalar has each vector's slots moved along by one.
        let [after, first] = ring.lines([self.lines + 1, 1]);
        after[..first.len() - 1].copy_from_slice(&first[1..]);
        copy_slot::<S>(ring, [self.last_line + 1, 1], [self.last_slot, 0]);
        let [before, last] = ring.lines([0, self.lines]);
        before[1..].copy_from_slice(&last[..last.len() - 1]);
        copy_slot::<S>(ring, [0, self.last_line], [0, self.last_slot]);
    }

    /// The weights [1 4 1] across and then along make the Laplacian, plus 36 times the centre. Each
    /// sum across serves three cells.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, left: &mut [f32], middle: &[f32], right: &[f32]) {
        let lanes = S::f32s::LEN;
        let splat = |value| Lanes::<S>(S::f32s::splat(simd, value));
        let (rates, four, centre_weight) = (self.rates.map(splat), splat(4.0), splat(-36.0));
        let width = CHANNELS * lanes;
        let mut positions = left
            .chunks_exact_mut(width)
            .zip(middle.chunks_exact(width))
            .zip(right.chunks_exact(width));
        macro_rules! read {
            ($left:expr, $middle:expr, $right:expr) => {{
                let (mut values, mut sums) = ([four; CHANNELS], [four; CHANNELS]);
                for c in 0..CHANNELS {
                    let at = c * lanes..(c + 1) * lanes;
                    let sides = S::f32s::from_slice(simd, &$left[at.clone()])
                        + S::f32s::from_slice(simd, &$right[at.clone()]);
                    values[c] = Lanes(S::f32s::from_slice(simd, &$middle[at]));
                    sums[c] = values[c].mul_add(four, Lanes(sides));
                }
                (values, sums)
            }};
        }
        let (Some(((l0, m0), r0)), Some(((mut out, m1), r1))) =
            (positions.next(), positions.next())
        else {
            return;
        };
        let ((_, mut above), (mut values, mut level)) = (read!(l0, m0, r0), read!(out, m1, r1));
        for ((l, m), r) in positions {
            let (next, below) = read!(l, m, r);
            let cell = from_fn(
                #[inline(always)]
                |c| {
                    let blur = level[c].mul_add(four, above[c] + below[c]);
                    Reagent { value: values[c], laplacian: values[c].mul_add(centre_weight, blur) }
                },
            );
            for (c, value) in R::update(&rates, cell).into_iter().enumerate() {
                value.0.store_slice(&mut out[c * lanes..(c + 1) * lanes]);
            }
            (out, values, above, level) = (l, next, level, below);
        }
    }
}

/// Copies one slot of every vector. Both pairs are `[to, from]`.
#[inline(always)]
fn copy_slot<S: Simd>(ring: &mut Ring<f32>, lines: [usize; 2], [to, from]: [usize; 2]) {
    let lanes = S::f32s::LEN;
    let [target, source] = ring.lines(lines);
    for (target, source) in target.chunks_exact_mut(lanes).zip(source.chunks_exact(lanes)) {
        target[to % lanes] = source[from % lanes];
    }
}
