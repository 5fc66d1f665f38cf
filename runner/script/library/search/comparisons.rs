//! Does a method beat random? Arms × seeds, at one budget.

use std::sync::Arc;

use orbium_kernels::search::{self, Plan};
use orbium_kernels::{Error, memory};
use rhai::{Dynamic, Map, NativeCallContext};

use super::super::charts::{Axes, figure};
use super::super::figures::Figure;
use super::super::json::{Json, dynamic};
use super::super::random::Seed;
use super::super::record;
use super::archives::Archive;
use super::objectives::Given;
use super::searches::problem;
use super::strategy::Strategy;
use super::{Genes, numbers};
use crate::events::{Series, Table, Value};
use crate::script::declare::{Api, Arg, Count, Object, Text, Unused, options};
use crate::script::problem::{Failure, Outcome};
use crate::script::progress::Progress;

/// The most points in an arm's curve.
const POINTS: usize = 250;

options! {
    struct Arm {
        /// Its name in tables and plots.
        label: Text,
        ..strategy: Strategy
    }
}

options! {
    struct Start {
        /// The kind of genome.
        genome: Genes,
        /// An objective, or a closure as for `objective`.
        objective: Given,
        /// Evaluations in each run. 200 by default.
        budget: Count,
        /// Each arm is run at each. By default 1 to 8.
        seeds: Vec<Seed>,
        /// Maps of a `label` and a search's options from `method` on. The first is the control. By default random, climb, evolve,
        /// and immigrants, which is (12 + 24) evolution with a quarter of them.
        arms: Vec<Arm>,
        /// For an arm that is MAP-Elites.
        archive: Archive,
    }
}

const ARM: [&str; 8] = ["label", "least", "lower", "median", "upper", "most", "wins", "bests"];

pub fn declare(api: &mut Api) {
    api.declare(
        "compare_search(options)",
        "Runs every arm at every seed, for the same number of evaluations.",
        compare,
    )
    .when_unused(Unused::Keep);
    api.declare(
        "comparison.arm(label, budget)",
        "An arm's `#{ label, least, lower, median, upper, most, wins, bests }`: the spread of each seed's best, the seeds at which it beat the control, \
         and those bests. At a smaller `budget` they are just what separate runs would give.",
        |comparison: Comparison, Text(label), budget: Option<usize>| comparison.arm(&label, budget),
    )
    .with_keys(&ARM);
    api.declare("comparison.table()", "A row for each arm.", |comparison: Comparison| {
        let row = |(arm, label): (usize, &String)| {
            let [least, lower, median, upper, most] =
                comparison.runs.spread(arm, comparison.budget);
            let wins = if arm == 0 {
                String::new()
            } else {
                format!("{} of {}", comparison.runs.wins(arm, comparison.budget), comparison.seeds)
            };
            [
                label.clone(),
                format!("{median:.3}"),
                format!("{lower:.3} to {upper:.3}"),
                format!("{least:.3} to {most:.3}"),
                wins,
            ]
            .map(Value::Text)
            .into()
        };
        let columns =
            ["arm", "median", "middle half", "range", &format!("beats {}", comparison.labels[0])]
                .map(String::from);
        Figure::of_table(Table::new(
            columns.into(),
            comparison.labels.iter().enumerate().map(row).collect(),
        ))
    })
    .when_unused(Unused::Show);
    api.declare(
        "comparison.budget_table(budgets)",
        "A row for each budget, of each arm's median and, in brackets, its wins.",
        budget_table,
    )
    .when_unused(Unused::Show);
    api.declare(
        "comparison.plot()",
        "Each arm's median best so far, in a band that holds the middle half of its seeds.",
        plot,
    )
    .when_unused(Unused::Show);
    api.object::<Comparison>();
}

#[derive(Clone)]
struct Comparison {
    runs: Arc<search::Comparison>,
    labels: Vec<String>,
    budget: usize,
    seeds: usize,
}

