//! The spatial hash against all pairs.

use proptest::prelude::*;

use super::*;

const CHANNELS: [&str; 9] = ["x", "y", "count", "ids", "way", "nearest", "highest", "leader", "z"];

/// Coordinates are multiples of ¼, so that every sum is exact in any order. That also puts
/// particles on the edges, on each other, and at exactly the radius.
fn agrees(world: World, radius: f32, depth: bool, seed: u64, engine: &Engine) {
    let sides = [world.size.width() as f32, world.size.height() as f32, 6.0];
    let axes = if depth { &[0, 1, 8][..] } else { &[0, 1] };
    let settings = Settings { seed, radius, ..Settings::default() };
    let start =
        system(world, [&[], &CHANNELS[..8 + usize::from(depth)]], settings, engine, |model| {
            let place = |(axis, &channel): (usize, &usize)| {
                (
                    channel,
                    (Expr::random() * (sides[axis] * 5.0 + 1.0)).floor() / 4.0
                        - (sides[axis] / 8.0).floor(),
                )
            };
            model.start(Domain::Particles, &axes.iter().enumerate().map(place).collect::<Vec<_>>());
            let squared = (0..axes.len())
                .map(|axis| Expr::offset(axis) * Expr::offset(axis))
                .reduce(|a, b| a + b)
                .unwrap();
            let reductions = [
                Expr::from(1.0).reduce(Reduction::Sum, None),
                (Expr::other_id() - Expr::element() * 2.0).reduce(Reduction::Sum, None),
                (Expr::offset(0) + Expr::offset(1) * 3.0).reduce(Reduction::Sum, None),
                squared.reduce(Reduction::Least, None),
                Expr::other(1).reduce(Reduction::Greatest, None),
                Expr::particle(0, Expr::other_id()).reduce(Reduction::Best, Some(-squared.floor())),
            ];
            model.pass(Domain::Particles, &(2..).zip(reductions).collect::<Vec<_>>());
        });
    let (points, end): (Vec<_>, _) = (
        axes.iter().map(|&axis| values(&start, Domain::Particles, axis)).collect(),
        start.step(1).unwrap(),
    );
    let found: Vec<_> = (2..8).map(|channel| values(&end, Domain::Particles, channel)).collect();
    for i in 0..world.count {
        let (mut expected, mut best) = ([0.0, 0.0, 0.0, f32::MAX, f32::MIN, 0.0], f32::MAX);
        for j in (0..world.count).filter(|&j| j != i) {
            let way = |axis: usize| {
                let way = points[axis][j] - points[axis][i];
                if world.boundary == Boundary::Wrap && axis < 2 && way.abs() > sides[axis] / 2.0 {
                    way - sides[axis].copysign(way)
                } else {
                    way
                }
            };
            let squared: f32 = (0..axes.len()).map(|axis| way(axis) * way(axis)).sum();
            if squared < radius * radius {
                let [count, ids, ways, nearest, highest, leader] = expected;
                let leader = if squared.floor() < best { points[0][j] } else { leader };
                best = best.min(squared.floor());
                expected = [
                    count + 1.0,
                    ids + j as f32 - 2.0 * i as f32,
                    ways + way(0) + 3.0 * way(1),
                    nearest.min(squared),
                    highest.max(points[1][j]),
                    leader,
                ];
            }
        }
        assert_eq!(
            found.iter().map(|channel| channel[i]).collect::<Vec<_>>(),
            expected,
            "particle {i}"
        );
    }
}

fn worlds() -> impl Strategy<Value = World> {
    let boundaries =
        prop::sample::select(&[Boundary::Wrap, Boundary::Wrap, Boundary::Wall, Boundary::Open][..]);
    (1..60usize, 1..60usize, 0..400usize, boundaries)
        .prop_map(|(width, height, count, boundary)| world(width, height, count, boundary))
}

fn radii() -> impl Strategy<Value = f32> {
    prop_oneof![3 => 1..40u8, 1 => 1..=255u8].prop_map(|quarters| f32::from(quarters) / 4.0)
}

#[test]
fn crowds_and_empty_worlds_equal_all_pairs() {
    for (world, radius) in [
        (world(20, 20, 0, Boundary::Wrap), 3.0),
        (world(20, 20, 1, Boundary::Wrap), 20.0),
        (world(20, 20, 1500, Boundary::Wrap), 1e6),
        (world(900, 700, 600, Boundary::Wall), 4.0),
        (world(1000, 3, 3000, Boundary::Wrap), 2.5),
    ] {
        engines().iter().for_each(|engine| agrees(world, radius, false, 1, engine));
    }
}

#[test]
fn a_neighbour_picks_from_a_row_by_any_index_and_one_that_is_nowhere_is_ignored() {
    let indices =
        [0.0, 0.99, 1.0, 2.5, 8.0, 8.99, 9.0, 10.0, 3e9, f32::INFINITY, -0.5, -7.0, f32::NAN];
    let entries = [0.0, 0.0, 1.0, 2.0, 8.0, 8.0, 9.0, 9.0, 9.0, 9.0, 0.0, 0.0, 0.0];
    // Pairs that are one apart, in a line. The last two are each beside one that is nowhere.
    let count = 2 * indices.len() + 4;
    let mut xs: Vec<_> = (0..count).map(|i| (i / 2 * 4 + i % 2) as f32).collect();
    (xs[count - 3], xs[count - 1]) = (f32::NAN, f32::INFINITY);
    let given: Vec<_> = (0..count).map(|i| indices[i / 2 % indices.len()]).collect();
    on_every_engine(|level| {
        let (settings, world) =
            (Settings { radius: 2.0, ..Settings::default() }, world(4, 4, count, Boundary::Open));
        let start = system(
            world,
            [&[], &["x", "y", "index", "sum"]],
            settings,
            &Engine::Cpu(level),
            |model| {
                let first = [(0, &xs), (2, &given)]
                    .map(|(to, all)| (to, Table::of(all).entry(Expr::element())));
                model.start(Domain::Particles, &first);
                let table =
                    model.parameter("table", &std::array::from_fn::<_, 20, _>(|at| at as f32));
                let entry =
                    table.entry_of_row(Expr::element().wrap(2.0) * 10.0, 10, Expr::other(2));
                model.pass(
                    Domain::Particles,
                    &[(3, (Expr::offset(0) * entry).reduce(Reduction::Sum, None))],
                );
            },
        );
        let end = start.step(1).unwrap();
        let (sums, expected) =
            (values(&end, Domain::Particles, 3), entries.map(|entry| [entry, -10.0 - entry]));
        assert_eq!(&sums[..count - 4], expected.as_flattened(), "{level:?}");
        assert_eq!([sums[count - 4], sums[count - 2]], [0.0; 2], "{level:?}");
    });
}

#[test]
fn a_crowd_that_is_sorted_by_several_threads_equals_all_pairs() {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for world in [world(150, 140, 12_500, Boundary::Wrap), world(4000, 2, 8200, Boundary::Open)] {
        threads.install(|| agrees(world, 2.5, false, 1, &Engine::cpu()));
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn the_hash_equals_all_pairs_on_the_cpu(world in worlds(), radius in radii(), depth: bool, seed: u64) {
        on_every_engine(|level| agrees(world, radius, depth, seed, &Engine::Cpu(level)));
    }
}

proptest! {
    #![proptest_config(crate::seeded(30))]

    #[test]
    fn the_hash_equals_all_pairs_on_a_gpu(world in worlds(), radius in radii(), depth: bool, seed: u64) {
        agrees(world, radius, depth, seed, &test_gpu());
    }
}
