//! Cells of up to 16 states on a torus, as four planes of bits that are each laid out as Life's is.

use fearless_simd::{Level, prelude::*};

use super::words::{Logic, Words};
use crate::Size;
use crate::automata::{Board, Edges};

pub const PLANES: usize = 4;

/// The bits of a state, lowest first, for a vector of cells.
pub type Bits<S> = [<S as Simd>::u64s; PLANES];

pub trait PlaneAutomaton: Copy + Sync {
    fn update<S: Simd>(&self, simd: S, state: Bits<S>, around: [Bits<S>; 8]) -> Bits<S>;
}

#[derive(Clone)]
pub struct PlaneLattice(Words<PLANES>);

impl PlaneLattice {
    /// `cells` are row-major.
    pub fn new(level: Level, size: Size, cells: &[u8]) -> Self {
        let (width, lines) = (size.width(), Board::lines_of(size));
        Self(Words::new(level, size, Edges::Wrap, |[line, plane, y]| {
            let states = cells[y * width..][line..width].iter().step_by(lines);
            states.rev().fold(0, |word, state| word << 1 | u64::from(state >> plane & 1))
        }))
    }

    pub fn size(&self) -> Size {
        self.0.size
    }

    pub fn cells(&self) -> Vec<u8> {
        let (width, lines) = (self.size().width(), Board::lines_of(self.size()));
        let mut cells = vec![0; self.size().cells()];
        self.0.visit(|[line, plane, y], word| {
            let states = cells[y * width..][line..width].iter_mut().step_by(lines);
            states.zip(0..).for_each(|(state, bit)| *state |= ((word >> bit) as u8 & 1) << plane);
        });
        cells
    }

    pub fn step(&self, automaton: &impl PlaneAutomaton, count: u64) -> Self {
        Self(self.0.step(&Comparing(*automaton), count))
    }
}

struct Comparing<A>(A);

impl<A: PlaneAutomaton> Logic<PLANES> for Comparing<A> {
    type Row<S: Simd> = [Bits<S>; 3];

    #[inline(always)]
    fn row<S: Simd>(left: Bits<S>, own: Bits<S>, right: Bits<S>) -> [Bits<S>; 3] {
        [left, own, right]
    }

    #[inline(always)]
    fn update<S: Simd>(&self, simd: S, rows: [[Bits<S>; 3]; 3]) -> Bits<S> {
        let [[a, b, c], [d, own, e], [f, g, h]] = rows;
        self.0.update(simd, own, [a, b, c, d, e, f, g, h])
    }

    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, left: &mut [u64], middle: &[u64], right: &[u64]) {
        let (lanes, width) = (S::u64s::LEN, PLANES * S::u64s::LEN);
        macro_rules! read {
            ($line:expr, $position:expr) => {{
                let mut bits = [S::u64s::splat(simd, 0); PLANES];
                for (plane, bits) in bits.iter_mut().enumerate() {
                    *bits = S::u64s::from_slice(
                        simd,
                        &$line[$position * width + plane * lanes..][..lanes],
                    );
                }
                bits
            }};
        }
        // A copy, so that what it works out from its rule is not done again after each store.
        let automaton = self.0;
        // It is about to be written over, so it alone is kept.
        let mut above_left = read!(left, 0);
        for start in (0..middle.len() / width - 2).map(|position| position * width) {
            let (left, middle, right) = (
                &mut left[start..][..3 * width],
                &middle[start..][..3 * width],
                &right[start..][..3 * width],
            );
            let beside = read!(left, 1);
            let around = [
                above_left,
                beside,
                read!(left, 2),
                read!(middle, 0),
                read!(middle, 2),
                read!(right, 0),
                read!(right, 1),
                read!(right, 2),
            ];
            for (plane, bits) in
                automaton.update(simd, read!(middle, 1), around).into_iter().enumerate()
            {
                bits.store_slice(&mut left[width + plane * lanes..][..lanes]);
            }
            above_left = beside;
        }
    }
}
