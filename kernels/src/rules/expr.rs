//! The number type that records a rule.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::graph::{Binary, Id, Leaf, Node, Reduction, Unary, slot};
use super::model::{Boundary, Deposit, with_draft};
use super::scalar::WHOLE;

/// Taps that reach further are gathers.
pub(super) const MAX_REACH: i32 = 8;
const SHORT_ROW: usize = 10;

/// A value in the rule that this thread is recording. Using one anywhere else panics.
#[derive(Debug, Clone, Copy)]
pub struct Expr {
    id: Id,
    recording: u64,
}

/// A run of numbers that a rule can index.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Table {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Table {
    /// An index past either end reads that end.
    pub fn entry(self, index: impl Into<Expr>) -> Expr {
        Expr::of(Node::Entry { start: self.start, len: self.len, index: index.into().id() })
    }

    /// Entry `index` of the `len` that begin at `start`, or the nearer end of those.
    pub fn entry_of_row(self, start: Expr, len: usize, index: Expr) -> Expr {
        if len > SHORT_ROW {
            return self.entry(start + index.clamp(0.0, (len - 1) as f32).floor());
        }
        // Choosing costs less than a gather, and the entries may be fixed for a loop over neighbours.
        (1..len).map(|at| at as f32).fold(self.entry(start), |found, at| {
            Expr::from(at).le(index).select(self.entry(start + at), found)
        })
    }

    pub(super) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }

    /// Numbers that never change. There must be at least one.
    pub fn of(values: &[f32]) -> Self {
        assert!(!values.is_empty(), "a table needs an entry");
        with_draft(|draft| {
            draft.graph.values.extend(values);
            Self {
                start: (draft.graph.values.len() - values.len()) as u32,
                len: values.len() as u32,
            }
        })
    }
}

/// What a rule can read.
impl Expr {
    /// A channel of the cell at an offset. Past a wall it is 0.
    pub fn tap(channel: usize, dx: i32, dy: i32) -> Self {
        if [dx, dy].iter().all(|offset| (-MAX_REACH..=MAX_REACH).contains(offset)) {
            return Self::leaf(Leaf::Tap { channel, dx, dy });
        }
        Self::cell(channel, Self::column() + dx as f32, Self::row() + dy as f32)
    }

    /// A channel of the cell that holds a point.
    pub fn cell(channel: usize, x: Self, y: Self) -> Self {
        let ([column, row], inside) = Self::place([x, y]);
        inside.select(Self::of(Node::Cell(channel, column.id(), row.id())), 0.0)
    }

    pub fn column() -> Self {
        Self::leaf(Leaf::Column)
    }

    pub fn row() -> Self {
        Self::leaf(Leaf::Row)
    }

    /// A particle's number, or a cell's, counted row by row.
    pub fn element() -> Self {
        Self::leaf(Leaf::Id)
    }

    /// A channel of this particle. Channels 0 and 1 are its x and y.
    pub fn own(channel: usize) -> Self {
        Self::leaf(Leaf::Own(channel))
    }

    pub fn particle(channel: usize, id: Self) -> Self {
        Self::of(Node::Particle(channel, id.id()))
    }

    /// A channel of the neighbour. This and the next two are for use under [`Self::reduce`].
    pub fn other(channel: usize) -> Self {
        Self::leaf(Leaf::Other(channel))
    }

    pub fn other_id() -> Self {
        Self::leaf(Leaf::OtherId)
    }

    /// The shortest way to the neighbour along x, y or z.
    pub fn offset(axis: usize) -> Self {
        Self::leaf(Leaf::Offset(axis))
    }

    /// Over the other particles that are nearer than the radius. Only `Best` uses the score.
    pub fn reduce(self, reduction: Reduction, score: Option<Self>) -> Self {
        Self::of(Node::Reduce(reduction, self.id(), score.unwrap_or(self).id()))
    }

    /// From 0 up to 1, by seed, step and element. Each call is a new draw.
    pub fn random() -> Self {
        Self::leaf(Leaf::Random(with_draft(|draft| draft.next_stream())))
    }

    pub fn step() -> Self {
        Self::value(slot::STEP)
    }

    pub fn time() -> Self {
        Self::value(slot::TIME)
    }

    pub fn dt() -> Self {
        Self::value(slot::DT)
    }

    pub fn radius() -> Self {
        Self::value(slot::RADIUS)
    }

    /// Adds `self` to a channel of the cell that holds a point, once the pass is over. It counts in
    /// whole 65,536ths, so the order of deposits cannot matter, and is held to ±32,767.
    pub fn deposit(self, channel: usize, x: Self, y: Self) {
        let units = (self.clamp(-32_767.0, 32_767.0) * super::model::INK_UNIT).round();
        let ([column, row], inside) = Self::place([x, y]);
        let deposit =
            Deposit { channel, x: column.id(), y: row.id(), units: inside.select(units, 0.0).id() };
        with_draft(|draft| draft.deposits.push(deposit));
    }

