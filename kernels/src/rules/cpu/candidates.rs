//! For each of some groups, a list of the particles that may be near any of it.
//!
//! Those that are out of reach of the box round the group are left out, and so are those whose
//! position is not finite. The rest keep their order.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use super::machine::Span;
use super::sorted::{Group, Sorted};

/// Particles that are looked at together. No group is longer, and nor are most runs in a thin crowd.
pub const LOOK: usize = 16;

pub struct Candidates<'a> {
    sorted: &'a Sorted,
    positions: [&'a [f32]; 2],
    /// It has room to spare.
    places: Vec<u32>,
    spans: Vec<Span>,
}

impl<'a> Candidates<'a> {
    pub fn new(sorted: &'a Sorted, positions: [&'a [f32]; 2]) -> Self {
        Self { sorted, positions, places: Vec::new(), spans: Vec::with_capacity(64) }
    }

    /// The place of each among the particles.
    pub fn places(&self) -> &[u32] {
        &self.places[..self.spans.last().map_or(0, |span| span.records.end)]
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn clear(&mut self) {
        self.spans.clear();
    }

    /// `number` is what its spans call the group.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, number: usize, group: &Group) {
        let (sorted, [xs, ys]) = (self.sorted, self.positions);
        let lanes = i32x16::from_fn(simd, |lane| lane as i32);
        let (first, members) = (group.members.start, lanes.simd_lt(group.members.len() as i32));
        let (across, down) = if sorted.turns {
            ([f32::MIN, f32::MAX], [f32::MIN, f32::MAX])
        } else {
            (range(load(simd, xs, first), members), range(load(simd, ys, first), members))
        };
        let (mut len, limit) = (self.places().len(), sorted.reach * sorted.reach);
        let (width, counting) = (S::f32s::LEN, S::i32s::from_fn(simd, |lane| lane as i32));
        for patch in sorted.patches(group) {
            let (start, [right, lower]) = (len, patch.shift);
            let (left, top) = (across[0] - right, down[0] - lower);
            let (right, bottom) = (across[1] - right, down[1] - lower);
            for run in sorted.runs(group, &patch) {
                if len + run.len() + LOOK > self.places.len() {
                    self.places.resize((len + run.len() + LOOK).next_multiple_of(1024), 0);
                }
                let places = &mut self.places[..];
                for at in run.clone().step_by(LOOK) {
                    let (xs, ys) = (&xs[at..at + LOOK], &ys[at..at + LOOK]);
                    for part in (0..LOOK / width).map(|part| part * width) {
                        let x = S::f32s::from_slice(simd, &xs[part..part + width]);
                        let y = S::f32s::from_slice(simd, &ys[part..part + width]);
                        let (dx, dy) = (x - x.max(left).min(right), y - y.max(top).min(bottom));
                        let found = counting + (at + part) as i32;
                        let stays =
                            (dx * dx + dy * dy).simd_lt(limit) & found.simd_lt(run.end as i32);
                        found
                            .compress(stays)
                            .bitcast::<S::u32s>()
                            .store_slice(&mut places[len..len + width]);
                        len += stays.to_bitmask().count_ones() as usize;
                    }
                }
            }
            if start < len {
                self.spans.push(Span { group: number, records: start..len, shift: patch.shift });
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &[f32], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &plane[at..at + LOOK])
}

/// The least and the greatest of those members that are finite.
#[inline(always)]
fn range<S: Simd>(values: f32x16<S>, members: mask32x16<S>) -> [f32; 2] {
    let (counts, most) = (members & values.is_finite(), f32x16::splat(values.simd, f32::MAX));
    [counts.select(values, most).reduce_min(), counts.select(values, -most).reduce_max()]
}
