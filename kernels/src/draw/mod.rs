//! Pictures at a model's own resolution. Scaling and labels are left to whoever shows them.

mod camera;
mod canvas;
mod color_map;
pub(crate) mod develop;
mod pace;
mod picture;

pub use camera::Camera;
pub use canvas::{Canvas, Film, Lighting};
pub use color_map::ColorMap;
pub use develop::linear;
pub use pace::pace;
pub use picture::{Picture, Pixels, Rgb};