    /// The column and row of the cell that holds a point, and whether there is such a cell.
    fn place(point: [Self; 2]) -> ([Self; 2], Self) {
        let (sides, boundary) = with_draft(|draft| (draft.world.sides(), draft.world.boundary));
        if boundary != Boundary::Wrap {
            let [across, down] =
                [0, 1].map(|axis| Self::from(0.0).le(point[axis]) * point[axis].lt(sides[axis]));
            return (point, across * down);
        }
        let turned = |axis: usize| {
            if (sides[axis] as usize).is_power_of_two() {
                return point[axis].floor().clamp(-WHOLE, WHOLE).less_multiples_of(sides[axis]);
            }
            // Up to here, floats are whole numbers one apart, and the rest below is exact.
            let (at, side) = (point[axis].floor().clamp(-16_777_216.0, 16_777_216.0), sides[axis]);
            let rest = at.less_multiples_of(side);
            rest + rest.lt(0.0).select(side, 0.0) - rest.lt(side).select(0.0, side)
        };
        ([turned(0), turned(1)], 1.0.into())
    }

    pub(crate) fn ink(plane: usize) -> Self {
        Self::leaf(Leaf::Ink(plane))
    }
}

/// Arithmetic. A comparison is 1 where it holds and 0 elsewhere.
impl Expr {
    pub fn abs(self) -> Self {
        self.unary(Unary::Abs)
    }

    pub fn floor(self) -> Self {
        self.unary(Unary::Floor)
    }

    pub fn sqrt(self) -> Self {
        self.unary(Unary::Sqrt)
    }

    pub fn min(self, other: impl Into<Self>) -> Self {
        self.binary(Binary::Min, other)
    }

    pub fn max(self, other: impl Into<Self>) -> Self {
        self.binary(Binary::Max, other)
    }

    pub fn lt(self, other: impl Into<Self>) -> Self {
        self.binary(Binary::Lt, other)
    }

    pub fn le(self, other: impl Into<Self>) -> Self {
        self.binary(Binary::Le, other)
    }

    pub fn equals(self, other: impl Into<Self>) -> Self {
        self.binary(Binary::Eq, other)
    }

    /// From 0 up to 1. It looks random, but depends only on the two numbers.
    pub fn hash(self, other: impl Into<Self>) -> Self {
        self.binary(Binary::Hash, other)
    }

    /// `self * factor + addend`, rounded once on a CPU.
    pub fn fused(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Self::of(Node::Fused(self.id(), factor.into().id(), addend.into().id()))
    }

    /// `yes` where `self` is not 0, and else `no`.
    pub fn select(self, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        Self::of(Node::Select(self.id(), yes.into().id(), no.into().id()))
    }

    /// 1 where `self` is not 0.
    pub fn truth(self) -> Self {
        let node = with_draft(|draft| draft.graph.node(self.id));
        if matches!(node, Node::Binary(Binary::Lt | Binary::Le | Binary::Eq, ..)) {
            self
        } else {
            self.select(1.0, 0.0)
        }
    }

    pub(super) fn unary(self, op: Unary) -> Self {
        Self::of(Node::Unary(op, self.id()))
    }

    pub(super) fn binary(self, op: Binary, other: impl Into<Self>) -> Self {
        Self::of(Node::Binary(op, self.id(), other.into().id()))
    }
}

impl Expr {
    /// Whether it belongs to the rule that this thread is recording.
    pub fn is_current(self) -> bool {
        super::model::recording() == Some(self.recording)
    }

    /// Its value, if that is known before the rule runs.
    pub fn known(self) -> Option<f32> {
        let id = self.id();
        with_draft(|draft| draft.graph.constant(id))
    }

    pub(super) fn id(self) -> Id {
        assert!(self.is_current(), "this value belongs to another rule");
        self.id
    }

    pub(super) fn value(slot: u32) -> Self {
        Self::of(Node::Value(slot))
    }

    fn leaf(leaf: Leaf) -> Self {
        Self::of(Node::Leaf(leaf))
    }

    fn of(node: Node) -> Self {
        with_draft(|draft| Self { id: draft.graph.add(node), recording: draft.number })
    }
}

impl From<f32> for Expr {
    fn from(value: f32) -> Self {
        Self::of(Node::Constant(value.to_bits()))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),+) => {
        $(impl<T: Into<Expr>> $name<T> for Expr {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.binary(Binary::$name, other)
            }
        }

        impl $name<Expr> for f32 {
            type Output = Expr;

            fn $method(self, other: Expr) -> Expr {
                Expr::from(self).$method(other)
            }
        })+
    };
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}
