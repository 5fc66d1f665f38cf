//! The extent of a grid.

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

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} × {}", self.width, self.height)
    }
}
