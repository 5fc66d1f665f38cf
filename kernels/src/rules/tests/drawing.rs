//! Canvases against closed forms, on both engines.

use super::*;
use crate::draw::{Camera, Canvas, Film, Lighting, Pixels, linear};

/// Particles at these points, in a world of 64 × 48. They are grey, and move one unit right a step.
fn dots(points: &[&[f32]], size: f32, alpha: f32, engine: &Engine) -> System {
    let axes = &["x", "y", "z"][..points[0].len()];
    let blank = system(
        world(64, 48, points.len(), Boundary::Open),
        [&[], axes],
        Settings::default(),
        engine,
        |model| {
            model.pass(Domain::Particles, &[(0, Expr::own(0) + 1.0)]);
            model.draw_particles(Look {
                color: [0.5, 0.25, 0.0, alpha].map(Expr::from),
                size: size.into(),
            });
        },
    );
    (0..axes.len()).fold(blank, |dots, axis| {
        dots.with_channel(
            Domain::Particles,
            axis,
            &points.iter().map(|point| point[axis]).collect::<Vec<_>>(),
        )
        .unwrap()
    })
}

fn canvas(film: Film, lighting: Lighting) -> Canvas {
    Canvas::new(Film { size: Size::new(64, 48).ok(), ..film }, lighting).unwrap()
}

/// The linear red of each pixel.
fn reds(canvas: &Canvas) -> Vec<f32> {
    let Pixels::Colors(pixels) = canvas.picture().unwrap().pixels else { panic!("it is indexed") };
    pixels.iter().map(|pixel| linear(pixel.to_ne_bytes()[0])).collect()
}

fn close(found: f32, expected: f32) {
    assert!((found / expected - 1.0).abs() < 0.025, "{found}, not {expected}");
}

const LIGHT: Film = Film { size: None, light: true, mean: false, aces: false };

#[test]
fn a_particle_gives_light_by_its_area_wherever_it_falls() {
    for (engine, size) in engines()
        .into_iter()
        .flat_map(|engine| [1.0, 1.5, 6.0, 30.0].map(|size| (engine.clone(), size)))
    {
        for point in [[20.5, 16.5], [20.0, 16.0], [31.3, 31.9]] {
            let drawn = canvas(LIGHT, Lighting::default())
                .draw(&dots(&[&point, &[-90.0, 1e9]], size, 0.5, &engine))
                .unwrap();
            close(reds(&drawn).iter().sum(), 0.25 * std::f32::consts::PI * size * size / 4.0);
        }
    }
}

#[test]
fn light_adds_up_and_paint_does_not() {
    for engine in engines() {
        let centre = |film| {
            reds(
                &canvas(film, Lighting::default())
                    .draw(&dots(&[&[9.0, 9.0][..]; 3], 6.0, 0.6, &engine))
                    .unwrap(),
            )[9 * 64 + 9]
        };
        close(centre(LIGHT), 0.9);
        close(centre(Film::default()), 0.5);
        close(
            centre(Film { aces: true, ..LIGHT }),
            0.9 * (2.51 * 0.9 + 0.03) / (0.9 * (2.43 * 0.9 + 0.59) + 0.14),
        );
    }
}

#[test]
fn trails_fade_and_a_mean_converges() {
    for engine in engines() {
        let trail = |blank: Canvas| {
            let dot = dots(&[&[10.5, 7.5]], 1.0, 1.0, &engine);
            let drawn =
                (0..4).fold(blank, |drawn, step| drawn.draw(&dot.step(step).unwrap()).unwrap());
            reds(&drawn)[7 * 64 + 10..][..5].to_vec()
        };
        let (one, background) = (0.5 * std::f32::consts::FRAC_PI_4, [0.125, 0.0, 0.0]);
        let faded = trail(canvas(LIGHT, Lighting { fade: 0.5, background, ..Lighting::default() }));
        faded
            .iter()
            .zip([0.125, 0.25, 0.5, 1.0, 0.0])
            .for_each(|(&found, share)| close(found, 0.125 + share * one));
        let mean = trail(canvas(
            Film { mean: true, ..LIGHT },
            Lighting { exposure: 2.0, ..Lighting::default() },
        ));
        mean[..4].iter().for_each(|&found| close(found, one / 2.0));
    }
}

#[test]
fn a_camera_puts_things_where_perspective_does() {
    // With this field of view, a unit at distance 12 is two pixels.
    let camera = Camera {
        target: [1.0, 2.0, 3.0],
        distance: 12.0,
        yaw: 0.0,
        pitch: 0.0,
        fov: std::f64::consts::FRAC_PI_2,
    };
    let quarter = std::f64::consts::FRAC_PI_2;
    let cases = [
        (camera, [6.0, 2.0, 7.0], Some(([42.0, 16.0], 2.0))),
        (camera, [6.0, 14.0, 7.0], Some(([37.0, 20.0], 1.0))),
        (Camera { yaw: quarter, ..camera }, [1.0, 7.0, 3.0], Some(([42.0, 24.0], 2.0))),
        (Camera { pitch: quarter, ..camera }, [1.0, 7.0, 3.0], Some(([32.0, 14.0], 2.0))),
        (camera, [1.0, -20.0, 3.0], None),
    ];
    for ((camera, point, expected), engine) in
        cases.into_iter().flat_map(|case| engines().map(|engine| (case, engine)))
    {
        let reds = reds(
            &canvas(LIGHT, Lighting { camera: Some(camera), ..Lighting::default() })
                .draw(&dots(&[&point], 6.0, 1.0, &engine))
                .unwrap(),
        );
        let total: f32 = reds.iter().sum();
        let Some(([x, y], scale)) = expected else {
            assert_eq!(total, 0.0);
            continue;
        };
        let centroid = |along: fn(usize) -> usize| {
            reds.iter().enumerate().map(|(at, red)| (along(at) as f32 + 0.5) * red).sum::<f32>()
                / total
        };
        assert!(
            (centroid(|at| at % 64) - x).abs() < 0.02 && (centroid(|at| at / 64) - y).abs() < 0.02,
            "{point:?}"
        );
        close(total, 0.5 * std::f32::consts::PI * 9.0 * scale * scale);
    }
}

#[test]
fn every_srgb_byte_survives_being_drawn() {
    for engine in engines() {
        let ramp = system(
            world(256, 1, 0, Boundary::Wrap),
            [&["light"], &[]],
            Settings::default(),
            &engine,
            |model| model.draw_cells([Expr::tap(0, 0, 0); 3]),
        );
        let picture = ramp
            .with_channel(Domain::Grid, 0, &(0..=255).map(linear).collect::<Vec<_>>())
            .unwrap()
            .picture()
            .unwrap();
        assert_eq!(
            picture.pixels,
            Pixels::Colors(
                (0..=255).map(|byte| u32::from_ne_bytes([byte, byte, byte, 255])).collect()
            )
        );
    }
}
