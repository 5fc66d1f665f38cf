//! Grids of real numbers, and the models that evolve them.

mod convolution;
mod diffusion;
mod fft;
mod field;
mod gierer_meinhardt;
mod gray_scott;
pub mod lenia;
mod reacting;
pub mod trail;

pub use diffusion::{Diffusion, DiffusionParams};
pub use field::{Field, Scale};
pub use gierer_meinhardt::{GiererMeinhardt, GiererMeinhardtParams};
pub use gray_scott::{GrayScott, GrayScottParams, Patches};
pub use lenia::Lenia;
pub use reacting::{Chemistry, Reacting};
