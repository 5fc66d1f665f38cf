//! Boards of bits with a side of no more than a word, stepped whole, with no tiles and no seam.
//!
//! That side is taken as the row, which suits any rule that treats x and y alike. The rows are cut
//! into bands. A word holds a row from each of as many bands as fit, and a vector holds them all.

use std::sync::Arc;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::{Level, dispatch, prelude::*};

use super::words::{Logic, word_count};
use super::{CacheLine, Tile};
use crate::Size;
use crate::automata::{Board, Edges, ones};

#[derive(Clone)]
pub struct Narrow<const PLANES: usize> {
    level: Level,
    packing: Packing,
    /// A vector for each plane at each position, with a spare position after the last. What is not
    /// a cell may hold anything.
    words: Arc<Tile>,
}

#[derive(Clone, Copy)]
struct Packing {
    size: Size,
    /// Whether its rows are the board's columns.
    is_turned: bool,
    /// Cells in a row.
    bits: u32,
    rows: usize,
    lanes: usize,
    /// Rows in a band. Band `b` is in lane `b % lanes`, and is its word's row `b / lanes`.
    length: usize,
}

/// Where a row is.
#[derive(Clone, Copy)]
struct Place {
    position: usize,
    lane: usize,
    shift: u32,
}

impl Packing {
    fn places(self) -> impl Iterator<Item = Place> {
        let band = move |band: usize| {
            let Place { lane, shift, .. } = self.place(band * self.length);
            (0..self.length).map(move |position| Place { position, lane, shift })
        };
        (0..).flat_map(band).take(self.rows)
    }

    fn place(self, row: usize) -> Place {
        let band = row / self.length;
        let shift = (band / self.lanes) as u32 * self.bits;
        Place { position: row % self.length, lane: band % self.lanes, shift }
    }

    #[inline(always)]
    fn row_mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }
}

impl<const PLANES: usize> Narrow<PLANES> {
    pub fn takes(size: Size) -> bool {
        size.width() <= 64 || size.height() <= 32
    }

    /// See [`Words::new`](super::words::Words::new).
    pub fn new(level: Level, size: Size, word: impl Fn([usize; 3]) -> u64) -> Self {
        let (width, height, is_turned) = (size.width(), size.height(), size.width() > 64);
        let (bits, rows) = if is_turned { (height, width) } else { (width, height) };
        let lanes = dispatch!(level, simd => word_count(simd));
        let length = rows.div_ceil(64 / bits * lanes);
        let packing = Packing { size, is_turned, bits: bits as u32, rows, lanes, length };
        let mut tile = vec![CacheLine::zeroed(); ((length + 1) * PLANES * lanes).div_ceil(8)];
        let (words, lines) = (cast_slice_mut::<_, u64>(&mut tile), Board::lines_of(size));
        for plane in 0..PLANES {
            let mut all = vec![0; rows];
            for (line, y) in (0..lines).flat_map(|line| (0..height).map(move |y| (line, y))) {
                if is_turned {
                    ones(word([line, plane, y])).for_each(|bit| all[bit * lines + line] |= 1 << y);
                } else {
                    all[y] = word([line, plane, y]);
                }
            }
            for (row, place) in all.into_iter().zip(packing.places()) {
                words[Self::index(lanes, place, plane)] |= row << place.shift;
            }
        }
        Self { level, packing, words: Arc::new(tile) }
    }

    /// See [`Words::visit`](super::words::Words::visit).
    pub fn visit(&self, mut each: impl FnMut([usize; 3], u64)) {
        let Packing { size, is_turned, lanes, .. } = self.packing;
        let (words, lines) = (cast_slice::<_, u64>(&self.words), Board::lines_of(size));
        for plane in 0..PLANES {
            let rows = self.packing.places().map(|place| {
                words[Self::index(lanes, place, plane)] >> place.shift & self.packing.row_mask()
            });
            if !is_turned {
                rows.enumerate().for_each(|(y, row)| each([0, plane, y], row));
                continue;
            }
            let columns: Vec<_> = rows.collect();
            for (line, y) in (0..lines).flat_map(|line| (0..size.height()).map(move |y| (line, y)))
            {
                let slots = columns[line..].iter().step_by(lines).rev();
                each([line, plane, y], slots.fold(0, |word, column| word << 1 | column >> y & 1));
            }
        }
    }

