//! Lenia's kernels and growth curves, as Chan's program computes them.

use fearless_simd::{f32x8, i32x8, prelude::*};
use serde::{Deserialize, Serialize};

use super::super::convolution::Response;
use crate::fields::Field;
use crate::{Error, Result, Size};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LeniaRule {
    /// Of the kernel, in cells.
    pub radius: f64,
    /// Steps to a unit of time.
    pub t: f64,
    /// The middle and the width of the growth curve.
    pub mu: f64,
    pub sigma: f64,
    /// The height of each of the kernel's rings, innermost first.
    pub shells: Vec<f64>,
    #[serde(rename = "kernel")]
    pub core: Core,
    pub growth: Growth,
}

/// The shape of one ring, across which `x` runs from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Core {
    /// (4x(1 − x))⁴
    Polynomial,
    /// exp(4 − 1/(x(1 − x)))
    Exponential,
    /// 1 from ¼ to ¾.
    Step,
    /// As a step, with ½ under ¼. At radius 2 it tells Life's cases apart.
    Staircase,
}

/// With `d = (u − mu)/sigma`, each is twice one of these, less 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Growth {
    /// max(0, 1 − d²/9)⁴
    Polynomial,
    /// exp(−d²/2)
    Exponential,
    /// 1 where |d| ≤ 1.
    Step,
}

impl Core {
    /// In the order of the catalogue's numbers.
    pub const ALL: [(&str, Self); 4] = [
        ("polynomial", Self::Polynomial),
        ("exponential", Self::Exponential),
        ("step", Self::Step),
        ("staircase", Self::Staircase),
    ];

    fn at(self, x: f64) -> f64 {
        match self {
            Self::Polynomial => libm::pow(4.0 * x * (1.0 - x), 4.0),
            Self::Exponential => libm::exp(4.0 - 1.0 / (x * (1.0 - x))),
            Self::Staircase if x < 0.25 => 0.5,
            Self::Step | Self::Staircase => f64::from((0.25..=0.75).contains(&x)),
        }
    }
}

impl Growth {
    /// In the order of the catalogue's numbers.
    pub const ALL: [(&str, Self); 3] = [
        ("polynomial", Self::Polynomial),
        ("exponential", Self::Exponential),
        ("step", Self::Step),
    ];
}

/// Orbium's.
impl Default for LeniaRule {
    fn default() -> Self {
        Self {
            radius: 13.0,
            t: 10.0,
            mu: 0.15,
            sigma: 0.015,
            shells: vec![1.0],
            core: Core::Polynomial,
            growth: Growth::Polynomial,
        }
    }
}

impl LeniaRule {
    /// Each offset that has any weight, and its weight. They sum to 1.
    pub fn taps(&self) -> Result<Vec<([i64; 2], f32)>> {
        let reach = self.checked()?.radius as i64;
        let weight = |[x, y]: [i64; 2]| {
            let out = ((x * x + y * y) as f64).sqrt() / self.radius * self.shells.len() as f64;
            self.shells.get(out as usize).map_or(0.0, |height| height * self.core.at(out.fract()))
        };
        let offsets = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| [x, y]));
        let taps: Vec<_> =
            offsets.map(|at| (at, weight(at))).filter(|&(_, weight)| weight > 0.0).collect();
        if taps.is_empty() {
            return Err(Error::new(
                "radius",
                format!("{} with these shells leaves no cell any weight", self.radius),
            ));
        }
        let total: f64 = taps.iter().map(|(_, weight)| weight).sum();
        Ok(taps.into_iter().map(|(at, weight)| (at, (weight / total) as f32)).collect())
    }

    /// The weights, with the centre in the middle.
    pub fn kernel(&self) -> Result<Field> {
        let (taps, reach) = (self.taps()?, self.radius as i64);
        let size = Size::square(2 * reach as usize + 1)?;
        let mut weights = vec![0.0; size.cells()];
        taps.into_iter().for_each(|([x, y], weight)| {
            weights[((y + reach) * (2 * reach + 1) + x + reach) as usize] = weight
        });
        Field::new(size, weights)
    }

    pub(super) fn checked(&self) -> Result<&Self> {
        Error::unless_within("radius", self.radius, 1.0, 1000.0)?;
        Error::unless_within("t", self.t, 1.0, 1e6)?;
        Error::unless_within("mu", self.mu, 0.0, 1.0)?;
        Error::unless_within("sigma", self.sigma, 1e-6, 1.0)?;
        self.shells
            .iter()
            .try_for_each(|&height| Error::unless_within("shells", height, 0.0, 1e6))
            .map(|()| self)
    }

    pub(super) fn has_the_kernel_of(&self, other: &Self) -> bool {
        (self.radius, &self.shells, self.core) == (other.radius, &other.shells, other.core)
    }

    pub(super) fn response(&self) -> impl Response {
        let spread = match self.growth {
            Growth::Polynomial => 9.0,
            Growth::Exponential => 2.0,
            Growth::Step => 1.0,
        };
        Curve {
            growth: self.growth,
            mu: self.mu as f32,
            sharpness: (1.0 / (spread * self.sigma * self.sigma)) as f32,
            dt: (1.0 / self.t) as f32,
        }
    }
}

#[derive(Clone, Copy)]
struct Curve {
    growth: Growth,
    mu: f32,
    sharpness: f32,
    dt: f32,
}

impl Response for Curve {
    #[inline(always)]
    fn respond<S: Simd>(&self, value: f32x8<S>, potential: f32x8<S>) -> f32x8<S> {
        let [zero, one] = [f32x8::splat(value.token(), 0.0), f32x8::splat(value.token(), 1.0)];
        let off = potential - self.mu;
        let far = off * off * self.sharpness;
        let bump = match self.growth {
            Growth::Polynomial => {
                let root = at_least_zero((off * -self.sharpness).mul_add_precise(off, one));
                (root * root) * (root * root)
            }
            Growth::Exponential => {
                // The series for a sixteenth of the power, squared four times.
                let (small, mut root) =
                    (far.simd_lt(one * 16.0).select(far * (-1.0 / 16.0), -one), one);
                for term in [7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0] {
                    root = small * (1.0 / term) * root + one;
                }
                for _ in 0..4 {
                    root *= root;
                }
                root
            }
            Growth::Step => far.simd_le(one).select(one, zero),
        };
        let next = at_least_zero(bump.mul_add_precise(2.0 * self.dt, value - self.dt));
        next.to_bits().min(one.to_bits()).bitcast()
    }
}

/// Positive floats sort as their bits do, and negative ones' bits are negative.
#[inline(always)]
fn at_least_zero<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    value.bitcast::<i32x8<S>>().max(0).bitcast()
}
