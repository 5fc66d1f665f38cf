//! Gray–Scott reaction–diffusion (Gray and Scott, 1983; its patterns are Pearson's, 1993).
//!
//! An autocatalyst `v` turns substrate `u` into more of itself. On a torus, with a time step of 1:
//!
//! ```text
//! u′ = u + du·Lu − uv² + feed·(1 − u)
//! v′ = v + dv·Lv + uv² − (feed + kill)·v
//! ```
//!
//! `L` weighs the centre −1, the edges 0.2 and the corners 0.05. Both results are held to `0..=1`.

use super::{Chemistry, Field, Reacting, Scale};
use crate::draw::ColorMap;
use crate::lattice::floats::FloatLattice;
use crate::random::Xorwow;
use crate::rules::{Reaction, Reagent, Real};
use crate::{Error, Result, Size};

/// Its fields are `u` and `v`.
pub type GrayScott = Reacting<GrayScottParams, 2, 5>;

/// Rates per step. Diffusion is in cells² of `L`, which is about 0.3 of the true Laplacian.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GrayScottParams {
    pub feed: f64,
    pub kill: f64,
    pub du: f64,
    pub dv: f64,
}

impl GrayScottParams {
    pub const PRESETS: [(&str, Self); 5] = [
        ("spots", Self::preset(0.030, 0.062)),
        ("worms", Self::preset(0.037, 0.060)),
        ("maze", Self::preset(0.029, 0.057)),
        ("holes", Self::preset(0.039, 0.058)),
        ("mitosis", Self::preset(0.0367, 0.0649)),
    ];

    const fn preset(feed: f64, kill: f64) -> Self {
        Self { feed, kill, du: 0.16, dv: 0.08 }
    }
}

impl Chemistry<2, 5> for GrayScottParams {
    const FIELDS: [(Scale, [f32; 2]); 2] = [
        (Scale::named("u", ColorMap::VIRIDIS, 1.0), [0.0, 1.0]),
        (Scale::named("v", ColorMap::MAGMA, 0.5), [0.0, 1.0]),
    ];
    const SHOWN: usize = 1;

    /// A checkerboard is the first mode to blow up: it does when 1.6·dv + feed + kill passes 2.
    fn bounds(self) -> Vec<(&'static str, f64, f64)> {
        vec![
            ("du", self.du, 1.0),
            ("dv", self.dv, 1.0),
            ("feed", self.feed, 0.2),
            ("kill", self.kill, 0.2),
        ]
    }

    fn stepped(self, lattice: &FloatLattice<2>, count: u64) -> FloatLattice<2> {
        lattice.step::<Self, 5>(self.rates(), count)
    }

    /// Every term in a cell's own `u` or `v` alone is gathered into one share of it that is kept.
    fn rates(self) -> [f32; 5] {
        // In whole parts of this size, what a cell gives away is exactly what it does not keep.
        const PART: f64 = 1.0 / (1 << 26) as f64;
        let [du, dv] = [self.du, self.dv].map(|rate| (rate / 20.0 / PART).round() * PART);
        let u_kept = f64::from((1.0 - 36.0 * du - self.feed) as f32);
        // The feed is rounded as that is, so that `u = 1` stays put.
        let feed = 1.0 - 36.0 * du - u_kept;
        [du, dv, feed, u_kept, 1.0 - 36.0 * dv - self.feed - self.kill].map(|rate| rate as f32)
    }
}

impl Default for GrayScottParams {
    fn default() -> Self {
        Self::PRESETS[0].1
    }
}

impl Reaction<2, 5> for GrayScottParams {
    #[inline(always)]
    fn update<N: Real>(rates: &[N; 5], [u, v]: [Reagent<N>; 2]) -> [N; 2] {
        let [du, dv, feed, u_kept, v_kept] = *rates;
        let u_left = u.value.mul_add((-v.value).mul_add(v.value, u_kept), feed);
        let v_left = v.value * u.value.mul_add(v.value, v_kept);
        [du.mul_add(u.blur, u_left), dv.mul_add(v.blur, v_left)]
    }

    #[inline(always)]
    fn held<N: Real>([u, v]: [N; 2]) -> [N; 2] {
        [u.within([0.0, 1.0]), v.saturate_above(1e-15)]
    }
}

/// The usual start: `u = 1` and `v = 0`, with noisy squares of autocatalyst at random places.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Patches {
    pub count: usize,
    /// A patch reaches half this far, rounded down, each way from its centre cell.
    pub size: usize,
    pub seed: u64,
}

impl Default for Patches {
    fn default() -> Self {
        Self { count: 6, size: 14, seed: 1 }
    }
}

impl Patches {
    /// `[u, v]`.
    pub fn fields(self, size: Size) -> Result<[Field; 2]> {
        let (width, height, reach) = (size.width(), size.height(), self.size / 2);
        Error::unless_within("patch_size", self.size as f64, 1.0, 65_535.0)?;
        let most = (1u64 << 32) / (2 * reach as u64 + 1).pow(2);
        Error::unless_within("patches", self.count as f64, 0.0, most as f64)?;
        let (mut u, mut v) =
            (vec![1.0; GrayScott::fitting(size)?.cells()], vec![0.0; size.cells()]);
        let mut random = Xorwow::new(self.seed);
        let around = |centre: usize, side: usize| {
            (0..=2 * reach).map(move |i| (centre + i + (side - 1) * reach) % side)
        };
        for _ in 0..self.count {
            let (column, row) = (random.below(width), random.below(height));
            for cell in
                around(row, height).flat_map(|y| around(column, width).map(move |x| y * width + x))
            {
                u[cell] = 0.5 + 0.1 * random.unit();
                v[cell] = 0.25 + 0.2 * random.unit();
            }
        }
        Ok([Field::new(size, u)?, Field::new(size, v)?])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn agrees(size: Size, p: GrayScottParams, seed: u64, steps: [u64; 2]) {
        let (u, v) = (Field::uniform(seed, size).unwrap(), Field::uniform(!seed, size).unwrap());
        super::super::reacting::agrees(p, [&u, &v], steps, |[[u, lu], [v, lv]]| {
            let next = [
                u + p.du * lu - u * v * v + p.feed * (1.0 - u),
                v + p.dv * lv + u * v * v - (p.feed + p.kill) * v,
            ];
            next.map(|value| value.clamp(0.0, 1.0))
        });
    }

    #[test]
    fn awkward_and_tiled_sizes_equal_a_plain_loop() {
        for (width, height) in
            [(1, 1), (2, 2), (63, 63), (65, 65), (1000, 3), (3, 1000), (211, 307)]
        {
            agrees(Size::new(width, height).unwrap(), GrayScottParams::default(), 1, [3, 20]);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(32))]

        #[test]
        fn any_rates_equal_a_plain_loop(
            (width, height) in (1..70usize, 1..40usize),
            [feed, kill, du, dv] in [0.0..0.2, 0.0..0.2, 0.0..1.0, 0.0..1.0],
            seed: u64,
            steps in [0..6u64, 0..6u64],
        ) {
            agrees(Size::new(width, height).unwrap(), GrayScottParams { feed, kill, du, dv }, seed, steps);
        }
    }
}
