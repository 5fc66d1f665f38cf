//! Every built-in particle system: on both engines, over long runs, and against plain loops.

use std::f64::consts::{PI, TAU};

use orbium_kernels::fields::trail::{self, Trail};
use orbium_kernels::geometry::Point;
use orbium_kernels::measure::{shortest_way, top_share};
use orbium_kernels::particles::chemistry::{self, Opening};
use orbium_kernels::particles::{
    Crowd, Recipe, Start, attractor, boids, fluid, particle_lenia, particle_life, physarum,
    primordial, rockets, soft_bodies,
};
use orbium_kernels::rules::{Boundary, Domain, Engine, Gpu, Parameter, System};
use orbium_kernels::{Error, Simulation, Size};
use rayon::prelude::*;

type Figure = fn(&System) -> f64;

/// A system, its parameters, and a figure that tells its long run from its start.
struct Case(System, Vec<Parameter>, Figure);

fn start(count: usize, side: usize, seed: u64) -> Start<'static> {
    let engine = Box::leak(Box::new(Engine::cpu()));
    Start { count: Some(count), size: Size::square(side).ok(), radius: None, seed, engine }
}

fn gpu() -> Engine {
    Engine::Gpu(Gpu::shared(false).unwrap().expect("tests/setup installs an adapter"))
}

fn read(system: &System, name: &str) -> Vec<f64> {
    let channel = system.model().find(Domain::Particles, name).unwrap();
    system
        .channel(Domain::Particles, channel)
        .unwrap()
        .values()
        .iter()
        .map(|&value| value.into())
        .collect()
}

fn mean(system: &System, name: &str) -> f64 {
    read(system, name).iter().sum::<f64>() / system.model().world.count as f64
}

fn flow(start: Start, system: usize) -> System {
    let (orbit, field) = attractor::SYSTEMS[system].1;
    attractor::new::<Error>(start, orbit, &|at, constants| Ok(field(at, constants))).unwrap()
}

/// Of `scale`² times a few hundred particles, at the usual densities.
fn cases(scale: f64) -> Vec<Case> {
    let scaled = |count: usize| (count as f64 * scale * scale).ceil() as usize;
    let at = |count: usize, side: usize| start(scaled(count), (side as f64 * scale) as usize, 1);
    let speed: Figure = |system| Crowd(system).mean_speed().unwrap();
    vec![
        Case(boids::new(at(120, 140)).unwrap(), boids::PARAMETERS.into(), |system| {
            Crowd(system).polarization(Some(12.0)).unwrap()
        }),
        Case(particle_life::new(at(200, 120), 6).unwrap(), particle_life::PARAMETERS.into(), speed),
        Case(primordial::new(at(200, 50)).unwrap(), primordial::PARAMETERS.into(), |system| {
            mean(system, "crowd")
        }),
        Case(
            physarum::new(at(3000, 140), 2, None).unwrap(),
            [physarum::PARAMETERS, trail::PARAMETERS].concat(),
            |system| top_share(&system.channel(Domain::Grid, 0).unwrap(), 0.05).unwrap(),
        ),
        Case(
            particle_lenia::new(at(120, 200), None).unwrap(),
            particle_lenia::PARAMETERS.into(),
            |system| mean(system, "energy"),
        ),
        Case(
            chemistry::new(at(120, 180), Opening::Kinds(4)).unwrap(),
            chemistry::PARAMETERS.into(),
            speed,
        ),
        Case(
            fluid::new(at(150, 100), 0.05).unwrap(),
            [fluid::PARAMETERS, fluid::SHARED].concat(),
            |system| mean(system, "density"),
        ),
        Case(
            soft_bodies::new(at(120, 400), scaled(2)).unwrap(),
            [soft_bodies::PARAMETERS, soft_bodies::SHARED].concat(),
            |system| mean(system, "y"),
        ),
        Case(rockets::new(at(200, 200), 12).unwrap(), rockets::PARAMETERS.into(), |system| {
            mean(system, "closest")
        }),
        Case(flow(at(200, 100), 0), Vec::new(), |system| mean(system, "z")),
    ]
}

