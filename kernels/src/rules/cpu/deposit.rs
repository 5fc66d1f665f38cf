//! Adds a pass's deposits to the grid, with a result that does not depend on their order.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::super::model::INK_UNIT;
use super::super::scalar;
use super::plane::{Layout, Plane};

/// Deposits whose cells are worked out at a time.
const CHUNK: usize = 1024;
/// Fewer deposits are not worth sharing out.
const MANY: usize = 1 << 14;

/// Each deposit is a column, a row and some whole units for every element of `from`.
pub fn add(level: Level, plane: &mut Plane, grid: &Layout, from: &Layout, deposits: &[&[Plane]]) {
    let runs: Vec<_> = deposits
        .iter()
        .flat_map(|parts| from.rows(&parts[0]).zip(from.rows(&parts[1])).zip(from.rows(&parts[2])))
        .collect();
    let amount = runs
        .iter()
        .flat_map(|(_, units)| *units)
        .copied()
        .find(|&units| units != 0.0)
        .unwrap_or(0.0);
    let is_even = dispatch!(level, _ => {
        runs.iter().all(|(_, units)| units.iter().fold(true, |even, &units| even & ((units == amount) | (units == 0.0))))
    });
    // Each thread owns some rows, and looks through all of the deposits for those that fall on them.
    let rows = grid.height.div_ceil(if deposits.len() * from.len < MANY {
        1
    } else {
        rayon::current_num_threads()
    });
    let band = |(index, cells): (usize, &mut [f32])| {
        let (first, mut places) = ((index * rows * grid.stride) as u32, [0u32; CHUNK]);
        let mut totals = vec![0i64; if is_even { 0 } else { cells.len() }];
        for &((xs, ys), units) in &runs {
            for ((xs, ys), units) in xs.chunks(CHUNK).zip(ys.chunks(CHUNK)).zip(units.chunks(CHUNK))
            {
                let nearest = dispatch!(level, _ => {
                    let mut nearest = u32::MAX;
                    for ((place, &x), &y) in places.iter_mut().zip(xs).zip(ys) {
                        let cell = scalar::place(y, grid.height) * grid.stride as u32 + scalar::place(x, grid.width) + grid.margin as u32;
                        *place = cell.wrapping_sub(first);
                        nearest = nearest.min(*place);
                    }
                    nearest
                });
                let (len, landing) = (cells.len(), places.iter().zip(units));
                let landing = landing
                    .map(|(&place, &units)| (place as usize, units))
                    .filter(|&(place, _)| place < len);
                match is_even {
                    _ if nearest as usize >= len => {}
                    // Equal amounts give the same sum in any order.
                    true => {
                        landing.for_each(|(place, units)| cells[place] += units * (1.0 / INK_UNIT))
                    }
                    false => landing.for_each(|(place, units)| totals[place] += units as i64),
                }
            }
        }
        cells.iter_mut().zip(totals).for_each(|(cell, total)| *cell += total as f32 / INK_UNIT);
        grid.fill_sides(cells);
    };
    plane[grid.origin..][..grid.height * grid.stride]
        .par_chunks_mut(rows * grid.stride)
        .enumerate()
        .for_each(band);
    grid.fill_ends(plane);
}
