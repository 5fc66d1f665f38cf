//! Two-state cells, one to a bit, under a rule that counts their neighbours.

use fearless_simd::{Level, prelude::*};

use super::words::{Logic, Words};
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
pub struct BitLattice(Words<1>);

impl BitLattice {
    pub fn new(level: Level, board: &Board, edges: Edges) -> Self {
        Self(Words::new(level, board.size(), edges, |[line, _, y]| board.word(line, y)))
    }

    pub fn board(&self) -> Board {
        let (size, height) = (self.0.size, self.0.size.height());
        let mut words = vec![0; Board::lines_of(size) * height];
        self.0.visit(|[line, _, y], word| words[line * height + y] = word);
        Board::from_words(size, words)
    }

    pub fn population(&self) -> u64 {
        self.0.differences(None)
    }

    /// How many cells differ from those of a state that it has been stepped to.
    pub fn changes(&self, later: &Self) -> u64 {
        self.0.differences(Some(&later.0))
    }

    pub fn step(&self, automaton: &impl Automaton, count: u64) -> Self {
        Self(self.0.step(&Counting(automaton), count))
    }
}

struct Counting<'a, A>(&'a A);

impl<A: Automaton> Logic<1> for Counting<'_, A> {
    type Row<S: Simd> = Row<S>;

    #[inline(always)]
    fn row<S: Simd>([left]: [S::u64s; 1], [own]: [S::u64s; 1], [right]: [S::u64s; 1]) -> Row<S> {
        Row::of(left, own, right)
    }

    #[inline(always)]
    fn update<S: Simd>(&self, simd: S, [above, level, below]: [Row<S>; 3]) -> [S::u64s; 1] {
        [self.0.update(simd, level.between(above, below))]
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
            self.update(simd, [above, level, below])[0].store_slice(out);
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
