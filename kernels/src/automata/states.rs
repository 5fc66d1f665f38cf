//! A rectangle of cells, a byte to each, with no rule attached.

use std::borrow::Cow;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::Edges;
use crate::draw::{Picture, Rgb};
use crate::fields::Field;
use crate::{Result, Size};

/// Cells to a thread's share of a step.
const GRAIN: usize = 1 << 14;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct States {
    size: Size,
    cells: Vec<u8>,
}

impl States {
    /// Every value must be a whole number under `states`.
    pub fn from_field(field: &Field, states: usize) -> Result<Self> {
        let wanted = if states == 2 {
            "0 or 1".into()
        } else {
            format!("a whole number from 0 to {}", states - 1)
        };
        field.require("cells", &wanted, |value| {
            value.fract() == 0.0 && (0.0..states as f32).contains(&value)
        })?;
        Ok(Self::of(field.size(), field.values().iter().map(|&value| value as u8).collect()))
    }

    /// Stepping holds four copies.
    pub(super) fn empty(size: Size) -> Result<Self> {
        Ok(Self::of(size, vec![0; size.fits(4.0)?.cells()]))
    }

    pub(crate) fn of(size: Size, cells: Vec<u8>) -> Self {
        Self { size, cells }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Row by row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    pub(super) fn cells_mut(&mut self) -> &mut [u8] {
        &mut self.cells
    }

    /// The place and state of each cell that is not 0.
    pub fn live(&self) -> impl Iterator<Item = ([i64; 2], u8)> {
        let rows = (0..).zip(self.cells.chunks_exact(self.size.width()));
        rows.flat_map(|(y, row)| {
            (0..).zip(row).filter(|(_, state)| **state > 0).map(move |(x, &state)| ([x, y], state))
        })
    }

    /// How many cells differ from those of another of the same size.
    pub(super) fn changes(&self, other: &Self, level: Level) -> u64 {
        // A byte can count a part, which keeps the sum in vectors.
        let parts = self.cells.chunks(224).zip(other.cells.chunks(224));
        dispatch!(level, _ => {
            let mut total = 0;
            for (ours, theirs) in parts {
                total += u64::from(ours.iter().zip(theirs).fold(0u8, |sum, (a, b)| sum.wrapping_add(u8::from(a != b))));
            }
            total
        })
    }

    pub fn field(&self) -> Result<Field> {
        Field::new(self.size.fits(4.0)?, self.cells.iter().map(|&state| state.into()).collect())
    }

    pub(super) fn picture(self, palette: Vec<Rgb>, legend: Option<String>) -> Picture {
        Picture { legend, ..Picture::indexed(self.size, palette, self.cells) }
    }

    /// A later generation, under a rule that treats x and y alike. `band` is given some rows with
    /// `radius` more cells on every side, the length of one of those rows, and the cells to fill.
    pub(super) fn step(
        &self,
        radius: usize,
        edges: Edges,
        count: u64,
        band: impl Fn(&[u8], usize, &mut [u8]) + Sync,
    ) -> Self {
        let next = |cells: Cow<[u8]>, _| {
            Self::generation(self.size.flat(), &cells, radius, edges, &band).into()
        };
        let later = (0..count).fold(self.size.lay_flat(&self.cells), next);
        Self::of(self.size, self.size.stand_up(later.into_owned()))
    }

    fn generation(
        size: Size,
        now: &[u8],
        radius: usize,
        edges: Edges,
        band: &(impl Fn(&[u8], usize, &mut [u8]) + Sync),
    ) -> Vec<u8> {
        let (width, height) = (size.width(), size.height());
        let (stride, rows) = (width + 2 * radius, GRAIN.div_ceil(width).max(8 * radius));
        let mut next = vec![0; now.len()];
        let fill = |(index, cells): (usize, &mut [u8])| {
            let mut padded = vec![0; (cells.len() / width + 2 * radius) * stride];
            let sources = (0..height).cycle().skip((index * rows + radius * (height - 1)) % height);
            for ((y, from), row) in
                (index * rows..).zip(sources).zip(padded.chunks_exact_mut(stride))
            {
                if edges == Edges::Wrap || (radius..radius + height).contains(&y) {
                    row[radius..][..width].copy_from_slice(&now[from * width..][..width]);
                }
            }
            // From the inside out, so that a margin wider than the board repeats it.
            for step in (0..radius).filter(|_| edges == Edges::Wrap) {
                let (left, right) = (radius - 1 - step, radius + width + step);
                for row in padded.chunks_exact_mut(stride) {
                    (row[left], row[right]) = (row[left + width], row[right - width]);
                }
            }
            band(&padded, stride, cells);
        };
        if rows >= height {
            fill((0, &mut next));
        } else {
            next.par_chunks_mut(rows * width).enumerate().for_each(fill);
        }
        next
    }
}

#[cfg(test)]
impl States {
    /// One generation by a plain loop. `next` is given a cell and its neighbours.
    pub(super) fn plain_step(
        &self,
        offsets: &[[i64; 2]],
        edges: Edges,
        next: impl Fn(u8, Vec<u8>) -> u8,
    ) -> Self {
        let (width, height) = (self.size.width() as i64, self.size.height() as i64);
        let at = |x: i64, y: i64| {
            let inside =
                edges == Edges::Wrap || ((0..width).contains(&x) && (0..height).contains(&y));
            inside
                .then(|| self.cells[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize])
        };
        let cell = |index: i64| {
            let around =
                offsets.iter().filter_map(|[dx, dy]| at(index % width + dx, index / width + dy));
            next(self.cells[index as usize], around.collect())
        };
        Self::of(self.size, (0..width * height).map(cell).collect())
    }
}
