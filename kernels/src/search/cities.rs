//! Cities and the distances between them.

use glam::DVec3;

use crate::random::SplitMix;
use crate::{Error, Result};

/// An iteration of the colony takes the cube of the count.
pub(super) const MAX_CITIES: usize = 2000;

#[derive(Debug, Clone, PartialEq)]
pub struct Cities {
    /// Where each is drawn.
    pub places: Vec<DVec3>,
    /// Row by row.
    distances: Vec<f64>,
}

impl Cities {
    /// With straight distances.
    pub fn new(places: Vec<DVec3>) -> Result<Self> {
        Self::measured(places.clone(), "cities", |from, to| places[from].distance(places[to]))
    }

    /// Anywhere in a rectangle from the origin.
    pub fn scattered(count: usize, sides: [f64; 2], seed: u64) -> Result<Self> {
        Error::unless_within("count", count, 2, MAX_CITIES)?;
        let mut random = SplitMix::new(seed);
        Self::new(
            (0..count)
                .map(|_| {
                    glam::DVec2::from(sides.map(|side| side * f64::from(random.unit()))).extend(0.0)
                })
                .collect(),
        )
    }

    /// The distance from a city to each.
    pub fn distances_from(&self, city: usize) -> &[f64] {
        &self.distances[city * self.places.len()..][..self.places.len()]
    }

    /// Of a tour, with the way home.
    pub fn length(&self, tour: &[usize]) -> f64 {
        legs(tour).map(|[from, to]| self.distances_from(from)[to]).sum()
    }

    pub(super) fn measured(
        places: Vec<DVec3>,
        parameter: &'static str,
        distance: impl Fn(usize, usize) -> f64,
    ) -> Result<Self> {
        let count = places.len();
        if !(2..=MAX_CITIES).contains(&count) {
            return Err(Error::new(
                parameter,
                format!("must have from 2 to {MAX_CITIES} cities, but has {count}"),
            ));
        }
        let distances: Vec<_> = (0..count * count)
            .map(|at| if at / count == at % count { 0.0 } else { distance(at / count, at % count) })
            .collect();
        match distances.iter().find(|distance| !(0.0..1e30).contains(*distance)) {
            Some(distance) => {
                Err(Error::new(parameter, format!("has two cities that are {distance} apart")))
            }
            None => Ok(Self { places, distances }),
        }
    }
}

/// Each city of a tour, and the next.
pub(super) fn legs(tour: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    tour.iter().zip(tour.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}
