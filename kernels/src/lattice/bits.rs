//! Two-state cells, one to a bit. A word's bits are the slots of a line, and a vector's words are
//! bands of rows, so that even a board 64 cells wide fills the vector units.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Lattice, Ring, Shape, Stencil};
use crate::Size;
use crate::automata::{Board, Edges};

/// A count from 0 to 3 in each bit position.
#[derive(Clone, Copy)]
pub struct Count<W> {
    pub ones: W,
    pub twos: W,
}

/// What an automaton sees: the cell, and its live neighbours in each of three rows.
pub struct Moore<W> {
    pub alive: W,
    pub above: Count<W>,
    pub beside: Count<W>,
    pub below: Count<W>,
}

pub trait Automaton: Sync {
    fn update<S: Simd>(&self, simd: S, cell: Moore<S::u64s>) -> S::u64s;
}

/// Adds three bits in each position.
#[inline(always)]
pub fn add<S: Simd>(a: S::u64s, b: S::u64s, c: S::u64s) -> Count<S::u64s> {
    Count { ones: a ^ b ^ c, twos: (a & b) | ((a ^ b) & c) }
}

#[derive(Clone)]
pub struct BitLattice {
    size: Size,
    edges: Edges,
    lattice: Lattice,
}

impl BitLattice {
    pub fn new(level: Level, board: &Board, edges: Edges) -> Self {
        let size = board.size();
        let bands = dispatch!(level, simd => word_count(simd));
        let shape =
            Shape { lines: board.lines(), height: size.height(), planes: 1, bands, scalars: 1 };
        let lattice =
            Lattice::new(level, shape, |[line, _, y], word| word[0] = board.word(line, y));
        Self { size, edges, lattice }
    }

    pub fn board(&self) -> Board {
        let Shape { lines, height, .. } = self.lattice.layout.shape;
        let mut words = vec![0; lines * height];
        self.lattice.visit(|[line, _, y], word| words[line * height + y] = word[0]);
        Board::from_words(self.size, words)
    }

    pub fn population(&self) -> u64 {
        let masks = Board::masks(self.size);
        let mut total = 0;
        // Dispatched for the population-count instruction.
        dispatch!(self.lattice.level, _simd => self.lattice.visit(
            #[inline(always)]
            |[line, ..], word: &[u64]| total += u64::from((word[0] & masks[line]).count_ones()),
        ));
        total
    }

    pub fn step(&self, automaton: &impl Automaton, count: u64) -> Self {
        let stencil = Counting {
            automaton,
            seam: Seam::new(self.lattice.layout.shape, self.size, self.edges),
        };
        Self { lattice: self.lattice.step(&stencil, count), ..*self }
    }
}

pub(super) fn word_count<S: Simd>(_: S) -> usize {
    S::u64s::LEN
}

struct Counting<'a, A> {
    automaton: &'a A,
    seam: Seam,
}

/// What joins the ends of a board's rows, or walls it in.
pub(super) struct Seam {
    shape: Shape,
    edges: Edges,
    /// Where the last cell of a row is.
    last_line: usize,
    last_bit: u32,
}

/// Runs `$body` on each position of some lines, with each name bound to that line's vector.
macro_rules! zip_vectors {
    ($simd:ident, [$($out:ident),+] = |$source:ident| $body:expr) => {{
        let lanes = S::u64s::LEN;
        $(let $out = &mut $out[..$source.len()];)+
        for at in (0..$source.len() / lanes).map(|i| i * lanes..(i + 1) * lanes) {
            let results = {
                let $source = S::u64s::from_slice($simd, &$source[at.clone()]);
                $(#[allow(unused_variables)] let $out = S::u64s::from_slice($simd, &$out[at.clone()]);)+
                $body
            };
            for (result, out) in results.into_iter().zip([$(&mut *$out),+]) {
                result.store_slice(&mut out[at.clone()]);
            }
        }
    }};
}

impl Seam {
    pub fn new(shape: Shape, size: Size, edges: Edges) -> Self {
        let last = size.width() - 1;
        Self {
            shape,
            edges,
            last_line: last % shape.lines + 1,
            last_bit: (last / shape.lines) as u32,
        }
    }

    #[inline(always)]
    pub fn join<S: Simd>(&self, simd: S, ring: &mut Ring<u64>) {
        if self.edges == Edges::Wall {
            self.build_walls(ring);
        }
        let (lines, bit) = (self.shape.lines, self.last_bit);
        let wraps = S::u64s::splat(simd, u64::from(self.edges == Edges::Wrap));
        let others = S::u64s::splat(simd, !(1 << bit));
        if lines == 1 {
            let [before, after, only] = ring.lines([0, 2, 1]);
            zip_vectors!(
                simd,
                [before, after] = |only| [
                    (only << 1) | ((only >> bit) & wraps),
                    ((only >> 1) & others) | ((only & wraps) << bit),
                ]
            );
            return;
        }
        let [after, first] = ring.lines([lines + 1, 1]);
        zip_vectors!(simd, [after] = |first| [first >> 1]);
        let [beyond, first] = ring.lines([self.last_line + 1, 1]);
        zip_vectors!(simd, [beyond] = |first| [(beyond & others) | ((first & wraps) << bit)]);
        let [before, last] = ring.lines([0, lines]);
        zip_vectors!(simd, [before] = |last| [last << 1]);
        let [before, last] = ring.lines([0, self.last_line]);
        zip_vectors!(simd, [before] = |last| [before | ((last >> bit) & wraps)]);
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

impl<A: Automaton> Stencil for Counting<'_, A> {
    type Scalar = u64;

    #[inline(always)]
    fn seam<S: Simd>(&self, simd: S, ring: &mut Ring<u64>) {
        self.seam.join(simd, ring);
    }

    /// Each row's count serves the rows above and below it too.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, left: &mut [u64], middle: &[u64], right: &[u64]) {
        let lanes = S::u64s::LEN;
        let mut positions = left
            .chunks_exact_mut(lanes)
            .zip(middle.chunks_exact(lanes))
            .zip(right.chunks_exact(lanes));
        let (Some(((l0, m0), r0)), Some(((mut out, m1), r1))) =
            (positions.next(), positions.next())
        else {
            return;
        };
        let (mut above, mut level) = (Row::read(simd, l0, m0, r0), Row::read(simd, out, m1, r1));
        for ((l, m), r) in positions {
            let below = Row::read(simd, l, m, r);
            self.automaton.update(simd, level.between(above, below)).store_slice(out);
            (out, above, level) = (l, level, below);
        }
    }
}

/// Some cells, with the counts that their own row gives.
#[derive(Clone, Copy)]
pub struct Row<S: Simd> {
    alive: S::u64s,
    beside: Count<S::u64s>,
    all: Count<S::u64s>,
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    fn read(simd: S, left: &[u64], middle: &[u64], right: &[u64]) -> Self {
        let [left, alive, right] = [
            S::u64s::from_slice(simd, left),
            S::u64s::from_slice(simd, middle),
            S::u64s::from_slice(simd, right),
        ];
        Self::of(left, alive, right)
    }

    #[inline(always)]
    pub fn between(self, above: Self, below: Self) -> Moore<S::u64s> {
        Moore { alive: self.alive, above: above.all, beside: self.beside, below: below.all }
    }

    #[inline(always)]
    pub fn of(left: S::u64s, alive: S::u64s, right: S::u64s) -> Self {
        let beside = Count { ones: left ^ right, twos: left & right };
        Self { alive, beside, all: add::<S>(left, right, alive) }
    }
}
