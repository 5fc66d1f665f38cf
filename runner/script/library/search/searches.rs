//! One search.

use std::sync::Arc;

use orbium_kernels::draw::Picture;
use orbium_kernels::geometry::{Lines, Polyline, Style};
use orbium_kernels::search::{self, Generation, Plan};
use rhai::NativeCallContext;

use super::super::charts::{Axes, figure};
use super::super::json::Json;
use super::super::random::Seed;
use super::super::record;
use super::super::simulation::Stepped;
use super::super::subject::Subject;
use super::archives::Archive;
use super::objectives::Given;
use super::strategy::Strategy;
use super::{CANDIDATE, Genes, Scripted, candidate};
use crate::events::Series;
use crate::script::declare::{Api, Arg, Object, Unused, options};
use crate::script::problem::{Failure, Outcome};
use crate::script::progress::Progress;

options! {
    struct Settings {
        /// Evaluations in all. 200 by default.
        budget: usize,
        ..strategy: Strategy
    }
}

options! {
    struct Start {
        /// The kind of genome.
        genome: Genes,
        /// An objective, or a closure as for `objective`.
        objective: Given,
        /// At one seed, every method starts from the same draws. 1 by default.
        seed: Seed,
        /// Genomes to evaluate first, in place of random draws.
        start: Vec<Json>,
        /// Everything that is evaluated is offered to it, whatever the method.
        archive: Archive,
        ..settings: Settings
    }
}

const GENERATION: [&str; 5] = ["evaluations", "champion", "best", "median", "mean"];

pub fn declare(api: &mut Api) {
    api.topic(
        "Searches",
        "A search is a simulation whose step is a generation. Every evaluation counts against its budget, and once that is spent it stays as it is. \
         A generation is evaluated in parallel, and the result does not depend on the threads. It is drawn as its champion's run.",
    );
    api.declare("search(options)", "A search that has evaluated nothing yet.", start)
        .when_unused(Unused::Keep);
    api.declare(
        "search.set(options)",
        "The same search so far, to go on with another budget or in another way.",
        |search: Search, Settings { budget, strategy }| {
            let plan = search.0.plan();
            let (method, budget) = (
                strategy.method(Some(plan.method), &search.0.problem().0)?,
                budget.unwrap_or(plan.budget),
            );
            Outcome::Ok(Search(Arc::new(Arc::unwrap_or_clone(search.0).continued(method, budget)?)))
        },
    )
    .when_unused(Unused::Assign);
    api.declare("search.finish()", "The search when its budget is spent.", |search: Search| {
        search.later(u64::MAX)
    })
    .when_unused(Unused::Assign);
    api.declare(
        "search.best",
        "The champion, or `()` before the first step. It is `#{ genome, fitness, cases, behaviour, generation, evaluation }`, and the last two count from 1.",
        |search: Search| search.0.records().last().map(|best| candidate(best)),
    )
    .with_keys(&CANDIDATE);
    api.declare("search.records", "In that form: each that was better than all before it, and those that the next generation will be bred from. For random search and MAP-Elites, `parents` is the latest generation.", |search: Search| {
        search.0.records().iter().map(|record| candidate(record)).collect::<Vec<_>>()
    });
    api.declare("search.parents", "", |search: Search| {
        search.0.parents().iter().map(|parent| candidate(parent)).collect::<Vec<_>>()
    });
    api.declare("search.history", "For each generation, `#{ evaluations, champion, best, median, mean }`. The first two are of all the generations so far.", |search: Search| {
        let report = |&Generation { evaluations, champion, best, median, mean }| {
            record(GENERATION, [(evaluations as i64).into(), champion.into(), best.into(), median.into(), mean.into()])
        };
        search.0.history().iter().map(report).collect::<Vec<_>>()
    })
    .with_keys(&GENERATION);
    api.declare(
        "search.evaluations",
        "How many it has made, how many of those had two parents, and whether the budget is spent.",
        |search: Search| search.0.evaluations(),
    );
    api.declare("search.recombined", "", |search: Search| search.0.recombined());
    api.declare("search.done", "", |search: Search| search.0.is_done());
    api.declare("search.archive", "Its archive as it now is, or `()`.", |search: Search| {
        search.0.archive().cloned().map(Archive::new)
    });
    api.declare(
        "search.plot()",
        "Fitness by generation: the champion's, and the generation's median.",
        |search: Search| {
            let history = search.0.history();
            let series = |label: &str, part: fn(&Generation) -> f64| {
                Series::new(label, (1..).map(f64::from).zip(history.iter().map(part)))
            };
            let median =
                Series { is_control: true, ..series("median", |generation| generation.median) };
            figure(
                vec![series("champion", |generation| generation.champion), median],
                Axes::named("generation", "fitness"),
            )
        },
    )
    .when_unused(Unused::Show);
    api.object::<Search>();
}

