//! Encodes a function that repeats a turn over some elements.

use std::collections::BTreeMap;

use iced_x86::Code::*;
use iced_x86::{Encoder, IcedError, Instruction, MemoryOperand};

use super::super::super::graph::Graph;
use super::super::kernel::{Plan, place};
use super::allocate::{Allocator, CURSOR, END, HELD, SPARE, VALID, load};
use super::constants::Constants;
use super::instructions::Set;
use super::lower::{self, Address, PLACES, Step};

/// About how many nodes a turn of the loop should have.
const TURN: usize = 600;
/// A sweep has too many copies if more than one instruction in this many is a spill.
const SPILLING: usize = 14;

pub struct Encoded {
    /// The constants, and then the code.
    pub bytes: Vec<u8>,
    pub entry: usize,
    pub rows: usize,
    pub last_uses: Vec<usize>,
}

pub fn encode(set: Set, graph: &Graph, plan: &Plan) -> Encoded {
    // A long turn has enough to do while it waits, and more copies would only spill.
    let copies =
        (TURN / plan.work.len().max(1)).clamp(1, if plan.fields.is_some() { 6 } else { 4 });
    let stride = if plan.fields.is_some() { 4 } else { set.bytes() };
    let mut constants = Constants::new(set);
    let (mut rows, single) = (plan.uniforms.len(), lower::turn(set, graph, plan, 1));
    let pointers = &most_used(&single);
    // The second loop takes what is left over from the first.
    let loops = [copies, 1].map(|mut copies| {
        let mut allocate = |copies| {
            let steps = if copies == 1 { &single } else { &lower::turn(set, graph, plan, copies) };
            Allocator::run(set, steps, plan.uniforms.len(), pointers, &mut constants)
        };
        let mut turn = allocate(copies);
        if copies > 2 && plan.fields.is_none() && turn.spills * SPILLING > turn.code.len() {
            copies = 2;
            turn = allocate(copies);
        }
        rows = rows.max(turn.rows);
        (turn.code, copies * stride)
    });
    let mut bytes = constants.bytes;
    let entry = bytes.len();
    let saved = || HELD[..pointers.len()].iter().skip(2);
    let saves = saved().map(|&held| Instruction::with1(Push_r64, held));
    let loads = HELD.iter().zip(pointers).map(|(&held, &pointer)| Ok(load(held, pointer)));
    append(&mut bytes, &saves.chain(loads).collect::<Result<Vec<_>, _>>().expect(VALID))
        .expect(VALID);
    for (turn, advance) in loops {
        encode_loop(&mut bytes, &turn, advance).expect(VALID);
    }
    let restores = saved().rev().map(|&held| Instruction::with1(Pop_r64, held).expect(VALID));
    let end: Vec<_> = restores.chain([VEX_Vzeroupper, Retnq].map(Instruction::with)).collect();
    append(&mut bytes, &end).expect(VALID);
    Encoded { bytes, entry, rows, last_uses: last_uses(plan, &single) }
}

/// The pointers that are worth a register each.
fn most_used(steps: &[Step]) -> Vec<usize> {
    let mut uses = BTreeMap::<usize, isize>::new();
    let mut count = |pointer, weight| *uses.entry(pointer).or_default() += weight;
    for step in steps {
        match *step {
            Step::At(Address::Stream(pointer, _)) => count(pointer, 2),
            // A store can wait for its address, since nothing waits for it.
            Step::Store(Address::Stream(pointer, _), _) => count(pointer, 1),
            Step::Field(pointer, _) | Step::Pick { pointer, .. } => {
                [PLACES, pointer].into_iter().for_each(|pointer| count(pointer, 2));
            }
            _ => {}
        }
    }
    let mut pointers: Vec<_> = uses.keys().copied().collect();
    pointers.sort_by_key(|pointer| -uses[pointer]);
    pointers.truncate(HELD.len());
    pointers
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
