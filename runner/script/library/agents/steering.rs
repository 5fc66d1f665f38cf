//! Steering terms, as values that add up.

use std::sync::Arc;

use orbium_kernels::Error;
use orbium_kernels::agents::{Steering, Term};

use super::actor::Aim;
use crate::script::declare::{Api, Object, Unused, arg};
use crate::script::problem::Outcome;

pub fn declare(api: &mut Api) {
    api.topic(
        "Steering",
        "Each term is a wish to go some way, of up to the agent's whole speed. Terms add with `+` and are weighted with `*`, and the sum is held to that speed. \
         A target is a point, `actor(id)` or `nearest()`.",
    );
    let or = |given: Option<Length>, usual: f64| given.map_or(usual, |length| length.0);
    api.declare("seek(target)", "Straight at it.", |Aim(target)| term(Term::Seek(target)))
        .when_unused(Unused::Keep);
    api.declare(
        "flee(target, range)",
        "Straight away from it, at any distance or only within a range.",
        move |Aim(target), range| term(Term::Flee(target, or(range, f64::INFINITY))),
    )
    .when_unused(Unused::Keep);
    api.declare(
        "arrive(target, distance)",
        "At it, and slowing from a distance, which is 20 by default.",
        move |Aim(target), distance| term(Term::Arrive(target, or(distance, 20.0))),
    )
    .when_unused(Unused::Keep);
    api.declare(
        "orbit(target, distance)",
        "Round it: clockwise, or anticlockwise for a distance below 0.",
        |Aim(target), distance: f64| {
            Error::unless_within("distance", distance.abs(), 1e-9, 1e9)
                .map(|()| term(Term::Orbit(target, distance)))
        },
    )
    .when_unused(Unused::Keep);
    api.declare(
        "wander(turn)",
        "Along a heading that drifts by about so many degrees in a second. 60 by default.",
        |turn: Option<f64>| {
            Error::unless_within("turn", turn.unwrap_or(0.0), 0.0, 1e6)
                .map(|()| term(Term::Wander(turn.unwrap_or(60.0))))
        },
    )
    .when_unused(Unused::Keep);
    api.declare(
        "separate(range)",
        "Away from the agents within a range, which is 5 by default.",
        move |range| term(Term::Separate(or(range, 5.0))),
    )
    .when_unused(Unused::Keep);
    api.declare("keep_velocity()", "On as it is going.", || term(Term::KeepVelocity))
        .when_unused(Unused::Keep);
    api.declare(
        "avoid_edges(margin)",
        "Inwards, within a margin of the world's edges, which is 15 by default.",
        move |margin| term(Term::AvoidEdges(or(margin, 15.0))),
    )
    .when_unused(Unused::Keep);
    api.declare(
        "avoid_walls(clearance)",
        "Away from the walls within a clearance, which is 5 by default.",
        move |clearance| term(Term::AvoidWalls(or(clearance, 5.0))),
    )
    .when_unused(Unused::Keep);
    api.declare("cling(distance)", "Along the nearest wall at a distance, which is 4 by default, if there is one within four times that.", move |distance| term(Term::Cling(or(distance, 4.0))))
        .when_unused(Unused::Keep);
    api.declare(
        "route(target, clearance)",
        "Along a planned path that keeps a clearance from the walls, which is 3 by default, or the agent's radius if that is more. The plan is made by A* on a grid of 96 to 512 cells a side, \
         and does not cross the edges of a torus. With no way there, it seeks.",
        move |Aim(target), clearance| term(Term::Route(target, or(clearance, 3.0))),
    )
    .when_unused(Unused::Keep);
    api.declare(
        "steering + other",
        "The terms of both, and each term with a weight.",
        |Steer(a), Steer(b)| Steer(Arc::new(a.and(&b))),
    );
    api.declare("weight * steering", "", |weight: f64, steer: Steer| steer.weighted(weight));
    api.declare("steering * weight", "", Steer::weighted);
    api.object::<Steer>();
}

#[derive(Clone)]
pub struct Steer(pub Arc<Steering>);

impl Steer {
    fn weighted(self, factor: f64) -> Outcome<Self> {
        let mut steering = Arc::unwrap_or_clone(self.0);
        for (_, weight) in &mut steering.terms {
            *weight *= factor;
            Error::unless_within("weight", *weight, -1e9, 1e9)?;
        }
        Ok(Self(Arc::new(steering)))
    }
}

fn term(term: Term) -> Steer {
    Steer(Arc::new(Steering { terms: vec![(term, 1.0)], speed: None }))
}

struct Length(f64);

arg!(Length, "a length from 1e-9 to 1e9", [f64, i64], |value| match f64::take(value.clone())? {
    length @ 1e-9..=1e9 => Ok(Length(length)),
    _ => Err(crate::script::declare::Mismatch::of(&value)),
});

impl Object for Steer {
    const NAME: &'static str = "Steer";

    fn describe(&self) -> String {
        format!("Steer({} terms)", self.0.terms.len())
    }
}
