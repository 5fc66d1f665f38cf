//! Finding the points near a point, by a k-d tree.

use glam::DVec3;
use rayon::prelude::*;

use crate::Size;

const LEAF: usize = 8;

/// How far each point is from its nearest other, on a torus if there is one. Infinite for a lone one.
pub fn neighbour_distances(points: &[DVec3], torus: Option<Size>) -> Vec<f64> {
    let tree = Tree::new(points);
    let nearest = |(own, &point): (usize, &DVec3)| {
        let mut least = f64::INFINITY;
        tree.search_round(point, torus, least, |other, squared| {
            least = if other == own { least } else { squared };
            least
        });
        least.sqrt()
    };
    points.par_iter().enumerate().with_min_len(1024).map(nearest).collect()
}

/// The middle entry of each run splits the rest of it along that entry's axis.
pub(crate) struct Tree(Vec<(DVec3, usize, usize)>);

impl Tree {
    pub fn new(points: &[DVec3]) -> Self {
        fn split(entries: &mut [(DVec3, usize, usize)]) {
            if entries.len() > LEAF {
                let ends = entries.iter().fold([DVec3::MAX, DVec3::MIN], |[low, high], entry| {
                    [low.min(entry.0), high.max(entry.0)]
                });
                let axis = (ends[1] - ends[0]).max_position();
                let (before, middle, after) = entries
                    .select_nth_unstable_by(entries.len() / 2, |a, b| {
                        a.0[axis].total_cmp(&b.0[axis])
                    });
                middle.2 = axis;
                [before, after].into_iter().for_each(split);
            }
        }
        let mut entries: Vec<_> =
            points.iter().zip(0..).map(|(&point, index)| (point, index, 0)).collect();
        split(&mut entries);
        Self(entries)
    }

    /// Calls `found` with the index and squared distance of each point that is under the limit, in no
    /// useful order. It gives the limit from then on, and the last is returned.
    pub fn search(
        &self,
        point: DVec3,
        limit: f64,
        found: &mut impl FnMut(usize, f64) -> f64,
    ) -> f64 {
        fn within(
            entries: &[(DVec3, usize, usize)],
            point: DVec3,
            limit: f64,
            found: &mut impl FnMut(usize, f64) -> f64,
        ) -> f64 {
            let mut test = |limit: f64, &(at, index, _): &(DVec3, usize, usize)| {
                Some(at.distance_squared(point))
                    .filter(|&squared| squared < limit)
                    .map_or(limit, |squared| found(index, squared))
            };
            if entries.len() <= LEAF {
                return entries.iter().fold(limit, test);
            }
            let (middle, (at, _, axis)) = (entries.len() / 2, entries[entries.len() / 2]);
            let (gap, limit) = (point[axis] - at[axis], test(limit, &entries[middle]));
            let halves = [&entries[..middle], &entries[middle + 1..]];
            let limit = within(halves[usize::from(gap > 0.0)], point, limit, found);
            if gap * gap < limit {
                within(halves[usize::from(gap <= 0.0)], point, limit, found)
            } else {
                limit
            }
        }
        within(&self.0, point, limit, found)
    }

    /// As [`Self::search`], and round the nearer edges of a torus.
    pub fn search_round(
        &self,
        point: DVec3,
        torus: Option<Size>,
        limit: f64,
        mut found: impl FnMut(usize, f64) -> f64,
    ) {
        let mut limit = self.search(point, limit, &mut found);
        let Some(size) = torus else { return };
        let [(across, side_gap), (down, end_gap)] =
            [(point.x, size.width() as f64), (point.y, size.height() as f64)]
                .map(|(at, side)| if at < side / 2.0 { (side, at) } else { (-side, side - at) });
        for (x, y, gap) in
            [(across, 0.0, side_gap), (0.0, down, end_gap), (across, down, side_gap.max(end_gap))]
        {
            if gap * gap < limit {
                limit = self.search(point + DVec3::new(x, y, 0.0), limit, &mut found);
            }
        }
    }
}
