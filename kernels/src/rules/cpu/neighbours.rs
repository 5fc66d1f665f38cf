//! Reductions over each particle's neighbours.
//!
//! The particles have been put in order of cell, and are taken a group at a time along each row of
//! cells. A group goes through every candidate that may be near any of it, one to a lane. So each
//! result is added up in the candidates' order, whatever the CPU and however many threads there are.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::super::Domain;
use super::super::graph::Id;
use super::super::system::Clock;
use super::candidates::Candidates;
use super::machine::{self, Machine};
use super::pairs::Pairs;
use super::plane::{Floats, Plane};
use super::sorted::Sorted;
use super::sweep::{Job, Reader};

/// The most particles that are made ready at a time. They stay in the cache.
const BLOCK: usize = 512;
/// Fewer vector operations are not worth sharing out.
const SHARED: usize = 150_000;

/// A plane for each reduction.
pub(super) fn reduce(
    pairs: &Pairs,
    reader: Reader,
    sorted: &Sorted,
    clock: Clock,
) -> Vec<(Id, Plane)> {
    let (state, layout) = (reader.state, reader.state.layout(Domain::Particles));
    let plane = |channel: &Option<usize>| -> &[f32] {
        channel.map_or_else(
            || state.ids.as_ref().expect("the particles are in order"),
            |channel| &state.planes[Domain::Particles as usize][channel],
        )
    };
    let (graph, kernel, domain) = (&pairs.graph, &pairs.own, Domain::Particles);
    let job =
        Job { graph, kernel, probes: None, domain, deposits: &[], clock, reduced: &[], ink: None };
    let worked_out = reader.sweep(job, Vec::new());
    let fields: Vec<_> = pairs.fields.iter().map(plane).collect();
    let own: Vec<_> =
        pairs.stored.iter().map(plane).chain(worked_out.iter().map(|plane| &plane[..])).collect();
    let width = own.len() + pairs.starts.len();

    let count: usize = sorted.groups.iter().map(Vec::len).sum();
    let lanes = machine::lanes(state.level());
    let fold = &pairs.folds[usize::from(sorted.turns)];
    let is_shared = count > BLOCK || sorted.candidates() * fold.plan.work.len() > SHARED;
    let threads = if is_shared { rayon::current_num_threads() } else { 1 };
    let size = count.div_ceil(threads).clamp(1, BLOCK / lanes);
    let blocks: Vec<_> = sorted.groups.iter().flat_map(|groups| groups.chunks(size)).collect();
    let mut planes: Vec<_> = pairs.results.iter().map(|&(id, _)| (id, layout.take())).collect();
    let mut rests: Vec<&mut [f32]> = planes.iter_mut().map(|(_, plane)| &mut plane[..]).collect();
    let mut parts = Vec::with_capacity(rests.len() * blocks.len());
    for groups in &blocks {
        let len = groups[groups.len() - 1].members.end - groups[0].members.start;
        parts.extend(rests.iter_mut().filter_map(|rest| rest.split_off_mut(..len)));
    }

    let (uniforms, tables) =
        (fold.plan.uniform_values(reader.values, clock), reader.tables(&pairs.graph, fold));
    let worker = || {
        let machine = Machine::new(state.level(), fold, &uniforms, &tables);
        (machine, Candidates::new(sorted, [own[0], own[1]]), Floats::new(size * width * lanes))
    };
    let blocks = blocks.into_par_iter().zip(parts.par_chunks_mut(pairs.results.len()));
    blocks.with_min_len(if is_shared { 1 } else { usize::MAX }).for_each_init(worker, |(machine, candidates, kept), (groups, results)| {
        dispatch!(state.level(), simd => {
            // As a constant, so that each copy below is one vector.
            let lanes = machine::lanes_of(simd);
            for (group, kept) in groups.iter().zip(kept.chunks_exact_mut(width * lanes)) {
                let (inputs, running) = kept.split_at_mut(own.len() * lanes);
                // A short group's other lanes work on whatever follows it, to no effect.
                for (input, plane) in inputs.chunks_exact_mut(lanes).zip(&own) {
                    input.copy_from_slice(&plane[group.members.start..][..lanes]);
                }
                running.chunks_exact_mut(lanes).zip(&pairs.starts).for_each(|(result, &start)| result.fill(start));
            }
            for (number, group) in groups.iter().enumerate() {
                candidates.add(simd, number, group);
                if candidates.places().len() >= machine.appetite() || number + 1 == groups.len() {
                    machine.fold(kept, candidates.spans(), candidates.places(), &fields);
                    candidates.clear();
                }
            }
            for (part, &(_, result)) in results.iter_mut().zip(&pairs.results) {
                for (group, kept) in groups.iter().zip(kept.chunks_exact(width * lanes)) {
                    let slots = &mut part[group.members.start - groups[0].members.start..];
                    let found = &kept[(own.len() + result) * lanes..][..lanes];
                    match slots.get_mut(..lanes) {
                        Some(slots) => slots.copy_from_slice(found),
                        None => slots.iter_mut().zip(found).for_each(|(slot, &value)| *slot = value),
                    }
                }
            }
        });
    });
    planes
}
