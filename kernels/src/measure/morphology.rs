//! The shapes in a field: what tells spots from stripes when their histograms are alike.

use std::f64::consts::PI;

use super::quantile;
use crate::Result;
use crate::fields::Field;

/// Smaller features are noise.
const LEAST_AREA: usize = 4;
const BINS: usize = 256;

/// Features are 8-connected regions above the threshold. They are not joined across the edges.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Morphology {
    pub features: usize,
    /// The share of all cells that lie in a feature.
    pub coverage: f64,
    /// The share of the covered cells that lie in the largest feature.
    pub largest_share: f64,
    /// The median of perimeter² / (4π · area): near 1 for discs, and more for thin shapes.
    pub ratio: f64,
    pub threshold: f32,
}

/// With no `threshold`, Otsu's is used. A field that spans less than one step of its colour scale
/// is flat, and has no features.
pub fn morphology(field: &Field, threshold: Option<f32>) -> Result<Morphology> {
    let (features, threshold) = blobs(field, threshold)?;
    let areas = features.iter().map(|feature| feature.area);
    let Some(largest) = areas.clone().max() else {
        return Ok(Morphology { threshold, ..Default::default() });
    };
    let covered = areas.sum::<usize>() as f64;
    let mut ratios: Vec<f64> = features.iter().map(Blob::ratio).collect();
    ratios.sort_by(f64::total_cmp);
    Ok(Morphology {
        features: features.len(),
        coverage: covered / field.size().cells() as f64,
        largest_share: largest as f64 / covered,
        ratio: quantile(&ratios, 0.5),
        threshold,
    })
}

/// One feature.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Blob {
    pub area: usize,
    exposed_edges: usize,
    /// The sums of its cells' columns and rows.
    moments: [usize; 2],
}

impl Blob {
    /// A staircase is 4/π times as long as the curve that it follows, averaged over directions.
    pub fn perimeter(&self) -> f64 {
        PI / 4.0 * self.exposed_edges as f64
    }

    pub fn ratio(&self) -> f64 {
        self.perimeter() * self.perimeter() / (4.0 * PI * self.area as f64)
    }

    pub fn centre(&self) -> [f64; 2] {
        self.moments.map(|moment| moment as f64 / self.area as f64)
    }
}

/// The features in order of their first cells, and the threshold, as for [`morphology`].
pub fn blobs(field: &Field, threshold: Option<f32>) -> Result<(Vec<Blob>, f32)> {
    field.require("field", "finite", f32::is_finite)?;
    let threshold = threshold.unwrap_or_else(|| otsu(field));
    Ok((features(field, threshold), threshold))
}

fn features(field: &Field, threshold: f32) -> Vec<Blob> {
    #[derive(Clone, Copy, PartialEq)]
    enum Cell {
        Outside,
        Unseen,
        Seen,
    }
    // A border of outside cells spares every bounds test.
    let (width, row) = (field.size().width(), field.size().width() + 2);
    let mut cells = vec![Cell::Outside; row * (field.size().height() + 2)];
    for (marks, values) in cells[row + 1..].chunks_mut(row).zip(field.values().chunks(width.max(1)))
    {
        marks
            .iter_mut()
            .zip(values)
            .filter(|(_, value)| **value > threshold)
            .for_each(|(mark, _)| *mark = Cell::Unseen);
    }
    let (mut features, mut stack) = (Vec::new(), Vec::new());
    for start in 0..cells.len() {
        if cells[start] != Cell::Unseen {
            continue;
        }
        let mut feature = Blob::default();
        cells[start] = Cell::Seen;
        stack.push(start);
        while let Some(at) = stack.pop() {
            let sides = [at - 1, at + 1, at - row, at + row];
            feature.area += 1;
            feature.moments =
                [feature.moments[0] + at % row - 1, feature.moments[1] + at / row - 1];
            feature.exposed_edges +=
                sides.iter().filter(|&&side| cells[side] == Cell::Outside).count();
            for next in
                sides.into_iter().chain([at - row - 1, at - row + 1, at + row - 1, at + row + 1])
            {
                if cells[next] == Cell::Unseen {
                    cells[next] = Cell::Seen;
                    stack.push(next);
                }
            }
        }
        if feature.area >= LEAST_AREA {
            features.push(feature);
        }
    }
    features
}

/// The threshold with the greatest variance between the two classes (Otsu, 1979).
fn otsu(field: &Field) -> f32 {
    let ([low, high], scale) = (field.range(), field.scale());
    if high - low < (scale.high - scale.low) / BINS as f32 {
        return high;
    }
    let mut counts = [0.0; BINS];
    for value in field.values() {
        counts[(((value - low) / (high - low) * BINS as f32) as usize).min(BINS - 1)] += 1.0;
    }
    let total = field.size().cells() as f64;
    let moment: f64 = counts.iter().enumerate().map(|(bin, count)| bin as f64 * count).sum();
    let (mut below, mut below_moment, mut best) = (0.0, 0.0, (0.0, 0));
    for (bin, count) in counts.iter().enumerate().take(BINS - 1) {
        below += count;
        below_moment += bin as f64 * count;
        let gap = below_moment / below - (moment - below_moment) / (total - below);
        let variance = below * (total - below) * gap * gap;
        if variance > best.0 {
            best = (variance, bin);
        }
    }
    low + (high - low) * (best.1 + 1) as f32 / BINS as f32
}