impl Comparison {
    fn arm(&self, label: &str, budget: Option<usize>) -> Outcome<Map> {
        let arm = self.labels.iter().position(|known| known == label);
        let arm = arm.ok_or_else(|| {
            Failure::unknown("label", label, self.labels.iter().map(String::as_str))
        })?;
        let budget = budget.unwrap_or(self.budget);
        Error::unless_within("budget", budget, 1, self.budget)?;
        let [least, lower, median, upper, most] = self.runs.spread(arm, budget).map(Dynamic::from);
        let wins = self.runs.wins(arm, budget) as i64;
        Ok(record(
            ARM,
            [
                label.into(),
                least,
                lower,
                median,
                upper,
                most,
                wins.into(),
                numbers(&self.runs.bests(arm, budget)),
            ],
        ))
    }
}

fn compare(
    context: &NativeCallContext,
    Start { genome, objective, budget, seeds, arms, archive }: Start,
) -> Outcome<Comparison> {
    let usual = serde_json::json!([
        { "label": "random", "method": "random" },
        { "label": "climb", "method": "climb" },
        { "label": "evolve" },
        { "label": "immigrants", "mu": 12, "lambda": 24, "immigrants": 0.25 },
    ]);
    let (problem, arms) = (
        problem(context, genome, objective)?,
        arms.map_or_else(|| Vec::named("arms", dynamic(&usual)), Ok)?,
    );
    let (budget, seeds) = (
        budget.map_or(200, |budget| budget.0),
        seeds.unwrap_or_else(|| (1..=8).map(Seed).collect()),
    );
    memory::ensure("seeds", &seeds.len(), 2000.0 * (seeds.len() * arms.len()) as f64)?;
    let (mut labels, mut plans) = (Vec::new(), Vec::new());
    for (number, Arm { label, strategy }) in (1..).zip(arms) {
        let (label, method) = (
            label.map_or(format!("arm {number}"), |label| label.0),
            strategy.method(None, &problem.0)?,
        );
        if labels.contains(&label) {
            return Err(Failure::about("arms", format!("has two that are called {label:?}")));
        }
        let plan = |&Seed(seed)| Plan::<Json> {
            method,
            budget,
            seed,
            start: Vec::new(),
            archive: archive.clone().map(Archive::into_inner),
        };
        labels.push(label);
        plans.push(seeds.iter().map(plan).collect());
    }
    let progress = Progress::new(
        "evaluations",
        (budget as u64).saturating_mul((labels.len() * seeds.len()) as u64),
    );
    Ok(Comparison {
        runs: Arc::new(search::Comparison::new(&problem, plans, &|| progress.add(1))?),
        labels,
        budget,
        seeds: seeds.len(),
    })
}

fn budget_table(
    Comparison { runs, labels, budget: most, .. }: Comparison,
    budgets: Vec<usize>,
) -> Outcome<Figure> {
    let row = |budget: usize| {
        Error::unless_within("budgets", budget, 1, most)?;
        let cell = |arm| {
            let wins = (arm > 0).then(|| format!(" ({})", runs.wins(arm, budget)));
            Value::Text(format!("{:.3}{}", runs.spread(arm, budget)[2], wins.unwrap_or_default()))
        };
        Ok([Value::Int(budget as i64)].into_iter().chain((0..labels.len()).map(cell)).collect())
    };
    let rows = budgets.into_iter().map(row).collect::<Outcome<_>>()?;
    Ok(Figure::of_table(Table::new([vec!["evaluations".into()], labels].concat(), rows)))
}

fn plot(Comparison { runs, labels, budget, .. }: Comparison) -> Outcome<Figure> {
    // The first few draws are far below the rest, and would flatten them.
    let budgets: Vec<_> =
        (budget.div_ceil(12)..budget).step_by(budget.div_ceil(POINTS)).chain([budget]).collect();
    let series = |(arm, label): (usize, String)| {
        let spreads: Vec<_> = budgets.iter().map(|&budget| runs.spread(arm, budget)).collect();
        let medians =
            budgets.iter().zip(&spreads).map(|(&budget, spread)| (budget as f64, spread[2]));
        Series {
            band: spreads.iter().map(|spread| [spread[1], spread[3]]).collect(),
            is_control: arm == 0,
            ..Series::new(&label, medians)
        }
    };
    figure(
        labels.into_iter().enumerate().map(series).collect(),
        Axes::named("evaluations", "best so far"),
    )
}

impl Object for Comparison {
    const NAME: &'static str = "Comparison";

    fn describe(&self) -> String {
        format!(
            "Comparison({}; {} seeds of {} evaluations)",
            self.labels.join(", "),
            self.seeds,
            self.budget
        )
    }
}
