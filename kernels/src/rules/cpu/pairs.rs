//! A pass's reductions, as a fold over the particles that may be neighbours.
//!
//! The way to a candidate, whether it is a neighbour, and the running results all become nodes of
//! a graph, so the fold is compiled like any other kernel.

use super::super::graph::{Binary, Graph, Id, Leaf, Node, Reduction, Varies, slot};
use super::super::{Boundary, Model};
use super::kernel::{Kernel, Target};

/// What a fold keeps before its running results: where the ways to its candidates start.
const ORIGINS: usize = 2;

pub struct Pairs {
    pub graph: Graph,
    /// The channels that the fold reads of a candidate. `None` is its id.
    pub fields: Vec<Option<usize>>,
    /// Those that it reads of each particle itself. It starts with x and y, and x and y again: see
    /// [`Span`](super::machine::Span).
    pub stored: Vec<Option<usize>>,
    /// Works out the rest of what it needs of the particle.
    pub own: Kernel,
    /// What each running result starts as.
    pub starts: Vec<f32>,
    /// Each reduction in the model's graph, and which running result it is.
    pub results: Vec<(Id, usize)>,
    /// For candidates that have been brought round the torus, and for those that it must turn itself.
    pub folds: [Kernel; 2],
}

impl Pairs {
    pub fn new(model: &Model, reductions: &[Id], target: Target) -> Self {
        let mut builder = Builder { model, graph: model.graph.clone(), starts: Vec::new() };
        let (mut results, wraps) = (Vec::new(), model.world.boundary == Boundary::Wrap);
        let roots = [false, wraps].map(|turns| {
            let roots;
            (roots, results) = builder.fold(reductions, turns);
            roots
        });
        let mut own = [0, 1].map(|axis| builder.leaf(Leaf::Own(axis))).to_vec();
        let running: Vec<_> =
            (0..builder.starts.len()).map(|at| builder.leaf(Leaf::Running(ORIGINS + at))).collect();
        let origins = [0, 1].map(|axis| builder.leaf(Leaf::Running(axis)));
        let (Builder { graph, starts, .. }, mut fields, mut read) = (builder, vec![], vec![]);
        let is_own = |id: Id| graph.varies[id as usize] == Varies::Element;
        for id in graph.needed(roots.concat(), is_own) {
            match graph.node(id) {
                _ if is_own(id) => own.extend((!own.contains(&id)).then_some(id)),
                Node::Leaf(Leaf::Other(channel)) => fields.push(Some(channel)),
                Node::Leaf(Leaf::OtherId) => fields.push(None),
                _ => {}
            }
            read.extend((read.len() < fields.len()).then_some(id));
        }
        let channel = |id: Id| match graph.node(id) {
            Node::Leaf(Leaf::Own(channel)) => Some(Some(channel)),
            Node::Leaf(Leaf::Id) => Some(None),
            _ => None,
        };
        let (leaves, own): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|&id| channel(id).is_some());
        let (kept, stored) = (
            [&origins[..], &leaves, &own, &running].concat(),
            [Some(0), Some(1)].into_iter().chain(leaves.into_iter().filter_map(channel)).collect(),
        );
        let folds = roots.map(|roots| Kernel::fold(&graph, &roots, [&read, &kept], target));
        let own = Kernel::new(&graph, &own, |id| super::is_stored(graph.node(id)), target);
        Self { graph, fields, stored, own, starts, results, folds }
    }
}

struct Builder<'a> {
    model: &'a Model,
    graph: Graph,
    starts: Vec<f32>,
}

