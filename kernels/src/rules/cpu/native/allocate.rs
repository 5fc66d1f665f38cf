//! Gives a turn's values registers, and makes an instruction of each step.
//!
//! When the registers run out, the value that is next needed latest gives way (Belady's rule).

use iced_x86::Code::*;
use iced_x86::{IcedError, Instruction, MemoryOperand, Register};

use super::constants::Constants;
use super::instructions::*;
use super::lower::{Address, PLACES, Step, Value};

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

/// AVX-512 compares into this. It holds nothing from one step to the next.
const MASK: Register = Register::K1;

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
    set: Set,
    turn: Turn,
    free_rows: Vec<usize>,
    first_spill: usize,
    /// Those that are in [`HELD`].
    pointers: &'a [usize],
    constants: &'a mut Constants,
    /// For each value: the steps that will read it, latest first, and where it is in memory.
    uses: Vec<Vec<usize>>,
    addresses: Vec<Option<Address>>,
    held: Vec<Option<Value>>,
    /// Registers that the step in hand has taken.
    locked: Vec<bool>,
    /// The step in hand.
    now: usize,
}

impl<'a> Allocator<'a> {
    pub fn run(
        set: Set,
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
            set,
            turn: Turn { code: Vec::new(), rows: uniforms, spills: 0 },
            free_rows: Vec::new(),
            first_spill: uniforms,
            pointers,
            constants,
            uses,
            addresses: vec![None; steps.len()],
            held: vec![None; set.registers()],
            locked: vec![false; set.registers()],
            now: 0,
        };
        for (at, &step) in steps.iter().enumerate() {
            if is_live(&allocator.uses, at) {
                allocator.locked.fill(false);
                allocator.now = at;
                let instruction = allocator.instruction(at, step).expect(VALID);
                allocator.turn.code.extend(instruction);
            }
        }
        allocator.turn
    }

    /// The instruction for a step, after any that make ready for it.
    fn instruction(&mut self, at: Value, step: Step) -> Result<Option<Instruction>, IcedError> {
        let set = self.set;
        // An operand in memory is always the last to be made ready, since it may use `SPARE`.
        Ok(Some(match step {
            Step::At(address) => {
                self.addresses[at] = Some(address);
                return Ok(None);
            }
            Step::Field(pointer, copy) => {
                let to = self.result(at, step);
                Instruction::with2(set.code(SPLAT), to, self.field(pointer, copy, 0))?
            }
            Step::Unary(op, a, immediate) => {
                let (code, a) = (set.code(op), self.source(a));
                let to = self.result(at, step);
                either!(a, |a| match immediate {
                    Some(immediate) => Instruction::with3(code, to, a, u32::from(immediate)),
                    None => Instruction::with2(code, to, a),
                })?
            }
            Step::Shift(op, a, by) => {
                let a = self.register(a);
                Instruction::with3(set.code(op), self.result(at, step), a, u32::from(by))?
            }
            Step::Binary(op, a, b) => {
                let swaps = COMMUTING.contains(&op) && self.find(a).is_none();
                let (a, b, to) = self.pair(at, step, if swaps { [b, a] } else { [a, b] });
                either!(b, |b| Instruction::with3(set.code(op), to, a, b))?
            }
            Step::Compare(predicate, a, b) => {
                let ((a, b, to), predicate) = (self.pair(at, step, [a, b]), u32::from(predicate));
                let compare =
                    |code, to| either!(b, |b| Instruction::with4(code, to, a, b, predicate));
                if set == Set::Avx2 {
                    compare(VEX_Vcmpps_ymm_ymm_ymmm256_imm8, to)?
                } else {
                    self.turn.code.push(compare(EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae, MASK)?);
                    Instruction::with2(EVEX_Vpmovm2d_zmm_kr, to, MASK)?
                }
            }
            Step::Tested(a, b) => {
                let (a, b, to) = self.pair(at, step, [a, b]);
                let test = |code, to| either!(b, |b| Instruction::with3(code, to, a, b));
                if set == Set::Avx2 {
                    // It clears a lane where its second operand is 0, and keeps it where that is positive.
                    test(VEX_Vpsignd_ymm_ymm_ymmm256, to)?
                } else {
                    self.turn.code.push(test(EVEX_Vptestmd_kr_k1_zmm_zmmm512b32, MASK)?);
                    let mut keep = Instruction::with2(set.code(LOAD), to, a)?;
                    keep.set_op_mask(MASK);
                    keep.set_zeroing_masking(true);
                    keep
                }
            }
            Step::Across(low, high, skipped) => {
                let (high, low, to) = self.pair(at, step, [high, low]);
                let code = EVEX_Valignd_zmm_k1z_zmm_zmmm512b32_imm8;
                either!(low, |low| Instruction::with4(code, to, high, low, u32::from(skipped)))?
            }
            Step::Blend(mask, yes, no) if set == Set::Avx512 => {
                self.ternary(at, [mask, yes, no])?
            }
            Step::Blend(mask, yes, no) => {
                let (mask, no, yes) = (self.register(mask), self.register(no), self.source(yes));
                let (code, to) = (VEX_Vblendvps_ymm_ymm_ymmm256_ymm, self.result(at, step));
                either!(yes, |yes| Instruction::with4(code, to, no, yes, mask))?
            }
            Step::Fused(a, b, c) => self.fused(at, [a, b, c])?,
            Step::Gather(pointer, index) => {
                // The result, the index and the mask must be in three different registers.
                let (index, to) = (self.register(index), self.vacate());
                let mask = if set == Set::Avx2 { set.register(self.vacate()) } else { MASK };
                self.finish(at, step, to);
                let (to, fill) =
                    (set.register(to), [VEX_Vpcmpeqd_ymm_ymm_ymmm256, VEX_Kxnorw_kr_kr_kr]);
                self.turn.code.extend([
                    Instruction::with3(fill[set as usize], mask, mask, mask)?,
                    Instruction::with3(set.code(XOR), to, to, to)?,
                ]);
                let entries = MemoryOperand::with_base_index_scale(self.fetch(pointer), index, 4);
                if set == Set::Avx2 {
                    Instruction::with3(VEX_Vgatherdps_ymm_vm32y_ymm, to, entries, mask)?
                } else {
                    let mut gather = Instruction::with2(EVEX_Vgatherdps_zmm_k1_vm32z, to, entries)?;
                    gather.set_op_mask(mask);
                    gather
                }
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
                let (to, first) = (self.result(at, step), (first * set.bytes()) as i64);
                let from =
                    MemoryOperand::with_base_index_scale_displ_size(KEPT, PLACE[0], 8, first, 1);
                Instruction::with2(set.code(LOAD), to, from)?
            }
            Step::Store(address, value) => {
                let from = self.register(value);
                self.release(step);
                Instruction::with2(set.code(STORE), self.memory(address), from)?
            }
        }))
    }

    /// The operands of a step that has two, and its result.
    fn pair(&mut self, at: Value, step: Step, [a, b]: [Value; 2]) -> (Register, Source, Register) {
        (self.register(a), self.source(b), self.result(at, step))
    }

    fn fused(&mut self, at: Value, [a, b, c]: [Value; 3]) -> Result<Instruction, IcedError> {
        let (a, b) = if self.is_spent(b) || self.find(a).is_none() { (b, a) } else { (a, b) };
        let (op, operands) = match () {
            _ if self.is_spent(c) || !self.is_spent(a) => (FUSED_231, [c, a, b]),
            _ if self.find(b).is_some() => (FUSED_213, [a, b, c]),
            _ => (FUSED_132, [a, c, b]),
        };
        let (to, second, third) = self.overwriting(at, operands);
        either!(third, |third| Instruction::with3(self.set.code(op), to, second, third))
    }

    /// A blend, by the instruction that takes a truth table of three operands.
    fn ternary(&mut self, at: Value, roles: [Value; 3]) -> Result<Instruction, IcedError> {
        let mut order = [0, 1, 2];
        order.sort_by_key(|&role| (!self.is_spent(roles[role]), self.find(roles[role]).is_none()));
        let mut columns = [0u32; 3];
        order.iter().zip([0xf0, 0xcc, 0xaa]).for_each(|(&role, column)| columns[role] = column);
        let table = columns[0] & columns[1] | !columns[0] & columns[2];
        let (to, second, third) = self.overwriting(at, order.map(|role| roles[role]));
        let code = EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8;
        either!(third, |third| Instruction::with4(code, to, second, third, table))
    }

    /// For an instruction that overwrites the first of three operands. That is copied unless it is spent.
    fn overwriting(
        &mut self,
        at: Value,
        [first, second, third]: [Value; 3],
    ) -> (Register, Register, Source) {
        let reused = self.find(first).filter(|_| self.is_spent(first));
        for held in [first, third].map(|value| self.find(value)).into_iter().flatten() {
            self.locked[held] = true;
        }
        let middle = self.register(second);
        let to = reused.unwrap_or_else(|| {
            let to = self.vacate();
            self.copy(first, to);
            to
        });
        let last = self.source(third);
        self.finish(at, Step::Fused(first, second, third), to);
        (self.set.register(to), middle, last)
    }

    /// Whether a value is in a register, and no later step needs it.
    fn is_spent(&self, value: Value) -> bool {
        self.find(value).is_some() && self.uses[value][0] == self.now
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
        self.set.register(number)
    }

    fn copy(&mut self, value: Value, to: usize) {
        let (code, to) = (self.set.code(LOAD), self.set.register(to));
        let copy = either!(self.found(value), |from| Instruction::with2(code, to, from));
        self.turn.code.push(copy.expect(VALID));
    }

    /// A register for a step's result. It may be one that the step reads.
    fn result(&mut self, at: Value, step: Step) -> Register {
        let ending = step.operands().filter(|&operand| self.uses[operand][0] == at);
        let number = ending.filter_map(|operand| self.find(operand)).next();
        let number = number.unwrap_or_else(|| self.vacate());
        self.finish(at, step, number);
        self.set.register(number)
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
        let number = (0..self.held.len()).filter(|&number| !self.locked[number]).max_by_key(wait);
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
            let (to, from) = (self.memory(Address::Scratch(row)), self.set.register(number));
            self.turn.code.push(Instruction::with2(self.set.code(STORE), to, from).expect(VALID));
        }
        self.locked[number] = true;
        number
    }

    fn memory(&mut self, address: Address) -> MemoryOperand {
        let bytes = |vectors: usize| (vectors * self.set.bytes()) as i64;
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

pub fn load(to: Register, pointer: usize) -> Instruction {
    let from = MemoryOperand::with_base_displ(POINTERS, 8 * pointer as i64);
    Instruction::with2(Mov_r64_rm64, to, from).expect(VALID)
}
