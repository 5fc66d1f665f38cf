//! Grids of real numbers, and the models that evolve them.

mod field;
mod gray_scott;

pub use field::{Field, Scale};
pub use gray_scott::{GrayScott, GrayScottParams, Patches};
