//! What a search scores a genome by.

use std::sync::Arc;

use orbium_kernels::Size;
use orbium_kernels::automata::{Board, Edges, Life, LifeRule};
use orbium_kernels::search::objectives::{EdgeOfChaos, Soliton, TargetDimension};
use orbium_kernels::search::{self, Score};
use rhai::{Dynamic, FnPtr, Map, NativeCallContext};
use serde::de::DeserializeOwned;

use super::super::json::{self, Json};
use super::super::random::Seed;
use super::super::record;
use super::{CANDIDATE, numbers};
use crate::script::callback::Callback;
use crate::script::declare::{Api, Arg, Count, Finite, Mismatch, Object, arg, options};
use crate::script::problem::{Failure, Outcome};

options! {
    struct ChaosOptions {
        /// Boards to start from, each a case. By default two soups of 48², at densities 0.35 and 0.12.
        soups: Vec<Life>,
        /// Generations before any is scored. 30 by default.
        warmup: usize,
        /// Generations over which the activity is averaged. 40 by default.
        scored: Count,
    }
}

options! {
    struct SolitonOptions {
        /// 48 by default.
        size: Size,
        /// 90 by default.
        steps: Count,
        /// Of the blot of noise that each run starts from. 1 by default.
        seed: Seed,
        /// The drift that earns the whole point, in cells. 12 by default.
        drift: f64,
        /// Judges only the second half of the run. Drift then counts only for one blob, and both bonuses fall to nothing as the mass ranges over a fifth of its mean.
        steady: bool,
    }
}

options! {
    struct DimensionOptions {
        /// 1.7 by default.
        target: Finite,
        /// 4 by default.
        generations: Count,
    }
}

options! {
    struct Parts {
        /// Higher is better. By default the mean of the cases.
        fitness: f64,
        /// The fitness in each of several trials, for lexicase selection.
        cases: Vec<f64>,
        /// Where it goes in an archive.
        behaviour: Vec<f64>,
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Objectives", "An objective gives a genome a fitness, where higher is better. It may also give `cases`, for lexicase selection, and a `behaviour`, for an archive.");
    api.declare(
        "edge_of_chaos(options)",
        "For Life-like rules: the share of cells that change in a generation, times `exp(−½((density − 0.2)/0.12)²)`, or −1 if none is left. The behaviour is `[density, activity]`.",
        chaos,
    );
    api.declare(
        "soliton(options)",
        "For Lenia rules. Death scores −1 + mass, and saturation −mass. The rest score 1, up to 1 more for drift, and ½ for being one blob above 0.1. Neither bonus is paid once it has spread over the torus, where a centre means nothing. The behaviour is `[mass, drift]`.",
        |SolitonOptions { size, steps, seed, drift, steady }| {
            let (size, steps) = (size.map_or(Size::square(48), Ok)?, steps.map_or(90, |steps| steps.0 as u64));
            let soliton = Soliton { size, steps, seed: seed.unwrap_or_default().0, drift: drift.unwrap_or(12.0), steady: steady.unwrap_or(false) };
            Outcome::Ok(Objective::of(soliton, Soliton::run))
        },
    );
    api.declare(
        "target_dimension(options)",
        "For L-systems: `r²/4 − |D − target|`, from the mass–radius dimension of the drawing on a raster of 128². Under 24 segments scores −1. The behaviour is `[D, r²]`.",
        |options: DimensionOptions| {
            let (target, generations) = (options.target.map_or(1.7, |target| target.0), options.generations.map_or(4, |count| count.0 as u64));
            Objective::of(TargetDimension { target, generations }, TargetDimension::run)
        },
    );
    api.declare(
        "objective(closure)",
        "One of your own. `|genome|` gives a number, or `#{ fitness, cases, behaviour }`. It is called as by `par_map`. A search also takes the closure itself.",
        |context: &NativeCallContext, closure: FnPtr| Given::Closure(closure).objective(context),
    );
    api.declare(
        "objective.evaluate(genome)",
        "Its `#{ fitness, cases, behaviour }`.",
        |objective: Objective, genome: Json| {
            let Score { fitness, cases, behaviour } = objective.score(&genome)?.checked()?;
            Outcome::Ok(record(
                [CANDIDATE[1], CANDIDATE[2], CANDIDATE[3]],
                [fitness.into(), numbers(&cases), numbers(&behaviour)],
            ))
        },
    );
    api.declare("objective.run(genome)", "What a built-in objective judges, to draw or to measure: the first board, the run, the L-system or the creature.", |objective: Objective, genome: Json| {
        objective.run(&genome).unwrap_or_else(|| Err(Failure::new("an objective of your own has no run to give")))
    });
    api.object::<Objective>();
}

type Judge<T> = Arc<dyn Fn(&Json) -> Outcome<T> + Send + Sync>;

#[derive(Clone)]
pub struct Objective {
    score: Judge<Score>,
    run: Option<Judge<Dynamic>>,
}

impl Objective {
    /// Scores what `run` makes of a genome.
    pub fn of_runs<R: Object>(
        run: impl Fn(&Json) -> Outcome<R> + Send + Sync + 'static,
        score: impl Fn(R) -> Outcome<Score> + Send + Sync + 'static,
    ) -> Self {
        let run = Arc::new(run);
        let judged = run.clone();
        Self {
            score: Arc::new(move |genome| score(judged(genome)?)),
            run: Some(Arc::new(move |genome| run(genome).map(Dynamic::from))),
        }
    }

    fn of<O: search::Objective<Genome: DeserializeOwned> + 'static, R: Object>(
        objective: O,
        run: fn(&O, &O::Genome) -> orbium_kernels::Result<R>,
    ) -> Self {
        let objective = Arc::new(objective);
        let judge = objective.clone();
        Self {
            score: Arc::new(move |genome| Ok(judge.score(&json::typed("genome", genome)?)?)),
            run: Some(Arc::new(move |genome| {
                Ok(Dynamic::from(run(&objective, &json::typed("genome", genome)?)?))
            })),
        }
    }

    pub(super) fn score(&self, genome: &Json) -> Outcome<Score> {
        (self.score)(genome)
    }

    pub(super) fn run(&self, genome: &Json) -> Option<Outcome<Dynamic>> {
        self.run.as_ref().map(|run| run(genome))
    }
}

