//! What each operation means, on one number. Both engines are tested against this.

use super::graph::{Binary, Id, Node, Unary};

/// A coordinate is held within this, where 32-bit integers end, before it is taken round a torus.
pub const WHOLE: f32 = 2_147_483_648.0;
/// The multipliers of Chris Wellons's `lowbias32` hash.
pub const MIX: [u32; 2] = [0x7feb_352d, 0x846c_a68b];
pub const GOLDEN: u32 = 0x9e37_79b9;
/// Adding this to a whole power leaves its biased exponent in the low bits.
pub const POW2_BIAS: f32 = (1 << 23) as f32 + 127.0;
pub const UNIT: f32 = 1.0 / (1 << 24) as f32;

/// The value of a node that needs only its operands.
pub fn apply(node: Node, value: impl Fn(Id) -> f32) -> Option<f32> {
    Some(match node {
        Node::Constant(bits) => f32::from_bits(bits),
        Node::Unary(op, a) => unary(op, value(a)),
        Node::Binary(op, a, b) => binary(op, value(a), value(b)),
        Node::Fused(a, b, c) => value(a).mul_add(value(b), value(c)),
        Node::Select(condition, yes, no) => value(if value(condition) == 0.0 { no } else { yes }),
        _ => return None,
    })
}

/// A number from 0 up to 1 that depends on all three.
pub fn draw(a: u32, key: u32, b: u32) -> f32 {
    (mix(mix(a.wrapping_add(key)) ^ b) >> 8) as f32 * UNIT
}

/// The nearest index below `len`. NaN is 0.
#[inline(always)]
pub fn index(value: f32, len: usize) -> usize {
    (value as u32 as usize).min(len - 1)
}

/// As [`index`], for a `len` up to 2²⁴. This form vectorises.
#[inline(always)]
pub fn place(value: f32, len: usize) -> u32 {
    let (value, last) = (if value > 0.0 { value } else { 0.0 }, (len - 1) as f32);
    whole(if value < last { value.floor() } else { last })
}

/// The nearest whole number to one from 0 up to 2²⁴. That vectorises, where a cast does not.
#[inline(always)]
pub fn whole(value: f32) -> u32 {
    // From 2²³ up, a float's low bits are its value.
    let (high, offset) = if value < 8_388_608.0 { (0, 8_388_608.0) } else { (1 << 23, 0.0) };
    ((value + offset).to_bits() & 0x7f_ffff) | high
}

/// Channels never hold subnormal numbers, which are slow on some CPUs and missing on most GPUs.
pub fn stored(value: f32) -> f32 {
    if value.abs() < f32::MIN_POSITIVE { 0.0 } else { value }
}

fn mix(x: u32) -> u32 {
    let x = (x ^ (x >> 16)).wrapping_mul(MIX[0]);
    let x = (x ^ (x >> 15)).wrapping_mul(MIX[1]);
    x ^ (x >> 16)
}

fn unary(op: Unary, a: f32) -> f32 {
    match op {
        Unary::Abs => a.abs(),
        Unary::Floor => a.floor(),
        Unary::Sqrt => a.sqrt(),
        Unary::Pow2 => f32::from_bits((a + POW2_BIAS).to_bits() << 23),
        Unary::Exponent => ((a.to_bits() >> 23) & 255) as f32 - 127.0,
    }
}

fn binary(op: Binary, a: f32, b: f32) -> f32 {
    let pick = |first: bool| if first { a } else { b };
    match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div => a / b,
        Binary::Min => pick(a < b),
        Binary::Max => pick(a > b),
        Binary::Lt => f32::from(a < b),
        Binary::Le => f32::from(a <= b),
        Binary::Eq => f32::from(a == b),
        // Adding 0 makes −0 into 0.
        Binary::Hash => draw((a + 0.0).to_bits(), GOLDEN, (b + 0.0).to_bits()),
    }
}
