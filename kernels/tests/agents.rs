//! Walls, steering and routes, against geometry.

use orbium_kernels::Size;
use orbium_kernels::agents::{Agent, Arena, OnWall, Point, Steering, Target, Term};
use proptest::prelude::*;

fn arena(agents: Vec<Agent>, walls: &[[[f64; 2]; 2]], wraps: bool) -> Arena {
    let mut arena = Arena::new(Size::square(200).unwrap(), wraps, 1, agents, 0.0).unwrap();
    arena.set_walls(walls.iter().map(|ends| ends.map(Point::from)).collect()).unwrap();
    arena
}

fn run(arena: &mut Arena, terms: &[Term], ticks: usize) -> Agent {
    let steering =
        Steering { terms: terms.iter().map(|term| (term.clone(), 1.0)).collect(), speed: None };
    (0..ticks).for_each(|_| arena.tick(&vec![&steering; arena.agents().len()]));
    arena.agents()[0].clone()
}

fn agent(x: f64, y: f64) -> Agent {
    Agent::at(Point::new(x, y))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// The pen is a star, so it has sharp corners both ways.
    #[test]
    fn no_agent_leaves_a_pen_at_any_speed(
        reaches in prop::collection::vec(12.0..99.0f64, 5..12),
        (power, heading, radius) in (0.0..11.0, 0.0..6.3, 0.001..5.0f64),
        on_wall in prop::sample::select(&[OnWall::Slide, OnWall::Bounce(1.0), OnWall::Bounce(0.3), OnWall::Stop][..]),
        wraps: bool,
    ) {
        let towards = |angle: f64| Point::from(libm::sincos(angle));
        let corner = |at: usize| -> Point { towards(at as f64 * std::f64::consts::TAU / reaches.len() as f64) * reaches[at % reaches.len()] + 100.0 };
        let walls: Vec<[[f64; 2]; 2]> = (0..reaches.len()).map(|at| [corner(at).into(), corner(at + 1).into()]).collect();
        let (mut start, speed) = (agent(100.0, 100.0), libm::exp10(power).min(if wraps { 5999.0 } else { f64::MAX }));
        (start.max_speed, start.velocity, start.radius, start.on_wall) = (speed, towards(heading) * speed, radius, on_wall);
        let mut arena = arena(vec![start], &walls, wraps);
        for _ in 0..200 {
            let at = run(&mut arena, &[Term::Wander(400.0), Term::KeepVelocity], 1).position;
            let crossings = walls.iter().filter(|[a, b]| (a[1] > at.y) != (b[1] > at.y) && at.x < a[0] + (b[0] - a[0]) * (at.y - a[1]) / (b[1] - a[1]));
            prop_assert_eq!(crossings.count() % 2, 1);
            for [a, b] in walls.iter().map(|ends| ends.map(Point::from)) {
                let nearest = a.lerp(b, ((at - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0));
                prop_assert!(at.distance(nearest) > 0.99 * radius);
            }
        }
    }
}

#[test]
fn a_wall_takes_or_reflects_only_the_speed_into_it() {
    for (on_wall, expected) in [
        (OnWall::Slide, [0.0, 15.0]),
        (OnWall::Bounce(0.5), [-15.0, 15.0]),
        (OnWall::Stop, [0.0, 0.0]),
    ] {
        let mut start = agent(90.1, 50.0);
        (start.velocity, start.on_wall) = (Point::new(30.0, 15.0), on_wall);
        let end = run(
            &mut arena(vec![start], &[[[100.0, 0.0], [100.0, 200.0]]], false),
            &[Term::KeepVelocity],
            60,
        );
        assert!(
            end.velocity.abs_diff_eq(expected.into(), 1e-9) && end.contacts == 1,
            "{on_wall:?}: {end:?}"
        );
    }
}

#[test]
fn a_wall_on_the_seam_of_a_torus_stops_it_from_both_sides() {
    for (from, to, rest) in [(190.0, 10.0, 198.5), (10.0, 190.0, 1.5)] {
        let mut torus = arena(vec![agent(from, 100.0)], &[[[0.0, 0.0], [0.0, 200.0]]], true);
        assert!(
            (run(&mut torus, &[Term::Seek(Target::Point(Point::new(to, 100.0)))], 120).position.x
                - rest)
                .abs()
                < 1e-6
        );
    }
}

#[test]
fn each_term_does_what_it_says() {
    let (middle, wall) = (Point::splat(100.0), [[[0.0, 90.0], [200.0, 90.0]]]);
    let alone = |term, walls: &[_], ticks| {
        run(&mut arena(vec![agent(90.0, 100.0)], walls, false), &[term], ticks)
    };
    assert!(
        alone(Term::Arrive(Target::Point(middle), 20.0), &[], 600).position.distance(middle) < 0.01
    );
    assert!(alone(Term::Flee(Target::Point(middle), 30.0), &[], 600).position.x < 70.0);
    for distance in [25.0, -60.0] {
        let end = alone(Term::Orbit(Target::Point(middle), distance), &[], 600);
        assert!(
            (end.position.distance(middle) / distance.abs() - 1.0).abs() < 0.01
                && (end.position - middle).perp_dot(end.velocity) * distance > 0.0
        );
    }
    assert!((alone(Term::Cling(4.0), &wall, 100).position.y - 94.0).abs() < 0.1);
    assert!(alone(Term::AvoidWalls(20.0), &wall, 600).position.y > 109.9);
    let mut crowd = arena(vec![agent(100.0, 100.0); 2], &[], false);
    assert!(
        run(&mut crowd, &[Term::Separate(10.0)], 600).position.distance(crowd.agents()[1].position)
            > 9.9
    );
    let mut roamer = arena(vec![agent(100.0, 100.0)], &[], false);
    assert!((0..3000).all(|_| {
        (run(&mut roamer, &[Term::Wander(60.0), Term::AvoidEdges(20.0)], 1).position - middle)
            .abs()
            .max_element()
            < 99.0
    }));
}

#[test]
fn a_route_is_near_the_shortest_and_keeps_its_clearance() {
    let (walls, goal) =
        ([[[70.0, 45.0], [70.0, 200.0]], [[130.0, 0.0], [130.0, 155.0]]], Point::new(175.0, 100.0));
    let taut = [[20.0, 100.0], walls[0][0], walls[1][1], goal.into()]
        .map(Point::from)
        .windows(2)
        .map(|leg| leg[0].distance(leg[1]))
        .sum::<f64>();
    let (mut maze, mut length) = (arena(vec![agent(20.0, 100.0)], &walls, false), 0.0);
    while maze.agents()[0].position.distance(goal) > 1.0 && maze.ticks() < 1000 {
        length +=
            run(&mut maze, &[Term::Route(Target::Point(goal), 4.0)], 1).velocity.length() / 60.0;
    }
    assert!(
        (taut..1.12 * taut).contains(&length) && maze.agents()[0].contacts == 0,
        "{length} against {taut}"
    );

    // A gap of 6 is open to a clearance of 2, and shut to one of 5.
    let gap = [[[100.0, 0.0], [100.0, 47.0]], [[100.0, 53.0], [100.0, 200.0]]];
    let ends = [2.0, 5.0].map(|clearance| {
        run(
            &mut arena(vec![agent(20.0, 100.0)], &gap, false),
            &[Term::Route(Target::Point(goal), clearance)],
            600,
        )
    });
    assert!(ends[0].position.x > 170.0 && ends[1].position.x < 100.0);
}

#[test]
fn the_nearest_equals_a_plain_loop() {
    let random = &mut orbium_kernels::random::SplitMix::new(1);
    let agents: Vec<_> =
        (0..300).map(|_| agent(random.within([0.0, 200.0]), random.within([0.0, 200.0]))).collect();
    for wraps in [false, true] {
        let arena = arena(agents.clone(), &[], wraps);
        for id in 0..agents.len() {
            let apart =
                |&other: &usize| arena.way(agents[id].position, agents[other].position).length();
            assert_eq!(
                arena.identify(&Target::Nearest(None), id),
                (0..300).filter(|&other| other != id).min_by(|a, b| apart(a).total_cmp(&apart(b)))
            );
        }
    }
}
