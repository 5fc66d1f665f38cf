//! L-systems.

use orbium_kernels::Simulation;
use orbium_kernels::geometry::Style;
use orbium_kernels::growth::lsystem::{Grammar, LSystem, PRESETS, Turtle};
use rhai::{Array, ImmutableString, Map};

use super::random::Seed;
use crate::script::declare::{Api, Arg, Finite, Object, Text, Unused, arg, choose, options};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Settings {
        /// As in `"F -> F+F--F+F"`, with `;` or a new line between rules. In full, one is `A(x, y) : x > 1 -> F(x)[+A(x/2, y)] : 3`,
        /// with a condition before the arrow and a weight at the end. Where several fit, one is drawn by weight. An array of rules will
        /// do too, or a map from a symbol to its successor.
        rules: Rules,
        /// A map of numbers that `rules` may name.
        params: Map,
        /// Of a turn, in degrees. 90 by default.
        angle: Finite,
        /// The length of a step. 1 by default.
        step: Finite,
        /// The turtle's first heading, in degrees anticlockwise from the right. 90 by default, which is up.
        heading: Finite,
        /// Of the pen at the start, in pixels.
        width: Finite,
        /// The symbols that draw. `"FG"` by default.
        draw: String,
        /// Of the choices among rules. 1 by default.
        seed: Seed,
    }
}

options! {
    struct Start {
        /// An axiom, rules and turtle to start from: algae, koch, arrowhead, dragon, hilbert, tree, bush, plant (stochastic) or crown
        /// (parametric, in three dimensions). With no `rules` either, it is the plant.
        preset: String,
        /// The first word. `"F"` by default.
        axiom: String,
        ..settings: Settings
    }
}

pub fn declare(api: &mut Api) {
    api.topic(
        "L-systems",
        "A step rewrites every symbol of a word at once. A turtle draws the word: `f` moves without drawing, `+` and `-` turn left and right, \
         `&` and `^` pitch, `\\` and `/` roll, `|` turns round, `[` and `]` save and restore it, and `!` thins the pen. A number after a symbol, as \
         in `F(2)` or `+(30)`, is the steps, the angle or the width. Formulas have `+ - * / ^`, comparisons, `&` and `|`.",
    );
    api.declare("lsystem(options)", "The axiom, at generation 0.", start);
    api.declare(
        "lsystem.set(options)",
        "The same word and age, with these changes.",
        |system: LSystem, settings: Settings| {
            let mut changed =
                system.with_rules(settings.grammar(None)?, settings.seed.map(|seed| seed.0));
            changed.turtle = settings.over(system.turtle)?;
            Outcome::Ok(changed)
        },
    )
    .when_unused(Unused::Assign);
    api.declare(
        "lsystem.word",
        "The word as text, and how many symbols it has.",
        |system: LSystem| system.word().to_string(),
    );
    api.declare("lsystem.length", "", |system: LSystem| system.word().iter().len());
    api.declare(
        "lsystem.count(symbols)",
        "How many of its symbols are among these.",
        |system: LSystem, Text(symbols)| {
            system.word().iter().filter(|(symbol, _)| symbols.contains(*symbol)).count()
        },
    );
    api.declare(
        "lsystem.lines()",
        "What the turtle draws, in the order that it walks, from `(0, 0)`.",
        |system: LSystem| system.lines(),
    );
    api.object::<LSystem>();
}

fn start(Start { preset, axiom, settings }: Start) -> Outcome<LSystem> {
    let preset = preset
        .or(settings.rules.is_none().then(|| "plant".into()))
        .map(|name| choose("preset", &name, PRESETS))
        .transpose()?;
    let turtle = preset.map_or_else(Turtle::default, |(.., angle, draw)| Turtle {
        angle,
        draw: draw.into(),
        ..Turtle::default()
    });
    let grammar =
        settings.grammar(preset.map(|preset| preset.1))?.expect("there are rules or a preset");
    let axiom = axiom.as_deref().unwrap_or(preset.map_or("F", |preset| preset.0));
    Ok(LSystem::new(axiom, grammar, settings.over(turtle)?, settings.seed.unwrap_or_default().0)?)
}

impl Settings {
    fn grammar(&self, usual: Option<&str>) -> Outcome<Option<Grammar>> {
        let constant = |(name, value): (_, &rhai::Dynamic)| {
            Ok((ToString::to_string(name), Finite::named("params", value.clone())?.0))
        };
        let constants = self.params.iter().flatten().map(constant).collect::<Outcome<Vec<_>>>()?;
        match self.rules.as_ref().map(|rules| &*rules.0).or(usual) {
            None if self.params.is_some() => {
                Err(Failure::about("params", "are read with the `rules`, so give those too"))
            }
            text => Ok(text.map(|text| Grammar::new(text, constants)).transpose()?),
        }
    }

    fn over(&self, base: Turtle) -> Outcome<Turtle> {
        let or = |given: Option<Finite>, usual: f64| given.map_or(usual, |given| given.0);
        let turtle = Turtle {
            angle: or(self.angle, base.angle),
            step: or(self.step, base.step),
            heading: or(self.heading, base.heading),
            width: or(self.width, base.width.into()) as f32,
            draw: self.draw.clone().unwrap_or(base.draw),
        };
        Style { width: turtle.width, ..Style::default() }.check()?;
        Ok(turtle)
    }
}

struct Rules(String);

arg!(Rules, "text, an array of text, or a map of text", [ImmutableString, Array, Map], |value| {
    let texts = |value: rhai::Dynamic| {
        if value.is_array() {
            Vec::<String>::take(value)
        } else {
            String::take(value).map(|one| vec![one])
        }
    };
    let mut rules = Vec::new();
    match value.try_cast_result::<Map>() {
        Ok(map) => {
            for (symbol, successors) in map {
                rules.extend(
                    texts(successors)?
                        .into_iter()
                        .map(|successor| format!("{symbol} -> {successor}")),
                );
            }
        }
        Err(other) => rules = texts(other)?,
    }
    Ok(Rules(rules.join("\n")))
});

impl Object for LSystem {
    const NAME: &'static str = "LSystem";

    fn describe(&self) -> String {
        format!("LSystem(generation {}, {} symbols)", self.steps(), self.word().iter().len())
    }
}
