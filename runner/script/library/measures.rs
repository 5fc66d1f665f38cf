//! Measures of fields and of points.

use orbium_kernels::fields::Field;
use orbium_kernels::geometry::Point;
use orbium_kernels::measure::{self, Blob};
use rhai::Map;

use super::lines::{Place, Points};
use super::record;
use crate::script::declare::{Api, Count, Finite, options};
use crate::script::problem::Outcome;

options! {
    struct Threshold {
        /// Cells above this are inside a feature. By default Otsu's threshold, and then a field that spans less than 1/256 of
        /// its colour scale has no features.
        threshold: Finite,
    }
}

options! {
    pub struct Radii {
        /// The least radius. 5 by default.
        from: Finite,
        /// The greatest. By default three quarters of the way to the furthest point.
        to: Finite,
    }
}

options! {
    struct Fit {
        /// What the circles are drawn round. By default the mean of the points.
        centre: Place,
        ..radii: Radii
    }
}

const MORPHOLOGY: [&str; 5] = ["features", "coverage", "largest_share", "ratio", "threshold"];
const BLOB: [&str; 5] = ["area", "perimeter", "ratio", "x", "y"];
pub const DIMENSION: [&str; 2] = ["dimension", "r2"];

pub fn declare(api: &mut Api) {
    api.topic("Measures", "Numbers that say what a field or a set of points looks like. A field is taken to be a torus, unless the entry says otherwise.");
    api.declare(
        "field.morphology(options)",
        "The shapes in a field, as `#{ features, coverage, largest_share, ratio, threshold }`. A feature is an 8-connected region \
         of 4 cells or more, not joined across the edges. `coverage` is the share of cells in features, and `largest_share` the \
         share of those in the largest. `ratio` is the median of perimeter² / (4π · area): about 1 for discs, and more for stripes.",
        |field: Field, options: Threshold| {
            measure::morphology(&field, options.level()).map(|found| {
                let (features, threshold) = (found.features as i64, f64::from(found.threshold));
                record(MORPHOLOGY, [features.into(), found.coverage.into(), found.largest_share.into(), found.ratio.into(), threshold.into()])
            })
        },
    )
    .with_keys(&MORPHOLOGY);
    api.declare(
        "field.blobs(options)",
        "Each feature that `morphology` finds, as `#{ area, perimeter, ratio, x, y }`.",
        |field: Field, options: Threshold| {
            let described = |blob: &Blob| {
                record(
                    BLOB,
                    [
                        (blob.area as i64).into(),
                        blob.perimeter().into(),
                        blob.ratio().into(),
                        blob.centre()[0].into(),
                        blob.centre()[1].into(),
                    ],
                )
            };
            measure::blobs(&field, options.level())
                .map(|(blobs, _)| blobs.iter().map(described).collect::<Vec<_>>())
        },
    )
    .with_keys(&BLOB);
    api.declare(
        "field.correlation_length(limit)",
        "The distance at which the autocorrelation, over 24 directions, first falls to 1/e. Noise gives 0.63, and stripes about 0.27 of their \
         wavelength. It is `()` for an even field, or if that is past `limit`, which is half the longer side by default.",
        |field: Field, limit: Option<Count>| {
            measure::correlation_length(&field, limit.map_or(field.size().width().max(field.size().height()) / 2, |limit| limit.0))
        },
    );
    api.declare(
        "field.top_share(share)",
        "The share of the total that lies in the highest `share` of the cells. An even field gives `share`.",
        |field: Field, share: f64| measure::top_share(&field, share),
    );
    api.declare(
        "field.entropy()",
        "Shannon's entropy of the cells, in bits. Each different value is a state, so put a smooth field in bins first, as in `floor(16 * field)`.",
        |field: Field| measure::entropy(&field),
    );
    api.declare("field.centroid()", "The `[x, y]` of the centre of mass, which may lie across an edge, or `()` if there is no mass.", |field: Field| measure::centroid(&field));
    api.declare(
        "drift(from, to)",
        "The shortest `[dx, dy]` from one field's centroid to another's, or `()`.",
        |from: Field, to: Field| measure::drift(&from, &to),
    );
    api.declare(
        "dimension(points, options)",
        "The mass–radius dimension, as `#{ dimension, r2 }`: the slope of log count on log radius over 16 circles, and how straight that \
         line is. A circle with under 60 points in it is left out.",
        |Points(points), Fit { centre, radii }| {
            let centre = centre.map_or_else(|| points.iter().sum::<Point>() / points.len() as f64, |centre| centre.0);
            radii.fit(points.iter().map(|point| point.distance(centre)).collect())
        },
    )
    .with_keys(&DIMENSION);
    api.declare(
        "neighbour_distances(points)",
        "How far each point is from its nearest other, on the open plane.",
        |Points(points)| measure::neighbour_distances(&points, None),
    );
    api.declare(
        "polarization(velocities)",
        "The length of the mean direction: 1 if all agree.",
        |Points(velocities)| measure::polarization(&velocities),
    );
    api.declare(
        "random_polarization(count)",
        "What that is expected to be for so many independent headings in a plane: √π / 2√count.",
        |Count(count)| measure::random_polarization(count),
    );
}

impl Threshold {
    fn level(&self) -> Option<f32> {
        self.threshold.map(|threshold| threshold.0 as f32)
    }
}

impl Radii {
    pub fn fit(&self, distances: Vec<f64>) -> Outcome<Map> {
        let found = measure::dimension(
            distances,
            [self.from, self.to].map(|radius| radius.map(|radius| radius.0)),
        )?;
        Ok(record(DIMENSION, [found.dimension.into(), found.r_squared.into()]))
    }
}
