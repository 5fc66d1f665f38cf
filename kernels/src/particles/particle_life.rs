//! Particle Life (after Ventrella and Mohr): a few kinds, and how much each is drawn to each other.
//!
//! At a share `r` of the radius, a neighbour pulls with `r/beta − 1` below `beta`, which repels, and
//! beyond that with a tent whose height is the matrix's entry for the two kinds. On a torus:
//!
//! ```text
//! v′ = v·2^(−dt/half_life) + dt·radius·force·Σ pull
//! ```

use std::f32::consts::LN_2;

use super::Start;
use super::built_in::{anywhere, dots};
use crate::draw::{ColorMap, wheel};
use crate::fields::{Field, Scale};
use crate::rules::{Boundary, Domain, Expr, Parameter, Reduction, System, Vec2, parameters};
use crate::{Error, Result, Size};

const VELOCITY: usize = 2;
const KIND: usize = 4;

pub const MATRIX: Parameter = Parameter {
    name: "matrix",
    bounds: [-10.0, 10.0],
    doc: "A row for each kind, with how much it is drawn to each kind. It is rolled from the seed at first.",
    ..Parameter::BLANK
};

parameters! {
    /// The share of the radius within which all repel.
    beta: Expr = [0.3] in 0.02..=0.95,
    /// How strong the pulls are.
    force: Expr = [6.0] in 0.0..=1000.0,
    /// The seconds in which friction halves a speed.
    half_life: Expr = [0.04] in 1e-6..=1000.0,
}

/// 6000 at rest in 540 units by default, with a radius of 46. Particle `i` is of kind `i` mod `kinds`.
pub fn new(start: Start, kinds: usize) -> Result<System> {
    Error::unless_within("kinds", kinds, 1, 64)?;
    let world = start.world(6000, 540, Boundary::Wrap)?;
    let system = start.system(
        ("ParticleLife", &["velocity.x", "velocity.y", "kind"]),
        world,
        start.in_seconds(46.0),
        |model| {
            let p = Parameters::declare(model);
            let matrix = model.bounded(MATRIX, &vec![0.0; kinds * kinds]);
            model.start(
                Domain::Particles,
                &[&anywhere(world).to(0)[..], &[(KIND, Expr::element().wrap(kinds as f32))]]
                    .concat(),
            );

            let (offset, radius) = (Vec2::offset(), Expr::radius());
            let row = Expr::own(KIND).floor().clamp(0.0, kinds as f32 - 1.0) * kinds as f32;
            let (distance, liking) =
                (offset.length(), matrix.entry_of_row(row, kinds, Expr::other(KIND)));
            let half_width = (1.0 - p.beta) * radius * 0.5;
            let tent =
                (distance - (radius - half_width)).abs().fused(-1.0 / half_width, 1.0).max(0.0);
            let pull = liking.fused(tent, distance.fused(1.0 / (p.beta * radius), -1.0).min(0.0));
            let total = (offset * (pull / distance.max(1e-12)))
                .map(|part| part.reduce(Reduction::FadingSum, None));

            let velocity = Vec2::read(VELOCITY, Expr::own)
                * (Expr::dt() * -LN_2 / p.half_life).exp()
                + total * (Expr::dt() * radius * p.force);
            model.pass(
                Domain::Particles,
                &[(Vec2::position() + velocity * Expr::dt()).to(0), velocity.to(VELOCITY)].concat(),
            );
            dots(model, wheel(Expr::own(KIND) / kinds as f32), radius * 0.06);
            Ok(())
        },
    )?;
    rolled(&system, start.seed)
}

/// With a new matrix: entry `i`, row by row, is twice draw `i` of the seed, less 1.
pub fn rolled(system: &System, seed: u64) -> Result<System> {
    system.with_parameter(
        "matrix",
        Field::uniform(seed, matrix(system)?.size())?.map(|draw| 2.0 * draw - 1.0).values(),
    )
}

/// Row `a` holds how much kind `a` is drawn to each kind.
pub fn matrix(system: &System) -> Result<Field> {
    let entries = system.parameter_of("ParticleLife", "matrix")?;
    let scale =
        Scale { name: Some("attraction"), colors: ColorMap::RED_BLUE, low: -1.0, high: 1.0 };
    Ok(Field::of(Size::square(entries.len().isqrt())?, entries.into(), scale))
}
