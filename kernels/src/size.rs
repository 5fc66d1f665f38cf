//! The extent of a grid.

use std::borrow::Cow;

use crate::{Error, Result, memory};

/// A width and a height whose product fits in a `usize`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Size {
    width: usize,
    height: usize,
}

impl Size {
    pub const MAX_SIDE: usize = i32::MAX as usize;

    pub fn new(width: usize, height: usize) -> Result<Self> {
        if [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Ok(Self { width, height });
        }
        let most = Self::MAX_SIDE;
        Err(Error::new("size", format!("must be 1 to {most} a side, but is {width} × {height}")))
    }

    /// One row, such as a value for each particle. It is the only size that may be empty.
    pub fn row(width: usize) -> Self {
        Self { width, height: 1 }
    }

    pub fn square(side: usize) -> Result<Self> {
        Self::new(side, side)
    }

    pub fn width(self) -> usize {
        self.width
    }

    pub fn height(self) -> usize {
        self.height
    }

    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// Refuses a grid that would pass the memory limit at `bytes_per_cell`.
    pub fn fits(self, bytes_per_cell: f64) -> Result<Self> {
        memory::ensure("size", &self, self.cells() as f64 * bytes_per_cell).map(|()| self)
    }
}

/// Rows of a few cells waste most of each vector, so a tall, thin grid is worked on with x and y swapped.
impl Size {
    pub(crate) fn is_slender(self) -> bool {
        (1..24).contains(&self.width) && self.height >= 4 * self.width
    }

    pub(crate) fn flat(self) -> Self {
        if self.is_slender() { Self { width: self.height, height: self.width } } else { self }
    }

    /// From row-major cells of this size to those of [`Self::flat`].
    pub(crate) fn lay_flat<T: Copy>(self, cells: &[T]) -> Cow<'_, [T]> {
        if self.is_slender() { self.transposed(cells).into() } else { cells.into() }
    }

    /// The other way.
    pub(crate) fn stand_up<T: Copy>(self, cells: Vec<T>) -> Vec<T> {
        if self.is_slender() { self.flat().transposed(&cells) } else { cells }
    }

    fn transposed<T: Copy>(self, cells: &[T]) -> Vec<T> {
        let mut turned = cells.to_vec();
        if self.width < self.height {
            for (x, column) in turned.chunks_exact_mut(self.height).enumerate() {
                let rows = cells.chunks_exact(self.width);
                column.iter_mut().zip(rows).for_each(|(cell, row)| *cell = row[x]);
            }
        } else {
            for (y, row) in cells.chunks_exact(self.width).enumerate() {
                let columns = turned.chunks_exact_mut(self.height);
                columns.zip(row).for_each(|(column, cell)| column[y] = *cell);
            }
        }
        turned
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} × {}", self.width, self.height)
    }
}
