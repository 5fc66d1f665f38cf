//! A model with a state: a simulation, on either engine.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

use super::cells::Cells;
use super::graph::slot;
use super::{Domain, Gpu, Model, cpu, gpu, scalar};
use crate::draw::{Canvas, Picture};
use crate::fields::{Field, Scale};
use crate::random::SplitMix;
use crate::{Error, Result, Simulation, Size};

#[derive(Clone)]
pub enum Engine {
    Cpu(Level),
    Gpu(Arc<Gpu>),
}

impl Engine {
    pub fn cpu() -> Self {
        Self::Cpu(crate::simd::level())
    }

    pub fn is_gpu(&self) -> bool {
        matches!(self, Self::Gpu(_))
    }
}

/// What can change without recording the rule again, apart from its parameters.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    pub seed: u64,
    /// The time that one step takes.
    pub dt: f64,
    /// How many times a step runs its passes, each over its share of `dt`.
    pub substeps: u32,
    /// How near a neighbour is.
    pub radius: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 1, dt: 1.0, substeps: 1, radius: 0.0 }
    }
}

/// What differs from one run of the passes to the next.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Clock {
    pub step: f32,
    pub time: f32,
    /// Random numbers come from these.
    pub keys: [u32; 2],
}

impl Clock {
    pub fn new(seed: u64, [step, substep]: [u64; 2], time: f64) -> Self {
        let key = SplitMix::bits_at(SplitMix::bits_at(seed, step), substep);
        Self { step: step as f32, time: time as f32, keys: [key as u32, (key >> 32) as u32] }
    }
}

/// Takes a position to pixels. See [`slot::VIEW`].
pub(crate) type Projection = [f32; 13];

#[derive(Clone)]
pub struct System {
    model: Arc<Model>,
    settings: Settings,
    values: Arc<[f32]>,
    state: State,
    steps: u64,
    /// The step and the time at which `dt` was last set.
    epoch: (u64, f64),
}

#[derive(Clone)]
enum State {
    Cpu(cpu::State),
    Gpu(gpu::State),
}

