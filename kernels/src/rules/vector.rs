//! Vectors of traced numbers.

use std::ops::{Add, Mul, Neg, Sub};

use super::{Expr, Reduction};

/// Shorter vectors have no direction.
const LEAST_LENGTH: f32 = 1e-19;

pub fn dot(a: &[Expr], b: &[Expr]) -> Expr {
    // Only squares are fused, so that products which cancel still give exactly 0.
    a.iter().zip(b).fold(0.0.into(), |sum: Expr, (&a, &b)| {
        if a.id() == b.id() && sum.known().is_none() { a.fused(a, sum) } else { sum + a * b }
    })
}

pub fn length(vector: &[Expr]) -> Expr {
    dot(vector, vector).sqrt()
}

/// What makes a vector's length 1. It leaves the zero vector as it is.
pub fn unit_scale(vector: &[Expr]) -> Expr {
    1.0 / length(vector).max(LEAST_LENGTH)
}

/// A vector in the plane, for the built-in models.
#[derive(Clone, Copy)]
pub(crate) struct Vec2(pub [Expr; 2]);

impl Vec2 {
    /// From a first channel and the one after it.
    pub fn read(first: usize, channel: fn(usize) -> Expr) -> Self {
        Self([channel(first), channel(first + 1)])
    }

    pub fn position() -> Self {
        Self::read(0, Expr::own)
    }

    /// The shortest way to a neighbour.
    pub fn offset() -> Self {
        Self::read(0, Expr::offset)
    }

    pub fn at_angle(angle: Expr) -> Self {
        Self([angle.cos(), angle.sin()])
    }

    /// Its components, as writes to a first channel and the one after it.
    pub fn to(self, first: usize) -> [(usize, Expr); 2] {
        [(first, self.0[0]), (first + 1, self.0[1])]
    }

    pub fn map(self, each: impl FnMut(Expr) -> Expr) -> Self {
        Self(self.0.map(each))
    }

    pub fn zip(self, other: Self, each: impl Fn(Expr, Expr) -> Expr) -> Self {
        Self([0, 1].map(|axis| each(self.0[axis], other.0[axis])))
    }

    pub fn dot(self, other: Self) -> Expr {
        dot(&self.0, &other.0)
    }

    /// Above 0 if `other` is clockwise from it, with y down.
    pub fn cross(self, other: Self) -> Expr {
        self.0[0] * other.0[1] - self.0[1] * other.0[0]
    }

    pub fn length(self) -> Expr {
        length(&self.0)
    }

    pub fn unit(self) -> Self {
        self * unit_scale(&self.0)
    }

    /// Shortened to `most`, if it is longer.
    pub fn capped(self, most: Expr) -> Self {
        self * (most * unit_scale(&self.0)).min(1.0)
    }

    /// Turned by the angle of a unit vector.
    pub fn turned(self, Self([cos, sin]): Self) -> Self {
        let [x, y] = self.0;
        Self([x * cos - y * sin, x * sin + y * cos])
    }

    /// Added up over the neighbours.
    pub fn summed(self) -> Self {
        self.map(|part| part.reduce(Reduction::Sum, None))
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, Add::add)
    }
}

impl Sub for Vec2 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, Sub::sub)
    }
}

impl<T: Into<Expr>> Mul<T> for Vec2 {
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        let factor = factor.into();
        self.map(|part| part * factor)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}
