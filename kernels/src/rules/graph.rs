//! The expression graph. Every value is an `f32`, and a condition is 0 or 1.

use std::collections::HashMap;

use super::scalar;

/// A node's place. Its operands always come before it.
pub type Id = u32;

/// Slots at the start of every graph's values, which the engine fills.
pub mod slot {
    pub const STEP: u32 = 0;
    pub const TIME: u32 = 1;
    pub const DT: u32 = 2;
    /// Three rows of four that take a position to pixels, then the scale of a size.
    pub const VIEW: u32 = 3;
    pub const RADIUS: u32 = 16;
    /// The spatial hash: its reach, columns, rows, and cells to a unit each way.
    pub const CELLS: u32 = 17;
    pub const COUNT: u32 = 22;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    /// As bits.
    Constant(u32),
    /// One of the graph's values: a parameter, or a [`slot`].
    Value(u32),
    Leaf(Leaf),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    /// `a * b + c`, rounded once.
    Fused(Id, Id, Id),
    /// The second where the first is not 0, and else the third.
    Select(Id, Id, Id),
    /// A channel of the cell at a column and row, or of the nearest that there is.
    Cell(usize, Id, Id),
    /// A channel of the particle with this id, or of the nearest id that there is.
    Particle(usize, Id),
    /// An entry of a run of values, or the nearer end of it.
    Entry {
        start: u32,
        len: u32,
        index: Id,
    },
    /// A value over a particle's neighbours, with the score that [`Reduction::Best`] goes by.
    Reduce(Reduction, Id, Id),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Leaf {
    Tap {
        channel: usize,
        dx: i32,
        dy: i32,
    },
    Column,
    Row,
    /// What has just been deposited or drawn on this cell.
    Ink(usize),
    Own(usize),
    Id,
    /// Each use of chance has a stream of its own.
    Random(u32),
    Other(usize),
    OtherId,
    /// The shortest way to the neighbour, along an axis.
    Offset(usize),
    /// What a fold keeps from one neighbour to the next. Only the CPU engine makes these.
    Running(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unary {
    Abs,
    Floor,
    Sqrt,
    /// 2 to a whole power from −126 to 127.
    Pow2,
    /// The power of 2 in a number's bits.
    Exponent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    Lt,
    Le,
    Eq,
    Hash,
}

/// With no neighbours, a sum and a best are 0, and a least or greatest is the far end of `f32`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reduction {
    Sum,
    /// A sum of what is 0 for the particle itself, and for any that is not nearer than the radius. An
    /// engine may then leave out its tests for those.
    FadingSum,
    Least,
    Greatest,
    /// The value of the neighbour with the highest score, and of those the lowest id.
    Best,
}

/// How often a value changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Varies {
    Step,
    Element,
    Pair,
}

#[derive(Clone)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub varies: Vec<Varies>,
    /// Their starting values.
    pub values: Vec<f32>,
    known: HashMap<Node, Id>,
}

impl Graph {
    pub fn new() -> Self {
        Self {
            nodes: Vec::new(),
            varies: Vec::new(),
            values: vec![0.0; slot::COUNT as usize],
            known: HashMap::new(),
        }
    }

    pub fn node(&self, id: Id) -> Node {
        self.nodes[id as usize]
    }

    pub fn constant(&self, id: Id) -> Option<f32> {
        if let Node::Constant(bits) = self.node(id) { Some(f32::from_bits(bits)) } else { None }
    }

