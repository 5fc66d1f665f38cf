//! Fourier transforms of eight sequences at once, one to a lane. Lanes never mix and a fused
//! product is fused everywhere, so the bits are the same on every CPU.
//!
//! Both directions work in place. The forward one leaves the frequencies in a scrambled order, and
//! the inverse takes them so, which is all that a convolution needs.

use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};

pub const LANES: usize = 8;

/// One term of each sequence: the real parts, then the imaginary ones.
#[derive(Clone, Copy, Pod, Zeroable, PartialEq)]
#[repr(C, align(64))]
pub struct Term(pub [[f32; LANES]; 2]);

pub struct Fft {
    level: Level,
    len: usize,
    stages: Vec<Stage>,
}

/// Splits each block of `radix × span` terms into `radix` blocks.
struct Stage {
    radix: usize,
    span: usize,
    /// For each term of a span, a turn for each block but the first.
    turns: Vec<[f32; 2]>,
}

impl Fft {
    /// Whether a length has no prime factor above 5.
    pub fn takes(len: usize) -> bool {
        radices(len).iter().product::<usize>() == len
    }

    pub fn new(level: Level, len: usize) -> Self {
        assert!(Self::takes(len));
        let mut span = len;
        let stage = |radix: usize| {
            span /= radix;
            let turn = |at: usize, block: usize| {
                let (sin, cos) = libm::sincos(
                    -std::f64::consts::TAU * (at * block) as f64 / (radix * span) as f64,
                );
                [cos as f32, sin as f32]
            };
            Stage {
                radix,
                span,
                turns: (0..span)
                    .flat_map(|at| (1..radix).map(move |block| (at, block)))
                    .map(|(at, block)| turn(at, block))
                    .collect(),
            }
        };
        Self { level, len, stages: radices(len).into_iter().map(stage).collect() }
    }

    /// Where the forward transform leaves a frequency.
    pub fn place(&self, mut frequency: usize) -> usize {
        self.stages.iter().fold(0, |place, stage| {
            let block = frequency % stage.radix;
            frequency /= stage.radix;
            place + block * stage.span
        })
    }

    pub fn forward(&self, terms: &mut [Term]) {
        dispatch!(self.level, simd => for stage in &self.stages {
            stage.run::<_, false>(simd, &mut terms[..self.len]);
        });
    }

    /// After `forward`, it gives the start times the length.
    pub fn inverse(&self, terms: &mut [Term]) {
        dispatch!(self.level, simd => for stage in self.stages.iter().rev() {
            stage.run::<_, true>(simd, &mut terms[..self.len]);
        });
    }
}

/// The 8s go last, since the last stage needs no turns. A third would read eight terms that share one
/// set of the cache.
fn radices(mut len: usize) -> Vec<usize> {
    let (twos, mut found) = (len.trailing_zeros() as usize, Vec::new());
    let eights = (0..=(twos / 3).min(2)).rfind(|eights| (twos - 3 * eights) % 2 == 0).unwrap_or(0);
    len >>= 3 * eights;
    for radix in [5, 3, 4, 2] {
        while len > 0 && len.is_multiple_of(radix) {
            len /= radix;
            found.push(radix);
        }
    }
    found.extend(std::iter::repeat_n(8, eights));
    found
}

impl Stage {
    #[inline(always)]
    #[allow(clippy::redundant_closure, reason = "only a closure is sure to be inlined")]
    fn run<S: Simd, const INVERSE: bool>(&self, simd: S, terms: &mut [Term]) {
        match self.radix {
            2 => self.split::<S, 2, INVERSE>(
                simd,
                terms,
                #[inline(always)]
                |[a, b]| [a + b, a - b],
            ),
            3 => self.split::<S, 3, INVERSE>(
                simd,
                terms,
                #[inline(always)]
                |terms| three(terms),
            ),
            4 => self.split::<S, 4, INVERSE>(
                simd,
                terms,
                #[inline(always)]
                |terms| four(terms),
            ),
            5 => self.split::<S, 5, INVERSE>(
                simd,
                terms,
                #[inline(always)]
                |terms| five(terms),
            ),
            _ => self.split::<S, 8, INVERSE>(
                simd,
                terms,
                #[inline(always)]
                |terms| eight(terms),
            ),
        }
    }

