//! For each of some groups, a list of the particles that may be near any of it.
//!
//! Those that are out of reach of the box round the group are left out, and so are those whose
//! position is not finite. The rest keep their order.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u32x8};

use super::machine::{GROUP, Span};
use super::sorted::{Group, Sorted};

/// Particles that are looked at together. Most runs in a thin crowd are no longer.
pub const LOOK: usize = 2 * GROUP;

/// For each byte, the places of its set bits.
static ONES: [[u32; GROUP]; 256] = {
    let (mut table, mut entry) = ([[0; GROUP]; 256], 0);
    while entry < 256 * GROUP {
        let (byte, bit) = (entry / GROUP, entry % GROUP);
        table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u32;
        entry += 1;
    }
    table
};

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
        let lanes = i32x8::from_fn(simd, |lane| lane as i32);
        let (first, members) = (group.members.start, lanes.simd_lt(group.members.len() as i32));
        let (across, down) = if sorted.turns {
            ([f32::MIN, f32::MAX], [f32::MIN, f32::MAX])
        } else {
            (range(load(simd, xs, first), members), range(load(simd, ys, first), members))
        };
        let (mut len, limit) = (self.places().len(), sorted.reach * sorted.reach);
        for patch in sorted.patches(group) {
            let (start, [right, lower]) = (len, patch.shift);
            let (left, top) = (across[0] - right, down[0] - lower);
            let (right, bottom) = (across[1] - right, down[1] - lower);
            for run in sorted.runs(group, &patch) {
                if len + run.len() + LOOK > self.places.len() {
                    self.places.resize((len + run.len() + LOOK).next_multiple_of(1024), 0);
                }
                let (mut at, places) = (run.start, &mut self.places[..]);
                while at < run.end {
                    let (xs, ys, mut stays) = (&xs[at..at + LOOK], &ys[at..at + LOOK], 0);
                    for half in [0, GROUP] {
                        let (x, y) = (load(simd, xs, half), load(simd, ys, half));
                        let (dx, dy) = (x - x.max(left).min(right), y - y.max(top).min(bottom));
                        stays |= (dx * dx + dy * dy).simd_lt(limit).to_bitmask() << half;
                    }
                    stays &= (1 << (run.end - at).min(LOOK)) - 1;
                    let (room, [low, high]) =
                        (&mut places[len..len + LOOK], (stays as u16).to_le_bytes());
                    let (first, middle) =
                        (u32x8::splat(simd, at as u32), low.count_ones() as usize);
                    (first + u32x8::load_array(simd, ONES[usize::from(low)]))
                        .store_slice(&mut room[..GROUP]);
                    (first + GROUP as u32 + u32x8::load_array(simd, ONES[usize::from(high)]))
                        .store_slice(&mut room[middle..][..GROUP]);
                    len += stays.count_ones() as usize;
                    at += LOOK;
                }
            }
            if start < len {
                self.spans.push(Span { group: number, records: start..len, shift: patch.shift });
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &plane[at..at + GROUP])
}

/// The least and the greatest of those members that are finite.
#[inline(always)]
fn range<S: Simd>(values: f32x8<S>, members: mask32x8<S>) -> [f32; 2] {
    let (counts, most) = (members & values.is_finite(), f32x8::splat(values.simd, f32::MAX));
    [counts.select(values, most).reduce_min(), counts.select(values, -most).reduce_max()]
}
