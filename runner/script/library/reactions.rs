//! What the bindings of every chemistry share.

use orbium_kernels::fields::{Chemistry, Field, Reacting};
use orbium_kernels::{Simulation, Size};

use super::fields::Grid;
use crate::script::declare::choose;
use crate::script::device::{self, Device};
use crate::script::problem::{Failure, Outcome};

/// The size of the first field that is given, which must be any that is asked for.
pub fn size_of<const CHANNELS: usize>(
    asked: Option<Size>,
    given: [&Option<Grid>; CHANNELS],
) -> Outcome<Size> {
    match (asked, given.into_iter().flatten().next().map(|grid| grid.0.size())) {
        (Some(size), Some(given)) if size != given => {
            Err(Failure::about("size", format!("is {size}, but the given field is {given}")))
        }
        (asked, given) => Ok(asked.or(given).map_or(Size::square(128), Ok)?),
    }
}

pub fn changed<P: Chemistry<CHANNELS, RATES>, const CHANNELS: usize, const RATES: usize>(
    sim: &Reacting<P, CHANNELS, RATES>,
    params: P,
    given: [Option<Grid>; CHANNELS],
    device: Option<Device>,
) -> Outcome<Reacting<P, CHANNELS, RATES>> {
    let sim = sim.with_params(params)?;
    if given.iter().all(Option::is_none) && device.is_none() {
        return Ok(sim);
    }
    let engine = device.map_or(Ok(sim.engine()), |asked| device::engine(Some(asked), false))?;
    let fields = given
        .into_iter()
        .enumerate()
        .map(|(channel, given)| given.map_or_else(|| sim.field(channel), |grid| Ok(grid.0)));
    let fields = fields.collect::<Result<Vec<_>, _>>()?;
    Ok(sim.with_fields(std::array::from_fn(|channel| &fields[channel]), &engine)?)
}

/// A field by its name, or the one that is the model's picture.
pub fn named<P: Chemistry<CHANNELS, RATES>, const CHANNELS: usize, const RATES: usize>(
    sim: Reacting<P, CHANNELS, RATES>,
    name: Option<String>,
) -> Outcome<Field> {
    let names = P::FIELDS.into_iter().filter_map(|(scale, _)| scale.name).zip(0..);
    Ok(sim.field(name.map_or(Ok(P::SHOWN), |name| choose("name", &name, names))?)?)
}
