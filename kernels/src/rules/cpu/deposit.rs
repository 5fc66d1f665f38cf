//! Adds a pass's deposits to the grid, with a result that does not depend on their order.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::super::model::INK_UNIT;
use super::plane::{Layout, Plane};

/// Deposits that are looked at together.
const CHUNK: usize = 256;
/// Fewer deposits are not worth sharing out.
const MANY: usize = 1 << 14;

/// One deposit by every element.
pub struct Marks<'a> {
    /// The bits of each cell's place, counted from the grid's first.
    pub places: &'a Plane,
    pub units: &'a Plane,
    /// The first element's units stand for all.
    pub is_uniform: bool,
}

/// The elements that made the marks are laid out as `from`.
pub fn add(level: Level, plane: &mut Plane, [grid, from]: [&Layout; 2], all: &[Marks]) {
    let amounts = all.iter().flat_map(|marks| {
        let (rows, len) =
            if marks.is_uniform { (1, from.width.min(1)) } else { (from.height, from.width) };
        from.rows(marks.units).take(rows).map(move |row| &row[..len])
    });
    let is_even = dispatch!(level, _ => are_even(amounts));
    // Each thread owns some rows, and looks through all of the deposits for those that fall on them.
    let threads = if all.len() * from.len < MANY { 1 } else { rayon::current_num_threads() };
    let band = grid.height.div_ceil(threads) * grid.stride;
    let fill = |(index, cells): (usize, &mut [f32])| {
        let first = (index * band).wrapping_sub(grid.margin) as u32;
        if is_even {
            // Equal amounts give the same sum in any order.
            land(level, first, cells, from, all, |cell, units| *cell += units * (1.0 / INK_UNIT));
        } else {
            let mut totals = vec![0i64; cells.len()];
            land(level, first, &mut totals, from, all, |total, units| *total += units as i64);
            cells.iter_mut().zip(totals).for_each(|(cell, total)| *cell += total as f32 / INK_UNIT);
        }
        grid.fill_sides(cells);
    };
    plane[grid.origin..][..grid.height * grid.stride]
        .par_chunks_mut(band)
        .enumerate()
        .for_each(fill);
    grid.fill_ends(plane);
}

/// Adds the marks that fall on some cells, which start at place `first`.
fn land<T>(
    level: Level,
    first: u32,
    cells: &mut [T],
    from: &Layout,
    all: &[Marks],
    add: impl Fn(&mut T, f32),
) {
    let (len, within) = (cells.len() as u32, |place: &f32| place.to_bits().wrapping_sub(first));
    for marks in all {
        let same = [marks.units[from.index(0, 0)]; CHUNK];
        let chunks = |plane| from.rows(plane).flat_map(|row| row.chunks(CHUNK));
        for (places, units) in chunks(marks.places).zip(chunks(marks.units)) {
            if dispatch!(level, _ => places.iter().fold(u32::MAX, |least, place| least.min(within(place))))
                >= len
            {
                continue;
            }
            for (place, &units) in places.iter().zip(if marks.is_uniform { &same } else { units }) {
                if let Some(cell) = cells.get_mut(within(place) as usize) {
                    add(cell, units);
                }
            }
        }
    }
}

/// Whether all that are not 0 are the same.
#[inline(always)]
fn are_even<'a>(rows: impl Iterator<Item = &'a [f32]>) -> bool {
    let (mut amount, mut even) = (None, true);
    for row in rows {
        amount = amount.or_else(|| row.iter().copied().find(|&units| units != 0.0));
        let amount = amount.unwrap_or(0.0);
        for &units in row {
            even &= (units == amount) | (units == 0.0);
        }
    }
    even
}
