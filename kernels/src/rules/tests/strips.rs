//! Long runs of a grid, which go strip by strip, against the same steps taken one at a time.

use super::*;

/// Its passes depend on place, age and chance. One is not always run, and one channel is never written.
fn record(model: &Recorder, reach: i32) {
    model.start(Domain::Grid, &[0, 1, 2].map(|channel| (channel, Expr::random())));
    let corners = Expr::tap(0, -reach, reach) + Expr::tap(1, reach, -reach);
    let stirred = corners * 0.45 + Expr::tap(2, 0, reach) * Expr::random() * 0.1;
    model.pass(Domain::Grid, &[(0, stirred)]);
    let drift = (Expr::element() + Expr::step()).wrap(7.0) * 0.01;
    let swapped = [(0, Expr::tap(1, reach.min(1), 0)), (1, Expr::tap(0, 0, -reach) + drift)];
    model.pass_if(Expr::step().wrap(3.0), Domain::Grid, &swapped);
}

#[test]
fn a_long_run_equals_single_steps() {
    let sizes =
        [(300, 211, 1), (257, 401, 3), (5, 700, 1), (40, 33, 2), (90, 180, 0), (2, 300, 17)];
    for (width, height, reach) in sizes {
        for boundary in [Boundary::Wrap, Boundary::Wall] {
            let (world, channels) = (world(width, height, 0, boundary), ["a", "b", "fixed"]);
            let start = |engine: &Engine| {
                system(world, [&channels, &[]], Settings::default(), engine, |model| {
                    record(model, reach)
                })
            };
            let read = |end: System| [0, 1, 2].map(|channel| values(&end, Domain::Grid, channel));
            let expected = read((0..62).fold(start(&Engine::cpu()), |now, _| now.step(1).unwrap()));
            on_every_engine(|level| {
                let steps = [1, 41, 19, 1].into_iter();
                let end =
                    steps.fold(start(&Engine::Cpu(level)), |now, count| now.step(count).unwrap());
                assert!(read(end) == expected, "{level:?}, {world:?}");
            });
        }
    }
}
