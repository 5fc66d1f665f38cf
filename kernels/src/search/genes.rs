//! The built-in kinds of rule genome. Their distributions are Field's.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::Genes;
use crate::automata::{LifeRule, Neighbourhood, Shape};
use crate::fields::lenia::LeniaRule;
use crate::random::SplitMix;
use crate::{Error, Result};

/// Two-state rule tables on a square neighbourhood. No cell is born with no neighbours.
pub struct LifeGenes(Neighbourhood);

impl LifeGenes {
    pub fn new(radius: usize) -> Result<Self> {
        Error::unless_within("radius", radius, 1, 500)?;
        Ok(Self(Neighbourhood { radius, shape: Shape::Square }))
    }

    /// The table's bits are a survival for each count, and then a birth for each from 1.
    fn rule(&self, bit: impl FnMut((bool, usize)) -> bool) -> LifeRule {
        let cells = self.0.cells();
        let entries =
            (0..=cells).map(|count| (true, count)).chain((1..=cells).map(|count| (false, count)));
        let bits: Vec<_> = entries.map(bit).collect();
        let lives =
            |alive, count| if alive { bits[count] } else { count > 0 && bits[cells + count] };
        LifeRule::new(self.0, 2, lives).expect("the radius was checked")
    }
}

impl Genes for LifeGenes {
    type Genome = LifeRule;

    fn random(&self, random: &mut SplitMix) -> LifeRule {
        self.rule(|(alive, _)| random.chance(if alive { 0.4 } else { 0.25 }))
    }

    fn check(&self, rule: &LifeRule) -> Result<()> {
        if (rule.neighbourhood(), rule.states()) == (self.0, 2) {
            return Ok(());
        }
        Err(Error::new(
            "genome",
            format!("{rule} is not a two-state rule on a square of radius {}", self.0.radius),
        ))
    }

    /// Flips one bit or two.
    fn mutate(&self, rule: &LifeRule, random: &mut SplitMix) -> LifeRule {
        let (bits, mut places) = (2 * self.0.cells() + 1, 0..);
        let first = random.index(bits);
        let second =
            if random.chance(0.5) { first } else { (first + 1 + random.index(bits - 1)) % bits };
        self.rule(|(alive, count)| {
            rule.lives(alive, count) ^ places.next().is_some_and(|at| at == first || at == second)
        })
    }

    fn cross(&self, parents: [&LifeRule; 2], random: &mut SplitMix) -> LifeRule {
        self.rule(|(alive, count)| random.pick(&parents).lives(alive, count))
    }
}

/// Real numbers, each in its own range.
pub struct VectorGenes {
    ranges: Vec<[f64; 2]>,
    step: f64,
}

impl VectorGenes {
    /// A mutation moves one number, and on average one more, by a normal draw. Its deviation is `step` of
    /// the range, or a random power of ten less, down to a hundredth, so that a search can also polish.
    pub fn new(ranges: Vec<[f64; 2]>, step: f64) -> Result<Self> {
        Error::unless_within("step", step, 1e-12, 1.0)?;
        if ranges.is_empty()
            || ranges.iter().any(|[low, high]| !(high - low).is_finite() || high < low)
        {
            return Err(Error::new("ranges", "must be one or more finite `[low, high]`"));
        }
        Ok(Self { ranges, step })
    }
}

impl Genes for VectorGenes {
    type Genome = Vec<f64>;

    fn random(&self, random: &mut SplitMix) -> Vec<f64> {
        self.ranges.iter().map(|&range| random.within(range)).collect()
    }

    fn check(&self, genome: &Vec<f64>) -> Result<()> {
        if genome.len() != self.ranges.len() {
            return Err(Error::new(
                "genome",
                format!("must have {} numbers, but has {}", self.ranges.len(), genome.len()),
            ));
        }
        genome
            .iter()
            .zip(&self.ranges)
            .try_for_each(|(&value, &[low, high])| Error::unless_within("genome", value, low, high))
    }

    fn mutate(&self, genome: &Vec<f64>, random: &mut SplitMix) -> Vec<f64> {
        let (sure, step) =
            (random.index(genome.len()), self.step * libm::exp10(random.within([-2.0, 0.0])));
        let moved = |(at, (&value, &[low, high])): (usize, (&f64, &[f64; 2]))| {
            let moves = at == sure || random.chance(1.0 / genome.len() as f64);
            if moves {
                (value + random.normal() * step * (high - low)).clamp(low, high)
            } else {
                value
            }
        };
        genome.iter().zip(&self.ranges).enumerate().map(moved).collect()
    }

    fn cross(&self, [one, other]: [&Vec<f64>; 2], random: &mut SplitMix) -> Vec<f64> {
        one.iter().zip(other).map(|(&a, &b)| *random.pick(&[a, b])).collect()
    }
}

/// The growth curve and the shells' heights of a Lenia rule. The rest stays as it is given.
pub struct LeniaGenes(LeniaRule);

impl LeniaGenes {
    const MU: [f64; 2] = [0.05, 0.40];
    const SIGMA: [f64; 2] = [0.006, 0.070];
    const SHELL: [f64; 2] = [0.05, 1.0];

