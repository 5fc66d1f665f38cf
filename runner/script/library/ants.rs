//! The ant colony.

use orbium_kernels::search::{AntColony, AntParams, Cities};
use orbium_kernels::{Simulation, Size};
use rhai::Dynamic;

use super::lines::Points;
use super::one_of;
use super::random::Seed;
use crate::script::data;
use crate::script::declare::{Api, Object, Unused, options};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Settings {
        /// How many walk in each step. By default one for each city.
        ants: usize,
        /// The power of the trail in a choice. 1 by default; at 0, trails count for nothing.
        alpha: f64,
        /// The power of nearness. 4 by default.
        beta: f64,
        /// The share of each trail that is lost in a step. 0.5 by default.
        evaporation: f64,
        /// How many more ants' worth the best tour so far gets in each step. 0 by default.
        elitism: f64,
    }
}

options! {
    struct Start {
        /// From 2 to 2000 points, with straight distances.
        cities: Points,
        /// In place of `cities`: a symmetric TSPLIB file, with its own rule for distances.
        file: String,
        /// With neither, so many cities at random. 50 by default.
        count: usize,
        /// The extent that those are in. 512 by default.
        size: Size,
        /// Fixes those cities, and the ants' choices. 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Ant colonies", "The Ant System looks for a short tour of some cities. In each step, every ant walks one tour. It runs on the CPU.");
    api.declare("ant_colony(options)", "A colony with even trails.", start);
    api.declare(
        "colony.set(options)",
        "The same trails and age, with these changes.",
        |colony: AntColony, settings: Settings| colony.with_params(settings.over(colony.params())),
    )
    .when_unused(Unused::Assign);
    api.declare("colony.best_length", "The length of the shortest tour so far, and its cities in order, counted from 0. Both are `()` before the first step.", |colony: AntColony| {
        colony.best().map(|(length, _)| length)
    });
    api.declare("colony.best_tour", "", |colony: AntColony| {
        colony.best().map(|(_, tour)| tour.to_vec())
    });
    api.declare(
        "colony.length(tour)",
        "The length of a tour that visits each city once, with the way home.",
        length,
    );
    api.declare("colony.count", "How many cities there are.", |colony: AntColony| {
        colony.cities().places.len()
    });
    api.declare(
        "colony.points()",
        "Where each city is drawn, as `[x, y, z]`.",
        |colony: AntColony| {
            colony.cities().places.iter().map(|place| place.to_array()).collect::<Vec<_>>()
        },
    );
    api.declare(
        "colony.trails()",
        "`[from, to, strength]` for each two cities. The strongest is 1.",
        |colony: AntColony| {
            colony
                .trails()
                .map(|([from, to], strength)| {
                    vec![Dynamic::from(from as i64), (to as i64).into(), strength.into()]
                })
                .collect::<Vec<_>>()
        },
    );
    api.declare(
        "colony.lines()",
        "Its picture: the trails, the best tour in orange, and the cities.",
        |colony: AntColony| colony.lines(),
    );
    api.object::<AntColony>();
}

fn start(Start { cities, file, count, size, seed, settings }: Start) -> Outcome<AntColony> {
    let seed = seed.unwrap_or_default().0;
    for scattering in [("count", count.is_some()), ("size", size.is_some())] {
        one_of([("cities", cities.is_some()), ("file", file.is_some()), scattering])?;
    }
    let cities = match (cities, file) {
        (Some(points), _) => Cities::new(points.0)?,
        (None, Some(path)) => Cities::read_tsplib(&data::read("file", &path)?)?,
        (None, None) => Cities::scattered(
            count.unwrap_or(50),
            size.map_or([512.0; 2], |size| [size.width() as f64, size.height() as f64]),
            seed,
        )?,
    };
    Ok(AntColony::new(cities, settings.over(AntParams::default()), seed)?)
}

fn length(colony: AntColony, tour: Vec<usize>) -> Outcome<f64> {
    let (mut visited, count) = (tour.clone(), colony.cities().places.len());
    visited.sort_unstable();
    if !visited.into_iter().eq(0..count) {
        return Err(Failure::about(
            "tour",
            format!("must list each of the cities 0 to {} once", count - 1),
        ));
    }
    Ok(colony.cities().length(&tour))
}

impl Settings {
    fn over(&self, base: AntParams) -> AntParams {
        AntParams {
            ants: self.ants.or(base.ants),
            alpha: self.alpha.unwrap_or(base.alpha),
            beta: self.beta.unwrap_or(base.beta),
            evaporation: self.evaporation.unwrap_or(base.evaporation),
            elitism: self.elitism.unwrap_or(base.elitism),
        }
    }
}

impl Object for AntColony {
    const NAME: &'static str = "AntColony";

    fn describe(&self) -> String {
        format!("AntColony({} cities, step {})", self.cities().places.len(), self.steps())
    }
}
