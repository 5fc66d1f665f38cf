//! Reductions over each particle's neighbours.
//!
//! Particles are sorted by cell. For each, the candidates within the radius are packed into columns
//! of pairs, the pair's kernel runs on those columns with no lane idle, and the results are reduced.
//! Packing and summing are eight wide on every CPU, so the order of a sum never depends on it.

use std::ops::Range;

use fearless_simd::{dispatch, f32x8, prelude::*};
use rayon::prelude::*;

use super::super::cells::Cells;
use super::super::graph::{Id, Leaf, Node, Reduction, Varies, slot};
use super::super::system::Clock;
use super::super::{Boundary, Domain, Model};
use super::compile::Kernel;
use super::machine::{BATCH, Machine};
use super::plane::{Floats, Plane};
use super::{Ink, Reader, is_stored};

const LANES: usize = 8;
/// Pairs to a run of the kernel: enough to spread its set-up, and few enough to stay in cache.
const RUN: usize = 1024 - BATCH;
/// Particles to a task.
const TASK: usize = 256;

pub struct Neighbours {
    reductions: Vec<(Id, Reduction)>,
    /// Works out, once for each particle, what the pair's kernel needs of the particle itself.
    own: Kernel,
    /// Gives a value for each reduction, and for a best also its score.
    pair: Kernel,
    /// The channels of a neighbour that it reads. `None` is the id, which a best needs first.
    others: Vec<Option<usize>>,
    /// Columns are the three offsets, then `others`, then `own`. This is the one for each input.
    columns: Vec<usize>,
}

impl Neighbours {
    pub fn new(model: &Model, kernel: &Kernel) -> Option<Self> {
        let graph = &model.graph;
        let (mut reductions, mut roots) = (Vec::new(), Vec::new());
        for &id in &kernel.inputs {
            if let Node::Reduce(reduction, value, score) = graph.node(id) {
                reductions.push((id, reduction));
                roots.extend(
                    [value].into_iter().chain((reduction == Reduction::Best).then_some(score)),
                );
            }
        }
        let pair = Kernel::new(graph, &roots, |id| {
            graph.varies[id as usize] == Varies::Element || matches!(graph.node(id), Node::Leaf(_))
        });
        let ranks = reductions.iter().any(|(_, reduction)| *reduction == Reduction::Best);
        let read = |&id: &Id| match graph.node(id) {
            Node::Leaf(Leaf::Other(channel)) => Some(Some(channel)),
            Node::Leaf(Leaf::OtherId) if !ranks => Some(None),
            _ => None,
        };
        let others: Vec<_> =
            ranks.then_some(None).into_iter().chain(pair.inputs.iter().filter_map(read)).collect();
        let own: Vec<_> = pair
            .inputs
            .iter()
            .copied()
            .filter(|&id| graph.varies[id as usize] == Varies::Element)
            .collect();
        let column = |&id: &Id| match graph.node(id) {
            Node::Leaf(Leaf::Offset(axis)) => Some(axis),
            Node::Leaf(Leaf::Other(channel)) => {
                others.iter().position(|other| *other == Some(channel)).map(|place| 3 + place)
            }
            Node::Leaf(Leaf::OtherId) => {
                others.iter().position(Option::is_none).map(|place| 3 + place)
            }
            _ => own.iter().position(|&known| known == id).map(|place| 3 + others.len() + place),
        };
        let columns = pair.inputs.iter().map(column).collect::<Option<_>>()?;
        let own = Kernel::new(graph, &own, |id| is_stored(graph.node(id)));
        (!reductions.is_empty()).then_some(Self { reductions, own, pair, others, columns })
    }

