//! Random graphs on both engines, against the scalar evaluator.

use proptest::prelude::*;

use super::super::graph::{Binary, Unary};
use super::*;

#[derive(Debug, Clone)]
enum Step {
    Constant(i8),
    Parameter(usize),
    Tap(usize, i32, i32),
    Place(usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    Fused(usize, usize, usize),
    Select(usize, usize, usize),
    Cell(usize, usize, usize),
    Entry(usize),
}

const TABLE: [f32; 4] = [0.5, -3.0, 2.0, 7.25];

fn step() -> impl Strategy<Value = Step> {
    use Binary::*;
    // Operands count back from the latest value.
    let back = || prop_oneof![3 => 0..3usize, 1 => 0..40usize];
    prop_oneof![
        1 => any::<i8>().prop_map(Step::Constant),
        1 => (0..4usize).prop_map(Step::Parameter),
        3 => (0..2usize, -10..=10, -3..=3).prop_map(|(channel, dx, dy)| Step::Tap(channel, dx, dy)),
        1 => (0..3usize).prop_map(Step::Place),
        2 => (prop::sample::select(&[Unary::Abs, Unary::Floor, Unary::Sqrt, Unary::Pow2, Unary::Exponent][..]), back()).prop_map(|(op, a)| Step::Unary(op, a)),
        10 => (prop::sample::select(&[Add, Add, Add, Sub, Sub, Mul, Mul, Div, Min, Max, Lt, Le, Eq, Hash][..]), back(), back()).prop_map(|(op, a, b)| Step::Binary(op, a, b)),
        1 => (back(), back(), back()).prop_map(|(a, b, c)| Step::Fused(a, b, c)),
        1 => (back(), back(), back()).prop_map(|(a, b, c)| Step::Select(a, b, c)),
        1 => (0..2usize, back(), back()).prop_map(|(channel, x, y)| Step::Cell(channel, x, y)),
        1 => back().prop_map(Step::Entry),
    ]
}

/// What a step is made of, so that one walk serves for a graph and for plain numbers.
trait Arithmetic {
    type Number: Copy;
    fn constant(&self, value: f32) -> Self::Number;
    fn unary(&self, op: Unary, a: Self::Number) -> Self::Number;
    fn binary(&self, op: Binary, a: Self::Number, b: Self::Number) -> Self::Number;
    fn other(&self, step: &Step, operand: impl Fn(usize) -> Self::Number) -> Self::Number;
}

/// A GPU may round differently, so for it every value is kept to a small multiple of ¼, where
/// rounding plays no part.
fn walk<A: Arithmetic>(numbers: &A, steps: &[Step], exact: bool) -> [A::Number; 2] {
    let with = |op, a, b: f32| numbers.binary(op, a, numbers.constant(b));
    let clamp = |a, most: f32| with(Binary::Min, with(Binary::Max, a, -most), most);
    let mut all = vec![numbers.constant(1.0)];
    for step in steps {
        let operand = |back: usize| all[all.len() - 1 - back % all.len()];
        let value = match *step {
            Step::Constant(value) => numbers.constant(f32::from(value) / 4.0),
            Step::Unary(Unary::Sqrt, a) => {
                numbers.unary(Unary::Sqrt, numbers.unary(Unary::Abs, operand(a)))
            }
            Step::Unary(Unary::Pow2, a) => {
                numbers.unary(Unary::Pow2, numbers.unary(Unary::Floor, clamp(operand(a), 5.0)))
            }
            Step::Unary(op, a) => numbers.unary(op, operand(a)),
            Step::Binary(Binary::Div, a, b) => numbers.binary(
                Binary::Div,
                operand(a),
                with(Binary::Add, numbers.unary(Unary::Abs, operand(b)), 0.25),
            ),
            Step::Binary(op, a, b) => numbers.binary(op, operand(a), operand(b)),
            _ => numbers.other(step, operand),
        };
        let quarters = |value| {
            with(
                Binary::Mul,
                numbers.unary(
                    Unary::Floor,
                    with(Binary::Add, with(Binary::Mul, value, 4.0), 1.0 / 1024.0),
                ),
                0.25,
            )
        };
        all.push(if exact { quarters(clamp(value, 16.0)) } else { value });
    }
    [
        all[all.len() - 1],
        all[all.len() / 2..]
            .iter()
            .copied()
            .reduce(|a, b| numbers.binary(Binary::Add, a, b))
            .unwrap(),
    ]
}

struct Traced(Table);

impl Arithmetic for Traced {
    type Number = Expr;

    fn constant(&self, value: f32) -> Expr {
        value.into()
    }

    fn unary(&self, op: Unary, a: Expr) -> Expr {
        a.unary(op)
    }

    fn binary(&self, op: Binary, a: Expr, b: Expr) -> Expr {
        a.binary(op, b)
    }

