//! Diffusion alone, on a torus: `c′ = c + rate·Lc`, with the `L` of Gray–Scott.
//!
//! What leaves a cell arrives in its neighbours, so the total changes only by rounding.

use super::{Chemistry, Reacting, Scale};
use crate::lattice::floats::FloatLattice;
use crate::rules::{Reaction, Reagent, Real};

pub type Diffusion = Reacting<DiffusionParams, 1, 1>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DiffusionParams {
    /// The share of a cell's content that goes to its neighbours in a step.
    pub rate: f64,
}

impl Chemistry<1, 1> for DiffusionParams {
    const FIELDS: [(Scale, [f32; 2]); 1] = [(Scale::UNIT, [-1e30, 1e30])];
    const SHOWN: usize = 0;

    /// Past 1, a cell gives away more than it has.
    fn bounds(self) -> Vec<(&'static str, f64, f64)> {
        vec![("rate", self.rate, 1.0)]
    }

    fn stepped(self, lattice: &FloatLattice<1>, count: u64) -> FloatLattice<1> {
        lattice.step::<Self, 1>(self.rates(), count)
    }

    fn rates(self) -> [f32; 1] {
        [(self.rate / 20.0) as f32]
    }
}

impl Reaction<1, 1> for DiffusionParams {
    #[inline(always)]
    fn update<N: Real>(&[rate]: &[N; 1], [c]: [Reagent<N>; 1]) -> [N; 1] {
        // What rounding makes of the Laplacian of an even field. Left in, it would leak mass each step.
        let blurred = c.value * rate.constant(6.0) * rate.constant(6.0);
        let bias = c.value.mul_add(rate.constant(-36.0), blurred);
        [rate.mul_add(c.laplacian() - bias, c.value)]
    }

    #[inline(always)]
    fn held<N: Real>([c]: [N; 1]) -> [N; 1] {
        [c.flushed()]
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Field, reacting};
    use super::*;
    use crate::rules::Engine;
    use crate::{Simulation, Size};

    #[test]
    fn it_equals_a_plain_loop() {
        for (width, height) in [(1, 1), (65, 63), (1000, 3)] {
            let start = Field::uniform(1, Size::new(width, height).unwrap())
                .unwrap()
                .map(|value| value - 0.3);
            reacting::agrees(DiffusionParams { rate: 0.7 }, [&start], [3, 20], |[[c, lc]]| {
                [c + 0.7 * lc]
            });
        }
    }

    #[test]
    fn a_drop_keeps_its_mass_and_spreads_as_the_root_of_time() {
        let size = Size::square(201).unwrap();
        let mut drop = Field::filled(size, 0.0).unwrap();
        drop.paste(&Field::filled(Size::row(1), 1.0).unwrap(), 100, 100).unwrap();
        let end = Diffusion::new(DiffusionParams { rate: 0.5 }, [&drop], &Engine::cpu())
            .unwrap()
            .step(500)
            .unwrap()
            .field(0)
            .unwrap();
        let [x, _] = Field::coordinates(size).unwrap();
        let variance = end.zip(&x, |mass, x| mass * (x - 100.0) * (x - 100.0)).unwrap().sum();
        // In a step, 0.6 of what leaves a cell changes column.
        assert!(
            (end.sum() - 1.0).abs() < 1e-5 && (variance / (0.6 * 0.5 * 500.0) - 1.0).abs() < 1e-4,
            "{} {variance}",
            end.sum()
        );
    }
}
