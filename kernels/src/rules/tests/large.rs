//! A crowd that is large enough to be sorted, updated in place, and to have its reads done ahead.

use super::*;

#[test]
fn a_large_crowd_on_a_large_grid_equals_a_plain_loop_and_leaves_its_start_alone() {
    for (width, height, boundary) in
        [(512, 512, Boundary::Wrap), (509, 301, Boundary::Wrap), (512, 301, Boundary::Wall)]
    {
        let make = |engine: &Engine| {
            let channels: [&[&str]; 2] = [&["marks"], &["x", "y", "near", "far"]];
            system(
                world(width, height, 40_003, boundary),
                channels,
                Settings::default(),
                engine,
                |model| {
                    let [x, y, near, far] = [0, 1, 2, 3].map(Expr::own);
                    model.start(Domain::Grid, &[(0, Expr::element().wrap(7.0))]);
                    model.start(
                        Domain::Particles,
                        &[(0, Expr::random() * 500.0), (1, Expr::random() * 300.0)],
                    );
                    let first = Expr::cell(0, x - 40.5, y + 3.0);
                    // One read depends on another, and two channels change places.
                    let second = Expr::cell(0, x + first, y - 700.0) + near;
                    Expr::from(1.0).deposit(0, x + 20.0, y - 9.0);
                    model.pass(Domain::Particles, &[(2, far + first), (3, second)]);
                },
            )
        };
        let read = |system: &System| {
            (
                values(system, Domain::Grid, 0),
                [0, 1, 2, 3].map(|channel| values(system, Domain::Particles, channel)),
            )
        };
        let start = read(&make(&Engine::cpu()));
        let cell = |x: f32, y: f32| {
            let [column, row] = [(x, width), (y, height)].map(|(at, side)| {
                let whole = at.floor() as isize;
                (boundary == Boundary::Wrap || (0..side as isize).contains(&whole))
                    .then(|| whole.rem_euclid(side as isize) as usize)
            });
            Some(row? * width + column?)
        };
        let (mut marks, [xs, ys, mut near, mut far]) = start.clone();
        for _ in 0..3 {
            let before = marks.clone();
            let at = |x, y| cell(x, y).map_or(0.0, |cell| before[cell]);
            for (id, (&x, &y)) in xs.iter().zip(&ys).enumerate() {
                let first = at(x - 40.5, y + 3.0);
                (near[id], far[id]) = (far[id] + first, at(x + first, y - 700.0) + near[id]);
                cell(x + 20.0, y - 9.0).into_iter().for_each(|cell| marks[cell] += 1.0);
            }
        }
        let expected = (marks, [xs, ys, near, far]);
        on_every_engine(|level| {
            let first = make(&Engine::Cpu(level));
            let second = first.step(1).unwrap();
            let kept = read(&second);
            assert!(read(&second.step(2).unwrap()) == expected, "{level:?}, {width}, {boundary:?}");
            assert!(read(&first) == start && read(&second) == kept);
        });
    }
}

#[test]
fn a_channel_that_is_read_after_it_is_written_keeps_its_old_value_until_then() {
    let channels: [&[&str]; 2] = [&[], &["x", "y", "a", "b"]];
    on_every_engine(|level| {
        let world = world(64, 64, 40_003, Boundary::Wrap);
        let first = system(world, channels, Settings::default(), &Engine::Cpu(level), |model| {
            let a = Expr::own(2);
            model.start(Domain::Particles, &[(2, Expr::element())]);
            // Machine code joins the two conditions, and so reads `a` later than the graph does.
            let (inner, next) = (Expr::element().lt(30_000.0).select(a, 0.0), a + 1.0);
            model.pass(Domain::Particles, &[(2, next), (3, next.lt(20_000.0).select(inner, 0.0))]);
        });
        let found = values(&first.step(3).unwrap(), Domain::Particles, 3);
        let expected = (0..40_003).map(|id| if id + 3 < 20_000 { id as f32 + 2.0 } else { 0.0 });
        assert!(found.into_iter().eq(expected), "{level:?}");
    });
}
