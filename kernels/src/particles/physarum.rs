//! Jones's Physarum with any number of agents to a cell, and up to four species, on a torus.
//!
//! Each species lays its own trail. It smells its own, less `repulsion` times the others', and turns
//! by the same rule as [`Slime`](super::Slime).

use std::f32::consts::{PI, TAU};

use super::Start;
use super::built_in::sides;
use super::slime::steer;
use crate::fields::trail::Trail;
use crate::rules::{Boundary, Domain, Expr, Settings, System, Vec2, parameters};
use crate::{Error, Result};

const HEADING: usize = 2;
const SPECIES: usize = 4;

parameters! {
    /// How far to each side it smells, in degrees.
    sensor_angle: Expr = [22.5] in 0.0..=180.0,
    /// How far ahead it smells.
    sensor_distance: Expr = [9.0] in 0.0..=1e4,
    /// How far it turns, in degrees.
    turn: Expr = [45.0] in 0.0..=180.0,
    /// The most that it also turns at random, in degrees.
    jitter: Expr = [0.0] in 0.0..=180.0,
    /// Cells a step.
    speed: Expr = [1.0] in 0.0..=1e4,
    /// What each agent adds to its trail in a step.
    deposit: Expr = [5.0] in 0.0..=1e4,
    /// How much the other species' trails count against a place.
    repulsion: Expr = [1.0] in -100.0..=100.0,
    /// If false, each turn is to a random side.
    sensing: Expr = [1.0] in 0.0..=1.0 => ["false", "true"],
}

/// 50,000 in 512 cells by default, scattered, or else in a disc and facing outwards. The disc's diameter
/// is that share of the shorter side. Agent `i` is of species `i` mod `species`.
pub fn new(start: Start, species: usize, disc: Option<f32>) -> Result<System> {
    Error::unless_within("species", species, 1, 4)?;
    disc.map_or(Ok(()), |disc| Error::unless_within("disc", disc, 0.0, 100.0))?;
    let world = start.world(50_000, 512, Boundary::Wrap)?;
    let channels = &["heading.x", "heading.y", "species"][..if species > 1 { 3 } else { 2 }];
    let system = start.system(("Physarum", channels), world, Settings::default(), |model| {
        let (p, trail) = (Parameters::declare(model), Trail::declare(model, species)?);
        let mut first: Vec<_> = (species > 1)
            .then(|| (SPECIES, Expr::element().wrap(species as f32)))
            .into_iter()
            .collect();
        if let Some(disc) = disc {
            let (way, reach) = (
                Vec2::at_angle(Expr::random() * TAU),
                disc * world.size.width().min(world.size.height()) as f32 / 2.0,
            );
            first.extend(
                [
                    (sides(world) * 0.5 + way * (Expr::random().sqrt() * reach)).to(0),
                    way.to(HEADING),
                ]
                .concat(),
            );
        }
        model.start(Domain::Particles, &first);
        // The usual case needs only one random number, and no sine.
        let is_plain = p.jitter.equals(0.0);
        model.pass_if(is_plain, Domain::Particles, &moved(p, species, None));
        model.pass_if(
            1.0 - is_plain,
            Domain::Particles,
            &moved(p, species, Some(Expr::random().mix(-p.jitter, p.jitter))),
        );
        // What a cell would hold if the agents were spread evenly.
        trail.finish(
            model,
            p.deposit * (world.count as f32 / (species * world.size.cells()) as f32),
        );
        Ok(())
    })?;
    if disc.is_some() { Ok(system) } else { start.scattered(system, 1.0) }
}

fn moved(p: Parameters, species: usize, jitter: Option<Expr>) -> Vec<(usize, Expr)> {
    let (position, heading, by_degrees) =
        (Vec2::position(), Vec2::read(HEADING, Expr::own), |angle: Expr| {
            Vec2::at_angle(angle * (PI / 180.0))
        });
    let is = |which: usize| {
        if species > 1 { Expr::own(SPECIES).equals(which as f32) } else { 1.0.into() }
    };
    let smell = |way: Vec2| {
        let Vec2([x, y]) = position + way;
        (0..species).fold(0.0.into(), |sum: Expr, which| {
            sum + Expr::cell(which, x, y) * is(which).select(1.0, -p.repulsion)
        })
    };
    let (reach, Vec2([cos, sin])) = (heading * p.sensor_distance, by_degrees(p.sensor_angle));
    let (ahead, aside) = (reach * cos, Vec2([-reach.0[1], reach.0[0]]) * sin);
    let coin = Expr::random().lt(0.5).select(-1.0, 1.0);
    let side = p
        .sensing
        .select(steer([smell(ahead - aside), smell(reach), smell(ahead + aside)], coin), coin);
    let Vec2([cos, sin]) = by_degrees(p.turn);
    let turned = heading.turned(Vec2([side.select(cos, 1.0), side * sin]));
    let turned = jitter.map_or(turned, |angle| turned.turned(by_degrees(angle)));
    // One step of Newton's method keeps its length at 1.
    let heading = turned * turned.dot(turned).fused(-0.5, 1.5).max(0.5);
    let position @ Vec2([x, y]) = position + heading * p.speed;
    (0..species).for_each(|which| is(which).select(p.deposit, 0.0).deposit(which, x, y));
    [position.to(0), heading.to(HEADING)].concat()
}