    /// A plane for each reduction.
    pub(super) fn reduce(&self, reader: Reader, clock: Clock) -> Vec<(Id, Plane)> {
        let (compiled, layout) = (&*reader.state.compiled, reader.state.layout(Domain::Particles));
        let own = reader.sweep(&self.own, Domain::Particles, clock, &[], Ink::Planes(&[]));
        let (sorted, uniforms) = (
            Sorted::new(reader, &self.others),
            self.pair.uniforms(&compiled.model.graph, reader.values, clock),
        );
        let width = self.reductions.len();
        let mut results = vec![0.0; sorted.ids.len() * width];
        let worker = || Pairs {
            machine: Machine::new(compiled.level, &self.pair, &uniforms),
            columns: (0..3 + self.others.len() + own.len()).map(|_| Floats::default()).collect(),
            outputs: (0..self.pair.outputs).map(|_| Floats::default()).collect(),
            runs: Vec::new(),
        };
        results.par_chunks_mut(TASK * width).enumerate().for_each_init(worker, |pairs, (task, results)| {
            dispatch!(compiled.level, simd => self.task(simd, reader, &sorted, &own, pairs, task * TASK, results));
        });
        let plane = |(index, &(id, _)): (usize, &(Id, Reduction))| {
            let mut plane = layout.take();
            let values: &mut [f32] = &mut plane;
            sorted
                .ids
                .iter()
                .zip(results.chunks_exact(width))
                .for_each(|(&particle, results)| values[particle as usize] = results[index]);
            (id, plane)
        };
        self.reductions.iter().enumerate().map(plane).collect()
    }

    #[inline(always)]
    #[allow(
        clippy::too_many_arguments,
        reason = "it is the body of the loop above, compiled for each instruction set"
    )]
    fn task<S: Simd>(
        &self,
        simd: S,
        reader: Reader,
        sorted: &Sorted,
        own: &[Plane],
        pairs: &mut Pairs,
        first: usize,
        results: &mut [f32],
    ) {
        let (count, mut used, mut spans) = (results.len() / self.reductions.len(), 0, Vec::new());
        let mut results = results.iter_mut();
        for particle in first..first + count {
            let folds = sorted.candidates(particle, &mut spans);
            let room = used + spans.iter().map(Range::len).sum::<usize>() + LANES + BATCH;
            if room > pairs.columns[0].len() {
                pairs
                    .columns
                    .iter_mut()
                    .chain(&mut pairs.outputs)
                    .for_each(|column| column.grow(2 * room));
            }
            let (packed, fixed) = pairs.columns.split_at_mut(3 + self.others.len());
            let end = match (sorted.axes.len(), folds) {
                (2, false) => sorted.pack::<S, 2, false>(simd, particle, &spans, packed, used),
                (2, true) => sorted.pack::<S, 2, true>(simd, particle, &spans, packed, used),
                (_, false) => sorted.pack::<S, 3, false>(simd, particle, &spans, packed, used),
                (_, true) => sorted.pack::<S, 3, true>(simd, particle, &spans, packed, used),
            };
            pairs.runs.push(used..end);
            let padded = end.next_multiple_of(LANES);
            for (column, plane) in fixed.iter_mut().zip(own) {
                let value = [plane[sorted.ids[particle] as usize]; LANES];
                column[used..padded].as_chunks_mut().0.fill(value);
            }
            used = padded;
            if used >= RUN || particle + 1 == first + count {
                let inputs: Vec<_> =
                    self.columns.iter().map(|&column| &pairs.columns[column][..]).collect();
                let mut outputs: Vec<_> =
                    pairs.outputs.iter_mut().map(|output| &mut output[..]).collect();
                let place = reader.state.layout(Domain::Particles).place(0);
                pairs.machine.run(
                    &inputs,
                    &mut outputs,
                    std::mem::take(&mut used).next_multiple_of(BATCH),
                    place,
                    &reader,
                );
                for run in pairs.runs.drain(..) {
                    let mut outputs = outputs.iter();
                    for (&(_, reduction), result) in self.reductions.iter().zip(results.by_ref()) {
                        let values = outputs.next().expect("each reduction has an output");
                        *result = match reduction {
                            Reduction::Sum => sum(simd, values, run.clone()),
                            Reduction::Least => {
                                values[run.clone()].iter().fold(f32::MAX, |least, &value| {
                                    if value < least { value } else { least }
                                })
                            }
                            Reduction::Greatest => {
                                values[run.clone()].iter().fold(f32::MIN, |most, &value| {
                                    if value > most { value } else { most }
                                })
                            }
                            Reduction::Best => best(
                                values,
                                outputs.next().expect("a best has a score"),
                                &pairs.columns[3],
                                run.clone(),
                            ),
                        };
                    }
                }
            }
        }
    }
}