impl System {
    pub fn new(model: Model, settings: Settings, engine: &Engine) -> Result<Self> {
        let model = Arc::new(model);
        let (values, state) = (model.graph.values.as_slice().into(), State::new(&model, engine)?);
        let blank = Self { model, settings, values, state, steps: 0, epoch: (0, 0.0) }.settled()?;
        blank.run(&blank.model.start, 0..1, 0)
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn time(&self) -> f64 {
        self.epoch.1 + (self.steps - self.epoch.0) as f64 * self.settings.dt
    }

    pub fn with_settings(&self, settings: Settings) -> Result<Self> {
        let Settings { dt, substeps, radius, .. } = settings;
        Error::unless_within("dt", dt, 0.0, 1e9)?;
        Error::unless_within("substeps", substeps.into(), 1.0, 10_000.0)?;
        Error::unless_within("radius", radius.into(), 0.0, 1e9)?;
        if dt / f64::from(substeps) > self.model.longest_dt {
            return Err(Error::new(
                "dt",
                format!(
                    "over `substeps` must be at most {} for this model to be stable",
                    self.model.longest_dt
                ),
            ));
        }
        if self.reading("radius").is_some_and(|own| own != radius) {
            return Err(Error::new(
                "radius",
                "cannot be set, since it follows from this model's other options",
            ));
        }
        if radius == 0.0 && self.model.passes.iter().any(|pass| self.model.seeks_neighbours(pass)) {
            return Err(Error::new(
                "radius",
                "must be above 0 for a rule that looks at neighbours",
            ));
        }
        let epoch = if dt == self.settings.dt { self.epoch } else { (self.steps, self.time()) };
        let changed = self
            .with_values(slot::DT, &[(dt / f64::from(substeps)) as f32])
            .with_values(slot::RADIUS, &[radius]);
        Ok(Self {
            settings,
            epoch,
            ..changed.with_values(slot::CELLS, &Cells::new(self.model.world, radius).slots())
        })
    }

    pub fn parameter(&self, name: &str) -> Option<&[f32]> {
        self.model
            .parameters
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, table)| &self.values[table.range()])
    }

    /// A parameter that only the built-in model of that name has.
    pub(crate) fn parameter_of(&self, model: &str, name: &str) -> Result<&[f32]> {
        self.parameter(name)
            .filter(|_| self.model.name == Some(model))
            .ok_or_else(|| Error::new("system", format!("must be a {model}")))
    }

    /// The numbers that follow from a built-in model's parameters and age.
    pub fn readings(&self) -> impl Iterator<Item = (&'static str, f32)> {
        self.model
            .derived
            .iter()
            .map(|&(name, id)| (name, self.model.uniform(id, &self.values, self.steps as f32)))
    }

    /// One of [`Self::readings`]. The others are not worked out.
    pub fn reading(&self, name: &str) -> Option<f32> {
        let &(_, id) = self.model.derived.iter().find(|(known, _)| *known == name)?;
        Some(self.model.uniform(id, &self.values, self.steps as f32))
    }

    pub fn with_parameter(&self, name: &str, given: &[f32]) -> Result<Self> {
        let found = self.model.parameters.iter().find(|(known, _)| known == name);
        let (_, table) = found.ok_or_else(|| Error::new("params", format!("has no `{name}`")))?;
        let (len, bounds) =
            (table.range().len(), self.model.bounds.iter().find(|known| known.name == name));
        let values =
            bounds.map_or_else(|| Ok(given.into()), |bounds| bounds.completed(given, len))?;
        if values.len() != len {
            return Err(match bounds {
                Some(bounds) => Error::new(
                    bounds.name,
                    format!("must be {len} numbers, but is {}", given.len()),
                ),
                None => Error::new(
                    "params",
                    format!("must keep `{name}` at its shape, of {len} numbers"),
                ),
            });
        }
        let changed = self.with_values(table.start, &values);
        let moves_radius =
            changed.reading("radius").is_some_and(|radius| radius != self.settings.radius);
        if moves_radius { changed.settled() } else { Ok(changed) }
    }

    /// A blank canvas like that of its default picture.
    pub fn canvas(&self) -> Result<Canvas> {
        Canvas::new(self.model.presentation.0, self.model.presentation.1)
    }

    /// A grid's channel, or the particles' as one row in order of id.
    pub fn channel(&self, domain: Domain, channel: usize) -> Result<Field> {
        Field::new(self.extent(domain)?, self.state.read(domain, channel)?)
    }

    /// The same system, with other values in a channel.
    pub fn with_channel(&self, domain: Domain, channel: usize, values: &[f32]) -> Result<Self> {
        let wanted = self.model.elements(domain);
        if values.len() != wanted || values.iter().any(|value| !value.is_finite()) {
            let name = &self.model.channels(domain)[channel];
            return Err(Error::new(
                "data",
                format!(
                    "for `{name}` must be {wanted} finite numbers, but has {}",
                    values.iter().filter(|value| value.is_finite()).count()
                ),
            ));
        }
        let values: Vec<_> = values.iter().map(|&value| scalar::stored(value)).collect();
        let changed = Self { state: self.state.written(domain, channel, &values)?, ..self.clone() };
        let moved = domain == Domain::Particles && channel < 2;
        changed.run(self.model.confine.filter(|_| moved).as_slice(), 0..1, 0)
    }

    /// The same state on another engine.
    pub fn on(&self, engine: &Engine) -> Result<Self> {
        if engine.is_gpu() == self.engine().is_gpu() {
            return Ok(self.clone());
        }
        let mut state = State::new(&self.model, engine)?;
        for (domain, channel) in self.all_channels() {
            state = state.written(domain, channel, &self.state.read(domain, channel)?)?;
        }
        Ok(Self { state, ..self.clone() })
    }

    /// The grid in its own colours, or else its first channel on the default scale.
    pub fn grid_picture(&self) -> Result<Picture> {
        let Some(pass) = self.model.draw[Domain::Grid as usize] else {
            let legend = |picture: Picture| Picture {
                legend: picture
                    .legend
                    .map(|scale| format!("{}: {scale}", self.model.channels(Domain::Grid)[0])),
                ..picture
            };
            return self.channel(Domain::Grid, 0)?.picture(Scale::default()).map(legend);
        };
        let pixels = match &self.state {
            State::Cpu(state) => state.pixels(pass, &self.values, self.clock(0)),
            State::Gpu(state) => state.pixels(pass, &self.values, self.clock(0))?,
        };
        Ok(Picture::of_colors(self.model.world.size, pixels))
    }

    /// One step of a canvas, whose ink is the particles of `scene`. Both must be on one engine.
    pub(crate) fn exposed(&self, scene: &Self, projection: &Projection) -> Result<Self> {
        let look = scene.model.draw[Domain::Particles as usize]
            .ok_or_else(|| Error::new("sim", "has no particles to draw"))?;
        let (blend, values) =
            (self.model.step[0], scene.with_values(slot::VIEW, projection).values);
        let (ours, theirs) =
            ((blend, &*self.values, self.clock(0)), (look, &*values, scene.clock(0)));
        let state = match (&self.state, &scene.state) {
            (State::Cpu(canvas), State::Cpu(scene)) => {
                State::Cpu(canvas.exposed(ours, scene, theirs))
            }
            (State::Gpu(canvas), State::Gpu(scene)) => {
                State::Gpu(canvas.exposed(ours, scene, theirs)?)
            }
            _ => return self.on(&scene.engine())?.exposed(scene, projection),
        };
        Ok(Self { state, steps: self.steps + 1, ..self.clone() })
    }

    /// With its settings checked and in force, and with the radius that its parameters call for.
    fn settled(&self) -> Result<Self> {
        self.with_settings(Settings {
            radius: self.reading("radius").unwrap_or(self.settings.radius),
            ..self.settings
        })
    }

    fn run(&self, passes: &[usize], ticks: Range<u64>, steps: u64) -> Result<Self> {
        if passes.is_empty() || ticks.is_empty() {
            return Ok(Self { steps: self.steps + steps, ..self.clone() });
        }
        let clocks = ticks.map(|tick| self.clock(tick));
        let state = match &self.state {
            State::Cpu(state) => State::Cpu(state.run(passes, &self.values, clocks)),
            State::Gpu(state) => State::Gpu(state.run(passes, &self.values, clocks)?),
        };
        Ok(Self { state, steps: self.steps + steps, ..self.clone() })
    }

    /// The clock so many substeps from now. It depends only on the age, however that was reached.
    fn clock(&self, tick: u64) -> Clock {
        let Settings { seed, dt, substeps, .. } = self.settings;
        let (step, substep) = (self.steps + tick / u64::from(substeps), tick % u64::from(substeps));
        let time = self.epoch.1
            + ((step - self.epoch.0) as f64 + substep as f64 / f64::from(substeps)) * dt;
        Clock::new(seed, [step, substep], time)
    }

    fn with_values(&self, start: u32, new: &[f32]) -> Self {
        let mut values = self.values.to_vec();
        values[start as usize..][..new.len()].copy_from_slice(new);
        Self { values: values.into(), ..self.clone() }
    }

    fn all_channels(&self) -> impl Iterator<Item = (Domain, usize)> {
        [Domain::Grid, Domain::Particles].into_iter().flat_map(|domain| {
            (0..self.model.channels(domain).len()).map(move |channel| (domain, channel))
        })
    }

    fn extent(&self, domain: Domain) -> Result<Size> {
        match domain {
            Domain::Grid => Ok(self.model.world.size),
            Domain::Particles => Ok(Size::row(self.model.world.count)),
        }
    }
}