    /// How many cells' bits differ from those of another board that is packed alike, or from 0.
    pub fn differences(&self, other: Option<&Self>) -> u64 {
        let Packing { bits, rows, lanes, length, .. } = self.packing;
        let (ours, theirs) = (cast_slice::<_, u64>(&self.words), other.map(|other| &other.words));
        let mut total = 0;
        // Dispatched for the population-count instruction.
        dispatch!(self.level, _simd => for lane in 0..lanes {
            // Its bands that reach a position are the first in its words, and at most one ends early.
            let mask = |position: usize| {
                let bands = rows.saturating_sub(position).div_ceil(length);
                let used = bands.saturating_sub(lane).div_ceil(lanes) as u32 * bits;
                u64::MAX.unbounded_shr(64 - used)
            };
            let (early, late, turn) = (mask(0), mask(length - 1), rows % length);
            for at in 0..length * PLANES {
                let index = at * lanes + lane;
                let differing = ours[index] ^ theirs.map_or(0, |theirs| cast_slice(theirs)[index]);
                let mask = if at < turn * PLANES { early } else { late };
                total += u64::from((differing & mask).count_ones());
            }
        });
        total
    }

    pub fn step(&self, logic: &impl Logic<PLANES>, edges: Edges, count: u64) -> Self {
        let (mut tile, packing) = ((*self.words).clone(), self.packing);
        let (words, wraps) = (cast_slice_mut(&mut tile), edges == Edges::Wrap);
        dispatch!(self.level, simd => if packing.bits == 64 && wraps {
            // With these as constants, every mask drops out.
            Self::run(simd, Packing { bits: 64, ..packing }, true, logic, words, count);
        } else {
            Self::run(simd, packing, wraps, logic, words, count);
        });
        Self { words: Arc::new(tile), ..*self }
    }

    #[inline(always)]
    fn run<S: Simd, L: Logic<PLANES>>(
        simd: S,
        packing: Packing,
        wraps: bool,
        logic: &L,
        words: &mut [u64],
        count: u64,
    ) {
        let (Packing { bits, length, .. }, lanes) = (packing, S::u64s::LEN);
        let firsts = u64::MAX.unbounded_shr(64 % bits) / packing.row_mask();
        let (lasts, round) = (firsts << (bits - 1), if wraps { u64::MAX } else { 0 });
        let (width, last) = (PLANES * lanes, packing.place(packing.rows - 1));
        let (beyond, joined) =
            (Place { position: last.position + 1, ..last }, packing.row_mask() & round);
        macro_rules! row {
            (|$plane:ident| $cells:expr) => {{
                let [mut left, mut own, mut right] = [[S::u64s::splat(simd, 0); PLANES]; 3];
                for $plane in 0..PLANES {
                    let cells: S::u64s = $cells;
                    left[$plane] =
                        (cells << 1 & !firsts) | (cells >> (bits - 1) & (firsts & round));
                    right[$plane] = (cells >> 1 & !lasts) | (cells << (bits - 1) & (lasts & round));
                    own[$plane] = cells;
                }
                L::row::<S>(left, own, right)
            }};
            ($position:expr) => {
                row!(|plane| S::u64s::from_slice(simd, &$position[plane * lanes..][..lanes]))
            };
        }
        for _ in 0..count {
            // After a band's last row comes the next band's first, and after the last of all, row 0.
            let (first, rest) = words.split_at_mut(width);
            let spare = &mut rest[(length - 1) * width..][..width];
            for (first, spare) in first.chunks_exact(lanes).zip(spare.chunks_exact_mut(lanes)) {
                spare[..lanes - 1].copy_from_slice(&first[1..]);
                spare[lanes - 1] = first[0].unbounded_shr(bits);
            }
            for plane in 0..PLANES {
                let top = words[plane * lanes] & joined;
                let word = &mut words[Self::index(lanes, beyond, plane)];
                *word = *word & !(packing.row_mask() << beyond.shift) | top << beyond.shift;
            }
            let mut above = row!(|plane| {
                let ends = &words[(length - 1) * width + plane * lanes..][..lanes];
                let bottom = words[Self::index(lanes, last, plane)] >> last.shift & joined;
                S::u64s::from_slice(simd, ends)
                    .shift_elements_right::<1>(ends[lanes - 1].unbounded_shl(bits) | bottom)
            });
            let (mut out, rest) = words[..(length + 1) * width].split_at_mut(width);
            let mut level = row!(out);
            for next in rest.chunks_exact_mut(width) {
                let below = row!(next);
                let cells = logic.update(simd, [above, level, below]);
                for (cells, out) in cells.into_iter().zip(out.chunks_exact_mut(lanes)) {
                    cells.store_slice(out);
                }
                (out, above, level) = (next, level, below);
            }
        }
    }

    #[inline(always)]
    fn index(lanes: usize, place: Place, plane: usize) -> usize {
        (place.position * PLANES + plane) * lanes + place.lane
    }
}
