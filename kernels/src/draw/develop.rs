//! From linear light to pixels.

use crate::rules::Expr;

/// The sRGB curve above its linear toe, as a polynomial in the square root. It is within a fifth of
/// one step in 255.
const CURVE: [f32; 6] = [-0.03832, 1.48291, -1.20153, 1.55841, -1.1384, 0.33703];

/// Krzysztof Narkowicz's fit (2016) to the ACES filmic curve, which rolls bright light off to white.
pub fn aces(light: Expr) -> Expr {
    light * light.fused(2.51, 0.03) / light.fused(light.fused(2.43, 0.59), 0.14)
}

/// Linear red, green and blue as three sRGB bytes in one number, which holds them exactly.
pub fn packed(color: [Expr; 3]) -> Expr {
    let [red, green, blue] = color.map(|light| {
        let light = light.clamp(0.0, 1.0);
        let curved = light.sqrt().polynomial(CURVE.into_iter().map(|term| term * 255.0));
        (light.lt(0.003_130_8).select(light * (12.92 * 255.0), curved) + 0.5).floor()
    });
    blue.fused(256.0, green).fused(256.0, red)
}

/// A packed colour as red, green, blue and full opacity, in that order in memory.
#[inline(always)]
pub fn pixel(packed: f32) -> u32 {
    (crate::rules::scalar::whole(packed) | 0xff00_0000).to_le()
}

/// An sRGB byte as linear light.
pub fn linear(byte: u8) -> f32 {
    let level = f32::from(byte) / 255.0;
    if level <= 0.04045 { level / 12.92 } else { libm::powf((level + 0.055) / 1.055, 2.4) }
}

/// The sRGB byte that is nearest to some linear light.
pub fn byte(light: f32) -> u8 {
    (0..255).find(|&byte| 2.0 * light < linear(byte) + linear(byte + 1)).unwrap_or(255)
}
