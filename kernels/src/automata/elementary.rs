//! Wolfram's elementary automata (1983): a ring of cells, each of which sees itself and two others.
//!
//! Read the three as a number from 0 to 7, the left one first. That bit of the rule is the next state.

use fearless_simd::dispatch;

use super::States;
use crate::draw::{DARK, LIGHT, Picture};
use crate::fields::Field;
use crate::{Error, Result, Simulation, Size};

/// The default picture shows at most this many generations.
const MAX_ROWS: usize = 1024;

#[derive(Clone)]
pub struct Elementary {
    rule: u8,
    cells: Vec<u8>,
    steps: u64,
}

impl Elementary {
    /// `cells` is one row of 0s and 1s.
    pub fn new(rule: u8, cells: &Field) -> Result<Self> {
        if cells.size().height() != 1 {
            return Err(Error::new("cells", format!("must be one row, but is {}", cells.size())));
        }
        Ok(Self { rule, cells: States::from_field(cells, 2)?.cells().into(), steps: 0 })
    }

    pub fn at_age(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    pub fn rule(&self) -> u8 {
        self.rule
    }

    pub fn population(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell == 1).count()
    }

    /// This generation and those that follow, one to a row.
    pub fn diagram(&self, generations: usize) -> Result<States> {
        let mut diagram = States::empty(Size::new(self.cells.len(), generations)?)?;
        let mut rows = diagram.cells_mut().chunks_exact_mut(self.cells.len());
        let first = rows.next().expect("a size is never 0");
        first.copy_from_slice(&self.cells);
        rows.fold(first, |before, row| {
            self.advance(before, row);
            row
        });
        Ok(diagram)
    }

    fn advance(&self, cells: &[u8], next: &mut [u8]) {
        let (rule, count) = (self.rule, cells.len());
        if let [_, inner @ .., _] = next {
            let threes = cells.iter().zip(&cells[1..]).zip(&cells[2..]);
            dispatch!(crate::simd::level(), _ => for (next, ((&left, &own), &right)) in inner.iter_mut().zip(threes) {
                *next = update(rule, left, own, right);
            });
        }
        for end in [0, count - 1] {
            next[end] = update(
                rule,
                cells[(end + count - 1) % count],
                cells[end],
                cells[(end + 1) % count],
            );
        }
    }
}

/// Each cell keeps half of the rule's bits. That vectorises, where a shift by their number does not.
#[inline(always)]
fn update(rule: u8, left: u8, own: u8, right: u8) -> u8 {
    let half = |cell: u8, if_alive: u8| if_alive ^ cell.wrapping_sub(1);
    (rule & half(left, 0xf0) & half(own, 0xcc) & half(right, 0xaa)).min(1)
}

impl Simulation for Elementary {
    fn step(&self, count: u64) -> Result<Self> {
        let (mut cells, mut next) = (self.cells.clone(), self.cells.clone());
        for _ in 0..count {
            self.advance(&cells, &mut next);
            std::mem::swap(&mut cells, &mut next);
        }
        Ok(Self { rule: self.rule, cells, steps: self.steps + count })
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok((self.rule, &self.cells) == (other.rule, &other.cells))
    }

    /// The generations to come, for as long as news from the middle takes to reach the ends.
    fn picture(&self) -> Result<Picture> {
        let diagram = self.diagram((self.cells.len() / 2).clamp(1, MAX_ROWS))?;
        Ok(diagram.picture(vec![DARK, LIGHT], Some("time runs down".into())))
    }
}
