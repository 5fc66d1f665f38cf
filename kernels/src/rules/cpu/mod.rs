//! The CPU engine: each pass is compiled once, and run over bands of elements on rayon.

mod candidates;
mod deposit;
mod direct;
mod interpreter;
mod kernel;
mod machine;
mod native;
mod neighbours;
mod pairs;
mod plane;
mod probes;
mod sort;
mod sorted;
mod splat;
mod strips;
mod sweep;

use std::collections::BTreeSet;
use std::sync::Arc;

use fearless_simd::Level;

use super::graph::{Graph, Leaf, Node, Varies, slot};
use super::model::{Deposit, Pass};
use super::pool::Pool;
use super::system::Clock;
use super::{Domain, Model};
use crate::{Result, memory};
pub use direct::{Direct, Row};
use kernel::{Kernel, Target};
use pairs::Pairs;
use plane::{Layout, Plane};
use probes::Probes;
use sorted::Sorted;
use sweep::{Job, Reader};

/// About how many lane-instructions are worth a task of their own.
const TASK: usize = 200_000;
/// Particles that touch a grid of more cells than this are put in order of place, so as to stay in the cache.
const LARGE_GRID: usize = 1 << 17;
/// More particles than this are updated in place, so as to take half the room in the cache.
const MANY: usize = 1 << 15;
/// The steps from one such sort to the next.
const SORTED_FOR: f32 = 30.0;

#[derive(Clone)]
pub struct State {
    compiled: Arc<Compiled>,
    /// By domain and channel. A pass shares those that it does not write.
    planes: [Vec<Arc<Plane>>; 2],
    /// The id of the particle at each place in its planes, once they are out of that order.
    ids: Option<Arc<Plane>>,
}

struct Compiled {
    model: Arc<Model>,
    level: Level,
    layouts: [Layout; 2],
    passes: Vec<(Kernel, Option<Probes>, Option<Pairs>)>,
    /// It holds the place of a plane that is being written over.
    blank: Arc<Plane>,
    /// Room for a sort.
    sorting: Pool<Vec<u32>>,
    /// For each pass, the channels that it reads by a particle's id.
    gathered: Vec<BTreeSet<usize>>,
}

/// A pass, and the values and clock that it runs under.
type Call<'a> = (usize, &'a [f32], Clock);

impl State {
    pub fn new(model: Arc<Model>, level: Level) -> Result<Self> {
        let reach = |node| {
            if let Node::Leaf(Leaf::Tap { dx, dy, .. }) = node {
                dx.abs().max(dy.abs()) as usize
            } else {
                0
            }
        };
        let margin = model.graph.nodes.iter().copied().map(reach).max().unwrap_or(0);
        let lanes = machine::lanes(level);
        let layouts = [
            Layout::new(&model, Domain::Grid, margin, lanes),
            Layout::new(&model, Domain::Particles, 0, lanes),
        ];
        let mut planes = [Vec::new(), Vec::new()];
        for (domain, parameter, value) in [
            (Domain::Grid, "size", model.world.size.to_string()),
            (Domain::Particles, "count", model.world.count.to_string()),
        ] {
            let (layout, channels) = (&layouts[domain as usize], model.channels(domain).len());
            // Stepping holds three copies.
            memory::ensure(parameter, &value, 3.0 * channels as f64 * layout.bytes())?;
            if channels > 0 {
                planes[domain as usize] =
                    std::iter::repeat_n(Arc::new(layout.take()), channels).collect();
            }
        }
        let grid = &layouts[Domain::Grid as usize];
        let target = Target {
            level,
            grid: ([grid.width, grid.height], grid.stride),
            particles: model.world.count,
        };
        let compile = |pass: &Pass| {
            let (graph, roots) = (&model.graph, pass.roots().collect::<Vec<_>>());
            let roams = pass.domain == Domain::Particles && grid.len > LARGE_GRID;
            let probes = roams.then(|| Probes::new(graph, &roots, target)).flatten();
            let is_given = |id| {
                is_stored(graph.node(id))
                    || probes.as_ref().is_some_and(|probes| probes.find(id).is_some())
            };
            let cells = (pass.writes.len()..roots.len()).step_by(3).collect();
            let kernel = Kernel::locating(graph, &roots, cells, is_given, target);
            let mut reductions = graph.needed(roots, |id| is_stored(graph.node(id)));
            reductions.retain(|&id| matches!(graph.node(id), Node::Reduce(..)));
            (
                kernel,
                probes,
                (!reductions.is_empty()).then(|| Pairs::new(&model, &reductions, target)),
            )
        };
        let passes = model.passes.iter().map(compile).collect();
        let (blank, sorting) = (Arc::new(Pool::new(0).take_or(Default::default)), Pool::new(1));
        let by_id = |node| if let Node::Particle(channel, _) = node { Some(channel) } else { None };
        let gathered =
            model.passes.iter().map(|pass| model.nodes(pass).filter_map(by_id).collect()).collect();
        Ok(Self {
            compiled: Arc::new(Compiled {
                model,
                level,
                layouts,
                passes,
                blank,
                sorting,
                gathered,
            }),
            planes,
            ids: None,
        })
    }