    /// Equal nodes are stored once, and work on constants is done here.
    pub fn add(&mut self, node: Node) -> Id {
        let is = |id, value: f32| self.constant(id) == Some(value);
        let node = match node {
            Node::Select(condition, yes, no) if yes == no || self.constant(condition).is_some() => {
                return if is(condition, 0.0) { no } else { yes };
            }
            Node::Binary(Binary::Mul, one, other)
            | Node::Binary(Binary::Mul | Binary::Div, other, one)
                if is(one, 1.0) =>
            {
                return other;
            }
            Node::Binary(Binary::Add, zero, other)
            | Node::Binary(Binary::Add | Binary::Sub, other, zero)
                if is(zero, 0.0) =>
            {
                return other;
            }
            // GPU compilers assume this whatever we do, though infinity times 0 is not 0.
            Node::Binary(Binary::Mul, zero, _) | Node::Binary(Binary::Mul, _, zero)
                if is(zero, 0.0) =>
            {
                return zero;
            }
            Node::Entry { start, len, index } => self.constant(index).map_or(node, |index| {
                Node::Value(start + scalar::index(index, len as usize) as u32)
            }),
            _ if node.operands().all(|id| self.constant(id).is_some()) => {
                scalar::apply(node, |id| self.constant(id).unwrap_or_default())
                    .map_or(node, |value| Node::Constant(value.to_bits()))
            }
            _ => node,
        };
        let least = match node {
            Node::Leaf(Leaf::Other(_) | Leaf::OtherId | Leaf::Offset(_) | Leaf::Running(_)) => {
                Varies::Pair
            }
            Node::Leaf(_) | Node::Cell(..) | Node::Particle(..) | Node::Reduce(..) => {
                Varies::Element
            }
            _ => Varies::Step,
        };
        *self.known.entry(node).or_insert_with(|| {
            let operands = node
                .operands()
                .map(|id| self.varies[id as usize])
                .filter(|_| !matches!(node, Node::Reduce(..)));
            self.varies.push(operands.fold(least, Varies::max));
            self.nodes.push(node);
            self.nodes.len() as Id - 1
        })
    }

    /// The nodes that `roots` need, in order. The search does not go below a node that is `given`.
    pub fn needed(
        &self,
        roots: impl IntoIterator<Item = Id>,
        given: impl Fn(Id) -> bool,
    ) -> Vec<Id> {
        let mut live = vec![false; self.nodes.len()];
        roots.into_iter().for_each(|id| live[id as usize] = true);
        for id in (0..self.nodes.len() as Id).rev() {
            if live[id as usize] && !given(id) {
                self.node(id).operands().for_each(|operand| live[operand as usize] = true);
            }
        }
        (0..).zip(live).filter_map(|(id, live)| live.then_some(id)).collect()
    }
}

impl Node {
    /// The same operation on other operands.
    pub fn map(self, to: impl Fn(Id) -> Id) -> Self {
        match self {
            Self::Constant(_) | Self::Value(_) | Self::Leaf(_) => self,
            Self::Unary(op, a) => Self::Unary(op, to(a)),
            Self::Binary(op, a, b) => Self::Binary(op, to(a), to(b)),
            Self::Fused(a, b, c) => Self::Fused(to(a), to(b), to(c)),
            Self::Select(a, b, c) => Self::Select(to(a), to(b), to(c)),
            Self::Cell(channel, a, b) => Self::Cell(channel, to(a), to(b)),
            Self::Particle(channel, a) => Self::Particle(channel, to(a)),
            Self::Entry { start, len, index } => Self::Entry { start, len, index: to(index) },
            Self::Reduce(reduction, a, b) => Self::Reduce(reduction, to(a), to(b)),
        }
    }

    pub fn operands(self) -> impl Iterator<Item = Id> {
        let (ids, count) = match self {
            Self::Constant(_) | Self::Value(_) | Self::Leaf(_) => ([0; 3], 0),
            Self::Unary(_, a) | Self::Particle(_, a) | Self::Entry { index: a, .. } => ([a; 3], 1),
            Self::Binary(_, a, b) | Self::Cell(_, a, b) | Self::Reduce(_, a, b) => ([a, b, b], 2),
            Self::Fused(a, b, c) | Self::Select(a, b, c) => ([a, b, c], 3),
        };
        ids.into_iter().take(count)
    }
}
