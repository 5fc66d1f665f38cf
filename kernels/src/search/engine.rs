//! The search itself: a value that takes a generation at a step.
//!
//! Evaluation `n` draws from a stream that only the seed and `n` decide. So threads do not matter, and
//! a search with a smaller budget is the start of one with a larger.

use std::sync::Arc;

use rayon::prelude::*;

use super::problem::{Candidate, Problem, Score, Shared};
use super::{Archive, Evolution, Method, Selection};
use crate::random::SplitMix;
use crate::{Error, Result};

/// The least share of immigrants once a population has stalled.
const RESCUE: f64 = 0.3;

pub struct Plan<G> {
    pub method: Method,
    /// Evaluations in all.
    pub budget: usize,
    pub seed: u64,
    /// These are evaluated first, in place of random draws.
    pub start: Vec<G>,
    /// Everything that is evaluated is offered to it.
    pub archive: Option<Archive<G>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Generation {
    /// So far.
    pub evaluations: usize,
    /// The fitness of the best so far, and of this generation's best and median.
    pub champion: f64,
    pub best: f64,
    pub median: f64,
    pub mean: f64,
}

pub struct Search<P: Problem> {
    problem: Arc<P>,
    plan: Arc<Plan<P::Genome>>,
    parents: Vec<Shared<P::Genome>>,
    records: Vec<Shared<P::Genome>>,
    archive: Option<Archive<P::Genome>>,
    history: Vec<Generation>,
    recombined: usize,
    /// A climber's evaluations since its last gain.
    stalled: usize,
}

impl<P: Problem> Clone for Search<P> {
    fn clone(&self) -> Self {
        Self {
            problem: self.problem.clone(),
            plan: self.plan.clone(),
            parents: self.parents.clone(),
            records: self.records.clone(),
            archive: self.archive.clone(),
            history: self.history.clone(),
            ..*self
        }
    }
}

impl<P: Problem<Genome: Clone>> Search<P> {
    pub fn new(problem: Arc<P>, plan: Plan<P::Genome>) -> Result<Self> {
        let (parents, records, history, archive) =
            (Vec::new(), Vec::new(), Vec::new(), plan.archive.clone());
        let (method, budget) = (plan.method, plan.budget);
        Self {
            problem,
            plan: Arc::new(plan),
            parents,
            records,
            archive,
            history,
            recombined: 0,
            stalled: 0,
        }
        .continued(method, budget)
    }

    /// The same search so far, to go on in another way.
    pub fn continued(self, method: Method, budget: usize) -> Result<Self> {
        method.check()?;
        Error::unless_within("budget", budget, self.evaluations().max(1), 1 << 40)?;
        if matches!(method, Method::MapElites { .. }) && self.archive.is_none() {
            return Err(Error::new("archive", "is needed for MAP-Elites"));
        }
        let plan = Arc::new(Plan {
            method,
            budget,
            seed: self.plan.seed,
            start: self.plan.start.clone(),
            archive: None,
        });
        Ok(Self { plan, ..self })
    }

    /// So many generations later, or at the end of the budget. `evaluated` is called after each evaluation.
    pub fn step(&self, count: u64, evaluated: &(dyn Fn() + Sync)) -> Result<Self, P::Error> {
        let mut later = self.clone();
        for _ in 0..count {
            if later.is_done() {
                break;
            }
            later.advance(evaluated)?;
        }
        Ok(later)
    }

    pub fn finish(&self) -> Result<Self, P::Error> {
        self.step(u64::MAX, &|| ())
    }

    pub fn problem(&self) -> &P {
        &self.problem
    }

    pub fn plan(&self) -> &Plan<P::Genome> {
        &self.plan
    }

    pub fn evaluations(&self) -> usize {
        self.history.last().map_or(0, |generation| generation.evaluations)
    }

    pub fn is_done(&self) -> bool {
        self.evaluations() == self.plan.budget
    }

    pub fn history(&self) -> &[Generation] {
        &self.history
    }

    /// Each that was fitter than all before it. The last is the champion.
    pub fn records(&self) -> &[Arc<Candidate<P::Genome>>] {
        &self.records
    }

    /// Those that the next generation will be bred from. Random search and MAP-Elites keep none of
    /// their own, so for them it is the latest generation.
    pub fn parents(&self) -> &[Arc<Candidate<P::Genome>>] {
        &self.parents
    }

    pub fn archive(&self) -> Option<&Archive<P::Genome>> {
        self.archive.as_ref()
    }

    /// How many children had two parents.
    pub fn recombined(&self) -> usize {
        self.recombined
    }

    fn advance(&mut self, evaluated: &(dyn Fn() + Sync)) -> Result<(), P::Error> {
        if let (Method::MapElites { .. }, Some(archive)) = (self.plan.method, &self.archive) {
            self.parents = archive.elites().values().cloned().collect();
        }
        let size = match self.plan.method {
            Method::Climb { .. } if self.parents.is_empty() => 1,
            Method::Evolve(Evolution { mu, lambda, .. }) if self.parents.is_empty() => {
                mu.max(lambda)
            }
            Method::MapElites { initial, .. } if self.parents.is_empty() => initial,
            Method::Random { lambda }
            | Method::Climb { lambda, .. }
            | Method::Evolve(Evolution { lambda, .. })
            | Method::MapElites { lambda, .. } => lambda,
        };
        let (first, generation) = (self.evaluations(), self.history.len() as u64 + 1);
        let end = (first + size).max(self.plan.start.len()).min(self.plan.budget);
        let scores = self.parent_scores()?;
        let evaluate = |index: usize| {
            let (genome, is_crossed) = self.breed(index, &scores)?;
            let score = self.problem.score(&genome)?.checked()?;
            evaluated();
            Ok((
                Arc::new(Candidate { genome, score, generation, evaluation: index + 1 }),
                is_crossed,
            ))
        };
        // Collected whole first, so that the error is always that of the earliest.
        let results: Vec<Result<_, P::Error>> =
            (first..end).into_par_iter().with_max_len(1).map(evaluate).collect();
        let (children, crossed): (Vec<_>, Vec<_>) =
            results.into_iter().collect::<Result<_, _>>()?;
        self.recombined += crossed.into_iter().filter(|&is_crossed| is_crossed).count();
        self.record(&children)?;
        Ok(self.select(children)?)
    }