    pub fn level(&self) -> Level {
        self.compiled.level
    }

    pub fn read(&self, domain: Domain, channel: usize) -> Vec<f32> {
        let stored = self
            .layout(domain)
            .rows(&self.planes[domain as usize][channel])
            .collect::<Vec<_>>()
            .concat();
        let Some(ids) = self.order(domain) else { return stored };
        let mut values = vec![0.0; stored.len()];
        ids.iter().zip(stored).for_each(|(&id, value)| values[id as usize] = value);
        values
    }

    pub fn written(&self, domain: Domain, channel: usize, values: &[f32]) -> Self {
        let (mut next, layout) = (self.clone(), self.layout(domain));
        next.planes[domain as usize][channel] = Arc::new(match self.order(domain) {
            Some(ids) => layout.filled(ids.iter().map(|&id| values[id as usize])),
            None => layout.filled(values.iter().copied()),
        });
        next
    }

    pub fn run(
        &self,
        passes: &[usize],
        values: &[f32],
        clocks: impl Iterator<Item = Clock>,
    ) -> Self {
        let (mut state, model) = (self.clone(), &self.compiled.model);
        // `commit` adds deposits straight to the grid, so the pass that would take them up is left out.
        let is_uptake = |pass: usize| pass > 0 && !model.passes[pass - 1].deposits.is_empty();
        let marks =
            |&pass: &usize| model.passes[pass].domain == Domain::Particles && is_uptake(pass + 1);
        let roams = model.world.size.cells() > LARGE_GRID && passes.iter().any(marks);
        let due = |clock: Clock| {
            let runs =
                move |&&pass: &&usize| !is_uptake(pass) && model.runs(pass, values, clock.step);
            passes.iter().filter(runs).map(move |&pass| (pass, values, clock))
        };
        let is_long = clocks.size_hint().0.saturating_mul(passes.len()) >= strips::LEAST_PASSES;
        if is_long && let Some(cut) = strips::Cut::new(&self.compiled, passes) {
            cut.run(&mut state, clocks.flat_map(due));
            return state;
        }
        for clock in clocks {
            if roams && clock.step % SORTED_FOR == 0.0 {
                state.sort(16.0, false);
            }
            for call in due(clock) {
                let planes = state.evaluate(call, None);
                state.commit(call.0, planes);
            }
        }
        state
    }

    /// The pixels of a pass that gives each cell's packed colour.
    pub fn pixels(&self, pass: usize, values: &[f32], clock: Clock) -> Vec<u32> {
        let (layout, plane) = (
            self.layout(Domain::Grid),
            self.clone().evaluate((pass, values, clock), None).remove(0),
        );
        let mut pixels = Vec::with_capacity(layout.width * layout.height);
        layout.rows(&plane).for_each(|row| {
            pixels.extend(row.iter().map(|&packed| crate::draw::develop::pixel(packed)))
        });
        pixels
    }

    pub fn exposed(&self, blend: Call, scene: &Self, look: Call) -> Self {
        let (layout, mut next) = (self.layout(Domain::Grid), self.clone());
        let scene = splat::Scene::new(
            self.level(),
            &scene.clone().evaluate(look, None),
            scene.compiled.model.world.count,
            layout,
        );
        let planes = next.evaluate(blend, Some(&scene));
        next.commit(blend.0, planes);
        next
    }

    fn layout(&self, domain: Domain) -> &Layout {
        &self.compiled.layouts[domain as usize]
    }

    fn order(&self, domain: Domain) -> Option<&[f32]> {
        self.ids
            .as_ref()
            .filter(|_| domain == Domain::Particles)
            .map(|ids| &ids[..self.compiled.model.world.count])
    }

