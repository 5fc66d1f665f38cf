//! `trail`, with no particles.

use orbium_kernels::Size;
use orbium_kernels::fields::trail::{self, Trail};

use super::making::{Making, fixed};
use crate::script::declare::Api;
use crate::script::problem::Failure;

fixed!(Alone [trail::PARAMETERS] {
    /// From 1, the default, to 4.
    channels: usize,
});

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
