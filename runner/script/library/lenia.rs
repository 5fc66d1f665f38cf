//! Lenia.

use orbium_kernels::fields::lenia::{Core, Creature, Growth, Lenia, LeniaRule, Run};
use orbium_kernels::{Simulation, Size};
use rhai::ImmutableString;

use super::catalogue::Catalogue;
use super::fields::{Grid, sides};
use super::random::Seed;
use super::{one_of, record};
use crate::script::declare::{Api, Object, Unused, arg, choose, options};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Settings {
        /// Of the kernel, in cells. This and the rest of the rule are the creature's own by default; Orbium's is 13.
        radius: f64,
        /// Steps to a unit of time. Orbium's is 10.
        t: f64,
        /// The middle of the growth curve. Orbium's is 0.15.
        mu: f64,
        /// Its width. Orbium's is 0.015.
        sigma: f64,
        /// The height of each of the kernel's rings, innermost first. Orbium's is `[1]`.
        shells: Vec<f64>,
        /// The shape of a ring: `"polynomial"` (Orbium's), `"exponential"`, `"step"`, or `"staircase"`, which is a step with ½ inside it.
        kernel: Core,
        /// The shape of the growth curve: `"polynomial"` (Orbium's), `"exponential"` or `"step"`.
        growth: Growth,
        /// The field itself, from 0 to 1. It is centred if `size` is larger.
        cells: Grid,
    }
}

options! {
    struct Start {
        /// A name or code in the catalogue. Without a catalogue there is only `"orbium"`, the default.
        creature: String,
        /// A file in the form of Bert Chan's `animals.json`.
        catalogue: String,
        /// A creature's place in the catalogue, from 0. Headings do not count.
        index: usize,
        /// By default the size of `cells`, or one that the creature fits in. Sides that are 16 times a product of 2s, 3s and 5s step fastest.
        size: Size,
        /// In place of the creature's cells, a blot of noise that reaches 1.4 radii from the middle.
        seed: Seed,
        ..settings: Settings
    }
}

const LISTING: [&str; 3] = ["index", "code", "name"];

pub fn declare(api: &mut Api) {
    api.topic(
        "Lenia",
        "`A′ = clamp(A + G(K∗A) / t, 0, 1)` on a torus, with a kernel `K` of rings that sums to 1, and a growth curve `G` from −1 to 1. \
         The shapes are those of Chan's program, and Orbium's cells are his.",
    );
    api.declare("lenia(options)", "A field at step 0.", start);
    api.declare(
        "lenia.set(options)",
        "The same state and age, with these changes.",
        |lenia: Lenia, settings: Settings| {
            let lenia = lenia.with_rule(&settings.over(lenia.rule()))?;
            settings.cells.map_or(Ok(lenia.clone()), |cells| lenia.with_cells(&cells.0))
        },
    )
    .when_unused(Unused::Assign);
    api.declare("lenia.field()", "Its state, drawn in inferno from 0 to 1.", |lenia: Lenia| {
        lenia.field()
    });
    api.declare(
        "lenia.mass",
        "The mean of its field, its `[width, height]`, and parts of its rule.",
        |lenia: Lenia| lenia.field().mean(),
    );
    api.declare("lenia.size", "", |lenia: Lenia| sides(lenia.size()));
    api.declare("lenia.mu", "", |lenia: Lenia| lenia.rule().mu);
    api.declare("lenia.sigma", "", |lenia: Lenia| lenia.rule().sigma);
    api.declare("lenia.radius", "", |lenia: Lenia| lenia.rule().radius);
    api.declare(
        "lenia.kernel()",
        "The kernel's weights, as a field with its centre in the middle.",
        |lenia: Lenia| lenia.rule().kernel(),
    );
    api.declare(
        "lenia.shuffled(seed)",
        "The same values in a random order, within the smallest rectangle that holds them.",
        |lenia: Lenia, seed: Option<Seed>| lenia.shuffled(seed.unwrap_or_default().0),
    )
    .when_unused(Unused::Assign);
    api.declare(
        "lenia.run(count)",
        "Follows it for so many steps. The run is drawn as its last field, over a sparkline of its mass.",
        |lenia: Lenia, count: usize| Run::new(&lenia, count as u64),
    )
    .when_unused(Unused::Keep);
    api.declare("run.outcome", "`\"death\"` if the last mass is under 0.005, `\"saturation\"` if it is over 0.8, and else `\"bounded\"`.", |run: Run| run.outcome().name());
    api.declare("run.drift", "How far the centre of mass ended from where it began, counting laps of the torus, and that over the steps.", |run: Run| run.drift());
    api.declare("run.speed", "", |run: Run| run.drift() / run.steps.max(1) as f64);
    api.declare("run.end", "The last state and its mass, and the mass at the start, at every fourth step and at the end.", |run: Run| run.end);
    api.declare("run.mass", "", |run: Run| run.mass());
    api.declare("run.masses", "", |run: Run| run.masses);
    api.declare(
        "creatures(catalogue)",
        "The creatures of a catalogue, each as `#{ index, code, name }`.",
        |path: String| {
            let listed = |(index, (code, name)): (i64, (&str, &str))| {
                record(LISTING, [index.into(), code.into(), name.into()])
            };
            Catalogue::read(&path)
                .map(|catalogue| (0..).zip(catalogue.names()).map(listed).collect::<Vec<_>>())
        },
    )
    .with_keys(&LISTING);
    api.object::<Lenia>();
    api.object::<Run>();
}

