//! The GPU engine. State stays on the device, one buffer to a domain with its channels end to end.
//! Many steps go in each submission, and nothing is read back between them.

#![allow(clippy::mutable_key_type, reason = "a wgpu buffer is hashed by its identity")]

mod device;
mod shader;
mod wgsl;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::pool::{Pool, Pooled};
use super::system::Clock;
use super::{Domain, Model};
use crate::draw::develop;
use crate::{Error, Result};
use device::Buffer;
pub use device::Gpu;
pub use shader::Shader;

/// Each tick's clock has a slot this far from the last, which suits every adapter.
const CLOCK_BYTES: usize = 256;
const MAX_TICKS: usize = 256;
/// About how many elements a submission steps. A driver gives up on one that takes seconds.
const SUBMISSION: usize = 1 << 29;

#[derive(Clone)]
pub struct State {
    compiled: Arc<Compiled>,
    buffers: [Arc<Pooled<Buffer>>; 2],
}

struct Compiled {
    model: Arc<Model>,
    gpu: Arc<Gpu>,
    pools: [Pool<Buffer>; 2],
    /// Made when first needed: each pass, then the four stages of the sort, then the splat.
    pipelines: Vec<OnceLock<Result<Pipeline>>>,
    seeks: Vec<bool>,
    scratch: Mutex<Scratch>,
}

struct Pipeline {
    compiled: wgpu::ComputePipeline,
    /// The workgroup size of an author's kernel.
    group: Option<[u32; 3]>,
}

struct Scratch {
    clocks: Buffer,
    values: Buffer,
    ink: Buffer,
    sorted: Buffer,
    /// For the planes of each domain's drawing pass.
    drawn: [Option<Buffer>; 2],
}

/// A pass, and the values and clock that it runs under.
type Call<'a> = (usize, &'a [f32], Clock);

const SORT: [&str; 4] = ["count", "scan", "scatter", "rank"];

impl State {
    pub fn new(model: Arc<Model>, gpu: Arc<Gpu>) -> Result<Self> {
        let seeks: Vec<_> = model.passes.iter().map(|pass| model.seeks_neighbours(pass)).collect();
        let scratch = Mutex::new(Scratch {
            clocks: gpu.buffer("size", MAX_TICKS * CLOCK_BYTES / 4)?,
            values: gpu.buffer("params", model.graph.values.len())?,
            ink: gpu.buffer("size", 2 * wgsl::inks(&model) * model.world.size.cells())?,
            sorted: gpu.buffer(
                "count",
                if seeks.contains(&true) { wgsl::sorted_words(&model) } else { 0 },
            )?,
            drawn: [None, None],
        });
        let pipelines = (0..=model.passes.len() + SORT.len()).map(|_| OnceLock::new()).collect();
        let compiled = Arc::new(Compiled {
            model,
            gpu,
            pools: [Pool::new(3), Pool::new(3)],
            pipelines,
            seeks,
            scratch,
        });
        Ok(Self {
            buffers: [compiled.take(Domain::Grid)?, compiled.take(Domain::Particles)?],
            compiled,
        })
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.compiled.gpu
    }

    pub fn read(&self, domain: Domain, channel: usize) -> Result<Vec<f32>> {
        let count = self.compiled.model.elements(domain);
        self.gpu().read(&self.buffers[domain as usize], channel * count..(channel + 1) * count)
    }

    pub fn written(&self, domain: Domain, channel: usize, values: &[f32]) -> Result<Self> {
        let (Gpu { device, queue, .. }, mut next) = (&**self.gpu(), self.clone());
        let (old, new) = (&self.buffers[domain as usize], self.compiled.take(domain)?);
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(old, 0, &new, 0, old.size());
        queue.submit([encoder.finish()]);
        queue.write_buffer(&new, (4 * channel * values.len()) as u64, bytemuck::cast_slice(values));
        queue.submit([]);
        next.buffers[domain as usize] = new;
        self.gpu().finish().map(|()| next)
    }

    pub fn run(
        &self,
        passes: &[usize],
        values: &[f32],
        mut clocks: impl Iterator<Item = Clock>,
    ) -> Result<Self> {
        let (Compiled { model, gpu, .. }, scratch) = (&*self.compiled, self.compiled.scratch());
        let work: usize = passes
            .iter()
            .map(|&pass| {
                model.elements(model.passes[pass].domain)
                    * if self.compiled.seeks[pass] { 200 } else { 1 }
            })
            .sum();
        let (mut state, mut groups, mut in_flight) = (self.clone(), HashMap::new(), None);
        loop {
            let batch: Vec<_> =
                clocks.by_ref().take((SUBMISSION / work.max(1)).clamp(1, MAX_TICKS)).collect();
            if batch.is_empty() {
                return gpu.finish().map(|()| state);
            }
            let mut commands = Commands::new(&self.compiled, &scratch, values, &batch, &mut groups);
            for (tick, clock) in batch.iter().enumerate() {
                for &pass in passes.iter().filter(|&&pass| model.runs(pass, values, clock.step)) {
                    let domain = model.passes[pass].domain;
                    let next = self.compiled.take(domain)?;
                    commands.pass(pass, tick, &state, &next)?;
                    state.buffers[domain as usize] = next;
                }
            }
            // One submission is recorded while the one before it runs.
            std::mem::replace(&mut in_flight, commands.submit())
                .map_or(Ok(()), |earlier| gpu.wait(Some(earlier)))?;
        }
    }

