//! Cells of up to 256 states on a torus, each of which sees its eight neighbours.

use fearless_simd::prelude::*;

use super::slots::{SlotLattice, Sweep};

pub type ByteLattice = SlotLattice<u8, 1>;

pub trait ByteAutomaton: Copy + Sync {
    fn update<S: Simd>(&self, simd: S, state: S::u8s, around: [S::u8s; 8]) -> S::u8s;
}

impl ByteLattice {
    pub fn step_bytes(&self, automaton: &impl ByteAutomaton, count: u64) -> Self {
        self.swept(*automaton, count)
    }
}

impl<A: ByteAutomaton> Sweep<u8> for A {
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, left: &mut [u8], middle: &[u8], right: &[u8]) {
        let (lanes, automaton) = (S::u8s::LEN, *self);
        let mut positions = left
            .chunks_exact_mut(lanes)
            .zip(middle.chunks_exact(lanes))
            .zip(right.chunks_exact(lanes));
        macro_rules! read {
            ($($line:expr),+) => { [$(S::u8s::from_slice(simd, $line)),+] };
        }
        let (Some(((l0, m0), r0)), Some(((mut out, m1), r1))) =
            (positions.next(), positions.next())
        else {
            return;
        };
        let (mut above, mut level) = (read!(l0, m0, r0), read!(out, m1, r1));
        for ((l, m), r) in positions {
            let below = read!(l, m, r);
            let around =
                [above[0], above[1], above[2], level[0], level[2], below[0], below[1], below[2]];
            automaton.update(simd, level[1], around).store_slice(out);
            (out, above, level) = (l, level, below);
        }
    }
}
