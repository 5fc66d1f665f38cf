//! An image.

use crate::fields::{Field, Scale};
use crate::rules::scalar::whole;
use crate::{Error, Result, Size};

pub type Rgb = [u8; 3];

/// The ground of boards and drawings, and what is drawn on it.
pub const DARK: Rgb = [16, 18, 27];
pub const LIGHT: Rgb = [244, 233, 205];

#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    pub size: Size,
    /// The extent of what it shows, in the model's own units.
    pub world: Size,
    pub pixels: Pixels,
    /// The colour scale in words, for the caption.
    pub legend: Option<String>,
}

/// Row by row.
#[derive(Debug, Clone, PartialEq)]
pub enum Pixels {
    /// At most 256 colours.
    Indexed { palette: Vec<Rgb>, indices: Vec<u8> },
    /// In memory each is red, green, blue and 255.
    Colors(Vec<u32>),
}

/// The last entry of a colour map's palette is kept for NaN.
pub(super) const SHADES: u8 = 255;

impl Picture {
    pub(crate) fn indexed(size: Size, palette: Vec<Rgb>, indices: Vec<u8>) -> Self {
        Self { size, world: size, pixels: Pixels::Indexed { palette, indices }, legend: None }
    }

    pub(crate) fn of_colors(size: Size, colors: Vec<u32>) -> Self {
        Self { size, world: size, pixels: Pixels::Colors(colors), legend: None }
    }

    /// Values off the scale take its end colours.
    pub(crate) fn of_field(field: &Field, scale: Scale) -> Result<Self> {
        let Scale { name, colors, low, high } = scale;
        if !(high - low).is_normal() || high < low {
            return Err(Error::new(
                "high",
                format!("must be finite and above `low`, but the range is {low} to {high}"),
            ));
        }
        let top = f32::from(SHADES - 1);
        let gain = top / (high - low);
        let shade = |value: f32| whole(((value - low) * gain).clamp(0.0, top)) as u8;
        let indices =
            field.values().iter().map(|&value| if value.is_nan() { SHADES } else { shade(value) });
        let subject = name.map(|name| format!("{name}: ")).unwrap_or_default();
        let legend = Some(format!("{subject}{}, {low} to {high}", colors.name()));
        Ok(Self {
            legend,
            ..Self::indexed(field.size(), colors.palette().into(), indices.collect())
        })
    }
}
