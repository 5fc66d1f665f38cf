//! Reductions over each particle's neighbours.
//!
//! Particles are sorted by cell, and taken a group at a time along each row of cells. A group goes
//! through every candidate that may be near any of it, one to a lane. So each result is added up in
//! the candidates' order, whatever the CPU and however many threads there are.

use std::ops::Range;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::super::cells::Cells;
use super::super::graph::{Id, slot};
use super::super::system::Clock;
use super::super::{Boundary, Domain, World};
use super::machine::{GROUP, Lanes, Machine};
use super::pairs::Pairs;
use super::plane::Plane;
use super::{Ink, Reader};

/// Groups that are made ready at a time. They stay in the cache.
const BLOCK: usize = 32;
/// With fewer particles than this, sorting them is not worth sharing out.
const MANY: usize = 4096;

/// A plane for each reduction.
pub(super) fn reduce(pairs: &Pairs, reader: Reader, clock: Clock) -> Vec<(Id, Plane)> {
    let (compiled, planes) =
        (&*reader.state.compiled, &reader.state.planes[Domain::Particles as usize]);
    let (world, radius) = (compiled.model.world, reader.values[slot::RADIUS as usize]);
    let sorted =
        dispatch!(compiled.level, _ => Sorted::new(world, radius, [&planes[0], &planes[1]]));
    let fields: Vec<_> = pairs.fields.iter().map(|field| field.map(|at| &planes[at][..])).collect();
    let records = sorted.records(&fields);
    let own =
        reader.sweep(&pairs.graph, &pairs.own, Domain::Particles, clock, &[], Ink::Planes(&[]));

    let width = own.len() + pairs.starts.len();
    let mut kept = vec![[0.0; GROUP]; sorted.groups.len() * width];
    let calls = pairs.folds.each_ref().map(|fold| {
        (
            fold,
            fold.plan.uniform_values(&pairs.graph, reader.values, clock),
            reader.tables(&pairs.graph, fold),
        )
    });
    let worker = || {
        calls.each_ref().map(|(fold, uniforms, tables)| {
            (Machine::new(compiled.level, fold, uniforms, tables), Vec::new())
        })
    };
    let run = |folds: &mut [(Machine, Vec<_>); 2], (block, kept): (usize, &mut [Lanes])| {
        let groups = sorted.groups[block * BLOCK..].iter().zip(kept.chunks_mut(width));
        dispatch!(compiled.level, _ => for (index, (group, kept)) in groups.enumerate() {
            let (values, results) = kept.split_at_mut(own.len());
            // A short group repeats its last particle.
            let ids: [_; GROUP] = std::array::from_fn(|lane| sorted.ids[(group.start + lane).min(group.end - 1)] as usize);
            values.iter_mut().zip(&own).for_each(|(lanes, plane)| *lanes = ids.map(|id| plane[id]));
            results.iter_mut().zip(&pairs.starts).for_each(|(lanes, &start)| *lanes = [start; GROUP]);
            let bounds = [bounds(&values[0]), bounds(&values[1])];
            let spans = &mut folds[usize::from(sorted.reaches_an_edge(bounds))].1;
            sorted.candidates(bounds, |span| spans.push((index, span)));
        });
        for (machine, spans) in folds {
            machine.fold(kept, spans, &records);
            spans.clear();
        }
    };
    kept.par_chunks_mut(BLOCK * width).enumerate().for_each_init(worker, run);

    let layout = reader.state.layout(Domain::Particles);
    let unsort = |&(id, result): &(Id, usize)| {
        let mut plane = layout.take();
        let values: &mut [f32] = &mut plane;
        for (group, kept) in sorted.groups.iter().zip(kept.chunks_exact(width)) {
            let lanes = sorted.ids[group.clone()].iter().zip(kept[own.len() + result]);
            lanes.for_each(|(&particle, value)| values[particle as usize] = value);
        }
        (id, plane)
    };
    let least = if world.count < MANY { usize::MAX } else { 1 };
    pairs.results.par_iter().with_min_len(least).map(unsort).collect()
}

/// The least and the greatest, NaN apart.
#[inline(always)]
fn bounds(lanes: &Lanes) -> [f32; 2] {
    lanes.iter().fold([f32::MAX, f32::MIN], |[low, high], &at| {
        [if at < low { at } else { low }, if at > high { at } else { high }]
    })
}

/// The particles in order of cell, and within a cell in order of id.
struct Sorted {
    cells: Cells,
    radius: f32,
    sides: [f32; 2],
    wraps: bool,
    starts: Vec<u32>,
    ids: Vec<u32>,
    groups: Vec<Range<usize>>,
}

