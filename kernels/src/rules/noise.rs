//! Smooth noise, in any number of dimensions from 1 up.

use super::Expr;

/// Value noise: hashes at whole coordinates, blended smoothly. It is from 0 to 1.
pub fn value(point: &[Expr]) -> Expr {
    blend(point, 0.0.into(), None, &[])
}

/// Value noise that repeats after a whole number of units along each axis.
pub fn tiled(point: &[Expr], periods: &[Expr]) -> Expr {
    blend(point, 0.0.into(), None, periods)
}

/// Fractal noise: `octaves` of value noise, each twice as fine and half as strong. From 0 to 1.
pub fn fbm(point: &[Expr], octaves: u32) -> Expr {
    let layer = |octave: u32| {
        let zoom = (1u32 << octave) as f32;
        blend(
            &point.iter().map(|&axis| axis * zoom).collect::<Vec<_>>(),
            (octave as f32).into(),
            None,
            &[],
        ) / zoom
    };
    let total = 2.0 - 2.0 / (1u32 << octaves) as f32;
    (0..octaves).map(layer).fold(0.0.into(), |sum: Expr, layer| sum + layer) * (1.0 / total)
}

/// A swirling flow with no sources or sinks: the curl of value noise (Bridson, 2007). It has two
/// or three components, as `point` does.
pub fn curl(point: &[Expr]) -> Vec<Expr> {
    let slope =
        |potential: usize, axis: usize| blend(point, (potential as f32).into(), Some(axis), &[]);
    match point.len() {
        2 => vec![slope(0, 1), -slope(0, 0)],
        _ => (0..3)
            .map(|axis| {
                slope((axis + 2) % 3, (axis + 1) % 3) - slope((axis + 1) % 3, (axis + 2) % 3)
            })
            .collect(),
    }
}

/// The noise that `salt` picks, or its derivative along an axis.
fn blend(point: &[Expr], salt: Expr, derivative: Option<usize>, periods: &[Expr]) -> Expr {
    let (&axis, inner) = point.split_last().expect("a point has a coordinate");
    let (whole, t) = (axis.floor(), axis.fract());
    let repeated = |side: Expr| periods.get(inner.len()).map_or(side, |&period| side.wrap(period));
    let [low, high] = [whole, whole + 1.0].map(repeated).map(|side| match inner {
        [] => side.hash(salt),
        // A known salt only moves along the axis, which saves a hash.
        _ => blend(
            inner,
            if salt.known().is_some() { side + salt * 65_536.0 } else { side.hash(salt) },
            derivative,
            periods,
        ),
    });
    // The quintic ease has no jump in its first or second derivative, so the curl is smooth.
    if derivative == Some(inner.len()) {
        let bump = t * (1.0 - t);
        (high - low) * (bump * bump * 30.0)
    } else {
        (t * t * t * t.polynomial([10.0, -15.0, 6.0].into_iter())).mix(low, high)
    }
}
