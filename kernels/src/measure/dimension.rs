//! How the mass of a cluster grows with the distance from a point in it.

use crate::{Error, Result};

const RADII: usize = 16;
/// A circle with fewer points in it says more about chance than about the cluster.
const LEAST_COUNT: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dimension {
    pub dimension: f64,
    /// How straight the line is. A slope through a curve is not a dimension.
    pub r_squared: f64,
}

/// The slope of log N(r) on log r, at 16 radii spread evenly in the logarithm. Each point is given as
/// its distance. `radii` defaults to the span from 5 to three quarters of the furthest.
pub fn dimension(mut distances: Vec<f64>, radii: [Option<f64>; 2]) -> Result<Dimension> {
    distances.sort_by(f64::total_cmp);
    let (low, high) =
        (radii[0].unwrap_or(5.0), radii[1].unwrap_or(0.75 * distances.last().unwrap_or(&0.0)));
    Error::unless_within("from", low, f64::MIN_POSITIVE, f64::MAX)?;
    let sample = |index: usize| {
        let radius = low * libm::pow(high / low, index as f64 / (RADII - 1) as f64);
        let count = distances.partition_point(|&distance| distance <= radius);
        (high > low && count >= LEAST_COUNT).then(|| [libm::log(radius), libm::log(count as f64)])
    };
    let samples: Vec<_> = (0..RADII).filter_map(sample).collect();
    if samples.len() < 3 {
        let problem = format!(
            "are too few, or too near the centre, to fit a dimension between radii {low} and {high}"
        );
        return Err(Error::new("points", problem));
    }
    let means = [0, 1]
        .map(|axis| samples.iter().map(|sample| sample[axis]).sum::<f64>() / samples.len() as f64);
    let moment = |a: usize, b: usize| {
        samples.iter().map(|sample| (sample[a] - means[a]) * (sample[b] - means[b])).sum::<f64>()
    };
    let r_squared = if moment(1, 1) > 1e-20 {
        moment(0, 1) * moment(0, 1) / (moment(0, 0) * moment(1, 1))
    } else {
        1.0
    };
    Ok(Dimension { dimension: moment(0, 1) / moment(0, 0), r_squared })
}

/// The root of the mean squared distance from the points' own centre.
pub fn gyration(points: &[[f64; 2]]) -> f64 {
    let mean =
        |of: &dyn Fn(&[f64; 2]) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let [x, y] = [0, 1].map(|axis| mean(&|point| point[axis]));
    mean(&|point| (point[0] - x) * (point[0] - x) + (point[1] - y) * (point[1] - y)).sqrt()
}
