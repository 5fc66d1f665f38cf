//! [`Real`] on the CPU's vector units.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;

use super::Real;

/// One native vector of `f32`. Lanes never mix, so results do not depend on how many there are.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(pub S::f32s);

impl<S: Simd> Lanes<S> {
    /// Positive floats sort as their bits do. Integer minima and maxima have no platform-defined
    /// cases, and leave the multipliers free.
    #[inline(always)]
    fn ordered(self) -> S::i32s {
        self.0.bitcast()
    }
}

impl<S: Simd> Real for Lanes<S> {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self(S::f32s::splat(self.0.token(), value))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(self.0.mul_add_precise(factor.0, addend.0))
    }

    #[inline(always)]
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        Self(self.0.simd_lt(other.0).select(yes.0, no.0))
    }

    #[inline(always)]
    fn within(self, [low, high]: [f32; 2]) -> Self {
        Self(
            self.ordered()
                .max(self.constant(low).ordered())
                .min(self.constant(high).ordered())
                .bitcast(),
        )
    }

    #[inline(always)]
    fn saturate_above(self, floor: f32) -> Self {
        let (zero, one) = (self.constant(0.0).ordered(), self.constant(1.0).ordered());
        let small = self.ordered().simd_lt(self.constant(floor).ordered());
        Self(small.select(zero, self.ordered().min(one)).bitcast())
    }
}

impl<S: Simd> Neg for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<S: Simd> $name for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);
