//! Lenia (Chan, 2019): Life with smooth states, a wide ring of neighbours and short steps.
//!
//! On a torus, with a kernel `K` that sums to 1 and a growth curve `G` from −1 to 1:
//!
//! ```text
//! A′ = clamp(A + G(K∗A) / t, 0, 1)
//! ```

mod creature;
mod rule;
mod run;

use std::sync::Arc;

use fearless_simd::Level;

use super::convolution::{Cells, Convolution};
use super::{Field, Scale};
use crate::draw::{ColorMap, Picture};
use crate::random::SplitMix;
use crate::{Result, Simulation, Size};
pub use creature::Creature;
pub use rule::{Core, Growth, LeniaRule};
pub use run::{Outcome, Run};

#[derive(Clone)]
pub struct Lenia {
    rule: LeniaRule,
    size: Size,
    convolution: Arc<Convolution>,
    cells: Arc<Cells>,
    steps: u64,
}

impl Lenia {
    const SCALE: Scale = Scale { colors: ColorMap::INFERNO, ..Scale::UNIT };

    /// `cells` go in the middle of an empty torus.
    pub fn new(rule: &LeniaRule, cells: &Field, size: Size) -> Result<Self> {
        Self::on(crate::simd::level(), rule, cells, size)
    }

    /// A blot of noise, 1.4 radii from its middle to its edge, that fades outwards.
    pub fn blot(rule: &LeniaRule, size: Size, seed: u64) -> Result<Self> {
        let (reach, [x, y]) = (1.4 * rule.radius as f32, Field::coordinates(size)?);
        let [across, down] = [size.width(), size.height()].map(|side| (side / 2) as f32);
        let fade = x.zip(&y, |x, y| match libm::hypotf(x - across, y - down) / reach {
            out if out < 1.0 => 0.5 + 0.5 * libm::cosf(std::f32::consts::PI * out),
            _ => 0.0,
        })?;
        Self::new(
            rule,
            &fade.zip(&Field::uniform(seed, size)?, |fade, draw| fade * (0.4 + 0.6 * draw))?,
            size,
        )
    }

    /// The same cells, at the same age, under another rule.
    pub fn with_rule(&self, rule: &LeniaRule) -> Result<Self> {
        if rule.checked()?.has_the_kernel_of(&self.rule) {
            return Ok(Self { rule: rule.clone(), ..self.clone() });
        }
        Ok(Self { steps: self.steps, ..Self::new(rule, &self.field(), self.size)? })
    }

    /// The same rule and age, with other cells in the middle.
    pub fn with_cells(&self, cells: &Field) -> Result<Self> {
        Ok(Self {
            cells: Arc::new(self.convolution.load(centred(cells, self.size)?.values())),
            ..self.clone()
        })
    }

    /// The cells of the smallest rectangle that holds all of the mass, in a random order.
    pub fn shuffled(&self, seed: u64) -> Result<Self> {
        let (mut field, width) = (self.field(), self.size.width());
        let held = (0..).zip(field.values()).filter(|(_, value)| **value > 0.0);
        let places =
            held.map(|(index, _): (usize, _)| [(index % width) as i64, (index / width) as i64]);
        let Some(bounds) = crate::automata::Bounds::round(places) else { return Ok(self.clone()) };
        let (left, top) = (bounds.left as usize, bounds.top as usize);
        let mut values = field.crop(left, top, bounds.size()?)?.values().to_vec();
        SplitMix::new(seed).shuffle(&mut values);
        field.paste(&Field::new(bounds.size()?, values)?, left, top)?;
        self.with_cells(&field)
    }

