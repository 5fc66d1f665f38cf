//! What the built-in particle models share: how they start, and how they are drawn.

use std::f32::consts::TAU;

use crate::draw::{DARK, Film, Lighting, linear};
use crate::random::SplitMix;
use crate::rules::{
    Boundary, Domain, Engine, Expr, Look, Model, Recorder, Settings, System, Vec2, World,
    parameters,
};
use crate::{Error, Result, Size};

/// Of a model, and of its channels.
type Names<'a> = (&'static str, &'a [&'a str]);

/// What is fixed when a crowd is made. Whatever is left out is the model's own default.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub count: Option<usize>,
    pub size: Option<Size>,
    /// How near a neighbour is.
    pub radius: Option<f32>,
    pub seed: u64,
    pub engine: &'a Engine,
}

parameters! {
    /// Multiplies the size of the dots.
    dot_size: Expr = [1.0] in 0.0..=100.0,
    /// Of the dots.
    opacity: Expr = [1.0] in 0.0..=1.0,
}

/// The parameters of every model that is drawn as dots.
pub const LOOK: &[crate::rules::Parameter] = PARAMETERS;

impl Start<'_> {
    pub(super) fn world(&self, count: usize, side: usize, boundary: Boundary) -> Result<World> {
        Ok(World {
            size: self.size.map_or(Size::square(side), Ok)?,
            count: self.count.unwrap_or(count),
            boundary,
        })
    }

    /// Sixty steps to a second, and a radius.
    pub(super) fn in_seconds(&self, radius: f32) -> Settings {
        Settings { dt: 1.0 / 60.0, radius: self.radius.unwrap_or(radius), ..Settings::default() }
    }

    /// Records a model, whose particles have these channels after `x` and `y`, and starts it.
    pub(super) fn system(
        &self,
        names: Names,
        world: World,
        settings: Settings,
        record: impl FnOnce(&Recorder) -> Result<()>,
    ) -> Result<System> {
        self.recorded(names, world, settings, record)
    }

    /// The same, where recording may fail in the caller's own way.
    pub(super) fn recorded<E: From<Error>>(
        &self,
        (name, channels): Names,
        world: World,
        settings: Settings,
        record: impl FnOnce(&Recorder) -> Result<(), E>,
    ) -> Result<System, E> {
        let model = Model::record(world, |model| {
            model.name(name);
            model.present(
                Film::default(),
                Lighting { background: DARK.map(linear), ..Lighting::default() },
            );
            ["x", "y"]
                .iter()
                .chain(channels)
                .try_for_each(|name| model.channel(Domain::Particles, name).map(drop))?;
            record(model)
        });
        Ok(System::new(model?, Settings { seed: self.seed, ..settings }, self.engine)?)
    }

    /// Particle `i`'s x, y and heading come from draws `3i`, `3i + 1` and `3i + 2` of the seed. The two
    /// channels after `x` and `y` get the heading, as a vector of this length.
    pub(super) fn scattered(&self, system: System, length: f32) -> Result<System> {
        let World { size, count, .. } = system.model().world;
        let draws = |part: u64| {
            (0..count as u64).map(move |index| SplitMix::unit_at(self.seed, 3 * index + part))
        };
        let channels = [
            draws(0).map(|draw| draw * size.width() as f32).collect(),
            draws(1).map(|draw| draw * size.height() as f32).collect(),
            draws(2).map(|draw| length * libm::cosf(TAU * draw)).collect(),
            draws(2).map(|draw| length * libm::sinf(TAU * draw)).collect(),
        ];
        filled(system, (0..).zip(channels))
    }
}

/// With these values in some of the particles' channels.
pub(super) fn filled(
    system: System,
    channels: impl IntoIterator<Item = (usize, Vec<f32>)>,
) -> Result<System> {
    channels.into_iter().try_fold(system, |system, (channel, values)| {
        system.with_channel(Domain::Particles, channel, &values)
    })
}

/// Draws each particle as a dot of a colour and a diameter.
pub(super) fn dots(model: &Recorder, [red, green, blue]: [Expr; 3], size: Expr) {
    let Parameters { dot_size, opacity } = Parameters::declare(model);
    model.draw_particles(Look { color: [red, green, blue, opacity], size: size * dot_size });
}

pub(super) fn sides(world: World) -> Vec2 {
    Vec2([world.size.width(), world.size.height()].map(|side| (side as f32).into()))
}

/// Anywhere in the world, each place as likely.
pub(super) fn anywhere(world: World) -> Vec2 {
    sides(world).map(|side| side * Expr::random())
}
