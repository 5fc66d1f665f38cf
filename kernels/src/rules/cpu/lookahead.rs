//! Brings a large grid into the cache just ahead of particles that are sorted by row.
//!
//! Their reads are too scattered for the CPU to foresee, and too far apart in the code to overlap.
//! One plain run along the rows costs far less than those waits.

use super::super::scalar;
use super::plane::Layout;

/// How many rows a particle may be from its place in the order, with what it reaches.
const SPREAD: usize = 24;
/// Floats in a cache line.
const LINE: usize = 16;

/// The first row that has not been read.
#[derive(Default)]
pub struct Lookahead(usize);

impl Lookahead {
    /// `tables` start at the grid's first cell, and `ys` are those of the particles that come next.
    pub fn advance(&mut self, grid: &Layout, tables: &[&[f32]], ys: &[f32]) {
        // Past this, more lines would be brought in than the particles could read.
        let most = 4 * ys.len() * LINE / grid.stride;
        let mut some =
            [0, 1, 2, 3, 4].map(|fifth| scalar::index(ys[fifth * ys.len() / 5], grid.height));
        some.sort_unstable();
        let end = (some[2] + SPREAD).min(grid.height - 1);
        let start = self.0.max(end.saturating_sub(most)).min(end);
        for table in tables {
            let lines = table[start * grid.stride..end * grid.stride].iter().step_by(LINE);
            std::hint::black_box(lines.fold(0, |all, cell| all | cell.to_bits()));
        }
        if end > self.0 || end + 4 * SPREAD < self.0 {
            self.0 = end;
        }
    }
}