pub(super) enum Given {
    Made(Objective),
    Closure(FnPtr),
}

arg!(Given, "an objective or a closure", [Objective, FnPtr], |value| {
    value
        .try_cast_result()
        .map(Given::Closure)
        .or_else(|value| Objective::take(value).map(Given::Made))
});

impl Given {
    pub fn objective(self, context: &NativeCallContext) -> Outcome<Objective> {
        let callback = match self {
            Self::Made(objective) => return Ok(objective),
            Self::Closure(closure) => Callback::new(context, closure)?,
        };
        let score = move |genome: &Json| {
            Ok(Scored::named("objective", callback.call([json::dynamic(genome)])?)?.0)
        };
        Ok(Objective { score: Arc::new(score), run: None })
    }
}

/// What an author gives as a score.
pub struct Scored(pub Score);

impl Scored {
    /// What an author's closure makes of a run, if there is one.
    pub fn by(fitness: Option<&Callback>, run: impl Object, usual: f64) -> Outcome<Score> {
        fitness.map_or(Ok(Score::of(usual)), |fitness| {
            Ok(Self::named("fitness", fitness.call([Dynamic::from(run)])?)?.0)
        })
    }
}

arg!(Scored, "a number or `#{ fitness, cases, behaviour }`", [f64, i64, Map], |value| {
    if !value.is_map() {
        return f64::take(value).map(|fitness| Scored(Score::of(fitness)));
    }
    let Parts { fitness, cases, behaviour } = Parts::take(value)?;
    let mean = cases.as_ref().map(|cases| cases.iter().sum::<f64>() / cases.len() as f64);
    let fitness =
        fitness.or(mean).ok_or_else(|| Mismatch::Found("has no `fitness` or `cases`".into()))?;
    Ok(Scored(Score {
        fitness,
        cases: cases.unwrap_or_default(),
        behaviour: behaviour.unwrap_or_default(),
    }))
});

fn chaos(ChaosOptions { soups, warmup, scored }: ChaosOptions) -> Outcome<Objective> {
    let soup = |(density, seed)| {
        Life::new(&Board::soup(Size::square(48)?, density, seed)?, &LifeRule::conway(), Edges::Wrap)
    };
    let soups = soups.map_or_else(|| [(0.35, 1), (0.12, 2)].into_iter().map(soup).collect(), Ok)?;
    Ok(Objective::of(
        EdgeOfChaos::new(
            soups,
            warmup.unwrap_or(30) as u64,
            scored.map_or(40, |scored| scored.0 as u64),
        )?,
        EdgeOfChaos::run,
    ))
}

impl Object for Objective {
    const NAME: &'static str = "Objective";

    fn describe(&self) -> String {
        Self::NAME.into()
    }
}
