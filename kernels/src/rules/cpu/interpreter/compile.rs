//! From a graph to the interpreter's instructions.
//!
//! It has one accumulator, so each instruction takes one operand from it and any others from
//! memory. A value is stored only if it is used again or has to wait.

use std::collections::HashMap;

use super::super::super::graph::{Binary, Graph, Id, Leaf, Node, Unary};
use super::super::kernel::{Home, Plan, place};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Op {
    Load,
    Store,
    /// A store that flushes subnormal numbers.
    Output,
    Abs,
    Floor,
    Sqrt,
    Pow2,
    Exponent,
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
    /// With the accumulator as the second operand.
    SubFrom,
    DivInto,
    MinOf,
    MaxOf,
    Gt,
    Ge,
    HashOf,
    /// `accumulator * a + b`, rounded once.
    Fused,
    /// `a * b + accumulator`, rounded once.
    FusedOnto,
    /// `accumulator + a * b` and `accumulator - a * b`, each rounded twice.
    AddProduct,
    SubProduct,
    /// `accumulator + a + b`.
    AddTwo,
    Select,
    /// Of an element's index, with two keys.
    Draw,
    /// One of the plan's lookups, at the places that the operands hold.
    Gather(u16),
    /// `a * b` and `a + b`, whatever the accumulator held.
    Product,
    Sum,
    /// The rest have a uniform `a`.
    AddUniform,
    SubUniform,
    SubFromUniform,
    MulUniform,
    MinUniform,
    MaxUniform,
    Scaled,
    AddScaled,
    SubScaled,
    /// `accumulator * b + a`, rounded once.
    FusedUniform,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operand {
    /// A row of the scratch space.
    Row(usize),
    Input(usize),
    Output(usize),
}

impl From<Home> for Operand {
    fn from(home: Home) -> Self {
        match home {
            Home::Uniform(row) => Self::Row(row),
            Home::Input(index) => Self::Input(index),
        }
    }
}

pub struct Program {
    pub(super) code: Vec<(Op, [Operand; 2])>,
    /// Batches of scratch space.
    pub rows: usize,
}

impl Program {
    pub fn new(graph: &Graph, plan: &Plan) -> Self {
        let (mut uses, uniforms) = (HashMap::new(), plan.uniforms.len());
        let reads = plan.work.iter().flat_map(|&id| graph.node(id).operands());
        reads.chain(plan.roots.iter().copied()).for_each(|id| *uses.entry(id).or_default() += 1);
        let homes = plan.homes.iter().map(|(&id, &home)| (id, home.into())).collect();
        let (code, free) = Default::default();
        let mut compiler =
            Compiler { graph, plan, code, rows: uniforms, homes, uses, free, held: None };
        let store = if plan.fields.is_some() { Op::Store } else { Op::Output };
        for (index, &root) in plan.roots.iter().enumerate() {
            compiler.load(root);
            compiler.code.push((store, [Operand::Output(index); 2]));
            compiler.release(root);
        }
        let is_uniform = |operand| matches!(operand, Operand::Row(row) if row < uniforms);
        Self { code: super::peephole::improve(&compiler.code, is_uniform), rows: compiler.rows }
    }
}

struct Compiler<'a> {
    graph: &'a Graph,
    plan: &'a Plan,
    code: Vec<(Op, [Operand; 2])>,
    rows: usize,
    homes: HashMap<Id, Operand>,
    /// How many more times each value will be read.
    uses: HashMap<Id, usize>,
    free: Vec<usize>,
    /// What the accumulator holds.
    held: Option<Id>,
}