    /// The pixels of a pass that gives each cell's packed colour.
    pub fn pixels(&self, pass: usize, values: &[f32], clock: Clock) -> Result<Vec<u32>> {
        let mut scratch = self.compiled.scratch();
        let drawn = self.draw((pass, values, clock), &mut scratch)?;
        let mut pixels: Vec<u32> =
            self.gpu().read(&drawn, 0..self.compiled.model.world.size.cells())?;
        pixels.iter_mut().for_each(|pixel| *pixel = develop::pixel(f32::from_bits(*pixel)));
        Ok(pixels)
    }

    pub fn exposed(&self, (blend, values, clock): Call, scene: &Self, look: Call) -> Result<Self> {
        let (mut theirs, compiled) = (scene.compiled.scratch(), &*self.compiled);
        let (dots, scratch) = (scene.draw(look, &mut theirs)?, compiled.scratch());
        let (next, mut groups) = (compiled.take(Domain::Grid)?, HashMap::new());
        let mut commands = Commands::new(compiled, &scratch, values, &[clock], &mut groups);
        let splat = compiled.pipeline(compiled.pipelines.len() - 1)?;
        commands.dispatch(
            splat,
            0,
            [&self.buffers[0], &dots, &next],
            compiled.folded(scene.compiled.model.world.count)?,
        );
        commands.pass(blend, 0, self, &next)?;
        commands.submit();
        self.gpu()
            .finish()
            .map(|()| Self { buffers: [next, self.buffers[1].clone()], ..self.clone() })
    }

    fn draw(&self, (pass, values, clock): Call, scratch: &mut Scratch) -> Result<wgpu::Buffer> {
        let model = &self.compiled.model;
        let (domain, planes) = (model.passes[pass].domain, model.passes[pass].writes.len());
        let drawn = match &mut scratch.drawn[domain as usize] {
            Some(buffer) => buffer.clone(),
            none => none
                .insert(self.gpu().buffer(blamed(domain), planes * model.elements(domain))?)
                .clone(),
        };
        let mut groups = HashMap::new();
        let mut commands = Commands::new(&self.compiled, scratch, values, &[clock], &mut groups);
        commands.pass(pass, 0, self, &drawn)?;
        commands.submit();
        Ok(drawn)
    }
}

impl Compiled {
    fn take(&self, domain: Domain) -> Result<Arc<Pooled<Buffer>>> {
        let words = self.model.channels(domain).len() * self.model.elements(domain);
        self.pools[domain as usize].take(|| self.gpu.buffer(blamed(domain), words)).map(Arc::new)
    }

    /// Holding it keeps other threads from the clocks, the values and the ink.
    fn scratch(&self) -> std::sync::MutexGuard<'_, Scratch> {
        self.scratch.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pipeline(&self, index: usize) -> Result<&Pipeline> {
        let model = &*self.model;
        let build = || {
            let (source, entry, group) =
                match (model.passes.get(index), SORT.get(index.wrapping_sub(model.passes.len()))) {
                    (Some(pass), _) => match &pass.shader {
                        Some(shader) => shader
                            .compile(model, pass.domain)
                            .map(|(source, group)| (source, "main", group))?,
                        None => (
                            wgsl::pass(model, pass, model.draw.contains(&Some(index))),
                            "main",
                            None,
                        ),
                    },
                    (_, Some(stage)) => (wgsl::sort(model), *stage, None),
                    _ => (wgsl::splat(model), "main", None),
                };
            let (invocations, most) = (
                group.map_or(0, |group| group.iter().product()),
                self.gpu.limits.max_compute_invocations_per_workgroup,
            );
            if invocations > most {
                return Err(Error::new(
                    "kernel",
                    format!(
                        "has workgroups of {invocations}, past the adapter's max_compute_invocations_per_workgroup of {most}"
                    ),
                ));
            }
            Ok(Pipeline { compiled: self.gpu.pipeline(&source, entry)?, group })
        };
        self.pipelines[index].get_or_init(build).as_ref().map_err(Clone::clone)
    }

    /// Workgroups for so many elements, in as many rows as the adapter needs.
    fn folded(&self, elements: usize) -> Result<[u32; 2]> {
        let groups = elements.div_ceil(wgsl::GROUP) as u32;
        let rows = groups.div_ceil(self.gpu.limits.max_compute_workgroups_per_dimension).max(1);
        self.fitting("size", [groups.div_ceil(rows), rows])
    }