    /// Its genomes have as many shells as `base`.
    pub fn new(base: LeniaRule) -> Result<Self> {
        base.taps().map(|_| Self(base))
    }
}

impl Genes for LeniaGenes {
    type Genome = LeniaRule;

    fn random(&self, random: &mut SplitMix) -> LeniaRule {
        let (mu, sigma) = (random.within(Self::MU), random.within(Self::SIGMA));
        let shells = self.0.shells.iter().map(|_| random.within(Self::SHELL)).collect();
        LeniaRule { mu, sigma, shells, ..self.0 }
    }

    fn check(&self, rule: &LeniaRule) -> Result<()> {
        if rule.shells.len() == self.0.shells.len() {
            return Ok(());
        }
        Err(Error::new(
            "genome",
            format!("must have {} shells, but has {}", self.0.shells.len(), rule.shells.len()),
        ))
    }

    fn mutate(&self, rule: &LeniaRule, random: &mut SplitMix) -> LeniaRule {
        let mut rule = rule.clone();
        let (gene, [low, high], reach) = match random.index(3) {
            0 => (&mut rule.mu, Self::MU, 0.12 * (Self::MU[1] - Self::MU[0])),
            1 => (&mut rule.sigma, Self::SIGMA, 0.2 * (Self::SIGMA[1] - Self::SIGMA[0])),
            _ => (&mut rule.shells[random.index(self.0.shells.len())], Self::SHELL, 0.3),
        };
        *gene = (*gene + random.within([-reach, reach])).clamp(low, high);
        rule
    }

    fn cross(&self, parents: [&LeniaRule; 2], random: &mut SplitMix) -> LeniaRule {
        let (mu, sigma) = (random.pick(&parents).mu, random.pick(&parents).sigma);
        let shells =
            (0..self.0.shells.len()).map(|shell| random.pick(&parents).shells[shell]).collect();
        LeniaRule { mu, sigma, shells, ..*parents[0] }
    }
}

/// An L-system, as text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Production {
    pub axiom: String,
    pub rules: String,
    /// In degrees.
    pub angle: f64,
}

/// One rule for `F`, over `F + - [ ]`.
pub struct LSystemGenes {
    longest: usize,
    angle: f64,
}

impl LSystemGenes {
    pub const ANGLE: f64 = (PI / 7.0).to_degrees();
    const HEAD: &str = "F -> ";
    /// `F` is twice as likely as each of the others.
    const SYMBOLS: &[u8] = b"FF+-[]";

    pub fn new(longest: usize, angle: f64) -> Result<Self> {
        Error::unless_within("length", longest, 4, 1000)?;
        Error::unless_within("angle", angle, -360.0, 360.0)?;
        Ok(Self { longest, angle })
    }

    fn successor(genome: &Production) -> &[u8] {
        genome.rules.strip_prefix(Self::HEAD).unwrap_or_default().as_bytes()
    }

    /// Drops each `]` that closes nothing, and closes what is left open, within the length.
    fn repaired(&self, symbols: impl IntoIterator<Item = u8>) -> Production {
        let (mut word, mut open) = (String::new(), 0);
        for symbol in symbols {
            match (symbol, self.longest - word.len() - open) {
                (b']', _) if open > 0 => open -= 1,
                (b']', _) | (b'[', 1) | (_, 0) => continue,
                (b'[', _) => open += 1,
                _ => {}
            }
            word.push(symbol.into());
        }
        let word = if word.contains('F') { word + &"]".repeat(open) } else { "F".into() };
        Production { axiom: "F".into(), rules: format!("{}{word}", Self::HEAD), angle: self.angle }
    }
}

impl Genes for LSystemGenes {
    type Genome = Production;

    fn random(&self, random: &mut SplitMix) -> Production {
        self.repaired((0..4 + random.index(self.longest - 3)).map(|_| *random.pick(Self::SYMBOLS)))
    }

    fn check(&self, genome: &Production) -> Result<()> {
        let word = Self::successor(genome);
        if !word.is_empty() && word.iter().all(|symbol| Self::SYMBOLS.contains(symbol)) {
            return Ok(());
        }
        Err(Error::new("genome", "must have one rule, which is `F -> ` and then some of `F+-[]`"))
    }

    /// Changes, adds or drops a symbol.
    fn mutate(&self, genome: &Production, random: &mut SplitMix) -> Production {
        let mut word = Self::successor(genome).to_vec();
        let (at, symbol) = (random.index(word.len()), *random.pick(Self::SYMBOLS));
        match random.index(3) {
            0 => word[at] = symbol,
            1 => word.insert(at + random.index(2), symbol),
            _ => _ = word.remove(at),
        }
        self.repaired(word)
    }

    /// The start of one, and the end of the other.
    fn cross(&self, parents: [&Production; 2], random: &mut SplitMix) -> Production {
        let [(head, _), (_, tail)] =
            parents.map(Self::successor).map(|word| word.split_at(random.index(word.len() + 1)));
        self.repaired([head, tail].concat())
    }
}
