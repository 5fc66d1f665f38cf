//! Iso-contours, by marching squares.

use rustc_hash::FxHashMap;

use super::{Lines, Polyline, Style};
use crate::Result;
use crate::fields::Field;

/// Where a field passes `level`, with cell `(x, y)`'s value at `(x + ½, y + ½)`. Each line has the
/// higher values on its right. One that meets an edge of the field ends there, and the rest are closed.
pub fn contours(field: &Field, level: f32) -> Result<Lines> {
    field.require("field", "finite", f32::is_finite)?;
    let (values, width, height) = (field.values(), field.size().width(), field.size().height());
    // A side is known by its first corner, and whether it runs down from that.
    let (mut next, mut starts) = (FxHashMap::default(), Vec::new());
    let above: Vec<_> = values.iter().map(|&value| u8::from(value > level)).collect();
    for at in (0..height - 1).flat_map(|y| y * width..(y * width + width).saturating_sub(1)) {
        let corners = [at, at + 1, at + width + 1, at + width].map(|corner| above[corner]);
        if corners != [corners[0]; 4] {
            let sides = [2 * at, 2 * (at + 1) + 1, 2 * (at + width), 2 * at + 1];
            for [from, to] in crossings(corners.map(|corner| corner == 1)) {
                next.insert(sides[from], sides[to]);
                starts.push(sides[from]);
            }
        }
    }
    let point = |side: usize| {
        let (at, is_down) = (side / 2, side % 2 == 1);
        let [first, second] =
            [at, at + if is_down { width } else { 1 }].map(|corner| f64::from(values[corner]));
        let (x, y, part) = (
            (at % width) as f64 + 0.5,
            (at / width) as f64 + 0.5,
            (f64::from(level) - first) / (second - first),
        );
        if is_down { [x, y + part, 0.0] } else { [x + part, y, 0.0] }
    };
    // Lines that begin at an edge go first, so that none is picked up half-way.
    let is_on_edge = |side: &usize| match (side / 2, side % 2 == 1) {
        (at, true) => [0, width - 1].contains(&(at % width)),
        (at, false) => [0, height - 1].contains(&(at / width)),
    };
    let mut lines = Vec::new();
    for start in starts.iter().copied().filter(is_on_edge).chain(starts.iter().copied()) {
        let mut sides: Vec<_> =
            std::iter::successors(Some(start), |side| next.remove(side)).collect();
        if sides.len() > 1 {
            let closed = sides.pop_if(|last| *last == start).is_some();
            lines.push(Polyline {
                points: sides.into_iter().map(point).collect(),
                closed,
                style: Style::default(),
            });
        }
    }
    Lines::new(lines)?.framed([0.0, 0.0, width as f64, height as f64])
}

/// The ways across a square, each from one side to another. Side `i` runs from corner `i` to the
/// next. Two corners that are inside, and touch only across the diagonal, are joined.
pub(super) fn crossings(inside: [bool; 4]) -> impl Iterator<Item = [usize; 2]> {
    let exits = (0..4).filter(move |&side| inside[side] && !inside[(side + 1) % 4]);
    exits.filter_map(move |from| {
        (from + 1..from + 4).find(|side| inside[(side + 1) % 4]).map(|to| [from, to % 4])
    })
}
