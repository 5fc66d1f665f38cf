//! A rectangle of live and dead cells, with no rule attached.

use rayon::prelude::*;

use crate::fields::Field;
use crate::random::SplitMix;
use crate::{Error, Result, Size, memory};

/// Cells are packed as the lattice steps them: with `n` lines, cell `x` is bit `x / n` of a word in
/// line `x % n`. Bits past the last cell are 0.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    words: Vec<u64>,
}

impl Board {
    /// Cell `i`, counted row by row, is alive if draw `i` of the seed's stream is under `density`.
    pub fn soup(size: Size, density: f64, seed: u64) -> Result<Self> {
        Error::unless_within("density", density, 0.0, 1.0)?;
        Self::from_fn(size, |index| f64::from(SplitMix::unit_at(seed, index as u64)) < density)
    }

    /// Every value must be 0 or 1.
    pub fn from_field(cells: &Field) -> Result<Self> {
        let values = cells.values();
        cells.require("cells", "0 or 1", |value| value == 0.0 || value == 1.0)?;
        Self::from_fn(cells.size(), |index| values[index] == 1.0)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The `[x, y]` of each live cell, in no useful order.
    pub fn live(&self) -> impl Iterator<Item = [usize; 2]> {
        let lines = self.lines();
        self.words.chunks_exact(self.size.height()).enumerate().flat_map(move |(line, words)| {
            words
                .iter()
                .enumerate()
                .flat_map(move |(y, &word)| ones(word).map(move |bit| [bit * lines + line, y]))
        })
    }

    pub(super) fn from_cells(
        size: Size,
        live: impl IntoIterator<Item = [usize; 2]>,
    ) -> Result<Self> {
        let mut board = Self::empty(Self::fitting(size)?);
        let lines = board.lines();
        for [x, y] in live {
            board.words[x % lines * size.height() + y] |= 1 << (x / lines);
        }
        Ok(board)
    }

    fn empty(size: Size) -> Self {
        Self { size, words: vec![0; Self::lines_of(size) * size.height()] }
    }

    fn lines(&self) -> usize {
        Self::lines_of(self.size)
    }

    pub(crate) fn lines_of(size: Size) -> usize {
        size.width().div_ceil(64)
    }

    /// The bits of each line's words that are cells.
    pub(crate) fn masks(size: Size) -> Vec<u64> {
        let lines = Self::lines_of(size);
        (0..lines).map(|line| u64::MAX >> (64 - (size.width() - line).div_ceil(lines))).collect()
    }

    pub(crate) fn word(&self, line: usize, y: usize) -> u64 {
        self.words[line * self.size.height() + y]
    }

    /// A board from words whose spare bits may hold anything.
    pub(crate) fn from_words(size: Size, mut words: Vec<u64>) -> Self {
        for (line, mask) in words.chunks_exact_mut(size.height()).zip(Self::masks(size)) {
            line.iter_mut().for_each(|word| *word &= mask);
        }
        Self { size, words }
    }

    fn from_fn(size: Size, alive: impl Fn(usize) -> bool + Sync) -> Result<Self> {
        let mut board = Self::empty(Self::fitting(size)?);
        let (width, lines) = (size.width(), board.lines());
        board.words.par_iter_mut().enumerate().with_min_len(1024).for_each(|(index, word)| {
            let (line, y) = (index / size.height(), index % size.height());
            for (bit, x) in (line..width).step_by(lines).enumerate() {
                *word |= u64::from(alive(y * width + x)) << bit;
            }
        });
        Ok(board)
    }

    /// Stepping holds two copies and their ghosts, each with two lines of seam.
    fn fitting(size: Size) -> Result<Size> {
        let words = (Self::lines_of(size) + 2) as f64 * size.height() as f64;
        memory::ensure("size", &size, 3.0 * 8.0 * words).map(|()| size)
    }
}

/// The places of a word's set bits.
pub(crate) fn ones(word: u64) -> impl Iterator<Item = usize> {
    let nonzero = |word: u64| (word != 0).then_some(word);
    std::iter::successors(nonzero(word), move |rest| nonzero(rest & (rest - 1)))
        .map(|rest| rest.trailing_zeros() as usize)
}
