//! A rule, recorded: its channels, its parameters and the passes that make up a step.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::graph::{Graph, Id, Leaf, Node, Varies, slot};
use super::{Expr, Parameter, Shader, Table, scalar};
use crate::draw::{Canvas, Film, Lighting, develop};
use crate::{Error, Result, Size};

/// Deposits and drawn light are counted in whole parts of this size.
pub(super) const INK_UNIT: f32 = 65_536.0;
const MAX_NODES: usize = 20_000;
const MAX_CHANNELS: usize = 256;
/// Past this, an `f32` cannot hold every id or coordinate.
const MAX_COUNT: usize = 1 << 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Domain {
    Grid,
    Particles,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Boundary {
    /// A torus.
    #[default]
    Wrap,
    /// Cells outside read as 0, and particles stop at the edge.
    Wall,
    /// Cells outside read as 0, and particles may leave.
    Open,
}

/// One cell to a unit of space, and `count` particles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct World {
    pub size: Size,
    pub count: usize,
    pub boundary: Boundary,
}

impl World {
    pub(crate) fn sides(self) -> [f32; 2] {
        [self.size.width() as f32, self.size.height() as f32]
    }
}

/// How a particle is drawn.
pub struct Look {
    /// Linear red, green and blue, then opacity.
    pub color: [Expr; 4],
    /// Its diameter, in the world's units.
    pub size: Expr,
}

