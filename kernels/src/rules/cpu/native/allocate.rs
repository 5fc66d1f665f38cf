//! Gives a turn's values registers, and makes an instruction of each step.
//!
//! When the registers run out, the value that is next needed latest gives way (Belady's rule).

use iced_x86::Code::{self, *};
use iced_x86::{IcedError, Instruction, MemoryOperand, Register};

use super::constants::Constants;
use super::lower::{Address, COMMUTING, PLACES, Step, Value};

/// The arguments, in the System V order.
const POINTERS: Register = Register::RDI;
const SCRATCH: Register = Register::RSI;
const KEPT: Register = Register::RDX;
/// How many bytes into each stream this turn starts.
pub const CURSOR: Register = Register::RCX;
pub const END: Register = Register::R8;
pub const SPARE: Register = Register::RAX;
/// A fold's place in hand, in 64 bits and in 32.
const PLACE: [Register; 2] = [Register::R9, Register::R9D];
/// These hold the pointers that are used most. All but the first two must be saved.
pub const HELD: [Register; 8] = {
    use Register::*;
    [R10, R11, RBX, RBP, R12, R13, R14, R15]
};

const REGISTERS: usize = 16;
pub const VECTOR_BYTES: usize = 32;

pub const VALID: &str = "each instruction is given the operands that it takes";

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

pub struct Turn {
    pub code: Vec<Instruction>,
    /// Of scratch space.
    pub rows: usize,
    pub spills: usize,
}

pub struct Allocator<'a> {
    turn: Turn,
    free_rows: Vec<usize>,
    first_spill: usize,
    /// Those that are in [`HELD`].
    pointers: &'a [usize],
    constants: &'a mut Constants,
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
    pub fn run(
        steps: &[Step],
        uniforms: usize,
        pointers: &'a [usize],
        constants: &'a mut Constants,
    ) -> Turn {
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
            pointers,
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
        allocator.turn
    }

    /// The instruction for a step, after any that make ready for it.
    fn instruction(&mut self, at: Value, step: Step) -> Result<Option<Instruction>, IcedError> {
        // An operand in memory is always the last to be made ready, since it may use `SPARE`.
        Ok(Some(match step {
            Step::At(address) => {
                self.addresses[at] = Some(address);
                return Ok(None);
            }
            Step::Field(pointer, copy) => {
                let to = self.result(at, step);
                Instruction::with2(VEX_Vbroadcastss_ymm_m32, to, self.field(pointer, copy, 0))?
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
                let entries = MemoryOperand::with_base_index_scale(self.fetch(pointer), index, 4);
                Instruction::with3(VEX_Vgatherdps_ymm_vm32y_ymm, to, entries, mask)?
            }
            Step::Pick { first, len, pointer, copy } => {
                // This spares the vector units, which a fold keeps busy.
                let (top, table) = (self.field(pointer, copy, 2), self.constants.picks(len));
                self.turn.code.extend([
                    Instruction::with2(Movzx_r32_rm16, PLACE[1], top)?,
                    Instruction::with2(Shr_rm32_imm8, PLACE[1], 4)?,
                    Instruction::with2(Lea_r64_m, SPARE, table)?,
                    Instruction::with2(
                        Movzx_r32_rm8,
                        PLACE[1],
                        MemoryOperand::with_base_index(SPARE, PLACE[0]),
                    )?,
                ]);
                let (to, first) = (self.result(at, step), (first * VECTOR_BYTES) as i64);
                let from =
                    MemoryOperand::with_base_index_scale_displ_size(KEPT, PLACE[0], 8, first, 1);
                Instruction::with2(VEX_Vmovups_ymm_ymmm256, to, from)?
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
            Address::Constant(bits) => self.constants.vector(bits),
            Address::Scratch(row) => MemoryOperand::with_base_displ(SCRATCH, bytes(row)),
            Address::Kept(input) => MemoryOperand::with_base_displ(KEPT, bytes(input)),
            Address::Stream(pointer, floats) => self.streamed(pointer, floats),
        }
    }

    fn streamed(&mut self, pointer: usize, floats: isize) -> MemoryOperand {
        let base = self.fetch(pointer);
        MemoryOperand::with_base_index_scale_displ_size(base, CURSOR, 1, 4 * floats as i64, 1)
    }

    /// So many bytes into a field's float at one of this turn's places.
    fn field(&mut self, pointer: usize, copy: usize, bytes: i64) -> MemoryOperand {
        let place =
            Instruction::with2(Mov_r32_rm32, PLACE[1], self.streamed(PLACES, copy as isize));
        self.ensure(place.expect(VALID));
        MemoryOperand::with_base_index_scale_displ_size(self.fetch(pointer), PLACE[0], 4, bytes, 1)
    }

    /// Adds a load of a whole-number register, unless that still holds the same.
    fn ensure(&mut self, load: Instruction) {
        let writes = |earlier: &&Instruction| earlier.op0_register() == load.op0_register();
        if self.turn.code.iter().rfind(writes) != Some(&load) {
            self.turn.code.push(load);
        }
    }

    /// The register that holds one of the pointers. It may have to be put in `SPARE`.
    fn fetch(&mut self, pointer: usize) -> Register {
        if let Some(at) = self.pointers.iter().position(|&held| held == pointer) {
            return HELD[at];
        }
        self.ensure(load(SPARE, pointer));
        SPARE
    }
}

fn ymm(number: usize) -> Register {
    Register::YMM0 + number as u32
}

pub fn load(to: Register, pointer: usize) -> Instruction {
    let from = MemoryOperand::with_base_displ(POINTERS, 8 * pointer as i64);
    Instruction::with2(Mov_r64_rm64, to, from).expect(VALID)
}
