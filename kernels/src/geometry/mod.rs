//! Shapes that come out of models: lines, and meshes.

mod contours;
mod lines;
mod mesh;
mod svg;
mod volume;

pub use contours::contours;
pub use glam::DVec3 as Point;
pub use lines::{Lines, Polyline, Style, Window};
pub use mesh::{Mesh, Stage};
pub use volume::Volume;