fn start(Start { creature, catalogue, index, size, seed, settings }: Start) -> Outcome<Lenia> {
    one_of([("creature", creature.is_some()), ("index", index.is_some())])?;
    one_of([("cells", settings.cells.is_some()), ("seed", seed.is_some())])?;
    let is_orbium = |name: &str| {
        ["orbium", "orbium unicaudatus", "o2u"].contains(&&*name.trim().to_lowercase())
    };
    let found = match (catalogue, creature, index) {
        (Some(path), Some(name), _) => Catalogue::read(&path)?.named(&name)?,
        (Some(path), _, Some(index)) => Catalogue::read(&path)?.at(index)?,
        (Some(_), ..) => {
            return Err(Failure::about("catalogue", "needs a `creature` or an `index`"));
        }
        (None, name, None) if name.as_deref().is_none_or(is_orbium) => Creature::orbium(),
        _ => {
            let culprit = if index.is_some() { "index" } else { "creature" };
            return Err(Failure::about(culprit, "needs a `catalogue`; only Orbium is built in"));
        }
    };
    let creature = Creature { rule: settings.over(&found.rule), ..found };
    let size = size
        .or(settings.cells.as_ref().map(|cells| cells.0.size()))
        .map_or_else(|| creature.room(), Ok)?;
    Ok(match seed {
        Some(Seed(seed)) => Lenia::blot(&creature.rule, size, seed)?,
        None => Lenia::new(
            &creature.rule,
            &settings.cells.map_or(creature.cells, |cells| cells.0),
            size,
        )?,
    })
}

impl Settings {
    fn over(&self, base: &LeniaRule) -> LeniaRule {
        LeniaRule {
            radius: self.radius.unwrap_or(base.radius),
            t: self.t.unwrap_or(base.t),
            mu: self.mu.unwrap_or(base.mu),
            sigma: self.sigma.unwrap_or(base.sigma),
            shells: self.shells.as_ref().unwrap_or(&base.shells).clone(),
            core: self.kernel.unwrap_or(base.core),
            growth: self.growth.unwrap_or(base.growth),
        }
    }
}

arg!(Core, "text", [ImmutableString], |value| Ok(choose(
    "kernel",
    &String::take(value)?,
    Core::ALL
)?));
arg!(Growth, "text", [ImmutableString], |value| Ok(choose(
    "growth",
    &String::take(value)?,
    Growth::ALL
)?));

impl Object for Lenia {
    const NAME: &'static str = "Lenia";

    fn describe(&self) -> String {
        let LeniaRule { mu, sigma, radius, .. } = self.rule();
        format!(
            "Lenia(radius {radius}, mu {mu}, sigma {sigma}, {}, step {})",
            self.size(),
            self.steps()
        )
    }
}

impl Object for Run {
    const NAME: &'static str = "Run";

    fn describe(&self) -> String {
        format!(
            "Run({} after {} steps, mass {:.4}, drift {:.1})",
            self.outcome().name(),
            self.steps,
            self.mass(),
            self.drift()
        )
    }
}
