//! Cyclic cellular automata (Fisch, Gravner and Griffeath, 1991).
//!
//! The states form a ring. A cell moves on to the next when at least `threshold` of its neighbours
//! are already in it. The board is a torus.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Edges, Neighbourhood, Shape, States};
use crate::draw::{Picture, hue};
use crate::fields::Field;
use crate::lattice::bits::add;
use crate::lattice::planes::{Bits, PLANES, PlaneAutomaton, PlaneLattice};
use crate::{Error, Result, Simulation, Size};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CyclicRule {
    pub neighbourhood: Neighbourhood,
    pub threshold: usize,
    pub states: usize,
    /// Greenberg and Hastings's variant: only state 0 waits for its neighbours.
    pub excitable: bool,
}

#[derive(Clone)]
pub struct Cyclic {
    rule: CyclicRule,
    cells: Cells,
    steps: u64,
}

#[derive(Clone)]
enum Cells {
    /// For the eight nearest neighbours, and up to 16 states.
    Folded(PlaneLattice),
    Rows(Level, Arc<States>),
}

impl Cyclic {
    /// Cell `i` is in state ⌊states × draw `i`⌋.
    pub fn soup(rule: CyclicRule, size: Size, seed: u64) -> Result<Self> {
        let states = rule.checked()?.states as f32;
        Self::new(
            rule,
            &Field::uniform(seed, size)?.map(|draw| (draw * states).floor().min(states - 1.0)),
        )
    }

    pub fn new(rule: CyclicRule, cells: &Field) -> Result<Self> {
        Ok(Self::on(crate::simd::level(), rule, States::from_field(cells, rule.checked()?.states)?))
    }

    pub fn at_age(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    pub fn rule(&self) -> CyclicRule {
        self.rule
    }

    pub fn states(&self) -> States {
        match &self.cells {
            Cells::Folded(lattice) => States::of(lattice.size(), lattice.cells()),
            Cells::Rows(_, states) => (**states).clone(),
        }
    }

    /// The share of the cells that will move on in the next step.
    pub fn advancing(&self) -> f64 {
        let (now, next) = (self.states(), self.later(1).states());
        now.cells().iter().zip(next.cells()).filter(|(a, b)| a != b).count() as f64
            / now.size().cells() as f64
    }

    fn on(level: Level, rule: CyclicRule, states: States) -> Self {
        let cells = match rule {
            CyclicRule {
                neighbourhood: Neighbourhood::MOORE,
                excitable: false,
                states: ..=16,
                ..
            } => Cells::Folded(PlaneLattice::new(level, states.size(), states.cells())),
            _ => Cells::Rows(level, Arc::new(states)),
        };
        Self { rule, cells, steps: 0 }
    }

    fn later(&self, count: u64) -> Self {
        let rule = self.rule;
        let cells = match &self.cells {
            Cells::Folded(lattice) if rule.threshold == 1 => {
                Cells::Folded(lattice.step(&Circuit::<true>(rule), count))
            }
            Cells::Folded(lattice) => Cells::Folded(lattice.step(&Circuit::<false>(rule), count)),
            Cells::Rows(level, states) => {
                let band = |padded: &[u8], stride, next: &mut [u8]| {
                    dispatch!(*level, _ => rule.apply(padded, stride, next));
                };
                let later = states.step(rule.neighbourhood.radius, Edges::Wrap, count, band);
                Cells::Rows(*level, Arc::new(later))
            }
        };
        Self { rule, cells, steps: self.steps + count }
    }
}

impl CyclicRule {
    pub const PRESETS: [(&str, Self); 2] =
        [("labyrinth", Self::square(1, 1, 14)), ("spirals", Self::square(2, 3, 6))];

    const fn square(radius: usize, threshold: usize, states: usize) -> Self {
        Self {
            neighbourhood: Neighbourhood { radius, shape: Shape::Square },
            threshold,
            states,
            excitable: false,
        }
    }

    fn checked(self) -> Result<Self> {
        Error::unless_within("states", self.states as f64, 2.0, 256.0)?;
        Error::unless_within("radius", self.neighbourhood.radius as f64, 1.0, 32.0)?;
        Error::unless_within(
            "threshold",
            self.threshold as f64,
            1.0,
            self.neighbourhood.cells() as f64,
        )?;
        Ok(self)
    }

