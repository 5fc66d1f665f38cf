//! A surface that particles are drawn on, and that can remember them.
//!
//! It is itself a rule on a grid, so it blends and develops on the same engine as the particles.

use super::camera::{Camera, flat};
use super::{Picture, develop};
use crate::rules::{Boundary, Domain, Engine, Expr, Model, Settings, System, World};
use crate::{Error, Result, Simulation, Size};

/// What is fixed when a canvas is made.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Film {
    /// By default the world's size, scaled if it is very small or large.
    pub size: Option<Size>,
    /// Particles add up as light. Otherwise they are discs of paint, mixed where they overlap.
    pub light: bool,
    /// It shows the mean of everything drawn, so it converges and does not brighten.
    pub mean: bool,
    /// The ACES curve, in place of clipping.
    pub aces: bool,
}

/// What can change between drawings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lighting {
    /// How far the old picture goes towards the background before each drawing. 1 clears it.
    pub fade: f32,
    pub exposure: f32,
    /// Linear.
    pub background: [f32; 3],
    pub camera: Option<Camera>,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { fade: 1.0, exposure: 1.0, background: [0.0; 3], camera: None }
    }
}

/// An immutable value, like a simulation.
#[derive(Clone, Default)]
pub struct Canvas {
    film: Film,
    lighting: Lighting,
    /// The picture so far, and the size of the world in it.
    exposed: Option<(System, Size)>,
    /// Where the pointer was, while it drags the camera.
    grip: Option<[f64; 2]>,
    /// It keeps only its last drawing, as finished pixels, which spares most of the memory traffic.
    is_instant: bool,
}

impl Canvas {
    pub fn new(film: Film, lighting: Lighting) -> Result<Self> {
        Self { film, ..Self::default() }.with_lighting(lighting)
    }

    /// One that is ready for any number of separate drawings of a world, each on the bare background.
    pub(crate) fn instant(self, world: Size, engine: &Engine) -> Result<Self> {
        let blank = Self { is_instant: true, ..self };
        Ok(Self { exposed: Some((blank.lit(world, engine)?, world)), ..blank })
    }

    pub fn lighting(&self) -> Lighting {
        self.lighting
    }

    pub fn with_lighting(&self, lighting: Lighting) -> Result<Self> {
        Error::unless_within("fade", lighting.fade.into(), 0.0, 1.0)?;
        Error::unless_within("exposure", lighting.exposure.into(), 0.0, 1e9)?;
        if self.film.mean && lighting.fade != 1.0 {
            return Err(Error::new(
                "fade",
                "does not go with `mean`, which weighs every drawing alike",
            ));
        }
        lighting.camera.map(|camera| camera.projection(Size::row(1))).transpose()?;
        Ok(Self { lighting, ..self.clone() })
    }

    /// With the camera turned by however far the pointer has been dragged since the last call. `at` is in
    /// pixels, while it is pressed.
    pub fn orbited(&self, at: Option<[f64; 2]>) -> Result<Self> {
        const TURN: f64 = 0.008;
        let mut camera =
            self.lighting.camera.ok_or_else(|| Error::new("canvas", "has no camera to turn"))?;
        if let Some((from, to)) = self.grip.zip(at) {
            camera.yaw -= TURN * (to[0] - from[0]);
            camera.pitch = (camera.pitch + TURN * (to[1] - from[1])).clamp(-1.55, 1.55);
        }
        Self { grip: at, ..self.clone() }
            .with_lighting(Lighting { camera: Some(camera), ..self.lighting })
    }

    /// How many times it has been drawn on.
    pub fn drawings(&self) -> u64 {
        self.exposed.as_ref().map_or(0, |(picture, _)| picture.steps())
    }

    pub fn draw(&self, scene: &System) -> Result<Self> {
        let world = scene.model().world.size;
        let picture = self.lit(world, &scene.engine())?;
        let size = picture.model().world.size;
        let projection =
            self.lighting.camera.map_or(Ok(flat(world, size)), |camera| camera.projection(size))?;
        Ok(Self { exposed: Some((picture.exposed(scene, &projection)?, world)), ..self.clone() })
    }

    pub fn picture(&self) -> Result<Picture> {
        let world = self
            .exposed
            .as_ref()
            .map_or(self.film.size.unwrap_or(Size::row(1)), |(_, world)| *world);
        let picture = self.lit(world, &Engine::cpu())?.grid_picture()?;
        Ok(if self.lighting.camera.is_none() { Picture { world, ..picture } } else { picture })
    }

    fn lit(&self, world: Size, engine: &Engine) -> Result<System> {
        let picture = match &self.exposed {
            Some((picture, _)) => picture.clone(),
            None => System::new(
                self.model(self.film.size.map_or_else(|| fitted(world), Ok)?)?,
                Settings::default(),
                engine,
            )?,
        };
        picture.with_parameter("lighting", &self.numbers())
    }

    fn numbers(&self) -> [f32; 5] {
        let Lighting { fade, exposure, background: [red, green, blue], .. } = self.lighting;
        [red, green, blue, fade, exposure]
    }

    fn model(&self, size: Size) -> Result<Model> {
        Model::record(World { size, count: 0, boundary: Boundary::Wall }, |model| {
            let lighting = model.parameter("lighting", &self.numbers());
            let (background, fade, exposure) = (
                |channel: usize| lighting.entry(channel as f32),
                lighting.entry(3.0),
                lighting.entry(4.0),
            );
            let inked = |channel: usize, under: Expr| match (Expr::ink(channel), Expr::ink(3)) {
                (ink, _) if self.film.light => under + ink,
                (ink, cover) => under.fused(1.0 - cover.min(1.0), ink / cover.max(1.0)),
            };
            let toned = |light: Expr| {
                if self.film.aces {
                    develop::aces((light * exposure).min(100.0))
                } else {
                    light * exposure
                }
            };
            if self.is_instant {
                let pixel = model.channel(Domain::Grid, "pixel")?;
                model.pass(
                    Domain::Grid,
                    &[(
                        pixel,
                        develop::packed(
                            [0, 1, 2].map(|channel| toned(inked(channel, background(channel)))),
                        ),
                    )],
                );
                model.draw_packed(Expr::tap(pixel, 0, 0));
                return Ok(());
            }
            ["red", "green", "blue"]
                .iter()
                .try_for_each(|name| model.channel(Domain::Grid, name).map(drop))?;
            let blend = |channel: usize| {
                let old = Expr::tap(channel, 0, 0);
                let new = inked(channel, old.fused(1.0 - fade, background(channel) * fade));
                if self.film.mean { (1.0 / (Expr::step() + 1.0)).mix(old, new) } else { new }
            };
            model.start(Domain::Grid, &[0, 1, 2].map(|channel| (channel, background(channel))));
            model.pass(Domain::Grid, &[0, 1, 2].map(|channel| (channel, blend(channel))));
            model.draw_cells([0, 1, 2].map(|channel| toned(Expr::tap(channel, 0, 0))));
            Ok(())
        })
    }
}

fn fitted(world: Size) -> Result<Size> {
    let longer = world.width().max(world.height());
    let side = |length: usize| (length * longer.clamp(512, 1080) / longer).max(1);
    Size::new(side(world.width()), side(world.height()))
}
