//! Measures, checks and timings.

use std::time::Instant;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use crate::events::{Event, Fault, Value};
use crate::script::declare::{Api, Arg, Object, Text};
use crate::script::host;
use crate::script::problem::{Failure, Outcome, Problem};
use crate::script::unit::Unit;

pub fn declare(api: &mut Api) {
    api.topic("Output", "`print(x)` writes a line of text. A box's last value is shown too, unless a semicolon follows it.");
    api.declare(
        "measure(name, value)",
        "Shows a named value and returns it. Prose can quote it, and transcripts compare it. A box measures each name once.",
        measure,
    );
    api.declare(
        "check(claim, holds)",
        "Shows a claim as held or failed. A failed one fails a headless run.",
        check,
    );
    api.declare(
        "time(label, closure)",
        "Calls the closure, shows its wall time and returns its value. The script cannot read the time, and transcripts do not \
         compare it. A box that calls `time` runs alone.",
        |context: &NativeCallContext, Text(label), closure: FnPtr| -> Outcome<Dynamic> {
            let start = Instant::now();
            let value = closure.call_raw(context, None, [])?;
            host::emit(Event::Timing { label, seconds: start.elapsed().as_secs_f64() }).map(|()| value)
        },
    );
    let no_clock = || -> Outcome<()> {
        let hint = "to time some work, write `time(\"label\", || …)`";
        Err(Failure::new(
            "a box cannot read the clock or wait, since its result would change from run to run",
        )
        .hint(hint.to_owned()))
    };
    api.declare(
        "timestamp()",
        "Errors: a result never depends on the clock. `eval` is not available either.",
        no_clock,
    );
    api.declare("sleep(seconds)", "", move |_: f64| no_clock());
    api.object::<Problem>();
    api.object::<Fault>();
}

fn measure(Text(name): Text, value: Dynamic) -> Outcome<Dynamic> {
    let event = Event::Measure { name: name.clone(), value: Value::named("value", value.clone())? };
    if !host::is_muted() && !host::with(|host| host.measured.insert(name.clone()))? {
        let hint = "give each its own name, as in measure(`mass ${i}`, …), or measure one array";
        return Err(Failure::new(format!("`{name}` is measured twice"))
            .blame("name")
            .hint(hint.to_owned()));
    }
    host::emit(event).map(|()| value)
}

fn check(context: &NativeCallContext, Text(claim): Text, holds: bool) -> Outcome<()> {
    let unit = Unit::find("", context.call_source());
    let at =
        unit.map_or(Fault::of_box("", None).at, |unit| unit.source.place(context.call_position()));
    host::emit(Event::Check { claim, holds, at })
}

/// What `catch (error)` is given.
impl Object for Problem {
    const NAME: &'static str = "Problem";

    fn describe(&self) -> String {
        self.message.clone()
    }
}

impl Object for Fault {
    const NAME: &'static str = "Fault";

    fn describe(&self) -> String {
        self.message.clone()
    }
}
