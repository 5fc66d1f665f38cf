//! Crowds of moving things. Most are rules, recorded here once and run on either engine.

pub mod attractor;
pub mod boids;
mod built_in;
pub mod chemistry;
mod crowd;
pub mod fluid;
mod matter;
pub mod particle_lenia;
pub mod particle_life;
pub mod physarum;
pub mod primordial;
mod recipe;
pub mod rockets;
mod slime;
pub mod soft_bodies;

pub use built_in::{LOOK, Start};
pub use crowd::Crowd;
pub use recipe::Recipe;
pub use slime::{Slime, SlimeParams};
