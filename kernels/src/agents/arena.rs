//! The agents and their world. All steer by the state at the start of a tick, and then all move.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::route::Route;
use super::walls::Touch;
use super::{Point, Steering, Target, Walls};
use crate::draw::{Rgb, hue};
use crate::geometry::{Lines, Polyline, Style};
use crate::measure::{Tree, shortest_way};
use crate::{Error, Result, Size};

pub const TICKS_A_SECOND: f64 = 60.0;
/// Ticks between the points of a trail.
const TRAIL_STRIDE: u64 = 3;
/// After so many touches, the rest of a tick's move is lost.
const MAX_TOUCHES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OnWall {
    /// Keeps the part of its velocity that is along the wall.
    Slide,
    /// Also reflects this share of the rest.
    Bounce(f64),
    Stop,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Agent {
    pub position: Point,
    /// In units a second.
    pub velocity: Point,
    pub max_speed: f64,
    pub radius: f64,
    /// The share of the way to the velocity that it wants that it goes in a tick.
    pub response: f64,
    pub on_wall: OnWall,
    pub group: Option<Arc<str>>,
    pub color: Option<Rgb>,
    /// How often it has run into a wall. Sliding along one counts once.
    pub contacts: u64,
    pub(super) heading: Option<f64>,
    pub(super) routes: Vec<Option<Route>>,
}

impl Agent {
    pub fn at(position: Point) -> Self {
        let (velocity, group, color, contacts, heading, routes) = Default::default();
        Self {
            position,
            velocity,
            max_speed: 40.0,
            radius: 1.5,
            response: 0.2,
            on_wall: OnWall::Slide,
            group,
            color,
            contacts,
            heading,
            routes,
        }
    }
}

/// Some agents' ids, and a tree of where they are.
type Group = (Arc<[usize]>, OnceLock<Arc<Tree>>);

#[derive(Clone)]
pub struct Arena {
    size: Size,
    torus: Option<Size>,
    seed: u64,
    walls: Arc<Walls>,
    agents: Vec<Agent>,
    /// With no name, all of them.
    groups: BTreeMap<Option<Arc<str>>, Group>,
    ticks: u64,
    /// Where they have lately been, oldest first, and how many such places are kept.
    trails: (VecDeque<Arc<[Point]>>, usize),
}

impl Arena {
    /// Each agent is drawn with a trail of so many seconds.
    pub fn new(size: Size, wraps: bool, seed: u64, agents: Vec<Agent>, trail: f64) -> Result<Self> {
        let walls = Arc::new(Walls::new(Vec::new(), size, wraps)?);
        Error::unless_within("trail", trail, 0.0, 600.0)?;
        let mut groups = BTreeMap::<_, Vec<_>>::from([(None, (0..agents.len()).collect())]);
        for (id, agent) in agents.iter().enumerate() {
            (0..2).try_for_each(|axis| {
                Error::unless_within("at", agent.position[axis], 0.0, walls.sides[axis])
            })?;
            // On a torus, the walls are known only as far as the next world.
            let fastest =
                if wraps { walls.sides.min_element() / 2.0 * TICKS_A_SECOND } else { 1e12 };
            Error::unless_within("max_speed", agent.max_speed, 0.0, fastest)?;
            Error::unless_within("velocity", agent.velocity.length(), 0.0, fastest)?;
            Error::unless_within("radius", agent.radius, walls.sides.max_element() * 1e-6, 1e6)?;
            Error::unless_within("response", agent.response, 1e-6, 1.0)?;
            if let OnWall::Bounce(restitution) = agent.on_wall {
                Error::unless_within("restitution", restitution, 0.0, 1.0)?;
            }
            if agent.group.is_some() {
                groups.entry(agent.group.clone()).or_default().push(id);
            }
        }
        let groups =
            groups.into_iter().map(|(name, ids)| (name, (ids.into(), OnceLock::new()))).collect();
        let trails = (VecDeque::new(), (trail * TICKS_A_SECOND) as usize / TRAIL_STRIDE as usize);
        Ok(Self {
            size,
            torus: wraps.then_some(size),
            seed,
            walls,
            agents,
            groups,
            ticks: 0,
            trails,
        })
    }

    pub fn set_walls(&mut self, segments: Vec<[Point; 2]>) -> Result<()> {
        self.walls = Arc::new(Walls::new(segments, self.size, self.torus.is_some())?);
        self.agents.iter_mut().for_each(|agent| agent.routes.clear());
        Ok(())
    }

    /// Takes an order for each agent.
    pub fn tick(&mut self, orders: &[&Steering]) {
        if self.ticks.is_multiple_of(TRAIL_STRIDE) && self.trails.1 > 0 {
            self.trails.0.push_back(self.agents.iter().map(|agent| agent.position).collect());
            self.trails.0.drain(..self.trails.0.len().saturating_sub(self.trails.1));
        }
        let moved = |(id, (agent, order)): (usize, (&Agent, &&Steering))| {
            let mut agent = agent.clone();
            let desire = order.desire(self, id, &mut agent);
            agent.velocity =
                agent.velocity.lerp(desire, agent.response).clamp_length_max(agent.max_speed);
            self.travel(&mut agent);
            agent
        };
        self.agents =
            self.agents.par_iter().zip(orders).enumerate().with_min_len(64).map(moved).collect();
        self.groups.values_mut().for_each(|(_, tree)| _ = tree.take());
        self.ticks += 1;
    }

    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn walls(&self) -> &Walls {
        &self.walls
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Refuses an agent or a group that there is none of.
    pub fn check(&self, target: &Target) -> Result<()> {
        match target {
            Target::Agent(id) if *id >= self.agents.len() => Err(Error::new(
                "target",
                format!("is agent {id}, but there are {}, counted from 0", self.agents.len()),
            )),
            Target::Nearest(group @ Some(name)) if !self.groups.contains_key(group) => {
                Err(Error::new(
                    "target",
                    format!("is the nearest of the group {name:?}, but no agent is in it"),
                ))
            }
            _ => Ok(()),
        }
    }

    /// The agent that a target is, as seen by agent `from`.
    pub fn identify(&self, target: &Target, from: usize) -> Option<usize> {
        match target {
            Target::Point(_) => None,
            Target::Agent(id) => Some(*id).filter(|&id| id < self.agents.len()),
            Target::Nearest(group) => {
                let (mut least, mut nearest) = (f64::INFINITY, None);
                self.search(group, from, least, |other, squared| {
                    (least, nearest) =
                        if other == from { (least, nearest) } else { (squared, Some(other)) };
                    least
                });
                nearest
            }
        }
    }

    pub fn locate(&self, target: &Target, from: usize) -> Option<Point> {
        match target {
            Target::Point(point) => Some(*point),
            agent => self.identify(agent, from).map(|id| self.agents[id].position),
        }
    }

    /// The shortest, on a torus.
    pub fn way(&self, from: Point, to: Point) -> Point {
        self.torus.map_or(to - from, |size| shortest_way(from.into(), to.into(), size).into())
    }

    /// The walls, and each agent with its trail. It is drawn 400 pixels across.
    pub fn lines(&self) -> Result<Lines> {
        let (sides, flat) = (self.walls.sides, |point: Point| [point.x, point.y, 0.0]);
        let wall = |ends: &[Point; 2]| {
            Polyline::open(ends.map(flat).into(), Style { width: 2.0, ..Style::default() })
        };
        let mut lines: Vec<_> = self.walls.segments().iter().map(wall).collect();
        let color = |id: usize| {
            self.agents[id].color.unwrap_or_else(|| {
                hue(0.08 + 0.382 * id as f32).map(|part| 96 + (f32::from(part) * 0.62) as u8)
            })
        };
        for (id, agent) in self.agents.iter().enumerate() {
            let trail: Vec<_> =
                self.trails.0.iter().map(|places| places[id]).chain([agent.position]).collect();
            let unbroken = trail
                .chunk_by(|&a, &b| self.torus.is_none() || (a - b).abs().cmplt(sides / 2.0).all());
            let style = Style { color: color(id), opacity: 0.4, width: 1.25 };
            lines.extend(
                unbroken
                    .filter(|part| part.len() > 1)
                    .map(|part| Polyline::open(part.iter().copied().map(flat).collect(), style)),
            );
        }
        lines.extend(self.agents.iter().enumerate().map(|(id, agent)| {
            let width = (800.0 * agent.radius / sides.max_element()).clamp(2.0, 1000.0) as f32;
            Polyline::open(
                vec![flat(agent.position)],
                Style { color: color(id), opacity: 1.0, width },
            )
        }));
        Lines::new(lines)?.framed([0.0, 0.0, sides.x, sides.y])
    }

    /// Calls `each` with the id and place of every other agent within `range`.
    pub(super) fn neighbours(&self, id: usize, range: f64, mut each: impl FnMut(usize, Point)) {
        self.search(&None, id, range * range, |other, _| {
            if other != id {
                each(other, self.agents[other].position);
            }
            range * range
        });
    }

    fn search(
        &self,
        group: &Option<Arc<str>>,
        from: usize,
        limit: f64,
        mut found: impl FnMut(usize, f64) -> f64,
    ) {
        let Some((ids, tree)) = self.groups.get(group) else { return };
        let place = |&id: &usize| self.agents[id].position.extend(0.0);
        let tree =
            tree.get_or_init(|| Arc::new(Tree::new(&ids.iter().map(place).collect::<Vec<_>>())));
        tree.search_round(place(&from), self.torus, limit, |index, squared| {
            found(ids[index], squared)
        });
    }

    /// Moves for a tick. The whole path is swept, so no speed takes it through a wall.
    fn travel(&self, agent: &mut Agent) {
        let (sides, mut seconds) = (self.walls.sides, 1.0 / TICKS_A_SECOND);
        for _ in 0..MAX_TOUCHES {
            let (at, way) = (agent.position, agent.velocity * seconds);
            let edge = self.edge(at, way);
            let reach = edge.map_or(1.0, |edge| edge.share);
            let wall = self
                .walls
                .sweep(at, way * reach, agent.radius)
                .map(|touch| Touch { share: touch.share * reach, ..touch });
            let Some(Touch { share, normal }) = wall.or(edge) else {
                agent.position += way;
                break;
            };
            (agent.position, seconds) = (at + way * share, seconds * (1.0 - share));
            agent.contacts += u64::from(wall.is_some() && share > 0.0);
            let into = normal * agent.velocity.dot(normal);
            agent.velocity = match agent.on_wall {
                OnWall::Stop if wall.is_some() => Point::ZERO,
                OnWall::Bounce(restitution) if wall.is_some() => {
                    agent.velocity - into * (1.0 + restitution)
                }
                _ => agent.velocity - into,
            };
        }
        agent.position = if self.torus.is_some() {
            agent.position.rem_euclid(sides)
        } else {
            agent.position.clamp(Point::ZERO, sides)
        };
    }

    /// Where a centre would leave a world that does not wrap.
    fn edge(&self, at: Point, way: Point) -> Option<Touch> {
        let touch = |axis: usize| {
            let room =
                if way[axis] > 0.0 { self.walls.sides[axis] - at[axis] } else { at[axis] }.max(0.0);
            (way[axis].abs() > room)
                .then(|| Touch { share: room / way[axis].abs(), normal: Point::AXES[axis] })
        };
        (0..2)
            .filter(|_| self.torus.is_none())
            .filter_map(touch)
            .min_by(|a, b| a.share.total_cmp(&b.share))
    }
}
