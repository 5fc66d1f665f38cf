//! Both engines against plain loops.

mod drawing;
mod graphs;
mod large;
mod limits;
mod neighbours;
mod strips;

use super::*;
use crate::automata::{Board, Edges, Life, LifeRule};
use crate::lattice::on_every_engine;
use crate::{Error, Simulation, Size};

fn world(width: usize, height: usize, count: usize, boundary: Boundary) -> World {
    World { size: Size::new(width, height).unwrap(), count, boundary }
}

/// A system with these channels, which all start as 0.
fn system(
    world: World,
    [cells, particles]: [&[&str]; 2],
    settings: Settings,
    engine: &Engine,
    record: impl FnOnce(&Recorder),
) -> System {
    let model = Model::record(world, |model| {
        for (domain, names) in [(Domain::Grid, cells), (Domain::Particles, particles)] {
            names.iter().try_for_each(|name| model.channel(domain, name).map(drop))?;
        }
        record(model);
        Ok::<_, Error>(())
    });
    System::new(model.unwrap(), settings, engine).unwrap()
}

fn values(system: &System, domain: Domain, channel: usize) -> Vec<f32> {
    system.channel(domain, channel).unwrap().values().to_vec()
}

fn engines() -> [Engine; 2] {
    [Engine::cpu(), test_gpu()]
}

#[test]
fn life_as_a_rule_equals_the_built_in() {
    for (width, height) in [(1, 1), (63, 65), (1000, 3), (3, 1000), (300, 200)] {
        for (edges, boundary) in [(Edges::Wrap, Boundary::Wrap), (Edges::Wall, Boundary::Wall)] {
            let world = world(width, height, 0, boundary);
            let board = Board::soup(world.size, 0.4, 1).unwrap();
            let start = Life::new(&board, &LifeRule::conway(), edges).unwrap();
            let expected = start.step(300).field().unwrap();
            for engine in engines() {
                let life =
                    system(world, [&["alive"], &[]], Settings::default(), &engine, |model| {
                        let count = (0..9)
                            .filter(|&i| i != 4)
                            .map(|i| Expr::tap(0, i % 3 - 1, i / 3 - 1))
                            .reduce(|a, b| a + b)
                            .unwrap();
                        model.pass(
                            Domain::Grid,
                            &[(0, count.equals(3.0).max(count.equals(2.0) * Expr::tap(0, 0, 0)))],
                        );
                    });
                let end = life
                    .with_channel(Domain::Grid, 0, start.field().unwrap().values())
                    .unwrap()
                    .step(1)
                    .unwrap()
                    .step(299)
                    .unwrap();
                assert!(end.channel(Domain::Grid, 0).unwrap() == expected, "{world:?}");
            }
        }
    }
}

