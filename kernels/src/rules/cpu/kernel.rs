//! Part of a graph, made ready to run over many elements.

use std::collections::HashMap;

use fearless_simd::Level;

use super::super::graph::{Graph, Id, Leaf, Node, Varies, slot};
use super::super::scalar;
use super::super::system::Clock;
use super::{interpreter, native};

/// The inputs that say where each element is. They come before the caller's.
pub mod place {
    pub const COLUMN: usize = 0;
    pub const ROW: usize = 1;
    pub const ID: usize = 2;
    /// The id, as the bits of an integer.
    pub const INDEX: usize = 3;
    pub const COUNT: usize = 4;
}

pub struct Kernel {
    pub plan: Plan,
    pub program: Program,
}

pub enum Program {
    Native(native::Program),
    Interpreted(interpreter::Program),
}

/// What a kernel is compiled for.
#[derive(Clone, Copy)]
pub struct Target {
    pub level: Level,
    /// The grid's columns and rows, and how far apart its rows are.
    pub grid: ([usize; 2], usize),
    pub particles: usize,
}

/// What a kernel reads, works out and writes.
#[derive(Default)]
pub struct Plan {
    /// The nodes whose values the caller supplies.
    pub inputs: Vec<Id>,
    /// One for each of those.
    pub bases: Vec<Base>,
    /// Output `n` is root `n`.
    pub roots: Vec<Id>,
    /// Outputs that instead get the bits of a cell's place, counted from the grid's first. Its column is
    /// their root, and its row is the next, whose output is spoilt.
    pub cells: Vec<usize>,
    pub grid: ([usize; 2], usize),
    /// The nodes to work out for each element, in order.
    pub work: Vec<Id>,
    /// Where every other node that they read is found.
    pub homes: HashMap<Id, Home>,
    pub lookups: Vec<Lookup>,
    /// Whether it needs to know where its elements are.
    pub placed: bool,
    /// For a fold over other elements: how many of the inputs, at their start, are theirs. The
    /// rest stay with the element, and the outputs replace the last of them.
    pub fields: Option<usize>,
    pub uniforms: Vec<Uniform>,
    /// What the uniforms are worked out from, with operands that count within this list.
    uniform_nodes: Vec<Node>,
}

/// Where an input must be.
#[derive(Clone, Copy)]
pub struct Base {
    /// The first input that is in the same plane, and how many floats after it this is.
    pub first: usize,
    pub floats: isize,
    /// If not 0, it is a tap that starts so many floats after a whole vector does.
    pub dx: isize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Home {
    Uniform(usize),
    Input(usize),
}

/// One value for a whole pass.
#[derive(Clone, Copy, PartialEq)]
pub enum Uniform {
    /// One of the plan's uniform nodes.
    Node(Id),
    Key,
    Stream(u32),
}

/// A read from a table of one or two axes. Each index is held to its axis.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub node: Id,
    pub extents: [usize; 2],
    pub stride: usize,
}

impl Lookup {
    /// How long its table must be.
    pub fn len(&self) -> usize {
        (self.extents[1] - 1) * self.stride + self.extents[0]
    }
}

impl Kernel {
    /// A sweep, for which the caller supplies every node that is `given`.
    pub fn new(graph: &Graph, roots: &[Id], given: impl Fn(Id) -> bool, target: Target) -> Self {
        Self::locating(graph, roots, Vec::new(), given, target)
    }

    /// A sweep with some [`Plan::cells`].
    pub fn locating(
        graph: &Graph,
        roots: &[Id],
        cells: Vec<usize>,
        given: impl Fn(Id) -> bool,
        target: Target,
    ) -> Self {
        Self::compile(
            graph,
            Plan { cells, ..Plan::new(graph, roots, Vec::new(), given, target) },
            target,
        )
    }

    /// A fold. See [`Plan::fields`].
    pub fn fold(graph: &Graph, roots: &[Id], [fields, kept]: [&[Id]; 2], target: Target) -> Self {
        let inputs = [fields, kept].concat();
        let plan = Plan::new(graph, roots, inputs.clone(), |id| inputs.contains(&id), target);
        Self::compile(graph, Plan { fields: Some(fields.len()), ..plan }, target)
    }

    /// Whether an output may be stored over an input, because that is not read afterwards.
    pub fn may_overwrite(&self, graph: &Graph, output: usize, input: Node) -> bool {
        let (Program::Native(program), inputs) = (&self.program, &self.plan.inputs) else {
            return false;
        };
        let used = |stream: usize| program.last_uses[place::COUNT + stream];
        inputs
            .iter()
            .position(|&id| graph.node(id) == input)
            .is_none_or(|input| used(input) <= used(inputs.len() + output))
    }

    fn compile(graph: &Graph, plan: Plan, target: Target) -> Self {
        let program = native::Program::new(target.level, graph, &plan).map_or_else(
            || Program::Interpreted(interpreter::Program::new(graph, &plan)),
            Program::Native,
        );
        Self { plan, program }
    }
}