#[derive(Clone)]
pub struct Search(Arc<search::Search<Scripted>>);

impl Search {
    pub(super) fn is_done(&self) -> bool {
        self.0.is_done()
    }
}

impl Stepped for Search {
    fn later(&self, count: u64) -> Outcome<Self> {
        let progress = Progress::new("evaluations", self.0.plan().budget as u64);
        progress.add(self.0.evaluations() as u64);
        self.0.step(count, &|| progress.add(1)).map(Arc::new).map(Self)
    }

    fn age(&self) -> u64 {
        self.0.history().len() as u64
    }

    fn equals(&self, other: &Self) -> Outcome<bool> {
        let parts =
            |Self(search): &Self| (search.plan().method, search.plan().budget, search.plan().seed);
        Ok(parts(self) == parts(other)
            && (self.0.records(), self.0.parents(), self.0.archive())
                == (other.0.records(), other.0.parents(), other.0.archive()))
    }

    /// With no run to draw, it is the champion's fitness by generation.
    fn look(&self) -> Outcome<Picture> {
        if let Some(run) =
            self.0.records().last().and_then(|best| self.0.problem().1.run(&best.genome))
        {
            return Subject::named("run", run?)?.picture();
        }
        let history = self.0.history();
        let [first, last] =
            [history.first(), history.last()].map(|end| end.map_or(0.0, |end| end.champion));
        let point = |(at, generation): (usize, &Generation)| {
            [
                2.0 * at as f64 / history.len() as f64,
                (first - generation.champion) / (last - first).max(1e-300),
                0.0,
            ]
        };
        Ok(Lines::new(vec![Polyline::open(
            history.iter().enumerate().map(point).collect(),
            Style::default(),
        )])?
        .framed([-0.1, -1.1, 2.1, 0.1])?
        .picture()?)
    }
}

pub(super) fn problem(
    context: &NativeCallContext,
    genome: Option<Genes>,
    objective: Option<Given>,
) -> Outcome<Arc<Scripted>> {
    let (genes, objective) = genome.zip(objective).ok_or_else(|| {
        Failure::new("a search needs a `genome` and an `objective`")
            .hint("as in `#{ genome: life_genome(), objective: edge_of_chaos() }`".to_owned())
    })?;
    Ok(Arc::new(Scripted(genes, objective.objective(context)?)))
}

fn start(
    context: &NativeCallContext,
    Start { genome, objective, seed, start, archive, settings }: Start,
) -> Outcome<Search> {
    let problem = problem(context, genome, objective)?;
    let plan = Plan {
        method: settings.strategy.method(None, &problem.0)?,
        budget: settings.budget.unwrap_or(200),
        seed: seed.unwrap_or_default().0,
        start: start.unwrap_or_default(),
        archive: archive.map(Archive::into_inner),
    };
    Ok(Search(Arc::new(search::Search::new(problem, plan)?)))
}

impl Object for Search {
    const NAME: &'static str = "Search";

    fn describe(&self) -> String {
        let best = self.0.records().last().map(|best| {
            format!(", best {:.5} at evaluation {}", best.score.fitness, best.evaluation)
        });
        format!(
            "Search({} of {} evaluations{})",
            self.0.evaluations(),
            self.0.plan().budget,
            best.unwrap_or_default()
        )
    }
}
