//! Figures as files.

mod raster;

pub use raster::{distance, png};

use crate::events::Drawn;

/// The extension and the contents: a PNG (animated, for a clip), or JSON for a plot or table.
pub fn file(drawn: &Drawn) -> anyhow::Result<(&'static str, Vec<u8>)> {
    match drawn.panels() {
        Some(_) => Ok(("png", png(drawn)?)),
        None => Ok(("json", serde_json::to_vec_pretty(drawn.figure)?)),
    }
}
