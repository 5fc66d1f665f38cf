//! The run in progress on this thread: where its output goes, and how much of it there may be.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::Discriminant;
use std::time::Instant;

use indexmap::IndexMap;

use super::declare::Count;
use super::imports::Loaded;
use super::problem::{Failure, Outcome};
use super::progress::Bar;
use super::{Inputs, Job, Policy, Remote};
use crate::events::{Control, Event, Fault, Value};

/// Prints have a limit of their own, which drops lines instead of failing.
const MAX_EVENTS: usize = 20_000;
const MAX_BYTES: u64 = 256 << 20;

pub struct Host {
    pub job: Job,
    pub loaded: Loaded,
    pub measured: HashSet<String>,
    /// The value of the latest event, if that was a measure.
    pub just_measured: Option<Value>,
    pub animating: bool,
    pub bar: Option<Bar>,
    pub live: Live,
    pub remote: Remote,
    /// The last [`Event::Device`].
    pub device: Option<Event>,
    sink: Box<dyn Fn(Event)>,
    events: usize,
    bytes: u64,
}

/// Inputs, and the state of a live loop.
#[derive(Default)]
pub struct Live {
    /// They change only between frames.
    pub inputs: Inputs,
    pub controls: HashMap<String, Discriminant<Control>>,
    /// The inputs read since the last frame, and those read in the frame before.
    pub reads: BTreeSet<String>,
    pub looped: Vec<String>,
    pub frames: u64,
    /// How many frames have been sent, and which was the last.
    pub sent: u64,
    pub last_shown: u64,
    /// The latest frame and its columns, if it has not been sent.
    pub pending: Option<(rhai::Dynamic, Option<Count>)>,
    pub due: Option<Instant>,
    /// When the frame rate was last worked out, and the frame count then.
    pub window: Option<(Instant, u64)>,
    pub fps: f64,
    /// Measures and timings that have been taken again. They travel with the frames.
    pub readings: IndexMap<String, Event>,
    reported: HashSet<String>,
}

impl Live {
    /// Whether a loop has reported this before, so that it is not to be sent as a new event.
    fn repeats(&mut self, event: &Event) -> bool {
        let key = match event {
            Event::Measure { name, .. } => format!("measure {name}"),
            Event::Timing { label, .. } => format!("time {label}"),
            Event::Check { claim, holds, .. } => format!("{holds} {claim}"),
            _ => return false,
        };
        let repeats = !self.reported.insert(key.clone()) && self.frames > 0;
        if repeats && !matches!(event, Event::Check { .. }) {
            self.readings.insert(key, event.clone());
        }
        repeats
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Shown,
    /// While a module is being imported.
    Muted,
    /// In a parallel call, where the order of output would be left to chance.
    Refused,
}

thread_local! {
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
    static MODE: Cell<Mode> = const { Cell::new(Mode::Refused) };
    static POLICY: Cell<Policy> = Cell::default();
    static PRINT_REFUSED: Cell<bool> = const { Cell::new(false) };
}

pub fn run(
    job: Job,
    remote: Remote,
    sink: Box<dyn Fn(Event)>,
    body: impl FnOnce() -> Option<Fault>,
) {
    let (loaded, measured) = Default::default();
    let live = Live { inputs: remote.latest().inputs, ..Live::default() };
    POLICY.set(job.policy);
    HOST.set(Some(Host {
        job,
        loaded,
        measured,
        just_measured: None,
        animating: false,
        bar: None,
        live,
        remote,
        device: None,
        sink,
        events: 0,
        bytes: 0,
    }));
    let fault = in_mode(Mode::Shown, body);
    if let (Some(host), Some(fault)) = (HOST.take(), fault) {
        host.send(Event::Error(fault));
    }
}

pub fn in_mode<T>(mode: Mode, body: impl FnOnce() -> T) -> T {
    let outer = MODE.replace(mode);
    let result = body();
    MODE.set(outer);
    result
}

/// For one call of a parallel map, on any thread.
pub fn in_parallel<T>(policy: Policy, body: impl FnOnce() -> T) -> T {
    let outer = POLICY.replace(policy);
    let result = in_mode(Mode::Refused, body);
    POLICY.set(outer);
    result
}

pub fn policy() -> Policy {
    POLICY.get()
}

pub fn is_muted() -> bool {
    MODE.get() == Mode::Muted
}

/// `body` must not call back into the script.
pub fn with<T>(body: impl FnOnce(&mut Host) -> T) -> Outcome<T> {
    let shown = MODE.get() != Mode::Refused;
    HOST.with_borrow_mut(|host| host.as_mut().filter(|_| shown).map(body)).ok_or_else(refusal)
}

/// Whatever the mode, but only on the thread that the script started on.
pub fn on_own_thread(body: impl FnOnce(&mut Host)) {
    HOST.with_borrow_mut(|host| host.as_mut().map(body));
}

/// For reading what the run has loaded, whatever the mode.
pub fn loaded<T>(body: impl FnOnce(&Loaded) -> T) -> Option<T> {
    HOST.with_borrow(|host| host.as_ref().map(|host| body(&host.loaded)))
}

pub fn emit(event: Event) -> Outcome<()> {
    if is_muted() {
        return Ok(());
    }
    with(|host| {
        if host.live.repeats(&event) {
            return Ok(());
        }
        host.events += 1;
        host.bytes += encoded_size(&event);
        let limit = match (host.events, host.bytes) {
            (events, _) if events > MAX_EVENTS => {
                format!("{MAX_EVENTS} measures, checks, figures and frames")
            }
            (_, bytes) if bytes > MAX_BYTES => format!("{} MiB of output", MAX_BYTES >> 20),
            _ => {
                host.just_measured = if let Event::Measure { value, .. } = &event {
                    Some(value.clone())
                } else {
                    None
                };
                host.send(event);
                return Ok(());
            }
        };
        Err(Failure::new(format!("this box is past the limit of {limit}")))
    })?
}

/// Rhai's `print` cannot fail, so a refusal waits for [`refuse_prints`].
pub fn print(text: &str) {
    if !is_muted() && with(|host| host.send(Event::Print { text: text.into() })).is_err() {
        PRINT_REFUSED.set(true);
    }
}

pub fn refuse_prints() -> Outcome<()> {
    if PRINT_REFUSED.take() { Err(refusal()) } else { Ok(()) }
}

impl Host {
    pub fn send(&self, event: Event) {
        (self.sink)(event);
    }
}

fn refusal() -> Failure {
    Failure::new("a parallel call cannot print, measure, show, import or read a file, and nor can an agent's program")
        .hint("return the value from the closure, and report it afterwards".to_owned())
}

fn encoded_size(event: &Event) -> u64 {
    struct Counter(u64);
    impl std::io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0 += bytes.len() as u64;
            Ok(bytes.len())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    rmp_serde::encode::write(&mut counter, event).map_or(u64::MAX / 2, |()| counter.0)
}
