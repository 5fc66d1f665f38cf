//! Gives a turn's values registers, and encodes the loops round it.
//!
//! When the registers run out, the value that is next needed latest gives way (Belady's rule).

use std::collections::HashMap;

use iced_x86::Code::{self, *};
use iced_x86::{Encoder, IcedError, Instruction, MemoryOperand, Register};

use super::super::super::graph::Graph;
use super::super::kernel::{Plan, place};
use super::lower::{self, Address, COMMUTING, Step, Value};

/// The arguments, in the System V order.
const POINTERS: Register = Register::RDI;
const SCRATCH: Register = Register::RSI;
const KEPT: Register = Register::RDX;
/// How many bytes into each stream this turn starts.
const CURSOR: Register = Register::RCX;
const END: Register = Register::R8;
const SPARE: Register = Register::RAX;

/// About how many nodes a turn of the loop should have.
const TURN: usize = 600;
/// A turn has too many copies if more than one instruction in this many is a spill.
const SPILLING: usize = 14;
const REGISTERS: usize = 16;
const VECTOR_BYTES: usize = 32;

pub struct Encoded {
    /// The constants, and then the code.
    pub bytes: Vec<u8>,
    pub entry: usize,
    pub rows: usize,
    pub last_uses: Vec<usize>,
}

pub fn encode(graph: &Graph, plan: &Plan) -> Encoded {
    // A long turn has enough to do while it waits, and more copies would only spill.
    let copies = (TURN / plan.work.len().max(1)).clamp(1, 4);
    let stride = if plan.fields.is_some() { 4 } else { VECTOR_BYTES };
    let mut constants = HashMap::new();
    let (mut rows, single) = (plan.uniforms.len(), lower::turn(graph, plan, 1));
    // The second loop takes what is left over from the first.
    let loops = [copies, 1].map(|mut copies| {
        let mut allocate = |copies| {
            let steps = if copies == 1 { &single } else { &lower::turn(graph, plan, copies) };
            Allocator::run(steps, plan.uniforms.len(), &mut constants).turn
        };
        let mut turn = allocate(copies);
        if copies > 2 && turn.spills * SPILLING > turn.code.len() {
            copies = 2;
            turn = allocate(copies);
        }
        rows = rows.max(turn.rows);
        (turn.code, copies * stride)
    });
    let mut bytes = vec![0; constants.len() * VECTOR_BYTES];
    for (bits, place) in constants {
        bytes[place * VECTOR_BYTES..][..VECTOR_BYTES]
            .copy_from_slice(bytemuck::bytes_of(&[bits; 8]));
    }
    let entry = bytes.len();
    for (turn, advance) in loops {
        encode_loop(&mut bytes, &turn, advance).expect(VALID);
    }
    append(&mut bytes, &[VEX_Vzeroupper, Retnq].map(Instruction::with)).expect(VALID);
    Encoded { bytes, entry, rows, last_uses: last_uses(plan, &single) }
}

/// The copies in a turn each keep this order.
fn last_uses(plan: &Plan, steps: &[Step]) -> Vec<usize> {
    let mut last = vec![0; place::COUNT + plan.inputs.len() + plan.roots.len()];
    for (at, &step) in steps.iter().enumerate() {
        for touched in step.operands().map(|operand| steps[operand]).chain([step]) {
            if let Step::At(Address::Stream(pointer, _))
            | Step::Store(Address::Stream(pointer, _), _) = touched
            {
                last[pointer] = at;
            }
        }
    }
    last
}

const VALID: &str = "each instruction is given the operands that it takes";

/// Repeats a turn for as long as a whole one is left.
fn encode_loop(bytes: &mut Vec<u8>, turn: &[Instruction], advance: usize) -> Result<(), IcedError> {
    let branch = |code, to: usize| Instruction::with_branch(code, to as u64);
    let skip = bytes.len();
    append(bytes, &[branch(Jmp_rel32_64, skip)?])?;
    let top = bytes.len();
    append(bytes, turn)?;
    append(bytes, &[Instruction::with2(Add_rm64_imm32, CURSOR, advance as i32)?])?;
    let mut jump = Encoder::new(64);
    jump.encode(&branch(Jmp_rel32_64, bytes.len())?, skip as u64)?;
    bytes[skip..top].copy_from_slice(&jump.take_buffer());
    let after = MemoryOperand::with_base_displ(CURSOR, advance as i64);
    let test = [
        Instruction::with2(Lea_r64_m, SPARE, after)?,
        Instruction::with2(Cmp_r64_rm64, SPARE, END)?,
        branch(Jbe_rel32_64, top)?,
    ];
    append(bytes, &test)
}

