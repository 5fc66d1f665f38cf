//! The Ant System (Dorigo, Maniezzo and Colorni, 1996): short tours of some cities, by trails.
//!
//! In each step, every ant walks a tour. It picks each next city with a chance in proportion to
//! `trail^alpha / distance^beta`. Then the trails evaporate, and each ant lays 1/length on its tour.
//! The best tour so far gets `elitism` ants' worth more.

use std::sync::Arc;

use rayon::prelude::*;

use super::Cities;
use super::cities::legs;
use crate::draw::Picture;
use crate::geometry::{Lines, Polyline, Style};
use crate::random::SplitMix;
use crate::{Error, Result, Simulation};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AntParams {
    /// One for each city, if it is left out.
    pub ants: Option<usize>,
    pub alpha: f64,
    pub beta: f64,
    pub evaporation: f64,
    pub elitism: f64,
}

impl Default for AntParams {
    fn default() -> Self {
        Self { ants: None, alpha: 1.0, beta: 4.0, evaporation: 0.5, elitism: 0.0 }
    }
}

#[derive(Clone)]
pub struct AntColony {
    params: AntParams,
    cities: Arc<Cities>,
    seed: u64,
    /// Row by row, in units of what one ant lays on the tour that goes to the nearest city each time.
    trails: Arc<Vec<f64>>,
    greedy_length: f64,
    /// There is none before the first step.
    best: Option<(f64, Arc<[usize]>)>,
    steps: u64,
}

impl AntColony {
    pub fn new(cities: Cities, params: AntParams, seed: u64) -> Result<Self> {
        let count = cities.places.len();
        let (mut tour, mut left) = (vec![0], (1..count).collect::<Vec<_>>());
        for last in 0..count - 1 {
            let to = cities.distances_from(tour[last]);
            let nearest = (0..left.len()).min_by(|&a, &b| to[left[a]].total_cmp(&to[left[b]]));
            tour.extend(nearest.map(|at| left.remove(at)));
        }
        let (trails, greedy_length) = (
            Arc::new(vec![params.ants.unwrap_or(count) as f64; count * count]),
            cities.length(&tour).max(f64::MIN_POSITIVE),
        );
        Self { params, cities: Arc::new(cities), seed, trails, greedy_length, best: None, steps: 0 }
            .with_params(params)
    }

    pub fn with_params(&self, params: AntParams) -> Result<Self> {
        Error::unless_within("ants", params.ants.unwrap_or(1), 1, 100_000)?;
        Error::unless_within("alpha", params.alpha, 0.0, 8.0)?;
        Error::unless_within("beta", params.beta, 0.0, 16.0)?;
        Error::unless_within("evaporation", params.evaporation, 0.0, 1.0)?;
        Error::unless_within("elitism", params.elitism, 0.0, 1e6)?;
        Ok(Self { params, ..self.clone() })
    }

    pub fn params(&self) -> AntParams {
        self.params
    }

    pub fn cities(&self) -> &Cities {
        &self.cities
    }

    /// The shortest tour so far, and its length.
    pub fn best(&self) -> Option<(f64, &[usize])> {
        self.best.as_ref().map(|(length, tour)| (*length, &**tour))
    }

    /// Each two cities, and their trail over the strongest.
    pub fn trails(&self) -> impl Iterator<Item = ([usize; 2], f64)> {
        let count = self.cities.places.len();
        let all = move || {
            (0..count)
                .flat_map(|to| (0..to).map(move |from| [from, to]))
                .map(move |[from, to]| ([from, to], self.trails[from * count + to]))
        };
        let strongest = all().map(|(_, trail)| trail).fold(f64::MIN_POSITIVE, f64::max);
        all().map(move |(pair, trail)| (pair, trail / strongest))
    }