pub struct Model {
    pub world: World,
    /// Of a built-in model.
    pub name: Option<&'static str>,
    /// What its parameters may be.
    pub(super) bounds: Vec<Parameter>,
    /// Numbers that follow from its parameters and its age. One called `radius` is its radius.
    pub(super) derived: Vec<(&'static str, Id)>,
    /// The longest substep at which it is stable.
    pub(super) longest_dt: f64,
    /// The canvas of its default picture.
    pub(super) presentation: (Film, Lighting),
    /// That canvas on the CPU and on a GPU, once it has been needed.
    pub(super) instant: [OnceLock<Result<Canvas>>; 2],
    pub(super) graph: Graph,
    channels: [Vec<String>; 2],
    pub(super) parameters: Vec<(String, Table)>,
    pub(super) passes: Vec<Pass>,
    /// The passes that make the first state, and those that make a step.
    pub(super) start: Vec<usize>,
    pub(super) step: Vec<usize>,
    /// Passes of a step that run only while a value of the parameters and the age is not 0.
    conditions: Vec<(usize, Id)>,
    /// The pass that keeps particles in the world.
    pub(super) confine: Option<usize>,
    /// For each domain, the pass that says how it looks. It changes no state.
    pub(super) draw: [Option<usize>; 2],
    pub(super) number: u64,
    streams: u32,
    /// For the pass that is being recorded.
    pub(super) deposits: Vec<Deposit>,
}

pub(super) struct Pass {
    pub domain: Domain,
    /// Each channel, or each plane of a drawing, and its new value.
    pub writes: Vec<(usize, Id)>,
    /// Here a deposit's channel is a plane of ink, which the next pass takes up.
    pub deposits: Vec<Deposit>,
    pub shader: Option<Shader>,
}

#[derive(Clone, Copy)]
pub(super) struct Deposit {
    pub channel: usize,
    pub x: Id,
    pub y: Id,
    pub units: Id,
}

thread_local! {
    /// A stack, since the code of one rule may well make another.
    static DRAFTS: RefCell<Vec<Model>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn with_draft<T>(change: impl FnOnce(&mut Model) -> T) -> T {
    DRAFTS.with_borrow_mut(|drafts| change(drafts.last_mut().expect("no rule is being recorded")))
}

pub(super) fn recording() -> Option<u64> {
    DRAFTS.with_borrow(|drafts| drafts.last().map(|draft| draft.number))
}

impl Model {
    /// Records the [`Expr`]s that `body` makes on this thread.
    pub fn record<E: From<Error>>(
        world: World,
        body: impl FnOnce(&Recorder) -> std::result::Result<(), E>,
    ) -> std::result::Result<Self, E> {
        static NUMBER: AtomicU64 = AtomicU64::new(0);
        Error::unless_within("count", world.count as f64, 0.0, MAX_COUNT as f64)?;
        Error::unless_within(
            "size",
            world.size.width().max(world.size.height()) as f64,
            1.0,
            MAX_COUNT as f64,
        )?;
        let (channels, parameters, passes, start, step, confine, draw, deposits) =
            Default::default();
        let (graph, number) = (Graph::new(), NUMBER.fetch_add(1, Relaxed));
        let draft = Self {
            world,
            name: None,
            conditions: Vec::new(),
            bounds: Vec::new(),
            derived: Vec::new(),
            longest_dt: f64::INFINITY,
            presentation: Default::default(),
            instant: Default::default(),
            graph,
            channels,
            parameters,
            passes,
            start,
            step,
            confine,
            draw,
            number,
            streams: 0,
            deposits,
        };
        DRAFTS.with_borrow_mut(|drafts| drafts.push(draft));
        let recorded = body(&Recorder(()));
        if recorded.is_ok() {
            Recorder(()).confine();
        }
        let model = DRAFTS.with_borrow_mut(Vec::pop).expect("it was pushed above");
        recorded?;
        model.validate()?;
        Ok(model)
    }

    /// Refuses the rule that is being recorded, as soon as it is too long.
    pub fn check_draft() -> Result<()> {
        DRAFTS.with_borrow(|drafts| drafts.last().map_or(Ok(()), Self::check_length))
    }

    pub fn is_recording() -> bool {
        recording().is_some()
    }

    /// Whether the rule that is being recorded has deposits that no pass has taken yet.
    pub fn has_loose_deposits() -> bool {
        with_draft(|draft| !draft.deposits.is_empty())
    }

    /// Names for a parameter's values from 0 up, if it is a choice.
    pub fn choices(&self, name: &str) -> &'static [&'static str] {
        self.bounds.iter().find(|known| known.name == name).map_or(&[], |known| known.choices)
    }

    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|(name, _)| name.as_str())
    }

    /// A vector's components are named as in `velocity.x`.
    pub fn channels(&self, domain: Domain) -> &[String] {
        &self.channels[domain as usize]
    }

    pub fn find(&self, domain: Domain, name: &str) -> Option<usize> {
        self.channels(domain).iter().position(|known| known == name)
    }

    /// Whether a pass is written in WGSL, so that only a GPU can run it.
    pub fn needs_gpu(&self) -> bool {
        self.passes.iter().any(|pass| pass.shader.is_some())
    }

    /// Whether a pass is part of this step.
    pub(super) fn runs(&self, pass: usize, values: &[f32], step: f32) -> bool {
        self.conditions
            .iter()
            .all(|&(which, id)| which != pass || self.uniform(id, values, step) != 0.0)
    }

    /// The value of some arithmetic on the parameters and the age.
    pub(super) fn uniform(&self, id: Id, values: &[f32], step: f32) -> f32 {
        match self.graph.node(id) {
            Node::Value(slot::STEP) => step,
            Node::Value(index) => values[index as usize],
            node => scalar::apply(node, |id| self.uniform(id, values, step))
                .expect("it is the same for every element"),
        }
    }

    pub(super) fn next_stream(&mut self) -> u32 {
        self.streams += 1;
        self.streams
    }

    pub(super) fn elements(&self, domain: Domain) -> usize {
        match domain {
            Domain::Grid => self.world.size.cells(),
            Domain::Particles => self.world.count,
        }
    }

    /// The channels that a particle's position is in.
    pub(super) fn axes(&self) -> Vec<usize> {
        ["x", "y", "z"].iter().filter_map(|axis| self.find(Domain::Particles, axis)).collect()
    }

    pub(super) fn nodes(&self, pass: &Pass) -> impl Iterator<Item = Node> {
        self.graph.needed(pass.roots(), |_| false).into_iter().map(|id| self.graph.node(id))
    }

    pub(super) fn seeks_neighbours(&self, pass: &Pass) -> bool {
        pass.shader.as_ref().is_some_and(Shader::seeks_neighbours)
            || self.nodes(pass).any(|node| matches!(node, Node::Reduce(..)))
    }

    fn check_length(&self) -> Result<()> {
        if self.graph.nodes.len() > MAX_NODES {
            return Err(Error::new("rule", format!("is past the limit of {MAX_NODES} operations")));
        }
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        let refuse = |problem: &str| Err(Error::new("rule", problem));
        self.check_length()?;
        for pass in &self.passes {
            if pass.roots().any(|id| self.graph.varies[id as usize] == Varies::Pair) {
                return refuse("uses a neighbour's value outside `pair`");
            }
            for node in self.nodes(pass) {
                let (domain, channel) = match node {
                    Node::Leaf(Leaf::Tap { channel, .. }) => (Domain::Grid, Some(channel)),
                    Node::Leaf(Leaf::Column | Leaf::Row | Leaf::Ink(_)) => (Domain::Grid, None),
                    Node::Leaf(Leaf::Own(channel) | Leaf::Other(channel)) => {
                        (Domain::Particles, Some(channel))
                    }
                    Node::Reduce(_, value, score)
                        if self
                            .graph
                            .needed([value, score], |_| false)
                            .iter()
                            .any(|&id| matches!(self.graph.node(id), Node::Reduce(..))) =>
                    {
                        return refuse(
                            "uses a result of `pair` inside `pair`; store it in a channel in an earlier pass",
                        );
                    }
                    Node::Reduce(..) => (Domain::Particles, None),
                    Node::Particle(..) if self.world.count == 0 && pass.domain == Domain::Grid => {
                        return refuse("reads a particle, but there are none");
                    }
                    _ => continue,
                };
                if domain != pass.domain
                    || channel.is_some_and(|channel| channel >= self.channels(domain).len())
                {
                    return refuse(
                        "uses a cell's own value on a particle, or a particle's on a cell",
                    );
                }
            }
            pass.shader.as_ref().map_or(Ok(()), |shader| shader.check(self, pass.domain))?;
        }
        Ok(())
    }
}

