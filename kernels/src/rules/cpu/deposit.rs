//! Adds a pass's deposits to the grid, with a result that does not depend on their order.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::super::model::INK_UNIT;
use super::plane::{Layout, Plane};

/// Deposits that are looked at together.
pub const CHUNK: usize = super::machine::BATCH;
/// Fewer deposits are not worth sharing out.
const MANY: usize = 1 << 14;

/// One deposit by every element.
pub struct Marks<'a> {
    /// The bits of each cell's place, counted from the grid's first.
    pub places: &'a Plane,
    /// See [`note_spans`].
    pub spans: &'a Plane,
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
        if is_even {
            // Equal amounts give the same sum in any order.
            land(index * band, cells, [grid, from], all, |cell, units| {
                *cell += units * (1.0 / INK_UNIT)
            });
        } else {
            let mut totals = vec![0i64; cells.len()];
            land(index * band, &mut totals, [grid, from], all, |total, units| {
                *total += units as i64
            });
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

/// Gives `spans` two floats for each chunk of places: the bits of the least and of the greatest.
/// A thread then need not read those that another has made, which is slow where they share no cache.
#[inline(always)]
pub fn note_spans(places: &[f32], spans: &mut [f32]) {
    for (places, span) in places.as_chunks::<CHUNK>().0.iter().zip(spans.chunks_exact_mut(2)) {
        let places = places.iter().map(|place| place.to_bits());
        span[0] = f32::from_bits(places.clone().fold(u32::MAX, u32::min));
        span[1] = f32::from_bits(places.fold(0, u32::max));
    }
}

/// A row's elements, cut where each chunk ends.
fn chunks(layout: &Layout, y: usize) -> impl Iterator<Item = Range<usize>> {
    let (start, end) = (layout.index(0, y), layout.index(layout.width, y));
    let firsts = (start - (start - layout.origin) % CHUNK..end).step_by(CHUNK);
    firsts.map(move |first| first.max(start)..end.min(first + CHUNK))
}

/// Adds the marks that fall on some rows, which are `start` floats after the first.
fn land<T>(
    start: usize,
    cells: &mut [T],
    [&Layout { margin, .. }, from]: [&Layout; 2],
    all: &[Marks],
    add: impl Fn(&mut T, f32),
) {
    let within = |place: &f32| (place.to_bits() as usize + margin).wrapping_sub(start);
    for marks in all {
        let same = marks.units[from.index(0, 0)];
        for part in (0..from.height).flat_map(|y| chunks(from, y)) {
            let span = &marks.spans[(part.start - from.origin) / CHUNK * 2..];
            let [least, most] = [span[0], span[1]].map(|place| place.to_bits() as usize + margin);
            if most < start || least >= start + cells.len() {
                continue;
            }
            let places = &marks.places[part.clone()];
            let mut mark = |place, units| {
                cells.get_mut(within(place)).into_iter().for_each(|cell| add(cell, units))
            };
            if marks.is_uniform {
                let (groups, rest) = places.as_chunks::<8>();
                groups.iter().for_each(|group| group.iter().for_each(|place| mark(place, same)));
                rest.iter().for_each(|place| mark(place, same));
            } else {
                places
                    .iter()
                    .zip(&marks.units[part])
                    .for_each(|(place, &units)| mark(place, units));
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
