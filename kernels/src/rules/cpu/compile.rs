//! From a graph to the instructions of the [`machine`](super::machine).
//!
//! The machine has one accumulator, so each instruction takes one operand from it and any others
//! from memory. A value is stored only if it is used again or has to wait.

use std::collections::{HashMap, HashSet};

use super::super::graph::{Binary, Graph, Id, Leaf, Node, Unary, Varies, slot};
use super::super::scalar;
use super::super::system::Clock;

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
    /// One of the kernel's gathers, at the places that the operands hold.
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

/// Scratch rows with fixed uses.
pub mod row {
    pub const COLUMN: usize = 0;
    pub const ROW: usize = 1;
    pub const ID: usize = 2;
    /// The id, as the bits of an integer.
    pub const INDEX: usize = 3;
    pub const GATHERED: usize = 4;
    pub const FREE: usize = 5;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Uniform {
    Node(Id),
    Key,
    Stream(u32),
}

#[derive(Default)]
pub struct Kernel {
    pub code: Vec<(Op, [Operand; 2])>,
    /// The nodes whose values the caller supplies.
    pub inputs: Vec<Id>,
    pub outputs: usize,
    pub gathers: Vec<Node>,
    pub rows: usize,
    /// Whether it needs to know where its elements are.
    pub placed: bool,
    /// Rows that hold one value for a whole pass, and the nodes to work out for them.
    uniforms: Vec<(usize, Uniform)>,
    uniform_nodes: Vec<Id>,
}

impl Kernel {
    /// Output `n` is root `n`. The caller supplies every node that is `given`.
    pub fn new(graph: &Graph, roots: &[Id], given: impl Fn(Id) -> bool) -> Self {
        let is_uniform = |id: Id| graph.varies[id as usize] == Varies::Step;
        let needed = graph.needed(roots.iter().copied(), |id| is_uniform(id) || given(id));
        let kernel = Self { outputs: roots.len(), rows: row::FREE, ..Self::default() };
        let mut compiler = Compiler {
            graph,
            kernel,
            homes: HashMap::new(),
            uses: HashMap::new(),
            temporaries: Vec::new(),
            free: Vec::new(),
            held: None,
        };
        for &id in &needed {
            let home = match graph.node(id) {
                _ if is_uniform(id) => compiler.uniform(Uniform::Node(id)),
                _ if given(id) => {
                    compiler.kernel.inputs.push(id);
                    Operand::Input(compiler.kernel.inputs.len() - 1)
                }
                Node::Leaf(Leaf::Column) => compiler.place(row::COLUMN),
                Node::Leaf(Leaf::Row) => compiler.place(row::ROW),
                Node::Leaf(Leaf::Id) => compiler.place(row::ID),
                node => {
                    node.operands()
                        .for_each(|operand| *compiler.uses.entry(operand).or_default() += 1);
                    continue;
                }
            };
            compiler.homes.insert(id, home);
        }
        roots.iter().for_each(|&root| *compiler.uses.entry(root).or_default() += 1);
        for (index, &root) in roots.iter().enumerate() {
            compiler.load(root);
            compiler.kernel.code.push((Op::Output, [Operand::Output(index); 2]));
            compiler.release(root);
        }
        let uniform_nodes =
            graph.needed(needed.into_iter().filter(|&id| is_uniform(id)), |_| false);
        let rows: HashSet<_> = compiler.kernel.uniforms.iter().map(|&(row, _)| row).collect();
        let code = super::peephole::improve(
            &compiler.kernel.code,
            |operand| matches!(operand, Operand::Row(row) if rows.contains(&row)),
        );
        Self { code, uniform_nodes, ..compiler.kernel }
    }

    /// Each uniform row, and what it holds in this pass.
    pub fn uniforms(&self, graph: &Graph, values: &[f32], clock: Clock) -> Vec<(usize, f32)> {
        let mut known: Vec<f32> = Vec::with_capacity(self.uniform_nodes.len());
        let find =
            |known: &[f32], id: Id| known[self.uniform_nodes.partition_point(|&other| other < id)];
        for &id in &self.uniform_nodes {
            known.push(match graph.node(id) {
                Node::Value(slot::STEP) => clock.step,
                Node::Value(slot::TIME) => clock.time,
                Node::Value(index) => values[index as usize],
                Node::Entry { start, len, index } => {
                    values[start as usize + scalar::index(find(&known, index), len as usize)]
                }
                node => scalar::apply(node, |operand| find(&known, operand))
                    .expect("only arithmetic is left"),
            });
        }
        let value = |uniform| match uniform {
            Uniform::Node(id) => find(&known, id),
            Uniform::Key => f32::from_bits(clock.keys[0]),
            Uniform::Stream(stream) => {
                f32::from_bits(clock.keys[1].wrapping_add(stream.wrapping_mul(scalar::GOLDEN)))
            }
        };
        self.uniforms.iter().map(|&(row, uniform)| (row, value(uniform))).collect()
    }
}

struct Compiler<'a> {
    graph: &'a Graph,
    kernel: Kernel,
    homes: HashMap<Id, Operand>,
    /// How many more times each value will be read.
    uses: HashMap<Id, usize>,
    temporaries: Vec<usize>,
    free: Vec<usize>,
    /// What the accumulator holds.
    held: Option<Id>,
}

impl Compiler<'_> {
    /// Leaves a value in the accumulator.
    fn load(&mut self, id: Id) {
        if self.held != Some(id) {
            match self.homes.get(&id) {
                Some(&home) => self.kernel.code.push((Op::Load, [home; 2])),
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
                let (index, keys) = (
                    self.place(row::INDEX),
                    [Uniform::Key, Uniform::Stream(stream)].map(|key| self.uniform(key)),
                );
                self.kernel.code.extend([(Op::Load, [index; 2]), (Op::Draw, keys)]);
            }
            Node::Cell(..) | Node::Particle(..) | Node::Entry { .. } => {
                let homes: Vec<_> = node.operands().map(|operand| self.home(operand)).collect();
                self.kernel.code.push((
                    Op::Gather(self.kernel.gathers.len() as u16),
                    [homes[0], homes[homes.len() - 1]],
                ));
                self.kernel.gathers.push(node);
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
        self.kernel.code.push((op, operands));
        [first].iter().chain(rest).for_each(|&id| self.release(id));
    }

    fn is_ready(&self, id: Id) -> bool {
        self.homes.contains_key(&id)
    }

    fn store(&mut self, id: Id) -> Operand {
        let row = self.free.pop().unwrap_or_else(|| {
            self.temporaries.push(self.kernel.rows);
            self.new_row()
        });
        self.kernel.code.push((Op::Store, [Operand::Row(row); 2]));
        self.homes.insert(id, Operand::Row(row));
        Operand::Row(row)
    }

    fn release(&mut self, id: Id) {
        let uses = self.uses.entry(id).and_modify(|uses| *uses -= 1).or_default();
        if let (0, Some(&Operand::Row(row))) = (*uses, self.homes.get(&id))
            && self.temporaries.contains(&row)
        {
            self.free.push(row);
        }
    }

    fn uniform(&mut self, uniform: Uniform) -> Operand {
        let row = self.new_row();
        self.kernel.uniforms.push((row, uniform));
        Operand::Row(row)
    }

    fn place(&mut self, row: usize) -> Operand {
        self.kernel.placed = true;
        Operand::Row(row)
    }

    fn new_row(&mut self) -> usize {
        self.kernel.rows += 1;
        self.kernel.rows - 1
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
