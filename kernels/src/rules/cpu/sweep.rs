//! Runs a kernel over every element, in bands on rayon.

use std::ops::Range;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::super::Domain;
use super::super::graph::{Graph, Id, Leaf, Node};
use super::super::model::Deposit;
use super::super::system::Clock;
use super::kernel::{self, Kernel};
use super::machine::{Input, Machine, Place};
use super::plane::{self, Floats, Layout, Plane};
use super::probes::{self, Probes};
use super::{State, TASK, deposit, is_uniform, splat};

/// Elements that are swept at a time, where there is something to do between.
const PIECE: usize = 2048;
/// Floats between rooms, so that the same element of each falls in a different set of the cache.
const STAGGER: usize = 80;

/// A channel, and its plane, which may be written over.
type Spent = (usize, Plane);

/// A kernel, and what it is run on.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub graph: &'a Graph,
    pub kernel: &'a Kernel,
    pub probes: Option<&'a Probes>,
    pub domain: Domain,
    /// Their roots are the kernel's last.
    pub deposits: &'a [Deposit],
    pub clock: Clock,
    pub reduced: &'a [(Id, Plane)],
    /// It is drawn a band at a time, so that it never leaves the cache.
    pub ink: Option<&'a splat::Scene>,
}

/// A state, with the values that its rule's tables are in.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub state: &'a State,
    pub values: &'a [f32],
    /// Some of the particles' channels, in order of id.
    pub by_id: &'a [(usize, Vec<f32>)],
}

impl<'a> Reader<'a> {
    /// A table for each of a kernel's lookups.
    pub fn tables(self, graph: &Graph, kernel: &Kernel) -> Vec<&'a [f32]> {
        let table = |lookup: &kernel::Lookup| match graph.node(lookup.node) {
            Node::Entry { start, .. } => &self.values[start as usize..],
            Node::Particle(channel, _) => {
                let found = self
                    .by_id
                    .iter()
                    .find(|(known, values)| *known == channel && !values.is_empty());
                found.map_or(&[0.0][..], |(_, values)| values)
            }
            Node::Cell(channel, ..) => self.cells(channel),
            node => unreachable!("{node:?} is not a lookup"),
        };
        kernel.plan.lookups.iter().map(table).collect()
    }

    /// A plane for each root. Those of each deposit are left as [`Marks`](super::deposit::Marks) takes them.
    /// The first roots go into the `spent` planes, where there are any.
    pub fn sweep(self, job: Job, spent: Vec<Option<Spent>>) -> Vec<Plane> {
        let (layout, plan) = (self.state.layout(job.domain), &job.kernel.plan);
        if plan.roots.is_empty() {
            return Vec::new();
        }
        let (work, threads) = (
            layout.len * (plan.work.len() + plan.roots.len()) / TASK,
            rayon::current_num_threads(),
        );
        // Where particles read a large grid, each thread keeps to its part of both from pass to pass.
        let roams = self.state.compiled.passes.iter().any(|(_, probes, _)| probes.is_some());
        let tasks =
            if work >= 32 * threads && !roams { 4 * threads } else { work.clamp(1, threads) };
        let band = match job.ink {
            None => layout.len.div_ceil(tasks).next_multiple_of(layout.grain),
            Some(_) => plane::BAND_ROWS * layout.stride,
        };
        let (mut uses, mut planes): (Vec<_>, Vec<_>) =
            (spent.into_iter().chain(std::iter::repeat_with(|| None)))
                .take(plan.roots.len() - 3 * job.deposits.len())
                .map(|spent| {
                    spent.map_or_else(
                        || (Use::New, layout.take()),
                        |(channel, plane)| (Use::Over(channel), plane),
                    )
                })
                .unzip();
        for deposit in job.deposits {
            let units = if is_uniform(job.graph, deposit) { Use::Fleeting } else { Use::New };
            uses.extend([Use::Places, Use::Spans, units]);
        }
        planes.resize_with(uses.len(), || layout.take());
        let mut bands: Vec<Vec<&mut [f32]>> =
            (0..layout.len.div_ceil(band)).map(|_| Vec::with_capacity(uses.len())).collect();
        for (plane, used) in planes.iter_mut().zip(&uses) {
            let parts = match used {
                Use::Spans => plane.chunks_mut(band / deposit::CHUNK * 2),
                _ => plane[layout.origin..][..layout.len].chunks_mut(band),
            };
            bands.iter_mut().zip(parts).for_each(|(outputs, part)| outputs.push(part));
        }
        let is_plain = job.probes.is_none() && job.deposits.is_empty();
        let sweep = Sweep {
            reader: self,
            job,
            layout,
            uses,
            band,
            piece: if is_plain { band } else { PIECE },
        };
        let call = |kernel: &Kernel| {
            (kernel.plan.uniform_values(self.values, job.clock), self.tables(job.graph, kernel))
        };
        let ((uniforms, tables), probing) =
            (call(job.kernel), job.probes.map(|probes| (probes, call(&probes.kernel))));
        let level = self.state.level();
        let worker = || Worker {
            machine: Machine::new(level, job.kernel, &uniforms, &tables),
            prober: probing.as_ref().map(|(probes, (uniforms, tables))| {
                (*probes, Machine::new(level, &probes.kernel, uniforms, tables))
            }),
            drawn: splat::Band::default(),
            spoilt: Floats::new(job.deposits.len() * sweep.room()),
            found: Floats::new(
                job.probes.map_or(0, |probes| 2 * probes.cells.len() * sweep.room()),
            ),
        };
        match &mut bands[..] {
            [only] => sweep.band(&mut worker(), 0, only),
            many => {
                many.par_iter_mut().enumerate().for_each_init(worker, |worker, (index, outputs)| {
                    sweep.band(worker, index, outputs)
                })
            }
        }
        planes
    }

    /// A channel of the grid, from its first cell on.
    fn cells(self, channel: usize) -> &'a [f32] {
        &self.state.planes[Domain::Grid as usize][channel]
            [self.state.layout(Domain::Grid).index(0, 0)..]
    }
}

