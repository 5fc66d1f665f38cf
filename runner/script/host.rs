//! The run in progress on this thread: where its output goes, and how much of it there may be.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use super::Job;
use super::imports::Loaded;
use super::problem::{Failure, Outcome};
use crate::events::{Event, Fault, Value};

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
    sink: Box<dyn Fn(Event)>,
    events: usize,
    bytes: u64,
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
    static PRINT_REFUSED: Cell<bool> = const { Cell::new(false) };
}

pub fn run(job: Job, sink: Box<dyn Fn(Event)>, body: impl FnOnce() -> Option<Fault>) {
    let (loaded, measured) = Default::default();
    HOST.set(Some(Host {
        job,
        loaded,
        measured,
        just_measured: None,
        animating: false,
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

pub fn is_muted() -> bool {
    MODE.get() == Mode::Muted
}

/// `body` must not call back into the script.
pub fn with<T>(body: impl FnOnce(&mut Host) -> T) -> Outcome<T> {
    let shown = MODE.get() != Mode::Refused;
    HOST.with_borrow_mut(|host| host.as_mut().filter(|_| shown).map(body)).ok_or_else(refusal)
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
    Failure::new("a parallel call cannot print, measure, show or import")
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
