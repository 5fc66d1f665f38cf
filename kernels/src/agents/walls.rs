//! Segments with no thickness, and where a moving circle first touches one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rstar::primitives::Line;
use rstar::{AABB, RTree};

use super::Point;
use super::route::Grid;
use crate::{Error, Result, Size};

/// A circle that is nearer than this to a wall, as a share of its radius, is touching it.
const SKIN: f64 = 1e-6;

pub struct Walls {
    segments: Vec<[Point; 2]>,
    pub(super) sides: Point,
    /// On a torus it also holds the copies in the eight worlds round this one.
    tree: RTree<Line<[f64; 2]>>,
    /// By the bits of their clearance.
    grids: Mutex<HashMap<u64, Arc<Grid>>>,
}

/// How far along a move a circle touches, and the way out of the wall there.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub share: f64,
    pub normal: Point,
}

impl Walls {
    pub fn new(segments: Vec<[Point; 2]>, size: Size, wraps: bool) -> Result<Self> {
        let sides = Point::new(size.width() as f64, size.height() as f64);
        Error::unless_within("size", sides.max_element(), 1.0, 1e6)?;
        for end in segments.as_flattened() {
            if !(end.cmpge(Point::ZERO) & end.cmple(sides)).all() {
                return Err(Error::new(
                    "walls",
                    format!("reach ({}, {}), which is outside a world of {size}", end.x, end.y),
                ));
            }
        }
        let shifts = (0..9)
            .filter(|&copy| wraps || copy == 4)
            .map(|copy| Point::new(f64::from(copy % 3 - 1), f64::from(copy / 3 - 1)) * sides);
        let copies = shifts.flat_map(|shift| {
            segments.iter().map(move |&[a, b]| Line::new((a + shift).into(), (b + shift).into()))
        });
        Ok(Self {
            tree: RTree::bulk_load(copies.collect()),
            segments,
            sides,
            grids: Mutex::default(),
        })
    }

    pub fn segments(&self) -> &[[Point; 2]] {
        &self.segments
    }

    /// For each wall within `reach`, the way from its nearest point to `at`.
    pub(super) fn near(&self, at: Point, reach: f64) -> impl Iterator<Item = Point> {
        self.around([at; 2], reach)
            .map(move |wall| away(at, wall))
            .filter(move |way| way.length() < reach)
    }

    /// A circle that touches a wall already is stopped only by a move further in.
    pub(super) fn sweep(&self, from: Point, way: Point, radius: f64) -> Option<Touch> {
        let touches = self
            .around([from, from + way], radius * (1.0 + SKIN))
            .filter_map(|wall| touch(from, way, radius, wall));
        touches.min_by(|a, b| a.share.total_cmp(&b.share))
    }

    pub(super) fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        self.around([from, to], radius).all(|wall| touch(from, to - from, radius, wall).is_none())
    }

    pub(super) fn grid(&self, clearance: f64) -> Arc<Grid> {
        let mut grids = self.grids.lock().unwrap_or_else(PoisonError::into_inner);
        // Agents may each have a clearance of their own, and a grid is quick to make again.
        if grids.len() > 64 {
            grids.clear();
        }
        grids
            .entry(clearance.to_bits())
            .or_insert_with(|| Arc::new(Grid::new(self, clearance)))
            .clone()
    }

    fn around(&self, [from, to]: [Point; 2], margin: f64) -> impl Iterator<Item = [Point; 2]> {
        let bounds =
            AABB::from_corners((from.min(to) - margin).into(), (from.max(to) + margin).into());
        self.tree
            .locate_in_envelope_intersecting(bounds)
            .map(|line| [line.from.into(), line.to.into()])
    }
}

fn away(at: Point, [a, b]: [Point; 2]) -> Point {
    let along = (at - a).dot(b - a) / (b - a).length_squared().max(f64::MIN_POSITIVE);
    at - a.lerp(b, along.clamp(0.0, 1.0))
}

fn touch(from: Point, way: Point, radius: f64, wall @ [a, b]: [Point; 2]) -> Option<Touch> {
    let (gap, length) = (away(from, wall), way.length());
    // A segment is convex, so a move that starts by drawing away never comes back.
    if way.dot(gap) >= -1e-12 * length * gap.length() {
        return None;
    }
    if gap.length() <= radius * (1.0 + SKIN) {
        return Some(Touch { share: 0.0, normal: gap.normalize() });
    }
    let side = (b - a).perp().try_normalize().and_then(|normal| {
        let normal = normal * (from - a).dot(normal).signum();
        let share = ((from - a).dot(normal) - radius) / -way.dot(normal);
        let along = (from + way * share - a).dot(b - a);
        (share >= 0.0 && (0.0..=(b - a).length_squared()).contains(&along))
            .then_some(Touch { share, normal })
    });
    let ends = wall.map(|end| {
        let (ahead, aside) = ((end - from).dot(way) / length, (end - from).perp_dot(way) / length);
        let share = (ahead - (radius * radius - aside * aside).sqrt()) / length;
        (share >= 0.0).then(|| Touch { share, normal: (from + way * share - end).normalize() })
    });
    ends.into_iter()
        .chain([side])
        .flatten()
        .filter(|touch| touch.share <= 1.0)
        .min_by(|a, b| a.share.total_cmp(&b.share))
}
