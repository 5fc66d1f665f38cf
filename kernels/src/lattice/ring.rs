//! A tile in the middle of a pass.
//!
//! A step writes each line over the one before it, which is in cache and no longer needed. So the
//! lines move back one place a step, round a ring. A pass starts far enough along to end at rest.

use std::ops::Range;

use bytemuck::Pod;

use super::{Layout, Tile};

pub struct Ring<'a, T> {
    scalars: &'a mut [T],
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
    #[inline(always)]
    pub fn load(
        layout: &Layout,
        from: &[Tile],
        index: usize,
        tile: &'a mut Tile,
        steps: usize,
    ) -> Self {
        let (plan, stride) = (&layout.tiles[index], layout.stride);
        let (places, width) = (layout.shape.lines + 2, layout.shape.width());
        let own = &plan.positions;
        let ring = Self {
            scalars: bytemuck::cast_slice_mut(tile),
            places,
            stride,
            width,
            turn: steps % places,
            valid: (layout.depth - steps) * width..(layout.depth + own.len() + steps) * width,
            positions: own.start as isize - steps as isize..(own.end + steps) as isize,
        };
        let source = |tile: usize| bytemuck::cast_slice::<_, T>(&from[tile]);
        for line in 1..places - 1 {
            let (at, start) = (line * stride, ring.start(line));
            let into = &mut ring.scalars[start..start + stride];
            for run in &plan.runs {
                into[run.to..][..run.scalars]
                    .copy_from_slice(&source(run.tile)[at + run.from..][..run.scalars]);
            }
            for run in &plan.singles {
                into[run.to] = source(run.tile)[at + run.from];
            }
        }
        ring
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
