//! A program as a coroutine, which a script function can suspend from any depth.

#![allow(unsafe_code, reason = "script functions reach their coroutine through a thread-local")]

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use orbium_kernels::agents::Steering;
use orbium_kernels::memory::Claim;
use rhai::{Dynamic, EvalAltResult, Position};

use super::runner::{Runner, Stage};
use crate::script::problem::{Failure, Outcome};

/// A program may nest so many calls, which its stack has room for. Only what is touched takes memory.
pub const CALL_DEPTH: usize = 64;
const STACK_BYTES: usize = 1 << 20;
const USUALLY_TOUCHED: usize = 32 << 10;
/// Linux allows a process 65,530 mappings, and a stack is two.
const MAX_TASKS: usize = 30_000;
/// Rhai's operations from one wait to the next.
pub const FUEL: u64 = 2_000_000;

/// What a program does until it next runs, at a tick.
#[derive(Clone)]
pub struct Wait {
    pub steering: Arc<Steering>,
    pub until: u64,
}

/// The program that is running.
#[derive(Clone)]
pub struct Turn {
    pub stage: Rc<RefCell<Stage>>,
    pub agent: usize,
}

/// A coroutine is resumed with whether it is to go on.
type Suspender = Yielder<bool, Wait>;

thread_local! {
    static RUNNING: RefCell<Option<(Turn, NonNull<Suspender>)>> = const { RefCell::new(None) };
    static LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
    static TASKS: Cell<usize> = const { Cell::new(0) };
    /// Coroutines cannot leave their thread, so a world finds its own here.
    pub static RUNNERS: RefCell<Vec<Runner>> = const { RefCell::new(Vec::new()) };
}

pub struct Task {
    coroutine: Coroutine<bool, Wait, Outcome<()>>,
    /// There is none before it starts, or after it ends.
    pub wait: Option<Wait>,
    _stack: Claim,
}

impl Task {
    pub fn new(turn: Turn, body: impl FnOnce() -> Outcome<()> + 'static) -> Outcome<Self> {
        if TASKS.get() == MAX_TASKS {
            return Err(Failure::new(format!(
                "this is past the limit of {MAX_TASKS} programs and branches at once"
            )));
        }
        let claim = Claim::new("agents", USUALLY_TOUCHED)?;
        let stack = DefaultStack::new(STACK_BYTES)
            .map_err(|error| Failure::new(format!("a program's stack cannot be made: {error}")))?;
        let coroutine = Coroutine::with_stack(stack, |suspender: &Suspender, goes_on: bool| {
            RUNNING.set(Some((turn, suspender.into())));
            if goes_on { body() } else { Ok(()) }
        });
        TASKS.set(TASKS.get() + 1);
        Ok(Self { coroutine, wait: None, _stack: claim })
    }

    /// Runs it to its next wait, if it is due at this tick.
    pub fn poll(&mut self, tick: u64) -> Outcome<()> {
        if self.wait.as_ref().is_none_or(|wait| wait.until <= tick) {
            self.resume(true)
        } else {
            Ok(())
        }
    }

    fn resume(&mut self, goes_on: bool) -> Outcome<()> {
        if self.coroutine.done() {
            return Ok(());
        }
        let outer = RUNNING.take();
        let result = self.coroutine.resume(goes_on);
        RUNNING.set(outer);
        self.wait = None;
        match result {
            CoroutineResult::Yield(wait) => self.wait = Some(wait),
            CoroutineResult::Return(result) => result?,
        }
        Ok(())
    }
}

/// Its wait fails with an error that no script can catch. That is far quicker than unwinding it.
impl Drop for Task {
    fn drop(&mut self) {
        TASKS.set(TASKS.get() - 1);
        let _ = self.resume(false);
    }
}

pub fn turn() -> Outcome<Turn> {
    RUNNING
        .with_borrow(|running| running.as_ref().map(|(turn, _)| turn.clone()))
        .ok_or_else(not_in_a_program)
}

pub fn suspend(wait: Wait) -> Outcome<()> {
    let (turn, suspender) = RUNNING.take().ok_or_else(not_in_a_program)?;
    // SAFETY: `RUNNING` is set only by the coroutine that is running, to its own yielder, which lasts
    // as long as it does. `resume` puts back the outer one as soon as it stops.
    let goes_on = unsafe { suspender.as_ref() }.suspend(wait);
    RUNNING.set(Some((turn, suspender)));
    if goes_on {
        Ok(())
    } else {
        Err(Box::new(EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE)).into())
    }
}

pub fn refuel() {
    LEFT.set(FUEL);
}

/// Rhai calls this at each operation, and stops the script if it gives a value.
#[inline]
pub fn burn_fuel(_: u64) -> Option<Dynamic> {
    (LEFT.replace(LEFT.get().saturating_sub(1)) == 0).then_some(Dynamic::UNIT)
}

/// Runs code that is no part of whatever program this thread is in. The worlds that it steps lose their coroutines at its end.
pub fn outside_programs<T>(body: impl FnOnce() -> T) -> T {
    let (running, left, runners) = (RUNNING.take(), LEFT.replace(u64::MAX), RUNNERS.take());
    let result = body();
    drop(RUNNERS.replace(runners));
    RUNNING.set(running);
    LEFT.set(left);
    result
}

fn not_in_a_program() -> Failure {
    Failure::new("this is only for an agent's `program`, while its world steps")
        .hint("outside one, read an agent from `world.agents`".to_owned())
}
