//! The tiles of an endless board: bits for a Life-like rule, and bytes for any other.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::LifeRule;
use super::circuit::{Circuit, with_circuit};
use super::plane::Tiling;
use crate::lattice::bits::{Automaton, Row};

/// A tile's row and its margins fill one word.
const MARGIN: usize = 8;
const SIDE: usize = 64 - 2 * MARGIN;

pub struct BitTiles(pub Level, pub Circuit);

impl Tiling for BitTiles {
    /// Cell `x` of a row is its bit `x`.
    type Tile = [u64; SIDE];

    fn side(&self) -> usize {
        SIDE
    }

    fn depth(&self) -> u64 {
        MARGIN as u64
    }

    fn blank(&self) -> Self::Tile {
        [0; SIDE]
    }

    fn put(&self, tile: &mut Self::Tile, [x, y]: [usize; 2], _: u8) {
        tile[y] |= 1 << x;
    }

    fn visit(&self, tile: &Self::Tile, mut each: impl FnMut([usize; 2], u8)) {
        for (y, &row) in tile.iter().enumerate() {
            super::board::ones(row).for_each(|x| each([x, y], 1));
        }
    }

    fn population(&self, tile: &Self::Tile) -> u64 {
        dispatch!(self.0, _ => tile.iter().map(|row| u64::from(row.count_ones())).sum())
    }

    fn advance(&self, around: [Option<&Self::Tile>; 9], generations: u64) -> Self::Tile {
        with_circuit!(
            &self.1,
            |automaton| dispatch!(self.0, simd => advance(simd, automaton, around, generations))
        )
    }

    fn reaches(&self, tile: &Self::Tile, way: [i64; 2]) -> bool {
        let [columns, rows] = way.map(|way| facing(way, SIDE, MARGIN));
        tile[rows].iter().fold(0, |all, row| all | row)
            & ((1 << columns.end) - (1 << columns.start))
            != 0
    }
}

#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    automaton: &impl Automaton,
    around: [Option<&[u64; SIDE]>; 9],
    generations: u64,
) -> [u64; SIDE] {
    // A spare row at each end. What they and the outer bits get wrong never reaches the middle.
    let mut rows = [0u64; 66];
    for (place, tile) in around.into_iter().enumerate() {
        let Some(tile) = tile else { continue };
        let first = 1 + [0, MARGIN, MARGIN + SIDE][place / 3];
        let from = &tile[facing(1 - place as i64 / 3, SIDE, MARGIN)];
        let [right, left] = [[SIDE - MARGIN, 0], [0, MARGIN], [0, MARGIN + SIDE]][place % 3];
        rows[first..].iter_mut().zip(from).for_each(|(row, from)| *row |= (from >> right) << left);
    }
    let (lanes, mut next) = (S::u64s::LEN, rows);
    let (mut rows, mut next) = (&mut rows, &mut next);
    for _ in 0..generations {
        for at in (1..65).step_by(lanes) {
            macro_rules! row {
                ($at:expr) => {{
                    let cells = S::u64s::from_slice(simd, &rows[$at..][..lanes]);
                    Row::<S>::of(cells << 1, cells, cells >> 1)
                }};
            }
            let cell = row!(at).between(row!(at - 1), row!(at + 1));
            automaton.update(simd, cell).store_slice(&mut next[at..][..lanes]);
        }
        std::mem::swap(&mut rows, &mut next);
    }
    std::array::from_fn(|y| (rows[1 + MARGIN + y] >> MARGIN) & ((1 << SIDE) - 1))
}

pub struct ByteTiles<'a>(pub Level, pub &'a LifeRule);

impl Tiling for ByteTiles<'_> {
    /// Row by row.
    type Tile = Box<[u8]>;

    fn side(&self) -> usize {
        (4 * self.1.neighbourhood().radius).next_multiple_of(32)
    }

    fn depth(&self) -> u64 {
        1
    }

    fn blank(&self) -> Self::Tile {
        vec![0; self.side().pow(2)].into()
    }

    fn put(&self, tile: &mut Self::Tile, [x, y]: [usize; 2], state: u8) {
        tile[y * self.side() + x] = state;
    }

    fn visit(&self, tile: &Self::Tile, mut each: impl FnMut([usize; 2], u8)) {
        for (y, row) in tile.chunks_exact(self.side()).enumerate() {
            row.iter()
                .enumerate()
                .filter(|(_, state)| **state > 0)
                .for_each(|(x, &state)| each([x, y], state));
        }
    }

    fn population(&self, tile: &Self::Tile) -> u64 {
        tile.iter().filter(|&&state| state > 0).count() as u64
    }

    fn advance(&self, around: [Option<&Self::Tile>; 9], _: u64) -> Self::Tile {
        let (side, radius) = (self.side(), self.1.neighbourhood().radius);
        let (stride, mut next) = (side + 2 * radius, self.blank());
        let mut padded = vec![0; stride * stride];
        for (place, tile) in around.into_iter().enumerate() {
            let Some(tile) = tile else { continue };
            let [left, top] = [place % 3, place / 3].map(|at| [0, radius, radius + side][at]);
            let [columns, rows] =
                [place % 3, place / 3].map(|at| facing(1 - at as i64, side, radius));
            for (to, y) in (top..).zip(rows) {
                padded[to * stride + left..][..columns.len()]
                    .copy_from_slice(&tile[y * side..][columns.clone()]);
            }
        }
        dispatch!(self.0, simd => self.1.apply(simd, &padded, stride, &mut next));
        next
    }

    fn reaches(&self, tile: &Self::Tile, way: [i64; 2]) -> bool {
        let side = self.side();
        let [columns, mut rows] = way.map(|way| facing(way, side, self.1.neighbourhood().radius));
        rows.any(|y| tile[y * side..][columns.clone()].iter().fold(0, |all, state| all | state) > 0)
    }
}

/// Along one axis, the cells of a tile that the next tile that way has in its margin.
#[inline(always)]
fn facing(way: i64, side: usize, margin: usize) -> Range<usize> {
    match way {
        -1 => 0..margin,
        0 => 0..side,
        _ => side - margin..side,
    }
}
