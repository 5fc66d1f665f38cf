//! Searching. A genome is plain data here, so one engine serves the built-in kinds and an author's own.

mod archives;
mod background;
mod comparisons;
mod genomes;
mod objectives;
mod searches;
mod strategy;
mod sweeps;

use orbium_kernels::random::SplitMix;
use orbium_kernels::search::{Candidate, Problem, Score};
use rhai::{Dynamic, Map};

use super::json::{self, Json};
use super::record;
use crate::script::declare::Api;
use crate::script::problem::{Failure, Outcome};
pub use genomes::Genes;
pub use objectives::{Objective, Scored};
pub use searches::Search;

const CANDIDATE: [&str; 6] =
    ["genome", "fitness", "cases", "behaviour", "generation", "evaluation"];

pub fn declare(api: &mut Api) {
    searches::declare(api);
    background::declare(api);
    comparisons::declare(api);
    sweeps::declare(api);
    genomes::declare(api);
    json::declare(api);
    objectives::declare(api);
    archives::declare(api);
}

struct Scripted(Genes, Objective);

impl Problem for Scripted {
    type Genome = Json;
    type Error = Failure;

    fn random(&self, random: &mut SplitMix) -> Outcome<Json> {
        self.0.0.random(random)
    }

    fn child(&self, parent: &Json, mate: Option<&Json>, random: &mut SplitMix) -> Outcome<Json> {
        self.0.child(parent, mate, random)
    }

    fn score(&self, genome: &Json) -> Outcome<Score> {
        self.1.score(genome)
    }
}

fn candidate(Candidate { genome, score, generation, evaluation }: &Candidate<Json>) -> Map {
    let counts = [*generation as i64, *evaluation as i64].map(Dynamic::from);
    let [generation, evaluation] = counts;
    record(
        CANDIDATE,
        [
            json::dynamic(genome),
            score.fitness.into(),
            numbers(&score.cases),
            numbers(&score.behaviour),
            generation,
            evaluation,
        ],
    )
}

fn numbers(values: &[f64]) -> Dynamic {
    Dynamic::from_array(values.iter().map(|&value| value.into()).collect())
}
