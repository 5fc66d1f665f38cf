//! From a graph to one turn of a loop, as vector operations of an instruction or two each.

use std::collections::HashMap;

use super::super::super::graph::{Binary, Graph, Id, Leaf, Node, Unary};
use super::super::super::scalar::{GOLDEN, MIX, POW2_BIAS, UNIT, WHOLE};
use super::super::kernel::{Base, Home, Plan, place};
use super::instructions::*;

/// A fold's pointer to its list of places. Those to its fields follow.
pub const PLACES: usize = 0;
/// A float's top twelve bits give its whole part up to here.
const MAX_PICK: usize = 16;

/// A step's place in its turn.
pub type Value = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    /// It stays in memory until an instruction needs it in a register.
    At(Address),
    /// One of the pointers, and which of this turn's places in it to put in every lane.
    Field(usize, usize),
    /// With an immediate, if the instruction takes one.
    Unary(Op, Value, Option<u8>),
    Shift(Op, Value, u8),
    Binary(Op, Value, Value),
    /// A mask: all bits are set where a predicate holds.
    Compare(u8, Value, Value),
    /// The first where it shares a bit with the second, and else 0. For AVX2, the second must be those bits.
    Tested(Value, Value),
    /// For AVX-512: two vectors end to end, less so many lanes at the start.
    Across(Value, Value, u8),
    Fused(Value, Value, Value),
    /// The second where the mask is set, and else the third.
    Blend(Value, Value, Value),
    /// From the table that a pointer gives.
    Gather(usize, Value),
    /// Of `len` kept inputs from the `first`, the one that a field's float is the index of.
    Pick {
        first: usize,
        len: usize,
        pointer: usize,
        copy: usize,
    },
    Store(Address, Value),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Address {
    /// These bits in every lane.
    Constant(u32),
    Scratch(usize),
    /// One of the pointers, and how many floats after where this turn starts.
    Stream(usize, isize),
    Kept(usize),
}

impl Step {
    pub fn operands(self) -> impl Iterator<Item = Value> {
        let (values, count) = match self {
            Self::At(_) | Self::Field(..) | Self::Pick { .. } => ([0; 3], 0),
            Self::Unary(_, a, _) | Self::Shift(_, a, _) => ([a; 3], 1),
            Self::Gather(_, a) | Self::Store(_, a) => ([a; 3], 1),
            Self::Binary(_, a, b)
            | Self::Compare(_, a, b)
            | Self::Tested(a, b)
            | Self::Across(a, b, _) => ([a, b, b], 2),
            Self::Fused(a, b, c) | Self::Blend(a, b, c) => ([a, b, c], 3),
        };
        values.into_iter().take(count)
    }
}

/// Predicates of `vcmpps`. Only the last holds for NaN.
const EQUAL: u8 = 0;
const LESS: u8 = 1;
const AT_MOST: u8 = 2;
const UNEQUAL: u8 = 4;
/// For `vroundps`: down, and with no exception.
const FLOOR: u8 = 9;

/// A turn takes `copies` vectors or records. Their steps are interleaved, so that one's long waits
/// are filled by another's work. Some steps may be unused.
pub fn turn(set: Set, graph: &Graph, plan: &Plan, copies: usize) -> Vec<Step> {
    let (steps, known, lowered, masks) = Default::default();
    let mut turn = Turn { set, graph, plan, steps, known, lowered, masks };
    let mut outputs: HashMap<Id, Vec<usize>> = HashMap::new();
    for (at, &root) in plan.roots.iter().enumerate() {
        if !plan.cells.iter().any(|&cell| at == cell || at == cell + 1) {
            outputs.entry(root).or_default().push(at);
        } else if !plan.cells.contains(&at) {
            outputs.entry(root.max(plan.roots[at - 1])).or_default().push(at - 1);
        }
    }
    let given = plan.roots.iter().filter(|root| plan.homes.contains_key(root));
    for (id, copy) in
        order(graph, plan.work.iter().chain(given).copied(), plan.fields.is_some(), copies)
    {
        let value = turn.value(id, copy);
        for &output in outputs.get(&id).into_iter().flatten().filter(|_| plan.fields.is_none()) {
            let pointer = place::COUNT + plan.inputs.len() + output;
            let stored = if plan.cells.contains(&output) {
                turn.index(&plan.roots[output..][..2], plan.grid, copy)
            } else {
                turn.flushed(value)
            };
            turn.add(Step::Store(Address::Stream(pointer, (copy * set.lanes()) as isize), stored));
        }
    }
    // A fold's results replace inputs, so they wait until nothing more will read those.
    if let Some(fields) = plan.fields {
        for (input, &root) in (plan.inputs.len() - fields - plan.roots.len()..).zip(&plan.roots) {
            let value = turn.value(root, copies - 1);
            turn.add(Step::Store(Address::Kept(input), value));
        }
    }
    turn.steps
}

