//! Each measure, on a shape whose answer is known.

use std::f64::consts::{E, PI, TAU};

use orbium_kernels::Size;
use orbium_kernels::fields::Field;
use orbium_kernels::geometry::Point;
use orbium_kernels::measure::*;
use orbium_kernels::random::SplitMix;

fn drawn(side: usize, value: impl Fn(f64, f64) -> f64) -> Field {
    let values = (0..side * side).map(|i| value((i % side) as f64, (i / side) as f64) as f32);
    Field::new(Size::square(side).unwrap(), values.collect()).unwrap()
}

#[track_caller]
fn near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected}");
}

#[test]
fn correlation_lengths_of_noise_a_checkerboard_and_stripes() {
    let length = |field: &Field| correlation_length(field, 60).unwrap();
    near(
        length(&Field::uniform(1, Size::square(256).unwrap()).unwrap()).unwrap(),
        1.0 - 1.0 / E,
        0.005,
    );
    near(length(&drawn(64, |x, y| (x + y) % 2.0)).unwrap(), 0.4741, 1e-4);
    // The mean of a cosine over directions is Bessel's J₀, which is 1/e at 1.752.
    near(length(&drawn(240, |x, _| libm::sin(TAU * x / 80.0))).unwrap(), 80.0 * 1.752 / TAU, 0.1);
    assert_eq!(
        (length(&drawn(8, |_, _| 3.0)), correlation_length(&drawn(240, |x, _| x), 2)),
        (None, Ok(None))
    );
}

#[test]
fn top_shares_of_an_even_field_a_spike_and_a_ramp() {
    near(top_share(&drawn(33, |_, _| 2.0), 0.05).unwrap(), 0.05, 1e-12);
    near(top_share(&drawn(33, |x, y| f64::from(x + y == 0.0)), 0.05).unwrap(), 1.0, 0.0);
    near(top_share(&drawn(100, |x, _| x + 0.5), 0.1).unwrap(), 1.0 - 0.9 * 0.9, 1e-9);
    assert!(top_share(&drawn(3, |x, _| x - 1.0), 0.1).is_err());
}

#[test]
fn entropy_counts_bits() {
    assert_eq!(
        [1.0, 2.0, 8.0].map(|states| entropy(&drawn(16, |x, _| x % states)).unwrap()),
        [0.0, 1.0, 3.0]
    );
    near(
        entropy(&drawn(16, |x, _| f64::from(x < 4.0))).unwrap(),
        2.0 - 0.75 * libm::log2(3.0),
        1e-12,
    );
}

#[test]
fn a_centroid_goes_round_the_edges() {
    // Three cells at x = 0, 1 and 2 from the corner, weighing 1, 1 and 2.
    let lump = |left: f64, top: f64| {
        drawn(32, move |x, y| {
            f64::from(y == top)
                * [1.0, 1.0, 2.0].get((x - left).rem_euclid(32.0) as usize).unwrap_or(&0.0)
        })
    };
    let [x, y] = centroid(&lump(31.0, 5.0)).unwrap();
    near(x, 0.25, 1e-9);
    near(y, 5.0, 1e-9);
    let [dx, dy] = drift(&lump(29.0, 1.0), &lump(2.0, 30.0)).unwrap().unwrap();
    near(dx, 5.0, 1e-9);
    near(dy, -3.0, 1e-9);
    assert_eq!(centroid(&drawn(4, |_, _| 0.0)), None);
}

#[test]
fn the_dimension_of_points_made_to_have_one() {
    for expected in [1.0, 1.2619, 1.71, 2.0, 3.0] {
        let distances =
            (1..=200_000).map(|i| 100.0 * libm::pow(f64::from(i) / 2e5, 1.0 / expected));
        let fit = dimension(distances.collect(), [None; 2]).unwrap();
        near(fit.dimension, expected, 0.005);
        near(fit.r_squared, 1.0, 1e-4);
    }
    let two_rings = [vec![5.0; 100], vec![20.0; 10_000], vec![100.0]].concat();
    assert!(
        dimension(two_rings, [None; 2]).unwrap().r_squared < 0.8
            && dimension(vec![9.0; 5], [None; 2]).is_err()
    );
    near(gyration(&[[1.0, 1.0], [7.0, 9.0]]), 5.0, 0.0);
}

#[test]
fn blobs_have_their_areas_centres_and_roundness() {
    let shapes = drawn(120, |x, y| {
        f64::from(libm::hypot(x - 40.0, y - 35.0) < 30.0 || (100.0..102.0).contains(&y))
    });
    let [disc, bar] = blobs(&shapes, None).unwrap().0[..] else { panic!("there are two") };
    near(disc.area as f64 / (PI * 900.0), 1.0, 0.01);
    near(disc.ratio(), 1.0, 0.03);
    assert_eq!((disc.centre(), bar.area, bar.centre()), ([40.0, 35.0], 240, [59.5, 100.5]));
}

#[test]
fn polarization_of_agreement_opposition_and_chance() {
    assert_eq!(
        [[Point::X, Point::X * 9.0], [Point::X, -Point::X], [Point::X, Point::ZERO]]
            .map(|two| polarization(&two)),
        [1.0, 0.0, 0.5]
    );
    let mut random = SplitMix::new(1);
    let mut crowd = || {
        (0..400)
            .map(|_| libm::sincos(TAU * f64::from(random.unit())))
            .map(|(y, x)| Point::new(x, y, 0.0))
            .collect::<Vec<_>>()
    };
    near(
        (0..2000).map(|_| polarization(&crowd())).sum::<f64>() / 2000.0,
        random_polarization(400),
        0.002,
    );
}

#[test]
fn neighbours_equal_all_pairs() {
    let mut random = SplitMix::new(1);
    for count in [0, 1, 2, 9, 50, 400] {
        for torus in [None, Size::new(40, 7).ok()] {
            let mut draw = |side| random.below(side) as f64 / 2.0;
            let (points, headings): (Vec<_>, Vec<_>) = (0..count)
                .map(|_| {
                    (
                        Point::new(draw(80), draw(14), 0.0),
                        Point::new(draw(9) - 2.0, 1.0, 0.0).normalize(),
                    )
                })
                .unzip();
            let apart = |i: usize, j: usize| match torus {
                Some(size) => {
                    Some(shortest_way([points[i].x, points[i].y], [points[j].x, points[j].y], size))
                        .map_or(0.0, |[x, y]| (x * x + y * y).sqrt())
                }
                None => points[i].distance(points[j]),
            };
            let nearest: Vec<_> = (0..count)
                .map(|i| {
                    (0..count)
                        .filter(|&j| j != i)
                        .map(|j| apart(i, j))
                        .fold(f64::INFINITY, f64::min)
                })
                .collect();
            assert_eq!(neighbour_distances(&points, torus), nearest);
            let pairs = (0..count).flat_map(|i| (0..i).map(move |j| (i, j)));
            let cosines: Vec<_> = pairs
                .filter(|&(i, j)| apart(i, j) < 5.0)
                .map(|(i, j)| headings[i].dot(headings[j]))
                .collect();
            let found = local_polarization(&points, &headings, 5.0, torus);
            assert!(if cosines.is_empty() {
                found.is_nan()
            } else {
                (found - cosines.iter().sum::<f64>() / cosines.len() as f64).abs() < 1e-9
            });
        }
    }
}
