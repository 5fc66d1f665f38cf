//! Drawing particles.

use orbium_kernels::Size;
use orbium_kernels::draw::{Camera, Canvas, Film, Lighting};
use orbium_kernels::rules::System;

use super::functions::Color;
use super::traced::Numbers;
use crate::script::declare::{Api, Finite, Object, Unused, choose, options};
use crate::script::problem::Outcome;

options! {
    struct Lights {
        /// How far the old picture goes towards the background before each drawing. 1, the default, clears it; less leaves trails.
        fade: f64,
        /// Multiplies the light. 1 by default.
        exposure: f64,
        /// Black by default.
        background: Color,
        /// `#{ target, distance, yaw, pitch, fov }` for a view in perspective, with z up. By default it is 10 from the origin and looks
        /// along y. Angles are in radians; `fov`, from top to bottom, is 0.7. Without a camera, the world is seen from above.
        camera: View,
    }
}

options! {
    struct CanvasOptions {
        /// In pixels. By default the world's size, scaled if need be to a longer side of 512 to 1080.
        size: Size,
        /// `"disc"` (the default) is paint, mixed where particles overlap. `"light"` adds up colour × alpha × area.
        style: String,
        /// `"clip"` (the default), or `"aces"`, which rolls bright light off towards white.
        tone: String,
        /// Shows the mean of every drawing so far, which converges and does not brighten.
        mean: bool,
        ..lights: Lights
    }
}

options! {
    struct View {
        /// What it looks at.
        target: Numbers,
        /// From the target.
        distance: f64,
        /// Round the z axis.
        yaw: Finite,
        /// Above the horizon.
        pitch: Finite,
        /// From top to bottom.
        fov: f64,
    }
}

options! {
    struct Hand {
        /// In pixels.
        x: Finite,
        /// In pixels.
        y: Finite,
        /// The camera turns only while it is.
        pressed: bool,
        /// Any will do.
        panel: usize,
        /// Any will do.
        clicks: usize,
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Canvases", "A canvas is an immutable value, which can be shown like an image. It works on the same device as the particles.");
    api.declare(
        "canvas(options)",
        "A blank canvas.",
        |CanvasOptions { size, style, tone, mean, lights }| {
            let light = choose(
                "style",
                style.as_deref().unwrap_or("disc"),
                [("disc", false), ("light", true)],
            )?;
            let aces = choose(
                "tone",
                tone.as_deref().unwrap_or("clip"),
                [("clip", false), ("aces", true)],
            )?;
            Outcome::Ok(Canvas::new(
                Film { size, light, mean: mean.unwrap_or(false), aces },
                lights.over(Lighting::default())?,
            )?)
        },
    );
    let doc = "The canvas with these particles drawn on it, as their `draw` closure says. A radius counts up to 128 pixels.";
    api.declare("canvas.draw(particles)", doc, |canvas: Canvas, particles: System| {
        canvas.draw(&particles)
    })
    .when_unused(Unused::Assign);
    api.declare(
        "canvas.set(options)",
        "The same picture, with these changes.",
        |canvas: Canvas, lights: Lights| {
            Outcome::Ok(canvas.with_lighting(lights.over(canvas.lighting())?)?)
        },
    )
    .when_unused(Unused::Assign);
    api.declare(
        "system.canvas()",
        "A blank canvas like that of its default picture, with the same camera if it has one.",
        |system: System| system.canvas(),
    );
    api.declare("canvas.orbit(pointer)", "The same picture, with its camera turned by however far `pointer()` was dragged since the last call.", orbit)
        .when_unused(Unused::Assign);
    api.object::<Canvas>();
}

fn orbit(
    canvas: Canvas,
    Hand { x, y, pressed, panel: _any, clicks: _all }: Hand,
) -> Outcome<Canvas> {
    Ok(canvas.orbited(x.zip(y).filter(|_| pressed == Some(true)).map(|(x, y)| [x.0, y.0]))?)
}

impl Lights {
    fn over(self, base: Lighting) -> Outcome<Lighting> {
        Ok(Lighting {
            fade: self.fade.map_or(base.fade, |fade| fade as f32),
            exposure: self.exposure.map_or(base.exposure, |exposure| exposure as f32),
            background: self
                .background
                .map_or(Ok(base.background), |color| color.plain("background"))?,
            camera: self
                .camera
                .map(|view| view.over(base.camera.unwrap_or_default()))
                .transpose()?
                .or(base.camera),
        })
    }
}

impl View {
    fn over(self, base: Camera) -> Outcome<Camera> {
        let target = self.target.map(|target| target.three("target")).transpose()?;
        Ok(Camera {
            target: target.map_or(base.target, |target| target.map(f64::from)),
            distance: self.distance.unwrap_or(base.distance),
            yaw: self.yaw.map_or(base.yaw, |yaw| yaw.0),
            pitch: self.pitch.map_or(base.pitch, |pitch| pitch.0),
            fov: self.fov.unwrap_or(base.fov),
        })
    }
}

impl Object for Canvas {
    const NAME: &'static str = "Canvas";

    fn describe(&self) -> String {
        format!("Canvas({} drawings)", self.drawings())
    }
}
