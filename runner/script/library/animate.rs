//! Clips. Each frame is sent as soon as it is made, so the browser can start playing.

use orbium_kernels::draw::pace;
use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::figures::{Encoding, Figure, Panels};
use super::simulation::AnySimulation;
use crate::events::{self, Event};
use crate::script::declare::{Api, Arg, Count, Finite, options};
use crate::script::host;
use crate::script::problem::{Failure, Outcome};
use crate::script::progress::Progress;

const FRAMES_A_SECOND: f64 = 20.0;

options! {
    struct ClipOptions {
        /// How far the clip goes. 200 by default.
        steps: Count,
        /// How long it plays. 7 by default.
        seconds: Finite,
        /// Frames, counting the first and the last: 2 to 10,000. By default 20 a second. There is never more than one a step.
        frames: Count,
        /// How many times as many steps the last frame takes as the first. 1 by default. A process that starts fast and
        /// settles slowly wants more: at 40, the middle of 6000 steps is near step 800.
        ramp: Finite,
        /// Panels in a row, as for `montage`.
        columns: Count,
        /// `|state, count|` gives a later state. By default each simulation is stepped.
        step: FnPtr,
        /// `|state, n|` gives the panels at step `n`, as for `montage`. By default each simulation draws itself.
        view: FnPtr,
        /// A line under the clip.
        caption: String,
    }
}

pub fn declare(api: &mut Api) {
    api.declare(
        "animate(state, options)",
        "Shows a clip of a simulation, or of an array of them, each alone or as `[label, simulation]`. With `step` and `view`, \
         the state can be anything. With `view` alone there may be no state: pass `()`, or leave it out.",
        animate,
    );
    api.declare("animate(options)", "", |context: &NativeCallContext, Stateless(options)| {
        animate(context, Dynamic::UNIT, options)
    });
}

struct Stateless(ClipOptions);
crate::script::declare::arg!(Stateless, ClipOptions::expects(), [rhai::Map], |value| {
    ClipOptions::take(value).map(Stateless)
});

fn animate(context: &NativeCallContext, state: Dynamic, options: ClipOptions) -> Outcome<Figure> {
    if host::is_muted() {
        return Ok(Figure::default());
    }
    if host::with(|host| std::mem::replace(&mut host.animating, true))? {
        return Err(Failure::new("a clip cannot be started inside another"));
    }
    let recorded = record(context, state, options);
    host::with(|host| host.animating = false)?;
    recorded.map(|()| Figure::default())
}

fn record(context: &NativeCallContext, mut state: Dynamic, options: ClipOptions) -> Outcome<()> {
    let seconds = options.seconds.map_or(7.0, |seconds| seconds.0);
    orbium_kernels::Error::unless_within("seconds", seconds, 0.01, 3600.0)?;
    let frames = options
        .frames
        .map_or((seconds * FRAMES_A_SECOND).round().clamp(2.0, 10_000.0) as usize, |frames| {
            frames.0
        });
    let moments = pace(
        options.steps.map_or(200, |steps| steps.0),
        frames,
        options.ramp.map_or(1.0, |ramp| ramp.0),
    )?;
    let (mut reached, progress) = (0, Progress::new("frames", moments.len() as u64));
    for &step in &moments {
        let count = step - std::mem::replace(&mut reached, step);
        state = match &options.step {
            _ if count == 0 => state,
            Some(closure) => {
                later(closure.call_raw(context, None, [state, (count as i64).into()])?)?
            }
            None => advance(state, count as u64)?,
        };
        let panels = match &options.view {
            Some(closure) => Panels::named(
                "view",
                closure.call_raw(context, None, [state.clone(), (step as i64).into()])?,
            )?,
            None => Panels::named("state", state.clone())?,
        };
        let columns = panels.columns(options.columns);
        let (panels, legend) = panels.encode(Encoding::Kept)?;
        if step == 0 {
            let figure = events::Figure::Clip { frames: moments.len(), seconds, columns };
            host::emit(Event::Figure { figure, caption: options.caption.clone(), legend })?;
        }
        host::emit(Event::Frame { step, panels })?;
        progress.add(1);
    }
    Ok(())
}

fn later(state: Dynamic) -> Outcome<Dynamic> {
    if state.is_unit() {
        return Err(Failure::about("step", "must return the later state")
            .hint("write `|state, count| state.step(count)`".to_owned()));
    }
    Ok(state)
}

/// Steps every simulation in a value, and leaves the rest as it is.
fn advance(state: Dynamic, count: u64) -> Outcome<Dynamic> {
    if state.is_array() {
        return state
            .cast::<rhai::Array>()
            .into_iter()
            .map(|item| advance(item, count))
            .collect::<Outcome<_>>()
            .map(Dynamic::from_array);
    }
    if state.is_map() {
        let entries = state
            .cast::<rhai::Map>()
            .into_iter()
            .map(|(key, item)| Ok((key, advance(item, count)?)));
        return entries.collect::<Outcome<_>>().map(Dynamic::from_map);
    }
    AnySimulation::take(state.clone()).map_or(Ok(state), |simulation| simulation.step(count))
}
