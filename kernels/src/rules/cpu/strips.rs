//! Many passes over a grid between meetings of the threads.
//!
//! Each thread copies a strip of rows, with a halo above and below that every pass uses up a little of. It
//! runs the passes down its strip in a wave, each a few rows behind the last, so that the rows are still in
//! the cache. The strips then swap halos.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::super::Domain;
use super::super::graph::{Leaf, Node};
use super::kernel::Program;
use super::machine::{Input, Machine};
use super::plane::{Floats, Layout};
use super::{Call, Compiled, State, TASK};

/// Fewer passes do not pay for copying the strips.
pub const LEAST_PASSES: usize = 32;
/// The bytes that a wave should keep to.
const CACHE: usize = 300_000;
/// A strip has at least this many rows for each in one of its halos, which are worked out twice.
const ROWS_TO_HALO: usize = 8;
const MOST_DEPTH: usize = 16;
/// Floats of a channel that a pass takes at its turn.
const TURN: usize = 8192;

/// How a grid is cut up.
#[derive(Clone, Copy)]
pub struct Cut {
    strips: usize,
    /// Passes between meetings.
    depth: usize,
}

impl Cut {
    /// There is none unless the passes read only taps and parameters, and the grid is tall enough.
    pub fn new(compiled: &Compiled, passes: &[usize]) -> Option<Self> {
        let (model, layout) = (&compiled.model, &compiled.layouts[Domain::Grid as usize]);
        let mut work = 0;
        for &pass in passes {
            let (kernel, pass) = (&compiled.passes[pass].0, &model.passes[pass]);
            let is = |id, kind: fn(Node) -> bool| kind(model.graph.node(id));
            let is_local = pass.domain == Domain::Grid
                && pass.deposits.is_empty()
                && matches!(kernel.program, Program::Native(_))
                && kernel
                    .plan
                    .inputs
                    .iter()
                    .all(|&id| is(id, |node| matches!(node, Node::Leaf(Leaf::Tap { .. }))))
                && kernel
                    .plan
                    .lookups
                    .iter()
                    .all(|read| is(read.node, |node| matches!(node, Node::Entry { .. })));
            work += is_local.then_some(kernel.plan.work.len() + kernel.plan.roots.len())?;
        }
        // A strip should be a few tasks' work between meetings, and tall enough for two passes.
        let (worth, reach) =
            (layout.len * work * MOST_DEPTH / (4 * TASK * passes.len()), layout.margin.max(1));
        let strips = worth
            .min(layout.height / (2 * ROWS_TO_HALO * reach))
            .clamp(1, rayon::current_num_threads());
        let cached = CACHE / (8 * layout.stride * model.channels(Domain::Grid).len().max(1));
        let halo = (layout.height / (strips * ROWS_TO_HALO)).min(cached.max(2 * reach));
        let depth = (halo / reach).min(MOST_DEPTH);
        let is_wasteful = strips < worth.min(rayon::current_num_threads());
        (depth >= 2 && !is_wasteful).then_some(Self { strips, depth })
    }

    pub fn run<'a>(self, state: &mut State, calls: impl Iterator<Item = Call<'a>>) {
        let (compiled, mut calls) = (&*state.compiled, calls.peekable());
        let (layout, planes) =
            (&compiled.layouts[Domain::Grid as usize], &mut state.planes[Domain::Grid as usize]);
        // So that there are never more than three copies of the grid.
        layout.release();
        let end = |strip: usize| strip * layout.height / self.strips;
        let mut strips: Vec<_> = (0..self.strips)
            .into_par_iter()
            .map(|strip| {
                Strip::new(
                    layout,
                    end(strip)..end(strip + 1),
                    self.depth * layout.margin,
                    planes.iter().map(|plane| &plane[..]),
                )
            })
            .collect();
        let mut edges: Vec<_> = strips.iter().map(Strip::edges).collect();
        while calls.peek().is_some() {
            let round: Vec<_> = calls.by_ref().take(self.depth).collect();
            let count = strips.len();
            let advance = |(at, strip): (usize, &mut Strip)| {
                strip
                    .fill_halos([&edges[(at + count - 1) % count][1], &edges[(at + 1) % count][0]]);
                strip.advance(compiled, &round);
                strip.edges()
            };
            edges = strips.par_iter_mut().enumerate().map(advance).collect();
        }
        strips.iter_mut().for_each(|strip| {
            strip.channels.iter_mut().for_each(|[_, spare]| *spare = Floats::default())
        });
        for (channel, old) in planes.iter_mut().enumerate() {
            let mut plane = layout.take();
            for strip in &strips {
                plane[layout.span(strip.rows.clone())]
                    .copy_from_slice(&strip.channels[channel][0][strip.own()]);
            }
            layout.fill_ends(&mut plane);
            *old = Arc::new(plane);
        }
    }
}

/// Its own rows are counted from the top of its upper halo.
struct Strip<'a> {
    layout: &'a Layout,
    /// Of the grid.
    rows: Range<usize>,
    halo: usize,
    /// The values of each, and a spare.
    channels: Vec<[Floats; 2]>,
    /// The planes that are out of those while a pass writes them.
    written: Vec<Floats>,
}

