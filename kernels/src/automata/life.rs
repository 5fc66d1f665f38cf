//! Conway's Game of Life (1970), and the other rules that count a cell's eight neighbours.
//!
//! The update is a logic circuit, so one instruction works on a whole vector of cells.

use fearless_simd::{Level, prelude::*};

use super::{Board, Edges, LifeRule};
use crate::draw::Picture;
use crate::lattice::bits::{Automaton, BitLattice, Moore, add};
use crate::measure::{self, Cycle};
use crate::{Result, Simulation, Size};

#[derive(Clone)]
pub struct Life {
    rule: LifeRule,
    cells: BitLattice,
    steps: u64,
}

impl Life {
    pub fn new(board: &Board, rule: LifeRule, edges: Edges) -> Self {
        Self { rule, cells: BitLattice::new(Level::new(), board, edges), steps: 0 }
    }

    /// The same cells, at the same age, under another rule.
    pub fn with_rule(&self, rule: LifeRule) -> Self {
        Self { rule, ..self.clone() }
    }

    /// The same rule and age, on another board.
    pub fn with_board(&self, board: &Board, edges: Edges) -> Self {
        Self { steps: self.steps, ..Self::new(board, self.rule, edges) }
    }

    /// As [`Simulation::step`], which for Life cannot fail.
    #[must_use]
    pub fn step(&self, count: u64) -> Self {
        let cells = match self.rule {
            LifeRule::CONWAY => self.cells.step(&Conway, count),
            rule => self.cells.step(&Polynomial::new(rule), count),
        };
        Self { rule: self.rule, cells, steps: self.steps + count }
    }

    pub fn rule(&self) -> LifeRule {
        self.rule
    }

    pub fn edges(&self) -> Edges {
        self.cells.edges()
    }

    pub fn size(&self) -> Size {
        self.cells.size()
    }

    pub fn board(&self) -> Board {
        self.cells.board()
    }

    pub fn population(&self) -> u64 {
        self.cells.population()
    }

    /// The shortest shift that turns these cells into exactly those of `later`.
    pub fn translation(&self, later: &Self) -> Option<[i64; 2]> {
        measure::translation(&self.board(), &later.board(), self.edges())
    }

    /// The first exact repeat within `limit` generations.
    pub fn cycle(&self, limit: u64) -> Option<Cycle> {
        let cycle = measure::cycle(self, limit, Self::step, Self::board)?;
        Some(Cycle { start: self.steps + cycle.start, ..cycle })
    }
}