/// An instruction's address is its place in `bytes`.
fn append(bytes: &mut Vec<u8>, code: &[Instruction]) -> Result<(), IcedError> {
    let (mut encoder, mut address) = (Encoder::new(64), bytes.len());
    for instruction in code {
        address += encoder.encode(instruction, address as u64)?;
    }
    bytes.extend(encoder.take_buffer());
    Ok(())
}

/// An operand that may be in either.
#[derive(Clone, Copy)]
enum Source {
    Register(Register),
    Memory(MemoryOperand),
}

/// Makes an instruction whose operand `$source`, written `$name` among them, is a [`Source`].
macro_rules! either {
    ($source:expr, |$name:ident| $make:expr) => {
        match $source {
            Source::Register($name) => $make,
            Source::Memory($name) => $make,
        }
    };
}

struct Turn {
    code: Vec<Instruction>,
    /// Of scratch space.
    rows: usize,
    spills: usize,
}

struct Allocator<'a> {
    turn: Turn,
    free_rows: Vec<usize>,
    first_spill: usize,
    constants: &'a mut HashMap<u32, usize>,
    /// For each value: the steps that will read it, latest first, and where it is in memory.
    uses: Vec<Vec<usize>>,
    addresses: Vec<Option<Address>>,
    held: [Option<Value>; REGISTERS],
    /// Registers that the step in hand has taken.
    locked: [bool; REGISTERS],
    /// The step in hand.
    now: usize,
}

impl<'a> Allocator<'a> {
    fn run(steps: &[Step], uniforms: usize, constants: &'a mut HashMap<u32, usize>) -> Self {
        let mut uses = vec![Vec::new(); steps.len()];
        let is_live = |uses: &[Vec<usize>], at: usize| {
            matches!(steps[at], Step::Store(..)) || !uses[at].is_empty()
        };
        for (at, step) in steps.iter().enumerate().rev() {
            if is_live(&uses, at) {
                step.operands().for_each(|operand| uses[operand].push(at));
            }
        }
        let mut allocator = Self {
            turn: Turn { code: Vec::new(), rows: uniforms, spills: 0 },
            free_rows: Vec::new(),
            first_spill: uniforms,
            constants,
            uses,
            addresses: vec![None; steps.len()],
            held: [None; REGISTERS],
            locked: [false; REGISTERS],
            now: 0,
        };
        for (at, &step) in steps.iter().enumerate() {
            if is_live(&allocator.uses, at) {
                (allocator.locked, allocator.now) = ([false; REGISTERS], at);
                let instruction = allocator.instruction(at, step).expect(VALID);
                allocator.turn.code.extend(instruction);
            }
        }
        allocator
    }