impl<'a> Strip<'a> {
    fn new<'p>(
        layout: &'a Layout,
        rows: Range<usize>,
        halo: usize,
        planes: impl Iterator<Item = &'p [f32]>,
    ) -> Self {
        let mut strip = Self { layout, rows, halo, channels: Vec::new(), written: Vec::new() };
        for plane in planes {
            let mut both =
                [(); 2].map(|()| layout.blank((strip.rows.len() + 2 * halo) * layout.stride));
            both[0][strip.own()].copy_from_slice(&plane[layout.span(strip.rows.clone())]);
            strip.channels.push(both);
        }
        strip
    }

    fn own(&self) -> Range<usize> {
        self.layout.span(self.halo..self.halo + self.rows.len())
    }

    /// Whether there are cells above it, and below. Where there are none, the halo stays 0.
    fn is_joined(&self) -> [bool; 2] {
        [self.rows.start > 0, self.rows.end < self.layout.height]
            .map(|is_inside| is_inside || self.layout.wraps)
    }

    /// Its first rows and its last, a channel after another.
    fn edges(&self) -> [Vec<f32>; 2] {
        [self.halo, self.rows.len()].map(|first| {
            let span = self.layout.span(first..first + self.halo);
            self.channels
                .iter()
                .map(|[values, _]| &values[span.clone()])
                .collect::<Vec<_>>()
                .concat()
        })
    }

    fn fill_halos(&mut self, edges: [&[f32]; 2]) {
        let halos = [0, self.halo + self.rows.len()].into_iter().zip(edges).zip(self.is_joined());
        for ((first, edge), _) in halos.filter(|&(_, is_joined)| is_joined) {
            let span = self.layout.span(first..first + self.halo);
            for (channel, [values, _]) in self.channels.iter_mut().enumerate() {
                values[span.clone()].copy_from_slice(&edge[channel * span.len()..][..span.len()]);
            }
        }
    }

    fn advance(&mut self, compiled: &Compiled, calls: &[Call]) {
        let (Compiled { model, level, .. }, layout) = (compiled, self.layout);
        let kernel = |call: &Call| &compiled.passes[call.0].0;
        let tables: Vec<_> =
            calls.iter().map(|call| kernel(call).plan.entries(&model.graph, call.1)).collect();
        // Which of each channel's two planes has its latest values.
        let mut latest = vec![0; self.channels.len()];
        let mut sweeps = Vec::with_capacity(calls.len());
        for (at, (call @ &(pass, values, clock), tables)) in calls.iter().zip(&tables).enumerate() {
            let (kernel, still_needed) = (kernel(call), (calls.len() - 1 - at) * layout.margin);
            let tap = |&id| match model.graph.node(id) {
                Node::Leaf(Leaf::Tap { channel, dx, dy }) => {
                    (2 * channel + latest[channel], layout.offset(dx, dy))
                }
                node => unreachable!("`Cut::new` refused {node:?}"),
            };
            let reads = kernel.plan.inputs.iter().map(tap).collect();
            let flip = |&(channel, _): &(usize, _)| {
                latest[channel] ^= 1;
                2 * channel + latest[channel]
            };
            let [above, below] = self.is_joined().map(|joined| usize::from(joined) * still_needed);
            sweeps.push(Sweep {
                machine: Machine::new(
                    *level,
                    kernel,
                    &kernel.plan.uniform_values(values, clock),
                    tables,
                ),
                reads,
                writes: model.passes[pass].writes.iter().map(flip).collect(),
                rows: self.halo - above..self.halo + self.rows.len() + below,
            });
        }
        let turn = TURN.div_ceil(layout.stride);
        for front in (turn..self.rows.len() + 2 * self.halo + turn).step_by(turn) {
            for (at, sweep) in sweeps.iter_mut().enumerate() {
                self.sweep_to(sweep, front.saturating_sub(at * layout.margin).min(sweep.rows.end));
            }
        }
        self.channels.iter_mut().zip(latest).for_each(|(both, latest)| both.swap(0, latest));
    }

    fn sweep_to(&mut self, Sweep { machine, reads, writes, rows }: &mut Sweep, end: usize) {
        let (layout, planes) = (self.layout, self.channels.as_flattened_mut());
        while rows.start < end {
            // A run stops where the torus joins, since its cells must know their places.
            let y = (self.rows.start + layout.height - self.halo + rows.start) % layout.height;
            let done = end.min(rows.start + layout.height - y);
            let span = layout.span(std::mem::replace(&mut rows.start, done)..done);
            self.written.extend(writes.iter().map(|&plane| std::mem::take(&mut planes[plane])));
            let tap = |&(plane, offset): &(usize, _)| {
                Input::Apart(&planes[plane][span.start.wrapping_add_signed(offset)..])
            };
            let outputs = self.written.iter_mut().map(|plane| &mut plane[span.clone()]);
            machine.run(
                reads.iter().map(tap),
                outputs,
                span.len(),
                layout.place(y * layout.stride),
            );
            for (&plane, mut values) in writes.iter().zip(self.written.drain(..)) {
                layout.fill_sides(&mut values[span.clone()]);
                planes[plane] = values;
            }
        }
    }
}

/// One pass, on its way down a strip.
struct Sweep<'a> {
    machine: Machine<'a>,
    /// A plane of the strip for each input, and the tap's offset.
    reads: Vec<(usize, isize)>,
    writes: Vec<usize>,
    /// Those that are left.
    rows: Range<usize>,
}
