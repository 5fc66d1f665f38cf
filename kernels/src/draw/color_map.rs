//! Named colour maps.

use std::sync::OnceLock;

use super::picture::SHADES;
use super::{Rgb, linear};
use crate::rules::{Expr, Table};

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
    pub const INFERNO: Self = Self(2);
    pub const TURBO: Self = Self(5);
    pub const RED_BLUE: Self = Self(6);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..MAPS.len()).map(Self)
    }

    pub fn name(self) -> &'static str {
        MAPS[self.0].0
    }

    /// Its shades, and then magenta for NaN, which is on no map.
    pub(super) fn palette(self) -> &'static [Rgb] {
        static PALETTES: [OnceLock<Vec<Rgb>>; MAPS.len()] = [const { OnceLock::new() }; MAPS.len()];
        let shades = (0..SHADES).map(|shade| self.color(f64::from(shade) / f64::from(SHADES - 1)));
        PALETTES[self.0].get_or_init(|| shades.chain([[255, 0, 255]]).collect())
    }

    /// As [`Self::color`], inside a rule and in linear light.
    pub fn traced(self, share: Expr) -> [Expr; 3] {
        looked_up(&self.palette()[..SHADES.into()], share.fused(f32::from(SHADES - 1), 0.5))
    }

    /// The colour a `share` of the way along, from 0 to 1.
    pub fn color(self, share: f64) -> Rgb {
        match MAPS[self.0].1 {
            Some(gradient) => gradient.eval_continuous(share).into_array(),
            None => [(share * 255.0).round() as u8; 3],
        }
    }
}

/// For red, green and blue: the mean of a wave round the wheel, its height, and where it peaks.
const WHEEL: [[f32; 3]; 3] = [[135.0, 110.0, 0.0], [125.0, 95.0, 0.22], [140.0, 85.0, 0.55]];

/// A colour some `turns` of the way round a wheel whose ends meet.
pub fn hue(turns: f32) -> Rgb {
    WHEEL.map(|[mean, height, peak]| {
        (mean + height * libm::cosf(std::f32::consts::TAU * (turns - peak))) as u8
    })
}

/// As [`hue`], inside a rule and in linear light.
pub(crate) fn wheel(turns: Expr) -> [Expr; 3] {
    looked_up(&(0..256).map(|at| hue(at as f32 / 256.0)).collect::<Vec<_>>(), turns.fract() * 256.0)
}

/// A colour inside a rule, in linear light.
pub(crate) fn traced(color: Rgb) -> [Expr; 3] {
    color.map(|part| linear(part).into())
}

fn looked_up(shades: &[Rgb], index: Expr) -> [Expr; 3] {
    [0, 1, 2].map(|part| {
        Table::of(&shades.iter().map(|shade| linear(shade[part])).collect::<Vec<_>>()).entry(index)
    })
}
