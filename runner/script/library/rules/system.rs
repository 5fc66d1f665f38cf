//! `grid` and `particles`.

use orbium_kernels::fields::Field;
use orbium_kernels::rules::{Boundary, Domain, Settings, System, World};
use orbium_kernels::{Simulation, Size};
use rhai::{Dynamic, FnPtr, ImmutableString, Map, NativeCallContext};

use super::super::fields::sides;
use super::super::one_of;
use super::super::random::Seed;
use super::record::{Layer, Plan};
use super::traced::Numbers;
use crate::diagnostic::suggest;
use crate::script::declare::{
    Api, Arg, Count, Object, OptionDoc, Options, Unused, arg, choose, options,
};
use crate::script::device::{self, Device};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Changes {
        /// A map of numbers, vectors or arrays that the rule reads from `c`. Changing one records and compiles nothing again.
        params: Map,
        /// A map from a channel's name to its values: a field, or arrays of numbers.
        data: Map,
        /// The time that a step takes. By default 1 for a grid, and 1/60 for particles.
        dt: f64,
        /// How many times a step runs the rule, each over its share of `dt`. 1 by default.
        substeps: Count,
        /// Fixes `c.random()`. 1 by default.
        seed: Seed,
        /// `"cpu"`, `"gpu"` or `"auto"`, which takes a hardware GPU if there is one. By default `"auto"` in a live box in the
        /// browser, and otherwise `"cpu"`.
        device: Device,
    }
}

options! {
    struct Motion {
        /// Another particle is a neighbour if it is nearer than this.
        radius: f64,
        /// Each particle's `[x, y]` or `[x, y, z]`, or a field with a row for each.
        positions: Data,
        ..changes: Changes
    }
}

options! {
    struct GridOptions {
        /// 128 by default, or the size of a field in `data`.
        size: Size,
        /// `"wrap"` (the default) or `"wall"`.
        edges: Boundary,
        ..rest: Both<Layer, Changes>
    }
}

options! {
    struct ParticleOptions {
        /// 1000 by default, or as many as `positions` has. At most 16,777,216.
        count: usize,
        /// The extent of the world. 512 by default. Unless `init` places them, particles start at random places in it. They have
        /// a third axis, with no bounds, if `init` gives a `z`, or a `vec3` as `position`.
        size: Size,
        /// `"wrap"`, `"wall"` (a particle stops at it) or `"open"`. By default `"wrap"`, or `"open"` with a third axis.
        edges: Boundary,
        /// `|c, other|` gives a map of values for one neighbour. `rule` finds their sums in `c.near`. Each pass works out only those
        /// that it reads.
        pair: FnPtr,
        /// `#{ init, rule, draw }` for a grid of the same size, to sample and deposit in. Its rule runs after the particles'.
        grid: Layer,
        /// In place of `grid`: a `trail` with so many channels, from 1 to 4. `set` changes its parameters.
        trail: usize,
        ..rest: Both<Layer, Motion>
    }
}

