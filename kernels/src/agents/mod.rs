//! Agents that each follow orders of their own, among walls, on a clock of 60 ticks a second.
//!
//! An order is a sum of steering terms (Reynolds, 1999). Whatever gives the orders lives elsewhere.

mod arena;
mod route;
mod steering;
mod walls;

pub use arena::{Agent, Arena, OnWall, TICKS_A_SECOND};
pub use steering::{Steering, Target, Term};
pub use walls::Walls;

pub type Point = glam::DVec2;
