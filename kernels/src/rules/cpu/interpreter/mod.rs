//! Runs a kernel on any CPU, a batch of elements at a time.
//!
//! The accumulator is eight vectors, which stay in registers from one instruction to the next. That
//! spreads the cost of choosing an instruction, and most need one load a vector and no store.

#![allow(unsafe_code, reason = "operands are checked once for a run, not at each instruction")]

mod compile;
mod peephole;

use fearless_simd::{Level, dispatch, prelude::*};

use super::super::scalar::{self, GOLDEN, MIX, POW2_BIAS, UNIT};
use super::kernel::{Plan, place};
use super::machine::BATCH;
pub use compile::Program;
use compile::{Op, Operand};

const VECTORS: usize = 8;

/// An array of a value for each vector. A loop would index the accumulator, and so put it in memory.
macro_rules! unrolled {
    (|$vector:ident| $value:expr) => {
        unrolled!($vector, $value, 0 1 2 3 4 5 6 7)
    };
    ($vector:ident, $value:expr, $($index:literal)*) => {
        [$({ let $vector: usize = $index; $value }),*]
    };
}

#[derive(Clone, Copy)]
struct Instruction {
    op: Op,
    /// An address, and a mask for the offset of the batch: a scratch row does not move.
    operands: [(*mut f32, usize); 2],
}

impl Program {
    /// # Safety
    ///
    /// `pointers` must be the plan's inputs, outputs and tables, in that order. Inputs and outputs
    /// must hold `len` floats, a whole number of batches, and `scratch` the program's rows.
    pub unsafe fn sweep(
        &self,
        level: Level,
        plan: &Plan,
        pointers: &[*mut f32],
        scratch: &mut [f32],
        len: usize,
    ) {
        let (batch, scratch) = (width(level), scratch.as_mut_ptr());
        let (inputs, rest) = pointers.split_at(place::COUNT + plan.inputs.len());
        let (outputs, tables) = rest.split_at(plan.roots.len());
        let address = |operand| match operand {
            Operand::Row(row) => (scratch.wrapping_add(row * batch), 0),
            Operand::Input(index) => (inputs[index], usize::MAX),
            Operand::Output(index) => (outputs[index], usize::MAX),
        };
        let placed =
            |&(op, operands): &(_, [_; 2])| Instruction { op, operands: operands.map(address) };
        let code: Vec<_> = self.code.iter().map(placed).collect();
        // SAFETY: the caller's promise. The compiler numbers rows below `self.rows`, and never
        // stores to an input.
        dispatch!(level, simd => unsafe { execute(simd, plan, &code, tables, len) });
    }
}

/// Floats in a row of the scratch space.
pub fn width(level: Level) -> usize {
    dispatch!(level, simd => batch(simd))
}

fn batch<S: Simd>(_: S) -> usize {
    VECTORS * S::f32s::LEN
}

