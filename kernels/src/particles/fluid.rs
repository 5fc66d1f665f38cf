//! A liquid of smoothed particles (Müller and others, 2003), with the near-density of Clavet, Beaudoin
//! and Poulin (2005), in a box.
//!
//! With `q = 1 − distance/radius`, a particle's density is `1 + Σq²` and its near-density `1 + Σq³`, each
//! over what it is inside the starting lattice. Pressure comes from the first's excess, and the second
//! always repels, which stops clumps. Each two push each other equally, so momentum is kept.

use super::Start;
use super::built_in::dots;
use super::matter::{self, VELOCITY};
use crate::draw::traced;
use crate::rules::{
    Boundary, Domain, Expr, Parameter, Reduction, Settings, System, Vec2, parameters,
};
use crate::{Error, Result};

const DENSITY: usize = 4;
const NEAR_DENSITY: usize = 5;
/// Of the starting lattice, in radii.
const SPACING: f32 = 0.45;
/// Distances are taken as they will be so many seconds on, which calms it.
const FORESIGHT: f32 = 1.0 / 120.0;

parameters! {
    /// How hard it resists being squeezed.
    stiffness: Expr = [240_000.0] in 0.0..=1e7,
    /// How hard it resists clumping.
    near_stiffness: Expr = [150_000.0] in 0.0..=1e7,
    /// The density at which there is no pressure. The starting lattice's is 1.
    rest_density: Expr = [1.0] in 0.1..=10.0,
    /// How far each velocity goes towards its neighbours' in a substep.
    viscosity: Expr = [0.12] in 0.0..=0.5,
}

pub const SHARED: &[Parameter] = matter::PARAMETERS;

/// 4000 in 540 units by default, with a radius of 12. They start as a block in the lower left corner,
/// each off its place in the lattice by up to `jitter` times the spacing.
pub fn new(start: Start, jitter: f32) -> Result<System> {
    Error::unless_within("jitter", jitter, 0.0, 0.5)?;
    let (world, settings) = (
        start.world(4000, 540, Boundary::Wall)?,
        Settings { substeps: 4, ..start.in_seconds(12.0) },
    );
    Error::unless_within("radius", settings.radius, 0.001, 1e9)?;
    let (spacing, height) = (SPACING * settings.radius, world.size.height() as f32);
    let [columns, rows] = [world.size.width() as f32, height].map(|side| (side / spacing).floor());
    if world.count as f32 > columns * rows {
        return Err(Error::new(
            "count",
            format!(
                "is {}, but a box of {} holds {} at this radius",
                world.count,
                world.size,
                columns * rows
            ),
        ));
    }
    let wide = (world.count as f32 / (0.9 * rows).max(1.0))
        .max(0.4 * columns)
        .ceil()
        .min(columns)
        .max(1.0);
    start.system(
        ("Fluid", &["velocity.x", "velocity.y", "density", "near_density"]),
        world,
        settings,
        |model| {
            let (p, common) = (Parameters::declare(model), matter::Parameters::declare(model));
            let column = Expr::element().wrap(wide);
            let Vec2([x, y]) = Vec2([column, ((Expr::element() - column) / wide).round()])
                .map(|at| (at + 0.5 + Expr::random().mix(-jitter, jitter)) * spacing);
            model.start(Domain::Particles, &[(0, x), (1, height - y)]);
            model.limit_dt(1.0 / 100.0);

            let (velocity, radius) = (Vec2::read(VELOCITY, Expr::own), Expr::radius());
            let closing = Vec2::read(VELOCITY, Expr::other) - velocity;
            let offset =
                closing.zip(Vec2::offset(), |closing, offset| closing.fused(FORESIGHT, offset));
            let q = offset.length().fused(-1.0 / radius, 1.0).max(0.0);
            let [full, near_full] = [2.0, 3.0].map(on_the_lattice);
            let density =
                |each: Expr, full: f32| (each.reduce(Reduction::Sum, None) + 1.0) * (1.0 / full);
            model.pass(
                Domain::Particles,
                &[(DENSITY, density(q * q, full)), (NEAR_DENSITY, density(q * q * q, near_full))],
            );

            let [both, near_both] =
                [DENSITY, NEAR_DENSITY].map(|channel| Expr::own(channel) + Expr::other(channel));
            let (gain, near_gain) = (
                p.stiffness * 2.0 / (radius * full),
                p.near_stiffness * 3.0 / (radius * near_full),
            );
            let pressure =
                (near_both * q).fused(near_gain, both.fused(gain, -2.0 * p.rest_density * gain));
            let push = pressure * q / (both * offset.length().max(1e-6));
            let change = offset.zip(closing, |way, closing| {
                (way * push).fused(-Expr::dt(), closing * (q * q * (p.viscosity / full)))
            });
            model.pass(
                Domain::Particles,
                &matter::moved(common, velocity + change.summed(), SPACING * radius, world),
            );

            let foam = (velocity.length() / (60.0 * radius)).min(1.0);
            dots(
                model,
                [0, 1, 2].map(|part| {
                    (foam * foam).mix(traced([40, 115, 225])[part], traced([225, 245, 255])[part])
                }),
                radius * 0.55,
            );
            Ok(())
        },
    )
}

/// The sum of a power of `q` at a site of the starting lattice, its own 1 included.
fn on_the_lattice(power: f32) -> f32 {
    (0..25)
        .map(|site| {
            libm::powf(
                (1.0 - SPACING * libm::hypotf((site % 5 - 2) as f32, (site / 5 - 2) as f32))
                    .max(0.0),
                power,
            )
        })
        .sum()
}
