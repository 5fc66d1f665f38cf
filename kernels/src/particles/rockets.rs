//! Smart rockets (after Thorp and Shiffman): a genetic algorithm that can be watched.
//!
//! A genome is a list of pushes, played in order over a trial. Then each rocket is scored by how near
//! it came to the target, and is replaced by a child of two parents, each the best of a few drawn at
//! random. The pace comes from the distance to the target: top speed would cover it in two seconds.

use std::f32::consts::TAU;

use super::Start;
use super::built_in::{dots, sides};
use crate::draw::traced;
use crate::geometry::{Lines, Polyline, Style};
use crate::rules::{Boundary, Domain, Expr, Parameter, System, Vec2, World, parameters};
use crate::{Error, Result};

/// Steps in a generation: 3.4 seconds of flight, and then one that breeds.
pub const TRIAL: u64 = 205;
const MAX_OBSTACLES: usize = 8;
const LARGEST_TOURNAMENT: usize = 8;
/// The target's radius, over the distance to it.
const TARGET: f32 = 0.03;

const VELOCITY: usize = 2;
const CRASHED: usize = 4;
const ARRIVED: usize = 5;
const CLOSEST: usize = 6;
const SCORE: usize = 7;
const GENES: usize = 8;

pub const OBSTACLES: Parameter = Parameter {
    name: "obstacles",
    row: 4,
    doc: "Up to 8 rectangles, each `[x, y, width, height]`. There is a wall with a gap in it at first.",
    ..Parameter::BLANK
};

parameters! {
    /// Where they start. It is near the middle of the bottom edge at first.
    from: Vec2 = [0.0, 0.0] in -1e9..=1e9,
    /// Where they should go. It is near the middle of the top edge at first.
    target: Vec2 = [0.0, 0.0] in -1e9..=1e9,
    /// How many are drawn for each parent. At 1, nothing is selected.
    tournament: Expr = [4.0] in 1.0..=LARGEST_TOURNAMENT as f32,
    /// The chance that a gene is nudged as it is copied.
    mutation: Expr = [0.04] in 0.0..=1.0,
    /// The most that it is nudged along each axis.
    nudge: Expr = [0.35] in 0.0..=2.0,
}

/// 3000 in 540 units by default, below a wall with a gap in it.
pub fn new(start: Start, genes: usize) -> Result<System> {
    Error::unless_within("genes", genes, 1, 100)?;
    let world = start.world(3000, 540, Boundary::Wall)?;
    let scaled = |shares: &[f32]| {
        shares
            .iter()
            .zip([world.size.width(), world.size.height()].iter().cycle())
            .map(|(share, &side)| share * side as f32)
            .collect::<Vec<_>>()
    };
    let names: Vec<_> =
        (0..genes).flat_map(|gene| ["x", "y"].map(|axis| format!("gene{gene}.{axis}"))).collect();
    let channels: Vec<_> = ["velocity.x", "velocity.y", "crashed", "arrived", "closest", "score"]
        .into_iter()
        .chain(names.iter().map(String::as_str))
        .collect();
    let from = scaled(&[0.5, 0.917]);
    let system = start.system(("Rockets", &channels), world, start.in_seconds(0.0), |model| {
        let p = Parameters::declare(model);
        let obstacles = model.bounded(OBSTACLES, &[0.0; 4 * MAX_OBSTACLES]);
        let obstacles = (0..MAX_OBSTACLES)
            .map(|at| [0, 1, 2, 3].map(|part| obstacles.entry((4 * at + part) as f32)))
            .collect::<Vec<_>>();
        model.start(
            Domain::Particles,
            &[launched(Vec2([from[0].into(), from[1].into()])), arc(genes)].concat(),
        );
        let tick = Expr::step().wrap(TRIAL as f32);
        let is_over = tick.equals((TRIAL - 1) as f32);
        model.derive("generation", ((Expr::step() - tick) / TRIAL as f32).round());
        model.pass_if(1.0 - is_over, Domain::Particles, &flown(p, tick, genes, &obstacles, world));
        model.pass_if(
            is_over,
            Domain::Particles,
            &[launched(p.from), bred(p, genes, world)].concat(),
        );
        let color = |part: usize| {
            Expr::own(ARRIVED).select(
                traced([130, 240, 140])[part],
                Expr::own(CRASHED)
                    .select(traced([120, 60, 70])[part], traced([255, 190, 110])[part]),
            )
        };
        dots(model, [0, 1, 2].map(color), (world.size.width() as f32 / 300.0).into());
        Ok(())
    })?;
    let wall = scaled(&[0.0, 0.574, 0.593, 0.032, 0.741, 0.574, 0.259, 0.032]);
    system
        .with_parameter("from", &from)?
        .with_parameter("target", &scaled(&[0.5, 0.102]))?
        .with_parameter("obstacles", &wall)
}