    fn other(&self, step: &Step, operand: impl Fn(usize) -> Expr) -> Expr {
        match *step {
            Step::Parameter(index) => self.0.entry(index as f32),
            Step::Tap(channel, dx, dy) => Expr::tap(channel, dx, dy),
            Step::Place(which) => [Expr::column, Expr::row, Expr::element][which](),
            Step::Fused(a, b, c) => operand(a).fused(operand(b), operand(c)),
            Step::Select(a, b, c) => operand(a).select(operand(b), operand(c)),
            Step::Cell(channel, x, y) => Expr::cell(channel, operand(x), operand(y)),
            Step::Entry(index) => self.0.entry(operand(index)),
            _ => unreachable!(),
        }
    }
}

struct Plain<'a> {
    world: World,
    channels: &'a [Vec<f32>; 2],
    at: [i32; 2],
}

impl Arithmetic for Plain<'_> {
    type Number = f32;

    fn constant(&self, value: f32) -> f32 {
        value
    }

    fn unary(&self, op: Unary, a: f32) -> f32 {
        scalar::apply(graph::Node::Unary(op, 0), |_| a).unwrap()
    }

    fn binary(&self, op: Binary, a: f32, b: f32) -> f32 {
        scalar::apply(graph::Node::Binary(op, 0, 1), |id| [a, b][id as usize]).unwrap()
    }

    fn other(&self, step: &Step, operand: impl Fn(usize) -> f32) -> f32 {
        let (width, height, [x, y]) =
            (self.world.size.width() as i32, self.world.size.height() as i32, self.at);
        let read = |channel: usize, x: i32, y: i32| {
            let inside = self.world.boundary == Boundary::Wrap
                || ((0..width).contains(&x) && (0..height).contains(&y));
            if inside {
                self.channels[channel]
                    [(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize]
            } else {
                0.0
            }
        };
        match *step {
            Step::Parameter(index) => TABLE[index],
            Step::Tap(channel, dx, dy) => read(channel, x + dx, y + dy),
            Step::Place(which) => [x, y, y * width + x][which] as f32,
            Step::Fused(a, b, c) => operand(a).mul_add(operand(b), operand(c)),
            Step::Select(a, b, c) => operand(if operand(a) == 0.0 { c } else { b }),
            Step::Cell(channel, x, y) => {
                let whole = |at| (operand(at).floor() as i32).clamp(-1 << 24, 1 << 24);
                read(channel, whole(x), whole(y))
            }
            Step::Entry(index) => TABLE[(operand(index) as usize).min(3)],
            _ => unreachable!(),
        }
    }
}

fn agrees(world: World, steps: &[Step], engine: &Engine) {
    let exact = engine.is_gpu();
    let noise = |seed| {
        crate::fields::Field::uniform(seed, world.size)
            .unwrap()
            .map(|value| if exact { (value * 64.0).floor() / 4.0 } else { value * 16.0 } - 8.0)
    };
    let mut channels = [1, 2].map(|seed| noise(seed).values().to_vec());
    let mut found = system(world, [&["a", "b"], &[]], Settings::default(), engine, |model| {
        let [a, b] = walk(&Traced(model.parameter("table", &TABLE)), steps, exact);
        model.pass(Domain::Grid, &[(0, a), (1, b)]);
    });
    found = (0..2).fold(found, |found, channel| {
        found.with_channel(Domain::Grid, channel, &channels[channel]).unwrap()
    });
    for _ in 0..2 {
        let width = world.size.width() as i32;
        let next = (0..world.size.cells() as i32).map(|i| {
            walk(&Plain { world, channels: &channels, at: [i % width, i / width] }, steps, exact)
        });
        channels = next
            .map(|[a, b]| (scalar::stored(a), scalar::stored(b)))
            .unzip::<_, _, Vec<_>, Vec<_>>()
            .into();
        found = found.step(1).unwrap();
        for (channel, expected) in channels.iter().enumerate() {
            let found = values(&found, Domain::Grid, channel);
            let wrong =
                found.iter().zip(expected).position(|(a, b)| a != b && !(a.is_nan() && b.is_nan()));
            assert!(
                wrong.is_none(),
                "channel {channel}, cell {wrong:?}: {:?}",
                wrong.map(|at| (found[at], expected[at]))
            );
        }
    }
}

fn worlds() -> impl Strategy<Value = World> {
    (1..70usize, 1..24usize, any::<bool>()).prop_map(|(width, height, wraps)| {
        world(width, height, 0, if wraps { Boundary::Wrap } else { Boundary::Wall })
    })
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn random_graphs_equal_the_scalar_evaluator_on_the_cpu(world in worlds(), steps in prop::collection::vec(step(), 1..50)) {
        on_every_engine(|level| agrees(world, &steps, &Engine::Cpu(level)));
    }
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn random_graphs_equal_the_scalar_evaluator_on_a_gpu(world in worlds(), steps in prop::collection::vec(step(), 1..40)) {
        agrees(world, &steps, &test_gpu());
    }
}