    /// The instruction for a step, after any that make ready for it.
    fn instruction(&mut self, at: Value, step: Step) -> Result<Option<Instruction>, IcedError> {
        // An operand in memory is always the last to be made ready, since it may use `SPARE`.
        Ok(Some(match step {
            Step::At(address) => {
                self.addresses[at] = Some(address);
                return Ok(None);
            }
            Step::Field(pointer, element) => {
                let to = self.result(at, step);
                Instruction::with2(
                    VEX_Vbroadcastss_ymm_m32,
                    to,
                    self.streamed(pointer, 4 * element),
                )?
            }
            Step::Unary(code, a, immediate) => {
                let a = self.source(a);
                let to = self.result(at, step);
                either!(a, |a| match immediate {
                    Some(immediate) => Instruction::with3(code, to, a, u32::from(immediate)),
                    None => Instruction::with2(code, to, a),
                })?
            }
            Step::Shift(code, a, by) => {
                let a = self.register(a);
                Instruction::with3(code, self.result(at, step), a, u32::from(by))?
            }
            Step::Binary(code, a, b, immediate) => {
                let swaps = COMMUTING.contains(&code) && self.find(a).is_none();
                let a_register = self.register(if swaps { b } else { a });
                let b = self.source(if swaps { a } else { b });
                let to = self.result(at, step);
                either!(b, |b| match immediate {
                    Some(immediate) =>
                        Instruction::with4(code, to, a_register, b, u32::from(immediate)),
                    None => Instruction::with3(code, to, a_register, b),
                })?
            }
            Step::Blend(mask, yes, no) => {
                let (mask, no, yes) = (self.register(mask), self.register(no), self.source(yes));
                let (code, to) = (VEX_Vblendvps_ymm_ymm_ymmm256_ymm, self.result(at, step));
                either!(yes, |yes| Instruction::with4(code, to, no, yes, mask))?
            }
            Step::Fused(a, b, c) => self.fused(at, [a, b, c])?,
            Step::Gather(pointer, index) => {
                // The result, the index and the mask must be in three different registers.
                let (index, to, mask) = (self.register(index), self.vacate(), ymm(self.vacate()));
                self.finish(at, step, to);
                let to = ymm(to);
                self.turn.code.extend([
                    Instruction::with3(VEX_Vpcmpeqd_ymm_ymm_ymmm256, mask, mask, mask)?,
                    Instruction::with3(VEX_Vxorps_ymm_ymm_ymmm256, to, to, to)?,
                ]);
                self.fetch(pointer);
                let entries = MemoryOperand::with_base_index_scale(SPARE, index, 4);
                Instruction::with3(VEX_Vgatherdps_ymm_vm32y_ymm, to, entries, mask)?
            }
            Step::Store(address, value) => {
                let from = self.register(value);
                self.release(step);
                Instruction::with2(VEX_Vmovups_ymmm256_ymm, self.memory(address), from)?
            }
        }))
    }

    /// A multiply-add overwrites one of its operands, at best one that is not needed again.
    fn fused(&mut self, at: Value, [a, b, c]: [Value; 3]) -> Result<Instruction, IcedError> {
        let last_use = |value: Value| self.find(value).is_some() && self.uses[value][0] == at;
        let (a, b) = if last_use(b) || self.find(a).is_none() { (b, a) } else { (a, b) };
        let (code, [first, second, third]): (Code, _) = match () {
            _ if last_use(c) || !last_use(a) => (VEX_Vfmadd231ps_ymm_ymm_ymmm256, [c, a, b]),
            _ if self.find(b).is_some() => (VEX_Vfmadd213ps_ymm_ymm_ymmm256, [a, b, c]),
            _ => (VEX_Vfmadd132ps_ymm_ymm_ymmm256, [a, c, b]),
        };
        let reused = self.find(first).filter(|_| last_use(first));
        for held in [first, third].map(|value| self.find(value)).into_iter().flatten() {
            self.locked[held] = true;
        }
        let second = self.register(second);
        let to = reused.unwrap_or_else(|| {
            let to = self.vacate();
            self.copy(first, to);
            to
        });
        let third = self.source(third);
        self.finish(at, Step::Fused(a, b, c), to);
        either!(third, |third| Instruction::with3(code, ymm(to), second, third))
    }

    fn find(&self, value: Value) -> Option<usize> {
        self.held.iter().position(|&held| held == Some(value))
    }

    /// It stays in memory, unless it is needed again before what would give way to it.
    fn source(&mut self, value: Value) -> Source {
        let again = self.uses[value].iter().rev().nth(1);
        let is_worth_holding = again.is_some_and(|&again| match self.held[self.victim()] {
            None => true,
            Some(other) => {
                self.addresses[other].is_some() && self.uses[other].last() > Some(&again)
            }
        });
        if is_worth_holding { Source::Register(self.register(value)) } else { self.found(value) }
    }

    fn found(&mut self, value: Value) -> Source {
        match self.find(value) {
            Some(_) => Source::Register(self.register(value)),
            None => Source::Memory(self.memory(self.addresses[value].expect("it was stored"))),
        }
    }