impl Plan {
    fn new(
        graph: &Graph,
        roots: &[Id],
        inputs: Vec<Id>,
        given: impl Fn(Id) -> bool,
        target: Target,
    ) -> Self {
        let is_uniform = |id: Id| graph.varies[id as usize] == Varies::Step;
        let needed = graph.needed(roots.iter().copied(), |id| is_uniform(id) || given(id));
        let mut plan = Self { inputs, roots: roots.into(), grid: target.grid, ..Self::default() };
        for &id in &needed {
            let home = match graph.node(id) {
                _ if is_uniform(id) => {
                    plan.uniforms.push(Uniform::Node(id));
                    Home::Uniform(plan.uniforms.len() - 1)
                }
                _ if given(id) => Home::Input(place::COUNT + find_or_push(&mut plan.inputs, id)),
                Node::Leaf(Leaf::Column) => Home::Input(place::COLUMN),
                Node::Leaf(Leaf::Row) => Home::Input(place::ROW),
                Node::Leaf(Leaf::Id) => Home::Input(place::ID),
                node => {
                    plan.work_on(id, node, target);
                    continue;
                }
            };
            plan.placed |= matches!(home, Home::Input(..place::COUNT));
            plan.homes.insert(id, home);
        }
        let sources = graph.needed(needed.into_iter().filter(|&id| is_uniform(id)), |_| false);
        let place = |id: Id| sources.partition_point(|&other| other < id) as Id;
        for uniform in &mut plan.uniforms {
            if let Uniform::Node(id) = uniform {
                *id = place(*id);
            }
        }
        let mut firsts = HashMap::new();
        let base = |(input, &id)| match graph.node(id) {
            Node::Leaf(Leaf::Tap { channel, dx, dy }) => {
                let floats = dy as isize * target.grid.1 as isize + dx as isize;
                let (first, from) = *firsts.entry(channel).or_insert((input, floats));
                Base { first, floats: floats - from, dx: dx as isize }
            }
            _ => Base { first: input, floats: 0, dx: 0 },
        };
        Self {
            bases: plan.inputs.iter().enumerate().map(base).collect(),
            uniform_nodes: sources.iter().map(|&id| graph.node(id).map(place)).collect(),
            ..plan
        }
    }

    fn work_on(&mut self, id: Id, node: Node, target: Target) {
        self.work.push(id);
        let (extents, stride) = match node {
            Node::Entry { len, .. } => ([len as usize, 1], 0),
            Node::Particle(..) => ([target.particles.max(1), 1], 0),
            Node::Cell(..) => target.grid,
            Node::Leaf(Leaf::Random(stream)) => {
                self.placed = true;
                find_or_push(&mut self.uniforms, Uniform::Key);
                return self.uniforms.push(Uniform::Stream(stream));
            }
            _ => return,
        };
        self.lookups.push(Lookup { node: id, extents, stride });
    }

    /// The place of a node among the lookups.
    pub fn lookup(&self, id: Id) -> usize {
        self.lookups.partition_point(|lookup| lookup.node < id)
    }

    /// The tables of a plan that looks up nothing but parameters.
    pub fn entries<'a>(&self, graph: &Graph, values: &'a [f32]) -> Vec<&'a [f32]> {
        let table = |lookup: &Lookup| match graph.node(lookup.node) {
            Node::Entry { start, .. } => &values[start as usize..],
            node => unreachable!("{node:?} is not a parameter"),
        };
        self.lookups.iter().map(table).collect()
    }

    /// The uniforms that a stream of random numbers is drawn with.
    pub fn keys(&self, stream: u32) -> [Home; 2] {
        [Uniform::Key, Uniform::Stream(stream)].map(|key| {
            let found = self.uniforms.iter().position(|&known| known == key);
            Home::Uniform(found.expect("each stream has its keys"))
        })
    }

    /// What each uniform is in this pass.
    pub fn uniform_values(&self, values: &[f32], clock: Clock) -> Vec<f32> {
        let mut known: Vec<f32> = Vec::with_capacity(self.uniform_nodes.len());
        for &node in &self.uniform_nodes {
            known.push(match node {
                Node::Value(slot::STEP) => clock.step,
                Node::Value(slot::TIME) => clock.time,
                Node::Value(index) => values[index as usize],
                Node::Entry { start, len, index } => {
                    values[start as usize + scalar::index(known[index as usize], len as usize)]
                }
                node => scalar::apply(node, |operand| known[operand as usize])
                    .expect("only arithmetic is left"),
            });
        }
        let value = |uniform: &Uniform| match *uniform {
            Uniform::Node(id) => known[id as usize],
            Uniform::Key => f32::from_bits(clock.keys[0]),
            Uniform::Stream(stream) => {
                f32::from_bits(clock.keys[1].wrapping_add(stream.wrapping_mul(scalar::GOLDEN)))
            }
        };
        self.uniforms.iter().map(value).collect()
    }
}

fn find_or_push<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}