options! {
    pub struct SetOptions {
        /// A map of parameters. A parameter or a channel can also be a key of its own, as in `sim.set(#{ rate: 0.1 })`.
        params: Map,
        ..rest: Both<Motion, Loose>
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Rules", "[Rules](rules.md) explains how to write one. Each closure is called once, on traced values that stand for every element.");
    api.declare("grid(options)", "Cells that all follow one rule.", grid);
    api.declare("particles(options)", "Particles that all follow one rule.", particles);
    api.declare("system.set(options)", "The same state and age, with these changes.", set)
        .when_unused(Unused::Assign);
    let doc = "A channel of the grid as a field, or of the particles as a field of one row, in order of id. A vector's components are \
               named as in `\"velocity.x\"`.";
    api.declare("system.field(name)", doc, |system: System, name: String| {
        read(&system, [Domain::Grid, Domain::Particles], &name)
    });
    api.declare("system.channel(name)", "", |system: System, name: String| {
        read(&system, [Domain::Particles, Domain::Grid], &name)
    });
    api.declare(
        "system.size",
        "Its `[width, height]`, how many particles it has, and the time that has passed in it.",
        |system: System| sides(system.model().world.size),
    );
    api.declare("system.count", "", |system: System| system.model().world.count);
    api.declare("system.time", "", |system: System| system.time());
    api.declare("system.param(name)", "A parameter, `dt`, `substeps`, `radius`, or a number that a built-in model derives. Several numbers come as one flat array.", parameter);
    api.object::<System>();
}

fn grid(
    context: &NativeCallContext,
    GridOptions { size, edges, rest: Both(layer, changes) }: GridOptions,
) -> Outcome<System> {
    let of_data = || {
        changes
            .data
            .iter()
            .flatten()
            .find_map(|(_, given)| Some(given.read_lock::<Field>()?.size()))
    };
    let world = World {
        size: size.or_else(of_data).map_or(Size::square(128), Ok)?,
        count: 0,
        boundary: edges.unwrap_or_default(),
    };
    let plan = plan(world, [Some(layer), None], None, &changes, false);
    start(plan.record(context)?, 1.0, Motion { changes, ..Motion::default() })
}

fn particles(context: &NativeCallContext, options: ParticleOptions) -> Outcome<System> {
    let ParticleOptions { count, size, edges, pair, grid, trail, rest: Both(layer, motion) } =
        options;
    one_of([("grid", grid.is_some()), ("trail", trail.is_some())])?;
    let (count, has_depth) = match &motion.positions {
        Some(data) => (count.unwrap_or(data.rows()), data.width == 3),
        None => (count.unwrap_or(1000), false),
    };
    let world = World {
        size: size.map_or(Size::square(512), Ok)?,
        count,
        boundary: edges.unwrap_or_default(),
    };
    let plan = Plan {
        open_with_depth: edges.is_none(),
        trail,
        ..plan(world, [grid, Some(layer)], pair, &motion.changes, has_depth)
    };
    start(plan.record(context)?, 1.0 / 60.0, motion)
}

fn plan(
    world: World,
    layers: [Option<Layer>; 2],
    pair: Option<FnPtr>,
    changes: &Changes,
    has_depth: bool,
) -> Plan {
    let given = changes.data.iter().flat_map(Map::keys).map(ToString::to_string).collect();
    Plan {
        world,
        params: changes.params.clone().unwrap_or_default(),
        layers,
        pair,
        given,
        has_depth,
        open_with_depth: false,
        trail: None,
    }
}

fn start(model: orbium_kernels::rules::Model, dt: f64, mut motion: Motion) -> Outcome<System> {
    let engine = device::engine(motion.changes.device.take(), model.needs_gpu())?;
    let settings = motion.over(Settings { dt, ..Settings::default() });
    motion.with_data(System::new(model, settings, &engine)?)
}

pub fn set(
    mut system: System,
    SetOptions { params, rest: Both(motion, Loose(loose)) }: SetOptions,
) -> Outcome<System> {
    if let Some(device) = motion.changes.device {
        system = system.on(&device::engine(Some(device), system.model().needs_gpu())?)?;
    }
    system = system.with_settings(motion.over(system.settings()))?;
    for (name, given) in params.into_iter().flatten().chain(loose) {
        system = match system.parameter(&name) {
            Some(_) => system.with_parameter(&name, &numbers(&system, &name, given)?)?,
            None => write(system, &name, given)?,
        };
    }
    motion.with_data(system)
}

/// A parameter's numbers, which may be given as a field or, for a choice, by name.
fn numbers(system: &System, name: &str, given: Dynamic) -> Outcome<Vec<f32>> {
    match (system.model().choices(name), given.clone().into_string()) {
        (choices @ [_, ..], Ok(text)) => {
            Ok(vec![choose(name, &text, choices.iter().copied().zip(0u8..))?.into()])
        }
        _ if given.is::<Field>() || given.is_array() => Ok(Data::named(name, given)?.values),
        _ => Ok(Numbers::named(name, given)?.values),
    }
}

fn parameter(system: System, name: String) -> Outcome<Dynamic> {
    let Settings { dt, substeps, radius, .. } = system.settings();
    let settings = [("dt", dt), ("substeps", substeps.into()), ("radius", radius.into())];
    let singles: Vec<_> =
        system.readings().map(|(name, value)| (name, value.into())).chain(settings).collect();
    match (system.parameter(&name), singles.iter().find(|(known, _)| *known == name)) {
        (Some(&[one]), _) => Ok(f64::from(one).into()),
        (Some(several), _) => Ok(several.iter().map(|&value| f64::from(value)).collect()),
        (None, Some(&(_, value))) => Ok(value.into()),
        (None, None) => {
            let known = system.model().parameters().chain(singles.iter().map(|(name, _)| *name));
            Err(Failure::unknown("name", &name, known))
        }
    }
}

impl SetOptions {
    pub fn radius(&self) -> Option<f32> {
        self.rest.0.radius.map(|radius| radius as f32)
    }

    pub fn parameter(&self, name: &str) -> Option<&Dynamic> {
        self.rest.1.0.get(name).or_else(|| self.params.as_ref()?.get(name))
    }

    pub fn positions(&self) -> Option<&Data> {
        self.rest.0.positions.as_ref()
    }
}

impl Motion {
    fn over(&self, base: Settings) -> Settings {
        let Changes { dt, substeps, seed, .. } = self.changes;
        Settings {
            seed: seed.map_or(base.seed, |seed| seed.0),
            dt: dt.unwrap_or(base.dt),
            substeps: substeps
                .map_or(base.substeps, |count| count.0.try_into().unwrap_or(u32::MAX)),
            radius: self.radius.map_or(base.radius, |radius| radius as f32),
        }
    }

    fn with_data(self, mut system: System) -> Outcome<System> {
        if let Some(Data { values, width }) = self.positions {
            let axes: Vec<_> = ["x", "y", "z"]
                .iter()
                .filter_map(|axis| system.model().find(Domain::Particles, axis))
                .collect();
            let count = system.model().world.count;
            if values.len() != count * axes.len() || (width != axes.len() && count > 0) {
                return Err(Failure::about(
                    "positions",
                    format!("must have {count} rows of {} numbers", axes.len()),
                ));
            }
            for (axis, &channel) in axes.iter().enumerate() {
                let column: Vec<_> =
                    values.iter().skip(axis).step_by(axes.len()).copied().collect();
                system = system.with_channel(Domain::Particles, channel, &column)?;
            }
        }
        self.changes
            .data
            .into_iter()
            .flatten()
            .try_fold(system, |system, (name, given)| write(system, &name, given))
    }
}

fn find(system: &System, domains: [Domain; 2], name: &str) -> Outcome<(Domain, usize)> {
    let model = system.model();
    domains.into_iter().find_map(|domain| Some((domain, model.find(domain, name)?))).ok_or_else(
        || {
            let known = domains
                .iter()
                .flat_map(|&domain| model.channels(domain))
                .map(String::as_str)
                .chain(model.parameters());
            Failure::new(format!("this rule has no channel `{name}`")).hint(suggest(name, known))
        },
    )
}

fn read(system: &System, domains: [Domain; 2], name: &str) -> Outcome<Field> {
    let (domain, channel) = find(system, domains, name).map_err(|failure| failure.blame("name"))?;
    Ok(system.channel(domain, channel)?)
}

fn write(system: System, name: &str, given: Dynamic) -> Outcome<System> {
    let (domain, channel) =
        find(&system, [Domain::Particles, Domain::Grid], name).map_err(|failure| {
            failure
                .amend(|problem| {
                    problem.message = format!("`{name}` is not an option, a parameter or a channel")
                })
                .blame(name)
        })?;
    let (Data { values, width }, size) = (Data::named(name, given)?, system.model().world.size);
    if domain == Domain::Grid && width != size.width() {
        return Err(Failure::about(name, format!("must be {size}, but is {width} wide")));
    }
    Ok(system.with_channel(domain, channel, &values)?)
}

/// A field, or arrays of numbers.
pub struct Data {
    values: Vec<f32>,
    /// The length of a row.
    width: usize,
}

impl Data {
    pub fn rows(&self) -> usize {
        self.values.len() / self.width.max(1)
    }
}

arg!(Data, "a field, or arrays of numbers", [Field, rhai::Array], |value| match value
    .try_cast_result::<Field>()
{
    Ok(field) => Ok(Data { values: field.values().into(), width: field.size().width() }),
    Err(empty) if empty.as_array_ref().is_ok_and(|items| items.is_empty()) =>
        Ok(Data { values: Vec::new(), width: 0 }),
    Err(other) => Numbers::take(other).map(|numbers| Data {
        width: numbers.shape.last().copied().unwrap_or(1),
        values: numbers.values
    }),
});

arg!(Boundary, "text", [ImmutableString], |value| {
    Ok(choose(
        "edges",
        &String::take(value)?,
        [("wrap", Boundary::Wrap), ("wall", Boundary::Wall), ("open", Boundary::Open)],
    )?)
});

/// The options of two structs, in one map.
#[derive(Default)]
struct Both<A, B>(A, B);

impl<A: Options, B: Options> Options for Both<A, B> {
    fn docs() -> Vec<OptionDoc> {
        A::docs().into_iter().chain(B::docs()).collect()
    }

    fn extract(map: &mut Map) -> Outcome<Self> {
        Ok(Self(A::extract(map)?, B::extract(map)?))
    }
}

/// Whatever keys are left.
#[derive(Default)]
struct Loose(Map);

impl Options for Loose {
    fn docs() -> Vec<OptionDoc> {
        Vec::new()
    }

    fn extract(map: &mut Map) -> Outcome<Self> {
        Ok(Self(std::mem::take(map)))
    }
}

impl Object for System {
    const NAME: &'static str = "System";

    fn describe(&self) -> String {
        let (model, world) = (self.model(), self.model().world);
        match model.channels(Domain::Particles) {
            [] => format!(
                "Grid({}, step {}: {})",
                world.size,
                self.steps(),
                model.channels(Domain::Grid).join(", ")
            ),
            channels => format!(
                "{}({} in {}, step {}: {})",
                model.name.unwrap_or("Particles"),
                world.count,
                world.size,
                self.steps(),
                channels.join(", ")
            ),
        }
    }
}