    /// Swapping the real and imaginary parts, before and after, reverses a transform's direction.
    #[inline(always)]
    fn split<S: Simd, const RADIX: usize, const INVERSE: bool>(
        &self,
        simd: S,
        terms: &mut [Term],
        butterfly: impl Fn([Complex<S>; RADIX]) -> [Complex<S>; RADIX],
    ) {
        let (span, [real, imaginary]) = (self.span, if INVERSE { [1, 0] } else { [0, 1] });
        let zero = Complex(f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        macro_rules! apply {
            (|$block:ident| $term:expr $(, $turn:expr)?) => {{
                let mut values = [zero; RADIX];
                for $block in 0..RADIX {
                    let value = Complex(f32x8::load_array_ref(simd, &$term.0[real]), f32x8::load_array_ref(simd, &$term.0[imaginary]));
                    $(let value = if INVERSE && $block > 0 { value.turned($turn) } else { value };)?
                    values[$block] = value;
                }
                let values = butterfly(values);
                for $block in 0..RADIX {
                    let value = values[$block];
                    $(let value = if !INVERSE && $block > 0 { value.turned($turn) } else { value };)?
                    value.0.store_slice(&mut $term.0[real]);
                    value.1.store_slice(&mut $term.0[imaginary]);
                }
            }};
        }
        if span == 1 {
            for terms in terms.as_chunks_mut::<RADIX>().0 {
                apply!(|block| terms[block]);
            }
            return;
        }
        for terms in terms.chunks_exact_mut(RADIX * span) {
            let mut parts = terms.chunks_exact_mut(span);
            let blocks: [_; RADIX] = std::array::from_fn(
                #[inline(always)]
                |_| &mut parts.next().expect("there are that many")[..span],
            );
            for (at, turns) in (0..span).zip(self.turns.chunks_exact(RADIX - 1)) {
                apply!(|block| blocks[block][at], turns[block.max(1) - 1]);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Complex<S: Simd>(f32x8<S>, f32x8<S>);

impl<S: Simd> Complex<S> {
    #[inline(always)]
    fn turned(self, [cos, sin]: [f32; 2]) -> Self {
        Self(self.0.mul_sub_precise(cos, self.1 * sin), self.1.mul_add_precise(cos, self.0 * sin))
    }

    /// `self + other × factor`.
    #[inline(always)]
    fn plus(self, other: Self, factor: f32) -> Self {
        Self(other.0.mul_add_precise(factor, self.0), other.1.mul_add_precise(factor, self.1))
    }

    #[inline(always)]
    fn times(self, factor: f32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }

    /// `self − i·other` and `self + i·other`.
    #[inline(always)]
    fn either_side(self, other: Self) -> [Self; 2] {
        [Self(self.0 + other.1, self.1 - other.0), Self(self.0 - other.1, self.1 + other.0)]
    }
}

impl<S: Simd> Add for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl<S: Simd> Sub for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

#[inline(always)]
fn three<S: Simd>([a, b, c]: [Complex<S>; 3]) -> [Complex<S>; 3] {
    let [first, second] = a.plus(b + c, -0.5).either_side((b - c).times(0.866_025_4));
    [a + (b + c), first, second]
}

#[inline(always)]
fn four<S: Simd>([a, b, c, d]: [Complex<S>; 4]) -> [Complex<S>; 4] {
    let [first, third] = (a - c).either_side(b - d);
    [(a + c) + (b + d), first, (a + c) - (b + d), third]
}

#[inline(always)]
fn five<S: Simd>([a, b, c, d, e]: [Complex<S>; 5]) -> [Complex<S>; 5] {
    // Of one fifth of a turn, and of two.
    const COS: [f32; 2] = [0.309_017, -0.809_017];
    const SIN: [f32; 2] = [0.951_056_54, 0.587_785_24];
    let [first, fourth] = a
        .plus(b + e, COS[0])
        .plus(c + d, COS[1])
        .either_side((b - e).times(SIN[0]).plus(c - d, SIN[1]));
    let [second, third] = a
        .plus(b + e, COS[1])
        .plus(c + d, COS[0])
        .either_side((b - e).times(SIN[1]).plus(c - d, -SIN[0]));
    [a + (b + e) + (c + d), first, second, third, fourth]
}

#[inline(always)]
fn eight<S: Simd>(x: [Complex<S>; 8]) -> [Complex<S>; 8] {
    const HALF_ROOT: f32 = std::f32::consts::FRAC_1_SQRT_2;
    let (even, odd) = (four([x[0], x[2], x[4], x[6]]), four([x[1], x[3], x[5], x[7]]));
    let (first, third) = (odd[1].either_side(odd[1])[0], odd[3].either_side(odd[3])[1]);
    let [second, sixth] = even[2].either_side(odd[2]);
    [
        even[0] + odd[0],
        even[1].plus(first, HALF_ROOT),
        second,
        even[3].plus(third, -HALF_ROOT),
        even[0] - odd[0],
        even[1].plus(first, -HALF_ROOT),
        sixth,
        even[3].plus(third, HALF_ROOT),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::SplitMix;

    #[test]
    fn every_length_to_1024_equals_rustfft_and_comes_back() {
        let mut random = SplitMix::new(1);
        for len in (1..=1024).filter(|&len| Fft::takes(len)) {
            let (fft, start): (_, Vec<_>) = (
                Fft::new(Level::new(), len),
                (0..len)
                    .map(|_| Term([(); 2].map(|()| [(); LANES].map(|()| random.unit() - 0.5))))
                    .collect(),
            );
            let mut terms = start.clone();
            fft.forward(&mut terms);
            for lane in [0, LANES - 1] {
                let complex = |term: &Term| {
                    rustfft::num_complex::Complex64::new(
                        term.0[0][lane].into(),
                        term.0[1][lane].into(),
                    )
                };
                let mut expected: Vec<_> = start.iter().map(complex).collect();
                rustfft::FftPlanner::new().plan_fft_forward(len).process(&mut expected);
                for (frequency, expected) in expected.iter().enumerate() {
                    assert!(
                        (complex(&terms[fft.place(frequency)]) - expected).norm_sqr()
                            < 1e-12 * len as f64,
                        "{frequency} of {len}"
                    );
                }
            }
            fft.inverse(&mut terms);
            let [back, start] = [&terms, &start].map(|terms| bytemuck::cast_slice::<_, f32>(terms));
            assert!(
                back.iter()
                    .zip(start)
                    .all(|(back, start)| (back / len as f32 - start).abs() < 1e-6),
                "{len}"
            );
        }
    }
}
