//! Pictures at a model's own resolution. Scaling and labels are left to whoever shows them.

mod color_map;
mod pace;
mod picture;

pub use color_map::ColorMap;
pub use pace::pace;
pub use picture::{Picture, Rgb};
