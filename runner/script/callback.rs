//! Closures that are called on other threads, or after the call that was given them has returned.

#![allow(deprecated, reason = "Rhai marks a stored context as volatile, and its version is pinned")]

use std::sync::{Arc, Weak};

use rhai::{Array, Dynamic, Engine, FnPtr, Map, NativeCallContext, NativeCallContextStore};

use super::library::Generator;
use super::problem::{Failure, Outcome};
use super::{MAX_CALL_DEPTH, Policy, host, library, lints};

/// A closure can hold itself, by way of a variable that it captures.
const MAX_DEPTH: usize = 32;

/// It shares nothing with the script, so its result does not depend on when or where it is called.
#[derive(Clone)]
pub struct Callback {
    closure: FnPtr,
    context: Arc<NativeCallContextStore>,
    engine: Arc<Engine>,
    policy: Policy,
}

impl Callback {
    pub fn new(context: &NativeCallContext, closure: FnPtr) -> Outcome<Self> {
        Ok(Self::sharing(context, private_copy(&closure.into())?.cast()))
    }

    /// This one keeps its ties to what it captures, so it must stay on its thread.
    pub fn sharing(context: &NativeCallContext, closure: FnPtr) -> Self {
        let engine = context.tag().and_then(|tag| tag.read_lock::<Weak<Engine>>()?.upgrade());
        Self {
            closure,
            context: Arc::new(context.store_data()),
            engine: engine.expect("an engine's tag is itself"),
            policy: host::policy(),
        }
    }

    pub fn closure(&self) -> &FnPtr {
        &self.closure
    }

    pub fn call<const N: usize>(&self, arguments: [Dynamic; N]) -> Outcome<Dynamic> {
        isolated(self.policy, || {
            Ok(self
                .closure
                .call_raw(&self.context.create_context(&self.engine), None, arguments)?
                .flatten())
        })
    }

    /// As a part of the program that is running.
    pub fn call_here(&self) -> Outcome<()> {
        Ok(self.closure.call_raw(&self.context.create_context(&self.engine), None, []).map(drop)?)
    }

    /// For a caller that is [`isolated`] already, and has the stack for only so many nested calls.
    pub fn call_shallow(&self, argument: Dynamic, depth: usize) -> Outcome<()> {
        let mut context = (*self.context).clone();
        context.global.level = MAX_CALL_DEPTH - depth;
        Ok(self
            .closure
            .call_raw(&context.create_context(&self.engine), None, [argument])
            .map(drop)?)
    }
}

/// Runs script code that may produce no output.
pub fn isolated<T>(policy: Policy, body: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    host::in_parallel(policy, || {
        let result = library::outside_programs(body);
        host::refuse_prints().and(result)
    })
}

/// A copy that shares nothing. It refuses a closure whose change to a capture would be lost.
pub fn private_copy(value: &Dynamic) -> Outcome<Dynamic> {
    copy_within(value, MAX_DEPTH)
}

fn copy_within(value: &Dynamic, depth: usize) -> Outcome<Dynamic> {
    let (value, copy) = (value.flatten_clone(), |part: &Dynamic| copy_within(part, depth - 1));
    if depth == 0 {
        Err(Failure::new(format!(
            "a parallel call cannot copy a value that is nested more than {MAX_DEPTH} deep"
        )))
    } else if value.is::<Generator>() {
        let hint =
            "make one inside the closure, with a seed of its own, as in `|i| rng(i).float()`";
        Err(Failure::new("parallel calls cannot share a generator").hint(hint.to_owned()))
    } else if value.is_array() {
        value.cast::<Array>().iter().map(copy).collect::<Outcome<_>>().map(Dynamic::from_array)
    } else if value.is_map() {
        let entries = value.cast::<Map>().into_iter().map(|(key, part)| Ok((key, copy(&part)?)));
        entries.collect::<Outcome<_>>().map(Dynamic::from_map)
    } else if value.is_fnptr() {
        let mut closure = value.cast::<FnPtr>();
        if let Some(fault) = lints::changed_capture(&closure) {
            return Err(fault.into());
        }
        let captures = closure.iter_curry().map(copy).collect::<Outcome<Vec<_>>>()?;
        closure.set_curry(captures);
        Ok(closure.into())
    } else {
        Ok(value)
    }
}
