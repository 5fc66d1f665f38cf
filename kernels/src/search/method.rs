//! Ways to search, and ways to choose a parent.

use super::problem::Score;
use crate::measure::quantile;
use crate::random::SplitMix;
use crate::{Error, Result};

const MAX_AT_ONCE: usize = 1_000_000;

/// In each, `lambda` is how many are evaluated in a generation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Method {
    /// Independent draws: the control for the rest.
    Random {
        lambda: usize,
    },
    /// Moves to a mutant that is no worse. After `patience` evaluations with no gain, it starts afresh.
    Climb {
        lambda: usize,
        patience: usize,
    },
    Evolve(Evolution),
    /// Mouret and Clune (2015): `initial` draws, and then children of the archive's elites.
    MapElites {
        lambda: usize,
        initial: usize,
        crossover: f64,
    },
}

/// (μ + λ) evolution, or with fewer `elites` than `mu`, a generational one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Evolution {
    /// How many survive to be parents.
    pub mu: usize,
    pub lambda: usize,
    /// How many of the best parents compete with their children. All, if there is no number.
    pub elites: Option<usize>,
    pub selection: Selection,
    /// The share of children that have two parents.
    pub crossover: f64,
    /// The share of each generation that are fresh draws.
    pub immigrants: f64,
    /// After so many generations with no record, at least three in ten are.
    pub patience: usize,
}

impl Default for Evolution {
    fn default() -> Self {
        Self {
            mu: 6,
            lambda: 12,
            elites: None,
            selection: Selection::Tournament(3),
            crossover: 0.3,
            immigrants: 0.0,
            patience: 80,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Selection {
    /// The fittest of so many draws.
    Tournament(usize),
    /// Spector (2012): takes the cases in a random order, and keeps only the best at each.
    Lexicase,
    /// Also keeps those within the case's median absolute deviation of the best.
    EpsilonLexicase,
}

impl Method {
    pub(super) fn check(&self) -> Result<()> {
        let count = |name, value| Error::unless_within(name, value, 1, MAX_AT_ONCE);
        let share = |name, value| Error::unless_within(name, value, 0.0, 1.0);
        match *self {
            Self::Random { lambda } | Self::Climb { lambda, .. } => count("lambda", lambda),
            Self::MapElites { lambda, initial, crossover } => count("lambda", lambda)
                .and(count("initial", initial))
                .and(share("crossover", crossover)),
            Self::Evolve(Evolution {
                mu,
                lambda,
                elites,
                selection,
                crossover,
                immigrants,
                ..
            }) => {
                if let Selection::Tournament(size) = selection {
                    count("tournament", size)?;
                }
                count("mu", mu).and(count("lambda", lambda))?;
                Error::unless_within("elites", elites.unwrap_or(0), 0, mu)?;
                share("crossover", crossover).and(share("immigrants", immigrants))
            }
        }
    }
}

impl Selection {
    /// The place of one of `scores`. There is at least one, and all have as many cases.
    pub fn choose(self, scores: &[&Score], random: &mut SplitMix) -> usize {
        if let Self::Tournament(size) = self {
            let entrants = (0..size).map(|_| random.index(scores.len()));
            return entrants
                .max_by(|&a, &b| scores[a].fitness.total_cmp(&scores[b].fitness))
                .unwrap_or(0);
        }
        let (mut left, mut cases) =
            (Vec::from_iter(0..scores.len()), Vec::from_iter(0..scores[0].cases.len()));
        random.shuffle(&mut cases);
        for case in cases {
            if left.len() == 1 {
                break;
            }
            let slack = match self {
                Self::EpsilonLexicase => {
                    deviation(scores.iter().map(|score| score.cases[case]).collect())
                }
                _ => 0.0,
            };
            let best = left.iter().map(|&at| scores[at].cases[case]).fold(f64::MIN, f64::max);
            left.retain(|&at| scores[at].cases[case] >= best - slack);
        }
        *random.pick(&left)
    }

    pub(super) fn needs_cases(self) -> bool {
        !matches!(self, Self::Tournament(_))
    }
}

/// The median distance from the median.
fn deviation(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let median = quantile(&values, 0.5);
    values.iter_mut().for_each(|value| *value = (*value - median).abs());
    values.sort_by(f64::total_cmp);
    quantile(&values, 0.5)
}
