//! How far a crowd agrees on a direction.

use glam::DVec3;

use super::Tree;
use crate::Size;

/// The length of the mean heading: 1 if all agree. One that stands still adds nothing.
pub fn polarization(velocities: &[DVec3]) -> f64 {
    velocities.iter().map(|velocity| velocity.normalize_or_zero()).sum::<DVec3>().length()
        / velocities.len() as f64
}

/// What [`polarization`] is expected to be for many independent headings in a plane: √π / 2√N.
pub fn random_polarization(count: usize) -> f64 {
    (std::f64::consts::PI / count as f64).sqrt() / 2.0
}

/// The mean cosine between the headings of each two that are within `radius`. NaN if none are.
pub fn local_polarization(
    positions: &[DVec3],
    velocities: &[DVec3],
    radius: f64,
    torus: Option<Size>,
) -> f64 {
    let (tree, headings): (_, Vec<_>) = (
        Tree::new(positions),
        velocities.iter().map(|velocity| velocity.normalize_or_zero()).collect(),
    );
    let (mut total, mut pairs, mut found) = (0.0, 0usize, Vec::new());
    for (own, &position) in positions.iter().enumerate() {
        tree.search_round(position, torus, radius * radius, |other, _| {
            found.extend((other > own).then_some(other));
            radius * radius
        });
        // On a small torus one may be in reach both ways round.
        found.sort_unstable();
        found.dedup();
        pairs += found.len();
        total += found.drain(..).map(|other| headings[own].dot(headings[other])).sum::<f64>();
    }
    total / pairs as f64
}
