//! Cells on an endless plane, as a list. Boards of every kind, and files, are exchanged as these.

use crate::{Error, Result, Size, memory};

/// No cell lies further from the origin, so sums and differences of coordinates cannot overflow.
const MAX_COORDINATE: i64 = 1 << 60;

/// Each cell that is not dead, with its `[x, y]` and its state, row by row.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub struct Pattern(Vec<([i64; 2], u8)>);

/// A rectangle of cells. All four sides are inclusive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Pattern {
    /// Where a place is given twice, the later state stands.
    pub fn new(cells: impl IntoIterator<Item = ([i64; 2], u8)>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().filter(|&(_, state)| state > 0).collect();
        cells.reverse();
        cells.sort_by_key(|&([x, y], _)| (y, x));
        cells.dedup_by_key(|&mut (at, _)| at);
        Self(cells)
    }

    pub fn cells(&self) -> &[([i64; 2], u8)] {
        &self.0
    }

    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::round(self.0.iter().map(|&(at, _)| at))
    }

    pub fn moved(mut self, [dx, dy]: [i64; 2]) -> Self {
        self.0.iter_mut().for_each(|(at, _)| *at = [at[0] + dx, at[1] + dy]);
        self
    }

    /// Moved so that the rectangle `own` is in the middle of a board. If that has `edges`, it must fit.
    pub fn centred(self, own: Bounds, size: Size, has_edges: bool) -> Result<Self> {
        let [width, height] = own.sides();
        let spare = [size.width() as i64 - width, size.height() as i64 - height];
        if has_edges && spare.iter().any(|&spare| spare < 0) {
            return Err(Error::new(
                "size",
                format!("{size} is too small for a pattern of {width} × {height}"),
            ));
        }
        Ok(self.moved([spare[0] / 2 - own.left, spare[1] / 2 - own.top]))
    }

    /// Refuses a list of so many cells, or one that reaches so far, before it is made.
    pub(super) fn ensure(parameter: &'static str, cells: f64, reach: f64) -> Result<()> {
        if reach > MAX_COORDINATE as f64 {
            return Err(Error::new(parameter, "has cells past the limit of 2⁶⁰ from the origin"));
        }
        // Sorting takes as much again.
        memory::ensure(
            parameter,
            &format_args!("has {cells} cells, and so"),
            cells * 2.0 * size_of::<([i64; 2], u8)>() as f64,
        )
    }
}

impl Bounds {
    /// A board, whose first cell is `(0, 0)`.
    pub fn of(size: Size) -> Self {
        Self { left: 0, top: 0, right: size.width() as i64 - 1, bottom: size.height() as i64 - 1 }
    }

    /// The smallest that holds every place.
    pub fn round(places: impl Iterator<Item = [i64; 2]>) -> Option<Self> {
        places.map(|[x, y]| Self { left: x, top: y, right: x, bottom: y }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn holds(self, [x, y]: [i64; 2]) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub fn sides(self) -> [i64; 2] {
        [self.right - self.left + 1, self.bottom - self.top + 1]
    }

    pub fn size(self) -> Result<Size> {
        let [width, height] = self.sides().map(|side| side as usize);
        Size::new(width, height)
    }
}
