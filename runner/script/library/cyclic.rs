//! Cyclic automata.

use orbium_kernels::automata::{Cyclic, CyclicRule, Neighbourhood};
use orbium_kernels::{Simulation, Size};
use rhai::ImmutableString;

use super::fields::{Grid, sides};
use super::random::Seed;
use crate::script::declare::{Api, Object, Unused, arg, options};
use crate::script::problem::Outcome;

options! {
    struct Settings {
        /// `"labyrinth"` (the default, which is `"R1/T1/C14/NM"`), `"spirals"` (`"R2/T3/C6/NM"`), or any rule in that form: the radius,
        /// the threshold, the states, and `NM` for a square or `NN` for a diamond. With `/GH` after it, only state 0 waits.
        rule: CyclicRule,
        /// From 2 to 256. This and the next two override the rule.
        states: usize,
        /// How many neighbours must be in the next state.
        threshold: usize,
        /// From 1 to 32.
        radius: usize,
        /// The states, from 0. They are centred among 0s if `size` is larger.
        cells: Grid,
    }
}

options! {
    struct Start {
        /// 128 by default, or the size of `cells`.
        size: Size,
        /// Without `cells`, the states are `floor(states * uniform(seed, size))`. 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Cyclic automata", "The states form a ring. A cell of the torus moves on to the next when enough of its neighbours are there already.");
    api.declare("cyclic(options)", "A board at generation 0.", |Start { size, seed, settings }| {
        let rule = settings.over(CyclicRule::PRESETS[0].1);
        match settings.cells {
            Some(Grid(cells)) => Cyclic::new(rule, &cells.centred(size.unwrap_or(cells.size()))?),
            None => {
                Cyclic::soup(rule, size.map_or(Size::square(128), Ok)?, seed.unwrap_or_default().0)
            }
        }
    });
    api.declare("cyclic.set(options)", "The same board and age, with these changes.", set)
        .when_unused(Unused::Assign);
    api.declare("cyclic.field()", "The states as a field.", |sim: Cyclic| sim.states().field());
    api.declare(
        "cyclic.advancing()",
        "The share of the cells that will move on in the next step.",
        |sim: Cyclic| sim.advancing(),
    );
    api.declare(
        "cyclic.size",
        "Its `[width, height]`, its rule, and how many states that has.",
        |sim: Cyclic| sides(sim.states().size()),
    );
    api.declare("cyclic.rule", "", |sim: Cyclic| sim.rule().to_string());
    api.declare("cyclic.states", "", |sim: Cyclic| sim.rule().states);
    api.object::<Cyclic>();
}

fn set(sim: Cyclic, settings: Settings) -> Outcome<Cyclic> {
    let (rule, own) = (settings.over(sim.rule()), sim.states());
    let cells =
        settings.cells.map_or_else(|| own.field(), |Grid(cells)| cells.centred(own.size()))?;
    Ok(Cyclic::new(rule, &cells)?.at_age(sim.steps()))
}

impl Settings {
    fn over(&self, base: CyclicRule) -> CyclicRule {
        let rule = self.rule.unwrap_or(base);
        CyclicRule {
            neighbourhood: Neighbourhood {
                radius: self.radius.unwrap_or(rule.neighbourhood.radius),
                ..rule.neighbourhood
            },
            threshold: self.threshold.unwrap_or(rule.threshold),
            states: self.states.unwrap_or(rule.states),
            ..rule
        }
    }
}

arg!(
    CyclicRule,
    "text",
    [ImmutableString],
    |value| Ok(String::take(value)?.parse::<CyclicRule>()?)
);

impl Object for Cyclic {
    const NAME: &'static str = "Cyclic";

    fn describe(&self) -> String {
        format!("Cyclic({}, {}, generation {})", self.rule(), self.states().size(), self.steps())
    }
}
