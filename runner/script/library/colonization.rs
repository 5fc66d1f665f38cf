//! Space colonization.

use orbium_kernels::Simulation;
use orbium_kernels::geometry::Point;
use orbium_kernels::growth::{Colonization, ColonizationParams};

use super::lines::{Place, Points};
use super::random::Seed;
use crate::script::declare::{Api, Object, Unused, options};
use crate::script::problem::Outcome;

options! {
    struct Settings {
        /// How near its nearest node must be for an attractor to pull. 24 by default.
        influence: f64,
        /// An attractor is used up when a node is this near. 6 by default, and less than `influence`.
        kill: f64,
        /// The length of each new segment. 4 by default.
        step: f64,
    }
}

options! {
    struct Start {
        /// What it grows towards. By default 1000 points in a disc of radius 100, which is 10 above the root.
        attractors: Points,
        /// `[0, 0]` by default.
        root: Place,
        /// The way from the root to the second node. `[0, -1]`, which is up, by default.
        heading: Place,
        /// Of the default attractors. 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Space colonization",
        "A tree in the plane or in space. In each step, every attractor pulls on its nearest node, and each node that is pulled sprouts a \
         child. Once nothing pulls, steps change nothing.",
    );
    api.declare("colonization(options)", "A root and one more node.", start);
    api.declare(
        "colonization.set(options)",
        "The same tree and age, with these changes.",
        |tree: Colonization, settings: Settings| tree.with_params(settings.over(tree.params())),
    )
    .when_unused(Unused::Assign);
    api.declare("colonization.count", "How many nodes it has, whether nothing pulls on it any more, and whether every node leads back to the one root.", |tree: Colonization| tree.nodes().len());
    api.declare("colonization.done", "", |tree: Colonization| tree.is_done());
    api.declare("colonization.is_tree", "", |tree: Colonization| tree.is_tree());
    api.declare(
        "colonization.parents()",
        "The index of each node's parent. The root comes first, and is its own.",
        |tree: Colonization| tree.nodes().iter().map(|node| node.1).collect::<Vec<_>>(),
    );
    api.declare(
        "colonization.points()",
        "The `[x, y, z]` of each node, and of each attractor that is left.",
        |tree: Colonization| tree.nodes().iter().map(|node| node.0.to_array()).collect::<Vec<_>>(),
    );
    api.declare("colonization.attractors()", "", |tree: Colonization| {
        tree.attractors().map(|at| at.to_array()).collect::<Vec<_>>()
    });
    api.declare("colonization.lines()", "Its segments in the order that they grew, thicker where they bear more, in a window that holds the first attractors.", |tree: Colonization| tree.lines());
    api.object::<Colonization>();
}

fn start(Start { attractors, root, heading, seed, settings }: Start) -> Outcome<Colonization> {
    let root = root.map_or(Point::ZERO, |root| root.0);
    let attractors = attractors
        .map_or_else(|| Colonization::crown(root, seed.unwrap_or_default().0), |points| points.0);
    Ok(Colonization::new(
        settings.over(ColonizationParams::default()),
        &attractors,
        root,
        heading.map_or(Point::NEG_Y, |way| way.0),
    )?)
}

impl Settings {
    fn over(&self, base: ColonizationParams) -> ColonizationParams {
        ColonizationParams {
            influence: self.influence.unwrap_or(base.influence),
            kill: self.kill.unwrap_or(base.kill),
            step: self.step.unwrap_or(base.step),
        }
    }
}

impl Object for Colonization {
    const NAME: &'static str = "Colonization";

    fn describe(&self) -> String {
        format!(
            "Colonization({} nodes, {} attractors left, step {})",
            self.nodes().len(),
            self.attractors().count(),
            self.steps()
        )
    }
}
