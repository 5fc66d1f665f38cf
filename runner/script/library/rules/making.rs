//! The options that make a built-in system. Its parameters' docs come from the kernel's own list.

use orbium_kernels::Size;
use orbium_kernels::particles::Start;
use orbium_kernels::rules::{Parameter, System};
use rhai::Map;

use super::super::random::Seed;
use super::system::{self, Data, SetOptions};
use crate::script::declare::{Arg, OptionDoc, Options, options, options_arg};
use crate::script::device::{self, Device};
use crate::script::problem::Outcome;

options! {
    struct Common {
        /// How many particles.
        count: usize,
        /// The extent of the world.
        size: Size,
        /// Fixes the start, and every later draw. 1 by default.
        seed: Seed,
        /// `"cpu"`, `"gpu"` or `"auto"`, as for `grid`.
        device: Device,
    }
}

/// The options that are fixed when a model is made.
pub trait Fixed: Options + Default + 'static {
    const PARAMETERS: &[&[Parameter]];
    const HAS_PARTICLES: bool = true;
}

/// Declares such options, after the lists of parameters that the model has.
macro_rules! fixed {
    ($name:ident [$($parameters:expr),+] $keys:tt) => {
        $crate::script::declare::options! { struct $name $keys }

        impl $crate::script::library::rules::making::Fixed for $name {
            const PARAMETERS: &[&[orbium_kernels::rules::Parameter]] = &[$($parameters),+];
        }
    };
}
pub(super) use fixed;

/// What every model takes, then its own options, then whatever `set` takes.
#[derive(Default)]
pub struct Making<F>(Common, F, SetOptions);

impl<F> Making<F> {
    /// A parameter that the start depends on, if it is given as a number.
    pub fn number(&self, name: &str) -> Option<f32> {
        f64::take(self.2.parameter(name)?.clone()).ok().map(|number| number as f32)
    }

    pub fn with(self, make: impl FnOnce(Start, F) -> Outcome<System>) -> Outcome<System> {
        let Self(Common { count, size, seed, device }, fixed, changes) = self;
        let (count, engine) =
            (count.or(changes.positions().map(Data::rows)), device::engine(device, false)?);
        let start = Start {
            count,
            size,
            radius: changes.radius(),
            seed: seed.unwrap_or_default().0,
            engine: &engine,
        };
        system::set(make(start, fixed)?, changes)
    }
}

fn described(
    &Parameter { name, usual, bounds: [low, high], choices, row, doc }: &Parameter,
) -> OptionDoc {
    let range = match (low, high) {
        (_, ..1e6) => format!(" from {low} to {high}"),
        (0.0.., _) => format!(", {low} or more"),
        _ => String::new(),
    };
    let (expects, usual) = match usual {
        [at] if choices == ["false", "true"] => {
            ("true or false".into(), choices[*at as usize].into())
        }
        [at] if !choices.is_empty() => {
            (format!("one of `{choices:?}`"), format!("`{:?}`", choices[*at as usize]))
        }
        [] if row > 0 => (format!("arrays of {row} numbers"), String::new()),
        [] => (format!("numbers{range}"), String::new()),
        [one] => (format!("a number{range}"), one.to_string()),
        [one, _, _, ..] => (format!("one number or {}{range}", usual.len()), one.to_string()),
        pair => (format!("2 numbers{range}"), format!("`{pair:?}`")),
    };
    // A default that depends on the world is left to the doc, which says what it is "at first".
    let has_default = !usual.is_empty() && !doc.contains("at first");
    OptionDoc {
        name,
        expects,
        doc: if has_default { format!("{doc} {usual} by default.").into() } else { doc.into() },
    }
}

impl<F: Fixed> Options for Making<F> {
    fn docs() -> Vec<OptionDoc> {
        Common::docs()
            .into_iter()
            .filter(|option| F::HAS_PARTICLES || option.name != "count")
            .chain(F::docs())
            .chain(F::PARAMETERS.iter().copied().flatten().map(described))
            .collect()
    }

    fn extract(map: &mut Map) -> Outcome<Self> {
        Ok(Self(Common::extract(map)?, F::extract(map)?, SetOptions::extract(map)?))
    }
}

options_arg!(impl<F: Fixed> Making<F>);
