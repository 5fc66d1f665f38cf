//! Pictures at a model's own resolution. Scaling and labels are left to whoever shows them.

mod camera;
mod canvas;
mod color_map;
pub(crate) mod develop;
mod pace;
mod picture;
pub(crate) mod shading;
pub mod strokes;
mod viewpoint;

pub use camera::Camera;
pub use canvas::{Canvas, Film, Lighting};
pub use color_map::{ColorMap, hue};
pub(crate) use color_map::{traced, wheel};
pub use develop::{byte, linear};
pub use pace::pace;
pub use picture::{DARK, LIGHT, Picture, Pixels, Rgb};
pub use viewpoint::Viewpoint;
