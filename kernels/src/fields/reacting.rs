//! Fields on a torus that diffuse and react. A model gives its update once, and that runs both as a
//! native kernel and as a graph.

use super::{Field, Scale};
use crate::draw::Picture;
use crate::lattice::floats::FloatLattice;
use crate::rules::{Domain, Engine, Reaction, Settings, System, reaction_model};
use crate::{Error, Result, Simulation, Size};

/// The parameters of a model, and what its fields mean.
pub trait Chemistry<const CHANNELS: usize, const RATES: usize>:
    Reaction<CHANNELS, RATES> + Copy + PartialEq + Send + Sync + 'static
{
    /// Each field's name and colours, and the least and most that it can hold.
    const FIELDS: [(Scale, [f32; 2]); CHANNELS];
    /// The field that is its picture.
    const SHOWN: usize;

    /// Each parameter's name and value, and the most at which a step is stable.
    fn bounds(self) -> Vec<(&'static str, f64, f64)>;

    /// What the update is given.
    fn rates(self) -> [f32; RATES];

    /// Always `lattice.step::<Self, RATES>`. A provided method would be compiled into its caller's
    /// crate, and so would not be optimised in that crate's debug builds.
    fn stepped(self, lattice: &FloatLattice<CHANNELS>, count: u64) -> FloatLattice<CHANNELS>;
}

#[derive(Clone)]
pub struct Reacting<P, const CHANNELS: usize, const RATES: usize> {
    params: P,
    reagents: Reagents<CHANNELS>,
    steps: u64,
}

#[derive(Clone)]
enum Reagents<const CHANNELS: usize> {
    Native(FloatLattice<CHANNELS>),
    Traced(System),
}

impl<P: Chemistry<CHANNELS, RATES>, const CHANNELS: usize, const RATES: usize>
    Reacting<P, CHANNELS, RATES>
{
    pub fn new(params: P, fields: [&Field; CHANNELS], engine: &Engine) -> Result<Self> {
        for (field, (Scale { name, .. }, [low, high])) in fields.iter().zip(P::FIELDS) {
            let name = name.unwrap_or("cells");
            fields[0].same_size(field, name)?;
            let wanted =
                if high == f32::MAX { "finite".into() } else { format!("from {low} to {high}") };
            field.require(name, &wanted, |value| (low..=high).contains(&value))?;
        }
        let reagents = match engine {
            Engine::Cpu(level) => Reagents::Native(FloatLattice::new(
                *level,
                Self::fitting(fields[0].size())?,
                fields.map(Field::values),
            )),
            Engine::Gpu(_) => Self::traced(fields, engine)?,
        };
        Self { params, reagents, steps: 0 }.with_params(params)
    }

    /// The same fields, at the same age, under other rates.
    pub fn with_params(&self, params: P) -> Result<Self> {
        for (name, value, most) in params.bounds() {
            let reason = if value > most { ", past the stability bound of one step" } else { "" };
            Error::unless_within(name, value, 0.0, most)
                .map_err(|error| Error::new(name, error.problem + reason))?;
        }
        Ok(Self { params, ..self.clone() })
    }

    /// The same rates and age, with other fields or on another engine.
    pub fn with_fields(&self, fields: [&Field; CHANNELS], engine: &Engine) -> Result<Self> {
        Ok(Self { steps: self.steps, ..Self::new(self.params, fields, engine)? })
    }

    pub fn params(&self) -> P {
        self.params
    }

    pub fn size(&self) -> Size {
        match &self.reagents {
            Reagents::Native(lattice) => lattice.size(),
            Reagents::Traced(system) => system.model().world.size,
        }
    }

    pub fn field(&self, channel: usize) -> Result<Field> {
        let scale = P::FIELDS[channel].0;
        Ok(match &self.reagents {
            Reagents::Native(lattice) => Field::of(self.size(), lattice.channel(channel), scale),
            Reagents::Traced(system) => system.channel(Domain::Grid, channel)?.with_scale(scale),
        })
    }

    /// Stepping holds two copies of each field, and their ghosts.
    pub(super) fn fitting(size: Size) -> Result<Size> {
        size.fits(3.0 * 4.0 * CHANNELS as f64)
    }

    fn traced(fields: [&Field; CHANNELS], engine: &Engine) -> Result<Reagents<CHANNELS>> {
        let blank = System::new(
            reaction_model::<P, CHANNELS, RATES>(fields[0].size())?,
            Settings::default(),
            engine,
        )?;
        let fill = |system: System, channel: usize| {
            system.with_channel(Domain::Grid, channel, fields[channel].values())
        };
        (0..CHANNELS).try_fold(blank, fill).map(Reagents::Traced)
    }
}

impl<P: Chemistry<CHANNELS, RATES>, const CHANNELS: usize, const RATES: usize> Simulation
    for Reacting<P, CHANNELS, RATES>
{
    fn step(&self, count: u64) -> Result<Self> {
        let reagents = match &self.reagents {
            Reagents::Native(lattice) => Reagents::Native(self.params.stepped(lattice, count)),
            Reagents::Traced(system) => {
                Reagents::Traced(system.with_parameter("rates", &self.params.rates())?.step(count)?)
            }
        };
        Ok(Self { params: self.params, reagents, steps: self.steps + count })
    }

    fn same(&self, other: &Self) -> Result<bool> {
        (0..CHANNELS).try_fold(self.params == other.params, |same, at| {
            Ok(same && self.field(at)? == other.field(at)?)
        })
    }

    fn engine(&self) -> Engine {
        match &self.reagents {
            Reagents::Native(_) => Engine::cpu(),
            Reagents::Traced(system) => system.engine(),
        }
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn picture(&self) -> Result<Picture> {
        self.field(P::SHOWN)?.picture(P::FIELDS[P::SHOWN].0)
    }
}

/// Holds every engine to a model's equations as they are printed, in `f64`. `update` is given each
/// field's value and its `L`.
#[cfg(test)]
pub(super) fn agrees<P: Chemistry<CHANNELS, RATES>, const CHANNELS: usize, const RATES: usize>(
    params: P,
    start: [&Field; CHANNELS],
    [first, second]: [u64; 2],
    update: impl Fn([[f64; 2]; CHANNELS]) -> [f64; CHANNELS],
) {
    let (size, steps) = (start[0].size(), first + second);
    let (width, height) = (size.width(), size.height());
    let mut expected: Vec<[f64; CHANNELS]> =
        (0..size.cells()).map(|i| start.map(|field| field.values()[i].into())).collect();
    for _ in 0..steps {
        let laplacian = |channel: usize, i: usize| -> f64 {
            let weights = [0.05, 0.2, 0.05, 0.2, -1.0, 0.2, 0.05, 0.2, 0.05];
            let at = |k: usize| {
                (i / width + height + k / 3 - 1) % height * width + (i + width + k % 3 - 1) % width
            };
            (0..9).map(|k| weights[k] * expected[at(k)][channel]).sum()
        };
        expected = (0..size.cells())
            .map(|i| {
                update(std::array::from_fn(|channel| [expected[i][channel], laplacian(channel, i)]))
            })
            .collect();
    }
    let on = |engine| Reacting::new(params, start, &engine).unwrap();
    let end = on(Engine::cpu()).step(steps).unwrap();
    let graph = Reacting {
        reagents: Reacting::<P, CHANNELS, RATES>::traced(start, &Engine::cpu()).unwrap(),
        ..end.clone()
    };
    assert!(graph.step(steps).unwrap().same(&end).unwrap(), "{size}: the graph gives other bits");
    for found in [&end, &on(crate::rules::test_gpu()).step(steps).unwrap()] {
        for channel in 0..CHANNELS {
            let field = found.field(channel).unwrap();
            let errors = field
                .values()
                .iter()
                .zip(&expected)
                .map(|(&a, b)| (f64::from(a) - b[channel]).abs());
            let worst = errors.fold(0.0, f64::max);
            assert!(worst < 1e-4, "{size}: off by {worst}");
        }
    }
    crate::lattice::on_every_engine(|level| {
        let other = on(Engine::Cpu(level)).step(first).unwrap().step(second).unwrap();
        assert!(other.same(&end).unwrap(), "{size} {level:?} gives other bits");
    });
}