impl Pass {
    pub fn roots(&self) -> impl Iterator<Item = Id> {
        let deposits =
            self.deposits.iter().flat_map(|deposit| [deposit.x, deposit.y, deposit.units]);
        self.writes.iter().map(|write| write.1).chain(deposits)
    }
}

/// Adds to the model that is being recorded. Every pass reads the state as it was before that pass.
pub struct Recorder(());

impl Recorder {
    /// A new channel, which starts as 0. The first two of the particles must be `x` and `y`.
    pub fn channel(&self, domain: Domain, name: &str) -> Result<usize> {
        with_draft(|draft| {
            let channels = &mut draft.channels[domain as usize];
            if channels.len() == MAX_CHANNELS {
                return Err(Error::new(
                    "init",
                    format!("is past the limit of {MAX_CHANNELS} channels"),
                ));
            }
            channels.push(name.into());
            Ok(channels.len() - 1)
        })
    }

    /// Numbers that can be changed later, with nothing recorded or compiled again.
    pub fn parameter(&self, name: &str, values: &[f32]) -> Table {
        let table = Table::of(values);
        with_draft(|draft| draft.parameters.push((name.into(), table)));
        table
    }

    /// A parameter whose numbers are checked as they are set.
    pub(crate) fn bounded(&self, parameter: Parameter, values: &[f32]) -> Table {
        with_draft(|draft| draft.bounds.push(parameter));
        self.parameter(parameter.name, values)
    }

    /// Names some arithmetic on the parameters and the age, so that it can be read.
    pub(crate) fn derive(&self, name: &'static str, value: Expr) {
        let id = value.id();
        with_draft(|draft| draft.derived.push((name, id)));
    }

    pub(crate) fn limit_dt(&self, longest: f64) {
        with_draft(|draft| draft.longest_dt = longest);
    }

    pub(crate) fn present(&self, film: Film, lighting: Lighting) {
        with_draft(|draft| draft.presentation = (film, lighting));
    }

    pub(crate) fn name(&self, name: &'static str) {
        with_draft(|draft| draft.name = Some(name));
    }

    /// Changes the world's boundary, for the passes that are recorded from now on.
    pub fn bound(&self, boundary: Boundary) {
        with_draft(|draft| draft.world.boundary = boundary);
    }

    /// A pass of the first state.
    pub fn start(&self, domain: Domain, writes: &[(usize, Expr)]) {
        let passes = self.changing(domain, writes);
        with_draft(|draft| draft.start.extend(passes));
    }

    /// A pass of each step. Channels that it does not write stay as they are.
    pub fn pass(&self, domain: Domain, writes: &[(usize, Expr)]) {
        let passes = self.changing(domain, writes);
        with_draft(|draft| draft.step.extend(passes));
    }

    /// As [`Self::pass`], but left out while `condition` is 0. That may depend only on parameters and the step.
    pub(crate) fn pass_if(&self, condition: Expr, domain: Domain, writes: &[(usize, Expr)]) {
        let (passes, condition) = (self.changing(domain, writes), condition.id());
        with_draft(|draft| {
            draft.conditions.extend(passes.iter().map(|&pass| (pass, condition)));
            draft.step.extend(passes);
        });
    }

