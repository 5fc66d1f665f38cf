//! The spatial hash: a counting sort of the particles by cell.
//!
//! A state keeps its particles in the order of the last sort. They move little in a step, so the next
//! sort, and each look at the neighbours, reads memory nearly in order.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::super::cells::Cells;
use super::super::{Boundary, World};
use super::machine::GROUP;
use super::plane::Plane;

/// Fewer particles are not worth a thread.
const PART: usize = 4096;
/// Particles that are passed over together, if none is in a thread's rows.
const CHUNK: usize = 128;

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
#[derive(Clone)]
pub struct Group {
    pub members: Range<usize>,
    row: usize,
    /// The first and the last.
    columns: [usize; 2],
}

impl Sorted {
    /// Copies the `old` planes into the `new` in order. They start with x and y, and end with the ids. If
    /// the particles go `by_id` within a cell, their order does not depend on the one that they were
    /// in. Only then are there groups.
    pub fn new(
        level: Level,
        world: World,
        radius: f32,
        by_id: bool,
        old: &[&[f32]],
        new: &mut [Plane],
    ) -> Self {
        let cells = Cells::new(world, radius);
        let ([columns, rows], mut homes) = (cells.counts, vec![0; world.count]);
        dispatch!(level, _ => for ((home, &x), &y) in homes.iter_mut().zip(old[0]).zip(old[1]) {
            *home = cells.of(x, y);
        });
        let mut starts = vec![0; columns * rows + 1];
        starts[columns * rows] = world.count as u32;
        let (mut rests, mut later): (Vec<_>, _) =
            (new.iter_mut().map(|plane| &mut plane[..]).collect(), &mut starts[..]);
        let (mut parts, mut from) = (Vec::new(), [0, 0]);
        for end in last_rows(&homes, columns).chain([rows]) {
            let before = dispatch!(level, _ => homes.iter().map(|&home| u32::from(home < (end * columns) as u32)).sum::<u32>())
                as usize;
            parts.push(Part {
                rows: from[0]..end,
                slots: from[1]..before,
                starts: later.split_off_mut(..(end - from[0]) * columns).unwrap_or_default(),
                planes: rests
                    .iter_mut()
                    .filter_map(|rest| rest.split_off_mut(..before - from[1]))
                    .collect(),
            });
            from = [end, before];
        }
        let fill = |part: &mut Part| dispatch!(level, _ => part.fill(&homes, columns, by_id, old));
        let groups = match &mut parts[..] {
            [only] => fill(only),
            many => many.par_iter_mut().map(fill).collect::<Vec<_>>().concat(),
        };
        let wraps = world.boundary == Boundary::Wrap;
        Self { counts: cells.counts, wraps, reaches: cells.reaches(), starts, groups }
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

/// Where each thread's rows end, but for the last's. A sample of the particles is shared evenly.
fn last_rows(homes: &[u32], columns: usize) -> impl Iterator<Item = usize> {
    const EACH: usize = 32;
    let threads = (homes.len() / PART).clamp(1, rayon::current_num_threads());
    let size = if threads > 1 { EACH * threads } else { 0 };
    let mut sample: Vec<_> =
        (0..size).map(|at| homes[at * homes.len() / size] as usize / columns).collect();
    sample.sort_unstable();
    sample.into_iter().step_by(EACH).skip(1)
}

/// Some rows of cells, and the places that their particles go to.
struct Part<'a> {
    rows: Range<usize>,
    slots: Range<usize>,
    starts: &'a mut [u32],
    planes: Vec<&'a mut [f32]>,
}

impl Part<'_> {
    #[inline(always)]
    fn fill(&mut self, homes: &[u32], columns: usize, by_id: bool, old: &[&[f32]]) -> Vec<Group> {
        let (starts, first, base) =
            (&mut *self.starts, (self.rows.start * columns) as u32, self.slots.start);
        let (within, mut chunks) = (|home: &u32| home.wrapping_sub(first), Vec::new());
        for (index, homes) in homes.chunks(CHUNK).enumerate() {
            if homes.iter().fold(u32::MAX, |least, home| least.min(within(home)))
                < starts.len() as u32
            {
                chunks.push((index * CHUNK, homes));
                for home in homes {
                    starts.get_mut(within(home) as usize).into_iter().for_each(|count| *count += 1);
                }
            }
        }
        let mut total = base as u32;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        let mut order = vec![0u32; self.slots.len()];
        for (skipped, homes) in chunks.into_iter().rev() {
            for (index, home) in homes.iter().enumerate().rev() {
                if let Some(start) = starts.get_mut(within(home) as usize) {
                    *start -= 1;
                    order[*start as usize - base] = (skipped + index) as u32;
                }
            }
        }
        let ids = old[old.len() - 1];
        let key = |index: u32| {
            u64::from(homes[index as usize]) << 32 | u64::from(ids[index as usize].to_bits())
        };
        // They are nearly in order already, which suits an insertion sort.
        let mut greatest = 0;
        for last in 0..if by_id { order.len() } else { 0 } {
            let (index, own, mut at) = (order[last], key(order[last]), last);
            if own < greatest {
                while at > 0 && key(order[at - 1]) > own {
                    order[at] = order[at - 1];
                    at -= 1;
                }
                order[at] = index;
            }
            greatest = greatest.max(own);
        }
        for (new, old) in self.planes.iter_mut().zip(old) {
            gather(old, &order, new);
        }
        let mut groups = Vec::with_capacity(order.len() / GROUP + self.rows.len());
        for (row, cell) in self.rows.clone().zip((0..).step_by(columns)).take_while(|_| by_id) {
            let [start, end] = [cell, cell + columns]
                .map(|cell| starts.get(cell).map_or(self.slots.end, |&start| start as usize));
            for members in (start..end).step_by(GROUP).map(|at| at..end.min(at + GROUP)) {
                let columns = [members.start, members.end - 1]
                    .map(|at| homes[order[at - base] as usize] as usize - row * columns);
                groups.push(Group { members, row, columns });
            }
        }
        groups
    }
}

#[inline(never)]
fn gather(old: &[f32], order: &[u32], new: &mut [f32]) {
    let ((groups, rest), (orders, last)) = (new.as_chunks_mut::<8>(), order.as_chunks::<8>());
    for (group, order) in groups.iter_mut().zip(orders) {
        group.iter_mut().zip(order).for_each(|(value, &from)| *value = old[from as usize]);
    }
    rest.iter_mut().zip(last).for_each(|(value, &from)| *value = old[from as usize]);
}
