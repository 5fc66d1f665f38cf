//! The number type that updates are written over, so that each is written once.

mod lanes;

use std::ops::{Add, Mul, Sub};

pub(crate) use lanes::Lanes;

/// A number, or many at once. Every operation gives the same bits on every CPU.
pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// `value`, as the same kind of number as `self`.
    fn constant(self, value: f32) -> Self;

    /// `self * factor + addend`, rounded once.
    fn mul_add(self, factor: Self, addend: Self) -> Self;

    /// The nearest value in `0..=1`.
    fn saturate(self) -> Self;

    /// As [`Self::saturate`], but anything under `floor` (which is positive) becomes 0. That keeps
    /// a decaying value from turning subnormal, where some CPUs are a hundred times slower.
    fn saturate_above(self, floor: f32) -> Self;
}

/// What a reaction–diffusion update sees of one channel.
#[derive(Clone, Copy)]
pub struct Reagent<N> {
    pub value: N,
    /// The nine-point Laplacian with whole weights: corners 1, edges 4, centre −20.
    pub laplacian: N,
}

/// A reaction–diffusion update over `CHANNELS` fields, with `RATES` parameters.
pub trait Reaction<const CHANNELS: usize, const RATES: usize> {
    fn update<N: Real>(rates: &[N; RATES], cell: [Reagent<N>; CHANNELS]) -> [N; CHANNELS];
}
