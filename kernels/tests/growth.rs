//! Clusters, L-systems and colonization, against closed forms and over several seeds.

use std::collections::HashSet;

use orbium_kernels::Simulation;
use orbium_kernels::geometry::Point;
use orbium_kernels::growth::lsystem::{Grammar, Turtle};
use orbium_kernels::growth::{Cluster, Colonization, ColonizationParams, Growing, LSystem};
use orbium_kernels::measure::{dimension, gyration};
use orbium_kernels::random::SplitMix;

const DLA: Growing = Growing::Diffusion { stickiness: 1.0 };

fn grown(growing: Growing, diagonals: bool, seed: u64, count: u64) -> Cluster {
    Cluster::new(growing, diagonals, seed).unwrap().step(count - 1).unwrap()
}

fn system(axiom: &str, rules: &str, angle: f64, seed: u64) -> orbium_kernels::Result<LSystem> {
    LSystem::new(
        axiom,
        Grammar::new(rules, vec![("k".into(), 3.0)])?,
        Turtle { angle, ..Turtle::default() },
        seed,
    )
}

#[test]
fn a_dendrite_has_a_lower_dimension_than_its_controls() {
    for seed in 1..=8 {
        let [walked, solid, dust] =
            [DLA, Growing::Eden, Growing::Sprinkle { radius: 170.0 }].map(|growing| {
                dimension(grown(growing, true, seed, 6000).distances(), [None; 2]).unwrap()
            });
        assert!(
            (1.55..1.85).contains(&walked.dimension) && walked.r_squared > 0.99,
            "seed {seed}: {walked:?}"
        );
        assert!(
            [solid, dust].iter().all(|fit| (fit.dimension - 2.0).abs() < 0.15),
            "seed {seed}: {solid:?} {dust:?}"
        );
    }
}

#[test]
fn each_cell_is_new_and_touches_an_earlier_one() {
    for (growing, diagonals) in [DLA, Growing::Diffusion { stickiness: 0.1 }, Growing::Eden]
        .into_iter()
        .flat_map(|growing| [(growing, false), (growing, true)])
    {
        let (cluster, mut seen) = (grown(growing, diagonals, 1, 12_000), HashSet::new());
        assert!(
            cluster.same(&grown(growing, diagonals, 1, 77).step(12_000 - 77).unwrap()).unwrap()
        );
        for [x, y] in cluster.points().into_iter().map(|point| point.map(|at| at as i32)) {
            let mut ways = (0..9)
                .map(|way| [way % 3 - 1, way / 3 - 1])
                .filter(|[dx, dy]| diagonals || dx * dy == 0);
            assert!(
                (seen.is_empty() || ways.any(|[dx, dy]| seen.contains(&[x + dx, y + dy])))
                    && seen.insert([x, y]),
                "{growing:?}"
            );
        }
    }
}

#[test]
fn jumping_walkers_build_what_plain_ones_do() {
    let plain = |seed| {
        let (mut random, mut taken, mut cells, mut radius) =
            (SplitMix::new(seed), vec![[false; 512]; 512], vec![[0.0; 2]], 0.0);
        taken[256][256] = true;
        while cells.len() < 200 {
            let (sin, cos) = libm::sincos(std::f64::consts::TAU * f64::from(random.unit()));
            let [mut x, mut y] =
                [cos, sin].map(|part| (256.0 + part * (radius + 5.0_f64)).round() as usize);
            while (x.abs_diff(256).pow(2) + y.abs_diff(256).pow(2)) as f64
                <= 9.0 * (radius + 5.0) * (radius + 5.0)
            {
                if taken[y][x - 1] || taken[y][x + 1] || taken[y - 1][x] || taken[y + 1][x] {
                    taken[y][x] = true;
                    cells.push([x as f64 - 256.0, y as f64 - 256.0]);
                    radius = libm::hypot(x as f64 - 256.0, y as f64 - 256.0).max(radius);
                    break;
                }
                [x, y] = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]][random.below(4) as usize];
            }
        }
        gyration(&cells)
    };
    let expected = (0..100).map(plain).sum::<f64>() / 100.0;
    let found = (0..1000).map(|seed| gyration(&grown(DLA, false, seed, 200).points())).sum::<f64>()
        / 1000.0;
    assert!((found / expected - 1.0).abs() < 0.025, "{found} against {expected}");
}

#[test]
fn the_classic_words_and_curves_are_exact() {
    let algae = system("A", "A -> AB; B -> A", 90.0, 1).unwrap();
    assert_eq!(
        (0..10).map(|n| algae.step(n).unwrap().word().iter().len()).collect::<Vec<_>>(),
        [1, 2, 3, 5, 8, 13, 21, 34, 55, 89]
    );
    assert_eq!(algae.step(4).unwrap().word().to_string(), "ABAABABA");
    for n in 0..7 {
        let flake =
            system("F--F--F", "F → F+F−−F+F", 60.0, 1).unwrap().step(n).unwrap().lines().unwrap();
        let area = 3f64.sqrt() / 4.0
            * libm::pow(9.0, n as f64)
            * (1.6 - 0.6 * libm::pow(4.0 / 9.0, n as f64));
        assert!(
            flake.segments().count() == 3 << (2 * n)
                && flake.gap() < 1e-9
                && (flake.area() / area - 1.0).abs() < 1e-11,
            "generation {n}"
        );
    }
}

