//! Jellies by shape matching (Müller, Heidelberger, Teschner and Gross, 2005), in a box.
//!
//! Each particle remembers its place in its body. It finds the move and the turn that best lay that
//! shape on the body as it now is, and is pulled towards where they would put it. Particles of different
//! bodies push each other away.

use glam::Vec2 as Point;

use super::Start;
use super::built_in::{dots, filled};
use super::matter::{self, VELOCITY};
use crate::draw::wheel;
use crate::random::SplitMix;
use crate::rules::{
    Boundary, Domain, Expr, Parameter, Reduction, Settings, System, Vec2, World, parameters,
};
use crate::{Error, Result};

const REST: usize = 4;
const BODY: usize = 6;
/// How far a particle is from where it is being pulled.
const STRAIN: usize = 7;
/// The way from a particle to the middle of its body.
const INWARD: usize = 8;
/// The least and the most that a body's radius is, over the usual one.
const SIZES: [f32; 2] = [0.72, 1.15];
const ROW_HEIGHT: f32 = 0.866_025_4;

parameters! {
    /// The share of the way back to its shape that a body is pulled in a sixtieth of a second.
    squish: Expr = [0.3] in 0.0..=1.0,
    /// The share of its speed that a particle keeps in a second.
    damping: Expr = [0.4] in 0.001..=1.0,
}

pub const SHARED: &[Parameter] = matter::PARAMETERS;

/// In 720 units by default. The radius is that of a usual body, 60 by default, and the count is 110 for
/// each. They start in rows, apart.
pub fn new(start: Start, bodies: usize) -> Result<System> {
    Error::unless_within("bodies", bodies, 1, 100_000)?;
    let (world, radius) =
        (start.world(110 * bodies, 720, Boundary::Wall)?, start.radius.unwrap_or(60.0));
    Error::unless_within("radius", radius, 0.001, 1e8)?;
    let (particles, spacing) = laid_out(world, bodies, radius, start.seed)?;
    let settings = Settings { substeps: 4, ..start.in_seconds(radius) };
    let channels =
        ["velocity.x", "velocity.y", "rest.x", "rest.y", "body", "strain", "inward.x", "inward.y"];
    let system = start.system(("SoftBodies", &channels), world, settings, |model| {
        let (p, common) = (Parameters::declare(model), matter::Parameters::declare(model));
        // A particle sees all of its own body, even stretched.
        model.derive("radius", (2.6 * SIZES[1] * radius).into());
        model.limit_dt(1.0 / 100.0);
        let (offset, velocity, dt) = (Vec2::offset(), Vec2::read(VELOCITY, Expr::own), Expr::dt());
        let is_kin = Expr::other(BODY).equals(Expr::own(BODY));
        let total = |each: Expr| is_kin.select(each, 0.0).reduce(Reduction::Sum, None);

        // All is measured from this particle, now and at rest, so it adds nothing but 1 to the count.
        let at_rest = Vec2::read(REST, Expr::other) - Vec2::read(REST, Expr::own);
        let count = total(1.0.into()) + 1.0;
        let [centre, rest_centre] = [offset, at_rest].map(|way| way.map(total) * (1.0 / count));
        let turn = Vec2([
            total(at_rest.dot(offset)) - count * rest_centre.dot(centre),
            total(at_rest.cross(offset)) - count * rest_centre.cross(centre),
        ]);
        let to_goal = centre - rest_centre.turned(turn.unit());
        let firmness = 1.0 - (1.0 - p.squish).max(1e-9).pow(60.0 * dt);

        let overlap =
            is_kin.select(0.0, offset.length().fused(-1.0 / (1.5 * spacing), 1.0).max(0.0));
        // Two that have slipped past each other would lock their bodies together, so no push is towards the other body.
        let axis =
            (offset + Vec2::read(INWARD, Expr::other) - Vec2::read(INWARD, Expr::own)).unit();
        let normal = offset.unit() - axis * (2.0 * offset.unit().dot(axis).min(0.0));
        let approach = (velocity - Vec2::read(VELOCITY, Expr::other)).dot(normal).max(0.0);
        let contact = (normal * (overlap * approach.fused(0.25, 35_000.0 * dt))).summed();

        let velocity =
            (velocity + to_goal * (firmness / dt.max(1e-9)) - contact) * p.damping.pow(dt);
        let moved = matter::moved(common, velocity, (0.675 * spacing).into(), world);
        model.pass(
            Domain::Particles,
            &[&moved[..], &[(STRAIN, to_goal.length())], &centre.to(INWARD)].concat(),
        );
        dots(model, wheel(Expr::own(BODY) * 0.382), (1.2 * spacing).into());
        Ok(())
    })?;
    filled(
        system,
        [0, 1, REST, REST + 1, BODY].into_iter().zip(0..).map(|(channel, part)| {
            (channel, particles.iter().map(|particle| particle[part]).collect())
        }),
    )
}

/// Each particle's place, its place in its body, and its body. With them comes the lattice's spacing.
fn laid_out(world: World, bodies: usize, radius: f32, seed: u64) -> Result<(Vec<[f32; 5]>, f32)> {
    Error::unless_within("count", world.count, 7 * bodies, 1 << 24)?;
    let mut random = SplitMix::new(seed);
    let areas: Vec<_> = (0..bodies)
        .map(|_| f64::from(SIZES[0] + (SIZES[1] - SIZES[0]) * random.unit()))
        .map(|size| size * size)
        .collect();
    let whole: f64 = areas.iter().sum();
    let spacing =
        radius * (std::f32::consts::PI * whole as f32 / (ROW_HEIGHT * world.count as f32)).sqrt();
    let cell = 2.0 * SIZES[1] * radius + 2.0 * spacing;
    let [columns, rows] =
        [world.size.width(), world.size.height()].map(|side| (side as f32 / cell) as usize);
    if bodies > columns * rows {
        return Err(Error::new(
            "bodies",
            format!(
                "is {bodies}, but a box of {} holds {} of this radius",
                world.size,
                columns * rows
            ),
        ));
    }
    let reach = (1.3 * SIZES[1] * radius / spacing) as i32 + 2;
    let mut sites: Vec<_> = (-reach..=reach)
        .flat_map(|y| {
            (-reach..=reach).map(move |x| {
                Point::new(x as f32 + 0.5 * (y & 1) as f32, y as f32 * ROW_HEIGHT) * spacing
            })
        })
        .collect();
    sites.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let (mut particles, mut so_far, pitch) =
        (Vec::new(), 0.0, world.size.width() as f32 / columns as f32);
    for (body, area) in areas.iter().enumerate() {
        so_far += area;
        let count = (so_far / whole * world.count as f64).round() as usize - particles.len();
        let slack =
            (pitch / 2.0 - sites[count].length() - spacing).max(0.0) * (2.0 * random.unit() - 1.0);
        let centre = Point::new(
            ((body % columns) as f32 + 0.5) * pitch + slack,
            ((body / columns) as f32 + 0.5) * cell,
        );
        particles.extend(
            sites[..count]
                .iter()
                .map(|site| [centre.x + site.x, centre.y + site.y, site.x, site.y, body as f32]),
        );
    }
    Ok((particles, spacing))
}
