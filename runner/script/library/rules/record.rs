//! Calling an author's closures, once each, to record a model.

use indexmap::IndexMap;
use orbium_kernels::Size;
use orbium_kernels::fields::trail::{self, Trail};
use orbium_kernels::rules::{Boundary, Domain, Expr, Look, Model, Recorder, Shader, World};
use rhai::{Array, Dynamic, FnPtr, Map, NativeCallContext};

use super::super::one_of;
use super::element::{Element, Indexed, RESERVED, Reduced, Role, Scope};
use super::functions::Color;
use super::traced::{Numbers, Operand, Traced};
use crate::script::declare::{Arg, Mismatch, arg, options};
use crate::script::host;
use crate::script::problem::{Failure, Outcome};

options! {
    pub struct Layer {
        /// `|c|` gives a map of each channel's first value. That names the channels. A channel is a number or a vector.
        init: FnPtr,
        /// `|c|` gives a map of the channels that change. An array of these is several passes, each seeing the one before.
        rule: Passes,
        /// `|c|` gives a cell's colour, or a particle's `#{ color, alpha, size }`. Without it, a grid shows the channel that is first
        /// in the alphabet, in viridis from 0 to 1.
        draw: FnPtr,
        /// In place of `rule`, in a live box: WGSL statements that run for each element.
        wgsl: String,
        /// In place of `rule`, in a live box: a whole WGSL module with an entry point called `main`.
        kernel: String,
    }
}

options! {
    struct Appearance {
        /// Linear light.
        color: Color,
        /// From 0 to 1.
        alpha: Operand,
        /// The diameter.
        size: Operand,
    }
}

pub struct Passes(Vec<FnPtr>);
arg!(Passes, "a closure, or an array of them", [FnPtr, Array], |value| if value.is_array() {
    Vec::take(value)
} else {
    FnPtr::take(value).map(|one| vec![one])
}
.map(Passes));

/// What an author has given for a rule.
pub struct Plan {
    pub world: World,
    pub params: Map,
    /// By domain.
    pub layers: [Option<Layer>; 2],
    pub pair: Option<FnPtr>,
    /// Channels of the main domain that need not be in `init`, since data is given for them.
    pub given: Vec<String>,
    pub has_depth: bool,
    /// No boundary was asked for, so a third axis does away with it.
    pub open_with_depth: bool,
    /// The channels of a trail, which is then the grid.
    pub trail: Option<usize>,
}

impl Plan {
    pub fn record(&self, context: &NativeCallContext) -> Outcome<Model> {
        Model::record(self.world, |model| {
            let mut recording = Recording::new(context, model, self.world.size);
            for (name, given) in &self.params {
                recording.claim(name)?;
                let numbers = Numbers::named(name, given.clone())?;
                recording.scope.parameters.insert(
                    name.to_string(),
                    Indexed::whole(model.parameter(name, &numbers.values), &numbers),
                );
            }
            let trail = self.trail.map(|channels| recording.trail(channels)).transpose()?;
            let layers = || {
                [Domain::Grid, Domain::Particles]
                    .into_iter()
                    .zip(&self.layers)
                    .filter_map(|(domain, layer)| Some((domain, layer.as_ref()?)))
            };
            let main = layers().next_back().map(|(domain, _)| domain);
            for (domain, layer) in layers() {
                recording.start(
                    domain,
                    layer,
                    if Some(domain) == main { &self.given } else { &[] },
                    self,
                )?;
            }
            if let Some(pair) = &self.pair {
                let results = recording.map(
                    "pair",
                    pair,
                    &[Role::Own(Domain::Particles), Role::Neighbour],
                )?;
                let near = results
                    .into_iter()
                    .map(|(name, given)| Ok((name.clone(), Reduced::of(&name, given)?)));
                recording.scope.near = Some(near.collect::<Outcome<_>>()?);
                no_deposits("pair")?;
            }
            // Particles move and deposit, and then their grid takes its turn.
            layers().rev().try_for_each(|(domain, layer)| recording.steps(domain, layer))?;
            if let Some(trail) = trail {
                trail.finish(
                    model,
                    (self.world.count as f32 / self.world.size.cells() as f32).into(),
                );
            }
            layers().try_for_each(|(domain, layer)| recording.look(domain, layer.draw.as_ref()))?;
            no_deposits("draw")
        })
    }
}

