//! The best genome found in each cell of a grid over behaviour.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::problem::{Candidate, Shared};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    pub bins: usize,
}

#[derive(Debug, PartialEq)]
pub struct Archive<G> {
    axes: Vec<Axis>,
    elites: BTreeMap<Vec<usize>, Shared<G>>,
    /// How many were offered that lay off the grid. Each counted as in the nearest cell.
    pub off_grid: usize,
}

impl<G> Clone for Archive<G> {
    fn clone(&self) -> Self {
        Self { axes: self.axes.clone(), elites: self.elites.clone(), off_grid: self.off_grid }
    }
}

impl<G> Archive<G> {
    pub fn new(axes: Vec<Axis>) -> Result<Self> {
        if axes.is_empty()
            || axes.iter().any(|axis| !(axis.high - axis.low).is_normal() || axis.high < axis.low)
        {
            return Err(Error::new(
                "axes",
                "must be one or more `[low, high]`, each with `low` under `high`",
            ));
        }
        if !(1.0..=1e15).contains(&axes.iter().map(|axis| axis.bins as f64).product()) {
            return Err(Error::new("bins", "must make from 1 to 1e15 cells"));
        }
        Ok(Self { axes, elites: BTreeMap::new(), off_grid: 0 })
    }

    /// Keeps a candidate if its cell is empty, or it is fitter than the one there.
    pub fn offer(&mut self, candidate: Arc<Candidate<G>>) -> Result<()> {
        let (behaviour, fitness) = (&candidate.score.behaviour, candidate.score.fitness);
        if behaviour.len() != self.axes.len() {
            let problem = format!(
                "are {}, but the objective's `behaviour` has {} numbers",
                self.axes.len(),
                behaviour.len()
            );
            return Err(Error::new("axes", problem));
        }
        let along = || self.axes.iter().zip(behaviour);
        self.off_grid +=
            usize::from(along().any(|(axis, at)| !(axis.low..=axis.high).contains(at)));
        let bin = |(axis, at): (&Axis, &f64)| {
            (((at - axis.low) / (axis.high - axis.low) * axis.bins as f64) as usize)
                .min(axis.bins - 1)
        };
        let cell: Vec<_> = along().map(bin).collect();
        if self.elites.get(&cell).is_none_or(|held| fitness > held.score.fitness) {
            self.elites.insert(cell, candidate);
        }
        Ok(())
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    pub fn cells(&self) -> usize {
        self.axes.iter().map(|axis| axis.bins).product()
    }

    /// In order of cell.
    pub fn elites(&self) -> &BTreeMap<Vec<usize>, Arc<Candidate<G>>> {
        &self.elites
    }

    /// The share of cells that are filled.
    pub fn coverage(&self) -> f64 {
        self.elites.len() as f64 / self.cells() as f64
    }

    /// The sum of the elites' fitness.
    pub fn qd_score(&self) -> f64 {
        self.elites.values().fold(0.0, |sum, elite| sum + elite.score.fitness)
    }
}