/// One thread's columns, and the run of pairs that each waiting particle has in them.
struct Pairs<'a> {
    machine: Machine<'a>,
    columns: Vec<Floats>,
    outputs: Vec<Floats>,
    runs: Vec<Range<usize>>,
}

#[inline(always)]
fn sum<S: Simd>(simd: S, values: &[f32], run: Range<usize>) -> f32 {
    let (whole, zero) = (run.len() / LANES, f32x8::splat(simd, 0.0));
    let vectors = values[run.start..].as_chunks::<LANES>().0;
    let mut total =
        below(simd, run.len() % LANES).select(f32x8::load_array_ref(simd, &vectors[whole]), zero);
    for vector in &vectors[..whole] {
        total += f32x8::load_array_ref(simd, vector);
    }
    total.reduce_sum()
}

fn best(values: &[f32], scores: &[f32], ids: &[f32], run: Range<usize>) -> f32 {
    let better = |best: (f32, f32, f32), at: usize| {
        let wins = scores[at] > best.0 || (scores[at] == best.0 && ids[at] < best.1);
        if wins { (scores[at], ids[at], values[at]) } else { best }
    };
    run.fold((f32::MIN, f32::MAX, 0.0), better).2
}

/// The first `count` lanes.
#[inline(always)]
fn below<S: Simd>(simd: S, count: usize) -> fearless_simd::mask32x8<S> {
    fearless_simd::i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
        .simd_lt(fearless_simd::i32x8::splat(simd, count as i32))
}

/// The particles in order of cell, and within a cell in order of id.
struct Sorted {
    cells: Cells,
    radius: f32,
    sides: [f32; 2],
    wraps: bool,
    starts: Vec<u32>,
    ids: Vec<u32>,
    /// Each has a vector to spare at its end.
    axes: Vec<Vec<f32>>,
    others: Vec<Vec<f32>>,
}