#[test]
fn the_functions_are_close_to_libms() {
    type Case = (&'static str, fn(Expr) -> Expr, fn(f64) -> f64, [f32; 2]);
    let cases: [Case; 13] = [
        ("sin", Expr::sin, libm::sin, [-30.0, 30.0]),
        ("cos", Expr::cos, libm::cos, [-30.0, 30.0]),
        ("tan", Expr::tan, libm::tan, [-1.4, 1.4]),
        ("exp", Expr::exp, libm::exp, [-100.0, 30.0]),
        ("ln", Expr::ln, libm::log, [1e-6, 1e4]),
        ("tanh", Expr::tanh, libm::tanh, [-50.0, 50.0]),
        ("asin", Expr::asin, libm::asin, [-1.0, 1.0]),
        ("acos", Expr::acos, libm::acos, [-1.0, 1.0]),
        ("atan2", |x| x.sin().atan2(x.cos()), |x| x, [-3.1, 3.1]),
        ("pow", |x| x.pow(1.7.into()), |x| libm::pow(x, 1.7f32.into()), [0.0, 9.0]),
        ("cube", |x| x.pow((-3.0).into()), |x| 1.0 / (x * x * x), [-9.0, -0.1]),
        ("round", Expr::round, f64::round, [-125.0, 125.0]),
        ("wrap", |x| x.wrap(7.0), |x| x.rem_euclid(7.0), [-125.0, 125.0]),
    ];
    for (name, traced, exact, [low, high]) in cases {
        let inputs: Vec<f32> =
            (0..=1000).map(|i| (low + (high - low) * i as f32 / 1000.0).min(high)).collect();
        // A GPU may round a multiply-add twice.
        for (engine, tolerance) in engines().into_iter().zip([1e-6, 1e-5]) {
            let rule = system(
                world(1001, 1, 0, Boundary::Wrap),
                [&["x"], &[]],
                Settings::default(),
                &engine,
                |model| {
                    model.pass(Domain::Grid, &[(0, traced(Expr::tap(0, 0, 0)))]);
                },
            );
            let found = values(
                &rule.with_channel(Domain::Grid, 0, &inputs).unwrap().step(1).unwrap(),
                Domain::Grid,
                0,
            );
            for (&x, y) in inputs.iter().zip(found) {
                let exact = exact(x.into());
                assert!(
                    (f64::from(y) - exact).abs() <= tolerance * exact.abs().max(1.0),
                    "{name}({x}) is {y}, not {exact}"
                );
            }
        }
    }
}

#[test]
fn noise_is_in_range_and_its_curl_has_no_divergence() {
    for axes in [2, 3] {
        let field = system(
            world(100, 100, 0, Boundary::Wrap),
            [&["value", "fbm", "divergence", "speed"], &[]],
            Settings::default(),
            &Engine::cpu(),
            |model| {
                let point: Vec<_> = (0..axes).map(|_| Expr::random() * 16.0 - 8.0).collect();
                let moved = |axis: usize, by: f32| {
                    noise::curl(
                        &(0..axes)
                            .map(|i| point[i] + if i == axis { by } else { 0.0 })
                            .collect::<Vec<_>>(),
                    )[axis]
                };
                let divergence = (0..axes)
                    .map(|axis| (moved(axis, 1.0 / 512.0) - moved(axis, -1.0 / 512.0)) * 256.0)
                    .reduce(|a, b| a + b)
                    .unwrap();
                model.start(
                    Domain::Grid,
                    &[
                        (0, noise::value(&point)),
                        (1, noise::fbm(&point, 4)),
                        (2, divergence.abs()),
                        (3, moved(0, 0.0).abs()),
                    ],
                );
            },
        );
        let [value, fbm, divergence, speed] =
            [0, 1, 2, 3].map(|channel| field.channel(Domain::Grid, channel).unwrap());
        for noise in [value, fbm] {
            assert!(
                noise.range()[0] >= 0.0
                    && noise.range()[1] <= 1.0
                    && (noise.mean() - 0.5).abs() < 0.06
                    && noise.range()[1] > 0.75
            );
        }
        assert!(divergence.range()[1] < 0.005 && speed.mean() > 0.2, "{:?}", divergence.range());
    }
}

#[test]
fn chance_is_even_and_depends_on_seed_step_and_draw_but_not_on_the_engine() {
    let draws = |seed, engine: &Engine| {
        let settings = Settings { seed, substeps: 2, ..Settings::default() };
        let start = system(
            world(200, 100, 0, Boundary::Wrap),
            [&["a", "b", "before"], &[]],
            settings,
            engine,
            |model| {
                model.pass(
                    Domain::Grid,
                    &[(0, Expr::random()), (1, Expr::random()), (2, Expr::tap(0, 0, 0))],
                );
            },
        );
        let (third, fourth) = (start.step(3).unwrap(), start.step(1).unwrap().step(3).unwrap());
        assert!(third.step(1).unwrap().same(&fourth).unwrap());
        [(&third, 0), (&third, 1), (&third, 2), (&fourth, 0)]
            .map(|(state, channel)| values(state, Domain::Grid, channel))
    };
    let mut all = draws(1, &Engine::cpu()).to_vec();
    assert!(all == draws(1, &test_gpu()));
    all.extend([
        draws(2, &Engine::cpu())[0].clone(),
        all[0].iter().cycle().skip(1).take(20_000).copied().collect(),
    ]);
    for (i, j) in (0..6).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let correlation =
            all[i].iter().zip(&all[j]).map(|(a, b)| f64::from((a - 0.5) * (b - 0.5))).sum::<f64>()
                * 12.0
                / 20_000.0;
        assert!(
            (correlation - f64::from(i == j)).abs() < 5.0 / 20_000f64.sqrt(),
            "{i} and {j}: {correlation}"
        );
    }
}