/// Some channels, each with its number of components.
type Named<'a> = &'a [(&'a str, usize)];

/// Records a rule for particles that have some channels already: those that it is given, and then those that it writes.
pub fn record_contact(
    context: &NativeCallContext,
    model: &Recorder,
    (given, written): (Named, Named),
    memory: Option<FnPtr>,
    rule: Option<FnPtr>,
) -> Outcome<()> {
    let (mut recording, domain, mut next) =
        (Recording::new(context, model, Size::row(1)), Domain::Particles, 0..);
    let known = &mut recording.scope.channels[domain as usize];
    known.extend(
        given
            .iter()
            .chain(written)
            .map(|&(name, parts)| (name.into(), next.by_ref().take(parts).collect())),
    );
    known.extend([("x".into(), vec![0]), ("y".into(), vec![1])]);
    let call = |recording: &Recording, option, closure: FnPtr| {
        let map = recording.map(option, &closure, &[Role::Own(domain)])?;
        match given
            .iter()
            .map(|(name, _)| *name)
            .chain(["x", "y"])
            .find(|&name| map.contains_key(name))
        {
            Some(name) => Err(Failure::about(name, "is given to a foot, and cannot be written")
                .hint("move it with a `force`".to_owned())),
            None => Ok(map),
        }
    };
    if let Some(memory) = memory {
        let first = call(&recording, "memory", memory)?;
        first.iter().try_for_each(|(name, value)| {
            recording.channel(domain, name, Operand::named(name, value.clone())?.len())
        })?;
        model.start(domain, &recording.scope.writes(domain, first)?);
    }
    if let Some(rule) = rule {
        model.pass(domain, &recording.scope.writes(domain, call(&recording, "contact", rule)?)?);
    }
    Ok(())
}

fn no_deposits(option: &str) -> Outcome<()> {
    if Model::has_loose_deposits() {
        Err(Failure::about(option, "cannot deposit").hint("deposit in `rule`".to_owned()))
    } else {
        Ok(())
    }
}

struct Recording<'a> {
    context: &'a NativeCallContext<'a>,
    model: &'a Recorder,
    scope: Scope,
}

impl<'a> Recording<'a> {
    fn new(context: &'a NativeCallContext<'a>, model: &'a Recorder, size: Size) -> Self {
        let scope = Scope {
            size,
            channels: Default::default(),
            parameters: IndexMap::new(),
            near: None,
            witness: 0.0.into(),
        };
        Self { context, model, scope }
    }

    /// Adds a number or a vector, unless there is one of that name.
    fn channel(&mut self, domain: Domain, name: &str, len: usize) -> Outcome<()> {
        if !self.scope.channels[domain as usize].contains_key(name) {
            self.claim(name)?;
            let parts = if len == 1 {
                vec![name.into()]
            } else {
                ["x", "y", "z"][..len].iter().map(|axis| format!("{name}.{axis}")).collect()
            };
            let channels = parts
                .iter()
                .map(|part: &String| self.model.channel(domain, part))
                .collect::<Result<_, _>>()?;
            self.scope.channels[domain as usize].insert(name.into(), channels);
        }
        Ok(())
    }

    fn start(
        &mut self,
        domain: Domain,
        layer: &Layer,
        given: &[String],
        plan: &Plan,
    ) -> Outcome<()> {
        if domain == Domain::Particles {
            ["x", "y"].into_iter().try_for_each(|axis| self.axis(axis))?;
            let sides = [self.scope.size.width(), self.scope.size.height()];
            self.model
                .start(domain, &[0, 1].map(|axis| (axis, Expr::random() * sides[axis] as f32)));
        }
        let mut first = layer
            .init
            .as_ref()
            .map_or(Ok(Map::new()), |init| self.map("init", init, &[Role::Own(domain)]))?;
        let sizes = first.iter().map(|(name, value)| {
            Ok((name.to_string(), Operand::named(name, value.clone())?.len()))
        });
        let mut sizes = sizes.collect::<Outcome<IndexMap<_, _>>>()?;
        if domain == Domain::Particles
            && (plan.has_depth || sizes.contains_key("z") || sizes.get("position") == Some(&3))
        {
            self.axis("z")?;
            if plan.open_with_depth {
                self.model.bound(Boundary::Open);
            }
            if !first.contains_key("position") {
                first.entry("z".into()).or_insert(Dynamic::ZERO);
            }
        }
        for name in given.iter().filter(|name| !name.contains('.')) {
            if !sizes.contains_key(name) && !self.scope.channels[domain as usize].contains_key(name)
            {
                sizes.insert(name.clone(), 1);
                first.insert(name.into(), Dynamic::ZERO);
            }
        }
        sizes.into_iter().try_for_each(|(name, len)| self.channel(domain, &name, len))?;
        if self.scope.channels[domain as usize].is_empty() {
            return Err(Failure::about("init", "must name at least one channel")
                .hint("write `init: |c| #{ t: 0 }`".to_owned()));
        }
        self.model.start(domain, &self.scope.writes(domain, first)?);
        Ok(())
    }

    fn steps(&self, domain: Domain, Layer { rule, wgsl, kernel, .. }: &Layer) -> Outcome<()> {
        one_of([("rule", rule.is_some()), ("wgsl", wgsl.is_some()), ("kernel", kernel.is_some())])?;
        let snippet = wgsl.clone().map(|code| ("wgsl", Shader::Snippet(code)));
        let module = kernel.clone().map(|code| ("kernel", Shader::Kernel(code)));
        if let Some((option, shader)) = snippet.or(module) {
            if !host::policy().live {
                return Err(Failure::about(
                    option,
                    "never starts by itself, so it cannot be in a static box",
                )
                .hint("start the box with `:::live`".to_owned()));
            }
            self.model.shader(domain, shader);
        }
        for pass in rule.iter().flat_map(|passes| &passes.0) {
            self.model.pass(
                domain,
                &self.scope.writes(domain, self.map("rule", pass, &[Role::Own(domain)])?)?,
            );
        }
        Ok(())
    }

    fn look(&self, domain: Domain, draw: Option<&FnPtr>) -> Outcome<()> {
        let Appearance { color, alpha, size } =
            match draw.map(|draw| self.call(draw, &[Role::Own(domain)])).transpose()? {
                None if domain == Domain::Grid => return Ok(()),
                None => Appearance::default(),
                Some(given) if given.is_map() => Appearance::named("draw", given)?,
                Some(color) => Appearance {
                    color: Some(Color::named("draw", color)?),
                    ..Appearance::default()
                },
            };
        let color =
            color.map_or(Ok([0.9, 0.8, 0.6].map(Expr::from).into()), |color| color.0.spread(3))?;
        if domain == Domain::Grid {
            if alpha.or(size).is_some() {
                return Err(Failure::about("draw", "gives only a colour for a grid's cell"));
            }
            self.model.draw_cells([color[0], color[1], color[2]]);
            return Ok(());
        }
        let usual = self.scope.size.width().max(self.scope.size.height()) as f32 / 256.0;
        let or = |given: Option<Operand>, usual: f32| {
            given.map_or(Ok(usual.into()), |given| given.scalar())
        };
        self.model.draw_particles(Look {
            color: [color[0], color[1], color[2], or(alpha, 1.0)?],
            size: or(size, usual)?,
        });
        Ok(())
    }

    fn call(&self, closure: &FnPtr, roles: &[Role]) -> Outcome<Dynamic> {
        let arguments: Vec<_> =
            roles.iter().map(|&role| Dynamic::from(Element::new(&self.scope, role))).collect();
        Ok(closure.call_raw(self.context, None, arguments)?.flatten())
    }

    fn map(&self, option: &str, closure: &FnPtr, roles: &[Role]) -> Outcome<Map> {
        self.call(closure, roles)?.try_cast_result().map_err(|other: Dynamic| {
            let Mismatch::Found(found) = Mismatch::of(&other) else {
                unreachable!("`of` describes a value")
            };
            let found = if other.is::<Traced>() { "is a number".into() } else { found };
            Failure::about(option, format!("must return a map, but its result {found}"))
                .hint("end it with `#{ name: value }`".to_owned())
        })
    }

    fn trail(&mut self, channels: usize) -> Outcome<Trail> {
        if let Some(taken) =
            trail::PARAMETERS.iter().find(|own| self.scope.parameters.contains_key(own.name))
        {
            return Err(Failure::about(taken.name, "is a parameter of the trail")
                .hint("change it with `set`".to_owned()));
        }
        let named = trail::CHANNELS.into_iter().take(channels).enumerate();
        self.scope.channels[Domain::Grid as usize]
            .extend(named.map(|(channel, name)| (name.into(), vec![channel])));
        Trail::declare(self.model, channels).map_err(|error| Failure::about("trail", error.problem))
    }

    fn axis(&mut self, name: &str) -> Outcome<()> {
        let (channel, known) = (
            self.model.channel(Domain::Particles, name)?,
            &mut self.scope.channels[Domain::Particles as usize],
        );
        known.insert(name.into(), vec![channel]);
        known.entry("position".into()).or_default().push(channel);
        Ok(())
    }

    fn claim(&self, name: &str) -> Outcome<()> {
        let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match name {
            _ if RESERVED.contains(&name) => {
                Err(Failure::about(name, "already means something in a rule")
                    .hint("choose another name".to_owned()))
            }
            _ if self.scope.parameters.contains_key(name) => {
                Err(Failure::about(name, "is both a parameter and a channel"))
            }
            _ if !is_word => {
                Err(Failure::about(name, "must be one word of letters, digits and `_`"))
            }
            _ => Ok(()),
        }
    }
}
