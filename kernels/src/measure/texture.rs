//! How a field on a torus is spread: where, how unevenly, and on what scale.

use std::f64::consts::{E, TAU};

use glam::DVec2;

use crate::fields::Field;
use crate::{Error, Result, Size};

const DIRECTIONS: usize = 24;

/// The share of the total that lies in the highest `share` of the cells. An even field gives `share`.
pub fn top_share(field: &Field, share: f64) -> Result<f64> {
    Error::unless_within("share", share, 0.0, 1.0)?;
    field.require("field", "finite, and 0 or more,", |value| (0.0..=f32::MAX).contains(&value))?;
    // Such floats sort as their bits do, but for −0.
    let mut values: Vec<_> = field.values().iter().map(|value| !value.abs().to_bits()).collect();
    let (cells, total) = (share * values.len() as f64, field.sum());
    if total == 0.0 || cells >= values.len() as f64 {
        return Ok(share);
    }
    // The sum is taken in the field's own order, since the selection may leave any.
    let least = f32::from_bits(!*values.select_nth_unstable(cells as usize).1);
    Ok((field.map(|value| (value - least).max(0.0)).sum() + cells * f64::from(least)) / total)
}

/// Shannon's entropy of the values, in bits. Each different value is a state.
pub fn entropy(field: &Field) -> Result<f64> {
    field.require("field", "a number", |value| !value.is_nan())?;
    let mut values: Vec<_> = field.values().iter().map(|value| (value + 0.0).to_bits()).collect();
    values.sort_unstable();
    let shares = values.chunk_by(|a, b| a == b).map(|run| run.len() as f64 / values.len() as f64);
    Ok(shares.fold(0.0, |sum, share| sum - share * libm::log2(share)))
}

/// The distance at which the autocorrelation first falls to 1/e, interpolated between whole lags.
/// Each lag is the mean of 24 directions, to the nearest cell. It is `None` for an even field, or one
/// that has not fallen so far by `most`.
pub fn correlation_length(field: &Field, most: usize) -> Result<Option<f64>> {
    field.require("field", "finite", f32::is_finite)?;
    let ([low, high], mean) = (field.range(), field.mean());
    if low >= high {
        return Ok(None);
    }
    let (width, height) = (field.size().flat().width(), field.size().flat().height());
    let centred =
        field.map(|value| ((f64::from(value) - mean) / (f64::from(high) - f64::from(low))) as f32);
    let centred = field.size().lay_flat(centred.values());
    let row = |y: usize| &centred[y % height * width..][..width];
    let product = |[dx, dy]: [usize; 2]| -> f64 {
        (0..height)
            .map(|y| dot(row(y), &row(y + dy)[dx..]) + dot(&row(y)[width - dx..], row(y + dy)))
            .sum()
    };
    let (variance, mut before) = (product([0, 0]), 1.0);
    for lag in 1..=most.min(width.max(height)) {
        let offset = |direction: usize| {
            let (sin, cos) = libm::sincos(TAU * direction as f64 / DIRECTIONS as f64);
            // Halves go up, however the sine was rounded.
            [(cos, width), (sin, height)].map(|(part, side)| {
                (part * lag as f64 + 0.500_000_001).floor().rem_euclid(side as f64) as usize
            })
        };
        let now =
            (0..DIRECTIONS).map(offset).map(product).sum::<f64>() / (DIRECTIONS as f64 * variance);
        if now <= 1.0 / E {
            return Ok(Some(lag as f64 - (1.0 / E - now) / (before - now)));
        }
        before = now;
    }
    Ok(None)
}

/// In eight interleaved parts, so that the order is fixed and still fast.
fn dot(a: &[f32], b: &[f32]) -> f64 {
    let (len, mut parts) = (a.len().min(b.len()), [0.0f64; 8]);
    let ((a, a_rest), (b, b_rest)) = (a[..len].as_chunks::<8>(), b[..len].as_chunks::<8>());
    let mut add = |a: &[f32], b: &[f32]| {
        parts.iter_mut().zip(a).zip(b).for_each(|((part, a), b)| *part += f64::from(a * b))
    };
    a.iter().zip(b).for_each(|(a, b)| add(a, b));
    add(a_rest, b_rest);
    parts.iter().sum()
}

/// The centre of mass, which may lie across an edge. A field with no mass has none.
pub fn centroid(field: &Field) -> Option<[f64; 2]> {
    let (width, mut rows) = (field.size().width(), Vec::new());
    let mut columns = vec![0.0; width];
    for row in field.values().chunks_exact(width.max(1)) {
        columns.iter_mut().zip(row).for_each(|(total, &value)| *total += f64::from(value));
        rows.push(row.iter().map(|&value| f64::from(value)).sum::<f64>());
    }
    let total: f64 = rows.iter().sum();
    (total > 0.0).then(|| {
        [columns, rows].map(|masses| {
            // The mean direction round the ring says where to cut it. From there it is a plain mean.
            let side = masses.len() as f64;
            let (turn, mut sum) = (libm::sincos(TAU / side), DVec2::ZERO);
            for mass in masses.iter().rev() {
                sum = sum.rotate(DVec2::new(turn.1, turn.0)) + DVec2::new(*mass, 0.0);
            }
            let near = libm::atan2(sum.y, sum.x) / TAU * side;
            let moment: f64 = (0..)
                .zip(&masses)
                .map(|(at, mass)| round_the_ring(f64::from(at) - near, side) * mass)
                .sum();
            (near + moment / total).rem_euclid(side) % side
        })
    })
}

/// The shortest way from one field's centroid to another's.
pub fn drift(from: &Field, to: &Field) -> Result<Option<[f64; 2]>> {
    from.same_size(to, "to")?;
    Ok(centroid(from).zip(centroid(to)).map(|(start, end)| shortest_way(start, end, from.size())))
}

/// From one point of a torus to another.
pub fn shortest_way(from: [f64; 2], to: [f64; 2], size: Size) -> [f64; 2] {
    [
        round_the_ring(to[0] - from[0], size.width() as f64),
        round_the_ring(to[1] - from[1], size.height() as f64),
    ]
}

fn round_the_ring(way: f64, side: f64) -> f64 {
    way - side * (way / side).round()
}
