//! Cells as planes of bits. A word's bits are the slots of a line, and a vector's words are bands of
//! rows, so that even a small board fills the vector units.

use fearless_simd::{Level, dispatch, prelude::*};

use super::narrow::Narrow;
use super::{Lattice, Ring, Shape, Stencil};
use crate::Size;
use crate::automata::{Board, Edges};

/// A rule on the eight nearest neighbours, which treats x and y alike.
pub trait Logic<const PLANES: usize>: Sync {
    /// What it needs to know of some cells, and of those to their left and right.
    type Row<S: Simd>: Copy;

    fn row<S: Simd>(
        left: [S::u64s; PLANES],
        own: [S::u64s; PLANES],
        right: [S::u64s; PLANES],
    ) -> Self::Row<S>;

    /// The next state of the middle row.
    fn update<S: Simd>(&self, simd: S, rows: [Self::Row<S>; 3]) -> [S::u64s; PLANES];

    /// As [`Stencil::sweep`].
    fn sweep<S: Simd>(&self, simd: S, left: &mut [u64], middle: &[u64], right: &[u64]);
}

#[derive(Clone)]
pub struct Words<const PLANES: usize> {
    pub size: Size,
    edges: Edges,
    store: Store<PLANES>,
}

#[derive(Clone)]
enum Store<const PLANES: usize> {
    Tiled(Lattice),
    Narrow(Narrow<PLANES>),
}

impl<const PLANES: usize> Words<PLANES> {
    /// `word([line, plane, y])` is packed as in a [`Board`].
    pub fn new(
        level: Level,
        size: Size,
        edges: Edges,
        word: impl Fn([usize; 3]) -> u64 + Sync,
    ) -> Self {
        let store = if Narrow::<PLANES>::takes(size) {
            Store::Narrow(Narrow::new(level, size, word))
        } else {
            let (lines, bands) =
                (Board::lines_of(size), dispatch!(level, simd => word_count(simd)));
            let shape = Shape { lines, height: size.height(), planes: PLANES, bands, scalars: 1 };
            Store::Tiled(Lattice::new(level, shape, |place, into| into[0] = word(place)))
        };
        Self { size, edges, store }
    }

    /// Calls `each([line, plane, y], word)` for every word. Bits past the last cell may hold anything.
    #[inline(always)]
    pub fn visit(&self, mut each: impl FnMut([usize; 3], u64)) {
        match &self.store {
            Store::Tiled(lattice) => lattice.visit(|place, word| each(place, word[0])),
            Store::Narrow(narrow) => narrow.visit(each),
        }
    }

    /// How many cells' bits differ from those of an earlier or later state, or from 0.
    pub fn differences(&self, other: Option<&Self>) -> u64 {
        match (&self.store, other.map(|other| &other.store)) {
            (Store::Narrow(ours), None) => ours.differences(None),
            (Store::Narrow(ours), Some(Store::Narrow(theirs))) => ours.differences(Some(theirs)),
            (Store::Tiled(ours), None) => self.tiled_differences(ours, None),
            (Store::Tiled(ours), Some(Store::Tiled(theirs))) => {
                self.tiled_differences(ours, Some(theirs))
            }
            _ => unreachable!("stepping keeps the kind of store"),
        }
    }

    fn tiled_differences(&self, ours: &Lattice, theirs: Option<&Lattice>) -> u64 {
        let (masks, mut total) = (Board::masks(self.size), 0);
        for (index, tile) in ours.tiles.iter().enumerate() {
            let tile = bytemuck::cast_slice::<_, u64>(tile);
            let other = theirs.map(|theirs| bytemuck::cast_slice::<_, u64>(&theirs.tiles[index]));
            // Dispatched for the population-count instruction.
            dispatch!(ours.level, _simd => ours.layout.rows(
                index,
                #[inline(always)]
                |[line, _, y], at| if y < self.size.height() {
                    let differing = tile[at.start] ^ other.map_or(0, |other| other[at.start]);
                    total += u64::from((differing & masks[line]).count_ones());
                },
            ));
        }
        total
    }

    pub fn step(&self, logic: &impl Logic<PLANES>, count: u64) -> Self {
        let store = match &self.store {
            Store::Tiled(lattice) => {
                let seam = Seam::new(lattice.layout.shape, self.size, self.edges);
                Store::Tiled(lattice.step(&Joined { logic, seam }, count))
            }
            Store::Narrow(narrow) => Store::Narrow(narrow.step(logic, self.edges, count)),
        };
        Self { store, ..*self }
    }
}

pub(super) fn word_count<S: Simd>(_: S) -> usize {
    S::u64s::LEN
}

struct Joined<'a, L, const PLANES: usize> {
    logic: &'a L,
    seam: Seam,
}

impl<L: Logic<PLANES>, const PLANES: usize> Stencil for Joined<'_, L, PLANES> {
    type Scalar = u64;

    #[inline(always)]
    fn seam<S: Simd>(&self, simd: S, ring: &mut Ring<u64>) {
        self.seam.join(simd, ring);
    }

    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, left: &mut [u64], middle: &[u64], right: &[u64]) {
        self.logic.sweep(simd, left, middle, right);
    }
}

/// What joins the ends of a board's rows, or walls it in.
struct Seam {
    shape: Shape,
    edges: Edges,
    /// Where the last cell of a row is.
    last_line: usize,
    last_bit: u32,
}

impl Seam {
    fn new(shape: Shape, size: Size, edges: Edges) -> Self {
        let last = size.width() - 1;
        Self {
            shape,
            edges,
            last_line: last % shape.lines + 1,
            last_bit: (last / shape.lines) as u32,
        }
    }

    #[inline(always)]
    fn join<S: Simd>(&self, simd: S, ring: &mut Ring<u64>) {
        if self.edges == Edges::Wall {
            self.build_walls(ring);
        }
        let (lines, bit) = (self.shape.lines, self.last_bit);
        let wraps = S::u64s::splat(simd, u64::from(self.edges == Edges::Wrap));
        let others = S::u64s::splat(simd, !(1 << bit));
        ring.combine::<S, S::u64s>(
            simd,
            [lines + 1, 1],
            #[inline(always)]
            |_, first| first >> 1,
        );
        ring.combine::<S, S::u64s>(
            simd,
            [self.last_line + 1, 1],
            #[inline(always)]
            |beyond, first| (beyond & others) | ((first & wraps) << bit),
        );
        ring.combine::<S, S::u64s>(
            simd,
            [0, lines],
            #[inline(always)]
            |_, last| last << 1,
        );
        ring.combine::<S, S::u64s>(
            simd,
            [0, self.last_line],
            #[inline(always)]
            |before, last| before | ((last >> bit) & wraps),
        );
    }

    /// Kills the rows just above and below the board, wherever this tile holds them.
    fn build_walls(&self, ring: &mut Ring<u64>) {
        let Shape { lines, height, bands, .. } = self.shape;
        for band in 0..bands {
            for y in [-1, height as isize] {
                let position = y - (band * self.shape.length()) as isize;
                if ring.positions.contains(&position) {
                    let at = (position - ring.positions.start) as usize * bands + band;
                    (1..=lines).for_each(|line| ring.lines([line])[0][at] = 0);
                }
            }
        }
    }
}