/// # Safety
///
/// Each operand must be valid for a batch at every offset under `len` that its mask lets through,
/// and each table for its lookup.
#[inline(always)]
unsafe fn execute<S: Simd>(
    simd: S,
    plan: &Plan,
    code: &[Instruction],
    tables: &[*mut f32],
    len: usize,
) {
    let (lanes, batch) = (S::f32s::LEN, batch(simd));
    // SAFETY: the caller's promise. No slice is held across a write to the same memory.
    let view = |at: *mut f32, len: usize| unsafe { std::slice::from_raw_parts(at, len) };
    // SAFETY: as above.
    let view_mut = |at: *mut f32, len: usize| unsafe { std::slice::from_raw_parts_mut(at, len) };
    let splat = |value: f32| S::f32s::splat(simd, value);
    let bits = |value: u32| S::u32s::splat(simd, value);

    for offset in (0..len).step_by(batch) {
        let mut acc = [splat(0.0); VECTORS];
        for Instruction { op, operands } in code {
            let at = |which: usize| operands[which].0.wrapping_add(offset & operands[which].1);
            macro_rules! load {
                ($from:expr, $vector:expr) => {
                    S::f32s::from_slice(simd, view($from.wrapping_add($vector * lanes), lanes))
                };
            }
            // Sets each vector of the accumulator, `$x`, from it and the operands.
            macro_rules! each {
                (|$x:pat_param $(, $a:ident $(, $b:ident)?)?| $value:expr) => {{
                    $(let $a = at(0); $(let $b = at(1);)?)?
                    acc = unrolled!(|vector| {
                        let $x = acc[vector];
                        $(let $a = load!($a, vector); $(let $b = load!($b, vector);)?)?
                        $value
                    });
                }};
            }
            // The same, where the first operand is uniform.
            macro_rules! with_uniform {
                (|$x:pat_param, $a:ident $(, $b:ident)?| $value:expr) => {{
                    let $a = load!(at(0), 0);
                    $(let $b = at(1);)?
                    acc = unrolled!(|vector| {
                        let $x = acc[vector];
                        $(let $b = load!($b, vector);)?
                        $value
                    });
                }};
            }
            macro_rules! store {
                (|$x:ident| $value:expr) => {{
                    let to = at(0);
                    unrolled!(|vector| {
                        let $x = acc[vector];
                        $value.store_slice(view_mut(to.wrapping_add(vector * lanes), lanes))
                    });
                }};
            }
            macro_rules! truth {
                ($mask:expr) => {
                    $mask.select(splat(1.0), splat(0.0))
                };
            }
            match *op {
                Op::Load => each!(|_, a| a),
                Op::Store => store!(|x| x),
                Op::Output => {
                    store!(|x| x.abs().simd_lt(splat(f32::MIN_POSITIVE)).select(splat(0.0), x))
                }
                Op::Abs => each!(|x| x.abs()),
                Op::Floor => each!(|x| x.floor()),
                Op::Sqrt => each!(|x| x.sqrt()),
                Op::Pow2 => each!(|x| S::f32s::from_bits((x + POW2_BIAS).to_bits() << 23)),
                Op::Exponent => each!(|x| float::<S>((x.to_bits() >> 23) & 255) - 127.0),
                Op::Add => each!(|x, a| x + a),
                Op::Sub => each!(|x, a| x - a),
                Op::Mul => each!(|x, a| x * a),
                Op::Div => each!(|x, a| x / a),
                Op::Min => each!(|x, a| x.simd_lt(a).select(x, a)),
                Op::Max => each!(|x, a| x.simd_gt(a).select(x, a)),
                Op::Lt => each!(|x, a| truth!(x.simd_lt(a))),
                Op::Le => each!(|x, a| truth!(x.simd_le(a))),
                Op::Eq => each!(|x, a| truth!(x.simd_eq(a))),
                Op::Hash => {
                    each!(|x, a| draw::<S>((x + 0.0).to_bits(), bits(GOLDEN), (a + 0.0).to_bits()))
                }
                Op::SubFrom => each!(|x, a| a - x),
                Op::DivInto => each!(|x, a| a / x),
                Op::MinOf => each!(|x, a| a.simd_lt(x).select(a, x)),
                Op::MaxOf => each!(|x, a| a.simd_gt(x).select(a, x)),
                Op::Gt => each!(|x, a| truth!(x.simd_gt(a))),
                Op::Ge => each!(|x, a| truth!(x.simd_ge(a))),
                Op::HashOf => {
                    each!(|x, a| draw::<S>((a + 0.0).to_bits(), bits(GOLDEN), (x + 0.0).to_bits()))
                }
                Op::Fused => each!(|x, a, b| x.mul_add_precise(a, b)),
                Op::FusedOnto => each!(|x, a, b| a.mul_add_precise(b, x)),
                Op::AddProduct => each!(|x, a, b| x + a * b),
                Op::SubProduct => each!(|x, a, b| x - a * b),
                Op::AddTwo => each!(|x, a, b| x + a + b),
                Op::Select => each!(|x, a, b| x.simd_eq(splat(0.0)).select(b, a)),
                Op::Draw => each!(|x, a, b| draw::<S>(x.to_bits(), a.to_bits(), b.to_bits())),
                Op::Product => each!(|_, a, b| a * b),
                Op::Sum => each!(|_, a, b| a + b),
                Op::AddUniform => with_uniform!(|x, a| x + a),
                Op::SubUniform => with_uniform!(|x, a| x - a),
                Op::SubFromUniform => with_uniform!(|x, a| a - x),
                Op::MulUniform => with_uniform!(|x, a| x * a),
                Op::MinUniform => with_uniform!(|x, a| x.simd_lt(a).select(x, a)),
                Op::MaxUniform => with_uniform!(|x, a| x.simd_gt(a).select(x, a)),
                Op::Scaled => with_uniform!(|_, a, b| a * b),
                Op::AddScaled => with_uniform!(|x, a, b| x + a * b),
                Op::SubScaled => with_uniform!(|x, a, b| x - a * b),
                Op::FusedUniform => with_uniform!(|x, a, b| x.mul_add_precise(b, a)),
                Op::Gather(number) => {
                    let (lookup, mut found) = (plan.lookups[usize::from(number)], [0.0; BATCH]);
                    let (table, [columns, rows]) =
                        (view(tables[usize::from(number)], lookup.len()), lookup.extents);
                    // In two loops, so that the first is vectorised.
                    for ((slot, &x), &y) in
                        found.iter_mut().zip(view(at(0), batch)).zip(view(at(1), batch))
                    {
                        *slot = f32::from_bits(
                            scalar::place(x, columns)
                                + scalar::place(y, rows) * lookup.stride as u32,
                        );
                    }
                    found[..batch]
                        .iter_mut()
                        .for_each(|slot| *slot = table[slot.to_bits() as usize]);
                    acc = unrolled!(|vector| S::f32s::from_slice(
                        simd,
                        &found[vector * lanes..][..lanes]
                    ));
                }
            }
        }
    }
}

/// As [`scalar::draw`].
#[inline(always)]
fn draw<S: Simd>(a: S::u32s, key: S::u32s, b: S::u32s) -> S::f32s {
    float::<S>(mix::<S>(mix::<S>(a + key) ^ b) >> 8) * UNIT
}

#[inline(always)]
fn mix<S: Simd>(x: S::u32s) -> S::u32s {
    let x = (x ^ (x >> 16)) * MIX[0];
    let x = (x ^ (x >> 15)) * MIX[1];
    x ^ (x >> 16)
}

/// For numbers under 2³¹, which every instruction set converts in one step.
#[inline(always)]
fn float<S: Simd>(whole: S::u32s) -> S::f32s {
    whole.cast_signed().to_float()
}
