//! What a reader, a transcript or `--set` can change.

use indexmap::IndexMap;
use rhai::{Dynamic, Map};

use super::record;
use crate::events::{Control, Event, Value};
use crate::script::declare::{Api, Arg, Finite, Number, Text, options};
use crate::script::host;
use crate::script::problem::{Failure, Outcome};

const POINTER: &str = "pointer";
const POINTER_KEYS: [&str; 5] = ["x", "y", "pressed", "panel", "clicks"];

options! {
    struct SliderOptions {
        /// 0 by default.
        min: Finite,
        /// 1 by default.
        max: Finite,
        /// Where it starts. By default `min`.
        value: Finite,
        /// How finely it moves. If this is an integer and `min` is whole, the slider gives integers.
        step: Number,
    }
}

options! {
    struct ToggleOptions {
        /// Where it starts. By default off.
        value: bool,
    }
}

options! {
    struct ChoiceOptions {
        /// What there is to choose from: text or numbers.
        options: Vec<Dynamic>,
        /// Where it starts. By default the first.
        value: Text,
    }
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Inputs and live boxes",
        "An input gives its current value, and appears under its box. A change reaches a loop that reads it on the next frame, and \
         otherwise runs the box again. In an import, an input has its starting value.",
    );
    api.declare("slider(name, options)", "A number.", slider);
    api.declare("toggle(name, options)", "True or false.", |name, options: ToggleOptions| {
        toggle(name, options.value.unwrap_or(false))
    });
    api.declare("toggle(name, value)", "", toggle);
    api.declare("choice(name, options)", "One of several items.", choice);
    api.declare("choice(name, items)", "", |name, items: Vec<Dynamic>| {
        choice(name, ChoiceOptions { options: Some(items), value: None })
    });
    api.declare(
        "pointer()",
        "The pointer over the box's pictures, as `#{ x, y, pressed, panel, clicks }`. `x` and `y` are in the world's units, and `panel` counts from 0. \
         `clicks` goes up at each press, so a loop cannot miss one that is over within a frame.",
        pointer,
    )
    .with_keys(&POINTER_KEYS);
}

fn slider(
    Text(name): Text,
    SliderOptions { min, max, value, step }: SliderOptions,
) -> Outcome<Dynamic> {
    let (min, max) = (min.map_or(0.0, |min| min.0), max.map_or(1.0, |max| max.0));
    if min >= max || step.as_ref().is_some_and(|step| !(step.1 > 0.0 && step.1.is_finite())) {
        return Err(Failure::new("a slider needs `min` under `max`, and a `step` above 0")
            .blame(if min >= max { "max" } else { "step" }));
    }
    let start = value.map_or(min, |value| value.0);
    orbium_kernels::Error::unless_within("value", start, min, max)?;
    let whole = step.as_ref().is_some_and(|step| step.0.is_int()) && min.fract() == 0.0;
    let control = Control::Slider { min, max, step: step.map(|step| step.1) };
    let given = read(&name, control, Value::Float(start))?;
    match given
        .number()
        .filter(|number| (min..=max).contains(number) && (!whole || number.fract() == 0.0))
    {
        Some(number) => Ok(if whole { (number as i64).into() } else { number.into() }),
        None => Err(refusal(
            &name,
            &given,
            format!("a {}number from {min} to {max}", if whole { "whole " } else { "" }),
        )),
    }
}

fn toggle(Text(name): Text, start: bool) -> Outcome<bool> {
    match read(&name, Control::Toggle, Value::Bool(start))? {
        Value::Bool(on) => Ok(on),
        other => Err(refusal(&name, &other, "true or false".into())),
    }
}

fn choice(Text(name): Text, ChoiceOptions { options, value }: ChoiceOptions) -> Outcome<Dynamic> {
    let labelled = options
        .unwrap_or_default()
        .into_iter()
        .map(|item| Ok((Text::named("options", item.clone())?.0, item)));
    let items: IndexMap<String, Dynamic> = labelled.collect::<Outcome<_>>()?;
    let start = value
        .map(|value| value.0)
        .or_else(|| items.keys().next().cloned())
        .ok_or_else(|| Failure::new("a choice needs something to choose from"))?;
    let labels: Vec<_> = items.keys().cloned().collect();
    let given = read(&name, Control::Choice { options: labels.clone() }, Value::Text(start))?;
    items
        .get(&given.to_string())
        .cloned()
        .ok_or_else(|| refusal(&name, &given, format!("one of {}", labels.join(", "))))
}

fn pointer() -> Outcome<Map> {
    let given = read(POINTER, Control::Pointer, Value::Map(IndexMap::new()))?;
    let parse = || {
        let Value::Map(parts) = &given else { return None };
        let number = |key: &str| {
            parts.get(key).map_or(Some(0.0), Value::number).filter(|number| number.is_finite())
        };
        let Value::Bool(pressed) = parts.get("pressed").unwrap_or(&Value::Bool(false)) else {
            return None;
        };
        let values = [
            number("x")?.into(),
            number("y")?.into(),
            (*pressed).into(),
            (number("panel")? as i64).into(),
            (number("clicks")? as i64).into(),
        ];
        parts
            .keys()
            .all(|key| POINTER_KEYS.contains(&key.as_str()))
            .then(|| record(POINTER_KEYS, values))
    };
    parse().ok_or_else(|| {
        refusal(POINTER, &given, "a map of `x`, `y`, `pressed`, `panel` and `clicks`".into())
    })
}

/// Announces an input the first time that it is read.
fn read(name: &str, control: Control, start: Value) -> Outcome<Value> {
    if host::is_muted() {
        return Ok(start);
    }
    let (value, known) = host::with(|host| {
        host.live.reads.insert(name.into());
        let known = host.live.controls.insert(name.into(), std::mem::discriminant(&control));
        (host.live.inputs.get(name).cloned().unwrap_or(start), known)
    })?;
    match known {
        Some(kind) if kind != std::mem::discriminant(&control) => {
            Err(Failure::new(format!("two kinds of input are called `{name}`")).blame("name"))
        }
        Some(_) => Ok(value),
        None => host::emit(Event::Input { name: name.into(), control, value: value.clone() })
            .map(|()| value),
    }
}

fn refusal(name: &str, given: &Value, wanted: String) -> Failure {
    Failure::new(format!("the input `{name}` must be {wanted}, but is set to {given}"))
}
