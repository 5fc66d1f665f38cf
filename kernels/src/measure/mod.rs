//! Numbers that say what a state looks like, or what a run did.

mod cycle;
mod dimension;
mod flock;
mod morphology;
mod nearest;
mod texture;
mod translation;

pub use cycle::{Cycle, cycle};
pub use dimension::{Dimension, dimension, gyration};
pub use flock::{local_polarization, polarization, random_polarization};
pub use morphology::{Blob, Morphology, blobs, morphology};
pub(crate) use nearest::Tree;
pub use nearest::neighbour_distances;
pub use texture::{centroid, correlation_length, drift, entropy, shortest_way, top_share};
pub use translation::translation;

/// The value below which `share` of the sorted, non-empty `values` lie, interpolated linearly.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    if below == above { below } else { below + place.fract() * (above - below) }
}
