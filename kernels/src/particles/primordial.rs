//! The primordial particle system (Schmickl, Stefanec and Crailsheim, 2016), on a torus.
//!
//! A particle with `N` neighbours turns by `alpha`, and by `beta·N` more towards the side that has more
//! of them. Then it takes a step. From that come cells that grow, divide and die.

use std::f32::consts::{PI, TAU};

use super::Start;
use super::built_in::{anywhere, dots};
use crate::draw::{Rgb, traced};
use crate::rules::{Boundary, Domain, Expr, Reduction, Settings, System, Vec2, parameters};
use crate::{Result, Size};

const HEADING: usize = 2;
const CROWD: usize = 3;
const USUAL_RADIUS: f32 = 5.0;
/// The paper's colours, each with the least crowd that has it.
const CLASSES: [(f32, Rgb); 4] =
    [(0.0, [70, 170, 90]), (13.0, [175, 120, 70]), (16.0, [80, 130, 255]), (36.0, [255, 225, 70])];

parameters! {
    /// The turn that it always makes, in degrees.
    alpha: Expr = [180.0] in -180.0..=180.0,
    /// The further turn for each neighbour, in degrees.
    beta: Expr = [17.0] in -180.0..=180.0,
    /// The length of a step, in radii.
    speed: Expr = [0.134] in 0.0..=10.0,
}

/// As many as give the paper's density, at which cells form: 0.08 to a square unit at radius 5.
pub fn suggested_count(size: Size, radius: f32) -> usize {
    (2.0 * size.cells() as f64 / f64::from(radius * radius)).round() as usize
}

/// In 250 units by default, with a radius of 5 and the suggested count.
pub fn new(start: Start) -> Result<System> {
    let (radius, size) =
        (start.radius.unwrap_or(USUAL_RADIUS), start.size.map_or(Size::square(250), Ok)?);
    crate::Error::unless_within("radius", radius, 0.001, 1e9)?;
    let world = start.world(suggested_count(size, radius), 250, Boundary::Wrap)?;
    start.system(
        ("Primordial", &["heading", "crowd"]),
        world,
        Settings { radius, ..Settings::default() },
        |model| {
            let p = Parameters::declare(model);
            model.start(
                Domain::Particles,
                &[&anywhere(world).to(0)[..], &[(HEADING, Expr::random() * TAU)]].concat(),
            );

            let is_right =
                Expr::from(0.0).lt(Vec2::at_angle(Expr::own(HEADING)).cross(Vec2::offset()));
            let [crowd, right] =
                [1.0.into(), is_right].map(|each: Expr| each.reduce(Reduction::Sum, None));
            let turn = (p.beta * crowd).fused((2.0 * right - crowd).sign(), p.alpha);
            let heading = turn.fused(PI / 180.0, Expr::own(HEADING)).wrap(TAU);
            let position = Vec2::position() + Vec2::at_angle(heading) * (p.speed * Expr::radius());
            model.pass(
                Domain::Particles,
                &[&position.to(0)[..], &[(HEADING, heading), (CROWD, crowd)]].concat(),
            );

            let color = CLASSES.into_iter().fold(traced(CLASSES[0].1), |color, (least, class)| {
                [0, 1, 2]
                    .map(|part| Expr::own(CROWD).lt(least).select(color[part], traced(class)[part]))
            });
            dots(model, color, Expr::radius() * 0.3);
            Ok(())
        },
    )
}
