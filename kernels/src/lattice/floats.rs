//! Fields of `f32` on a torus, stepped by a [`Reaction`].

use std::array::from_fn;
use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::slots::{SlotLattice, Sweep};
use crate::rules::{Lanes, Reaction, Reagent, Real};

pub type FloatLattice<const CHANNELS: usize> = SlotLattice<f32, CHANNELS>;

impl<const CHANNELS: usize> FloatLattice<CHANNELS> {
    pub fn step<R: Reaction<CHANNELS, RATES>, const RATES: usize>(
        &self,
        rates: [f32; RATES],
        count: u64,
    ) -> Self {
        self.swept(Diffusion::<R, CHANNELS, RATES> { rates, reaction: PhantomData }, count)
    }
}

struct Diffusion<R, const CHANNELS: usize, const RATES: usize> {
    rates: [f32; RATES],
    reaction: PhantomData<fn() -> R>,
}

impl<R: Reaction<CHANNELS, RATES>, const CHANNELS: usize, const RATES: usize> Sweep<f32>
    for Diffusion<R, CHANNELS, RATES>
{
    /// The weights [1 4 1] across and then along make the Laplacian, plus 36 times the centre. Each
    /// sum across serves three cells.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, left: &mut [f32], middle: &[f32], right: &[f32]) {
        let lanes = S::f32s::LEN;
        let splat = |value| Lanes::<S>(S::f32s::splat(simd, value));
        let (rates, four, centre_weight) = (self.rates.map(splat), splat(4.0), splat(-36.0));
        let width = CHANNELS * lanes;
        let mut positions = left
            .chunks_exact_mut(width)
            .zip(middle.chunks_exact(width))
            .zip(right.chunks_exact(width));
        macro_rules! read {
            ($left:expr, $middle:expr, $right:expr) => {{
                let (mut values, mut sums) = ([four; CHANNELS], [four; CHANNELS]);
                for c in 0..CHANNELS {
                    let at = c * lanes..(c + 1) * lanes;
                    let sides = S::f32s::from_slice(simd, &$left[at.clone()])
                        + S::f32s::from_slice(simd, &$right[at.clone()]);
                    values[c] = Lanes(S::f32s::from_slice(simd, &$middle[at]));
                    sums[c] = values[c].mul_add(four, Lanes(sides));
                }
                (values, sums)
            }};
        }
        let (Some(((l0, m0), r0)), Some(((mut out, m1), r1))) =
            (positions.next(), positions.next())
        else {
            return;
        };
        let ((_, mut above), (mut values, mut level)) = (read!(l0, m0, r0), read!(out, m1, r1));
        for ((l, m), r) in positions {
            let (next, below) = read!(l, m, r);
            let cell = from_fn(
                #[inline(always)]
                |c| {
                    let blur = level[c].mul_add(four, above[c] + below[c]);
                    Reagent { value: values[c], laplacian: values[c].mul_add(centre_weight, blur) }
                },
            );
            for (c, value) in R::update(&rates, cell).into_iter().enumerate() {
                value.0.store_slice(&mut out[c * lanes..(c + 1) * lanes]);
            }
            (out, values, above, level) = (l, next, level, below);
        }
    }
}
