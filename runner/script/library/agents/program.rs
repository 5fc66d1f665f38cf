//! The blocks that a program is built from.

use std::sync::Arc;

use orbium_kernels::Error;
use orbium_kernels::agents::{Steering, TICKS_A_SECOND};
use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::steering::Steer;
use super::task::{self, Task, Turn, Wait};
use crate::script::callback::Callback;
use crate::script::declare::{Api, Arg, Text, arg, options};
use crate::script::problem::Outcome;

options! {
    struct Pace {
        /// What a whole wish is, if that is under the agent's `max_speed`.
        speed: f64,
    }
}

options! {
    struct Patience {
        /// When to give up. By default never.
        max_seconds: f64,
        ..pace: Pace
    }
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Agents' programs",
        "These take time, so they go in a program, among Rhai's own `loop`, `for` and `if`. A program that goes 2,000,000 operations without one is an error, \
         as is one that nests 64 calls. In place of `steering`, a closure may give it afresh at each step.",
    );
    api.declare(
        "move_for(seconds, steering, options)",
        "Steers for a time, to the nearest step.",
        |context: &NativeCallContext, seconds: f64, order: Order, pace: Pace| {
            steer(context, None, order, ticks("seconds", seconds)?, pace).map(drop)
        },
    );
    api.declare(
        "move_until(condition, steering, options)",
        "Steers until a closure gives true, and says whether it did. It is asked before each step.",
        |context: &NativeCallContext, condition: FnPtr, order: Order, patience: Patience| {
            until(context, condition, order, patience)
        },
    );
    api.declare(
        "wait(seconds)",
        "As those, with no steering, so that the agent comes to rest.",
        |context: &NativeCallContext, seconds: f64| {
            steer(
                context,
                None,
                Order::Fixed(Arc::default()),
                ticks("seconds", seconds)?,
                Pace::default(),
            )
            .map(drop)
        },
    );
    api.declare(
        "wait_until(condition, options)",
        "",
        |context: &NativeCallContext, condition: FnPtr, patience: Patience| {
            until(context, condition, Order::Fixed(Arc::default()), patience)
        },
    );
    api.declare("phase(name, closure)", "Calls the closure, and gives its value. Meanwhile the agent's `phase` is this name, and its start is in `world.events`.", phase);
    api.declare(
        "parallel(closures)",
        "Runs several closures side by side, with their steering added up, until all have ended. `race` stops the rest when one ends, and gives its place.",
        |context: &NativeCallContext, branches: Vec<FnPtr>| fork(context, branches, false).map(drop),
    );
    api.declare("race(closures)", "", |context: &NativeCallContext, branches: Vec<FnPtr>| {
        fork(context, branches, true)
    });
}

enum Order {
    Fixed(Arc<Steering>),
    Computed(FnPtr),
}

arg!(Order, "steering, or a closure that gives it", [Steer, FnPtr], |value| {
    value
        .try_cast_result()
        .map(Order::Computed)
        .or_else(|value| Steer::take(value).map(|steer| Order::Fixed(steer.0)))
});

fn ticks(name: &'static str, seconds: f64) -> Outcome<u64> {
    Error::unless_within(name, seconds, 0.0, f64::INFINITY)?;
    // A wait that is not 0 is at least a step.
    Ok(((seconds * TICKS_A_SECOND).round() as u64).max((seconds > 0.0).into()))
}

fn now(turn: &Turn) -> u64 {
    turn.stage.borrow().arena.ticks()
}

fn until(
    context: &NativeCallContext,
    condition: FnPtr,
    order: Order,
    Patience { max_seconds, pace }: Patience,
) -> Outcome<bool> {
    steer(
        context,
        Some(condition),
        order,
        ticks("max_seconds", max_seconds.unwrap_or(f64::INFINITY))?,
        pace,
    )
}

/// Whether the condition came true. With nothing to ask at each step, the program sleeps to the end.
fn steer(
    context: &NativeCallContext,
    condition: Option<FnPtr>,
    order: Order,
    ticks: u64,
    Pace { speed }: Pace,
) -> Outcome<bool> {
    Error::unless_within("speed", speed.unwrap_or(0.0), 0.0, f64::INFINITY)?;
    let turn = task::turn()?;
    let paced = |steering: &Steering| {
        steering
            .terms
            .iter()
            .filter_map(|(term, _)| term.target())
            .try_for_each(|target| turn.stage.borrow().arena.check(target))?;
        Outcome::Ok(Arc::new(Steering { speed, terms: steering.terms.clone() }))
    };
    let order =
        if let Order::Fixed(steering) = order { Order::Fixed(paced(&steering)?) } else { order };
    let end = now(&turn).saturating_add(ticks);
    loop {
        if let Some(condition) = &condition
            && bool::named("condition", condition.call_raw(context, None, [])?.flatten())?
        {
            return Ok(true);
        }
        if now(&turn) == end {
            return Ok(false);
        }
        task::suspend(match &order {
            Order::Fixed(steering) => Wait {
                steering: steering.clone(),
                until: if condition.is_some() { 0 } else { end },
            },
            Order::Computed(closure) => Wait {
                steering: paced(
                    &Steer::named("steering", closure.call_raw(context, None, [])?.flatten())?.0,
                )?,
                until: 0,
            },
        })?;
    }
}

fn phase(context: &NativeCallContext, Text(name): Text, closure: FnPtr) -> Outcome<Dynamic> {
    let (Turn { stage, agent }, name) = (task::turn()?, Arc::<str>::from(name));
    stage.borrow_mut().begin(agent, name.clone());
    let result = closure.call_raw(context, None, []);
    // Branches may end their phases in any order.
    stage.borrow_mut().phases[agent].retain(|open| !Arc::ptr_eq(open, &name));
    Ok(result?)
}

/// The place of the first that ended.
fn fork(context: &NativeCallContext, branches: Vec<FnPtr>, races: bool) -> Outcome<Option<usize>> {
    let turn = task::turn()?;
    let start = |branch| {
        let branch = Callback::sharing(context, branch);
        Task::new(turn.clone(), move || branch.call_here())
    };
    let mut tasks = branches.into_iter().map(start).collect::<Outcome<Vec<_>>>()?;
    loop {
        for (place, task) in tasks.iter_mut().enumerate() {
            task.poll(now(&turn))?;
            if races && task.wait.is_none() {
                return Ok(Some(place));
            }
        }
        let both = |a: Wait, b: Wait| Wait {
            steering: Arc::new(a.steering.and(&b.steering)),
            until: a.until.min(b.until),
        };
        match tasks.iter().filter_map(|task| task.wait.clone()).reduce(both) {
            Some(wait) => task::suspend(wait)?,
            None => return Ok(None),
        }
    }
}