/// What becomes of an output.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    New,
    /// It replaces this channel in its own plane.
    Over(usize),
    /// Of a deposit.
    Places,
    /// The output after those is spoilt, so it goes to a room of the worker's. Its plane gets their spans.
    Spans,
    /// It is not needed for each element, so every piece goes to one place, which stays in the cache.
    Fleeting,
}

struct Sweep<'a> {
    reader: Reader<'a>,
    job: Job<'a>,
    layout: &'a Layout,
    uses: Vec<Use>,
    band: usize,
    piece: usize,
}

/// What one thread needs.
struct Worker<'a> {
    machine: Machine<'a>,
    prober: Option<(&'a Probes, Machine<'a>)>,
    drawn: splat::Band,
    /// A room for each deposit.
    spoilt: Floats,
    /// Two rooms for each probe, of a piece each.
    found: Floats,
}

impl Sweep<'_> {
    fn room(&self) -> usize {
        self.piece + STAGGER
    }

    fn band(&self, worker: &mut Worker, index: usize, outputs: &mut [&mut [f32]]) {
        if let Some(scene) = self.job.ink {
            scene.draw(self.reader.state.level(), index, self.layout, &mut worker.drawn);
        }
        let len = outputs[0].len();
        for start in (0..len).step_by(self.piece) {
            self.piece(worker, index * self.band, start..len.min(start + self.piece), outputs);
        }
        let written = self.uses.len() - 3 * self.job.deposits.len();
        outputs[..written].iter_mut().for_each(|output| self.layout.fill_sides(output));
    }

    /// Some elements of the band that starts at `first`.
    fn piece(
        &self,
        worker: &mut Worker,
        first: usize,
        part: Range<usize>,
        outputs: &mut [&mut [f32]],
    ) {
        let (
            Self { reader, job, layout, uses, .. },
            Worker { machine, prober, drawn, spoilt, found },
        ) = (self, worker);
        let (start, len, room) = (first + part.start, part.len(), self.room());
        let (own, at) = (&reader.state.planes[job.domain as usize], layout.origin + start);
        let input = |&id: &Id| {
            Input::Apart(match job.graph.node(id) {
                Node::Leaf(Leaf::Tap { channel, dx, dy }) => {
                    &own[channel][at.wrapping_add_signed(layout.offset(dx, dy))..]
                }
                Node::Leaf(Leaf::Own(channel)) => {
                    match uses.iter().position(|&used| used == Use::Over(channel)) {
                        Some(output) => return Input::Under(output),
                        None => &own[channel][at..],
                    }
                }
                Node::Leaf(Leaf::Ink(plane)) => &drawn.planes[plane][..],
                _ => {
                    &job.reduced
                        .iter()
                        .find(|(known, _)| *known == id)
                        .expect("the rest are reductions")
                        .1[at..]
                }
            })
        };
        let ids = reader.state.ids.as_ref().filter(|_| job.domain == Domain::Particles);
        let place = ids.map_or(layout.place(start), |ids| Place::Listed(&ids[start..]));
        if let Some((probes, prober)) = prober {
            let inputs = probes.kernel.plan.inputs.iter().map(|id| match input(id) {
                Input::Under(output) => Input::Apart(&outputs[output][part.clone()]),
                apart => apart,
            });
            prober.run(inputs, found.chunks_exact_mut(room), len, place);
            for (places, cell) in found.chunks_exact_mut(2 * room).zip(&probes.cells) {
                probes::fetch(reader.cells(cell.1), &mut places[..len]);
            }
        }
        let probed = |id: &Id| Some(Input::Apart(&found[2 * room * job.probes?.find(*id)?..]));
        let inputs =
            job.kernel.plan.inputs.iter().map(|id| probed(id).unwrap_or_else(|| input(id)));
        let mut rooms = spoilt.chunks_exact_mut(room);
        let parts = outputs.iter_mut().zip(uses).map(|(output, used)| match used {
            Use::Fleeting => &mut **output,
            Use::Spans => rooms.next().expect("each deposit has a room"),
            _ => &mut output[part.clone()],
        });
        machine.run(inputs, parts, len, place);
        for index in (0..uses.len()).filter(|&index| uses[index] == Use::Places) {
            if let [places, spans, ..] = &mut outputs[index..] {
                dispatch!(reader.state.level(), _ => deposit::note_spans(&places[part.clone()], &mut spans[part.start / deposit::CHUNK * 2..]));
            }
        }
    }
}
