//! A tile in the middle of a pass.
//!
//! A step writes each line over the one before it, which is in cache and no longer needed. So the
//! lines move back one place a step, round a ring. A run starts far enough along to end at rest.

use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::prelude::*;

use super::Tile;
use super::layout::{Layout, Plan, Run};

pub struct Ring<'a, T> {
    scalars: &'a mut [T],
    plan: &'a Plan,
    places: usize,
    stride: usize,
    width: usize,
    /// The place of line 0, which is the one before the first.
    turn: usize,
    /// The part of each line that is still right. Each step costs it a position at each end.
    valid: Range<usize>,
    /// The positions that `valid` covers. Ghosts lie outside `0..length`.
    pub positions: Range<isize>,
}

impl<'a, T: Pod> Ring<'a, T> {
    /// For a pass of so many `steps`, with `left` to go before the tile is at rest.
    #[inline(always)]
    pub fn new(
        layout: &'a Layout,
        index: usize,
        tile: &'a mut Tile,
        steps: usize,
        left: u64,
    ) -> Self {
        let (plan, places, width) =
            (&layout.tiles[index], layout.shape.lines + 2, layout.shape.width());
        let own = &plan.positions;
        Self {
            scalars: bytemuck::cast_slice_mut(tile),
            plan,
            places,
            stride: layout.stride,
            width,
            turn: (left % places as u64) as usize,
            valid: (layout.depth - steps) * width..(layout.depth + own.len() + steps) * width,
            positions: own.start as isize - steps as isize..(own.end + steps) as isize,
        }
    }

    /// Fills it from the tiles of a lattice at rest.
    #[inline(always)]
    pub fn load(&mut self, tiles: &[Tile], index: usize) {
        let (stride, tile) =
            (self.stride, |tile: usize| bytemuck::cast_slice::<_, T>(&tiles[tile]));
        for line in 1..self.places - 1 {
            let start = self.start(line);
            self.scalars[start..][..stride]
                .copy_from_slice(&tile(index)[line * stride..][..stride]);
        }
        self.fill_ghosts(
            #[inline(always)]
            |run| (&tile(run.tile)[stride + run.from..], stride),
        );
    }

    /// Takes its ghosts from what each tile sent at the end of the last pass.
    #[inline(always)]
    pub fn receive(&mut self, outboxes: &[Vec<T>]) {
        let lines = self.places - 2;
        self.fill_ghosts(
            #[inline(always)]
            |run| (&outboxes[run.tile][run.slot * lines..], run.scalars),
        );
    }

    #[inline(always)]
    pub fn send(&self, outbox: &mut Vec<T>) {
        let lines = self.places - 2;
        outbox.resize(self.plan.outbox_width() * lines, T::zeroed());
        for run in &self.plan.sent {
            let into = &mut outbox[run.slot * lines..];
            for line in 0..lines {
                let from = &self.scalars[self.start(line + 1) + run.from..];
                copy(&mut into[line * run.scalars..], from, run.scalars);
            }
        }
    }

    /// `source` gives a run's first line, and how far it is to each next.
    #[inline(always)]
    fn fill_ghosts<'s>(&mut self, source: impl Fn(&Run) -> (&'s [T], usize)) {
        for run in &self.plan.ghosts {
            let (from, apart) = source(run);
            for line in 0..self.places - 2 {
                let start = self.start(line + 1) + run.to;
                copy(&mut self.scalars[start..], &from[line * apart..], run.scalars);
            }
        }
    }

    /// The valid part of some different lines. The lattice's own are numbered from 1.
    #[inline(always)]
    pub fn lines<const N: usize>(&mut self, lines: [usize; N]) -> [&mut [T]; N] {
        let ranges: [_; N] = std::array::from_fn(|i| {
            let start = self.start(lines[i]);
            start + self.valid.start..start + self.valid.end
        });
        self.scalars.get_disjoint_mut(ranges).expect("the lines are different ones")
    }

    /// Sets each vector of one line from itself and the same of another. The pair is `[to, from]`.
    #[inline(always)]
    pub fn combine<S: Simd, V: SimdBase<S, Element = T>>(
        &mut self,
        simd: S,
        lines: [usize; 2],
        new: impl Fn(V, V) -> V,
    ) {
        let [to, from] = self.lines(lines);
        for (to, from) in to.chunks_exact_mut(V::LEN).zip(from.chunks_exact(V::LEN)) {
            new(V::from_slice(simd, to), V::from_slice(simd, from)).store_slice(to);
        }
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.turn = self.turn.checked_sub(1).unwrap_or(self.places - 1);
        self.valid = self.valid.start + self.width..self.valid.end - self.width;
        self.positions = self.positions.start + 1..self.positions.end - 1;
    }

    #[inline(always)]
    fn start(&self, line: usize) -> usize {
        let place = self.turn + line;
        (if place < self.places { place } else { place - self.places }) * self.stride
    }
}

/// A few scalars are not worth a call to `memcpy`.
#[inline(always)]
fn copy<T: Copy>(to: &mut [T], from: &[T], len: usize) {
    match len {
        1 => to[0] = from[0],
        3 => to[..3].copy_from_slice(&from[..3]),
        _ => to[..len].copy_from_slice(&from[..len]),
    }
}
