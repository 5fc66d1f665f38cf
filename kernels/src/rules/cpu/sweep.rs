//! Runs a kernel over every element, in bands on rayon.

use rayon::prelude::*;

use super::super::Domain;
use super::super::graph::{Graph, Id, Leaf, Node};
use super::super::model::Deposit;
use super::super::system::Clock;
use super::kernel::{self, Kernel};
use super::machine::{Machine, Place};
use super::plane::{self, Floats, Plane};
use super::probes::{self, Probes};
use super::{State, TASK, is_uniform, splat};

/// Elements that are swept at a time, where there is something to do between.
const PIECE: usize = 1024;

/// A channel, and its plane, which may be written over.
type Spent = (usize, Plane);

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
        let cells = &self.state.planes[Domain::Grid as usize];
        let table = |lookup: &kernel::Lookup| match graph.node(lookup.node) {
            Node::Entry { start, .. } => &self.values[start as usize..],
            Node::Particle(channel, _) => {
                let found = self
                    .by_id
                    .iter()
                    .find(|(known, values)| *known == channel && !values.is_empty());
                found.map_or(&[0.0][..], |(_, values)| values)
            }
            Node::Cell(channel, ..) => {
                &cells[channel][self.state.layout(Domain::Grid).index(0, 0)..]
            }
            node => unreachable!("{node:?} is not a lookup"),
        };
        kernel.plan.lookups.iter().map(table).collect()
    }

    /// A plane for each root. Those of each deposit are left as [`Marks`](super::deposit::Marks) takes them.
    /// The first roots go into the `spent` planes, where there are any.
    pub fn sweep(
        self,
        graph: &Graph,
        (kernel, probes): (&Kernel, Option<&Probes>),
        (domain, deposits, spent): (Domain, &[Deposit], Vec<Option<Spent>>),
        clock: Clock,
        reduced: &[(Id, Plane)],
        ink: Option<&splat::Scene>,
    ) -> Vec<Plane> {
        let (level, layout, plan) = (self.state.level(), self.state.layout(domain), &kernel.plan);
        if plan.roots.is_empty() {
            return Vec::new();
        }
        let tables = self.tables(graph, kernel);
        let (uniforms, own) =
            (plan.uniform_values(self.values, clock), &self.state.planes[domain as usize]);
        let reused: Vec<_> = spent
            .iter()
            .enumerate()
            .filter_map(|(root, spent)| Some((root, spent.as_ref()?.0)))
            .collect();
        let mut spent = spent.into_iter();
        let mut planes: Vec<_> = (0..plan.roots.len())
            .map(|_| spent.next().flatten().map_or_else(|| layout.take(), |spent| spent.1))
            .collect();
        let (work, threads) = (
            layout.len * (plan.work.len() + plan.roots.len()) / TASK,
            rayon::current_num_threads(),
        );
        let tasks = if work >= 32 * threads { 4 * threads } else { work.clamp(1, threads) };
        let band = match ink {
            None => layout.len.div_ceil(tasks).next_multiple_of(layout.grain),
            Some(_) => plane::BAND_ROWS * layout.stride,
        };
        let mut bands: Vec<Vec<&mut [f32]>> =
            (0..layout.len.div_ceil(band)).map(|_| Vec::with_capacity(plan.roots.len())).collect();
        for plane in &mut planes {
            bands
                .iter_mut()
                .zip(plane[layout.origin..][..layout.len].chunks_mut(band))
                .for_each(|(outputs, part)| outputs.push(part));
        }
        let grid = self.state.layout(Domain::Grid);
        let ids = self.state.ids.as_ref().filter(|_| domain == Domain::Particles);
        let cells =
            |channel: usize| &self.state.planes[Domain::Grid as usize][channel][grid.index(0, 0)..];
        let probing = probes.map(|probes| {
            (
                probes,
                probes.kernel.plan.uniform_values(self.values, clock),
                self.tables(graph, &probes.kernel),
            )
        });
        let probed = probes.map_or(&[][..], |probes| &probes.cells);
        // An output that is used up at once is written over and over in one place, which stays in the cache.
        let written = plan.roots.len() - 3 * deposits.len();
        let fleeting: Vec<_> = std::iter::repeat_n(false, written)
            .chain(deposits.iter().flat_map(|deposit| [false, true, is_uniform(graph, deposit)]))
            .collect();
        let piece = if probed.is_empty() && deposits.is_empty() && reused.is_empty() {
            band
        } else {
            PIECE
        };
        let run = |(machine, prober, drawn): &mut (Machine, Option<Machine>, splat::Band),
                   (index, outputs): (usize, &mut Vec<&mut [f32]>)| {
            let first = index * band;
            let mut found = Floats::new(2 * probed.len() * piece);
            let mut fresh = Floats::new(reused.len() * piece);
            if let Some(scene) = ink {
                scene.draw(level, index, layout, drawn);
            }
            for start in (first..layout.len.min(first + band)).step_by(piece) {
                let (at, len) =
                    (layout.origin + start, piece.min(layout.len.min(first + band) - start));
                // A plane that is written over is read where it is, and gets its new values afterwards.
                let (mut parts, mut old) = (Vec::with_capacity(outputs.len()), Vec::new());
                let mut rooms = fresh.chunks_exact_mut(piece);
                for (root, (output, &is_fleeting)) in outputs.iter_mut().zip(&fleeting).enumerate()
                {
                    let part = &mut output[if is_fleeting { 0 } else { start - first }..][..len];
                    match reused
                        .iter()
                        .find(|reused| reused.0 == root)
                        .and_then(|reused| Some((reused.1, rooms.next()?)))
                    {
                        Some((channel, room)) => {
                            parts.push(room);
                            old.push((channel, part));
                        }
                        None => parts.push(part),
                    }
                }
                let input = |&id: &Id| match graph.node(id) {
                    Node::Leaf(Leaf::Tap { channel, dx, dy }) => {
                        &own[channel][at.wrapping_add_signed(
                            dy as isize * layout.stride as isize + dx as isize,
                        )..]
                    }
                    Node::Leaf(Leaf::Own(channel)) => old
                        .iter()
                        .find(|old| old.0 == channel)
                        .map_or_else(|| &own[channel][at..], |old| &*old.1),
                    Node::Leaf(Leaf::Ink(plane)) => &drawn.planes[plane][..],
                    _ => {
                        &reduced
                            .iter()
                            .find(|(known, _)| *known == id)
                            .expect("the rest are reductions")
                            .1[at..]
                    }
                };
                let place = ids.map_or(layout.place(start), |ids| Place::Listed(&ids[start..]));
                if let Some((prober, probes)) = prober.as_mut().zip(probes) {
                    let mut places: Vec<_> = found.chunks_exact_mut(piece).collect();
                    prober.run(
                        &probes.kernel.plan.inputs.iter().map(input).collect::<Vec<_>>(),
                        &mut places,
                        len,
                        place,
                    );
                    for (places, cell) in places.iter_mut().step_by(2).zip(probed) {
                        probes::fetch(cells(cell.1), &mut places[..len]);
                    }
                }
                let inputs =
                    plan.inputs.iter().map(|id| match probes.and_then(|probes| probes.find(*id)) {
                        Some(probe) => &found[2 * probe * piece..],
                        None => input(id),
                    });
                machine.run(&inputs.collect::<Vec<_>>(), &mut parts, len, place);
                for ((_, part), room) in old.into_iter().zip(fresh.chunks_exact(piece)) {
                    part.copy_from_slice(&room[..len]);
                }
            }
            outputs[..written].iter_mut().for_each(|output| layout.fill_sides(output));
        };
        let worker = || {
            let prober = probing.as_ref().map(|(probes, uniforms, tables)| {
                Machine::new(level, &probes.kernel, uniforms, tables)
            });
            (Machine::new(level, kernel, &uniforms, &tables), prober, splat::Band::default())
        };
        match &mut bands[..] {
            [only] => run(&mut worker(), (0, only)),
            many => many.par_iter_mut().enumerate().for_each_init(worker, run),
        }
        planes
    }
}
