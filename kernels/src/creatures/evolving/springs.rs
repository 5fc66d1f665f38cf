//! A body's springs, solved together and implicitly, so that none is too stiff for a step.
//!
//! This is one exact iteration of XPBD (Macklin, Müller and Chentanez, 2016). Each impulse is equal and
//! opposite, so with no drag the centre of mass stays where it is.

use glam::{DMat2, DVec2};

use super::Body;

pub struct Springs {
    edges: Vec<[usize; 2]>,
    rests: Vec<f64>,
    pub masses: Vec<f64>,
    /// For each edge and each up to it that it meets: their place in the lower triangle, which end of each is shared, and both edges.
    meetings: Vec<(usize, [usize; 2], [usize; 2])>,
    /// Over the step squared.
    compliance: f64,
}

/// Room to work in.
#[derive(Default)]
pub struct Scratch {
    /// For each end of each edge: which way a push on the edge pushes it, and how far it then moves.
    pushes: Vec<[[DVec2; 2]; 2]>,
    impulses: Vec<f64>,
    factors: Vec<f64>,
}

impl Springs {
    pub fn new(body: &Body, dt: f64) -> Self {
        let rests: Vec<_> = body.edges.iter().map(|&edge| body.length(edge)).collect();
        let mut masses = vec![body.genes.base_mass; body.feet.len()];
        for (edge, rest) in body.edges.iter().zip(&rests) {
            edge.iter().for_each(|&end| masses[end] += 0.5 * body.genes.mass_per_length * rest);
        }
        let mut meetings = Vec::new();
        for (row, column) in
            (0..rests.len()).flat_map(|row| (0..=row).map(move |column| (row, column)))
        {
            let shared = [[0, 0], [0, 1], [1, 0], [1, 1]]
                .into_iter()
                .filter(|&[ours, theirs]| body.edges[row][ours] == body.edges[column][theirs]);
            meetings.extend(shared.map(|ends| (start(row) + column, ends, [row, column])));
        }
        Self {
            edges: body.edges.clone(),
            rests,
            meetings,
            masses,
            compliance: 1.0 / (1000.0 * body.genes.stiffness * dt * dt),
        }
    }

    /// Moves the points, each by its mobility times the impulse on it. Gives the mean and the greatest share by which an edge is then off its length.
    pub fn relax(
        &self,
        points: &mut [DVec2],
        mobilities: &[DMat2],
        Scratch { pushes, impulses, factors }: &mut Scratch,
    ) -> [f64; 2] {
        pushes.clear();
        factors.clear();
        impulses.clear();
        factors.resize(start(self.edges.len()), 0.0);
        for (&[a, b], rest) in self.edges.iter().zip(&self.rests) {
            let way = points[b] - points[a];
            let length = way.length().max(1e-9);
            let along = way * (1.0 / length);
            pushes.push([[-along, mobilities[a] * -along], [along, mobilities[b] * along]]);
            impulses.push(rest - length);
        }
        for &(place, [ours, theirs], [row, column]) in &self.meetings {
            factors[place] += pushes[row][ours][0].dot(pushes[column][theirs][1]);
        }
        // Cholesky's factors, with each diagonal inverted, and the forward substitution along with them.
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b);
        for row in 0..self.edges.len() {
            let (above, own) = factors.split_at_mut(start(row));
            for column in 0..row {
                let other = &above[start(column)..][..=column];
                own[column] = (own[column] - dot(&own[..column], other)) * other[column];
            }
            own[row] = 1.0 / (own[row] + self.compliance - dot(&own[..row], &own[..row])).sqrt();
            impulses[row] = (impulses[row] - dot(&own[..row], impulses)) * own[row];
        }
        for (row, &[a, b]) in self.edges.iter().enumerate().rev() {
            let own = &factors[start(row)..][..=row];
            let impulse = impulses[row] * own[row];
            impulses[..row]
                .iter_mut()
                .zip(own)
                .for_each(|(earlier, factor)| *earlier -= factor * impulse);
            points[a] += pushes[row][0][1] * impulse;
            points[b] += pushes[row][1][1] * impulse;
        }
        let strains = self
            .edges
            .iter()
            .zip(&self.rests)
            .map(|(&[a, b], rest)| (points[a].distance(points[b]) / rest - 1.0).abs());
        let [sum, peak] =
            strains.fold([0.0; 2], |[sum, peak], strain| [sum + strain, strain.max(peak)]);
        [sum / self.edges.len().max(1) as f64, peak]
    }
}

/// Of a row in a lower triangle.
fn start(row: usize) -> usize {
    row * (row + 1) / 2
}
