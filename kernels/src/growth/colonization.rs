//! Space colonization (Runions and others, 2005): branches grow towards points that are still unclaimed.
//!
//! In each round, every attractor pulls on its nearest node, if that is within `influence`. A node that
//! is pulled sprouts a child, one `step` along the sum of the directions to its attractors. An attractor
//! with a node within `kill` is used up.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use crate::draw::Picture;
use crate::geometry::{Lines, Polyline, Style, Window};
use crate::measure::Tree;
use crate::random::SplitMix;
use crate::{Error, Result, Simulation};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ColonizationParams {
    pub influence: f64,
    pub kill: f64,
    pub step: f64,
}

impl Default for ColonizationParams {
    fn default() -> Self {
        Self { influence: 24.0, kill: 6.0, step: 4.0 }
    }
}

#[derive(Clone)]
pub struct Colonization {
    params: ColonizationParams,
    /// Each node, and its parent. The root comes first, and is its own.
    nodes: Arc<Vec<(DVec3, usize)>>,
    attractors: Arc<Vec<Attractor>>,
    /// Round the root and all of the first attractors.
    window: Window,
    steps: u64,
}

#[derive(Clone, Copy, PartialEq)]
struct Attractor {
    at: DVec3,
    /// Its nearest node, and the squared distance to it.
    nearest: (usize, f64),
}

impl Colonization {
    /// It starts as the root, and one node a step along `heading`.
    pub fn new(
        params: ColonizationParams,
        attractors: &[DVec3],
        root: DVec3,
        heading: DVec3,
    ) -> Result<Self> {
        let heading =
            heading.try_normalize().ok_or_else(|| Error::new("heading", "must be a direction"))?;
        let dots = attractors
            .iter()
            .chain([&root])
            .map(|&point| Polyline::open(vec![point.into()], Style::default()));
        let window = Lines::new(dots.collect())?.window();
        let attractors =
            attractors.iter().map(|&at| Attractor { at, nearest: (0, f64::INFINITY) }).collect();
        let nodes = Arc::new(vec![(root, 0), (root + heading * params.step, 0)]);
        let mut start = Self { params, nodes, attractors: Arc::new(attractors), window, steps: 0 }
            .with_params(params)?;
        start.notice(0);
        Ok(start)
    }

    /// A thousand attractors in a disc of radius 100, which is 10 above a root.
    pub fn crown(root: DVec3, seed: u64) -> Vec<DVec3> {
        let mut random = SplitMix::new(seed);
        let draws = std::iter::repeat_with(|| {
            DVec3::new(
                2.0 * f64::from(random.unit()) - 1.0,
                2.0 * f64::from(random.unit()) - 1.0,
                0.0,
            )
        });
        draws
            .filter(|draw| draw.length() < 1.0)
            .take(1000)
            .map(|draw| root + 100.0 * draw - 110.0 * DVec3::Y)
            .collect()
    }

    pub fn with_params(&self, params: ColonizationParams) -> Result<Self> {
        Error::unless_within("influence", params.influence, 1e-9, 1e15)?;
        Error::unless_within("step", params.step, 1e-9, 1e15)?;
        Error::unless_within("kill", params.kill, 0.0, params.influence.next_down())?;
        Ok(Self { params, ..self.clone() })
    }

    pub fn params(&self) -> ColonizationParams {
        self.params
    }

    pub fn nodes(&self) -> &[(DVec3, usize)] {
        &self.nodes
    }

    pub fn attractors(&self) -> impl Iterator<Item = DVec3> {
        self.attractors.iter().map(|attractor| attractor.at)
    }

    /// Whether nothing pulls on it any more.
    pub fn is_done(&self) -> bool {
        self.pulling().next().is_none()
    }

    /// Whether the way up from every node ends at the one root.
    pub fn is_tree(&self) -> bool {
        self.nodes.iter().enumerate().skip(1).all(|(index, &(_, parent))| parent < index)
    }

    /// A segment to each node, in the order that they grew. A branch is thicker the more it bears.
    pub fn lines(&self) -> Result<Lines> {
        let mut borne = vec![1.0f32; self.nodes.len()];
        (1..borne.len()).rev().for_each(|node| borne[self.nodes[node].1] += borne[node]);
        let segment = |(&(at, parent), borne): (&(DVec3, usize), &f32)| {
            let style = Style { width: (0.7 * borne.sqrt().sqrt()).min(6.0), ..Style::default() };
            Polyline::open(vec![self.nodes[parent].0.into(), at.into()], style)
        };
        Lines::new(self.nodes.iter().zip(&borne).skip(1).map(segment).collect())?
            .framed(self.window)
    }

    fn pulling(&self) -> impl Iterator<Item = &Attractor> {
        self.attractors.iter().filter(|attractor| {
            attractor.nearest.1 <= self.params.influence * self.params.influence
        })
    }

    fn round(&mut self) {
        let (mut pulls, step, old) =
            (BTreeMap::<usize, Vec<Attractor>>::new(), self.params.step, self.nodes.len());
        self.pulling()
            .for_each(|&attractor| pulls.entry(attractor.nearest.0).or_default().push(attractor));
        let mut reached = Vec::new();
        for (node, attractors) in pulls {
            let from = self.nodes[node].0;
            let toward = |attractor: &Attractor| (attractor.at - from).normalize_or_zero();
            // Pulls that cancel would sprout the same child for ever. Then the first alone has its way.
            let ways = [
                attractors.iter().map(toward).sum::<DVec3>().normalize_or_zero(),
                toward(&attractors[0]),
            ];
            let gains = |child: &DVec3| {
                attractors.iter().any(|attractor| {
                    attractor.at.distance(*child) < attractor.nearest.1.sqrt() - 0.01 * step
                })
            };
            match ways.into_iter().map(|way| from + way * step).find(gains) {
                Some(child) => Arc::make_mut(&mut self.nodes).push((child, node)),
                None => reached.push(attractors[0]),
            }
        }
        Arc::make_mut(&mut self.attractors).retain(|attractor| {
            let same_node =
                reached.binary_search_by_key(&attractor.nearest.0, |reached| reached.nearest.0);
            same_node.is_err() || same_node.is_ok_and(|at| reached[at] != *attractor)
        });
        self.notice(old);
    }

    /// Has the attractors take account of the nodes from `first` on.
    fn notice(&mut self, first: usize) {
        let tree = Tree::new(&self.nodes[first..].iter().map(|node| node.0).collect::<Vec<_>>());
        let kill = self.params.kill;
        Arc::make_mut(&mut self.attractors).retain_mut(|Attractor { at, nearest }| {
            tree.search(*at, nearest.1, &mut |node, squared| {
                *nearest = (first + node, squared);
                squared
            });
            nearest.1 > kill * kill
        });
    }
}

impl Simulation for Colonization {
    fn step(&self, count: u64) -> Result<Self> {
        let mut later = Self { steps: self.steps + count, ..self.clone() };
        for _ in 0..count {
            if later.is_done() {
                break;
            }
            later.round();
        }
        Ok(later)
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok((self.params, &self.nodes, &self.attractors)
            == (other.params, &other.nodes, &other.attractors))
    }

    fn picture(&self) -> Result<Picture> {
        self.lines()?.picture()
    }
}