impl Simulation for Life {
    fn step(&self, count: u64) -> Result<Self> {
        Ok(Self::step(self, count))
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok((self.rule, self.edges()) == (other.rule, other.edges())
            && self.board() == other.board())
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn picture(&self) -> Result<Picture> {
        self.board().picture()
    }
}

struct Conway;

impl Automaton for Conway {
    /// The count is 2 or 3 when exactly one of four twos is set. 3 gives life, and 2 keeps it.
    #[inline(always)]
    fn update<S: Simd>(
        &self,
        _: S,
        Moore { alive, above, beside, below }: Moore<S::u64s>,
    ) -> S::u64s {
        let low = add::<S>(above.ones, below.ones, beside.ones);
        let odd = above.twos ^ below.twos ^ beside.twos ^ low.twos;
        let in_one_pair = (above.twos | below.twos) ^ (beside.twos | low.twos);
        odd & in_one_pair & (low.ones | alive)
    }
}

/// Any rule, as a polynomial modulo 2 in the cell and the bits of its count.
struct Polynomial {
    /// Bits 0 to 2 of an index stand for the count's, and bit 3 for the cell.
    terms: [u64; 16],
    /// How a count of 8 differs from 0, which has the same low bits: alone, and times the cell.
    eight: [u64; 2],
}

impl Polynomial {
    fn new(rule: LifeRule) -> Self {
        let word = |alive, count| if rule.next(alive, count) { u64::MAX } else { 0 };
        let mut terms: [u64; 16] = std::array::from_fn(|index| word(index >= 8, index % 8));
        for variable in [1, 2, 4, 8] {
            (0..16)
                .filter(|index| index & variable != 0)
                .for_each(|i| terms[i] ^= terms[i ^ variable]);
        }
        let [dead, alive] = [false, true].map(|alive| word(alive, 0) ^ word(alive, 8));
        Self { terms, eight: [dead, dead ^ alive] }
    }
}

impl Automaton for Polynomial {
    #[inline(always)]
    fn update<S: Simd>(
        &self,
        simd: S,
        Moore { alive, above, beside, below }: Moore<S::u64s>,
    ) -> S::u64s {
        let low = add::<S>(above.ones, below.ones, beside.ones);
        let high = add::<S>(above.twos, below.twos, beside.twos);
        let carry = low.twos & high.ones;
        let mut terms = [alive; 8];
        for (i, term) in terms.iter_mut().enumerate() {
            *term = S::u64s::splat(simd, self.terms[i]) ^ (alive & self.terms[i + 8]);
        }
        for (half, bit) in [(4, high.twos ^ carry), (2, low.twos ^ high.ones), (1, low.ones)] {
            for i in 0..half {
                terms[i] ^= bit & terms[i + half];
            }
        }
        terms[0] ^ (high.twos & carry & ((alive & self.eight[1]) ^ self.eight[0]))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lattice::on_every_engine;

    fn plain_loop(board: &Board, rule: LifeRule, edges: Edges, steps: u64) -> Board {
        let (width, height) = (board.size().width() as isize, board.size().height() as isize);
        let cells = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let mut grid: Vec<bool> = cells().map(|(x, y)| board.get(x as usize, y as usize)).collect();
        for _ in 0..steps {
            let at = |x: isize, y: isize| {
                let inside = (0..width).contains(&x) && (0..height).contains(&y);
                (inside || edges == Edges::Wrap)
                    && grid[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize]
            };
            let around =
                |x, y| (0..9).filter(|&i| i != 4 && at(x + i % 3 - 1, y + i / 3 - 1)).count();
            grid = cells().map(|(x, y)| rule.next(at(x, y), around(x, y))).collect();
        }
        let live =
            cells().zip(grid).filter(|cell| cell.1).map(|((x, y), _)| [x as usize, y as usize]);
        Board::from_cells(board.size(), live).unwrap()
    }

    fn agrees(size: Size, rule: LifeRule, edges: Edges, seed: u64, [first, second]: [u64; 2]) {
        let board = Board::soup(size, 0.45, seed).unwrap();
        let expected = plain_loop(&board, rule, edges, first + second);
        on_every_engine(|level| {
            let life = Life { rule, cells: BitLattice::new(level, &board, edges), steps: 0 };
            let later = life.step(first).step(second);
            assert!(later.board() == expected, "{size} {rule} {edges:?} {level:?}");
            assert_eq!(later.population(), expected.live().count() as u64);
            assert!(life.board() == board, "stepping wrote to the state that it read");
        });
    }

    #[test]
    fn awkward_and_tiled_sizes_equal_a_plain_loop() {
        let sizes = [
            (1, 1),
            (2, 2),
            (63, 63),
            (64, 64),
            (65, 65),
            (1000, 3),
            (3, 1000),
            (701, 907),
            (70, 9001),
        ];
        for (width, height) in sizes {
            for edges in [Edges::Wrap, Edges::Wall] {
                agrees(Size::new(width, height).unwrap(), LifeRule::CONWAY, edges, 1, [2, 19]);
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn any_rule_equals_a_plain_loop(
            (width, height) in (1..200usize, 1..50usize),
            rule in "B[0-8]{0,5}/S[0-8]{0,6}",
            edges in prop::sample::select(&[Edges::Wrap, Edges::Wall][..]),
            seed: u64,
            steps in [0..9u64, 0..9u64],
        ) {
            agrees(Size::new(width, height).unwrap(), rule.parse().unwrap(), edges, seed, steps);
        }
    }
}