    #[inline(always)]
    fn apply(self, padded: &[u8], stride: usize, next: &mut [u8]) {
        let (radius, ring) = (self.neighbourhood.radius, self.states as u8);
        let mut counts = vec![0u16; stride - 2 * radius];
        for (y, next) in next.chunks_exact_mut(counts.len()).enumerate() {
            let own = &padded[(y + radius) * stride + radius..];
            for (next, state) in next.iter_mut().zip(own) {
                *next = if state.wrapping_add(1) == ring { 0 } else { state.wrapping_add(1) };
            }
            counts.fill(0);
            self.neighbourhood.count_matching(&padded[y * stride..], stride, next, &mut counts);
            for ((next, &state), &count) in next.iter_mut().zip(own).zip(&counts) {
                let waits = (count < self.threshold as u16) & !(self.excitable & (state > 0));
                *next = if waits { state } else { *next };
            }
        }
    }
}

/// The rule as logic on the bits of the states. If `ANY`, one neighbour is enough.
#[derive(Clone, Copy)]
struct Circuit<const ANY: bool>(CyclicRule);

impl<const ANY: bool> PlaneAutomaton for Circuit<ANY> {
    #[inline(always)]
    fn update<S: Simd>(&self, simd: S, state: Bits<S>, around: [Bits<S>; 8]) -> Bits<S> {
        let bit = |number: usize, place: usize| 0u64.wrapping_sub((number >> place) as u64 & 1);
        let (mut next, mut carry, mut is_last) =
            (state, S::u64s::splat(simd, !0), S::u64s::splat(simd, !0));
        for plane in 0..PLANES {
            (next[plane], carry) = (state[plane] ^ carry, state[plane] & carry);
            // No state is above the last, so only the last has all of its bits.
            is_last &= state[plane] | !bit(self.0.states - 1, plane);
        }
        next.iter_mut().for_each(
            #[inline(always)]
            |next| *next &= !is_last,
        );
        let mut unlike = [carry; 8];
        for (unlike, other) in unlike.iter_mut().zip(&around) {
            *unlike = (other[0] ^ next[0])
                | (other[1] ^ next[1])
                | (other[2] ^ next[2])
                | (other[3] ^ next[3]);
        }
        let [a, b, c, d, e, f, g, h] = unlike;
        let waits = if ANY {
            a & b & c & d & e & f & g & h
        } else {
            let (first, second) = (add::<S>(a, b, c), add::<S>(d, e, f));
            let (third, mut enough) =
                (add::<S>(first.ones, second.ones, g), S::u64s::splat(simd, !0));
            let twos = add::<S>(first.twos, second.twos, third.twos);
            let (ones, fours) = (third.ones ^ h, third.ones & h & twos.ones);
            // From the lowest bit up: whether there are at least 9 − threshold that are unlike.
            for (place, count) in
                [ones, twos.ones ^ (third.ones & h), twos.twos ^ fours, twos.twos & fours]
                    .into_iter()
                    .enumerate()
            {
                enough = (count & enough) | ((count | enough) & !bit(9 - self.0.threshold, place));
            }
            enough
        };
        for (next, state) in next.iter_mut().zip(state) {
            *next ^= (*next ^ state) & waits;
        }
        next
    }
}

impl Simulation for Cyclic {
    fn step(&self, count: u64) -> Result<Self> {
        Ok(self.later(count))
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok(self.rule == other.rule && self.states() == other.states())
    }

    fn picture(&self) -> Result<Picture> {
        let states = self.rule.states;
        let palette = (0..states).map(|state| hue(state as f32 / states as f32));
        Ok(self
            .states()
            .picture(palette.collect(), Some(format!("{states} states round the colour wheel"))))
    }
}

/// Reads MCell's form, `R1/T1/C14/NM`, which may end in `/GH`, or the name of a preset.
impl FromStr for CyclicRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let written = || {
            let parts: Vec<_> = plain.trim_end_matches("/gh").split('/').collect();
            let [radius, threshold, states, ref shape @ ..] = parts[..] else { return None };
            let number = |part: &str, letter| part.strip_prefix(letter)?.parse().ok();
            let shape = match shape {
                [] => Shape::Square,
                [shape] => Shape::from_letter(shape.strip_prefix('n')?)?,
                _ => return None,
            };
            let neighbourhood = Neighbourhood { radius: number(radius, 'r')?, shape };
            Some(Self {
                neighbourhood,
                threshold: number(threshold, 't')?,
                states: number(states, 'c')?,
                excitable: plain.ends_with("/gh"),
            })
        };
        let preset = Self::PRESETS.iter().find(|(name, _)| *name == plain).map(|&(_, rule)| rule);
        preset.or_else(written).ok_or_else(|| {
            Error::new(
                "rule",
                format!(
                    "must be \"labyrinth\", \"spirals\" or like \"R1/T1/C14/NM\", but is {text:?}"
                ),
            )
        })
    }
}

impl fmt::Display for CyclicRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { neighbourhood: Neighbourhood { radius, shape }, threshold, states, excitable } =
            self;
        write!(
            f,
            "R{radius}/T{threshold}/C{states}/N{}{}",
            shape.letter(),
            if *excitable { "/GH" } else { "" }
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lattice::on_every_engine;

    fn agrees(size: Size, rule: CyclicRule, seed: u64, [first, second]: [u64; 2]) {
        let (start, offsets) =
            (Cyclic::soup(rule, size, seed).unwrap().states(), rule.neighbourhood.offsets());
        let update = |state: u8, around: Vec<u8>| {
            let next = ((usize::from(state) + 1) % rule.states) as u8;
            let moves = around.iter().filter(|&&other| other == next).count() >= rule.threshold;
            if moves || (rule.excitable && state > 0) { next } else { state }
        };
        let expected = (0..first + second)
            .fold(start.clone(), |cells, _| cells.plain_step(&offsets, Edges::Wrap, update));
        on_every_engine(|level| {
            assert!(
                Cyclic::on(level, rule, start.clone()).later(first).later(second).states()
                    == expected,
                "{size} {rule} {level:?}"
            );
        });
    }

    #[test]
    fn awkward_and_tiled_sizes_equal_a_plain_loop() {
        for (width, height) in [(1, 1), (63, 63), (65, 65), (1000, 3), (3, 1000), (401, 307)] {
            for (_, rule) in CyclicRule::PRESETS {
                agrees(Size::new(width, height).unwrap(), rule, 1, [2, 17]);
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(96))]

        #[test]
        fn any_rule_equals_a_plain_loop(
            (width, height) in (1..90usize, 1..30usize),
            text in "(R[1-3]/T[1-4]/C([2-9]|255|256)/N[MN](/GH)?)|(R1/T[1-8]/C([2-4]|1[3-7])/NM)",
            seed: u64,
            steps in [0..4u64, 0..9u64],
        ) {
            let rule: CyclicRule = text.parse().unwrap();
            prop_assert_eq!(rule.to_string(), text);
            agrees(Size::new(width, height).unwrap(), rule, seed, steps);
        }
    }
}
