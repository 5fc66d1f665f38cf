//! Which engine a simulation runs on.

use orbium_kernels::rules::{Engine, Gpu};
use rhai::ImmutableString;
use serde::{Deserialize, Serialize};

use super::declare::{arg, choose};
use super::host;
use super::problem::{Failure, Outcome};
use crate::events::Event;

const INSTALL: &str = "install a Vulkan, Metal or DirectX 12 driver; with no GPU, Mesa's software one will do \
                       (mesa-vulkan-drivers on Debian and Ubuntu)";

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize, clap::ValueEnum,
)]
pub enum Device {
    #[default]
    Cpu,
    /// Any adapter, hardware or software.
    Gpu,
    /// A hardware GPU if there is one, and else the CPU.
    Auto,
}

/// What a run allows and prefers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
pub struct Policy {
    /// Someone asked for this box, so it may loop and may run hand-written WGSL.
    pub live: bool,
    pub usual: Device,
    /// From `--device`. It overrides the script.
    pub forced: Option<Device>,
    /// An earlier run looked for a hardware GPU and found none.
    pub no_hardware: bool,
}

arg!(Device, "text", [ImmutableString], |value| {
    Ok(choose(
        "device",
        &String::take(value)?,
        [("cpu", Device::Cpu), ("gpu", Device::Gpu), ("auto", Device::Auto)],
    )?)
});

/// A page that asks for a GPU still runs without one, and says so. `--device gpu` does not.
pub fn engine(asked: Option<Device>, needs_gpu: bool) -> Outcome<Engine> {
    let policy = host::policy();
    let wanted =
        policy.forced.or(asked).unwrap_or(if needs_gpu { Device::Gpu } else { policy.usual });
    let hardware_only = wanted == Device::Auto && !needs_gpu;
    if wanted == Device::Cpu {
        return Ok(Engine::cpu());
    }
    // In automatic mode, a GPU that cannot be used is no reason to fail.
    let gpu = match hardware_only {
        true if policy.no_hardware => None,
        true => Gpu::shared(true).unwrap_or_default(),
        false => Gpu::shared(false)?,
    };
    if gpu.is_none() && (needs_gpu || policy.forced == Some(Device::Gpu)) {
        let what = if needs_gpu { "hand-written WGSL" } else { "`--device gpu`" };
        return Err(Failure::new(format!(
            "{what} needs a GPU adapter, and there is none; {INSTALL}"
        )));
    }
    let engine = gpu.map_or_else(Engine::cpu, Engine::Gpu);
    let event = Event::Device {
        name: if engine.is_gpu() || hardware_only {
            name(&engine)
        } else {
            "cpu (no GPU adapter)".into()
        },
        gpu: engine.is_gpu(),
    };
    // A parallel call has no one to tell.
    let _ = host::with(|host| {
        if host.device.replace(event.clone()).as_ref() != Some(&event) {
            host.send(event);
        }
    });
    Ok(engine)
}

pub fn name(engine: &Engine) -> String {
    match engine {
        Engine::Cpu(_) => "cpu".into(),
        Engine::Gpu(gpu) => gpu.name().into(),
    }
}