#[test]
fn substeps_share_out_the_time_and_a_new_dt_does_not_jump() {
    for engine in engines() {
        let settings = Settings { dt: 0.5, substeps: 4, ..Settings::default() };
        let clock = system(
            world(1, 1, 0, Boundary::Wrap),
            [&["sum", "time", "step"], &[]],
            settings,
            &engine,
            |model| {
                let rate = model.parameter("rate", &[1.0]).entry(0.0);
                model.pass(
                    Domain::Grid,
                    &[
                        (0, Expr::tap(0, 0, 0) + rate * Expr::dt()),
                        (1, Expr::time()),
                        (2, Expr::step()),
                    ],
                );
            },
        );
        let changed = clock
            .step(100)
            .unwrap()
            .with_parameter("rate", &[3.0])
            .unwrap()
            .with_settings(Settings { dt: 2.0, ..settings })
            .unwrap();
        assert_eq!(
            [0, 1, 2].map(|channel| values(&changed.step(1).unwrap(), Domain::Grid, channel)[0]),
            [56.0, 51.5, 100.0]
        );
    }
}

#[test]
fn deposits_add_up_exactly_in_any_order() {
    for (boundary, engine) in [Boundary::Wrap, Boundary::Wall]
        .into_iter()
        .flat_map(|boundary| engines().map(|engine| (boundary, engine)))
    {
        let ants = system(
            world(7, 5, 30_000, boundary),
            [&["unused", "trail"], &["x", "y", "amount", "found"]],
            Settings::default(),
            &engine,
            |model| {
                let amount = (Expr::random() * 4096.0).floor() / 4.0 - 400.0;
                model.start(
                    Domain::Particles,
                    &[(0, Expr::random() * 7.0), (1, Expr::random() * 5.0), (2, amount)],
                );
                Expr::own(2).deposit(1, Expr::own(0).floor() - 2.0, Expr::own(1));
                model.pass(Domain::Particles, &[]);
                model.pass(Domain::Particles, &[(3, Expr::cell(1, Expr::own(0), Expr::own(1)))]);
            },
        );
        let [x, y, amounts] = [0, 1, 2].map(|channel| values(&ants, Domain::Particles, channel));
        let mut expected = [0.0; 35];
        for ((x, y), amount) in x
            .iter()
            .zip(&y)
            .zip(amounts)
            .filter(|((x, _), _)| boundary == Boundary::Wrap || **x >= 2.0)
        {
            expected[*y as usize * 7 + (*x as usize + 5) % 7] += 2.0 * f64::from(amount);
        }
        let end = ants.step(2).unwrap();
        assert_eq!(values(&end, Domain::Grid, 1), expected.map(|total| total as f32));
        assert_eq!(
            values(&end, Domain::Particles, 3)[9],
            expected[y[9] as usize * 7 + x[9] as usize] as f32
        );
    }
}

#[test]
fn one_seed_gives_the_same_bits_on_every_cpu_engine_and_twice_on_a_gpu() {
    let run = |engine: &Engine| {
        let settings = Settings { radius: 12.0, ..Settings::default() };
        let flock = system(
            world(150, 100, 2000, Boundary::Wrap),
            [&["trail"], &["x", "y", "heading"]],
            settings,
            engine,
            |model| {
                model.start(
                    Domain::Particles,
                    &[
                        (0, Expr::random() * 150.0),
                        (1, Expr::random() * 100.0),
                        (2, Expr::random() * 6.0),
                    ],
                );
                let [across, down] = [Expr::other(2).cos(), Expr::other(2).sin()]
                    .map(|part| part.reduce(Reduction::Sum, None));
                let heading = down.atan2(across) + Expr::random() - 0.5
                    + Expr::cell(0, Expr::own(0), Expr::own(1)).tanh();
                heading.sin().deposit(0, Expr::own(0), Expr::own(1));
                model.pass(
                    Domain::Particles,
                    &[
                        (0, Expr::own(0) + heading.cos()),
                        (1, Expr::own(1) + heading.sin()),
                        (2, heading),
                    ],
                );
                model.pass(Domain::Grid, &[(0, (Expr::tap(0, 1, 0) + Expr::tap(0, -2, 1)) * 0.45)]);
                model.draw_particles(Look {
                    color: [Expr::own(2).cos(), 0.3.into(), 0.7.into(), 0.4.into()],
                    size: Expr::random() * 2.0,
                });
            },
        );
        let end = flock.step(8).unwrap();
        (values(&end, Domain::Particles, 0), values(&end, Domain::Grid, 0), end.picture().unwrap())
    };
    let expected = run(&Engine::cpu());
    on_every_engine(|level| assert!(run(&Engine::Cpu(level)) == expected, "{level:?}"));
    assert!(run(&test_gpu()) == run(&test_gpu()));
}