    fn parent_scores(&self) -> Result<Vec<&Score>> {
        let scores: Vec<_> = self.parents.iter().map(|parent| &parent.score).collect();
        let needs_cases = matches!(self.plan.method, Method::Evolve(evolution) if evolution.selection.needs_cases());
        if needs_cases
            && scores
                .iter()
                .any(|score| score.cases.is_empty() || score.cases.len() != scores[0].cases.len())
        {
            return Err(Error::new(
                "objective",
                "must give `cases`, and always as many, for lexicase selection",
            ));
        }
        Ok(scores)
    }

    /// The genome for an evaluation, and whether it has two parents.
    fn breed(&self, index: usize, scores: &[&Score]) -> Result<(P::Genome, bool), P::Error> {
        if let Some(given) = self.plan.start.get(index) {
            return Ok((given.clone(), false));
        }
        let random = &mut SplitMix::new(SplitMix::bits_at(self.plan.seed, index as u64));
        let (selection, crossover, immigrants) = match self.plan.method {
            Method::Climb { .. } => (Selection::Tournament(1), 0.0, 0.0),
            Method::MapElites { crossover, .. } => (Selection::Tournament(1), crossover, 0.0),
            Method::Evolve(Evolution { selection, crossover, immigrants, patience, .. }) => {
                let idle = self.history.len()
                    - self.records.last().map_or(0, |record| record.generation as usize);
                (
                    selection,
                    crossover,
                    if idle >= patience { immigrants.max(RESCUE) } else { immigrants },
                )
            }
            Method::Random { .. } => return Ok((self.problem.random(random)?, false)),
        };
        if self.parents.is_empty() || random.chance(immigrants) {
            return Ok((self.problem.random(random)?, false));
        }
        let parent = |random: &mut _| &self.parents[selection.choose(scores, random)].genome;
        let (first, mate) = (parent(random), random.chance(crossover).then(|| parent(random)));
        Ok((self.problem.child(first, mate, random)?, mate.is_some()))
    }

    fn record(&mut self, children: &[Shared<P::Genome>]) -> Result<()> {
        for child in children {
            if self.records.last().is_none_or(|record| child.score.fitness > record.score.fitness) {
                self.records.push(child.clone());
            }
            self.archive.as_mut().map_or(Ok(()), |archive| archive.offer(child.clone()))?;
        }
        let mut all: Vec<_> = children.iter().map(|child| child.score.fitness).collect();
        all.sort_by(f64::total_cmp);
        self.history.push(Generation {
            evaluations: self.evaluations() + all.len(),
            champion: self.records[self.records.len() - 1].score.fitness,
            best: all[all.len() - 1],
            median: crate::measure::quantile(&all, 0.5),
            mean: all.iter().sum::<f64>() / all.len() as f64,
        });
        Ok(())
    }

    /// A child wins a tie with a parent, so that a population can drift across a plateau.
    fn select(&mut self, children: Vec<Shared<P::Genome>>) -> Result<()> {
        let (born, old) = (children.len(), std::mem::replace(&mut self.parents, children));
        let fittest_first = |all: &mut Vec<Shared<_>>| {
            all.sort_by(|a, b| b.score.fitness.total_cmp(&a.score.fitness))
        };
        fittest_first(&mut self.parents);
        match self.plan.method {
            Method::Random { .. } | Method::MapElites { .. } => {}
            Method::Climb { patience, .. } => {
                let gained =
                    old.first().is_none_or(|old| self.parents[0].score.fitness > old.score.fitness);
                self.stalled = if gained { 0 } else { self.stalled + born };
                self.parents.extend(old);
                fittest_first(&mut self.parents);
                self.parents.truncate(usize::from(self.stalled < patience));
            }
            Method::Evolve(Evolution { mu, elites, selection, .. }) => {
                self.parents.extend(old.into_iter().take(elites.unwrap_or(mu)));
                fittest_first(&mut self.parents);
                if selection.needs_cases() {
                    self.keep_specialists(mu, selection)?;
                }
                self.parents.truncate(mu);
                fittest_first(&mut self.parents);
            }
        }
        Ok(())
    }

    /// Puts the survivors first. Ranking by fitness would average the cases, so all but the best are chosen as parents are.
    fn keep_specialists(&mut self, mu: usize, selection: Selection) -> Result<()> {
        let random =
            &mut SplitMix::new(SplitMix::bits_at(!self.plan.seed, self.history.len() as u64));
        for place in 1..mu.min(self.parents.len()) {
            let chosen = selection.choose(&self.parent_scores()?[place..], random);
            self.parents.swap(place, place + chosen);
        }
        Ok(())
    }
}