impl Sorted {
    #[inline(always)]
    fn new(world: World, radius: f32, [xs, ys]: [&[f32]; 2]) -> Self {
        let cells = Cells::new(world, radius);
        let mut homes = vec![0; world.count];
        for ((home, &x), &y) in homes.iter_mut().zip(xs).zip(ys) {
            *home = cells.of(x, y);
        }
        let mut starts = vec![0u32; cells.counts[0] * cells.counts[1] + 1];
        homes.iter().for_each(|&home| starts[home as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut ids = vec![0; world.count];
        for (id, &home) in homes.iter().enumerate().rev() {
            starts[home as usize] -= 1;
            ids[starts[home as usize] as usize] = id as u32;
        }
        let mut groups = Vec::with_capacity(world.count / GROUP + cells.counts[1]);
        for row in 0..cells.counts[1] {
            let [first, end] = [row, row + 1].map(|row| starts[row * cells.counts[0]] as usize);
            groups.extend((first..end).step_by(GROUP).map(|at| at..end.min(at + GROUP)));
        }
        let sides = [world.size.width() as f32, world.size.height() as f32];
        let wraps = world.boundary == Boundary::Wrap;
        Self { cells, radius, sides, wraps, starts, ids, groups }
    }

    /// A record of these channels for each particle, in order. `None` is the id.
    fn records(&self, fields: &[Option<&[f32]>]) -> Vec<f32> {
        let mut records = vec![0.0; self.ids.len() * fields.len()];
        let parts = records.par_chunks_mut(MANY * fields.len()).zip(self.ids.par_chunks(MANY));
        parts.for_each(|(records, ids)| {
            for (field, plane) in fields.iter().enumerate() {
                let slots = records.chunks_exact_mut(fields.len()).zip(ids);
                match plane {
                    Some(plane) => {
                        slots.for_each(|(record, &id)| record[field] = plane[id as usize])
                    }
                    None => slots.for_each(|(record, &id)| record[field] = id as f32),
                }
            }
        });
        records
    }

    /// Whether the way from somewhere within the bounds to a neighbour may cross an edge.
    #[inline(always)]
    fn reaches_an_edge(&self, bounds: [[f32; 2]; 2]) -> bool {
        let reach = self.cells.reach;
        let mut axes = bounds.iter().zip(self.sides);
        self.wraps && axes.any(|(&[low, high], side)| low < reach || high > side - reach)
    }

    /// The runs that may hold neighbours of any point within the bounds. No two overlap.
    #[inline(always)]
    fn candidates(&self, bounds: [[f32; 2]; 2], mut found: impl FnMut(Range<usize>)) {
        let Cells { reach, counts: [columns, rows], per_unit } = self.cells;
        // The first cell and how many there are. The first may be before 0, on a torus.
        let cover = |axis: usize, reach: f32| {
            let [first, last] = [bounds[axis][0] - reach, bounds[axis][1] + reach]
                .map(|end| (end * per_unit[axis]).floor() as i32 as isize);
            let count = self.cells.counts[axis] as isize;
            match (self.wraps, first.clamp(0, count - 1)) {
                (true, _) if !(0..count).contains(&(last - first)) => (0, count),
                (true, _) => (first, last - first + 1),
                (false, first) => (first, (last.clamp(0, count - 1) - first + 1).max(0)),
            }
        };
        let turned = |index: isize, count: usize| {
            if (0..count as isize).contains(&index) {
                index as usize
            } else {
                index.rem_euclid(count as isize) as usize
            }
        };
        let (first_row, row_count) = cover(1, reach);
        let [upper, lower] = bounds[1].map(|y| y.clamp(0.0, self.sides[1]) * per_unit[1]);
        for row in first_row..first_row + row_count {
            // A row that is further off needs a shorter run.
            let top = row as f32;
            let gap = if row_count == rows as isize {
                0.0
            } else {
                ((top - lower).max(upper - top - 1.0) / per_unit[1] - (reach - self.radius))
                    .max(0.0)
            };
            let (first, count) = cover(0, (reach * reach - gap * gap).max(0.0).sqrt());
            let (starts, first) =
                (&self.starts[turned(row, rows) * columns..], turned(first, columns));
            let end = first + count as usize;
            for cells in [first..end.min(columns), 0..end.saturating_sub(columns)] {
                let span = starts[cells.start] as usize..starts[cells.end] as usize;
                if !span.is_empty() {
                    found(span);
                }
            }
        }
    }
}