impl Simulation for System {
    fn step(&self, count: u64) -> Result<Self> {
        self.run(&self.model.step, 0..count.saturating_mul(self.settings.substeps.into()), count)
    }

    fn same(&self, other: &Self) -> Result<bool> {
        let alike = |domain| self.model.channels(domain) == other.model.channels(domain);
        if self.model.world != other.model.world
            || self.values != other.values
            || !alike(Domain::Grid)
            || !alike(Domain::Particles)
        {
            return Ok(false);
        }
        self.all_channels().try_fold(true, |same, (domain, channel)| {
            Ok(same && self.state.read(domain, channel)? == other.state.read(domain, channel)?)
        })
    }

    fn engine(&self) -> Engine {
        match &self.state {
            State::Cpu(state) => Engine::Cpu(state.level()),
            State::Gpu(state) => Engine::Gpu(state.gpu().clone()),
        }
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    /// The particles as discs, unless there are none or the grid has colours of its own.
    fn picture(&self) -> Result<Picture> {
        match self.model.draw {
            [None, Some(_)] => {
                let (engine, size) = (self.engine(), self.model.world.size);
                let blank = self.model.instant[usize::from(engine.is_gpu())]
                    .get_or_init(|| self.canvas()?.instant(size, &engine));
                blank.clone()?.draw(self)?.picture()
            }
            _ => self.grid_picture(),
        }
    }
}

impl State {
    fn new(model: &Arc<Model>, engine: &Engine) -> Result<Self> {
        match engine {
            Engine::Cpu(_) if model.needs_gpu() => {
                Err(Error::new("device", "must be a GPU for a rule in WGSL"))
            }
            Engine::Cpu(level) => cpu::State::new(model.clone(), *level).map(Self::Cpu),
            Engine::Gpu(gpu) => gpu::State::new(model.clone(), gpu.clone()).map(Self::Gpu),
        }
    }

    fn read(&self, domain: Domain, channel: usize) -> Result<Vec<f32>> {
        match self {
            Self::Cpu(state) => Ok(state.read(domain, channel)),
            Self::Gpu(state) => state.read(domain, channel),
        }
    }

    fn written(&self, domain: Domain, channel: usize, values: &[f32]) -> Result<Self> {
        match self {
            Self::Cpu(state) => Ok(Self::Cpu(state.written(domain, channel, values))),
            Self::Gpu(state) => state.written(domain, channel, values).map(Self::Gpu),
        }
    }
}
