//! A crowd in the flow of a strange attractor, stepped by the fourth-order Runge–Kutta method.
//!
//! A small crowd goes first, to find where the attractor is and how fast it runs. That sets the camera,
//! the colours and the pace. The particles then start on it, each nudged a little, and chaos spreads them.

use glam::Vec3;

use super::Start;
use super::built_in::{dots, filled};
use crate::draw::{Camera, ColorMap, Film, Lighting};
use crate::measure::quantile;
use crate::random::SplitMix;
use crate::rules::{Boundary, Domain, Engine, Expr, Parameter, Settings, System, World};
use crate::{Error, Result, Simulation};

const SPEED: usize = 3;
const SCOUTS: usize = 256;
const SIGHTINGS: usize = 200;

/// The velocity at a point, given the constants.
pub type Field = fn([Expr; 3], &[Expr]) -> [Expr; 3];

/// The same, from code that may fail as it is recorded.
pub type Traced<'a, E> = &'a dyn Fn([Expr; 3], &[Expr]) -> Result<[Expr; 3], E>;

#[derive(Debug, Clone, Copy)]
pub struct Orbit<'a> {
    pub constants: &'a [f32],
    /// A point from which the flow comes to the attractor.
    pub from: [f32; 3],
    /// The longest time step that follows it well.
    pub step: f64,
}

