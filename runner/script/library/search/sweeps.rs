//! One measure over a grid of options and seeds.

use std::sync::Arc;

use orbium_kernels::draw::ColorMap;
use rhai::{Dynamic, FnPtr, Map, NativeCallContext};

use super::super::arrays::{mean, quantile};
use super::super::charts::{Axes, figure, ordered};
use super::super::figures::Figure;
use super::super::parallel::spread;
use super::super::random::Seed;
use super::super::values::from_value;
use crate::events::{self, Series, Table, Value};
use crate::script::callback::{Callback, private_copy};
use crate::script::declare::{Api, Arg, Finite, Object, Unused, options};
use crate::script::problem::{Failure, Outcome};

const MAX_RUNS: usize = 100_000;
/// The columns of its table and its file, which no option may be called.
const OWN: [&str; 5] = ["seed", "value", "mean", "least", "most"];

options! {
    struct Grid {
        /// A map from each option's name to its values.
        over: Map,
        /// Each mix of options is run at each. By default there is one run, and no `seed` among its options.
        seeds: Vec<Seed>,
    }
}

options! {
    struct Layout {
        /// The option that runs across. By default the first in the alphabet.
        x: String,
        /// The name of what was measured.
        label: String,
        /// `[low, high]`, of the axis or the colours. By default the extent of the data.
        range: [Finite; 2],
    }
}

pub fn declare(api: &mut Api) {
    api.declare(
        "sweep(options, closure)",
        "Calls `|options|` for every mix of some options and seeds, as by `par_map`, and keeps the number that it gives. There are at most 100,000 runs.",
        sweep,
    )
    .when_unused(Unused::Keep);
    api.declare(
        "sweep.rows",
        "For each mix, a map of its options and the `mean`, `least` and `most` over the seeds.",
        |sweep: Sweep| {
            let Table { columns, rows, .. } = sweep.summary();
            rows.iter()
                .map(|row| {
                    columns.iter().map(Into::into).zip(row.iter().map(from_value)).collect::<Map>()
                })
                .collect::<Vec<_>>()
        },
    )
    .with_keys(&OWN);
    api.declare("sweep.table()", "Those rows as a table.", |sweep: Sweep| {
        Figure::of_table(sweep.summary())
    })
    .when_unused(Unused::Show);
    api.declare("sweep.plot(options)", "The mean against one option, with a line for each mix of the others, in a band of the middle half of the seeds.", plot).when_unused(Unused::Show);
    api.declare(
        "sweep.heat_map(options)",
        "The means as a coloured table, with a row for each mix of the other options.",
        heat_map,
    )
    .when_unused(Unused::Show);
    api.declare("sweep.csv()", "The text of a CSV file with a row for each run, for `download`. Text that a spreadsheet would take for a formula starts with `'`.", csv);
    api.object::<Sweep>();
}

#[derive(Clone)]
struct Sweep(Arc<Runs>);

struct Runs {
    options: Vec<Choices>,
    seeds: Option<Vec<i64>>,
    /// Each mix, as a place among each option's values, with its results in order of seed.
    mixes: Vec<(Vec<usize>, Vec<f64>)>,
}

/// An option, and its values.
type Choices = (String, Vec<Value>);

/// The results for each value of one option, with the others' names and values.
type Line<'a> = (String, Vec<&'a [f64]>);

fn sweep(
    context: &NativeCallContext,
    Grid { over, seeds }: Grid,
    closure: FnPtr,
) -> Outcome<Sweep> {
    let list = |(name, values): (_, Dynamic)| {
        let name = ToString::to_string(&name);
        if OWN.contains(&name.as_str()) {
            return Err(Failure::about(&name, "is one of a sweep's own columns")
                .hint((name == OWN[0]).then(|| "give `seeds` beside `over`".into())));
        }
        Vec::<Value>::named(&name, private_copy(&values)?).map(|values| (name, values))
    };
    let options = over.unwrap_or_default().into_iter().map(list).collect::<Outcome<Vec<_>>>()?;
    let seeds: Option<Vec<_>> =
        seeds.map(|seeds| seeds.iter().map(|seed| seed.0.cast_signed()).collect());
    let repeats = seeds.as_ref().map_or(1, Vec::len);
    let runs = options.iter().fold(repeats, |runs, (_, values)| runs.saturating_mul(values.len()));
    if options.is_empty() || !(1..=MAX_RUNS).contains(&runs) {
        return Err(Failure::about(
            "over",
            format!("must name an option, and with the seeds make from 1 to {MAX_RUNS} runs"),
        ));
    }
    let mixes = options.iter().fold(vec![Vec::new()], |mixes, (_, values)| {
        mixes
            .iter()
            .flat_map(|mix| (0..values.len()).map(move |place| [mix, &[place][..]].concat()))
            .collect()
    });
    let given = |run: usize| {
        let own = options
            .iter()
            .zip(&mixes[run / repeats])
            .map(|((name, values), &place)| (name.into(), from_value(&values[place])));
        Dynamic::from_map(
            own.chain(seeds.as_ref().map(|seeds| (OWN[0].into(), seeds[run % repeats].into())))
                .collect(),
        )
    };
    let results =
        spread("runs", &Callback::new(context, closure)?, (0..runs).map(given).collect())?;
    let number = |result: Dynamic| {
        result.as_bool().map(f64::from).or_else(|_| f64::named("the closure's result", result))
    };
    let results = results.into_iter().map(number).collect::<Outcome<Vec<_>>>()?;
    Ok(Sweep(Arc::new(Runs {
        options,
        seeds,
        mixes: mixes.into_iter().zip(results.chunks(repeats).map(Vec::from)).collect(),
    })))
}

