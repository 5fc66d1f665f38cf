//! Things that grow by adding parts.

mod aggregation;
mod cluster;
mod colonization;
pub mod lsystem;

pub use cluster::{Cluster, Growing};
pub use colonization::{Colonization, ColonizationParams};
pub use lsystem::LSystem;
