//! Particle Lenia (Mordvintsev, Niklasson and Randazzo, 2022): particles that walk down an energy.
//!
//! With distances in units of `spacing`, and sums over the other particles of a torus:
//!
//! ```text
//! K(r) = weight·exp(−((r − mu_k)/sigma_k)²)        U = K(0) + Σ K(r)
//! G(U) = exp(−((U − mu_g)/sigma_g)²)               R = repulsion/2 · Σ max(0, 1 − r)²
//! ```
//!
//! Each moves by `−dt` times the gradient of its own `R − G(U)`. The weight makes `K` add up to 1 over
//! the plane, and `K` is cut off four widths out.

use std::f32::consts::{PI, TAU};

use super::Start;
use super::built_in::{dots, sides};
use crate::Result;
use crate::draw::ColorMap;
use crate::rules::{Boundary, Domain, Expr, Reduction, Settings, System, Vec2, parameters};

const VELOCITY: usize = 2;
const CROWDING: usize = 4;
const ENERGY: usize = 5;

parameters! {
    /// The world's units to one of the model's.
    spacing: Expr = [9.0] in 0.001..=1e4,
    /// The radius of the kernel's ring.
    mu_k: Expr = [4.0] in 0.0..=100.0,
    /// Its width.
    sigma_k: Expr = [1.0] in 0.05..=100.0,
    /// The crowding that a particle likes best.
    mu_g: Expr = [0.6] in 0.0..=100.0,
    /// How far from that it can bear to be.
    sigma_g: Expr = [0.15] in 0.01..=100.0,
    /// How hard they push when nearer than 1.
    repulsion: Expr = [1.0] in 0.0..=10.0,
    /// Multiplies `G`. At 0, nothing attracts.
    growth: Expr = [1.0] in 0.0..=10.0,
}

/// 600 in 540 units by default. They start in a disc in the middle, one to a square `spacing`.
pub fn new(start: Start, spacing: Option<f32>) -> Result<System> {
    let (world, settings) = (
        start.world(600, 540, Boundary::Wrap)?,
        Settings { dt: 0.1, radius: 1.0, ..Settings::default() },
    );
    let spacing = spacing.unwrap_or(PARAMETERS[0].usual[0]);
    let system = start.system(
        ("ParticleLenia", &["velocity.x", "velocity.y", "crowding", "energy"]),
        world,
        settings,
        |model| {
            let p = Parameters::declare(model);
            let reach = (Expr::random() * (world.count as f32 / PI)).sqrt() * spacing;
            model.start(
                Domain::Particles,
                &(sides(world) * 0.5 + Vec2::at_angle(Expr::random() * TAU) * reach).to(0),
            );

            let ratio = p.mu_k / p.sigma_k;
            let at_zero = (-ratio * ratio).exp();
            let weight = 1.0
                / (PI
                    * p.sigma_k
                    * (p.mu_k * PI.sqrt() * (1.0 + erf(ratio)) + p.sigma_k * at_zero));
            model.derive("weight", weight);
            model.derive("radius", p.sigma_k.fused(4.0, p.mu_k).max(1.0) * p.spacing);
            model.limit_dt(0.1);

            let (offset, distance) = (Vec2::offset(), Vec2::offset().length());
            let off = distance.fused(1.0 / (p.spacing * p.sigma_k), -ratio);
            let (ring, overlap) =
                ((-off * off).exp(), distance.fused(-1.0 / p.spacing, 1.0).max(0.0));
            let way = offset * (1.0 / distance.max(1e-12));
            let crowding = (ring.reduce(Reduction::Sum, None) + at_zero) * weight;
            let unease = (crowding - p.mu_g) / p.sigma_g;
            let growth = (-unease * unease).exp() * p.growth;
            let more_crowded = (way * (ring * off)).summed() * (2.0 * weight / p.sigma_k);
            let downhill = more_crowded * (growth * unease * (-2.0 / p.sigma_g))
                - (way * overlap).summed() * p.repulsion;
            let (velocity, energy) = (
                downhill * p.spacing,
                (overlap * overlap).reduce(Reduction::Sum, None) * p.repulsion * 0.5 - growth,
            );
            let position = Vec2::position() + velocity * Expr::dt();
            model.pass(
                Domain::Particles,
                &[position.to(0), velocity.to(VELOCITY), [(CROWDING, crowding), (ENERGY, energy)]]
                    .concat(),
            );
            dots(
                model,
                ColorMap::TURBO.traced(
                    (Expr::own(CROWDING) - p.mu_g).fused(0.22 / p.sigma_g, 0.55).clamp(0.1, 0.92),
                ),
                p.spacing * 0.7,
            );
            Ok(())
        },
    )?;
    system.with_parameter("spacing", &[spacing])
}

/// For a number that is not negative, within 2 × 10⁻⁷ (Abramowitz and Stegun, 7.1.26).
fn erf(x: Expr) -> Expr {
    let series = [0.0, 0.254_829_6, -0.284_496_74, 1.421_413_8, -1.453_152_1, 1.061_405_4];
    1.0 - (1.0 / x.fused(0.327_591_1, 1.0)).polynomial(series.into_iter()) * (-x * x).exp()
}
