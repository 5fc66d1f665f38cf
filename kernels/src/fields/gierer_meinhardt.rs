//! Gierer and Meinhardt's activator and inhibitor (1972).
//!
//! The activator `a` makes more of itself, and makes the inhibitor `h` that holds it back:
//!
//! ```text
//! a′ = a + da·La + rate·(a²/h − a)
//! h′ = h + dh·Lh + rate·(a² − h)
//! ```
//!
//! `L` is as in Gray–Scott. The even state `a = h = 1` breaks into spots if `dh/da > 3 + 2√2`.

use super::{Chemistry, Field, Reacting, Scale};
use crate::draw::ColorMap;
use crate::lattice::floats::FloatLattice;
use crate::rules::{Reaction, Reagent, Real};
use crate::{Result, Size};

pub type GiererMeinhardt = Reacting<GiererMeinhardtParams, 2, 3>;

/// Rates per step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GiererMeinhardtParams {
    pub da: f64,
    pub dh: f64,
    pub rate: f64,
}

impl Default for GiererMeinhardtParams {
    fn default() -> Self {
        Self { da: 0.02, dh: 0.4, rate: 0.01 }
    }
}

impl Chemistry<2, 3> for GiererMeinhardtParams {
    const FIELDS: [(Scale, [f32; 2]); 2] = [
        (Scale::named("a", ColorMap::MAGMA, 8.0), [0.0, 8.0]),
        (Scale::named("h", ColorMap::VIRIDIS, 8.0), [1e-4, 64.0]),
    ];
    const SHOWN: usize = 0;

    fn bounds(self) -> Vec<(&'static str, f64, f64)> {
        vec![("da", self.da, 1.0), ("dh", self.dh, 1.0), ("rate", self.rate, 0.2)]
    }

    fn stepped(self, lattice: &FloatLattice<2>, count: u64) -> FloatLattice<2> {
        lattice.step::<Self, 3>(self.rates(), count)
    }

    fn rates(self) -> [f32; 3] {
        [self.da / 20.0, self.dh / 20.0, self.rate].map(|rate| rate as f32)
    }
}

impl Reaction<2, 3> for GiererMeinhardtParams {
    #[inline(always)]
    fn update<N: Real>(&[da, dh, rate]: &[N; 3], [a, h]: [Reagent<N>; 2]) -> [N; 2] {
        let made = a.value * a.value;
        [
            da.mul_add(a.laplacian(), rate.mul_add(made / h.value - a.value, a.value)),
            dh.mul_add(h.laplacian(), rate.mul_add(made - h.value, h.value)),
        ]
    }

    #[inline(always)]
    fn held<N: Real>([a, h]: [N; 2]) -> [N; 2] {
        [a.within(Self::FIELDS[0].1).flushed(), h.within(Self::FIELDS[1].1)]
    }
}

impl GiererMeinhardt {
    /// The usual start, `[a, h]`: both are 1, and `a` has noise of ±0.025.
    pub fn nearly_even(size: Size, seed: u64) -> Result<[Field; 2]> {
        let noise = Field::uniform(seed, Self::fitting(size)?)?;
        Ok([noise.map(|draw| 0.975 + 0.05 * draw), Field::filled(size, 1.0)?])
    }
}

#[cfg(test)]
mod tests {
    use super::super::reacting;
    use super::*;
    use crate::Simulation;
    use crate::rules::Engine;

    #[test]
    fn it_equals_a_plain_loop() {
        let p = GiererMeinhardtParams { rate: 0.05, ..Default::default() };
        for (width, height) in [(1, 1), (65, 63), (1000, 3)] {
            let [a, h] = [1, 2].map(|seed| {
                Field::uniform(seed, Size::new(width, height).unwrap())
                    .unwrap()
                    .map(|draw| draw + 0.5)
            });
            reacting::agrees(p, [&a, &h], [3, 20], |[[a, la], [h, lh]]| {
                [
                    (a + p.da * la + p.rate * (a * a / h - a)).clamp(0.0, 8.0),
                    (h + p.dh * lh + p.rate * (a * a - h)).clamp(1e-4, 64.0),
                ]
            });
        }
    }

    #[test]
    fn noise_grows_only_past_the_turing_threshold() {
        let [a, h] = GiererMeinhardt::nearly_even(Size::square(64).unwrap(), 1).unwrap();
        let spread = |ratio: f64| {
            let params = GiererMeinhardtParams { da: 0.4 / ratio, ..Default::default() };
            let end = GiererMeinhardt::new(params, [&a, &h], &Engine::cpu())
                .unwrap()
                .step(30_000)
                .unwrap();
            let [low, high] = end.field(0).unwrap().range();
            high - low
        };
        // The threshold is 5.83.
        assert!(spread(5.5) < 0.001 && spread(6.2) > 0.5, "{} {}", spread(5.5), spread(6.2));
    }
}
