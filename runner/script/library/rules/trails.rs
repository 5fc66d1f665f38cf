//! `trail`, with no particles.

use orbium_kernels::Size;
use orbium_kernels::fields::trail::{self, Trail};
use orbium_kernels::rules::Parameter;

use super::making::{Fixed, Making};
use crate::script::declare::{Api, options};
use crate::script::problem::Failure;

options! {
    struct Alone {
        /// From 1, the default, to 4.
        channels: usize,
    }
}

impl Fixed for Alone {
    const PARAMETERS: &[&[Parameter]] = &[trail::PARAMETERS];
    const HAS_PARTICLES: bool = false;
}

pub fn declare(api: &mut Api) {
    api.declare(
        "trail(options)",
        "Marks that spread, drift and fade on a torus, 256 by default. Its channels are `a` to `d`, and `set` writes them. It has no \
         particles: for those, give `trail` to `particles`.",
        |making: Making<Alone>| {
            making.with(|start, own| match start.count {
                Some(_) => Err(Failure::about("count", "is for particles, and a trail alone has none")),
                None => Ok(Trail::alone(start.size.map_or(Size::square(256), Ok)?, own.channels.unwrap_or(1), start.engine)?),
            })
        },
    );
}