impl Sorted {
    fn new(reader: Reader, others: &[Option<usize>]) -> Self {
        let (model, planes) =
            (&reader.state.compiled.model, &reader.state.planes[Domain::Particles as usize]);
        let (world, radius) = (model.world, reader.values[slot::RADIUS as usize]);
        let cells = Cells::new(world, radius);
        let homes: Vec<u32> = planes[0][..world.count]
            .iter()
            .zip(&planes[1][..])
            .map(|(&x, &y)| cells.of(x, y) as u32)
            .collect();
        let mut starts = vec![0; cells.counts[0] * cells.counts[1] + 1];
        homes.iter().for_each(|&home| starts[home as usize] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut ids = vec![0; world.count];
        for (id, &home) in homes.iter().enumerate().rev() {
            starts[home as usize] -= 1;
            ids[starts[home as usize] as usize] = id as u32;
        }
        let sort = |channel: Option<usize>| -> Vec<f32> {
            let plane: Option<&[f32]> = channel.map(|channel| &planes[channel][..]);
            ids.iter()
                .map(|&id| plane.map_or(id as f32, |plane| plane[id as usize]))
                .chain([0.0; LANES])
                .collect()
        };
        let (axes, others) = rayon::join(
            || model.axes().into_iter().map(Some).map(sort).collect(),
            || others.iter().copied().map(sort).collect(),
        );
        let sides = [world.size.width() as f32, world.size.height() as f32];
        Self {
            cells,
            radius,
            sides,
            wraps: world.boundary == Boundary::Wrap,
            starts,
            ids,
            axes,
            others,
        }
    }

    /// The runs that may hold a particle's neighbours, each neighbour once and never itself. Says
    /// whether the way to any of them may cross an edge.
    #[inline(always)]
    fn candidates(&self, particle: usize, spans: &mut Vec<Range<usize>>) -> bool {
        let (Cells { reach, counts: [columns, rows], per_unit }, point) =
            (self.cells, [self.axes[0][particle], self.axes[1][particle]]);
        // The first cell and how many there are. The first may be before 0, on a torus.
        let cover = |axis: usize, reach: f32| {
            let [first, last] = [point[axis] - reach, point[axis] + reach]
                .map(|end| (end * per_unit[axis]).floor() as i32 as isize);
            let count = self.cells.counts[axis] as isize;
            match (self.wraps, first.clamp(0, count - 1)) {
                (true, _) if last - first >= count => (0, count),
                (true, _) => (first, last - first + 1),
                (false, first) => (first, last.clamp(0, count - 1) - first + 1),
            }
        };
        spans.clear();
        let (first_row, row_count) = cover(1, reach);
        for row in first_row..first_row + row_count {
            // A row that is further off needs a shorter run.
            let (y, top) = (point[1].max(0.0).min(self.sides[1]) * per_unit[1], row as f32);
            let gap = if row_count == rows as isize {
                0.0
            } else {
                ((top - y).max(y - top - 1.0) / per_unit[1] - (reach - self.radius)).max(0.0)
            };
            let (first, count) = cover(0, (reach * reach - gap * gap).max(0.0).sqrt());
            let turned = |index: isize, count: usize| {
                if (0..count as isize).contains(&index) {
                    index as usize
                } else {
                    index.rem_euclid(count as isize) as usize
                }
            };
            let (starts, first) =
                (&self.starts[turned(row, rows) * columns..], turned(first, columns));
            let end = first + count as usize;
            for cells in [first..end.min(columns), 0..end.saturating_sub(columns)] {
                let span = starts[cells.start] as usize..starts[cells.end] as usize;
                if span.contains(&particle) {
                    spans.extend([span.start..particle, particle + 1..span.end]);
                } else if !span.is_empty() {
                    spans.push(span);
                }
            }
        }
        self.wraps
            && (0..2).any(|axis| point[axis] < reach || point[axis] > self.sides[axis] - reach)
    }

    /// Appends the neighbours among the candidates to the columns, and gives where they end.
    #[inline(always)]
    fn pack<S: Simd, const AXES: usize, const FOLDS: bool>(
        &self,
        simd: S,
        particle: usize,
        spans: &[Range<usize>],
        columns: &mut [Floats],
        mut used: usize,
    ) -> usize {
        let splat = |value| f32x8::splat(simd, value);
        let (offsets, others) = columns.split_at_mut(3);
        let axes: [&[f32]; AXES] = std::array::from_fn(|axis| &self.axes[axis][..]);
        let mut offsets = offsets.iter_mut();
        let offsets: [&mut [f32]; AXES] =
            std::array::from_fn(|_| &mut offsets.next().expect("there are three")[..]);
        let (centre, limit) =
            (axes.map(|axis| splat(axis[particle])), splat(self.radius * self.radius));
        for span in spans {
            for at in span.clone().step_by(LANES) {
                let (mut ways, mut squared) = (centre, splat(0.0));
                for axis in 0..AXES {
                    let mut way =
                        f32x8::from_slice(simd, &axes[axis][at..at + LANES]) - centre[axis];
                    if FOLDS && axis < 2 {
                        let side = self.sides[axis];
                        way = way.simd_gt(splat(0.5 * side)).select(
                            way - side,
                            way.simd_lt(splat(-0.5 * side)).select(way + side, way),
                        );
                    }
                    (ways[axis], squared) =
                        (way, if axis == 0 { way * way } else { squared + way * way });
                }
                let near = squared.simd_lt(limit) & below(simd, span.end - at);
                for axis in 0..AXES {
                    ways[axis].compress(near).store_slice(&mut offsets[axis][used..used + LANES]);
                }
                for (column, values) in others.iter_mut().zip(&self.others) {
                    f32x8::from_slice(simd, &values[at..at + LANES])
                        .compress(near)
                        .store_slice(&mut column[used..used + LANES]);
                }
                used += near.to_bitmask().count_ones() as usize;
            }
        }
        used
    }
}