    fn fitting(&self, parameter: &'static str, groups: [u32; 2]) -> Result<[u32; 2]> {
        let most = self.gpu.limits.max_compute_workgroups_per_dimension;
        match groups.iter().find(|&&count| count > most) {
            Some(count) => Err(Error::new(
                parameter,
                format!(
                    "needs {count} workgroups in a row, past the adapter's max_compute_workgroups_per_dimension of {most}"
                ),
            )),
            None => Ok(groups),
        }
    }
}

fn blamed(domain: Domain) -> &'static str {
    if domain == Domain::Grid { "size" } else { "count" }
}

/// One submission, being recorded.
struct Commands<'a> {
    compiled: &'a Compiled,
    scratch: &'a Scratch,
    /// By the cells, the particles and the output.
    groups: &'a mut HashMap<[wgpu::Buffer; 3], wgpu::BindGroup>,
    /// It must end before its encoder does.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
}

impl<'a> Commands<'a> {
    fn new(
        compiled: &'a Compiled,
        scratch: &'a Scratch,
        values: &[f32],
        clocks: &[Clock],
        groups: &'a mut HashMap<[wgpu::Buffer; 3], wgpu::BindGroup>,
    ) -> Self {
        let mut slots = vec![0; clocks.len() * CLOCK_BYTES];
        slots.chunks_mut(CLOCK_BYTES).zip(clocks).for_each(|(slot, clock)| {
            slot[..size_of::<Clock>()].copy_from_slice(bytemuck::bytes_of(clock))
        });
        compiled.gpu.queue.write_buffer(&scratch.clocks, 0, &slots);
        compiled.gpu.queue.write_buffer(&scratch.values, 0, bytemuck::cast_slice(values));
        Self {
            compiled,
            scratch,
            groups,
            pass: None,
            encoder: compiled.gpu.device.create_command_encoder(&Default::default()),
        }
    }

    fn pass(
        &mut self,
        pass: usize,
        tick: usize,
        state: &State,
        output: &wgpu::Buffer,
    ) -> Result<()> {
        let (compiled, buffers) =
            (self.compiled, [&***state.buffers[0], &***state.buffers[1], output]);
        let (model, pipeline) = (&compiled.model, compiled.pipeline(pass)?);
        let domain = model.passes[pass].domain;
        for (index, &stage) in SORT.iter().enumerate().filter(|_| compiled.seeks[pass]) {
            let groups = compiled.folded(if stage == "scan" { 1 } else { model.world.count })?;
            self.dispatch(compiled.pipeline(model.passes.len() + index)?, tick, buffers, groups);
        }
        let groups = match pipeline.group {
            None => compiled.folded(model.elements(domain))?,
            Some([across, down, _]) => {
                // A kernel may write only some of the elements.
                self.pass = None;
                self.encoder.copy_buffer_to_buffer(
                    buffers[domain as usize],
                    0,
                    output,
                    0,
                    output.size(),
                );
                let [width, height] = if domain == Domain::Grid {
                    [model.world.size.width(), model.world.size.height()]
                } else {
                    [model.world.count, 1]
                };
                compiled.fitting(
                    "kernel",
                    [(width as u32).div_ceil(across), (height as u32).div_ceil(down)],
                )?
            }
        };
        self.dispatch(pipeline, tick, buffers, groups);
        Ok(())
    }

    fn dispatch(
        &mut self,
        pipeline: &Pipeline,
        tick: usize,
        buffers: [&wgpu::Buffer; 3],
        [across, down]: [u32; 2],
    ) {
        let (Scratch { clocks, values, ink, sorted, .. }, gpu) = (self.scratch, &self.compiled.gpu);
        let group = self.groups.entry(buffers.map(Clone::clone)).or_insert_with(|| {
            let all: [&wgpu::Buffer; device::BINDINGS as usize] =
                [clocks, values, buffers[0], buffers[1], buffers[2], ink, sorted];
            let entry = |(binding, buffer)| {
                let size =
                    wgpu::BufferSize::new(size_of::<Clock>() as u64).filter(|_| binding == 0);
                wgpu::BindGroupEntry {
                    binding,
                    resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer,
                        offset: 0,
                        size,
                    }),
                }
            };
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &gpu.layout,
                entries: &(0..).zip(all).map(entry).collect::<Vec<_>>(),
            })
        });
        let pass = self.pass.get_or_insert_with(|| {
            self.encoder.begin_compute_pass(&Default::default()).forget_lifetime()
        });
        pass.set_pipeline(&pipeline.compiled);
        pass.set_bind_group(0, &*group, &[(tick * CLOCK_BYTES) as u32]);
        pass.dispatch_workgroups(across, down, 1);
    }

    fn submit(self) -> Option<wgpu::SubmissionIndex> {
        drop(self.pass);
        self.compiled.gpu.queue.submit([self.encoder.finish()])
    }
}
