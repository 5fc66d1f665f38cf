//! Named colour maps.

use super::Rgb;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ColorMap(usize);

/// Each of these is interpolated with plain arithmetic, so it is the same on every CPU.
const MAPS: [(&str, Option<colorous::Gradient>); 8] = [
    ("viridis", Some(colorous::VIRIDIS)),
    ("magma", Some(colorous::MAGMA)),
    ("inferno", Some(colorous::INFERNO)),
    ("plasma", Some(colorous::PLASMA)),
    ("cividis", Some(colorous::CIVIDIS)),
    ("turbo", Some(colorous::TURBO)),
    ("red-blue", Some(colorous::RED_BLUE)),
    ("gray", None),
];

impl ColorMap {
    pub const VIRIDIS: Self = Self(0);
    pub const MAGMA: Self = Self(1);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..MAPS.len()).map(Self)
    }

    pub fn name(self) -> &'static str {
        MAPS[self.0].0
    }

    /// The colour a `share` of the way along, from 0 to 1.
    pub fn color(self, share: f64) -> Rgb {
        match MAPS[self.0].1 {
            Some(gradient) => gradient.eval_continuous(share).into_array(),
            None => [(share * 255.0).round() as u8; 3],
        }
    }
}
