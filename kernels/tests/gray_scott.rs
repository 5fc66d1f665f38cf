//! Gray–Scott against the figures that Field publishes, and its measure against known shapes.

use orbium_kernels::fields::{Field, GrayScott, GrayScottParams, Patches};
use orbium_kernels::measure::{Morphology, morphology};
use orbium_kernels::rules::Engine;
use orbium_kernels::{Simulation, Size};

fn run(params: GrayScottParams, count: usize) -> GrayScott {
    let [u, v] = Patches { count, size: 14, seed: 11 }.fields(Size::square(128).unwrap()).unwrap();
    GrayScott::new(params, [&u, &v], &Engine::cpu()).unwrap().step(6000).unwrap()
}

fn drawn(side: usize, inside: impl Fn(f64, f64) -> bool) -> Morphology {
    let values = (0..side * side).map(|i| f32::from(inside((i % side) as f64, (i / side) as f64)));
    morphology(&Field::new(Size::square(side).unwrap(), values.collect()).unwrap(), None).unwrap()
}

#[test]
fn the_four_regimes_have_their_published_shapes() {
    let published =
        [(329.0, 0.008, 0.225), (24.0, 0.645, 0.479), (34.0, 0.449, 0.474), (1.0, 1.0, 0.774)];
    for ((name, params), (features, largest, coverage)) in
        GrayScottParams::PRESETS.into_iter().zip(published)
    {
        let found = morphology(&run(params, 6).field(1).unwrap(), None).unwrap();
        assert!((found.features as f64 / features - 1.0).abs() <= 0.03, "{name}: {found:?}");
        assert!((found.largest_share - largest).abs() < 0.01, "{name}: {found:?}");
        assert!((found.coverage - coverage).abs() < 0.01, "{name}: {found:?}");
    }
}

#[test]
fn the_controls_have_no_features() {
    let worms = GrayScottParams::PRESETS[1].1;
    let unseeded = run(worms, 0);
    assert_eq!(
        [unseeded.field(0).unwrap().range(), unseeded.field(1).unwrap().range()],
        [[1.0; 2], [0.0; 2]]
    );
    for control in [unseeded, run(GrayScottParams { du: 0.08, ..worms }, 6)] {
        assert_eq!(morphology(&control.field(1).unwrap(), None).unwrap().features, 0);
    }
}

#[test]
fn diffusion_alone_conserves_mass() {
    let size = Size::new(50, 37).unwrap();
    let (u, v) = (Field::uniform(1, size).unwrap(), Field::filled(size, 0.0).unwrap());
    let params = GrayScottParams { feed: 0.0, ..Default::default() };
    let end = GrayScott::new(params, [&u, &v], &Engine::cpu())
        .unwrap()
        .step(500)
        .unwrap()
        .field(0)
        .unwrap();
    assert!((end.mean() - u.mean()).abs() < 1e-6);
    assert!(end.range()[1] - end.range()[0] < 0.1);
}

#[test]
fn unstable_and_meaningless_rates_are_refused() {
    let start = run(GrayScottParams::default(), 0);
    for (du, words) in [(1.3, "stability bound"), (-0.1, "-0.1"), (f64::NAN, "NaN")] {
        let error =
            start.with_params(GrayScottParams { du, ..start.params() }).err().unwrap().to_string();
        assert!(error.starts_with("`du` must be from 0 to 1") && error.contains(words), "{error}");
    }
}

#[test]
fn a_disc_is_round_and_stripes_are_not() {
    let disc = drawn(200, |x, y| (x - 100.0) * (x - 100.0) + (y - 100.0) * (y - 100.0) < 6400.0);
    assert_eq!((disc.features, disc.largest_share), (1, 1.0));
    assert!(
        (disc.ratio - 1.0).abs() < 0.02
            && (disc.coverage - 0.16 * std::f64::consts::PI).abs() < 0.002
    );
    // Ten bars of 5 × 100, each with 210 exposed edges.
    let stripes = drawn(100, |x, _| x % 10.0 < 5.0);
    assert_eq!((stripes.features, stripes.coverage, stripes.largest_share), (10, 0.5, 0.1));
    assert!((stripes.ratio - std::f64::consts::PI * 210.0 * 210.0 / (64.0 * 500.0)).abs() < 1e-9);
}

#[test]
fn diagonals_connect_and_specks_do_not_count() {
    assert_eq!(drawn(20, |x, y| x == y).features, 1);
    assert_eq!(drawn(20, |x, y| y == 5.0 && x < 3.0).features, 0);
    let dust = Field::uniform(1, Size::square(64).unwrap()).unwrap().map(|value| value * 1e-6);
    assert_eq!(morphology(&dust, None).unwrap().features, 0);
}
