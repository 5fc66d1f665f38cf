//! Crowds and populations that look for something.

mod ant_colony;
mod cities;

pub use ant_colony::{AntColony, AntParams};
pub use cities::Cities;
