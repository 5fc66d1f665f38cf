//! Flat creatures of points and springs, after Sims (1994) and Field.
//!
//! Every point is a foot that steps on its own cycle, and joints bend to cyclic curves. How a foot meets
//! its surroundings is a rule that the caller records. Here y runs up.

mod body;
mod creature;
mod genes;
mod habitat;
mod springs;
mod views;

pub use body::{Body, Foot, Joint, Physique};
pub use creature::{Creature, STEPS_A_CYCLE};
pub use genes::BodyGenes;
pub use habitat::{Conditions, Habitat};