    /// The trails, the best tour in orange, and the cities.
    pub fn lines(&self) -> Result<Lines> {
        let place = |&city: &usize| self.cities.places[city].to_array();
        // While many trails are strong, each is fainter, or they would add up to a white sheet.
        let haze = (self.cities.places.len() as f64
            / self.trails().map(|(_, strength)| strength).sum::<f64>())
        .min(1.0)
        .sqrt();
        let seen = self
            .trails()
            .map(|(pair, strength)| (pair, 0.8 * haze * strength))
            .filter(|&(_, opacity)| opacity > 0.02);
        let trails = seen.map(|(pair, opacity)| {
            Polyline::open(
                pair.iter().map(place).collect(),
                Style { opacity: opacity as f32, width: 2.5, ..Style::default() },
            )
        });
        let best = self.best().map(|(_, tour)| Polyline {
            points: tour.iter().map(place).collect(),
            closed: true,
            style: Style { color: [255, 140, 50], opacity: 1.0, width: 1.5 },
        });
        let cities = (0..self.cities.places.len()).map(|city| {
            Polyline::open(vec![place(&city)], Style { width: 5.0, ..Style::default() })
        });
        Lines::new(trails.chain(best).chain(cities).collect())
    }

    fn iterate(&mut self, nearness: &[f64]) {
        let (count, AntParams { ants, alpha, evaporation, elitism, .. }) =
            (self.cities.places.len(), self.params);
        let drawn = |trail: f64| if alpha == 1.0 { trail } else { libm::pow(trail, alpha) };
        let appeal: Vec<_> = self
            .trails
            .iter()
            .zip(nearness)
            .map(|(&trail, nearness)| (drawn(trail) * nearness).max(1e-300))
            .collect();
        let stream = SplitMix::bits_at(self.seed, self.steps);
        let ants =
            (0..ants.unwrap_or(count)).into_par_iter().with_min_len(1 + 20_000 / (count * count));
        let tours: Vec<_> = ants
            .map(|ant| walk(&appeal, count, SplitMix::new(SplitMix::bits_at(stream, ant as u64))))
            .map(|tour| (self.cities.length(&tour), tour))
            .collect();
        for (length, tour) in &tours {
            if self.best.as_ref().is_none_or(|(best, _)| length < best) {
                self.best = Some((*length, tour[..].into()));
            }
        }
        let trails = Arc::make_mut(&mut self.trails);
        // A floor keeps them from turning subnormal.
        trails.iter_mut().for_each(|trail| *trail = (*trail * (1.0 - evaporation)).max(1e-30));
        let best = self.best.iter().map(|(length, tour)| (elitism, *length, &**tour));
        for (ants, length, tour) in
            tours.iter().map(|(length, tour)| (1.0, *length, &**tour)).chain(best)
        {
            for at in legs(tour).flat_map(|[from, to]| [from * count + to, to * count + from]) {
                trails[at] += ants * self.greedy_length
                    / length.max(1e-9 * self.greedy_length).max(f64::MIN_POSITIVE);
            }
        }
        self.steps += 1;
    }
}

fn walk(appeal: &[f64], count: usize, mut random: SplitMix) -> Vec<usize> {
    let (mut tour, mut totals): (Vec<_>, _) = ((0..count).collect(), vec![0.0; count]);
    tour.swap(0, random.below(count as u64) as usize);
    for next in 1..count {
        let (row, mut total) = (&appeal[tour[next - 1] * count..][..count], 0.0);
        for (so_far, &city) in totals.iter_mut().zip(&tour[next..]) {
            total += row[city];
            *so_far = total;
        }
        let draw = total * f64::from(random.unit());
        tour.swap(
            next,
            next + totals[..count - next - 1].partition_point(|&so_far| so_far <= draw),
        );
    }
    tour
}

impl Simulation for AntColony {
    fn step(&self, count: u64) -> Result<Self> {
        let (cities, mut later) = (self.cities.places.len(), self.clone());
        let usual = self.greedy_length / cities as f64;
        let distances = (0..cities).flat_map(|city| self.cities.distances_from(city));
        let nearness: Vec<_> = distances
            .map(|distance| libm::pow((distance / usual).max(1e-6), -self.params.beta))
            .collect();
        (0..count).for_each(|_| later.iterate(&nearness));
        Ok(later)
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok((self.params, &self.cities, &self.trails, &self.best)
            == (other.params, &other.cities, &other.trails, &other.best))
    }

    fn picture(&self) -> Result<Picture> {
        self.lines()?.picture()
    }
}
