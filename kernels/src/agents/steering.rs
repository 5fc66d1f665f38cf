//! Steering terms. Each gives a wish, as a share of the agent's speed, and their weighted sum is held to 1.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::route::Route;
use super::{Agent, Arena, Point, TICKS_A_SECOND};
use crate::random::SplitMix;

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Point(Point),
    Agent(usize),
    /// Of any other agent, or of those in a group.
    Nearest(Option<Arc<str>>),
}

/// Lengths are in the world's units. A term whose target is missing wishes for nothing.
#[derive(Debug, Clone, PartialEq)]
pub enum Term {
    Seek(Target),
    /// While it is within the range.
    Flee(Target, f64),
    /// Slows down within the distance.
    Arrive(Target, f64),
    /// At the distance: clockwise as it is drawn, or anticlockwise if that is negative.
    Orbit(Target, f64),
    /// A heading that drifts by about so many degrees in a second.
    Wander(f64),
    /// From the others within the range.
    Separate(f64),
    KeepVelocity,
    /// Within the margin.
    AvoidEdges(f64),
    /// Within the clearance.
    AvoidWalls(f64),
    /// Along the nearest wall, at the distance.
    Cling(f64),
    /// Round the walls, with the clearance.
    Route(Target, f64),
}

/// With no terms, an agent comes to rest.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Steering {
    pub terms: Vec<(Term, f64)>,
    /// What a whole wish is, if that is less than the agent's top speed.
    pub speed: Option<f64>,
}

impl Steering {
    /// The terms of both, at the lower speed.
    pub fn and(&self, other: &Self) -> Self {
        Self {
            terms: [&self.terms[..], &other.terms].concat(),
            speed: self.speed.into_iter().chain(other.speed).reduce(f64::min),
        }
    }

    /// The velocity that agent `id` wants. `agent` is the copy of it that will replace it.
    pub(super) fn desire(&self, arena: &Arena, id: usize, agent: &mut Agent) -> Point {
        let speed = self.speed.unwrap_or(f64::MAX).min(agent.max_speed);
        let (mut sum, mut routes) = (Point::ZERO, std::mem::take(&mut agent.routes).into_iter());
        if !self.terms.iter().any(|(term, _)| matches!(term, Term::Wander(_))) {
            agent.heading = None;
        }
        for (term, weight) in &self.terms {
            sum += term.wish(arena, id, agent, speed, &mut routes).unwrap_or_default() * *weight;
        }
        sum.clamp_length_max(1.0) * speed
    }
}

impl Term {
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Seek(target)
            | Self::Flee(target, _)
            | Self::Arrive(target, _)
            | Self::Orbit(target, _)
            | Self::Route(target, _) => Some(target),
            _ => None,
        }
    }

    fn wish(
        &self,
        arena: &Arena,
        id: usize,
        agent: &mut Agent,
        speed: f64,
        routes: &mut impl Iterator<Item = Option<Route>>,
    ) -> Option<Point> {
        let (at, walls) = (agent.position, arena.walls());
        let way = |target| arena.locate(target, id).map(|there| arena.way(at, there));
        let push =
            |away: Point, reach: f64| away.normalize_or_zero() * (1.0 - away.length() / reach);
        Some(match *self {
            Self::Seek(ref target) => way(target)?.normalize_or_zero(),
            Self::Flee(ref target, range) => {
                -way(target).filter(|way| way.length() < range)?.normalize_or_zero()
            }
            Self::Arrive(ref target, slow) => (way(target)? / slow).clamp_length_max(1.0),
            Self::Orbit(ref target, distance) => {
                let way = way(target)?;
                // A slow response would swing it wide, so it leans in by the turn that it lags behind.
                let lag = speed / TICKS_A_SECOND * (1.0 / agent.response - 0.5) / distance.abs();
                let inward = way.normalize_or(Point::X);
                let lean = (4.0 * (way.length() / distance.abs() - 1.0) + lag).clamp(-2.0, 2.0);
                (inward * lean - inward.perp() * distance.signum()).normalize()
            }
            Self::Wander(turn) => {
                let random = &mut SplitMix::new(SplitMix::bits_at(
                    SplitMix::bits_at(arena.seed(), arena.ticks()),
                    id as u64,
                ));
                let Point { x, y } = agent.velocity;
                let first = if agent.velocity.length() > 1e-3 * speed {
                    libm::atan2(y, x)
                } else {
                    random.within([0.0, TAU])
                };
                let heading = agent.heading.unwrap_or(first)
                    + random.normal() * turn.to_radians() / TICKS_A_SECOND.sqrt();
                agent.heading = Some(heading);
                let (sin, cos) = libm::sincos(heading);
                Point::new(cos, sin)
            }
            Self::Separate(range) => {
                let mut sum = Point::ZERO;
                arena.neighbours(id, range, |other, there| {
                    // Two in one place part along x, by their ids.
                    let away = Some(arena.way(there, at)).filter(|&away| away != Point::ZERO);
                    sum += away.map_or(Point::X * if id < other { -1.0 } else { 1.0 }, |away| {
                        push(away, range)
                    });
                });
                sum.clamp_length_max(1.0)
            }
            Self::KeepVelocity => agent.velocity / speed.max(f64::MIN_POSITIVE),
            Self::AvoidEdges(margin) => {
                let depth = |gap: Point| (1.0 - gap / margin).max(Point::ZERO);
                let inward = 2.0 * (depth(at) - depth(walls.sides - at));
                // A wanderer takes the hint, or it would lean on the edge until chance turned it.
                if let Some(heading) = &mut agent.heading {
                    let (sin, cos) = libm::sincos(*heading);
                    *heading += 0.2 * Point::new(cos, sin).perp_dot(inward);
                }
                inward
            }
            Self::AvoidWalls(clearance) => {
                walls.near(at, clearance).map(|away| push(away, clearance)).sum()
            }
            Self::Cling(distance) => {
                let away = walls
                    .near(at, 4.0 * distance)
                    .min_by(|a, b| a.length().total_cmp(&b.length()))?;
                let out = away.normalize_or_zero();
                let along = out.perp() * out.perp().dot(agent.velocity).signum();
                (along + out * (3.0 * (1.0 - away.length() / distance)).max(-2.0))
                    .normalize_or_zero()
            }
            Self::Route(ref target, clearance) => {
                let held = agent.routes.push_mut(routes.next().flatten());
                let next = Route::follow(
                    held,
                    walls,
                    [at, arena.locate(target, id)?],
                    [agent.radius, clearance],
                    arena.ticks(),
                );
                (next - at).normalize_or_zero()
            }
        })
    }
}
