//! Creatures that start as one small cube and grow, as boxes in a rigid-body world.
//!
//! The genome has roles, which are kinds of part, and edges, which are rules. A rule sees only the part
//! that it fires on. Lengths are in metres, y is up, and there are 60 steps to a second.

mod development;
mod genes;
mod genome;
mod organism;
mod part;
mod physics;
mod scene;

pub use genes::GrowthGenes;
pub use genome::{Edge, Genome, Motion, Op, Role, When};
pub use organism::{Obstacle, Organism, Refusal, STEPS_A_SECOND, Setting};
pub use part::Part;
