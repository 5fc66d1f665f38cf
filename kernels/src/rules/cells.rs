//! The grid of a spatial hash. Rows are at most about a radius high and columns are much narrower, so a
//! particle's candidates in each row are one run of the sorted particles, little wider than needed.

use super::World;

#[derive(Debug, Clone, Copy)]
pub struct Cells {
    /// A little over the radius, so that rounding never hides a neighbour.
    pub reach: f32,
    /// Columns and rows.
    pub counts: [usize; 2],
    pub per_unit: [f32; 2],
    corner: [f32; 2],
}

impl Cells {
    pub fn new(world: World, radius: f32) -> Self {
        Self::over(world, radius, world.sides().map(|side| [0.0, side]))
    }

    /// For only part of the world, given by its ends along each axis. A crowd that keeps to a corner of a
    /// large world then gets cells as fine as it needs.
    pub fn over(world: World, radius: f32, ends: [[f32; 2]; 2]) -> Self {
        let reach = radius * 1.0001 + world.sides()[0].max(world.sides()[1]) * 1e-6;
        let sides = ends.map(|[low, high]| (high - low).max(1.0));
        // In a crowd, thinner rows hug the circle more closely, which pays for there being more runs.
        let crowd = world.count as f32 * radius * radius / (sides[0] * sides[1]);
        let thinness = (crowd / 6.0).sqrt().floor().clamp(1.0, 4.0);
        let (wanted, most) = (
            [8.0 * sides[0] / reach, 0.9999 * thinness * sides[1] / reach],
            Self::most(world) as f32,
        );
        let rows = wanted[1].min((most * sides[1] / sides[0]).sqrt()).clamp(1.0, most).floor();
        let counts = [wanted[0].min(most / rows).max(1.0).floor(), rows];
        Self {
            reach,
            counts: counts.map(|count| count as usize),
            per_unit: [counts[0] / sides[0], counts[1] / sides[1]],
            corner: ends.map(|[low, _]| low),
        }
    }

    /// Whether the limit on their number has made the rows over twice as high as they need be.
    pub fn are_coarse(&self) -> bool {
        self.per_unit[1] * self.reach < 0.5
    }

    /// There are never more cells than this.
    pub fn most(world: World) -> usize {
        (2 * world.count).max((5 * world.count).min(4096)).clamp(1, 1 << 20)
    }

    /// A point outside the grid counts as in the nearest cell.
    #[inline(always)]
    pub fn of(&self, x: f32, y: f32) -> u32 {
        let along = |at: f32, axis: usize| {
            super::scalar::place((at - self.corner[axis]) * self.per_unit[axis], self.counts[axis])
        };
        along(y, 1) * self.counts[0] as u32 + along(x, 0)
    }

    /// For each row from a particle's own to the furthest that it can reach: how many columns to each
    /// side may hold a neighbour. A row that is further off needs fewer.
    pub fn reaches(&self) -> Vec<usize> {
        let cells = |length: f32, axis: usize| {
            ((length * self.per_unit[axis]).ceil() as usize).min(self.counts[axis])
        };
        let reach = |apart: usize| {
            let gap = apart.saturating_sub(1) as f32 / self.per_unit[1] / self.reach;
            cells(self.reach * (1.001 - gap * gap).clamp(0.0, 1.0).sqrt(), 0)
        };
        (0..=cells(self.reach, 1)).map(reach).collect()
    }

    /// As the graph's values hold it.
    pub fn slots(&self) -> [f32; 5] {
        [
            self.reach,
            self.counts[0] as f32,
            self.counts[1] as f32,
            self.per_unit[0],
            self.per_unit[1],
        ]
    }
}
