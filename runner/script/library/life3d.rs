//! Life in three dimensions.

use orbium_kernels::Simulation;
use orbium_kernels::automata::{Edges, Life3d, Life3dRule};
use rhai::{Array, ImmutableString};

use super::fields::Grid;
use super::meshes::Surface;
use super::one_of;
use super::random::Seed;
use crate::script::declare::{Api, Count, Mismatch, Object, Unused, arg, options};
use crate::script::problem::Outcome;

options! {
    struct Settings {
        /// `"B4,5/S5-7"`, or survival, birth, states, and `M` for 26 neighbours or `N` for 6, as in `"4-7/6-8/10/M"`. Or one of
        /// clouds (the default), amoeba, pyroclastic and crystal.
        rule: Life3dRule,
        /// `"wall"` (the default) or `"wrap"`.
        edges: Edges,
        /// The states, as a field for each z. They set the size.
        cells: Vec<Grid>,
    }
}

options! {
    struct Start {
        /// 48 by default.
        size: Sides,
        /// The share of the cells in the ball that start alive. 0.55 by default.
        density: f64,
        /// The ball's diameter, over the shortest side. 0.7 by default; at 2, it fills a cube.
        ball: f64,
        /// 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Life in three dimensions", "A block of cells under a rule that counts live neighbours. Its picture is its `projection`.");
    api.declare("life3d(options)", "A block at generation 0.", start);
    api.declare("life3d.set(options)", "The same cells and age, with these changes.", set)
        .when_unused(Unused::Assign);
    api.declare(
        "life3d.population",
        "How many cells are not dead, its `[width, height, depth]`, and its rule.",
        |sim: Life3d| sim.population(),
    );
    api.declare("life3d.size", "", |sim: Life3d| sim.sides());
    api.declare("life3d.rule", "", |sim: Life3d| sim.rule().to_string());
    api.declare(
        "life3d.slice(z)",
        "The states at one depth, as a field.",
        |sim: Life3d, z: usize| sim.slice(z),
    );
    api.declare(
        "life3d.projection()",
        "Seen along z: how near the nearest cell is, from 1 at the front down to 0 for none.",
        |sim: Life3d| sim.projection(),
    );
    api.declare(
        "life3d.mesh(options)",
        "The surface of the cells that are not dead, each of which counts as 1.",
        |sim: Life3d, surface: Surface| surface.of(&sim.volume()?),
    );
    api.object::<Life3d>();
}

fn start(Start { size, density, ball, seed, settings }: Start) -> Outcome<Life3d> {
    for of_soup in
        [("size", size.is_some()), ("density", density.is_some()), ("ball", ball.is_some())]
    {
        one_of([("cells", settings.cells.is_some()), of_soup])?;
    }
    let (sides, soup) =
        (size.map_or([48; 3], |sides| sides.0), [density.unwrap_or(0.55), ball.unwrap_or(0.7)]);
    set(
        Life3d::soup("clouds".parse()?, sides, Edges::Wall, soup, seed.unwrap_or_default().0)?,
        settings,
    )
}

fn set(sim: Life3d, Settings { rule, edges, cells }: Settings) -> Outcome<Life3d> {
    let (rule, edges) = (rule.unwrap_or(sim.rule()), edges.unwrap_or(sim.edges()));
    let sim = match cells {
        Some(slices) => {
            sim.with_slices(&slices.into_iter().map(|slice| slice.0).collect::<Vec<_>>(), rule)?
        }
        None => sim,
    };
    Ok(sim.with_rule(rule, edges)?)
}

struct Sides([usize; 3]);
arg!(Sides, "a whole number above 0, or `[width, height, depth]`", [i64, f64, Array], |value| {
    let sides = if value.is_array() { Vec::take(value)? } else { vec![Count::take(value)?; 3] };
    let sides = <[Count; 3]>::try_from(sides)
        .map_err(|sides| Mismatch::Found(format!("is an array of {}", sides.len())))?;
    Ok(Sides(sides.map(|side| side.0)))
});

arg!(
    Life3dRule,
    "text",
    [ImmutableString],
    |value| Ok(String::take(value)?.parse::<Life3dRule>()?)
);

impl Object for Life3d {
    const NAME: &'static str = "Life3d";

    fn describe(&self) -> String {
        let [width, height, depth] = self.sides();
        format!(
            "Life3d({}, {width} × {height} × {depth}, generation {}, {} alive)",
            self.rule(),
            self.steps(),
            self.population()
        )
    }
}