/// A sweep's copies go side by side, in the graph's order, which keeps few values alive. A fold is one
/// long chain, so each node goes where its operands will be ready, and each copy a little after the last.
fn order(
    graph: &Graph,
    ids: impl Iterator<Item = Id>,
    is_fold: bool,
    copies: usize,
) -> Vec<(Id, usize)> {
    let (mut ready, mut order) = (HashMap::new(), Vec::new());
    for id in ids {
        let node = graph.node(id);
        let start = node.operands().filter_map(|id| ready.get(&id).copied()).max().unwrap_or(0);
        let cycles = match node {
            Node::Unary(Unary::Sqrt, _) => 15,
            Node::Binary(Binary::Div, ..) => 11,
            Node::Fused(..) => 4,
            Node::Binary(Binary::Add | Binary::Sub | Binary::Mul, ..) => 3,
            _ => 1,
        };
        ready.insert(id, start + cycles);
        order.extend((0..copies).map(|copy| (start + 4 * copy, (id, copy))));
    }
    if is_fold {
        order.sort_by_key(|&(start, _)| start);
    }
    order.into_iter().map(|(_, node)| node).collect()
}

/// For a place on a ring whose length is a power of two: the whole number that it is the low bits of.
fn unwrapped(graph: &Graph, place: Id, extent: usize) -> Option<Id> {
    let floored =
        |id| if let Node::Unary(Unary::Floor, of) = graph.node(id) { Some(of) } else { None };
    let operand = |id, op, constant: f32| match graph.node(id) {
        Node::Binary(found, a, b) if found == op && graph.constant(b) == Some(constant) => Some(a),
        _ => None,
    };
    let Node::Fused(turns, back, held) = graph.node(place) else { return None };
    let whole = operand(operand(held, Binary::Min, WHOLE)?, Binary::Max, -WHOLE)?;
    let is_ring = extent.is_power_of_two() && graph.constant(back) == Some(-(extent as f32));
    let divided = operand(floored(turns)?, Binary::Mul, 1.0 / extent as f32)?;
    floored(whole).filter(|_| is_ring && divided == held).map(|_| whole)
}

struct Turn<'a> {
    set: Set,
    graph: &'a Graph,
    plan: &'a Plan,
    steps: Vec<Step>,
    known: HashMap<Step, Value>,
    lowered: HashMap<(Id, usize), Value>,
    /// For a value that is always 0 or 1, the same as all bits clear or set.
    masks: HashMap<Value, Value>,
}

