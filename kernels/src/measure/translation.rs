//! Whether one board is another, moved.

use crate::automata::{Board, Edges};

/// The shortest `[dx, dy]` that moves every live cell of `from` onto exactly those of `to`. On a
/// torus the move may cross an edge. An empty board has no position, so it gives `None`.
pub fn translation(from: &Board, to: &Board, edges: Edges) -> Option<[i64; 2]> {
    let (before, after) = (profiles(from), profiles(to));
    let population = |profiles: &[Vec<u64>; 2]| profiles[0].iter().sum::<u64>();
    if population(&before) == 0 || population(&before) != population(&after) {
        return None;
    }
    let moved = |axis: usize, at: usize, shift: i64| {
        let (side, at) = (after[axis].len() as i64, at as i64 + shift);
        let wraps = edges == Edges::Wrap && from.size() == to.size();
        (wraps || (0..side).contains(&at)).then_some(at.rem_euclid(side) as usize)
    };
    // A shift must carry the count of each column, and of each row, onto an equal one.
    let [across, down] = [0, 1].map(|axis| {
        let occupied: Vec<_> =
            before[axis].iter().enumerate().filter(|(_, count)| **count > 0).collect();
        let carries = |&shift: &i64| {
            occupied.iter().all(|&(at, count)| {
                moved(axis, at, shift).is_some_and(|to| after[axis][to] == *count)
            })
        };
        (1 - before[axis].len() as i64..after[axis].len() as i64)
            .filter(carries)
            .collect::<Vec<_>>()
    });
    let mut shifts: Vec<_> =
        across.iter().flat_map(|&dx| down.iter().map(move |&dy| [dx, dy])).collect();
    shifts.sort_by_key(|&[dx, dy]| (dx * dx + dy * dy, -dx, -dy));
    shifts.into_iter().find(|&[dx, dy]| {
        from.live()
            .all(|[x, y]| moved(0, x, dx).zip(moved(1, y, dy)).is_some_and(|(x, y)| to.get(x, y)))
    })
}

/// The live cells in each column, and in each row.
fn profiles(board: &Board) -> [Vec<u64>; 2] {
    let (mut columns, mut rows) = (vec![0; board.size().width()], vec![0; board.size().height()]);
    board.live().for_each(|[x, y]| {
        columns[x] += 1;
        rows[y] += 1;
    });
    [columns, rows]
}