impl Builder<'_> {
    /// The next value of each running result, and which of them each reduction is.
    fn fold(&mut self, reductions: &[Id], turns: bool) -> (Vec<Id>, Vec<(Id, usize)>) {
        self.starts.clear();
        let offsets = self.offsets(turns);
        let mut renamed: Vec<Id> = (0..self.model.graph.nodes.len() as Id).collect();
        let is_pair = |id: Id| self.model.graph.varies[id as usize] == Varies::Pair;
        let operands = reductions.iter().flat_map(|&id| self.model.graph.node(id).operands());
        for id in self.model.graph.needed(operands, |id| !is_pair(id)) {
            renamed[id as usize] = match self.model.graph.node(id) {
                _ if !is_pair(id) => id,
                Node::Leaf(Leaf::Offset(axis)) => {
                    offsets.get(axis).copied().unwrap_or_else(|| self.number(0.0))
                }
                node => self.graph.add(node.map(|operand| renamed[operand as usize])),
            };
        }
        let (near, mut roots, mut results) = (self.near(&offsets), Vec::new(), Vec::new());
        for &id in reductions {
            let Node::Reduce(reduction, value, score) = self.model.graph.node(id) else {
                unreachable!("these are reductions")
            };
            let [value, score] = [value, score].map(|operand| renamed[operand as usize]);
            results.push((id, roots.len()));
            match reduction {
                Reduction::Sum => roots.push(self.sum(near, value, &offsets[..2])),
                Reduction::FadingSum => {
                    let always = self.number(1.0);
                    roots.push(self.sum(always, value, &offsets[..2]));
                }
                Reduction::Least => roots.push(self.running(Binary::Min, f32::MAX, near, value)),
                Reduction::Greatest => roots.push(self.running(Binary::Max, f32::MIN, near, value)),
                Reduction::Best => roots.extend(self.best(near, value, score)),
            }
        }
        (roots, results)
    }

    /// The way to the candidate along each axis, which `turns` lets go round the torus.
    fn offsets(&mut self, turns: bool) -> Vec<Id> {
        let (sides, axes) = (self.model.world.sides(), self.model.axes());
        let offset = |(axis, channel): (usize, usize)| {
            let [to, from] = [
                Leaf::Other(channel),
                if axis < ORIGINS { Leaf::Running(axis) } else { Leaf::Own(channel) },
            ]
            .map(|end| self.leaf(end));
            let way = self.binary(Binary::Sub, to, from);
            let Some(&side) = sides.get(axis).filter(|_| turns) else { return way };
            let [low, high, side, zero] =
                [-0.5 * side, 0.5 * side, side, 0.0].map(|x| self.number(x));
            let [over, under] = [(high, way), (way, low)].map(|(a, b)| {
                let beyond = self.binary(Binary::Lt, a, b);
                self.graph.add(Node::Select(beyond, side, zero))
            });
            let shortened = self.binary(Binary::Sub, way, over);
            self.binary(Binary::Add, shortened, under)
        };
        axes.into_iter().enumerate().map(offset).collect()
    }

    fn near(&mut self, offsets: &[Id]) -> Id {
        let zero = self.number(0.0);
        let first = self.binary(Binary::Mul, offsets[0], offsets[0]);
        let squared =
            offsets[1..].iter().fold(first, |sum, &way| self.graph.add(Node::Fused(way, way, sum)));
        let radius = self.graph.add(Node::Value(slot::RADIUS));
        let limit = self.binary(Binary::Mul, radius, radius);
        let within = self.binary(Binary::Lt, squared, limit);
        let [theirs, ours] = [Leaf::OtherId, Leaf::Id].map(|id| self.leaf(id));
        let itself = self.binary(Binary::Eq, theirs, ours);
        self.graph.add(Node::Select(itself, zero, within))
    }

    /// A factor that is known to be `finite` need not be masked, and is multiplied in as it is added.
    fn sum(&mut self, near: Id, value: Id, finite: &[Id]) -> Id {
        let [way, factor] = match self.graph.node(value) {
            _ if finite.contains(&value) => [value, self.number(1.0)],
            Node::Binary(Binary::Mul, way, factor) | Node::Binary(Binary::Mul, factor, way)
                if finite.contains(&way) =>
            {
                [way, factor]
            }
            _ => return self.running(Binary::Add, 0.0, near, value),
        };
        let (so_far, zero) = (self.result(0.0), self.number(0.0));
        let factor = self.graph.add(Node::Select(near, factor, zero));
        self.graph.add(Node::Fused(way, factor, so_far))
    }

    fn running(&mut self, op: Binary, start: f32, near: Id, value: Id) -> Id {
        let (so_far, neutral) = (self.result(start), self.number(start));
        let value = self.graph.add(Node::Select(near, value, neutral));
        self.binary(op, value, so_far)
    }

    fn best(&mut self, near: Id, value: Id, score: Id) -> [Id; 3] {
        let [kept, top, leader] = [0.0, f32::MIN, f32::MAX].map(|start| self.result(start));
        let id = self.leaf(Leaf::OtherId);
        let [higher, level, earlier] =
            [(Binary::Lt, top, score), (Binary::Eq, top, score), (Binary::Lt, id, leader)]
                .map(|(op, a, b)| self.binary(op, a, b));
        let wins = [(Binary::Mul, earlier), (Binary::Max, higher), (Binary::Mul, near)]
            .into_iter()
            .fold(level, |wins, (op, other)| self.binary(op, wins, other));
        [(value, kept), (score, top), (id, leader)]
            .map(|(new, old)| self.graph.add(Node::Select(wins, new, old)))
    }

    fn result(&mut self, start: f32) -> Id {
        self.starts.push(start);
        self.leaf(Leaf::Running(ORIGINS + self.starts.len() - 1))
    }

    fn leaf(&mut self, leaf: Leaf) -> Id {
        self.graph.add(Node::Leaf(leaf))
    }

    fn number(&mut self, value: f32) -> Id {
        self.graph.add(Node::Constant(value.to_bits()))
    }

    fn binary(&mut self, op: Binary, a: Id, b: Id) -> Id {
        self.graph.add(Node::Binary(op, a, b))
    }
}
