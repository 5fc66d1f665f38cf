//! Which cells count as neighbours, and counting them on a grid of bytes.

use std::ops::RangeInclusive;

use fearless_simd::{prelude::*, u8x32};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Neighbourhood {
    pub radius: usize,
    pub shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Moore's.
    Square,
    /// Von Neumann's.
    Diamond,
    /// Out to a squared distance of r² + r.
    Circle,
    /// Out to a squared distance of r².
    Disc,
    /// The square, less its upper right and lower left corners.
    Hexagon,
}

/// The letter that follows `N` in a rule string.
const LETTERS: [(Shape, char); 5] = [
    (Shape::Square, 'M'),
    (Shape::Diamond, 'N'),
    (Shape::Circle, 'C'),
    (Shape::Disc, '2'),
    (Shape::Hexagon, 'H'),
];

impl Shape {
    pub(super) fn from_letter(letter: &str) -> Option<Self> {
        let is_it = |(_, known): &&(_, char)| letter.eq_ignore_ascii_case(&known.to_string());
        LETTERS.iter().find(is_it).map(|&(shape, _)| shape)
    }

    pub(super) fn letter(self) -> char {
        LETTERS.iter().find(|(shape, _)| *shape == self).map_or('M', |&(_, letter)| letter)
    }
}

impl Neighbourhood {
    pub const MOORE: Self = Self { radius: 1, shape: Shape::Square };

    /// How many neighbours a cell has. It is not one of them.
    pub fn cells(self) -> usize {
        self.rows().map(|columns| columns.count()).sum::<usize>() - 1
    }

    /// The columns of each row of the square that holds it, the centre included.
    pub(super) fn rows(self) -> impl Iterator<Item = RangeInclusive<usize>> {
        let r = self.radius;
        (0..=2 * r).map(move |row| {
            let down = row.abs_diff(r);
            let reach = match self.shape {
                Shape::Square => r,
                Shape::Diamond => r - down,
                Shape::Circle => (r * r + r - down * down).isqrt(),
                Shape::Disc => (r * r - down * down).isqrt(),
                Shape::Hexagon => return row.saturating_sub(r)..=(row + r).min(2 * r),
            };
            r - reach..=r + reach
        })
    }

    /// For each cell of a row, adds up the cells round it, itself included, that hold the state that
    /// it wants. `padded` starts `radius` rows above and columns before the row's first cell.
    #[inline(always)]
    pub(super) fn count_matching<T: From<bool> + std::ops::AddAssign>(
        self,
        padded: &[u8],
        stride: usize,
        wanted: &[u8],
        counts: &mut [T],
    ) {
        for (row, columns) in self.rows().enumerate() {
            for column in columns {
                let cells = padded[row * stride + column..].iter().zip(wanted);
                for (count, (cell, wanted)) in counts.iter_mut().zip(cells) {
                    *count += T::from(cell == wanted);
                }
            }
        }
    }

    /// For under 256 neighbours: 1 where a padded cell is alive, and for each cell inside the padding,
    /// how many are round it, itself included. Rows stay `stride` apart, so each sum is one flat run.
    #[inline(always)]
    pub(super) fn count_few<S: Simd>(
        self,
        simd: S,
        padded: &[u8],
        stride: usize,
    ) -> (Vec<u8>, Vec<u8>) {
        let side = 2 * self.radius;
        let mut alive = vec![0; padded.len() + side + 64];
        alive.iter_mut().zip(padded).for_each(|(alive, &state)| *alive = u8::from(state == 1));
        let len = padded.len() - side * stride;
        let counts = if self.shape == Shape::Square {
            let columns =
                shifted_sum(simd, &alive, (0..=side).map(|row| row * stride), len + side + 32);
            shifted_sum(simd, &columns, 0..=side, len)
        } else {
            let rows = self.rows().enumerate();
            let offsets: Vec<_> = rows
                .flat_map(|(row, columns)| columns.map(move |column| row * stride + column))
                .collect();
            shifted_sum(simd, &alive, offsets.iter().copied(), len)
        };
        (alive, counts)
    }

