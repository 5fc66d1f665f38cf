//! Whether one pattern is another, moved.

use std::collections::BTreeMap;

use crate::Size;
use crate::automata::Pattern;

/// The shortest `[dx, dy]` that moves every cell of `from` onto exactly those of `to`. On a torus
/// the move may cross an edge. An empty pattern has no position, so it gives `None`.
pub fn translation(from: &Pattern, to: &Pattern, torus: Option<Size>) -> Option<[i64; 2]> {
    let (before, after) = (from.cells(), to.cells());
    if before.is_empty() || before.len() != after.len() {
        return None;
    }
    let sides = torus.map(|size| [size.width() as i64, size.height() as i64]);
    let moved = |axis: usize, at: i64| sides.map_or(at, |sides| at.rem_euclid(sides[axis]));
    // A shift must carry the count of each column, and of each row, onto an equal one.
    let [across, down] = [0, 1].map(|axis| {
        let [before, after] = [before, after].map(|cells| {
            let mut counts = BTreeMap::new();
            cells.iter().for_each(|(at, _)| *counts.entry(at[axis]).or_insert(0u64) += 1);
            counts
        });
        let first = before.keys().next().copied().unwrap_or(0);
        let shortest = |shift: i64| {
            sides.map_or(shift, |sides| {
                moved(axis, shift + (sides[axis] - 1) / 2) - (sides[axis] - 1) / 2
            })
        };
        let carries = |shift: &i64| {
            before.iter().all(|(at, count)| after.get(&moved(axis, at + shift)) == Some(count))
        };
        after.keys().map(|at| shortest(at - first)).filter(carries).collect::<Vec<_>>()
    });
    let mut shifts: Vec<_> =
        across.iter().flat_map(|&dx| down.iter().map(move |&dy| [dx, dy])).collect();
    shifts.sort_by_key(|&[dx, dy]| (i128::from(dx).pow(2) + i128::from(dy).pow(2), -dx, -dy));
    shifts.into_iter().find(|&[dx, dy]| {
        before.iter().all(|&([x, y], state)| {
            let wanted = (moved(1, y + dy), moved(0, x + dx), state);
            after.binary_search_by_key(&wanted, |&([x, y], state)| (y, x, state)).is_ok()
        })
    })
}
