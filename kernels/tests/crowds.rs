//! Boids against a plain loop, and the claims about boids and Physarum over several seeds.

use orbium_kernels::geometry::Point;
use orbium_kernels::measure::{quantile, random_polarization, shortest_way, top_share};
use orbium_kernels::particles::{Crowd, Slime, SlimeParams, Start, boids};
use orbium_kernels::rules::{Engine, Gpu, System};
use orbium_kernels::{Simulation, Size};

fn flock(count: usize, seed: u64, changes: &[(&str, &[f32])]) -> System {
    let start = boids::new(Start {
        radius: None,
        count: Some(count),
        size: None,
        seed,
        engine: &Engine::cpu(),
    })
    .unwrap();
    changes.iter().fold(start, |flock, (name, values)| flock.with_parameter(name, values).unwrap())
}

#[test]
fn a_step_of_boids_equals_a_plain_loop_on_both_engines() {
    let changes: [(&str, &[f32]); 5] = [
        ("view", &[4.6]),
        ("seek", &[0.2]),
        ("flee", &[0.1]),
        ("arrive", &[0.3]),
        ("target", &[20.0, 250.0]),
    ];
    let start = flock(1500, 1, &changes).step(20).unwrap();
    let (places, velocities) =
        (Crowd(&start).positions().unwrap(), Crowd(&start).velocities().unwrap());
    let way = |from: Point, to: Point| {
        Some(shortest_way([from.x, from.y], [to.x, to.y], Size::square(260).unwrap()))
            .map_or(Point::ZERO, |[x, y]| Point::new(x, y, 0.0))
    };
    let next = |i: usize| {
        let [mut apart, mut along, mut together] = [Point::ZERO; 3];
        for (offset, velocity) in
            (0..1500).filter(|&j| j != i).map(|j| (way(places[i], places[j]), velocities[j]))
        {
            apart -= offset / offset.length_squared() * f64::from(offset.length() < 4.5);
            let seen = f64::from(
                offset.length() < 12.0
                    && offset.normalize().dot(velocities[i].normalize()) >= libm::cos(2.3),
            );
            (along, together) = (along + velocity * seen, together + offset * seen);
        }
        let target = way(places[i], Point::new(20.0, 250.0, 0.0));
        let urges = [
            (1.6, apart, 1.0),
            (1.0, along, 1.0),
            (0.9, together, 1.0),
            (0.2, target, 1.0),
            (0.1, -target, 1.0),
            (0.3, target, (target.length() / 60.0).min(1.0)),
        ];
        let total: Point = urges
            .iter()
            .filter_map(|&(weight, way, share)| {
                Some((way.try_normalize()? * 1.4 * share - velocities[i]) * weight)
            })
            .sum();
        (velocities[i] + total.clamp_length_max(0.06)).clamp_length(0.35, 1.4)
    };
    let expected: Vec<_> = (0..1500).map(next).collect();
    for engine in [Engine::cpu(), Engine::Gpu(Gpu::shared(false).unwrap().unwrap())] {
        let found = Crowd(&start.on(&engine).unwrap().step(1).unwrap()).velocities().unwrap();
        let wrong = found.iter().zip(&expected).filter(|(a, b)| a.distance(**b) > 1e-4).count();
        assert!(wrong <= 1, "{wrong} differ");
    }
}

#[test]
fn alignment_orders_a_flock_and_separation_spaces_it() {
    let after = |seed, changes: &[(&str, &[f32])]| flock(400, seed, changes).step(900).unwrap();
    let closest = |flock: &System| {
        let mut distances = Crowd(flock).neighbour_distances().unwrap();
        distances.sort_by(f64::total_cmp);
        quantile(&distances, 0.05)
    };
    let mut orders = Vec::new();
    for seed in 1..=12 {
        let (flock, blind, rude) = (
            after(seed, &[]),
            after(seed, &[("alignment", &[0.0])]),
            after(seed, &[("separation", &[0.0])]),
        );
        let [near, blind_near] =
            [&flock, &blind].map(|flock| Crowd(flock).polarization(Some(12.0)).unwrap());
        assert!(near > 0.8 && blind_near < near / 3.0, "seed {seed}: {near} and {blind_near}");
        assert!(
            Crowd(&blind).polarization(None).unwrap() < 4.0 * random_polarization(400),
            "seed {seed}"
        );
        assert!(closest(&flock) > 1.0 && closest(&rude) < 0.1, "seed {seed}");
        orders.push(Crowd(&flock).polarization(None).unwrap());
    }
    assert!(orders.iter().sum::<f64>() / 12.0 > 8.0 * random_polarization(400), "{orders:?}");
}

#[test]
fn the_other_urges_each_do_their_own_thing() {
    let alone = |urge: &str| {
        let changes: [(&str, &[f32]); 6] = [
            ("separation", &[0.0]),
            ("alignment", &[0.0]),
            ("cohesion", &[0.0]),
            ("min_speed", &[0.0]),
            ("target", &[10.0, 10.0]),
            (urge, &[1.0]),
        ];
        flock(400, 1, &changes).step(600).unwrap()
    };
    let distance = |flock: &System| {
        let ways = Crowd(flock)
            .positions()
            .unwrap()
            .into_iter()
            .map(|at| shortest_way([at.x, at.y], [10.0; 2], Size::square(260).unwrap()));
        ways.map(|[x, y]| libm::hypot(x, y)).sum::<f64>() / 400.0
    };
    let speed = |flock: &System| Crowd(flock).mean_speed().unwrap();
    assert!(distance(&alone("arrive")) < 0.1 && speed(&alone("arrive")) < 0.01);
    assert!(
        distance(&alone("seek")) < 20.0
            && speed(&alone("seek")) > 0.3
            && distance(&alone("flee")) > 160.0
    );
    assert!(Crowd(&alone("flow")).polarization(Some(12.0)).unwrap() > 0.9);
    let [before, after] =
        [flock(400, 1, &[]), alone("wander")].map(|flock| Crowd(&flock).velocities().unwrap());
    assert!(
        speed(&alone("wander")) > 1.2
            && before.iter().zip(&after).map(|(a, b)| a.dot(*b)).sum::<f64>().abs() < 0.2 * 400.0
    );
}

#[test]
fn sensing_gathers_the_trail_and_no_two_agents_share_a_cell() {
    for seed in 1..=5 {
        let [sensing, blind] = [true, false].map(|sensing| {
            let start = Slime::new(
                SlimeParams { sensing, ..Default::default() },
                Size::square(256).unwrap(),
                6000,
                0.55,
                seed,
            )
            .unwrap();
            let end = start.step(400).unwrap();
            assert!(seed > 1 || end.same(&start.step(150).unwrap().step(250).unwrap()).unwrap());
            assert_eq!(
                end.positions()
                    .map(|at| at.map(|at| at as u32))
                    .collect::<std::collections::HashSet<_>>()
                    .len(),
                6000
            );
            assert!((end.trail().sum() / (6000.0 * 5.0 * 0.92 / 0.08) - 1.0).abs() < 1e-4);
            top_share(&end.trail(), 0.05).unwrap()
        });
        assert!(
            (0.42..0.54).contains(&sensing) && (0.16..0.24).contains(&blind),
            "seed {seed}: {sensing} and {blind}"
        );
    }
}
