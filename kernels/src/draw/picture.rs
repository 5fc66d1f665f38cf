//! An indexed image.

use crate::fields::{Field, Scale};
use crate::{Error, Result, Size};

pub type Rgb = [u8; 3];

#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    pub size: Size,
    /// At most 256 colours.
    pub palette: Vec<Rgb>,
    /// Row-major indices into the palette.
    pub pixels: Vec<u8>,
    /// The colour scale in words, for the caption.
    pub legend: Option<String>,
}

/// The last palette entry is kept for NaN, in a colour that is on no map.
const SHADES: u8 = 255;
const NAN_COLOR: Rgb = [255, 0, 255];

impl Picture {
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
        // Adding 2²³ leaves the rounded value in the low bits, which vectorises where a cast does not.
        let shade =
            |value: f32| (((value - low) * gain).clamp(0.0, top) + 8_388_608.0).to_bits() as u8;
        let palette = (0..SHADES).map(|shade| colors.color(f64::from(shade) / f64::from(top)));
        let subject = name.map(|name| format!("{name}: ")).unwrap_or_default();
        Ok(Self {
            size: field.size(),
            palette: palette.chain([NAN_COLOR]).collect(),
            pixels: field
                .values()
                .iter()
                .map(|&value| if value.is_nan() { SHADES } else { shade(value) })
                .collect(),
            legend: Some(format!("{subject}{}, {low} to {high}", colors.name())),
        })
    }
}
