//! Runs a kernel over every element, in bands on rayon.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::super::Domain;
use super::super::graph::{Graph, Id, Leaf, Node};
use super::super::model::Deposit;
use super::super::system::Clock;
use super::kernel::{self, Kernel};
use super::lookahead::Lookahead;
use super::machine::{Machine, Place};
use super::plane::{self, Plane};
use super::{LARGE_GRID, State, TASK, deposit, is_uniform, splat};

/// Elements that are swept at a time, where there is something to do between.
const PIECE: usize = 1024;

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

    /// A plane for each root. Those of each deposit are left as [`deposit::Marks`] takes them.
    pub fn sweep(
        self,
        graph: &Graph,
        kernel: &Kernel,
        (domain, deposits): (Domain, &[Deposit]),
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
        let mut planes: Vec<_> = (0..plan.roots.len()).map(|_| layout.take()).collect();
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
        let roams = ids.is_some() && grid.len > LARGE_GRID;
        let is_cell =
            |lookup: &kernel::Lookup| roams && matches!(graph.node(lookup.node), Node::Cell(..));
        let mut roamed: Vec<_> = plan
            .lookups
            .iter()
            .zip(&tables)
            .filter_map(|(lookup, &table)| is_cell(lookup).then_some(table))
            .collect();
        roamed.sort_by_key(|table| table.as_ptr());
        roamed.dedup_by_key(|table| table.as_ptr());
        // An output that is used up at once is written over and over in one place, which stays in the cache.
        let written = plan.roots.len() - 3 * deposits.len();
        let fleeting: Vec<_> = std::iter::repeat_n(false, written)
            .chain(deposits.iter().flat_map(|deposit| [false, true, is_uniform(graph, deposit)]))
            .collect();
        let piece = if roamed.is_empty() && deposits.is_empty() { band } else { PIECE };
        let run = |(machine, drawn): &mut (Machine, splat::Band),
                   (index, outputs): (usize, &mut Vec<&mut [f32]>)| {
            let (first, mut lookahead) = (index * band, Lookahead::default());
            if let Some(scene) = ink {
                scene.draw(level, index, layout, drawn);
            }
            for start in (first..layout.len.min(first + band)).step_by(piece) {
                let (at, len) =
                    (layout.origin + start, piece.min(layout.len.min(first + band) - start));
                let input = |&id: &Id| match graph.node(id) {
                    Node::Leaf(Leaf::Tap { channel, dx, dy }) => {
                        &own[channel][at.wrapping_add_signed(
                            dy as isize * layout.stride as isize + dx as isize,
                        )..]
                    }
                    Node::Leaf(Leaf::Own(channel)) => &own[channel][at..],
                    Node::Leaf(Leaf::Ink(plane)) => &drawn.planes[plane][..],
                    _ => {
                        &reduced
                            .iter()
                            .find(|(known, _)| *known == id)
                            .expect("the rest are reductions")
                            .1[at..]
                    }
                };
                if !roamed.is_empty() {
                    lookahead.advance(grid, &roamed, &own[1][at..][..len]);
                }
                let parts = outputs.iter_mut().zip(&fleeting).map(|(output, &is_fleeting)| {
                    &mut output[if is_fleeting { 0 } else { start - first }..][..len]
                });
                let (mut parts, place) = (
                    parts.collect::<Vec<_>>(),
                    ids.map_or(layout.place(start), |ids| Place::Listed(&ids[start..])),
                );
                machine.run(
                    &plan.inputs.iter().map(input).collect::<Vec<_>>(),
                    &mut parts,
                    len,
                    place,
                );
                for [columns, rows, _] in parts[written..].as_chunks_mut().0 {
                    dispatch!(level, _ => deposit::locate(grid, columns, rows));
                }
            }
            outputs[..written].iter_mut().for_each(|output| layout.fill_sides(output));
        };
        let worker = || (Machine::new(level, kernel, &uniforms, &tables), splat::Band::default());
        match &mut bands[..] {
            [only] => run(&mut worker(), (0, only)),
            many => many.par_iter_mut().enumerate().for_each_init(worker, run),
        }
        planes
    }
}
