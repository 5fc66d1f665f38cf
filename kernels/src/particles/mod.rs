//! Crowds of moving things. Most are rules, recorded here once and run on either engine.

pub mod boids;
mod built_in;
mod crowd;
mod physarum;

pub use built_in::{Parameter, Start};
pub use crowd::Crowd;
pub use physarum::{Physarum, PhysarumParams};
