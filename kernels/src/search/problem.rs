//! What a search is given.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::random::SplitMix;
use crate::{Error, Result};

/// A kind of genome, and how it varies.
pub trait Genes: Send + Sync {
    type Genome: Send + Sync;

    fn random(&self, random: &mut SplitMix) -> Self::Genome;

    /// Refuses a genome that is not of this kind. The two below take only those that pass.
    fn check(&self, genome: &Self::Genome) -> Result<()>;

    fn mutate(&self, genome: &Self::Genome, random: &mut SplitMix) -> Self::Genome;

    fn cross(&self, parents: [&Self::Genome; 2], random: &mut SplitMix) -> Self::Genome;
}

pub trait Objective: Send + Sync {
    type Genome;

    fn score(&self, genome: &Self::Genome) -> Result<Score>;
}

/// Genes and an objective, any part of which may fail.
pub trait Problem: Send + Sync {
    type Genome: Send + Sync;
    type Error: From<Error> + Send;

    fn random(&self, random: &mut SplitMix) -> Result<Self::Genome, Self::Error>;

    /// A mutant of one parent, or of the cross between two.
    fn child(
        &self,
        parent: &Self::Genome,
        mate: Option<&Self::Genome>,
        random: &mut SplitMix,
    ) -> Result<Self::Genome, Self::Error>;

    fn score(&self, genome: &Self::Genome) -> Result<Score, Self::Error>;
}

impl<G: Genes, O: Objective<Genome = G::Genome>> Problem for (G, O) {
    type Genome = G::Genome;
    type Error = Error;

    fn random(&self, random: &mut SplitMix) -> Result<G::Genome> {
        Ok(self.0.random(random))
    }

    fn child(
        &self,
        parent: &G::Genome,
        mate: Option<&G::Genome>,
        random: &mut SplitMix,
    ) -> Result<G::Genome> {
        [parent].into_iter().chain(mate).try_for_each(|genome| self.0.check(genome))?;
        let crossed = mate.map(|mate| self.0.cross([parent, mate], random));
        Ok(self.0.mutate(crossed.as_ref().unwrap_or(parent), random))
    }

    fn score(&self, genome: &G::Genome) -> Result<Score> {
        self.1.score(genome)
    }
}

/// Higher is better.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Score {
    pub fitness: f64,
    /// The fitness in each of several trials, for lexicase selection.
    pub cases: Vec<f64>,
    /// What kind of thing it did, for an archive.
    pub behaviour: Vec<f64>,
}

impl Score {
    pub fn of(fitness: f64) -> Self {
        Self { fitness, ..Self::default() }
    }

    pub fn checked(self) -> Result<Self> {
        let parts = [
            ("fitness", &[self.fitness][..]),
            ("cases", &self.cases),
            ("behaviour", &self.behaviour),
        ];
        for (name, numbers) in parts {
            if let Some(number) = numbers.iter().find(|number| !number.is_finite()) {
                return Err(Error::new(
                    "objective",
                    format!("must give finite numbers, but gave {number} for `{name}`"),
                ));
            }
        }
        Ok(self)
    }
}

/// A genome that has been scored.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate<G> {
    pub genome: G,
    #[serde(flatten)]
    pub score: Score,
    /// Both count from 1. They are 0 for one that no search made.
    pub generation: u64,
    pub evaluation: usize,
}

pub(super) type Shared<G> = Arc<Candidate<G>>;
