//! Wolfram's elementary automata.

use orbium_kernels::automata::Elementary;
use orbium_kernels::fields::Field;
use orbium_kernels::{Simulation, Size};
use rhai::{Array, Dynamic, ImmutableString};

use super::fields::Grid;
use super::one_of;
use super::random::Seed;
use crate::script::declare::{Api, Count, Mismatch, Object, Unused, arg, options};
use crate::script::problem::Outcome;

options! {
    struct Settings {
        /// 30 by default.
        rule: Number,
        /// The row itself.
        cells: Row,
    }
}

options! {
    struct Start {
        /// Cells in the ring. 257 by default.
        size: Count,
        /// A cell is alive where `uniform(seed, [size, 1]) < density`. Without this or `cells`, only the middle one is.
        density: f64,
        /// 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Elementary automata",
        "A ring of cells. Each reads its left neighbour, itself and its right one as a number from 0 to 7, and takes that bit of \
         the rule. Its picture shows the generations to come, half as many as it has cells.",
    );
    api.declare("elementary(options)", "A row at generation 0.", start);
    api.declare(
        "elementary.set(options)",
        "The same row and age, with these changes.",
        |sim: Elementary, Settings { rule, cells }| {
            let cells = cells.map_or_else(|| sim.diagram(1)?.field(), |row| Ok(row.0))?;
            Elementary::new(rule.map_or(sim.rule(), |rule| rule.0), &cells)
                .map(|new| new.at_age(sim.steps()))
        },
    )
    .when_unused(Unused::Assign);
    api.declare(
        "elementary.field(generations)",
        "This generation, and with a count those that follow it, one to a row.",
        |sim: Elementary, generations: Option<Count>| {
            sim.diagram(generations.map_or(1, |count| count.0))?.field()
        },
    );
    api.declare(
        "elementary.population",
        "How many cells are alive, how many the ring has, and the rule's number.",
        |sim: Elementary| sim.population(),
    );
    api.declare("elementary.size", "", |sim: Elementary| {
        sim.diagram(1).map(|row| row.size().width())
    });
    api.declare("elementary.rule", "", |sim: Elementary| usize::from(sim.rule()));
    api.object::<Elementary>();
}

fn start(
    Start { size, density, seed, settings: Settings { rule, cells } }: Start,
) -> Outcome<Elementary> {
    one_of([("cells", cells.is_some()), ("density", density.is_some())])?;
    let given = cells.as_ref().map(|row| row.0.size().width());
    let size = Size::new(size.map(|size| size.0).or(given).unwrap_or(257), 1)?;
    let cells = match density {
        Some(density) => {
            orbium_kernels::Error::unless_within("density", density, 0.0, 1.0)?;
            Field::uniform(seed.unwrap_or_default().0, size)?
                .map(|draw| f32::from(f64::from(draw) < density))
        }
        None => cells
            .map_or_else(|| Field::filled(Size::row(1), 1.0), |row| Ok(row.0))?
            .centred(size)?,
    };
    Ok(Elementary::new(rule.map_or(30, |rule| rule.0), &cells)?)
}

struct Number(u8);
arg!(Number, "a whole number from 0 to 255", [i64, f64], |value| {
    u8::try_from(i64::take(value.clone())?).map(Number).map_err(|_| Mismatch::of(&value))
});

struct Row(Field);
arg!(
    Row,
    "an array of 0s and 1s, text such as \"..O.\", or a field of one row",
    [Array, ImmutableString, Field],
    |value| {
        let rows = if value.is::<Field>() { value } else { Dynamic::from_array(vec![value]) };
        Grid::take(rows).map(|grid| Row(grid.0))
    }
);

impl Object for Elementary {
    const NAME: &'static str = "Elementary";

    fn describe(&self) -> String {
        format!(
            "Elementary(rule {}, generation {}, {} alive)",
            self.rule(),
            self.steps(),
            self.population()
        )
    }
}