const fn orbit(constants: &'static [f32], from: [f32; 3], step: f64) -> Orbit<'static> {
    Orbit { constants, from, step }
}

/// Thomas's and Halvorsen's constants are ones at which they are clearly chaotic.
pub const SYSTEMS: [(&str, (Orbit, Field)); 8] = [
    (
        "lorenz",
        (orbit(&[10.0, 28.0, 8.0 / 3.0], [0.1, 0.0, 0.0], 0.01), |[x, y, z], k| {
            [k[0] * (y - x), x * (k[1] - z) - y, x * y - k[2] * z]
        }),
    ),
    (
        "rossler",
        (orbit(&[0.2, 0.2, 5.7], [0.1, 0.0, 0.0], 0.02), |[x, y, z], k| {
            [-y - z, x + k[0] * y, k[1] + z * (x - k[2])]
        }),
    ),
    (
        "aizawa",
        (orbit(&[0.95, 0.7, 0.6, 3.5, 0.25, 0.1], [0.1, 0.0, 0.0], 0.01), |[x, y, z], k| {
            let up = k[2] + k[0] * z - z * z * z * (1.0 / 3.0) - (x * x + y * y) * (1.0 + k[4] * z)
                + k[5] * z * x * x * x;
            [(z - k[1]) * x - k[3] * y, k[3] * x + (z - k[1]) * y, up]
        }),
    ),
    (
        "thomas",
        (orbit(&[0.18], [0.1, 0.0, 0.0], 0.05), |[x, y, z], k| {
            [(x, y), (y, z), (z, x)].map(|(own, next)| next.sin() - k[0] * own)
        }),
    ),
    (
        "halvorsen",
        (orbit(&[1.4], [-1.48, -1.51, 2.04], 0.005), |[x, y, z], k| {
            [(x, y, z), (y, z, x), (z, x, y)].map(|(a, b, c)| -k[0] * a - 4.0 * (b + c) - b * b)
        }),
    ),
    (
        "dadras",
        (orbit(&[3.0, 2.7, 1.7, 2.0, 9.0], [1.1, 2.1, -2.0], 0.01), |[x, y, z], k| {
            [y - k[0] * x + k[1] * y * z, k[2] * y - x * z + z, k[3] * x * y - k[4] * z]
        }),
    ),
    (
        "chen",
        (orbit(&[5.0, -10.0, -0.38], [-0.1, 0.5, -0.6], 0.005), |[x, y, z], k| {
            [k[0] * x - y * z, k[1] * y + x * z, k[2] * z + x * y * (1.0 / 3.0)]
        }),
    ),
    (
        "four-wing",
        (orbit(&[0.2, 0.01, -0.4], [1.0, -1.0, 1.0], 0.05), |[x, y, z], k| {
            [k[0] * x + y * z, k[1] * x + k[2] * y - x * z, -z - x * y]
        }),
    ),
];

/// What the scouts found.
struct Survey {
    points: Vec<Vec3>,
    centre: Vec3,
    /// The longest side of the box that holds nearly all of it.
    extent: f32,
    /// The slow end, the middle and the fast end.
    speeds: [f32; 3],
}

/// 100,000 by default. The size is that of the picture, 720 by default. `field` is recorded for each
/// stage of the method.
pub fn new<E: From<Error>>(start: Start, orbit: Orbit, field: Traced<E>) -> Result<System, E> {
    Error::unless_within("step", orbit.step, 1e-9, 1e6)?;
    let world = start.world(100_000, 720, Boundary::Open)?;
    let scouts = Start { engine: &Engine::cpu(), ..start };
    let scouts = record(
        scouts,
        World { count: SCOUTS, ..world },
        Settings { dt: orbit.step, ..Settings::default() },
        orbit,
        None,
        field,
    )?;
    let survey = Survey::new(nudged(scouts, &[orbit.from.into()], 0.01, start.seed)?)?;
    // A particle at the middle speed crosses it in a second.
    let dt = (f64::from(survey.extent / survey.speeds[1]) / 60.0).min(8.0 * orbit.step);
    let settings =
        Settings { dt, substeps: (dt / orbit.step).ceil() as u32, ..Settings::default() };
    Ok(nudged(
        record(start, world, settings, orbit, Some(&survey), field)?,
        &survey.points,
        0.002 * survey.extent,
        start.seed,
    )?)
}

fn record<E: From<Error>>(
    start: Start,
    world: World,
    settings: Settings,
    orbit: Orbit,
    survey: Option<&Survey>,
    field: Traced<E>,
) -> Result<System, E> {
    start.recorded(("AttractorFlow", &["z", "speed"]), world, settings, |model| {
        let table = (!orbit.constants.is_empty()).then(|| {
            model.bounded(Parameter { name: "constants", ..Parameter::BLANK }, orbit.constants)
        });
        let constants: Vec<_> =
            (0..orbit.constants.len()).filter_map(|at| Some(table?.entry(at as f32))).collect();
        let (at, dt) = ([0, 1, 2].map(Expr::own), Expr::dt());
        let along =
            |way: [Expr; 3], time: Expr| [0, 1, 2].map(|axis| way[axis].fused(time, at[axis]));
        let first = field(at, &constants)?;
        let second = field(along(first, dt * 0.5), &constants)?;
        let third = field(along(second, dt * 0.5), &constants)?;
        let fourth = field(along(third, dt), &constants)?;
        let mut next = along(
            [0, 1, 2]
                .map(|axis| (second[axis] + third[axis]).fused(2.0, first[axis] + fourth[axis])),
            dt / 6.0,
        );
        let mut speed = crate::rules::vector::length(&first);
        if let Some(&Survey { ref points, centre, extent, speeds: [slow, _, fast] }) = survey {
            // One that is thrown out starts again, somewhere near a point of the attractor.
            let is_near = (0..3).fold(speed.lt(1e30), |near, axis| {
                near * (next[axis] - centre[axis]).abs().lt(1000.0 * extent)
            });
            let nudge = Expr::random() * (0.01 * extent);
            (next, speed) = (
                [0, 1, 2]
                    .map(|axis| is_near.select(next[axis], points[points.len() - 1][axis] + nudge)),
                is_near.select(speed, 0.0),
            );
            [
                ("centre_x", centre.x),
                ("centre_y", centre.y),
                ("centre_z", centre.z),
                ("extent", extent),
            ]
            .into_iter()
            .for_each(|(name, value)| model.derive(name, value.into()));
            let camera = Camera {
                target: centre.as_dvec3().into(),
                distance: 2.0 * f64::from(extent),
                yaw: 0.5,
                pitch: 0.3,
                ..Camera::default()
            };
            model.present(
                Film { size: Some(world.size), light: true, aces: true, mean: false },
                Lighting { camera: Some(camera), ..Lighting::default() },
            );
            // The whole crowd gives the same light, however many it is.
            let (side, share) = (
                world.size.height() as f32,
                ((Expr::own(SPEED) - slow) / (fast - slow).max(1e-9)).clamp(0.0, 1.0),
            );
            let light = (0.12 * side * side / world.count.max(1) as f32).min(3.0);
            dots(
                model,
                ColorMap::TURBO.traced(share.mix(0.12, 0.9)).map(|part| part * light),
                (1.4 * extent / side).into(),
            );
        }
        model.limit_dt(4.0 * orbit.step);
        model.pass(
            Domain::Particles,
            &next.into_iter().chain([speed]).enumerate().collect::<Vec<_>>(),
        );
        Ok(())
    })
}

/// With each particle at one of the points, give or take `nudge` along each axis.
fn nudged(system: System, points: &[Vec3], nudge: f32, seed: u64) -> Result<System> {
    let mut random = SplitMix::new(seed);
    let place = |_| {
        points[random.below(points.len() as u64) as usize]
            + Vec3::from([(); 3].map(|()| nudge * (2.0 * random.unit() - 1.0)))
    };
    let places: Vec<_> = (0..system.model().world.count).map(place).collect();
    filled(system, (0..3).map(|axis| (axis, places.iter().map(|place| place[axis]).collect())))
}

impl Survey {
    /// It goes by percentiles, since the extremes of a chaotic orbit never stop growing.
    fn new(scouts: System) -> Result<Self> {
        let (mut scouts, mut seen) = (scouts.step(4000)?, [const { Vec::new() }; 4]);
        for _ in 0..SIGHTINGS {
            scouts = scouts.step(37)?;
            for (channel, seen) in seen.iter_mut().enumerate() {
                seen.extend_from_slice(scouts.channel(Domain::Particles, channel)?.values());
            }
        }
        let kept: Vec<_> = (0..SCOUTS * SIGHTINGS)
            .filter(|&at| seen.iter().all(|values| values[at].abs() < 1e15))
            .collect();
        if kept.len() < SCOUTS * SIGHTINGS / 2 {
            return Err(Error::new(
                "field",
                "throws its particles out to infinity; try a shorter `step`, other `constants`, or another point to start `from`",
            ));
        }
        let [x, y, z, speeds] = seen.each_ref().map(|values| {
            let mut values: Vec<_> = kept.iter().map(|&at| f64::from(values[at])).collect();
            values.sort_unstable_by(f64::total_cmp);
            [0.005, 0.05, 0.5, 0.95, 0.995].map(|share| quantile(&values, share) as f32)
        });
        let [low, high] = [0, 4].map(|end| Vec3::new(x[end], y[end], z[end]));
        // A flow that comes to rest still gets a frame.
        let extent = (high - low).max_element().max(0.001 * high.length()).max(0.001);
        let points =
            kept.iter().map(|&at| Vec3::new(seen[0][at], seen[1][at], seen[2][at])).collect();
        Ok(Self {
            points,
            centre: (low + high) / 2.0,
            extent,
            speeds: [speeds[1], speeds[2].max(1e-9), speeds[3]],
        })
    }
}