    /// A pass of each step, written in WGSL.
    pub fn shader(&self, domain: Domain, shader: Shader) {
        let pass = push(domain, Vec::new(), Vec::new(), Some(shader));
        let confine = self.confine().filter(|_| domain == Domain::Particles);
        with_draft(|draft| draft.step.extend([pass].into_iter().chain(confine)));
    }

    /// The linear red, green and blue of each cell.
    pub fn draw_cells(&self, color: [Expr; 3]) {
        self.draw_packed(develop::packed(color));
    }

    pub(crate) fn draw_packed(&self, pixel: Expr) {
        self.drawing(Domain::Grid, &[pixel]);
    }

    /// The planes are the centre and radius in pixels, then the colour and opacity.
    pub fn draw_particles(&self, Look { color: [red, green, blue, alpha], size }: Look) {
        let axes = with_draft(|draft| draft.axes());
        let view = |index: usize| Expr::value(slot::VIEW + index as u32);
        let row = |row: usize| {
            axes.iter().enumerate().fold(view(4 * row + 3), |sum, (axis, &channel)| {
                Expr::own(channel).fused(view(4 * row + axis), sum)
            })
        };
        let [x, y, radius] = match axes.len() {
            2 => [row(0), row(1), size * view(12)],
            // A particle behind the camera has no size.
            _ => [row(0), row(1), row(2).le(1e-3).select(0.0, size * view(12))]
                .map(|value| value * (1.0 / row(2))),
        };
        let alpha = alpha.clamp(0.0, 1.0);
        let [red, green, blue] = [red, green, blue].map(|part| part.clamp(0.0, 1000.0) * alpha);
        self.drawing(Domain::Particles, &[x, y, radius.min(128.0), red, green, blue, alpha]);
    }

    /// The pass that keeps particles in the world, if there are any.
    fn confine(&self) -> Option<usize> {
        if with_draft(|draft| draft.confine.is_none() && !draft.axes().is_empty()) {
            let position =
                self.confined(Domain::Particles, &[0, 1].map(|axis| (axis, Expr::own(axis))));
            let confine = push(Domain::Particles, position, Vec::new(), None);
            with_draft(|draft| draft.confine = Some(confine));
        }
        with_draft(|draft| draft.confine)
    }

    fn drawing(&self, domain: Domain, planes: &[Expr]) {
        let pass = push(
            domain,
            planes.iter().map(|plane| plane.id()).enumerate().collect(),
            Vec::new(),
            None,
        );
        with_draft(|draft| draft.draw[domain as usize] = Some(pass));
    }

    /// The pass, and then one that takes up its deposits if it made any.
    fn changing(&self, domain: Domain, writes: &[(usize, Expr)]) -> Vec<usize> {
        let mut deposits = with_draft(|draft| std::mem::take(&mut draft.deposits));
        let mut inked: Vec<usize> = Vec::new();
        for deposit in &mut deposits {
            let plane =
                inked.iter().position(|&channel| channel == deposit.channel).unwrap_or(inked.len());
            inked.extend((plane == inked.len()).then_some(deposit.channel));
            deposit.channel = plane;
        }
        let taken_up: Vec<_> = inked
            .iter()
            .enumerate()
            .map(|(plane, &channel)| (channel, (Expr::tap(channel, 0, 0) + Expr::ink(plane)).id()))
            .collect();
        let first = push(domain, self.confined(domain, writes), deposits, None);
        [first]
            .into_iter()
            .chain((!inked.is_empty()).then(|| push(Domain::Grid, taken_up, Vec::new(), None)))
            .collect()
    }

    fn confined(&self, domain: Domain, writes: &[(usize, Expr)]) -> Vec<(usize, Id)> {
        let (sides, boundary) = with_draft(|draft| (draft.world.sides(), draft.world.boundary));
        let confine = |&(channel, value): &(usize, Expr)| match (
            sides.get(channel).filter(|_| domain == Domain::Particles),
            boundary,
        ) {
            (Some(&side), Boundary::Wrap) => (channel, value.wrap(side).id()),
            (Some(&side), Boundary::Wall) => (channel, value.clamp(0.0, side).id()),
            _ => (channel, value.id()),
        };
        writes.iter().map(confine).collect()
    }
}

fn push(
    domain: Domain,
    writes: Vec<(usize, Id)>,
    deposits: Vec<Deposit>,
    shader: Option<Shader>,
) -> usize {
    with_draft(|draft| {
        draft.passes.push(Pass { domain, writes, deposits, shader });
        draft.passes.len() - 1
    })
}