#[test]
fn parametric_rules_follow_their_conditions() {
    // Equation 1.7 of The Algorithmic Beauty of Plants, and its first two steps.
    let rules = "A(x,y) : y <= 3 -> A(x*2, x+y); A(x,y) : y > 3 -> B(x)A(x/y, 0); B(x) : x < 1 -> C; B(x) : x >= 1 -> B(x-1)";
    let word = |axiom, rules, steps| {
        system(axiom, rules, 90.0, 1).unwrap().step(steps).unwrap().word().to_string()
    };
    assert_eq!(
        [1, 2].map(|steps| word("B(2)A(4,4)", rules, steps)),
        ["B(1)B(4)A(1,0)", "B(0)B(3)A(2,1)"]
    );
    assert_eq!(
        word("A(2)", "A(x) -> A(-x^2, 2^k^2, 8/x/2, 1-x-k, (1+x)*k, x=2 & k<1 | 1)", 1),
        "A(-4,512,2,-4,9,1)"
    );
    for (rules, words) in [
        ("F", "no `->`"),
        ("FF -> F", "one symbol"),
        ("F -> [F", "do not pair"),
        ("F(x) -> F(y)", "`y` is not"),
        ("F -> F(1", "not closed"),
        ("F -> F : 0", "weight"),
    ] {
        assert!(system("F", rules, 90.0, 1).err().unwrap().problem.contains(words), "{rules}");
    }
    assert!(
        system("A(0)", "A(x) -> A(1/x)", 90.0, 1)
            .unwrap()
            .step(1)
            .err()
            .unwrap()
            .problem
            .contains("inf")
    );
}

#[test]
fn stochastic_rules_are_drawn_by_weight() {
    for seed in 1..=5 {
        let start =
            system(&"X".repeat(10_000), "X -> A : k; X -> B; A -> X; B -> X", 90.0, seed).unwrap();
        let [first, third] = [1, 3].map(|steps| start.step(steps).unwrap().word().to_string());
        assert!((first.matches('A').count() as f64 - 7500.0).abs() < 200.0 && first != third);
        assert!(start.step(1).unwrap().step(2).unwrap().same(&start.step(3).unwrap()).unwrap());
    }
}

#[test]
fn the_turtle_turns_pitches_and_comes_back() {
    let ends = |word: &str| -> Vec<_> {
        system(word, "", 90.0, 1)
            .unwrap()
            .lines()
            .unwrap()
            .segments()
            .map(|[_, to]| to.to_array())
            .collect()
    };
    assert_eq!(
        ends("F[+F(2)]-fF|F"),
        [[0.0, -1.0, 0.0], [-2.0, -1.0, 0.0], [2.0, -1.0, 0.0], [1.0, -1.0, 0.0]]
    );
    assert_eq!(ends("[^F][&F][/+F]"), [[0.0, 0.0, -1.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]]);
}

#[test]
fn colonization_reaches_its_attractors_and_stops() {
    let grow = |params, attractors: &[Point]| {
        Colonization::new(params, attractors, Point::ZERO, Point::NEG_Y)
            .unwrap()
            .step(2000)
            .unwrap()
    };
    for seed in 1..=5 {
        let attractors = Colonization::crown(Point::ZERO, seed);
        let tree = grow(ColonizationParams::default(), &attractors);
        assert!(tree.is_done() && tree.is_tree() && tree.attractors().count() == 0, "seed {seed}");
        assert!(
            tree.lines()
                .unwrap()
                .segments()
                .all(|[from, to]| (from.distance(to) - 4.0).abs() < 1e-9)
        );
        assert!(
            attractors.iter().all(|at| tree.nodes().iter().any(|node| node.0.distance(*at) <= 6.0))
        );
    }
    assert_eq!(grow(ColonizationParams::default(), &[]).nodes().len(), 2);
    for kill in [6.0, 0.0] {
        let opposed = grow(
            ColonizationParams { kill, ..Default::default() },
            &[Point::new(-19.0, -4.0, 0.0), Point::new(19.0, -4.0, 0.0)],
        );
        assert!(opposed.is_done() && opposed.nodes().len() < 14, "{} nodes", opposed.nodes().len());
    }
}

#[test]
fn only_a_run_that_must_pass_the_memory_limit_is_refused_ahead() {
    let refusal = system("F", "F -> FF", 90.0, 1).unwrap().foresee(100).unwrap_err();
    assert!(refusal.problem.contains(&format!("at least {} symbols", 1 << 29)), "{refusal}");
    for (axiom, rules) in
        [("A(3)", "A(n) : n > 0 -> A(n-1)A(n-1)"), ("F", "F -> FF : 1e-9; F -> F")]
    {
        assert!(
            system(axiom, rules, 90.0, 1).unwrap().step(150).unwrap().word().iter().count() <= 8
        );
    }
    let seed = grown(Growing::Eden, false, 1, 1);
    assert!(seed.foresee(1 << 20).is_ok() && seed.foresee(1 << 30).is_err());
}
