//! The usual functions, built from the graph's own operations. So each is written once for both
//! engines, and gives the same bits on every CPU.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2};

use super::Expr;
use super::graph::Unary;

/// What `PI` and `LN_2` leave out.
const PI_REST: f32 = (std::f64::consts::PI - PI as f64) as f32;
const LN_2_REST: f32 = (std::f64::consts::LN_2 - LN_2 as f64) as f32;

impl Expr {
    pub fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.max(low).min(high)
    }

    pub fn ceiling(self) -> Self {
        -(-self).floor()
    }

    /// Halves go away from 0.
    pub fn round(self) -> Self {
        // The largest float under a half, so that the sum cannot round up to a whole number.
        (self.abs() + 0.499_999_97).floor() * self.sign()
    }

    pub fn sign(self) -> Self {
        Self::from(0.0).lt(self) - self.lt(0.0)
    }

    /// From 0 up to 1, also for negative numbers.
    pub fn fract(self) -> Self {
        self - self.floor()
    }

    /// From 0 up to `period`, which is positive.
    pub fn wrap(self, period: impl Into<Self>) -> Self {
        let period = period.into();
        if let Some(period) =
            period.known().filter(|&known| known >= 1.0 && known.to_bits() << 9 == 0)
        {
            let rest = self.less_multiples_of(period);
            return Self::from(period).le(rest).select(0.0, rest);
        }
        // A GPU's quotient can be a last bit off, either way.
        let rest = self - period * (self / period).floor();
        let rest = rest.lt(0.0).select(rest + period, rest);
        rest.lt(period).select(rest, rest - period)
    }

    /// What is left of it. Unless `period` is a power of two, that can be one period out.
    pub(super) fn less_multiples_of(self, period: f32) -> Self {
        (self * (1.0 / period)).floor().fused(-period, self)
    }

    /// `from` at 0, and `to` at 1.
    pub fn mix(self, from: impl Into<Self>, to: impl Into<Self>) -> Self {
        let from = from.into();
        self.fused(to.into() - from, from)
    }

    pub fn smoothstep(self, low: Self, high: Self) -> Self {
        let t = ((self - low) / (high - low)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    }

    /// The polynomial with these coefficients, from the constant up.
    pub fn polynomial(self, coefficients: impl DoubleEndedIterator<Item = f32>) -> Self {
        coefficients
            .rev()
            .map(Self::from)
            .reduce(|sum, coefficient| sum.fused(self, coefficient))
            .unwrap_or(0.0.into())
    }

    pub fn sin(self) -> Self {
        let turns = self.fused(FRAC_1_PI, 0.5).floor();
        self.sine_from(turns) * alternating(turns)
    }

    pub fn cos(self) -> Self {
        let turns = (self * FRAC_1_PI).floor();
        -self.sine_from(turns + 0.5) * alternating(turns)
    }

    pub fn tan(self) -> Self {
        self.sin() / self.cos()
    }

    /// It is 0 below −87, and stops growing at 88.
    pub fn exp(self) -> Self {
        let x = self.clamp(-87.0, 88.0);
        let power = x.fused(LOG2_E, 0.5).floor();
        let rest = power.fused(-LN_2_REST, power.fused(-LN_2, x));
        self.lt(-87.0)
            .select(0.0, rest.polynomial((0..8).map(inverse_factorial)) * power.unary(Unary::Pow2))
    }

    /// At 0 it is the most negative `f32`, and below that NaN.
    pub fn ln(self) -> Self {
        let power = (self * SQRT_2).unary(Unary::Exponent).clamp(-126.0, 126.0);
        let mantissa = self * (-power).unary(Unary::Pow2);
        let ratio = (mantissa - 1.0) / (mantissa + 1.0);
        let series = ratio * (ratio * ratio).polynomial((0..5).map(|k| 2.0 / (2 * k + 1) as f32));
        Self::from(0.0).lt(self).select(power.fused(LN_2, series), self.sqrt() + f32::MIN)
    }

    /// A known whole power is done by multiplying, so the base may then be negative.
    pub fn pow(self, power: Self) -> Self {
        match power.known() {
            Some(0.0) => 1.0.into(),
            Some(0.5) => self.sqrt(),
            Some(known) if known < 0.0 => 1.0 / self.pow(-power),
            Some(known) if known.fract() == 0.0 && known <= 1024.0 => {
                let half = self.pow((power * 0.5).floor());
                if known % 2.0 == 0.0 { half * half } else { half * half * self }
            }
            _ => (power * self.ln()).exp(),
        }
    }

    pub fn tanh(self) -> Self {
        1.0 - 2.0 / ((2.0 * self.min(20.0)).exp() + 1.0)
    }

    /// The angle of the point `(x, self)`, from −π to π.
    pub fn atan2(self, x: Self) -> Self {
        let (up, across) = (self.abs(), x.abs());
        let slope = up.min(across) / up.max(across).max(f32::MIN_POSITIVE);
        let steep = Self::from(SQRT_2 - 1.0).lt(slope);
        let t = steep.select((slope - 1.0) / (slope + 1.0), slope);
        let series = t * (-t * t).polynomial((0..8).map(|k| 1.0 / (2 * k + 1) as f32));
        let octant = steep.fused(FRAC_PI_4, series);
        let quadrant = across.lt(up).select(FRAC_PI_2 - octant, octant);
        let half = x.lt(0.0).select(PI - quadrant, quadrant);
        self.lt(0.0).select(-half, half)
    }

    pub fn asin(self) -> Self {
        self.atan2(((1.0 - self) * (1.0 + self)).sqrt())
    }

    pub fn acos(self) -> Self {
        ((1.0 - self) * (1.0 + self)).sqrt().atan2(self)
    }

    /// The sine of what is left after so many half-turns, which is within ±π/2.
    fn sine_from(self, turns: Self) -> Self {
        let rest = turns.fused(-PI_REST, turns.fused(-PI, self));
        rest * (-rest * rest).polynomial((0..6).map(|k| inverse_factorial(2 * k + 1)))
    }
}

/// 1 for an even number and −1 for an odd one.
fn alternating(whole: Expr) -> Expr {
    (whole * 0.5).fract().fused(-4.0, 1.0)
}

fn inverse_factorial(n: u32) -> f32 {
    (1.0 / (1..=n).map(f64::from).product::<f64>()) as f32
}