    fn register(&mut self, value: Value) -> Register {
        let number = self.find(value).unwrap_or_else(|| {
            let number = self.vacate();
            self.copy(value, number);
            number
        });
        (self.held[number], self.locked[number]) = (Some(value), true);
        ymm(number)
    }

    fn copy(&mut self, value: Value, to: usize) {
        let code = VEX_Vmovups_ymm_ymmm256;
        let copy = either!(self.found(value), |from| Instruction::with2(code, ymm(to), from));
        self.turn.code.push(copy.expect(VALID));
    }

    /// A register for a step's result. It may be one that the step reads.
    fn result(&mut self, at: Value, step: Step) -> Register {
        let ending = step.operands().filter(|&operand| self.uses[operand][0] == at);
        let number = ending.filter_map(|operand| self.find(operand)).next();
        let number = number.unwrap_or_else(|| self.vacate());
        self.finish(at, step, number);
        ymm(number)
    }

    fn finish(&mut self, at: Value, step: Step, number: usize) {
        self.release(step);
        self.held[number] = Some(at);
    }

    fn release(&mut self, step: Step) {
        for operand in step.operands() {
            self.uses[operand].pop();
            if self.uses[operand].is_empty() {
                self.find(operand).into_iter().for_each(|number| self.held[number] = None);
                if let Some(Address::Scratch(row)) = self.addresses[operand] {
                    self.free_rows.extend((row >= self.first_spill).then_some(row));
                }
            }
        }
    }

    /// The register that is best to give up.
    fn victim(&self) -> usize {
        let wait = |&number: &usize| {
            self.held[number].map_or(usize::MAX, |value| {
                // What is in memory already costs no store.
                let weight = if self.addresses[value].is_some() { 3 } else { 1 };
                self.uses[value].last().map_or(0, |next| (next - self.now) * weight)
            })
        };
        let number = (0..REGISTERS).filter(|&number| !self.locked[number]).max_by_key(wait);
        number.expect("a step locks at most four registers")
    }

    /// Empties a register, and locks it.
    fn vacate(&mut self) -> usize {
        let number = self.victim();
        if let Some(value) =
            self.held[number].take().filter(|&value| self.addresses[value].is_none())
        {
            let row = self.free_rows.pop().unwrap_or(self.turn.rows);
            self.turn.rows = self.turn.rows.max(row + 1);
            self.turn.spills += 1;
            self.addresses[value] = Some(Address::Scratch(row));
            let to = self.memory(Address::Scratch(row));
            self.turn
                .code
                .push(Instruction::with2(VEX_Vmovups_ymmm256_ymm, to, ymm(number)).expect(VALID));
        }
        self.locked[number] = true;
        number
    }

    fn memory(&mut self, address: Address) -> MemoryOperand {
        let bytes = |vectors: usize| (vectors * VECTOR_BYTES) as i64;
        match address {
            Address::Constant(bits) => {
                let next = self.constants.len();
                let place = *self.constants.entry(bits).or_insert(next);
                MemoryOperand::with_base_displ(Register::RIP, bytes(place))
            }
            Address::Scratch(row) => MemoryOperand::with_base_displ(SCRATCH, bytes(row)),
            Address::Kept(input) => MemoryOperand::with_base_displ(KEPT, bytes(input)),
            Address::Stream(pointer, vector) => self.streamed(pointer, vector * VECTOR_BYTES),
        }
    }

    fn streamed(&mut self, pointer: usize, bytes: usize) -> MemoryOperand {
        self.fetch(pointer);
        MemoryOperand::with_base_index_scale_displ_size(SPARE, CURSOR, 1, bytes as i64, 1)
    }

    /// Puts one of the pointers in `SPARE`, unless it is there still.
    fn fetch(&mut self, pointer: usize) {
        let from = MemoryOperand::with_base_displ(POINTERS, 8 * pointer as i64);
        let load = Instruction::with2(Mov_r64_rm64, SPARE, from).expect(VALID);
        if self.turn.code.iter().rfind(|earlier| earlier.code() == Mov_r64_rm64) != Some(&load) {
            self.turn.code.push(load);
        }
    }
}

fn ymm(number: usize) -> Register {
    Register::YMM0 + number as u32
}
