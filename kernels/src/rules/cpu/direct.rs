//! A rule run on a few particles that the caller holds, between steps of the caller's own.

use fearless_simd::Level;

use super::super::graph::{Leaf, Node, slot};
use super::super::system::Clock;
use super::super::{Domain, Model};
use super::is_stored;
use super::kernel::{Kernel, Target, Uniform};
use super::machine::{BATCH, Input, Machine, Place};
use crate::{Error, Result};

/// One channel of every particle.
pub type Row = [f32; BATCH];

pub struct Direct {
    model: Model,
    level: Level,
    kernels: Vec<Kernel>,
}

impl Direct {
    /// The rule, which is called `name`, may read only a particle's own channels.
    pub fn new(model: Model, name: &'static str) -> Result<Self> {
        assert!(model.world.count <= BATCH);
        if model
            .graph
            .nodes
            .iter()
            .any(|node| matches!(node, Node::Particle(..) | Node::Cell(..) | Node::Reduce(..)))
        {
            return Err(Error::new(name, "can read only its own channels"));
        }
        let level = crate::simd::level();
        let target = Target { level, grid: ([1, 1], 1), particles: model.world.count };
        let compile = |pass: &super::Pass| {
            Kernel::new(
                &model.graph,
                &pass.roots().collect::<Vec<_>>(),
                |id| is_stored(model.graph.node(id)),
                target,
            )
        };
        Ok(Self { kernels: model.passes.iter().map(compile).collect(), model, level })
    }

    pub fn channels(&self) -> usize {
        self.model.channels(Domain::Particles).len()
    }

    /// Runs the passes that make the first state.
    pub fn start(&self, rows: &mut [Row], dt: f64) {
        self.session(&self.model.start, [BATCH, 1], dt, |run| run(rows, 0));
    }

    /// Gives `body` a function that runs the rule on some rows, at a step. They hold so many particles, and so
    /// many copies of those in turn, which have the same ids.
    pub fn with<T>(
        &self,
        count: [usize; 2],
        dt: f64,
        body: impl FnOnce(&mut dyn FnMut(&mut [Row], u64)) -> T,
    ) -> T {
        self.session(&self.model.step, count, dt, body)
    }

    fn session<T>(
        &self,
        passes: &[usize],
        count: [usize; 2],
        dt: f64,
        body: impl FnOnce(&mut dyn FnMut(&mut [Row], u64)) -> T,
    ) -> T {
        let (graph, mut values) = (&self.model.graph, self.model.graph.values.clone());
        values[slot::DT as usize] = dt as f32;
        let tables: Vec<_> =
            passes.iter().map(|&pass| self.kernels[pass].plan.entries(graph, &values)).collect();
        let machine = |at: usize, step: u64| {
            let (kernel, clock) =
                (&self.kernels[passes[at]], Clock::new(1, [step, 0], step as f64 * dt));
            Machine::new(
                self.level,
                kernel,
                &kernel.plan.uniform_values(&values, clock),
                &tables[at],
            )
        };
        let ticks =
            graph.nodes.iter().any(|node| matches!(node, Node::Value(slot::STEP | slot::TIME)))
                || self.kernels.iter().any(|kernel| kernel.plan.uniforms.contains(&Uniform::Key));
        let mut machines: Vec<_> = (0..passes.len()).map(|at| machine(at, 0)).collect();
        let ids: Row = std::array::from_fn(|place| (place % count[0]) as f32);
        let mut results = vec![[0.0; BATCH]; self.channels()];
        body(&mut |rows, step| {
            for (at, &pass) in passes.iter().enumerate() {
                if ticks {
                    machines[at] = machine(at, step);
                }
                let (writes, len) = (
                    &self.model.passes[pass].writes,
                    (count[0] * count[1]).next_multiple_of(machines[at].grain()),
                );
                let input = |&id| {
                    if let Node::Leaf(Leaf::Own(channel)) = graph.node(id) {
                        Input::Apart(&rows[channel])
                    } else {
                        unreachable!("`new` refused it")
                    }
                };
                let inputs = self.kernels[pass].plan.inputs.iter().map(input);
                let outputs = results[..writes.len()].iter_mut().map(|row| &mut row[..]);
                machines[at].run(inputs, outputs, len, Place::Listed(&ids));
                writes.iter().zip(&results).for_each(|(&(channel, _), row)| {
                    rows[channel][..len].copy_from_slice(&row[..len])
                });
            }
        })
    }
}
