//! `attractor_flow`.

use orbium_kernels::particles::attractor::{self, Orbit, SYSTEMS};
use orbium_kernels::particles::{LOOK, Start};
use orbium_kernels::rules::{Expr, System};
use rhai::{Array, FnPtr, NativeCallContext};

use super::super::one_of;
use super::making::{Making, fixed};
use super::traced::{Numbers, Operand, value};
use crate::script::declare::{Api, Arg, choose};
use crate::script::problem::{Failure, Outcome};

fixed!(Flow [LOOK] {
    /// `"lorenz"` (the default), `"rossler"`, `"aizawa"`, `"thomas"`, `"halvorsen"`, `"dadras"`, `"chen"` or `"four-wing"`.
    system: String,
    /// In place of `system`: `|p, k|` gives the velocity at the `vec3` `p`, where `k` is the array of constants. It is traced, like a rule.
    field: FnPtr,
    /// Those of the equations, in their usual order. `set` can change them, and keeps the framing.
    constants: Numbers,
    /// A point from which the flow comes to the attractor. The system's own, or `[0.1, 0, 0]`.
    from: Numbers,
    /// The longest time step that follows it well. The system's own, or 0.01.
    step: f64,
});

pub fn declare(api: &mut Api) {
    api.declare(
        "attractor_flow(options)",
        "Particles in the flow of a strange attractor: by default 100,000, in a picture of 720. It finds its own camera, colours and `dt`, and \
         `param` gives its `extent` and `centre_x` to `centre_z`. The channels are `x`, `y`, `z` and `speed`.",
        |context: &NativeCallContext, making: Making<Flow>| making.with(|start, own| flow(context, start, own)),
    );
}

fn flow(
    context: &NativeCallContext,
    start: Start,
    Flow { system, field, constants, from, step }: Flow,
) -> Outcome<System> {
    one_of([("system", system.is_some()), ("field", field.is_some())])?;
    let (usual, equations) = choose("system", system.as_deref().unwrap_or("lorenz"), SYSTEMS)?;
    let constants = match (constants, &field) {
        (Some(given), None) if given.values.len() != usual.constants.len() => {
            return Err(Failure::about(
                "constants",
                format!("must be {} numbers, such as {:?}", usual.constants.len(), usual.constants),
            ));
        }
        (Some(given), _) => given.values,
        (None, None) => usual.constants.into(),
        (None, Some(_)) => Vec::new(),
    };
    let from = from.map_or(Ok(usual.from), |from| from.three("from"))?;
    let velocity = |at: [Expr; 3], constants: &[Expr]| {
        let Some(field) = &field else { return Ok(equations(at, constants)) };
        let constants: Array = constants.iter().map(|&constant| value(&[constant])).collect();
        let given = Operand::named(
            "field",
            field.call_raw(context, None, [value(&at), constants.into()])?.flatten(),
        )?;
        <[Expr; 3]>::try_from(given.exprs())
            .map_err(|_| Failure::about("field", "must give a `vec3`"))
    };
    attractor::new(
        start,
        Orbit { constants: &constants, from, step: step.unwrap_or(usual.step) },
        &velocity,
    )
}
