//! Cheaper forms of instructions, which give the same bits. The interpreter is bound by its loads, and a
//! uniform operand needs only one for a whole batch.

use super::compile::{Op, Operand};

type Instruction = (Op, [Operand; 2]);

pub fn improve(code: &[Instruction], is_uniform: impl Fn(Operand) -> bool) -> Vec<Instruction> {
    let mut better: Vec<Instruction> = Vec::with_capacity(code.len());
    for &(op, [a, b]) in code {
        let joined = match (better.last(), op) {
            (Some(&(Op::Load, [first, _])), Op::Mul) => Some((Op::Product, [first, a])),
            (Some(&(Op::Load, [first, _])), Op::Add) if !is_uniform(first) && !is_uniform(a) => {
                Some((Op::Sum, [first, a]))
            }
            _ => None,
        };
        better.truncate(better.len() - usize::from(joined.is_some()));
        let (op, [a, b]) = joined.unwrap_or((op, [a, b]));
        better.push(match (with_uniform(op), op) {
            (Some(cheaper), _) if is_uniform(a) => (cheaper, [a, b]),
            (Some(cheaper), Op::Product | Op::AddProduct | Op::SubProduct) if is_uniform(b) => {
                (cheaper, [b, a])
            }
            (_, Op::Fused) if is_uniform(b) => (Op::FusedUniform, [b, a]),
            _ => (op, [a, b]),
        });
    }
    better
}

/// The form whose first operand is uniform.
fn with_uniform(op: Op) -> Option<Op> {
    Some(match op {
        Op::Add => Op::AddUniform,
        Op::Sub => Op::SubUniform,
        Op::SubFrom => Op::SubFromUniform,
        Op::Mul => Op::MulUniform,
        Op::Min => Op::MinUniform,
        Op::Max => Op::MaxUniform,
        Op::Product => Op::Scaled,
        Op::AddProduct => Op::AddScaled,
        Op::SubProduct => Op::SubScaled,
        _ => return None,
    })
}
