//! Crowds and populations that look for something.
//!
//! One engine, [`Search`], breeds every kind of genome. A [`Problem`] is some [`Genes`] and an
//! [`Objective`].

mod ant_colony;
mod archive;
mod cities;
mod comparison;
mod engine;
pub mod genes;
mod method;
pub mod objectives;
mod problem;
mod tsplib;

pub use ant_colony::{AntColony, AntParams};
pub use archive::{Archive, Axis};
pub use cities::Cities;
pub use comparison::Comparison;
pub use engine::{Generation, Plan, Search};
pub use method::{Evolution, Method, Selection};
pub use problem::{Candidate, Genes, Objective, Problem, Score};