impl Turn<'_> {
    fn value(&mut self, id: Id, copy: usize) -> Value {
        if let Some(&value) = self.lowered.get(&(id, copy)) {
            return value;
        }
        let value = match (self.graph.node(id), self.plan.homes.get(&id)) {
            (Node::Constant(bits), _) => self.bits(bits),
            (_, Some(&home)) => self.home(home, copy),
            (_, None) if let Some(pick) = self.pick(id, copy) => self.add(pick),
            (node, None) => {
                let operands: Vec<_> = node.operands().map(|id| self.value(id, copy)).collect();
                self.compute(id, &operands, copy)
            }
        };
        self.lowered.insert((id, copy), value);
        value
    }

    /// For a choice that a candidate makes among a run of kept inputs, as
    /// [`entry_of_row`](crate::rules::Table::entry_of_row) records one.
    fn pick(&self, mut id: Id, copy: usize) -> Option<Step> {
        let Plan { inputs, roots, fields, .. } = self.plan;
        let (theirs, kept) =
            inputs[..inputs.len() - roots.len().min(inputs.len())].split_at_checked((*fields)?)?;
        let (mut entries, mut tests) = (Vec::new(), Vec::new());
        while let Node::Select(test, entry, earlier) = self.graph.node(id)
            && !kept.contains(&id)
        {
            let Node::Binary(Binary::Le, least, index) = self.graph.node(test) else { return None };
            entries.insert(0, entry);
            tests.insert(0, (self.graph.constant(least)?, index));
            id = earlier;
        }
        let (index, first) = (tests.get(1)?.1, kept.iter().position(|&known| known == id)?);
        let counts_up = (1u8..).zip(&tests).all(|(at, &test)| test == (at.into(), index));
        let (pointer, len) =
            (PLACES + 1 + theirs.iter().position(|&field| field == index)?, entries.len() + 1);
        (counts_up && len <= MAX_PICK && kept[first + 1..].starts_with(&entries))
            .then_some(Step::Pick { first, len, pointer, copy })
    }

    fn home(&mut self, home: Home, copy: usize) -> Value {
        let Plan { inputs, roots, fields, .. } = self.plan;
        let step = match (home, *fields) {
            (Home::Uniform(row), _) => Step::At(Address::Scratch(row)),
            (Home::Input(input), None) => self.stream(input, copy),
            (Home::Input(input), Some(fields)) => {
                let input = input - place::COUNT;
                match (input + roots.len()).checked_sub(inputs.len()) {
                    Some(output) if copy > 0 => return self.value(roots[output], copy - 1),
                    _ if input < fields => Step::Field(PLACES + 1 + input, copy),
                    _ => Step::At(Address::Kept(input - fields)),
                }
            }
        };
        self.add(step)
    }

    /// One of a sweep's inputs.
    fn stream(&mut self, input: usize, copy: usize) -> Step {
        let lanes = self.set.lanes() as isize;
        let at =
            |pointer, floats| Step::At(Address::Stream(pointer, floats + copy as isize * lanes));
        let Some(given) = input.checked_sub(place::COUNT) else { return at(input, 0) };
        let Base { first, floats, dx } = self.plan.bases[given];
        // Every such load would straddle two lines of the cache, and the taps of a row can share these.
        let past = if self.set == Set::Avx512 { dx.rem_euclid(lanes) } else { 0 };
        let [low, high] = [0, lanes].map(|on| at(place::COUNT + first, floats - past + on));
        if past == 0 { low } else { Step::Across(self.add(low), self.add(high), past as u8) }
    }

    fn compute(&mut self, id: Id, operands: &[Value], copy: usize) -> Value {
        match (self.graph.node(id), operands) {
            (Node::Unary(op, _), &[a]) => self.unary(op, a),
            (Node::Binary(op, ..), &[a, b]) => self.binary(op, a, b),
            (Node::Fused(..), &[a, b, c]) => self.add(Step::Fused(a, b, c)),
            (Node::Select(..), &[condition, yes, no]) => self.select(condition, yes, no),
            (Node::Leaf(Leaf::Random(stream)), _) => {
                let index = self.home(Home::Input(place::INDEX), copy);
                let [key, salt] = self.plan.keys(stream).map(|key| self.home(key, copy));
                self.draw(index, key, salt)
            }
            _ => self.gather(id, copy),
        }
    }

    fn unary(&mut self, op: Unary, a: Value) -> Value {
        match op {
            Unary::Abs => self.with(AND, a, !(1 << 31)),
            Unary::Floor => self.add(Step::Unary(ROUND, a, Some(FLOOR))),
            Unary::Sqrt => self.add(Step::Unary(SQRT, a, None)),
            Unary::Pow2 => {
                let biased = self.with(ADD, a, POW2_BIAS.to_bits());
                self.add(Step::Shift(LEFT, biased, 23))
            }
            Unary::Exponent => {
                let size = self.unary(Unary::Abs, a);
                let biased = self.high_bits(size, 23);
                self.with(SUB, biased, 127f32.to_bits())
            }
        }
    }

    fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let (zero, one) = (self.bits(0), self.bits(1f32.to_bits()));
        let mask = match (op, self.masks.get(&a).copied(), self.masks.get(&b).copied()) {
            (Binary::Mul | Binary::Min, Some(a), Some(b)) => self.both(AND, a, b),
            (Binary::Max, Some(a), Some(b)) => self.both(OR, a, b),
            (Binary::Eq, Some(a), _) if b == zero => self.with(XOR, a, !0),
            (Binary::Sub, _, Some(b)) if a == one => self.with(XOR, b, !0),
            (Binary::Lt, ..) => self.compare(LESS, a, b),
            (Binary::Le, ..) => self.compare(AT_MOST, a, b),
            (Binary::Eq, ..) => self.compare(EQUAL, a, b),
            (Binary::Add, ..) => return self.both(ADD, a, b),
            (Binary::Sub, ..) => return self.both(SUB, a, b),
            (Binary::Mul, ..) => return self.both(MUL, a, b),
            (Binary::Div, ..) => return self.both(DIV, a, b),
            // These give the second operand in a tie or for NaN, as the graph's do.
            (Binary::Min, ..) => return self.both(MIN, a, b),
            (Binary::Max, ..) => return self.both(MAX, a, b),
            (Binary::Hash, ..) => {
                let ([a, b], key) = ([a, b].map(|x| self.both(ADD, x, zero)), self.bits(GOLDEN));
                return self.draw(a, key, b);
            }
        };
        self.truth(mask)
    }

    /// 1 where a mask is set.
    fn truth(&mut self, mask: Value) -> Value {
        let value = self.with(AND, mask, 1f32.to_bits());
        self.masks.insert(value, mask);
        value
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let (zero, one) = (self.bits(0), self.bits(1f32.to_bits()));
        let known = self.masks.get(&condition).copied();
        let mask = known.unwrap_or_else(|| self.compare(UNEQUAL, condition, zero));
        let other = self.masks.get(if no == zero { &yes } else { &no }).copied();
        match other {
            _ if (yes, no) == (one, zero) => self.truth(mask),
            Some(other) if yes == zero || no == zero => {
                let both = self.both(if no == zero { AND } else { AND_NOT }, mask, other);
                self.truth(both)
            }
            _ if no == zero => match self.steps[yes] {
                // The two masks often go together again, and are then joined only once.
                Step::Binary(AND, inner, value)
                    if matches!(self.steps[inner], Step::Compare(..)) =>
                {
                    let both = self.both(AND, mask, inner);
                    self.both(AND, both, value)
                }
                _ => self.both(AND, mask, yes),
            },
            _ if yes == zero => self.both(AND_NOT, mask, no),
            _ => self.add(Step::Blend(mask, yes, no)),
        }
    }

    fn gather(&mut self, id: Id, copy: usize) -> Value {
        let (Plan { inputs, roots, fields, lookups, .. }, number) =
            (self.plan, self.plan.lookup(id));
        let places: Vec<_> = self.graph.node(id).operands().collect();
        let index = self.index(&places, (lookups[number].extents, lookups[number].stride), copy);
        let streams =
            fields.map_or(place::COUNT + inputs.len() + roots.len(), |fields| PLACES + 1 + fields);
        self.add(Step::Gather(streams + number, index))
    }

    /// Into a table of one or two axes, with each place held to its axis.
    fn index(
        &mut self,
        places: &[Id],
        (extents, stride): ([usize; 2], usize),
        copy: usize,
    ) -> Value {
        let mut indices = places.iter().zip(extents).map(|(&place, extent)| {
            let round = unwrapped(self.graph, place, extent)
                .filter(|_| !self.plan.homes.contains_key(&place));
            let at = self.value(round.unwrap_or(place), copy);
            let at = if round.is_some() { at } else { self.with(MAX, at, 0) };
            // NaN, and what is too large for an integer, become 2³¹.
            let whole = self.add(Step::Unary(TO_WHOLE, at, None));
            self.with(if round.is_some() { AND } else { WHOLE_MIN }, whole, extent as u32 - 1)
        });
        let (column, row) = (indices.next().expect("a lookup has a place"), indices.next());
        row.map_or(column, |row| {
            let start = self.with(WHOLE_MUL, row, stride as u32);
            self.both(WHOLE_ADD, column, start)
        })
    }

    /// As [`scalar::draw`](super::super::super::scalar::draw).
    fn draw(&mut self, a: Value, key: Value, b: Value) -> Value {
        let keyed = self.both(WHOLE_ADD, a, key);
        let first = self.mix(keyed);
        let salted = self.both(XOR, first, b);
        let second = self.mix(salted);
        let top = self.high_bits(second, 8);
        self.with(MUL, top, UNIT.to_bits())
    }

    fn mix(&mut self, x: Value) -> Value {
        let stir = |turn: &mut Self, x, by| {
            let shifted = turn.add(Step::Shift(RIGHT, x, by));
            turn.both(XOR, x, shifted)
        };
        let x = [(16, MIX[0]), (15, MIX[1])].into_iter().fold(x, |x, (by, factor)| {
            let stirred = stir(self, x, by);
            self.with(WHOLE_MUL, stirred, factor)
        });
        stir(self, x, 16)
    }

    /// The number that the bits from `first` up make, as a float.
    fn high_bits(&mut self, x: Value, first: u8) -> Value {
        let shifted = self.add(Step::Shift(RIGHT, x, first));
        self.add(Step::Unary(TO_FLOAT, shifted, None))
    }

    /// As [`scalar::stored`](super::super::super::scalar::stored).
    fn flushed(&mut self, x: Value) -> Value {
        if self.masks.contains_key(&x) {
            return x;
        }
        let exponent = self.bits(f32::INFINITY.to_bits());
        let bits = if self.set == Set::Avx2 { self.both(AND, x, exponent) } else { exponent };
        self.add(Step::Tested(x, bits))
    }

    fn compare(&mut self, predicate: u8, a: Value, b: Value) -> Value {
        self.add(Step::Compare(predicate, a, b))
    }

    fn with(&mut self, op: Op, a: Value, bits: u32) -> Value {
        let b = self.bits(bits);
        self.both(op, a, b)
    }

    fn both(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.add(Step::Binary(op, a, b))
    }

    fn bits(&mut self, bits: u32) -> Value {
        self.add(Step::At(Address::Constant(bits)))
    }

    fn add(&mut self, step: Step) -> Value {
        *self.known.entry(step).or_insert_with(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }
}
