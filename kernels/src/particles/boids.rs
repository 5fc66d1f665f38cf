//! Boids (Reynolds, 1987), with his eight steering urges (1999), on a torus.
//!
//! Each urge is a direction. It asks for full speed that way, less the velocity that the boid has. The
//! weighted sum is held to `force`, and the new speed to the span from `min_speed` to `speed`.
//! Lengths are in the world's units, and times in steps.

use std::f32::consts::{PI, TAU};

use super::Start;
use super::built_in::{dots, sides};
use crate::Result;
use crate::draw::wheel;
use crate::rules::{Boundary, Domain, Expr, Settings, System, Vec2, World, noise, parameters};

const VELOCITY: usize = 2;
const WANDERING: usize = 4;

parameters! {
    /// The urge to move away from those within `separation_radius`.
    separation: Expr = [1.6] in 0.0..=100.0,
    /// The urge to go the way that the neighbours go.
    alignment: Expr = [1.0] in 0.0..=100.0,
    /// The urge to move to the middle of the neighbours.
    cohesion: Expr = [0.9] in 0.0..=100.0,
    /// The urge to go to `target` at full speed.
    seek: Expr = [0.0] in 0.0..=100.0,
    /// The urge to leave `target` at full speed.
    flee: Expr = [0.0] in 0.0..=100.0,
    /// The urge to go to `target`, slowing within `slowing_radius` of it.
    arrive: Expr = [0.0] in 0.0..=100.0,
    /// The urge to follow a point that drifts round a circle ahead.
    wander: Expr = [0.0] in 0.0..=100.0,
    /// The urge to follow a fixed field of currents.
    flow: Expr = [0.0] in 0.0..=100.0,
    /// The top speed.
    speed: Expr = [1.4] in 0.0..=1e6,
    /// The least speed, so that a crowd cannot jam. `speed` overrides it.
    min_speed: Expr = [0.35] in 0.0..=1e6,
    /// The most that the velocity changes in a step.
    force: Expr = [0.06] in 0.0..=1e6,
    /// How near is too near. Only neighbours count.
    separation_radius: Expr = [4.5] in 0.0..=1e6,
    /// The angle that a boid sees, in radians. Separation works all round.
    view: Expr = [TAU] in 0.0..=TAU,
    /// The point that `seek`, `flee` and `arrive` steer by.
    target: Vec2 = [0.0, 0.0] in -1e9..=1e9,
    /// Where `arrive` starts to slow.
    slowing_radius: Expr = [60.0] in 1e-6..=1e6,
    /// The radius of the wander circle, over how far ahead it is.
    wander_radius: Expr = [0.42] in 0.0..=100.0,
    /// The most that the wander point goes round its circle in a step, in radians.
    wander_rate: Expr = [0.3] in 0.0..=PI,
    /// About how wide a current is.
    flow_scale: Expr = [200.0] in 1.0..=1e6,
}

/// 400 boids in 260 units by default, who see 12 far. They start scattered, at full speed.
pub fn new(start: Start) -> Result<System> {
    let world = start.world(400, 260, Boundary::Wrap)?;
    let settings = Settings { radius: start.radius.unwrap_or(12.0), ..Settings::default() };
    let system = start.system(
        ("Boids", &["velocity.x", "velocity.y", "wandering"]),
        world,
        settings,
        |model| {
            let p = Parameters::declare(model);
            // While the rest are off, the first three urges alone give the same step for half of the work.
            let is_plain =
                (p.seek + p.flee + p.arrive + p.wander + p.flow).equals(0.0) * p.view.equals(TAU);
            model.pass_if(is_plain, Domain::Particles, &moved(p, &flocking(p, 1.0.into())));
            let (more, wandering) = other_urges(p, world);
            let all = moved(p, &[&flocking(p, in_view(p))[..], &more].concat());
            model.pass_if(
                1.0 - is_plain,
                Domain::Particles,
                &[&all[..], &[(WANDERING, wandering)]].concat(),
            );
            let heading = Expr::own(VELOCITY + 1).atan2(Expr::own(VELOCITY));
            dots(model, wheel(heading * (1.0 / TAU)), Expr::radius() * 0.2);
            Ok(())
        },
    )?;
    let speed = system.parameter_of("Boids", "speed")?[0];
    start.scattered(system, speed)
}

/// Its weight, its direction, and the speed that it asks for.
type Urge = (Expr, Vec2, Expr);

fn velocity() -> Vec2 {
    Vec2::read(VELOCITY, Expr::own)
}

/// Both sides of `ahead ≥ cosine × distance` are squared with their signs, which spares a root.
fn in_view(p: Parameters) -> Expr {
    let (offset, cosine) = (Vec2::offset(), (p.view * 0.5).cos() - p.view.equals(TAU));
    let ahead = offset.dot(velocity().unit());
    (offset.dot(offset) * (cosine * cosine.abs())).le(ahead * ahead.abs())
}

fn flocking(p: Parameters, is_seen: Expr) -> [Urge; 3] {
    let (offset, seen) =
        (Vec2::offset(), |value: Vec2| value.map(|part| is_seen.select(part, 0.0)).summed());
    let is_too_near = offset.dot(offset).lt(p.separation_radius * p.separation_radius);
    let away = offset * is_too_near.select(-1.0 / offset.dot(offset).max(1e-12), 0.0);
    [
        (p.separation, away.summed(), p.speed),
        (p.alignment, seen(Vec2::read(VELOCITY, Expr::other)), p.speed),
        (p.cohesion, seen(offset), p.speed),
    ]
}

/// With how far round its circle the wander point now is.
fn other_urges(p: Parameters, world: World) -> ([Urge; 5], Expr) {
    let (position, heading) = (Vec2::position(), velocity().unit());
    let sides = sides(world);
    let to_target =
        (p.target - position).zip(sides, |way, side| (way + side * 0.5).wrap(side) - side * 0.5);
    let wandering =
        Expr::random().mix(-1.0, 1.0).fused(p.wander_rate, Expr::own(WANDERING)).wrap(TAU);
    let currents = sides.map(|side| (side / p.flow_scale).round().max(2.0));
    let among_currents =
        position.zip(currents.zip(sides, |count, side| count / side), |at, scale| at * scale);
    let urges = [
        (p.seek, to_target, p.speed),
        (p.flee, -to_target, p.speed),
        (p.arrive, to_target, p.speed * (to_target.length() * (1.0 / p.slowing_radius)).min(1.0)),
        (p.wander, heading + heading.turned(Vec2::at_angle(wandering)) * p.wander_radius, p.speed),
        (
            p.flow,
            Vec2::at_angle(noise::tiled(&among_currents.0, &currents.0) * (2.0 * TAU)),
            p.speed,
        ),
    ];
    (urges, wandering)
}

fn moved(p: Parameters, urges: &[Urge]) -> Vec<(usize, Expr)> {
    let steer = |&(weight, way, speed): &Urge| {
        (way.unit() * speed - velocity()) * way.dot(way).select(weight, 0.0)
    };
    let total = urges.iter().map(steer).reduce(|sum, urge| sum + urge).expect("there are some");
    let steered = velocity() + total.capped(p.force) * Expr::dt();
    let velocity = steered.unit() * steered.length().max(p.min_speed).min(p.speed);
    [(Vec2::position() + velocity * Expr::dt()).to(0), velocity.to(VELOCITY)].concat()
}
