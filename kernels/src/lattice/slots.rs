//! Channels of numbers on a torus. A vector's lanes are the slots of a line.

use std::marker::PhantomData;

use bytemuck::Pod;
use fearless_simd::{Level, dispatch, prelude::*};

use super::{Lattice, Ring, Shape, Stencil};
use crate::Size;

#[derive(Clone)]
pub struct SlotLattice<T, const CHANNELS: usize> {
    size: Size,
    lattice: Lattice,
    scalar: PhantomData<T>,
}

/// One step of a model, as in [`Stencil::sweep`].
pub(super) trait Sweep<T>: Sync {
    fn sweep<S: Simd>(&self, simd: S, left: &mut [T], middle: &[T], right: &[T]);
}

impl<T: Pod + Send + Sync, const CHANNELS: usize> SlotLattice<T, CHANNELS> {
    /// Each channel is row-major.
    pub fn new(level: Level, size: Size, channels: [&[T]; CHANNELS]) -> Self {
        let lanes = dispatch!(level, simd => lane_count::<_, T>(simd));
        let (width, lines) = (size.width(), size.width().div_ceil(lanes));
        let shape = Shape { lines, height: size.height(), bands: 1, scalars: CHANNELS * lanes };
        let lattice = Lattice::new(level, shape, |line, y, scalars: &mut [T]| {
            for (slots, channel) in scalars.chunks_exact_mut(lanes).zip(channels) {
                let row = &channel[y * width..][..width];
                slots
                    .iter_mut()
                    .zip(row[line..].iter().step_by(lines))
                    .for_each(|(to, v)| *to = *v);
            }
        });
        Self { size, lattice, scalar: PhantomData }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// One channel, row-major.
    pub fn channel(&self, channel: usize) -> Vec<T> {
        let Shape { lines, scalars, .. } = self.lattice.layout.shape;
        let (width, lanes) = (self.size.width(), scalars / CHANNELS);
        let mut values = vec![T::zeroed(); self.size.cells()];
        self.lattice.visit(|line, y, scalars: &[T]| {
            let row = &mut values[y * width..][..width];
            for (slot, value) in scalars[channel * lanes..][..lanes].iter().enumerate() {
                if let Some(cell) = row.get_mut(slot * lines + line) {
                    *cell = *value;
                }
            }
        });
        values
    }

    pub(super) fn swept(&self, sweep: impl Sweep<T>, count: u64) -> Self {
        let (lines, last) = (self.lattice.layout.shape.lines, self.size.width() - 1);
        let stencil = Torus {
            sweep,
            lines,
            last_line: last % lines + 1,
            last_slot: last / lines,
            scalar: PhantomData,
        };
        Self { lattice: self.lattice.step(&stencil, count), ..*self }
    }
}

#[inline(always)]
fn lane_count<S: Simd, T>(_: S) -> usize {
    S::u8s::LEN / size_of::<T>()
}

struct Torus<T, K> {
    sweep: K,
    lines: usize,
    /// Where the last cell of a row is.
    last_line: usize,
    last_slot: usize,
    scalar: PhantomData<T>,
}

impl<T: Pod + Send + Sync, K: Sweep<T>> Stencil for Torus<T, K> {
    type Scalar = T;

    #[inline(always)]
    fn seam<S: Simd>(&self, simd: S, ring: &mut Ring<T>) {
        // A line moved along by one scalar has each vector's slots moved along by one.
        let [after, first] = ring.lines([self.lines + 1, 1]);
        after[..first.len() - 1].copy_from_slice(&first[1..]);
        copy_slot(simd, ring, [self.last_line + 1, 1], [self.last_slot, 0]);
        let [before, last] = ring.lines([0, self.lines]);
        before[1..].copy_from_slice(&last[..last.len() - 1]);
        copy_slot(simd, ring, [0, self.last_line], [0, self.last_slot]);
    }

    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, left: &mut [T], middle: &[T], right: &[T]) {
        self.sweep.sweep(simd, left, middle, right);
    }
}

/// Copies one slot of every vector. Both pairs are `[to, from]`.
#[inline(always)]
fn copy_slot<S: Simd, T: Pod>(
    simd: S,
    ring: &mut Ring<T>,
    lines: [usize; 2],
    [to, from]: [usize; 2],
) {
    let lanes = lane_count::<S, T>(simd);
    let [target, source] = ring.lines(lines);
    for (target, source) in target.chunks_exact_mut(lanes).zip(source.chunks_exact(lanes)) {
        target[to % lanes] = source[from % lanes];
    }
}
