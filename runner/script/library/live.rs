//! `frame`: the picture of a live loop, and its clock.

use std::time::{Duration, Instant};

use rhai::{Dynamic, EvalAltResult, Position};

use super::figures::{self, Encoding};
use crate::events::{Event, Figure};
use crate::script::declare::{Api, Arg, Count, Finite, options};
use crate::script::host;
use crate::script::problem::{Failure, Outcome};

/// Frames that may be on their way to a reader. More would only be a queue.
const IN_FLIGHT: u64 = 2;
const FILMED_A_SECOND: f64 = 20.0;
/// How long the frame rate is measured over.
const WINDOW: Duration = Duration::from_millis(500);

options! {
    struct FrameOptions {
        /// Ticks a second, whatever the display. 60 by default.
        fps: Finite,
        /// Panels in a row, as for `montage`.
        columns: Count,
    }
}

pub fn declare(api: &mut Api) {
    api.declare(
        "frame(value, options)",
        "In a live box's loop: replaces the picture, and waits for the next tick. It takes whatever `show` draws. A measure taken \
         again in a later frame replaces the earlier one. Headless, nothing waits, and the box ends after its number of frames.",
        frame,
    );
}

fn frame(value: Dynamic, options: FrameOptions) -> Outcome<()> {
    let fps = options.fps.map_or(60.0, |fps| fps.0);
    orbium_kernels::Error::unless_within("fps", fps, 0.01, 1000.0)?;
    if !host::policy().live || host::is_muted() {
        let hint = "start the box with `:::live`, and do not import it; for a clip in a static box, use `animate`";
        return Err(Failure::new("`frame` is only for a live box's own code").hint(hint.to_owned()));
    }
    let film = host::with(|host| host.job.frames.filter(|_| host.job.films))?
        .filter(|_| !value.is::<figures::Figure>());
    if let Some(limit) = film {
        return filmed(value, options.columns, fps, limit);
    }
    let (count, limit, wanted) = host::with(|host| {
        let live = &mut host.live;
        live.frames += 1;
        live.pending = Some((value, options.columns));
        // What was read before the first frame may be only the loop's setting up.
        live.looped =
            std::mem::take(&mut live.reads).into_iter().filter(|_| live.frames > 1).collect();
        host.measured.clear();
        // A loop that is behind shows only every other frame, so that it can catch up.
        let behind =
            live.due.is_some_and(|due| Instant::now() > due) && live.last_shown + 1 == live.frames;
        (
            live.frames,
            host.job.frames,
            live.sent < host.remote.latest().taken + IN_FLIGHT && !behind,
        )
    })?;
    if count == 1 {
        host::emit(Event::Figure { figure: Figure::Live, caption: None, legend: Vec::new() })?;
    }
    if count == 1 || limit.map_or(wanted, |limit| count >= limit) {
        show_pending()?;
    }
    match limit {
        Some(limit) if count >= limit => Err(ended()),
        Some(_) => Ok(()),
        None => wait(Duration::from_secs_f64(1.0 / fps)),
    }
}

/// Adds to a clip of the loop, which keeps some of its frames and plays at its pace.
fn filmed(value: Dynamic, columns: Option<Count>, fps: f64, limit: u64) -> Outcome<()> {
    let count = host::with(|host| {
        host.measured.clear();
        host.live.frames += 1;
        host.live.frames
    })?;
    let stride = (fps / FILMED_A_SECOND).ceil() as u64;
    if (count - 1).is_multiple_of(stride) {
        let panels = figures::Panels::named("value", value)?;
        let (columns, (panels, legend)) = (panels.columns(columns), panels.encode(Encoding::Kept)?);
        if count == 1 {
            let figure = Figure::Clip {
                frames: limit.div_ceil(stride) as usize,
                seconds: limit as f64 / fps,
                columns,
            };
            host::emit(Event::Figure {
                figure,
                caption: Some("A recording of the live box.".into()),
                legend,
            })?;
        }
        host::emit(Event::Frame { step: count as usize - 1, panels })?;
    }
    if count < limit { Ok(()) } else { Err(ended()) }
}

fn ended() -> Failure {
    Box::new(EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE)).into()
}

/// Sends the latest frame, if that has not been done. Only now is it drawn.
pub fn show_pending() -> Outcome<()> {
    let (pending, is_watched) =
        host::with(|host| (host.live.pending.take(), host.job.frames.is_none()))?;
    let Some((value, columns)) = pending else { return Ok(()) };
    let (figure, legend) = figures::drawn(
        value,
        columns,
        if is_watched { Encoding::Fleeting } else { Encoding::Kept },
    )?;
    host::with(|host| {
        let live = &mut host.live;
        (live.sent, live.last_shown) = (live.sent + 1, live.frames);
        let (number, fps, reads, readings) =
            (live.sent, live.fps, live.looped.clone(), live.readings.values().cloned().collect());
        host.send(Event::Live { number, fps, figure, legend, readings, reads });
    })
}

/// A loop that falls a whole tick behind starts afresh from now, and does not rush to make it up.
fn wait(period: Duration) -> Outcome<()> {
    let now = Instant::now();
    let tick = host::with(|host| {
        let live = &mut host.live;
        let (since, frames) = *live.window.get_or_insert((now, live.frames));
        if now - since >= WINDOW {
            (live.fps, live.window) = (
                (live.frames - frames) as f64 / (now - since).as_secs_f64(),
                Some((now, live.frames)),
            );
        }
        let tick = live.due.filter(|&due| due + period > now).unwrap_or(now);
        live.due = Some(tick + period);
        tick
    })?;
    std::thread::sleep(tick.saturating_duration_since(now));
    host::with(|host| host.live.inputs = host.remote.latest().inputs)
}