/// The obstacles and the target, as outlines.
pub fn course(system: &System) -> Result<Lines> {
    let [obstacles, from, target] =
        ["obstacles", "from", "target"].map(|name| system.parameter_of("Rockets", name));
    let (from, target, size) = (from?, target?, system.model().world.size);
    let closed = |points: Vec<[f32; 2]>| Polyline {
        points: points.into_iter().map(|[x, y]| [x.into(), y.into(), 0.0]).collect(),
        closed: true,
        style: Style::default(),
    };
    let walls = obstacles?
        .as_chunks::<4>()
        .0
        .iter()
        .filter(|[.., width, height]| *width > 0.0 && *height > 0.0);
    let walls = walls.map(|&[x, y, width, height]| {
        closed(vec![[x, y], [x + width, y], [x + width, y + height], [x, y + height]])
    });
    let radius = TARGET * libm::hypotf(target[0] - from[0], target[1] - from[1]);
    let ring = (0..32)
        .map(|at| libm::sincosf(TAU * at as f32 / 32.0))
        .map(|(sin, cos)| [target[0] + radius * cos, target[1] + radius * sin]);
    Lines::new(walls.chain([closed(ring.collect())]).collect())?.framed([
        0.0,
        0.0,
        size.width() as f64,
        size.height() as f64,
    ])
}

fn launched(from: Vec2) -> Vec<(usize, Expr)> {
    let zeros =
        [VELOCITY, VELOCITY + 1, CRASHED, ARRIVED, SCORE].map(|channel| (channel, 0.0.into()));
    [&from.to(0)[..], &zeros, &[(CLOSEST, 1e30.into())]].concat()
}

/// Pushes that turn steadily. Drawn one by one they would mostly cancel, and none would get anywhere.
fn arc(genes: usize) -> Vec<(usize, Expr)> {
    let (mut heading, curl) = (Expr::random() * TAU, Expr::random().mix(-0.35, 0.35));
    let gene = |gene: usize| {
        let push = Vec2::at_angle(heading) * Expr::random().mix(0.55, 1.0);
        heading = heading + curl + Expr::random().mix(-0.12, 0.12);
        push.to(GENES + 2 * gene)
    };
    (0..genes).flat_map(gene).collect()
}

fn flown(
    p: Parameters,
    tick: Expr,
    genes: usize,
    obstacles: &[[Expr; 4]],
    world: World,
) -> Vec<(usize, Expr)> {
    let (progress, distance, dt) =
        (tick / (TRIAL - 1) as f32, (p.target - p.from).length().max(1e-3), Expr::dt());
    let gene = |gene: usize| Vec2::read(GENES + 2 * gene, Expr::own);
    let playing = (tick + 0.5) * (genes as f32 / (TRIAL - 1) as f32);
    let push = (1..genes).fold(gene(0), |push, at| {
        gene(at).zip(push, |new, old| Expr::from(at as f32).le(playing).select(new, old))
    });
    // A full push reaches top speed in a quarter of a trial.
    let (top, is_flying) = (distance * 0.5, (Expr::own(CRASHED) + Expr::own(ARRIVED)).equals(0.0));
    let velocity =
        (Vec2::read(VELOCITY, Expr::own) + push * (top / 0.85 * dt)).capped(top) * is_flying;
    let (before, position) = (Vec2::position(), Vec2::position() + velocity * dt);
    // The box round the step is tested, so that no wall is too thin to stop it.
    let (low, high) = (before.zip(position, Expr::min), before.zip(position, Expr::max));
    let hits = |&[x, y, width, height]: &[Expr; 4]| {
        Expr::from(0.0).lt(width.min(height))
            * x.le(high.0[0])
            * low.0[0].le(x + width)
            * y.le(high.0[1])
            * low.0[1].le(y + height)
    };
    let Vec2([out_x, out_y]) = position.zip(sides(world), |at, side| at.lt(0.0).max(side.lt(at)));
    let crashed =
        obstacles.iter().map(hits).fold(out_x.max(out_y), Expr::max).max(Expr::own(CRASHED));
    let closest = (p.target - position).length().min(Expr::own(CLOSEST));
    let arrived = is_flying.select(closest.lt(distance * TARGET), Expr::own(ARRIVED));
    let nearness = (1.0 - closest / distance).max(0.0);
    let score = is_flying.select(
        arrived.select(3.0 - progress, nearness * nearness * crashed.select(0.1, 1.0)),
        Expr::own(SCORE),
    );
    [
        position.to(0),
        velocity.to(VELOCITY),
        [(CRASHED, crashed), (ARRIVED, arrived)],
        [(CLOSEST, closest), (SCORE, score)],
    ]
    .concat()
}

fn bred(p: Parameters, genes: usize, world: World) -> Vec<(usize, Expr)> {
    let anyone = || (Expr::random() * world.count as f32).floor();
    let parents = [(); 2].map(|()| {
        let entrants = (0..LARGEST_TOURNAMENT).map(|place| (place as f32 + 1.0, anyone()));
        let contest = |(leader, best): (Expr, Expr), (place, id): (f32, Expr)| {
            let score = Expr::particle(SCORE, id);
            let wins = Expr::from(place).le(p.tournament) * best.lt(score);
            (wins.select(id, leader), wins.select(score, best))
        };
        entrants.fold((0.0.into(), f32::MIN.into()), contest).0
    });
    let gene = |gene: usize| {
        let (parent, nudge) = (
            Expr::random().lt(0.5).select(parents[0], parents[1]),
            Expr::random().lt(p.mutation) * p.nudge,
        );
        [0, 1].map(|axis| GENES + 2 * gene + axis).map(|channel| {
            (
                channel,
                Expr::random()
                    .mix(-1.0, 1.0)
                    .fused(nudge, Expr::particle(channel, parent))
                    .clamp(-1.0, 1.0),
            )
        })
    };
    (0..genes).flat_map(gene).collect()
}
