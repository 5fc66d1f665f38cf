//! Several methods on one problem, at one budget, over many seeds.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Plan, Problem, Search};
use crate::measure::quantile;
use crate::{Error, Result};

/// For each arm and each seed: the evaluations at which a record was set, and its fitness.
#[derive(Debug, Clone, PartialEq)]
pub struct Comparison(Vec<Vec<Vec<(usize, f64)>>>);

impl Comparison {
    /// Each arm is a plan for each seed. The first is the control.
    pub fn new<P: Problem<Genome: Clone>>(
        problem: &Arc<P>,
        arms: Vec<Vec<Plan<P::Genome>>>,
        evaluated: &(dyn Fn() + Sync),
    ) -> Result<Self, P::Error> {
        if arms.first().is_none_or(Vec::is_empty) {
            return Err(Error::new(
                if arms.is_empty() { "arms" } else { "seeds" },
                "must not be empty",
            )
            .into());
        }
        let start = |plans: Vec<_>| {
            plans.into_iter().map(|plan| Search::new(problem.clone(), plan)).collect()
        };
        let starts: Vec<Vec<_>> = arms.into_iter().map(start).collect::<Result<_>>()?;
        let run = |start: &Search<P>| {
            let end = start.step(u64::MAX, evaluated)?;
            Ok(end
                .records()
                .iter()
                .map(|record| (record.evaluation, record.score.fitness))
                .collect())
        };
        let runs: Vec<Vec<Result<_, P::Error>>> = starts
            .par_iter()
            .map(|arm| arm.par_iter().with_max_len(1).map(run).collect())
            .collect();
        runs.into_iter().map(|arm| arm.into_iter().collect()).collect::<Result<_, _>>().map(Self)
    }

    /// Each seed's best fitness after so many evaluations, of which there is at least one.
    pub fn bests(&self, arm: usize, budget: usize) -> Vec<f64> {
        let best = |records: &Vec<(usize, f64)>| {
            records[records.partition_point(|record| record.0 <= budget) - 1].1
        };
        self.0[arm].iter().map(best).collect()
    }

    /// The least, the three quartiles and the greatest of [`Self::bests`].
    pub fn spread(&self, arm: usize, budget: usize) -> [f64; 5] {
        let mut bests = self.bests(arm, budget);
        bests.sort_by(f64::total_cmp);
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&bests, share))
    }

    /// At how many seeds an arm is strictly ahead of the control.
    pub fn wins(&self, arm: usize, budget: usize) -> usize {
        self.bests(arm, budget)
            .into_iter()
            .zip(self.bests(0, budget))
            .filter(|(ours, control)| ours > control)
            .count()
    }
}
