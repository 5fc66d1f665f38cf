//! Fields of `f32` on a torus, stepped by a [`Reaction`]. A vector's lanes are the slots of a line.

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
        let (width, height) = (size.flat().width(), size.flat().height());
        let (lines, channels) = (width.div_ceil(lanes), channels.map(|cells| size.lay_flat(cells)));
        let shape = Shape { lines, height, planes: 1, bands: 1, scalars: CHANNELS * lanes };
        let lattice = Lattice::new(level, shape, |[line, _, y], scalars: &mut [f32]| {
            for (slots, channel) in scalars.chunks_exact_mut(lanes).zip(&channels) {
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
        let (width, lanes) = (self.size.flat().width(), scalars / CHANNELS);
        let mut values = vec![0.0; self.size.cells()];
        self.lattice.visit(|[line, _, y], scalars: &[f32]| {
            let row = &mut values[y * width..][..width];
            for (slot, value) in scalars[channel * lanes..][..lanes].iter().enumerate() {
                if let Some(cell) = row.get_mut(slot * lines + line) {
                    *cell = *value;
                }
            }
        });
        self.size.stand_up(values)
    }

    pub fn step<R: Reaction<CHANNELS, RATES>, const RATES: usize>(
        &self,
        rates: [f32; RATES],
        count: u64,
    ) -> Self {
        let (lines, last) = (self.lattice.layout.shape.lines, self.size.flat().width() - 1);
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
    fn seam<S: Simd>(&self, simd: S, ring: &mut Ring<f32>) {
        let Self { lines, last_line, last_slot, .. } = *self;
        if (last_line, last_slot) == (lines, S::f32s::LEN - 1) {
            // A row fills every slot, so each vector turns on itself.
            ring.combine::<S, S::f32s>(
                simd,
                [lines + 1, 1],
                #[inline(always)]
                |_, first| first.rotate_elements_left::<1>(),
            );
            ring.combine::<S, S::f32s>(
                simd,
                [0, lines],
                #[inline(always)]
                |_, last| last.rotate_elements_right::<1>(),
            );
            return;
        }
        // A line moved along by one scalar has each vector's slots moved along by one.
        let [after, first] = ring.lines([lines + 1, 1]);
        after[..first.len() - 1].copy_from_slice(&first[1..]);
        copy_slot::<S>(ring, [last_line + 1, 1], [last_slot, 0]);
        let [before, last] = ring.lines([0, lines]);
        before[1..].copy_from_slice(&last[..last.len() - 1]);
        copy_slot::<S>(ring, [0, last_line], [0, last_slot]);
    }

    /// The weights [1 4 1] across and then along make the blur. Each sum across serves three cells.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, left: &mut [f32], middle: &[f32], right: &[f32]) {
        let lanes = S::f32s::LEN;
        let splat = |value| Lanes::<S>(S::f32s::splat(simd, value));
        let (rates, four) = (self.rates.map(splat), splat(4.0));
        let width = CHANNELS * lanes;
        let (len, mut sums) = (middle.len(), [[four; CHANNELS]; 3]);
        let (left, right) = (&mut left[..len], &right[..len]);
        macro_rules! load {
            ($line:expr, $position:expr, $channel:expr) => {
                Lanes(S::f32s::from_slice(
                    simd,
                    &$line[$position * width + $channel * lanes..][..lanes],
                ))
            };
        }
        macro_rules! advance {
            ($left:expr, $middle:expr, $right:expr, $position:expr) => {
                sums = [sums[1], sums[2], sums[2]];
                for c in 0..CHANNELS {
                    let sides = load!($left, $position, c) + load!($right, $position, c);
                    sums[2][c] = load!($middle, $position, c).mul_add(four, sides);
                }
            };
        }
        // The second of the first three positions.
        macro_rules! updated {
            ($left:expr, $middle:expr, $right:expr) => {{
                advance!($left, $middle, $right, 2);
                let mut cell = [Reagent { value: four, blur: four }; CHANNELS];
                for c in 0..CHANNELS {
                    let blur = sums[1][c].mul_add(four, sums[0][c] + sums[2][c]);
                    cell[c] = Reagent { value: load!($middle, 1, c), blur };
                }
                R::update(&rates, cell)
            }};
        }
        advance!(left, middle, right, 0);
        advance!(left, middle, right, 1);
        // Each result is held and stored a turn late, when it is ready and so holds nothing up.
        let (mut pending, mut at) = (updated!(left, middle, right), width);
        while at + 3 * width <= len {
            let three = at..at + 3 * width;
            let (left, middle, right) =
                (&mut left[three.clone()], &middle[three.clone()], &right[three]);
            let next = updated!(left, middle, right);
            store(R::held(pending), left);
            (pending, at) = (next, at + width);
        }
        store(R::held(pending), &mut left[at..]);
    }
}

#[inline(always)]
fn store<S: Simd, const CHANNELS: usize>(values: [Lanes<S>; CHANNELS], to: &mut [f32]) {
    for (value, to) in values.into_iter().zip(to.chunks_exact_mut(S::f32s::LEN)) {
        value.0.store_slice(to);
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
