//! Bodies that move: flat ones that are bred whole, and solid ones that grow from a cube.

pub mod evolving;
pub mod growing;