fn assert_sound(system: &System, what: &str) {
    let model = system.model();
    for domain in [Domain::Grid, Domain::Particles] {
        for (channel, name) in model.channels(domain).iter().enumerate() {
            let values = system.channel(domain, channel).unwrap();
            let span = match (name.as_str(), model.world.boundary) {
                ("x" | "y" | "z", Boundary::Open) => -1e3..=1e3,
                ("x" | "y", _) => 0.0..=model.world.size.width() as f32,
                _ => f32::MIN..=f32::MAX,
            };
            assert!(
                values.values().iter().all(|value| span.contains(value)),
                "{:?}, {what}: {name}",
                model.name
            );
        }
    }
}

#[test]
fn the_engines_agree_after_a_step_and_over_a_run() {
    for Case(first, _, figure) in cases(3.0) {
        let (name, count) = (first.model().name, first.model().world.count);
        // The next step is the one in which rockets breed.
        for age in [20, 204] {
            let before = first.step(age).unwrap();
            let [ours, theirs] =
                [before.clone(), before.on(&gpu()).unwrap()].map(|system| system.step(1).unwrap());
            let mut differs = vec![false; count];
            for channel in first.model().channels(Domain::Particles) {
                let (a, b) = (read(&ours, channel), read(&theirs, channel));
                let scale = a.iter().fold(1.0, |most: f64, value| most.max(value.abs()));
                (0..count).for_each(|id| differs[id] |= (a[id] - b[id]).abs() > 1e-4 * scale);
            }
            let differing = differs.iter().filter(|&&differs| differs).count();
            assert!(differing <= count / 1000, "{name:?} at {age}: {differing} of {count}");
        }
        // At any one moment, two chaotic runs on one engine can be a tenth apart. So it is summed over time.
        let [ours, theirs] = [first.clone(), first.on(&gpu()).unwrap()].map(|system| {
            let run = std::iter::successors(Some(system), |system| system.step(30).ok());
            run.skip(1).take(10).map(|system| figure(&system)).sum::<f64>()
        });
        assert!((theirs / ours - 1.0).abs() < 0.1, "{name:?}: {ours} and {theirs}");
    }
}

fn assert_sound_at_every_bound(Case(first, parameters, _): &Case, steps: u64) {
    parameters.par_iter().for_each(|Parameter { name, usual, bounds, .. }| {
        for &end in bounds {
            let changed = first.with_parameter(name, &vec![end; usual.len()]).unwrap();
            assert_sound(&changed.step(steps).unwrap(), &format!("{name} at {end}"));
        }
    });
}

#[test]
fn a_small_crowd_lasts_with_any_parameter_at_either_bound() {
    cases(0.5).par_iter().for_each(|case| assert_sound_at_every_bound(case, 10_000));
}

#[test]
fn nothing_escapes_or_turns_to_nan() {
    cases(1.0).par_iter().for_each(|case| {
        assert_sound(&case.0.step(10_000).unwrap(), "at the defaults");
        assert_sound_at_every_bound(case, 210);
    });
    (0..8).into_par_iter().for_each(|system| {
        assert_sound(&flow(start(200, 100, 1), system).step(10_000).unwrap(), "at the defaults")
    });
}

#[test]
fn any_split_of_the_steps_and_any_thread_count_give_the_same_bits() {
    let wide = physarum::new(start(40_000, 400, 1), 1, Some(0.5)).unwrap();
    for first in cases(3.0).into_iter().map(|case| case.0).chain([wide]) {
        let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let whole = on(1).install(|| first.step(60).unwrap());
        let parts = on(3).install(|| first.step(7).unwrap().step(53).unwrap());
        assert!(whole.same(&parts).unwrap(), "{:?}", first.model().name);
    }
}

/// The way from a particle to each other that is within the radius.
fn near(system: &System, places: &[Point], id: usize) -> Vec<(usize, Point)> {
    let way = |other: usize| {
        shortest_way(
            [places[id].x, places[id].y],
            [places[other].x, places[other].y],
            system.model().world.size,
        )
    };
    let ways = (0..places.len())
        .filter(|&other| other != id)
        .map(|other| (other, Point::new(way(other)[0], way(other)[1], 0.0)));
    ways.filter(|(_, way)| way.length() < system.settings().radius.into()).collect()
}

