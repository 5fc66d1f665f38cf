//! Finding a way round walls: A* on a grid where they are thickened, with the corners then cut.

use glam::IVec2;
use pathfinding::prelude::astar;

use super::{Point, Walls};

/// The least and the most cells along the longer side. Between them, a cell is as wide as the clearance.
const CELLS: [f64; 2] = [96.0, 512.0];
/// The costs of a step along an axis and along a diagonal.
const COSTS: [i32; 2] = [70, 99];
/// The least ticks from one plan to the next.
const REPLAN: u64 = 20;

pub(super) struct Grid {
    counts: IVec2,
    cell: f64,
    /// The clearance, or more if a wall could otherwise pass between two free cells.
    reach: f64,
    is_free: Vec<bool>,
}

/// One agent's plan.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Route {
    goal: Point,
    /// The next is last. There are none if there is no way.
    waypoints: Vec<Point>,
    made: u64,
}

impl Route {
    /// Where to head for now. With no way there, that is the goal itself.
    pub fn follow(
        held: &mut Option<Self>,
        walls: &Walls,
        [at, goal]: [Point; 2],
        [radius, clearance]: [f64; 2],
        tick: u64,
    ) -> Point {
        let clearance = clearance.max(radius);
        if walls.is_clear(at, goal, clearance) {
            *held = None;
            return goal;
        }
        let holds = |route: &Self| {
            let is_in_sight = |&next: &Point| walls.is_clear(at, next, radius / 2.0);
            tick < route.made + REPLAN
                || (route.goal.distance(goal) <= clearance
                    && route.waypoints.last().is_none_or(is_in_sight))
        };
        let plan = || Self {
            goal,
            waypoints: walls.grid(clearance).path(walls, at, goal).unwrap_or_default(),
            made: tick,
        };
        *held = held.take().filter(holds);
        let route = held.get_or_insert_with(plan);
        while let [.., after, next] = route.waypoints[..]
            && (at.distance(next) < clearance / 2.0 || walls.is_clear(at, after, 0.9 * clearance))
        {
            route.waypoints.pop();
        }
        route.waypoints.last().copied().unwrap_or(goal)
    }
}

impl Grid {
    pub fn new(walls: &Walls, clearance: f64) -> Self {
        let longer = walls.sides.max_element();
        let cell = clearance.clamp(longer / CELLS[1], longer / CELLS[0]);
        let counts = (walls.sides / cell).ceil().as_ivec2();
        let mut grid =
            Self { counts, cell, reach: clearance.max(0.71 * cell), is_free: Vec::new() };
        let centres = (0..counts.x * counts.y)
            .map(|index| grid.centre(IVec2::new(index % counts.x, index / counts.x)));
        grid.is_free = centres
            .map(|at| at.cmple(walls.sides).all() && walls.near(at, grid.reach).next().is_none())
            .collect();
        grid
    }

    /// From the goal back to the first waypoint.
    fn path(&self, walls: &Walls, from: Point, to: Point) -> Option<Vec<Point>> {
        let (start, end) = (self.entrance(walls, from)?, self.entrance(walls, to)?);
        let steps = |&cell: &IVec2| {
            let free = (0..9)
                .map(|way| IVec2::new(way % 3 - 1, way / 3 - 1))
                .filter(move |&way| way != IVec2::ZERO && self.is_free(cell + way));
            free.map(move |way| (cell + way, COSTS[usize::from(way.x * way.y != 0)]))
        };
        let octile = |&cell: &IVec2| {
            let apart = (cell - end).abs();
            COSTS[0] * apart.max_element() + (COSTS[1] - COSTS[0]) * apart.min_element()
        };
        let (cells, _) = astar(&start, steps, octile, |&cell| cell == end)?;
        let all: Vec<_> = cells.into_iter().map(|cell| self.centre(cell)).chain([to]).collect();
        let mut kept = vec![all[0]];
        for pair in all[1..].windows(2) {
            if !walls.is_clear(kept[kept.len() - 1], pair[1], 0.95 * self.reach) {
                kept.push(pair[0]);
            }
        }
        Some(kept.into_iter().chain([to]).rev().collect())
    }

    /// The nearest free cell that is in sight of a point.
    fn entrance(&self, walls: &Walls, at: Point) -> Option<IVec2> {
        let home = (at.clamp(Point::ZERO, walls.sides) / self.cell).as_ivec2();
        let far = ((2.0 * self.reach / self.cell) as i32).min(self.counts.max_element()) + 2;
        let near = (-far..=far).flat_map(|y| (-far..=far).map(move |x| home + IVec2::new(x, y)));
        let mut free: Vec<_> = near.filter(|&cell| self.is_free(cell)).collect();
        free.sort_by(|&a, &b| {
            at.distance_squared(self.centre(a)).total_cmp(&at.distance_squared(self.centre(b)))
        });
        free.into_iter().find(|&cell| walls.is_clear(at, self.centre(cell), 1e-3 * self.cell))
    }

    fn is_free(&self, cell: IVec2) -> bool {
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.counts)).all()
            && self.is_free[(cell.y * self.counts.x + cell.x) as usize]
    }

    fn centre(&self, cell: IVec2) -> Point {
        (cell.as_dvec2() + 0.5) * self.cell
    }
}