impl Compiler<'_> {
    /// Leaves a value in the accumulator.
    fn load(&mut self, id: Id) {
        if self.held != Some(id) {
            match self.homes.get(&id) {
                Some(&home) => self.code.push((Op::Load, [home; 2])),
                None => {
                    self.compute(id);
                    if self.uses[&id] > 1 {
                        self.store(id);
                    }
                }
            }
        }
        self.held = Some(id);
    }

    /// Leaves a value in memory.
    fn home(&mut self, id: Id) -> Operand {
        if !self.homes.contains_key(&id) {
            self.load(id);
        }
        self.homes.get(&id).copied().unwrap_or_else(|| self.store(id))
    }

    fn compute(&mut self, id: Id) {
        let node = self.graph.node(id);
        match node {
            Node::Unary(op, a) => self.apply(unary(op), a, &[]),
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Fused(a, b, c) if self.is_ready(a) && self.is_ready(b) && !self.is_ready(c) => {
                self.apply(Op::FusedOnto, c, &[a, b])
            }
            Node::Fused(a, b, c) if self.is_ready(a) && !self.is_ready(b) => {
                self.apply(Op::Fused, b, &[a, c])
            }
            Node::Fused(a, b, c) => self.apply(Op::Fused, a, &[b, c]),
            Node::Select(condition, yes, no) => self.apply(Op::Select, condition, &[yes, no]),
            Node::Leaf(Leaf::Random(stream)) => {
                let (index, keys) =
                    (Operand::Input(place::INDEX), self.plan.keys(stream).map(Operand::from));
                self.code.extend([(Op::Load, [index; 2]), (Op::Draw, keys)]);
            }
            Node::Cell(..) | Node::Particle(..) | Node::Entry { .. } => {
                let homes: Vec<_> = node.operands().map(|operand| self.home(operand)).collect();
                self.code.push((
                    Op::Gather(self.plan.lookup(id) as u16),
                    [homes[0], homes[homes.len() - 1]],
                ));
                node.operands().for_each(|operand| self.release(operand));
            }
            _ => unreachable!("{node:?} is given or uniform"),
        }
    }

    /// Two operations become one instruction where the inner one's operands are at hand.
    fn binary(&mut self, op: Binary, a: Id, b: Id) {
        let inner = |id: Id, wanted: Binary| match self.graph.node(id) {
            Node::Binary(op, x, y)
                if op == wanted && !self.homes.contains_key(&id) && self.uses[&id] == 1 =>
            {
                Some([x, y])
            }
            _ => None,
        };
        let product = |id| {
            inner(id, Binary::Mul)
                .filter(|factors| factors.iter().all(|&factor| self.is_ready(factor)))
        };
        let partial = inner(a, Binary::Add).filter(|&[_, y]| self.is_ready(y) && self.is_ready(b));
        match (op, product(a), product(b), partial) {
            (Binary::Add, _, Some(factors), _) => self.apply(Op::AddProduct, a, &factors),
            (Binary::Sub, _, Some(factors), _) => self.apply(Op::SubProduct, a, &factors),
            (Binary::Add, Some(factors), ..) if !self.is_ready(b) => {
                self.apply(Op::AddProduct, b, &factors)
            }
            (Binary::Add, _, _, Some([x, y])) => self.apply(Op::AddTwo, x, &[y, b]),
            _ if self.is_ready(a) && (!self.is_ready(b) || self.held == Some(b)) => {
                self.apply(binary(op)[1], b, &[a])
            }
            _ => self.apply(binary(op)[0], a, &[b]),
        }
    }

    /// `first` goes in the accumulator, after the `rest` have been put in memory.
    fn apply(&mut self, op: Op, first: Id, rest: &[Id]) {
        let mut operands = [Operand::Row(0); 2];
        for (operand, &id) in operands.iter_mut().zip(rest) {
            *operand = self.home(id);
        }
        self.load(first);
        self.code.push((op, operands));
        [first].iter().chain(rest).for_each(|&id| self.release(id));
    }

    fn is_ready(&self, id: Id) -> bool {
        self.homes.contains_key(&id)
    }

    fn store(&mut self, id: Id) -> Operand {
        let row = self.free.pop().unwrap_or(self.rows);
        self.rows = self.rows.max(row + 1);
        self.code.push((Op::Store, [Operand::Row(row); 2]));
        self.homes.insert(id, Operand::Row(row));
        Operand::Row(row)
    }

    fn release(&mut self, id: Id) {
        let uses = self.uses.entry(id).and_modify(|uses| *uses -= 1).or_default();
        if let (0, Some(&Operand::Row(row))) = (*uses, self.homes.get(&id))
            && row >= self.plan.uniforms.len()
        {
            self.free.push(row);
        }
    }
}

fn unary(op: Unary) -> Op {
    match op {
        Unary::Abs => Op::Abs,
        Unary::Floor => Op::Floor,
        Unary::Sqrt => Op::Sqrt,
        Unary::Pow2 => Op::Pow2,
        Unary::Exponent => Op::Exponent,
    }
}

/// With the accumulator first, and with it second.
fn binary(op: Binary) -> [Op; 2] {
    match op {
        Binary::Add => [Op::Add; 2],
        Binary::Sub => [Op::Sub, Op::SubFrom],
        Binary::Mul => [Op::Mul; 2],
        Binary::Div => [Op::Div, Op::DivInto],
        Binary::Min => [Op::Min, Op::MinOf],
        Binary::Max => [Op::Max, Op::MaxOf],
        Binary::Lt => [Op::Lt, Op::Gt],
        Binary::Le => [Op::Le, Op::Ge],
        Binary::Eq => [Op::Eq; 2],
        Binary::Hash => [Op::Hash, Op::HashOf],
    }
}
