//! The adapter, its limits, and its buffers. Nothing here starts until a GPU is asked for.

use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wgpu::BufferUsages as Usage;

use crate::memory::{self, Claim};
use crate::{Error, Result};

/// The clock, then the values, cells and particles to read, then the output, ink and hash to write.
pub const BINDINGS: u32 = 7;
const READ_ONLY: u32 = 4;

pub struct Gpu {
    name: String,
    is_hardware: bool,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) limits: wgpu::Limits,
    pub(super) layout: wgpu::BindGroupLayout,
    /// The first thing that went wrong. After that the device is not used again.
    fault: Arc<OnceLock<String>>,
}

/// It counts towards the memory limit.
pub struct Buffer(wgpu::Buffer, #[allow(dead_code, reason = "it is held until dropped")] Claim);

impl Gpu {
    /// The process's GPU, if there is one. A software adapter will do unless `hardware_only`.
    pub fn shared(hardware_only: bool) -> Result<Option<Arc<Self>>> {
        static SHARED: Mutex<Option<Arc<Gpu>>> = Mutex::new(None);
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if shared.as_ref().is_none_or(|gpu| gpu.fault.get().is_some()) {
            *shared = Self::open(hardware_only, |limits| limits)?;
        }
        Ok(shared.clone().filter(|gpu| gpu.is_hardware || !hardware_only))
    }

    /// A device of its own, whose limits `restrict` may lower.
    pub fn open(
        hardware_only: bool,
        restrict: impl FnOnce(wgpu::Limits) -> wgpu::Limits,
    ) -> Result<Option<Arc<Self>>> {
        let options = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let Ok(adapter) =
            pollster::block_on(wgpu::Instance::new(options.with_env()).request_adapter(&wanted))
        else {
            return Ok(None);
        };
        let (info, limits) = (adapter.get_info(), restrict(adapter.limits()));
        let is_hardware = info.device_type != wgpu::DeviceType::Cpu;
        if hardware_only && !is_hardware {
            return Ok(None);
        }
        let refusal =
            |why: String| Error::new("device", format!("{} cannot be used: {why}", info.name));
        if limits.max_storage_buffers_per_shader_stage < BINDINGS - 1 {
            let most = limits.max_storage_buffers_per_shader_stage;
            return Err(refusal(format!(
                "its max_storage_buffers_per_shader_stage is {most}, and rules need {}",
                BINDINGS - 1
            )));
        }
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| refusal(error.to_string()))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            drop(on_error.set(format!("failed: {error}")))
        }));
        device.set_device_lost_callback(move |reason, message| {
            drop(on_loss.set(format!("was lost ({reason:?}) {message}")))
        });
        let entry = |binding| {
            let ty = if binding == 0 {
                wgpu::BufferBindingType::Uniform
            } else {
                wgpu::BufferBindingType::Storage { read_only: binding < READ_ONLY }
            };
            let ty = wgpu::BindingType::Buffer {
                ty,
                has_dynamic_offset: binding == 0,
                min_binding_size: None,
            };
            wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty,
                count: None,
            }
        };
        let entries: Vec<_> = (0..BINDINGS).map(entry).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        Ok(Some(Arc::new(Self {
            name: info.name,
            is_hardware,
            device,
            queue,
            limits,
            layout,
            fault,
        })))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A buffer of 32-bit words, all 0. A refusal blames `parameter`.
    pub(super) fn buffer(&self, parameter: &'static str, words: usize) -> Result<Buffer> {
        let limits = [
            ("max_storage_buffer_binding_size", self.limits.max_storage_buffer_binding_size),
            ("max_buffer_size", self.limits.max_buffer_size),
        ];
        let bytes = 4 * words.max(4) as u64;
        if let Some((name, most)) = limits.into_iter().find(|limit| bytes > limit.1) {
            let [bytes, most] = [bytes, most].map(|bytes| memory::describe(bytes as f64));
            return Err(Error::new(
                parameter,
                format!(
                    "needs a buffer of {bytes}, past the {name} of {}, which is {most}",
                    self.name
                ),
            ));
        }
        self.allocate(
            parameter,
            bytes,
            Usage::STORAGE | Usage::UNIFORM | Usage::COPY_SRC | Usage::COPY_DST,
        )
    }

    pub(super) fn pipeline(&self, source: &str, entry: &str) -> Result<wgpu::ComputePipeline> {
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&self.layout)],
            immediate_size: 0,
        });
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        });
        self.health().map(|()| pipeline)
    }

    pub(super) fn read<T: bytemuck::Pod>(
        &self,
        from: &wgpu::Buffer,
        words: std::ops::Range<usize>,
    ) -> Result<Vec<T>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let staging =
            self.allocate("size", 4 * words.len() as u64, Usage::MAP_READ | Usage::COPY_DST)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(from, 4 * words.start as u64, &staging, 0, staging.size());
        self.queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., drop);
        self.finish()?;
        let mapped = staging
            .get_mapped_range(..)
            .map_err(|error| self.failure(&format!("could not be read: {error}")))?;
        Ok(bytemuck::pod_collect_to_vec(&mapped))
    }

    /// Waits for all that has been submitted.
    pub(super) fn finish(&self) -> Result<()> {
        self.wait(None)
    }

    pub(super) fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.health()?;
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.health()
            .and(waited.map(drop).map_err(|error| self.failure(&format!("failed: {error}"))))
    }

    pub(super) fn health(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(self.failure(fault)))
    }

    #[cfg(test)]
    pub(in crate::rules) fn lose(&self) {
        self.device.destroy();
        let _ = self.device.poll(wgpu::PollType::Poll);
    }

    fn allocate(&self, parameter: &'static str, size: u64, usage: Usage) -> Result<Buffer> {
        let claim = Claim::new(parameter, size as usize)?;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        self.health().map(|()| Buffer(buffer, claim))
    }

    fn failure(&self, what: &str) -> Error {
        Error::new("device", format!("{} {}", self.name, what.trim()))
    }
}

impl Deref for Buffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.0
    }
}