    /// Calls `each` for every row that lies inside the padding, with how many of the cells round each
    /// of its cells, itself included, are in state 1.
    #[inline(always)]
    pub(super) fn count_alive(
        self,
        padded: &[u8],
        stride: usize,
        mut each: impl FnMut(usize, &[u32]),
    ) {
        let side = 2 * self.radius;
        let (width, height) = (stride - side, padded.len() / stride - side);
        let mut counts = vec![0u32; width];
        // Running totals along each row make any run of cells one subtraction.
        let mut totals = vec![0u32; (height + side) * (stride + 1)];
        for (totals, cells) in totals.chunks_exact_mut(stride + 1).zip(padded.chunks_exact(stride))
        {
            let mut total = 0;
            for (slot, &cell) in totals[1..].iter_mut().zip(cells) {
                total += u32::from(cell == 1);
                *slot = total;
            }
        }
        let runs = |row: usize, columns: &RangeInclusive<usize>| {
            let totals = &totals[row * (stride + 1)..];
            let ends = totals[columns.end() + 1..].iter().zip(&totals[*columns.start()..]);
            ends.map(|(after, before)| after - before)
        };
        let rows: Vec<_> = self.rows().collect();
        for y in 0..height {
            if self.shape == Shape::Square && y > 0 {
                let changes = runs(y + side, &rows[0]).zip(runs(y - 1, &rows[0]));
                counts
                    .iter_mut()
                    .zip(changes)
                    .for_each(|(count, (new, old))| *count = *count + new - old);
            } else {
                counts.fill(0);
                for (row, columns) in rows.iter().enumerate() {
                    counts
                        .iter_mut()
                        .zip(runs(y + row, columns))
                        .for_each(|(count, run)| *count += run);
                }
            }
            each(y, &counts);
        }
    }
}

/// The sum of the runs that start at each offset, rounded up to whole vectors.
#[inline(always)]
fn shifted_sum<S: Simd>(
    simd: S,
    cells: &[u8],
    offsets: impl Iterator<Item = usize> + Clone,
    len: usize,
) -> Vec<u8> {
    let mut sums = vec![0; len.next_multiple_of(32)];
    // Four vectors at a time share the cost of the loop over offsets.
    let (fours, rest) = sums.as_chunks_mut::<128>();
    for (at, sums) in (0..).step_by(128).zip(fours.iter_mut()) {
        let mut totals = [u8x32::splat(simd, 0); 4];
        for offset in offsets.clone() {
            for (total, cells) in
                totals.iter_mut().zip(cells[at + offset..][..128].chunks_exact(32))
            {
                *total += u8x32::from_slice(simd, cells);
            }
        }
        totals
            .iter()
            .zip(sums.chunks_exact_mut(32))
            .for_each(|(total, sums)| total.store_slice(sums));
    }
    for offset in offsets {
        rest.iter_mut()
            .zip(&cells[128 * fours.len() + offset..])
            .for_each(|(sum, cell)| *sum += cell);
    }
    sums
}

#[cfg(test)]
impl Neighbourhood {
    /// Each neighbour's offset, straight from the definitions.
    pub(super) fn offsets(self) -> Vec<[i64; 2]> {
        let r = self.radius as i64;
        let inside = |&[x, y]: &[i64; 2]| match self.shape {
            _ if [x, y] == [0, 0] => false,
            Shape::Square => true,
            Shape::Diamond => x.abs() + y.abs() <= r,
            Shape::Circle => x * x + y * y <= r * r + r,
            Shape::Disc => x * x + y * y <= r * r,
            Shape::Hexagon => (x - y).abs() <= r,
        };
        (-r..=r).flat_map(|y| (-r..=r).map(move |x| [x, y])).filter(inside).collect()
    }
}