#[test]
fn particle_life_equals_a_plain_loop() {
    let before = particle_life::new(start(800, 200, 3), 5).unwrap().step(30).unwrap();
    let (places, matrix) =
        (Crowd(&before).positions().unwrap(), before.parameter("matrix").unwrap());
    let [old, new] =
        [&before, &before.step(1).unwrap()].map(|system| Crowd(system).velocities().unwrap());
    for id in 0..800 {
        let pull = |(other, way): (usize, Point)| {
            let r = way.length() / 46.0;
            way.normalize()
                * if r < 0.3 {
                    r / 0.3 - 1.0
                } else {
                    f64::from(matrix[id % 5 * 5 + other % 5]) * (1.0 - (2.0 * r - 1.3).abs() / 0.7)
                }
        };
        let total: Point = near(&before, &places, id).into_iter().map(pull).sum();
        let expected = old[id] * libm::exp2(-1.0 / 60.0 / 0.04) + total * (46.0 * 6.0 / 60.0);
        assert!(expected.distance(new[id]) < 0.01, "{id}: {expected} {}", new[id]);
    }
}

#[test]
fn primordial_particles_turn_as_the_paper_says() {
    let before = primordial::new(start(800, 100, 3)).unwrap().step(30).unwrap();
    let (places, old, new) = (
        Crowd(&before).positions().unwrap(),
        read(&before, "heading"),
        read(&before.step(1).unwrap(), "heading"),
    );
    for id in 0..800 {
        let ways = near(&before, &places, id);
        let right = ways
            .iter()
            .filter(|(_, way)| libm::sin(libm::atan2(way.y, way.x) - old[id]) > 0.0)
            .count();
        let turn = PI
            + 17f64.to_radians()
                * ways.len() as f64
                * f64::from((2 * right).cmp(&ways.len()) as i8);
        assert!(((old[id] + turn - new[id] + PI).rem_euclid(TAU) - PI).abs() < 1e-4, "{id}");
    }
    assert_eq!(primordial::suggested_count(Size::square(250).unwrap(), 5.0), 5000);
}

#[test]
fn particle_lenias_kernel_adds_up_to_one() {
    for (mu, sigma) in [(4.0, 1.0), (0.5, 2.0), (0.0, 0.3)] {
        let system = particle_lenia::new(start(1, 100, 1), None).unwrap();
        let system = system
            .with_parameter("mu_k", &[mu as f32])
            .unwrap()
            .with_parameter("sigma_k", &[sigma as f32])
            .unwrap();
        let weight = f64::from(system.reading("weight").unwrap());
        let ring =
            |r: f64| weight * libm::exp(-((r - mu) / sigma) * ((r - mu) / sigma)) * TAU * r * 0.001;
        let total: f64 = (0..20_000).map(|at| ring((f64::from(at) + 0.5) * 0.001)).sum();
        assert!((total - 1.0).abs() < 1e-4, "{mu} {sigma}: {total}");
    }
}

#[test]
fn a_still_lattice_is_at_rest_density_and_a_free_drop_keeps_its_momentum() {
    let weightless = |jitter| {
        fluid::new(start(900, 400, 1), jitter)
            .unwrap()
            .with_parameter("gravity", &[0.0, 0.0])
            .unwrap()
    };
    let still = weightless(0.0)
        .with_parameter("stiffness", &[0.0])
        .unwrap()
        .with_parameter("near_stiffness", &[0.0])
        .unwrap();
    let densities = read(&still.step(1).unwrap(), "density");
    assert!(densities.iter().filter(|density| (*density - 1.0).abs() < 1e-4).count() > 600);
    assert!(densities.iter().all(|&density| density < 1.0001));

    let shifted = |system: System, (axis, by): (usize, f32)| {
        let moved = system.channel(Domain::Particles, axis).unwrap().map(|at| at + by);
        system.with_channel(Domain::Particles, axis, moved.values()).unwrap()
    };
    let drop =
        [(0, 120.0), (1, -120.0)].into_iter().fold(weightless(0.1), shifted).step(10).unwrap();
    let momentum: Point = Crowd(&drop).velocities().unwrap().iter().sum();
    assert!(momentum.length() / 900.0 < 1e-3 * Crowd(&drop).mean_speed().unwrap(), "{momentum}");
}

