//! The number type that updates are written over, so that each is written once.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Boundary, Domain, Expr, Model, World};
use crate::{Result, Size};

/// A number, or many at once. Every operation gives the same bits on every CPU.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// `value`, as the same kind of number as `self`.
    fn constant(self, value: f32) -> Self;

    /// `self * factor + addend`, rounded once.
    fn mul_add(self, factor: Self, addend: Self) -> Self;

    /// `yes` where `self` is under `other`, and else `no`.
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self;

    /// 1 where `self` is under `other`, and else 0.
    #[inline(always)]
    fn below(self, other: Self) -> Self {
        self.if_below(other, self.constant(1.0), self.constant(0.0))
    }

    /// The nearest value from `low` to `high`. Neither is negative.
    #[inline(always)]
    fn within(self, [low, high]: [f32; 2]) -> Self {
        let raised = self.constant(low).if_below(self, self, self.constant(low));
        raised.if_below(self.constant(high), raised, self.constant(high))
    }

    /// The nearest value up to 1, but anything under `floor` (which is positive) becomes 0. That
    /// keeps a decaying value from turning subnormal, where some CPUs are a hundred times slower.
    #[inline(always)]
    fn saturate_above(self, floor: f32) -> Self {
        self.if_below(self.constant(floor), self.constant(0.0), self.within([0.0, 1.0]))
    }

    /// The same guard for a value of either sign: under about 10⁻¹⁸, it becomes 0.
    #[inline(always)]
    fn flushed(self) -> Self {
        let size = self.if_below(self.constant(0.0), self.constant(0.0) - self, self);
        size.if_below(self.constant(1e-18), self.constant(0.0), self)
    }
}

impl Real for f32 {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        f32::mul_add(self, factor, addend)
    }

    #[inline(always)]
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        if self < other { yes } else { no }
    }
}

/// What a reaction–diffusion update sees of one channel.
#[derive(Clone, Copy)]
pub struct Reagent<N> {
    pub value: N,
    /// The nine cells round it, weighed: corners 1, edges 4, centre 16.
    pub blur: N,
}

impl<N: Real> Reagent<N> {
    /// The nine-point Laplacian with whole weights: corners 1, edges 4, centre −20.
    #[inline(always)]
    pub fn laplacian(self) -> N {
        self.value.mul_add(self.value.constant(-36.0), self.blur)
    }
}

/// A reaction–diffusion update over `CHANNELS` fields, with `RATES` parameters.
pub trait Reaction<const CHANNELS: usize, const RATES: usize> {
    fn update<N: Real>(rates: &[N; RATES], cell: [Reagent<N>; CHANNELS]) -> [N; CHANNELS];

    /// Holds an update's results to what the fields may be.
    fn held<N: Real>(values: [N; CHANNELS]) -> [N; CHANNELS];
}

impl Real for Expr {
    fn constant(self, value: f32) -> Self {
        value.into()
    }

    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.fused(factor, addend)
    }

    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        self.lt(other).select(yes, no)
    }
}

/// A reaction as a graph, whose one parameter is its rates. Sums are in the native kernel's order.
pub(crate) fn reaction_model<
    R: Reaction<CHANNELS, RATES>,
    const CHANNELS: usize,
    const RATES: usize,
>(
    size: Size,
) -> Result<Model> {
    Model::record(World { size, count: 0, boundary: Boundary::Wrap }, |model| {
        let rates = model.parameter("rates", &[0.0; RATES]);
        (0..CHANNELS).try_for_each(|channel| {
            model.channel(Domain::Grid, &format!("c{channel}")).map(drop)
        })?;
        let cell = std::array::from_fn(|channel| {
            let tap = |dx, dy| {
                if size.is_slender() {
                    Expr::tap(channel, dy, dx)
                } else {
                    Expr::tap(channel, dx, dy)
                }
            };
            let across = |dy| tap(0, dy).fused(4.0, tap(-1, dy) + tap(1, dy));
            Reagent { value: tap(0, 0), blur: across(0).fused(4.0, across(-1) + across(1)) }
        });
        let next =
            R::held(R::update(&std::array::from_fn(|index| rates.entry(index as f32)), cell));
        model.pass(Domain::Grid, &next.into_iter().enumerate().collect::<Vec<_>>());
        Ok(())
    })
}