impl Sweep {
    fn names(&self) -> impl Iterator<Item = String> {
        self.0.options.iter().map(|(name, _)| name.clone())
    }

    fn values(&self, mix: &[usize]) -> impl Iterator<Item = Value> {
        self.0.options.iter().zip(mix).map(|((_, values), &place)| values[place].clone())
    }

    fn summary(&self) -> Table {
        let row = |(mix, results): &(Vec<usize>, Vec<f64>)| {
            self.values(mix)
                .chain(
                    [mean(results), quantile(results, 0.0), quantile(results, 1.0)]
                        .map(Value::Float),
                )
                .collect()
        };
        Table::new(
            self.names().chain(OWN[2..].iter().map(|&name| name.into())).collect(),
            self.0.mixes.iter().map(row).collect(),
        )
    }

    /// The option that runs across, with its values, and the lines.
    fn lines(&self, x: Option<&str>) -> Outcome<(&Choices, Vec<Line<'_>>)> {
        let across = x.map_or(Ok(0), |x| {
            let known = || self.0.options.iter().map(|(name, _)| name.as_str());
            known().position(|name| name == x).ok_or_else(|| Failure::unknown("x", x, known()))
        })?;
        let mut lines = indexmap::IndexMap::<_, Line>::new();
        for (mix, results) in &self.0.mixes {
            let others = self
                .names()
                .zip(self.values(mix))
                .enumerate()
                .filter(|(option, _)| *option != across);
            let label = others
                .map(|(_, (name, value))| format!("{name} {value}"))
                .collect::<Vec<_>>()
                .join(", ");
            lines
                .entry([&mix[..across], &mix[across + 1..]].concat())
                .or_insert((label, Vec::new()))
                .1
                .push(results);
        }
        Ok((&self.0.options[across], lines.into_values().collect()))
    }
}

fn plot(sweep: Sweep, Layout { x, label, range }: Layout) -> Outcome<Figure> {
    let ((name, values), lines) = sweep.lines(x.as_deref())?;
    ordered("range", range)?;
    let places: Option<Vec<_>> = values.iter().map(Value::number).collect();
    let places = places.ok_or_else(|| {
        Failure::about("x", format!("is `{name}`, whose values are not numbers"))
            .hint("draw a `heat_map`".to_owned())
    })?;
    let series = |(label, results): Line| Series {
        band: results
            .iter()
            .filter(|results| results.len() > 1)
            .map(|results| [0.25, 0.75].map(|part| quantile(results, part)))
            .collect(),
        ..Series::new(
            &label,
            places.iter().copied().zip(results.iter().map(|results| mean(results))),
        )
    };
    figure(
        lines.into_iter().map(series).collect(),
        Axes::named(name, label.as_deref().unwrap_or("mean")).within(range),
    )
}

fn heat_map(sweep: Sweep, Layout { x, label, range }: Layout) -> Outcome<Figure> {
    let ((name, values), lines) = sweep.lines(x.as_deref())?;
    let means =
        || sweep.0.mixes.iter().map(|(_, results)| mean(results)).filter(|mean| mean.is_finite());
    let [low, high] = ordered("range", range)?
        .unwrap_or_else(|| [f64::min, f64::max].map(|pick| means().reduce(pick).unwrap_or(0.0)));
    let shade = |mean: f64| {
        mean.is_finite().then(|| {
            ColorMap::VIRIDIS
                .color(((mean - low) / (high - low).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
        })
    };
    let row = |(label, results): Line| -> (Vec<_>, Vec<_>) {
        let cells = results.into_iter().map(mean).map(|mean| (Value::Float(mean), shade(mean)));
        [(Value::Text(label), None)].into_iter().chain(cells).unzip()
    };
    let (rows, shades) = lines.into_iter().map(row).unzip();
    let columns = [name.clone()].into_iter().chain(values.iter().map(Value::to_string)).collect();
    let [low, high] = [low, high].map(events::short);
    Ok(Figure::new(
        events::Figure::Table(Table { columns, rows, shades }),
        vec![format!("{}: viridis, {low} to {high}", label.as_deref().unwrap_or("mean"))],
    ))
}

fn csv(sweep: Sweep) -> String {
    let seeds = sweep.0.seeds.as_deref();
    let columns =
        sweep.names().chain(seeds.map(|_| OWN[0].into())).chain([OWN[1].into()]).collect();
    let rows = sweep.0.mixes.iter().flat_map(|(mix, results)| {
        results.iter().enumerate().map(move |(run, &result)| (mix, run, result))
    });
    let row = |(mix, run, result): (&Vec<usize>, usize, f64)| {
        sweep
            .values(mix)
            .chain(seeds.map(|seeds| Value::Int(seeds[run])))
            .chain([Value::Float(result)])
            .collect()
    };
    Table::new(columns, rows.map(row).collect()).csv()
}

impl Object for Sweep {
    const NAME: &'static str = "Sweep";

    fn describe(&self) -> String {
        format!(
            "Sweep({}; {} mixes)",
            self.names().collect::<Vec<_>>().join(", "),
            self.0.mixes.len()
        )
    }
}
