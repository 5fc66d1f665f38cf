//! The options that say how a search breeds.

use orbium_kernels::search::{Evolution, Method, Selection};

use super::Genes;
use crate::script::declare::{Count, choose, options};
use crate::script::problem::{Failure, Outcome};

options! {
    pub(super) struct Strategy {
        /// `"evolve"` (the default); `"random"`, the control; `"climb"`, a hill climber that restarts; or `"map_elites"`, which needs an `archive`.
        method: String,
        /// For evolution, how many survive to be parents. 6 by default.
        mu: usize,
        /// How many are evaluated in a generation. 12 by default, or 1 for a climber. Evolution's first has `mu` if that is more.
        lambda: usize,
        /// For evolution, how many of the best parents compete with their children. All by default, which is (μ + λ).
        elites: usize,
        /// For evolution: `"tournament"` (the default), `"lexicase"` or `"epsilon_lexicase"`.
        selection: String,
        /// How many meet in a tournament. 3 by default.
        tournament: usize,
        /// For evolution and MAP-Elites, the share of children with two parents. 0.3 by default.
        crossover: f64,
        /// For evolution, the share of each generation that are fresh draws. 0 by default.
        immigrants: f64,
        /// A climber restarts after so many evaluations with no gain: 50 by default. Evolution takes 30% immigrants after so many generations with no record: 80 by default.
        patience: Count,
        /// For MAP-Elites, the random draws that it starts with. 40 by default.
        initial: usize,
    }
}

impl Strategy {
    /// Its options over those of a method. One that the method has no use for is refused.
    pub fn method(mut self, old: Option<Method>, genes: &Genes) -> Outcome<Method> {
        let usual = Evolution {
            crossover: if genes.0.crosses() { 0.3 } else { 0.0 },
            ..Evolution::default()
        };
        let methods = [
            ("evolve", Method::Evolve(usual)),
            ("random", Method::Random { lambda: usual.lambda }),
            ("climb", Method::Climb { lambda: 1, patience: 50 }),
            (
                "map_elites",
                Method::MapElites { lambda: usual.lambda, initial: 40, crossover: usual.crossover },
            ),
        ];
        let mut method = self
            .method
            .map_or(Ok(old.unwrap_or(methods[0].1)), |name| choose("method", &name, methods))?;
        let mut wait = self.patience.map(|patience| patience.0);
        match &mut method {
            Method::Random { lambda } => over(lambda, &mut self.lambda),
            Method::Climb { lambda, patience } => {
                over(lambda, &mut self.lambda);
                over(patience, &mut wait);
            }
            Method::MapElites { lambda, initial, crossover } => {
                over(lambda, &mut self.lambda);
                over(initial, &mut self.initial);
                over(crossover, &mut self.crossover);
            }
            Method::Evolve(Evolution {
                mu,
                lambda,
                elites,
                selection,
                crossover,
                immigrants,
                patience,
            }) => {
                over(mu, &mut self.mu);
                over(lambda, &mut self.lambda);
                over(patience, &mut wait);
                over(crossover, &mut self.crossover);
                over(immigrants, &mut self.immigrants);
                *elites = self.elites.take().or(*elites);
                let selections = [
                    ("tournament", usual.selection),
                    ("lexicase", Selection::Lexicase),
                    ("epsilon_lexicase", Selection::EpsilonLexicase),
                ];
                *selection = self
                    .selection
                    .take()
                    .map_or(Ok(*selection), |name| choose("selection", &name, selections))?;
                if let Selection::Tournament(size) = selection {
                    over(size, &mut self.tournament);
                }
            }
        }
        let counts = [
            ("mu", self.mu),
            ("elites", self.elites),
            ("tournament", self.tournament),
            ("patience", wait),
            ("initial", self.initial),
        ];
        let others = [
            ("selection", self.selection.is_some()),
            ("crossover", self.crossover.is_some()),
            ("immigrants", self.immigrants.is_some()),
        ];
        match counts
            .map(|(name, count)| (name, count.is_some()))
            .into_iter()
            .chain(others)
            .find(|(_, is_left)| *is_left)
        {
            Some((name, _)) => {
                Err(Failure::about(name, "means nothing for this method and selection"))
            }
            None => Ok(method),
        }
    }
}

/// Uses an option up, so that those which are left can be refused.
fn over<T>(value: &mut T, given: &mut Option<T>) {
    if let Some(given) = given.take() {
        *value = given;
    }
}