    /// A plane for each root of a pass. One that looks at neighbours first puts the particles in order.
    fn evaluate(&mut self, (pass, values, clock): Call, ink: Option<&splat::Scene>) -> Vec<Plane> {
        let compiled = self.compiled.clone();
        let (model, (kernel, probes, pairs)) = (&compiled.model, &compiled.passes[pass]);
        let sorted =
            pairs.as_ref().map(|pairs| (pairs, self.sort(values[slot::RADIUS as usize], true)));
        let by_id: Vec<_> = compiled.gathered[pass]
            .iter()
            .map(|&channel| (channel, self.read(Domain::Particles, channel)))
            .collect();
        let reader = Reader { state: self, values, by_id: &by_id };
        let reduced =
            sorted.map(|(pairs, sorted)| neighbours::reduce(pairs, reader, &sorted, clock));
        let Pass { domain, writes, deposits, .. } = &model.passes[pass];
        let is_large = *domain == Domain::Particles && model.world.count > MANY;
        let spent = writes.iter().enumerate().map(|(output, &(channel, _))| {
            let is_free =
                kernel.may_overwrite(&model.graph, output, Node::Leaf(Leaf::Own(channel)));
            Some((channel, is_free.then(|| self.take_unshared(channel))??))
        });
        let spent = if is_large { spent.collect() } else { Vec::new() };
        let (graph, probes, reduced) =
            (&model.graph, probes.as_ref(), &reduced.unwrap_or_default());
        let job = Job { graph, kernel, probes, domain: *domain, deposits, clock, reduced, ink };
        Reader { state: self, values, by_id: &by_id }.sweep(job, spent)
    }

    /// A channel of the particles, if no other state has it. It must be written before it is next read.
    fn take_unshared(&mut self, channel: usize) -> Option<Plane> {
        let plane = self.planes[Domain::Particles as usize].get_mut(channel)?;
        Arc::get_mut(plane)?;
        Arc::into_inner(std::mem::replace(plane, self.compiled.blank.clone()))
    }

    fn sort(&mut self, radius: f32, by_id: bool) -> Sorted {
        let Compiled { model, level, layouts, sorting, .. } = &*self.compiled;
        let (layout, planes) =
            (&layouts[Domain::Particles as usize], &mut self.planes[Domain::Particles as usize]);
        let ids =
            self.ids.get_or_insert_with(|| Arc::new(layout.filled((0..).map(|id| id as f32))));
        let mut all: Vec<_> = planes.iter_mut().chain([ids]).collect();
        let mut new: Vec<_> = all.iter().map(|_| layout.take()).collect();
        let old: Vec<&[f32]> = all.iter().map(|plane| &plane[..model.world.count]).collect();
        let sorted = Sorted::new((*level, sorting), model.world, radius, by_id, &old, &mut new);
        all.iter_mut().zip(new).for_each(|(plane, new)| **plane = Arc::new(new));
        sorted
    }

    /// Stores a pass's writes, and adds its deposits to the grid.
    fn commit(&mut self, pass: usize, mut planes: Vec<Plane>) {
        let Compiled { model, layouts, level, .. } = &*self.compiled;
        let Pass { domain, writes, deposits, .. } = &model.passes[pass];
        let (from, grid) = (&layouts[*domain as usize], &layouts[Domain::Grid as usize]);
        let parts = planes.split_off(writes.len());
        for (&(channel, _), mut plane) in writes.iter().zip(planes) {
            from.fill_ends(&mut plane);
            self.planes[*domain as usize][channel] = Arc::new(plane);
        }
        let inked = if deposits.is_empty() { &[][..] } else { &model.passes[pass + 1].writes };
        for (ink, &(channel, _)) in inked.iter().enumerate() {
            let own =
                deposits.iter().zip(parts.chunks(3)).filter(|(deposit, _)| deposit.channel == ink);
            let marks = own.map(|(deposit, parts)| deposit::Marks {
                places: &parts[0],
                spans: &parts[1],
                units: &parts[2],
                is_uniform: is_uniform(&model.graph, deposit),
            });
            let plane = grid.owned(&mut self.planes[Domain::Grid as usize][channel]);
            deposit::add(*level, plane, [grid, from], &marks.collect::<Vec<_>>());
        }
    }
}

fn is_uniform(graph: &Graph, deposit: &Deposit) -> bool {
    graph.varies[deposit.units as usize] == Varies::Step
}

/// Whether a node's values are in a plane before a kernel starts.
fn is_stored(node: Node) -> bool {
    matches!(node, Node::Reduce(..) | Node::Leaf(Leaf::Tap { .. } | Leaf::Own(_) | Leaf::Ink(_)))
}