    pub fn rule(&self) -> &LeniaRule {
        &self.rule
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn field(&self) -> Field {
        Field::of(self.size, self.convolution.unload(&self.cells), Self::SCALE)
    }

    /// As [`Simulation::step`], which for Lenia cannot fail.
    #[must_use]
    pub fn step(&self, count: u64) -> Self {
        let mut later = Self { steps: self.steps + count, ..self.clone() };
        self.convolution.step(Arc::make_mut(&mut later.cells), &self.rule.response(), count);
        later
    }

    fn on(level: Level, rule: &LeniaRule, cells: &Field, size: Size) -> Result<Self> {
        let convolution =
            Convolution::new(level, size, rule.checked()?.radius.ceil() as usize, &rule.taps()?)?;
        let cells = Arc::new(convolution.load(centred(cells, size)?.values()));
        Ok(Self { rule: rule.clone(), size, convolution: Arc::new(convolution), cells, steps: 0 })
    }
}

impl Simulation for Lenia {
    fn step(&self, count: u64) -> Result<Self> {
        Ok(Self::step(self, count))
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok(self.rule == other.rule && self.field() == other.field())
    }

    fn picture(&self) -> Result<Picture> {
        self.field().picture(Self::SCALE)
    }
}

fn centred(cells: &Field, size: Size) -> Result<Field> {
    cells.require("cells", "from 0 to 1", |value| (0.0..=1.0).contains(&value))?;
    cells.centred(size)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lattice::on_every_engine;

    /// One step by sums over the taps, in `f64`.
    fn plain_step(rule: &LeniaRule, field: &Field) -> Vec<f64> {
        let (width, height, taps) =
            (field.size().width() as i64, field.size().height() as i64, rule.taps().unwrap());
        let at = |x: i64, y: i64| {
            f64::from(field.values()[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize])
        };
        let cell = |i: i64| {
            let potential: f64 = taps
                .iter()
                .map(|&([dx, dy], weight)| f64::from(weight) * at(i % width + dx, i / width + dy))
                .sum();
            let off = (potential - rule.mu) / rule.sigma;
            let bump = match rule.growth {
                Growth::Polynomial => libm::pow((1.0 - off * off / 9.0).max(0.0), 4.0),
                _ => libm::exp(-off * off / 2.0),
            };
            (at(i % width, i / width) + (2.0 * bump - 1.0) / rule.t).clamp(0.0, 1.0)
        };
        (0..width * height).map(cell).collect()
    }

    fn agrees(size: Size, rule: &LeniaRule, seed: u64) {
        let start = Field::uniform(seed, size).unwrap();
        let lenia = Lenia::new(rule, &start, size).unwrap();
        for before in [lenia.clone(), lenia.step(2)] {
            let errors = before
                .step(1)
                .field()
                .values()
                .iter()
                .zip(plain_step(rule, &before.field()))
                .map(|(&a, b)| (f64::from(a) - b).abs())
                .collect::<Vec<_>>();
            assert!(errors.iter().all(|&error| error < 1e-5), "{size} {rule:?}");
        }
        let end = lenia.step(4).field();
        on_every_engine(|level| {
            assert!(
                Lenia::on(level, rule, &start, size).unwrap().step(1).step(3).field() == end,
                "{size} {level:?}"
            )
        });
    }

    #[test]
    fn awkward_sizes_equal_a_plain_loop() {
        let rule = LeniaRule { radius: 5.0, mu: 0.45, sigma: 0.06, ..LeniaRule::default() };
        for (width, height) in
            [(1, 1), (63, 63), (64, 64), (65, 65), (1000, 3), (3, 1000), (211, 97), (240, 135)]
        {
            agrees(Size::new(width, height).unwrap(), &rule, 1);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(40))]

        #[test]
        fn any_rule_equals_a_plain_loop(
            (width, height, radius) in (1..70usize, 1..40usize, 3.0..14.0),
            shells in prop::collection::vec(0.1..1.0, 1..4),
            core in prop::sample::select(&Core::ALL[..]),
            growth in prop::sample::select(&[Growth::Polynomial, Growth::Exponential][..]),
            seed: u64,
        ) {
            let rule = LeniaRule { radius, shells, core: core.1, growth, mu: 0.45, sigma: 0.06, t: 10.0 };
            agrees(Size::new(width, height).unwrap(), &rule, seed);
        }
    }
}
