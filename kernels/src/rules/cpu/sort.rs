//! The spatial hash: a counting sort of the particles by cell.
//!
//! A state keeps its particles in the order of the last sort. They move little in a step, so the next
//! sort, and each look at the neighbours, reads memory nearly in order.

use std::ops::Range;

use super::super::cells::Cells;
use super::super::{Boundary, World};
use super::machine::GROUP;

pub struct Sorted {
    /// Columns and rows.
    counts: [usize; 2],
    wraps: bool,
    /// For the cells in a row so many away, how many columns to each side may hold a neighbour.
    reaches: Vec<usize>,
    /// Where each cell's particles start.
    starts: Vec<u32>,
    pub groups: Vec<Group>,
}

/// Particles that are next to each other in one row of cells.
pub struct Group {
    pub members: Range<usize>,
    row: usize,
    /// The first and the last.
    columns: [usize; 2],
}

impl Sorted {
    /// With where each particle was before. If they go `by_id` within a cell, the order does not
    /// depend on the one that they were in. Only then are there groups.
    #[inline(always)]
    pub fn new(
        world: World,
        radius: f32,
        [xs, ys, ids]: [&[f32]; 3],
        by_id: bool,
    ) -> (Self, Vec<u32>) {
        let cells = Cells::new(world, radius);
        let ([columns, rows], mut homes) = (cells.counts, vec![0; world.count]);
        for ((home, &x), &y) in homes.iter_mut().zip(xs).zip(ys) {
            *home = cells.of(x, y);
        }
        let mut starts = vec![0u32; columns * rows + 1];
        homes.iter().for_each(|&home| starts[home as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let (mut order, mut keys) =
            (vec![0; world.count], vec![0; if by_id { world.count } else { 0 }]);
        for (index, (&home, id)) in homes.iter().zip(&ids[..world.count]).enumerate().rev() {
            starts[home as usize] -= 1;
            let slot = starts[home as usize] as usize;
            order[slot] = index as u32;
            if let Some(key) = keys.get_mut(slot) {
                *key = u64::from(home) << 32 | u64::from(id.to_bits());
            }
        }
        for last in (1..world.count).take_while(|_| by_id) {
            let mut at = last;
            while at > 0 && keys[at - 1] > keys[at] {
                keys.swap(at - 1, at);
                order.swap(at - 1, at);
                at -= 1;
            }
        }
        let mut groups = Vec::with_capacity(world.count / GROUP + rows);
        for row in (0..rows).take_while(|_| by_id) {
            let [first, end] = [row, row + 1].map(|row| starts[row * columns] as usize);
            for members in (first..end).step_by(GROUP).map(|at| at..end.min(at + GROUP)) {
                let columns = [members.start, members.end - 1]
                    .map(|at| (keys[at] >> 32) as usize - row * columns);
                groups.push(Group { members, row, columns });
            }
        }
        let wraps = world.boundary == Boundary::Wrap;
        (Self { counts: cells.counts, wraps, reaches: cells.reaches(), starts, groups }, order)
    }

    /// The runs that may hold a group's neighbours. No two overlap. With each comes whether the way
    /// to it may go round the torus.
    #[inline(always)]
    pub fn candidates(&self, group: &Group, mut found: impl FnMut(Range<usize>, bool)) {
        let ([columns, rows], far) = (self.counts, self.reaches.len() - 1);
        let (row_parts, all_rows) = self.cover([group.row; 2], far, rows);
        for (part, is_round) in row_parts {
            for row in part {
                let apart = row.abs_diff(group.row);
                let reach = self.reaches[if self.wraps { apart.min(rows - apart) } else { apart }];
                let (parts, all_columns) = self.cover(group.columns, reach, columns);
                for (part, crosses) in parts.into_iter().filter(|(part, _)| !part.is_empty()) {
                    let [start, end] = [part.start, part.end]
                        .map(|column| self.starts[row * columns + column] as usize);
                    if start < end {
                        found(start..end, is_round | crosses | all_rows | all_columns);
                    }
                }
            }
        }
    }

    /// Along an axis of `count` cells, those within `reach` of some: the part that is straight across,
    /// and the part that is round the torus. Or else all of a ring, which it then says.
    #[inline(always)]
    fn cover(
        &self,
        [first, last]: [usize; 2],
        reach: usize,
        count: usize,
    ) -> ([(Range<usize>, bool); 2], bool) {
        let (start, end) = (first.saturating_sub(reach), last + reach + 1);
        let (straight, round) = match self.wraps {
            true if end - first + reach >= count => {
                return ([(0..count, false), (0..0, true)], true);
            }
            true if first < reach => (start..end, count + first - reach..count),
            true => (start..end.min(count), 0..end.saturating_sub(count)),
            false => (start..end.min(count), 0..0),
        };
        ([(straight, false), (round, true)], false)
    }
}
