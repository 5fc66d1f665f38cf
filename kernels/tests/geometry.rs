//! Lines and meshes, on shapes whose lengths, areas and holes are known.

use std::f64::consts::PI;

use orbium_kernels::Size;
use orbium_kernels::draw::{Pixels, strokes};
use orbium_kernels::fields::Field;
use orbium_kernels::geometry::{Lines, Mesh, Point, Polyline, Style, Volume, contours};

fn solid(side: usize, value: impl Fn(Point) -> f64) -> Mesh {
    let middle = |i: usize| {
        Point::new((i % side) as f64, (i / side % side) as f64, (i / side / side) as f64) + 0.5
            - side as f64 / 2.0
    };
    Volume::new([side; 3], (0..side.pow(3)).map(|i| value(middle(i)) as f32))
        .unwrap()
        .mesh(0.0, 0)
        .unwrap()
}

/// How many pixels' worth of ink there is.
fn ink(lines: Vec<Polyline>) -> f64 {
    let lines = Lines::new(lines).unwrap().framed([0.0, 0.0, 100.0, 100.0]).unwrap();
    let Pixels::Indexed { indices, .. } =
        strokes::draw(&lines, Size::square(100).unwrap()).unwrap().pixels
    else {
        panic!("it has one colour")
    };
    indices.iter().map(|&share| f64::from(share) / 255.0).sum()
}

#[test]
fn the_contours_of_a_ring_are_two_circles() {
    let [x, y] = Field::coordinates(Size::new(90, 80).unwrap()).unwrap();
    let ring = contours(
        &x.zip(&y, |x, y| 10.0 - (libm::hypotf(x - 44.3, y - 40.0) - 22.0).abs()).unwrap(),
        0.0,
    )
    .unwrap();
    assert!(ring.polylines().len() == 2 && ring.polylines().iter().all(|line| line.closed));
    assert!(
        (ring.length() / (2.0 * PI * 44.0) - 1.0).abs() < 1e-3
            && (ring.area() / (PI * (32.0 * 32.0 - 144.0)) - 1.0).abs() < 1e-3
    );
    let cut = contours(&x, 10.25).unwrap();
    assert_eq!(
        (cut.polylines().len(), cut.length(), cut.bounds().unwrap()[0]),
        (1, 79.0, Point::new(10.75, 0.5, 0.0))
    );
}

#[test]
fn noise_has_a_contour_point_on_each_crossed_side_and_a_watertight_mesh() {
    for (seed, [width, height, depth]) in
        (1..).zip([[1, 1, 1], [1, 9, 2], [9, 1, 1], [2, 2, 2], [17, 13, 11], [30, 30, 30]])
    {
        let slices: Vec<_> = (0..depth)
            .map(|z| {
                Field::uniform(100 * seed + z as u64, Size::new(width, height).unwrap()).unwrap()
            })
            .collect();
        let above = |at: usize| slices[0].values()[at] > 0.5;
        let crossed = (0..width * height).map(|at| {
            usize::from(at % width > 0 && above(at) != above(at - 1))
                + usize::from(at >= width && above(at) != above(at - width))
        });
        let points: usize = contours(&slices[0], 0.5)
            .unwrap()
            .polylines()
            .iter()
            .map(|line| line.points.len())
            .sum();
        assert_eq!(points, if width.min(height) > 1 { crossed.sum() } else { 0 });
        for (level, smooth) in [(0.5, 0), (0.1, 0), (0.2, 1), (-1.0, 0)] {
            let mesh = Volume::of_slices(&slices).unwrap().mesh(level, smooth).unwrap();
            assert!(
                mesh.is_watertight() && mesh.euler() % 2 == 0 && mesh.volume() >= 0.0,
                "{width} × {height} × {depth} at {level}"
            );
        }
    }
}

#[test]
fn a_ball_a_doughnut_and_a_shell_have_their_sizes_and_euler_numbers() {
    let ball = solid(48, |at| 20.0 - at.length());
    assert!(
        (ball.volume() / (4.0 / 3.0 * PI * 8000.0) - 1.0).abs() < 0.003
            && (ball.area() / (4.0 * PI * 400.0) - 1.0).abs() < 0.003
    );
    let doughnut = solid(48, |at| 6.0 - libm::hypot(at.truncate().length() - 14.0, at.z));
    assert!((doughnut.volume() / (2.0 * PI * PI * 14.0 * 36.0) - 1.0).abs() < 0.01);
    assert_eq!(
        [&ball, &doughnut, &solid(32, |at| 3.0 - (at.length() - 10.0).abs())].map(Mesh::euler),
        [2, 0, 4]
    );

    let (vertices, triangles) = (ball.vertices().to_vec(), ball.triangles());
    let [a, b, c] = triangles[0];
    for broken in [triangles[1..].to_vec(), [&[[b, a, c]], &triangles[1..]].concat()] {
        assert!(
            ball.is_watertight() && !Mesh::new(vertices.clone(), broken).unwrap().is_watertight()
        );
    }
    let Pixels::Indexed { indices, .. } = ball.picture().unwrap().pixels else {
        panic!("it has one colour")
    };
    let covered = indices.iter().filter(|&&shade| shade > 0).count() as f64 / indices.len() as f64;
    assert!((covered - PI / 4.0 / (1.05 * 1.05)).abs() < 0.005, "{covered}");
}

#[test]
fn a_stroke_has_the_ink_of_its_area_at_any_angle() {
    let style = Style { width: 3.0, ..Style::default() };
    for degrees in (0..360).step_by(15) {
        let (sin, cos) = libm::sincos(f64::from(degrees).to_radians());
        let through = |reach: f64| {
            [-reach, 0.0, reach].map(|at| [50.2 + at * cos, 49.9 + at * sin, 0.0]).to_vec()
        };
        let expected = 3.0 * 80.0 + PI * 2.25;
        assert!(
            (ink(vec![Polyline::open(through(40.0), style)]) / expected - 1.0).abs() < 0.03,
            "{degrees}°"
        );
        assert!(
            (ink(vec![Polyline::open(through(40.0), Style { opacity: 0.5, ..style })]) / expected
                - 0.5)
                .abs()
                < 0.02,
            "{degrees}°"
        );
        let chord = 100.0 / sin.abs().max(cos.abs());
        assert!(
            (ink(vec![Polyline::open(through(1e9), style)]) / (3.0 * chord) - 1.0).abs() < 0.04,
            "{degrees}°, clipped"
        );
    }
    assert!(
        (ink(vec![Polyline::open(vec![[50.0, 50.0, 0.0]], Style { width: 20.0, ..style })])
            / (PI * 100.0)
            - 1.0)
            .abs()
            < 0.01
    );
    assert_eq!(ink(vec![Polyline::open(vec![[-9.0, 5.0, 0.0], [5.0, -20.0, 0.0]], style)]), 0.0);
}

#[test]
fn a_prefix_keeps_the_window() {
    let square = Polyline {
        points: vec![[0.0; 3], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0], [0.0, 2.0, 0.0]],
        closed: true,
        style: Style::default(),
    };
    let lines = Lines::new(vec![square]).unwrap();
    assert_eq!(
        [0.0, 0.25, 0.75, 1.0].map(|share| lines.prefix(share).unwrap().length()),
        [0.0, 2.0, 6.0, 8.0]
    );
    assert_eq!(
        (lines.prefix(0.25).unwrap().window(), lines.area(), lines.gap()),
        (lines.window(), 4.0, 0.0)
    );
}
