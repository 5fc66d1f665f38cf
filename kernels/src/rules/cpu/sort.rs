//! The spatial hash: a counting sort of the particles by cell.
//!
//! A state keeps its particles in the order of the last sort. They move little in a step, so the next
//! sort, and each look at the neighbours, reads memory nearly in order.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::super::cells::Cells;
use super::super::pool::Pool;
use super::super::{Boundary, World};
use super::machine;
use super::plane::Plane;
use super::sorted::{Group, Sorted};

/// Fewer particles are not worth a thread.
const PART: usize = 4096;
/// Particles that are passed over together, if none is in a thread's rows.
const CHUNK: usize = 128;

impl Sorted {
    /// Copies the `old` planes into the `new` in order. They start with x and y, and end with the ids. If
    /// the particles go `by_id` within a cell, their order does not depend on the one that they were
    /// in. Only then are there groups.
    pub fn new(
        (level, pool): (Level, &Pool<Vec<u32>>),
        world: World,
        radius: f32,
        by_id: bool,
        old: &[&[f32]],
        new: &mut [Plane],
    ) -> Self {
        let (wraps, sides) = (world.boundary == Boundary::Wrap, world.sides());
        let mut cells = Cells::new(world, radius);
        if !wraps && cells.are_coarse() {
            let ends = |axis: usize| dispatch!(level, _ => occupied(old[axis], sides[axis]));
            cells = Cells::over(world, radius, [0, 1].map(ends));
        }
        let [columns, rows] = cells.counts;
        let mut scratch = pool.take_or(|| vec![0; Cells::most(world) + 1 + world.count]);
        let (starts, homes) = scratch.split_at_mut(Cells::most(world) + 1);
        let threads = (world.count / PART).clamp(1, rayon::current_num_threads());
        let homes = Homes::new(level, cells, [old[0], old[1]], homes, threads);
        starts[columns * rows] = world.count as u32;
        let (mut rests, mut later): (Vec<_>, _) =
            (new.iter_mut().map(|plane| &mut plane[..]).collect(), &mut starts[..]);
        let (mut parts, mut from) = (Vec::new(), [0, 0]);
        for end in last_rows(homes.cells, columns, threads).chain([rows]) {
            let before = homes.before((end * columns) as u32);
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
        let fill = |part: &mut Part| dispatch!(level, simd => part.fill(&homes, [columns, machine::lanes_of(simd)], by_id, old));
        let groups = match &mut parts[..] {
            [only] => vec![fill(only)],
            many => many.par_iter_mut().map(fill).collect(),
        };
        let reach = cells.reach;
        let (turns, reaches) = (wraps && 2.0 * reach >= sides[0].min(sides[1]), cells.reaches());
        Self { counts: cells.counts, wraps, sides, reach, turns, reaches, starts: scratch, groups }
    }
}

/// The least and the greatest of some coordinates, held to a side of the world.
#[inline(always)]
fn occupied(coordinates: &[f32], side: f32) -> [f32; 2] {
    // Positive floats sort as their bits do, and that vectorises.
    let most = side.to_bits() as i32;
    let held = coordinates.iter().map(|at| (at.to_bits() as i32).clamp(0, most));
    [held.clone().fold(most, i32::min), held.fold(0, i32::max)]
        .map(|bits| f32::from_bits(bits as u32))
}

/// The cell of each particle.
struct Homes<'a> {
    cells: &'a [u32],
    /// The least and the greatest in each chunk. A thread then need not read most of those that another
    /// has found, which is slow where they share no cache.
    spans: Vec<[u32; 2]>,
}

impl<'a> Homes<'a> {
    fn new(
        level: Level,
        grid: Cells,
        [xs, ys]: [&[f32]; 2],
        cells: &'a mut [u32],
        threads: usize,
    ) -> Self {
        let mut spans = vec![[0; 2]; cells.len().div_ceil(CHUNK)];
        let share = spans.len().div_ceil(threads).max(1);
        let find = |(part, (cells, spans)): (usize, (&mut [u32], &mut [[u32; 2]]))| {
            let places = xs[part * share * CHUNK..].iter().zip(&ys[part * share * CHUNK..]);
            dispatch!(level, _ => {
                for (cell, (&x, &y)) in cells.iter_mut().zip(places) {
                    *cell = grid.of(x, y);
                }
                for (span, cells) in spans.iter_mut().zip(cells.chunks(CHUNK)) {
                    let cells = cells.iter().copied();
                    *span = [cells.clone().fold(u32::MAX, u32::min), cells.fold(0, u32::max)];
                }
            });
        };
        if threads == 1 {
            find((0, (cells, &mut spans)));
        } else {
            cells
                .par_chunks_mut(share * CHUNK)
                .zip(spans.par_chunks_mut(share))
                .enumerate()
                .for_each(find);
        }
        Self { cells, spans }
    }

    /// How many particles are in the cells before one.
    fn before(&self, end: u32) -> usize {
        let count = |(cells, &[low, high]): (&[u32], &[u32; 2])| match () {
            _ if high < end => cells.len(),
            _ if low >= end => 0,
            _ => cells.iter().filter(|&&cell| cell < end).count(),
        };
        self.cells.chunks(CHUNK).zip(&self.spans).map(count).sum()
    }
}

/// Where each thread's rows end, but for the last's. A sample of the particles is shared evenly.
fn last_rows(homes: &[u32], columns: usize, threads: usize) -> impl Iterator<Item = usize> {
    const EACH: usize = 32;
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
    fn fill(
        &mut self,
        all: &Homes,
        [columns, lanes]: [usize; 2],
        by_id: bool,
        old: &[&[f32]],
    ) -> Vec<Group> {
        let (starts, first, base) =
            (&mut *self.starts, (self.rows.start * columns) as u32, self.slots.start);
        let (within, homes) = (|home: &u32| home.wrapping_sub(first), all.cells);
        let end = first + starts.len() as u32;
        let chunks = homes.chunks(CHUNK).enumerate();
        let chunks =
            chunks.filter(|&(index, _)| all.spans[index][0] < end && all.spans[index][1] >= first);
        starts.fill(0);
        for (_, homes) in chunks.clone() {
            for home in homes {
                starts.get_mut(within(home) as usize).into_iter().for_each(|count| *count += 1);
            }
        }
        let mut total = base as u32;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        let mut order = vec![0u32; self.slots.len()];
        for (chunk, homes) in chunks.rev() {
            for (index, home) in homes.iter().enumerate().rev() {
                if let Some(start) = starts.get_mut(within(home) as usize) {
                    *start -= 1;
                    order[*start as usize - base] = (chunk * CHUNK + index) as u32;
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
        let mut groups = Vec::with_capacity(order.len() / lanes + self.rows.len());
        for (row, cell) in self.rows.clone().zip((0..).step_by(columns)).take_while(|_| by_id) {
            let [start, end] = [cell, cell + columns]
                .map(|cell| starts.get(cell).map_or(self.slots.end, |&start| start as usize));
            for members in (start..end).step_by(lanes).map(|at| at..end.min(at + lanes)) {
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