#[test]
fn a_trail_fades_by_its_half_life_and_drifts_with_the_wind() {
    let size = Size::new(101, 64).unwrap();
    let mut drop = vec![0.0; size.cells()];
    drop[32 * 101 + 30] = 1.0;
    for engine in [Engine::cpu(), gpu()] {
        let air =
            Trail::alone(size, 2, &engine).unwrap().with_channel(Domain::Grid, 1, &drop).unwrap();
        let air = air
            .with_parameter("half_life", &[1.0, 10.0, 1.0, 1.0])
            .unwrap()
            .with_parameter("wind", &[0.5, -0.25])
            .unwrap();
        let end = air.step(20).unwrap().channel(Domain::Grid, 1).unwrap();
        let [x, y] = orbium_kernels::fields::Field::coordinates(size)
            .unwrap()
            .map(|at| end.zip(&at, |mass, at| mass * at).unwrap().sum() / end.sum());
        assert!(
            (end.sum() - 0.25).abs() < 1e-5 && (x - 40.0).abs() < 1e-3 && (y - 27.0).abs() < 1e-3,
            "{} {x} {y}",
            end.sum()
        );
    }
}

#[test]
fn recipes_pass_only_by_contact_and_speeds_keep_their_limits() {
    for (seed, competition) in (1..=6).zip([0.0, 1.0, 2.0].into_iter().cycle()) {
        let mut system = chemistry::new(start(600, 400, seed), Opening::Kinds(6))
            .unwrap()
            .with_parameter("competition", &[competition])
            .unwrap();
        let control = system.with_parameter("transmits", &[0.0]).unwrap().step(300).unwrap();
        assert_eq!(chemistry::lineages(&control).unwrap(), [100; 6]);
        let scale = f64::from(system.reading("length_scale").unwrap());
        for _ in 0..30 {
            let earlier = system.step(9).unwrap();
            system = earlier.step(1).unwrap();
            let limits =
                Crowd(&system).velocities().unwrap().into_iter().zip(read(&earlier, "max_speed"));
            assert!(
                limits
                    .into_iter()
                    .all(|(velocity, most)| velocity.length() <= most * scale * 1.0001)
            );
            let counts = chemistry::lineages(&earlier)
                .unwrap()
                .into_iter()
                .zip(chemistry::lineages(&system).unwrap());
            assert!(counts.into_iter().all(|(before, after)| before > 0 || after == 0));
        }
        let counts = chemistry::lineages(&system).unwrap();
        assert!(
            counts.iter().sum::<usize>() == 600 && counts.iter().any(|&count| count > 150),
            "{seed}: {counts:?}"
        );
        let held = chemistry::recipes(&system).unwrap();
        let text: String =
            held.iter().map(|(count, recipe)| format!("{count}*{recipe}\r\n")).collect();
        assert_eq!(Recipe::read_all(&text).unwrap(), held);
    }
}

#[test]
fn rockets_learn_only_under_selection() {
    (1..=5).into_par_iter().for_each(|seed| {
        let arrived = |tournament| {
            let first = rockets::new(start(1000, 540, seed), 24)
                .unwrap()
                .with_parameter("tournament", &[tournament])
                .unwrap();
            mean(&first.step(80 * rockets::TRIAL - 1).unwrap(), "arrived")
        };
        assert!(
            arrived(4.0) > 0.5 && arrived(1.0) < 0.05,
            "{seed}: {} {}",
            arrived(4.0),
            arrived(1.0)
        );
    });
}

#[test]
fn jellies_that_fall_hard_stay_out_of_each_other() {
    for seed in 1..=4 {
        let start = Start {
            count: None,
            size: Size::new(900, 720).ok(),
            radius: None,
            seed,
            engine: &Engine::cpu(),
        };
        let pile = soft_bodies::new(start, 12).unwrap().step(400).unwrap();
        let [xs, ys, bodies] = [0, 1, 6]
            .map(|channel| pile.channel(Domain::Particles, channel).unwrap().values().to_vec());
        for body in 0..12 {
            let (own, others): (Vec<_>, Vec<_>) =
                (0..xs.len()).partition(|&id| bodies[id] == body as f32);
            let [x, y] = [&xs, &ys]
                .map(|along| own.iter().map(|&id| along[id]).sum::<f32>() / own.len() as f32);
            let apart = |&id: &usize| libm::hypotf(xs[id] - x, ys[id] - y);
            // In a disc, the mean distance from the middle is two thirds of the radius.
            let inner = own.iter().map(apart).sum::<f32>() / own.len() as f32;
            assert!(others.iter().all(|id| apart(id) > inner), "seed {seed}, body {body}");
        }
    }
}
