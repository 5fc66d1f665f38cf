//! Diffusion-limited aggregation, and its two controls.

use orbium_kernels::growth::{Cluster, Growing};
use orbium_kernels::{Simulation, measure};

use super::figures::Image;
use super::measures::{DIMENSION, Radii};
use super::random::Seed;
use crate::script::declare::{Api, Count, Mismatch, Object, Unused, arg, options};
use crate::script::problem::Outcome;

options! {
    struct Start {
        /// Grows it at once to so many cells. 1 by default.
        count: Count,
        /// 1 by default.
        seed: Seed,
    }
}

options! {
    struct Touching {
        /// 8 (the default) if cells touch at their corners too, or 4.
        neighbours: Diagonals,
        ..start: Start
    }
}

options! {
    struct Walking {
        /// The chance that a walker sticks each time that it touches. 1 by default.
        stickiness: f64,
        ..touching: Touching
    }
}

options! {
    struct Sprinkling {
        /// Of the disc. 100 by default.
        radius: f64,
        ..start: Start
    }
}

options! {
    struct Settings {
        /// As for `dla`.
        stickiness: f64,
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Clusters", "A cluster starts as one cell at `(0, 0)` of an endless lattice, and gains a cell a step. It is drawn by order of arrival.");
    api.declare(
        "dla(options)",
        "Diffusion-limited aggregation: each new cell is a random walker from far away that stuck.",
        |Walking { stickiness, touching }| {
            touching.grow(Growing::Diffusion { stickiness: stickiness.unwrap_or(1.0) })
        },
    );
    api.declare(
        "eden(options)",
        "Each new cell is any free site that touches the cluster, each as likely.",
        |touching: Touching| touching.grow(Growing::Eden),
    );
    api.declare(
        "sprinkle(options)",
        "Each new cell is any free site of a disc, touching or not.",
        |Sprinkling { radius, start }| {
            Touching { neighbours: None, start }
                .grow(Growing::Sprinkle { radius: radius.unwrap_or(100.0) })
        },
    );
    api.declare(
        "cluster.set(options)",
        "The same cells, with these changes for those still to come.",
        |cluster: Cluster, settings: Settings| {
            settings
                .stickiness
                .map_or(Ok(cluster.clone()), |stickiness| cluster.with_stickiness(stickiness))
        },
    )
    .when_unused(Unused::Assign);
    api.declare(
        "cluster.count",
        "How many cells it has, how far the furthest is from the first, and the root of their mean squared distance from their centre.",
        |cluster: Cluster| cluster.steps() + 1,
    );
    api.declare("cluster.radius", "", |cluster: Cluster| {
        cluster.distances().into_iter().fold(0.0, f64::max)
    });
    api.declare("cluster.gyration", "", |cluster: Cluster| measure::gyration(&cluster.points()));
    api.declare(
        "cluster.points()",
        "Each cell's `[x, y]`, in order of arrival.",
        |cluster: Cluster| cluster.points(),
    );
    api.declare("cluster.field()", "Its bounding box and a margin of 2. A cell holds its place in the order of arrival, from 1.", |cluster: Cluster| cluster.field());
    api.declare(
        "cluster.dimension(options)",
        "As `dimension` of its points, round the first.",
        |cluster: Cluster, radii: Radii| radii.fit(cluster.distances()),
    )
    .with_keys(&DIMENSION);
    api.declare(
        "cluster.prefix(count)",
        "An image of the first `count` cells, in the frame and colours of the whole.",
        |cluster: Cluster, count: usize| cluster.prefix(count).map(Image::new),
    );
    api.object::<Cluster>();
}

impl Touching {
    fn grow(self, growing: Growing) -> Outcome<Cluster> {
        let Self { neighbours, start: Start { count, seed } } = self;
        let first = Cluster::new(
            growing,
            neighbours.is_none_or(|diagonals| diagonals.0),
            seed.unwrap_or_default().0,
        )?;
        Ok(first.step(count.map_or(0, |count| count.0 as u64 - 1))?)
    }
}

struct Diagonals(bool);
arg!(Diagonals, "4 or 8", [i64, f64], |value| match i64::take(value.clone())? {
    count @ (4 | 8) => Ok(Diagonals(count == 8)),
    _ => Err(Mismatch::of(&value)),
});

impl Object for Cluster {
    const NAME: &'static str = "Cluster";

    fn describe(&self) -> String {
        let kind = match self.growing() {
            Growing::Diffusion { .. } => "dla",
            Growing::Eden => "eden",
            Growing::Sprinkle { .. } => "sprinkle",
        };
        format!("Cluster({kind}, {} cells)", self.steps() + 1)
    }
}
