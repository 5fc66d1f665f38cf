//! Agents that each run a program of their own.

mod actor;
mod program;
mod runner;
mod steering;
mod task;
mod world;

use crate::script::declare::Api;
pub use task::{burn_fuel, outside_programs};
pub use world::World;

pub fn declare(api: &mut Api) {
    world::declare(api);
    program::declare(api);
    actor::declare(api);
    steering::declare(api);
}
