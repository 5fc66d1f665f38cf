//! Particles in order of cell, and where among them a group's neighbours may be.

use std::ops::Range;

use super::super::pool::Pooled;

pub struct Sorted {
    /// Columns and rows.
    pub(super) counts: [usize; 2],
    pub(super) wraps: bool,
    pub(super) sides: [f32; 2],
    pub reach: f32,
    /// Whether the torus is so small that a particle may be in reach both ways round it. The way to each
    /// candidate must then be turned by itself.
    pub turns: bool,
    /// For the cells in a row so many away, how many columns to each side may hold a neighbour.
    pub(super) reaches: Vec<usize>,
    /// Where each cell's particles start. The sort has used the room after those.
    pub(super) starts: Pooled<Vec<u32>>,
    /// Those that each thread found.
    pub groups: Vec<Vec<Group>>,
}

/// Particles that are next to each other in one row of cells.
#[derive(Clone)]
pub struct Group {
    pub members: Range<usize>,
    pub(super) row: usize,
    /// The first and the last.
    pub(super) columns: [usize; 2],
}

impl Sorted {
    /// About how many particles all of the groups will look at, from a sample of them.
    pub fn candidates(&self) -> usize {
        const EVERY: usize = 8;
        let mut total = 0;
        for group in self.groups.iter().flatten().step_by(EVERY) {
            for patch in self.patches(group) {
                total += self.runs(group, &patch).map(|run| run.len()).sum::<usize>();
            }
        }
        EVERY * total
    }

    /// The patches that may hold a group's neighbours. There is one, unless it is near a torus's edge.
    #[inline(always)]
    pub fn patches(&self, group: &Group) -> Patches {
        let (rows, columns) = (
            self.cover([group.row; 2], self.reaches.len() - 1, 1),
            self.cover(group.columns, self.reaches[0], 0),
        );
        let sides = if self.turns { [0.0; 2] } else { self.sides };
        Patches { at: [columns.start, rows.start], columns, rows, counts: self.counts, sides }
    }

    /// For each row of a patch, the particles that may be a group's neighbours.
    #[inline(always)]
    pub fn runs(&self, group: &Group, patch: &Patch) -> impl Iterator<Item = Range<usize>> {
        let ([first, last], [left, top]) = (group.columns.map(|at| at as isize), patch.corner);
        patch.rows.clone().map(
            #[inline(always)]
            move |row| {
                let (mut columns, apart) =
                    (patch.columns.clone(), row.abs_diff(group.row as isize));
                if !self.turns {
                    let reach = self.reaches[apart] as isize;
                    columns.start = columns.start.max(first - reach).min(columns.end);
                    columns.end = columns.end.min(last + reach + 1).max(columns.start);
                }
                let base = (row - top) * self.counts[0] as isize - left;
                self.starts[(base + columns.start) as usize] as usize
                    ..self.starts[(base + columns.end) as usize] as usize
            },
        )
    }

    /// The cells along an axis that are within `reach` of some, counted on past the ends of a ring.
    #[inline(always)]
    fn cover(&self, [first, last]: [usize; 2], reach: usize, axis: usize) -> Range<isize> {
        let count = self.counts[axis] as isize;
        let (start, end) = (first as isize - reach as isize, (last + reach + 1) as isize);
        match self.wraps {
            false => start.max(0)..end.min(count),
            true if self.turns && end - start >= count => 0..count,
            true => start..end,
        }
    }
}

/// A rectangle of cells in one of the copies of a torus that tile the plane.
pub struct Patch {
    columns: Range<isize>,
    rows: Range<isize>,
    /// That copy's first cell, and how far its particles are from where they are stored.
    corner: [isize; 2],
    pub shift: [f32; 2],
}

/// Cuts a rectangle of cells where the copies meet.
pub struct Patches {
    columns: Range<isize>,
    rows: Range<isize>,
    at: [isize; 2],
    counts: [usize; 2],
    sides: [f32; 2],
}

impl Iterator for Patches {
    type Item = Patch;

    #[inline(always)]
    fn next(&mut self) -> Option<Patch> {
        let ([x, y], [width, height]) =
            (self.at, [self.counts[0] as isize, self.counts[1] as isize]);
        if y == self.rows.end {
            return None;
        }
        let lap = |at: isize, count: isize| isize::from(at >= count) - isize::from(at < 0);
        let laps = [lap(x, width), lap(y, height)];
        let corner = [laps[0] * width, laps[1] * height];
        let (right, bottom) =
            (self.columns.end.min(corner[0] + width), self.rows.end.min(corner[1] + height));
        self.at = if right < self.columns.end { [right, y] } else { [self.columns.start, bottom] };
        let shift = [laps[0] as f32 * self.sides[0], laps[1] as f32 * self.sides[1]];
        Some(Patch { columns: x..right, rows: y..bottom, corner, shift })
    }
}
