//! Rules that are written once, and run on the CPU's vector units or on a GPU.
//!
//! A rule is branch-free arithmetic on [`Expr`], which records a graph. A [`Model`] is that graph
//! with its channels and passes, and a [`System`] is a model with a state, on either [`Engine`].
//! A built-in update that is generic over [`Real`] is both a native kernel and such a graph.
//!
//! ```
//! use orbium_kernels::rules::{Boundary, Domain, Engine, Expr, Model, Settings, System, World};
//! use orbium_kernels::{Error, Simulation, Size};
//!
//! let world = World { size: Size::square(64)?, count: 0, boundary: Boundary::Wrap };
//! let heat = Model::record(world, |model| {
//!     let t = model.channel(Domain::Grid, "t")?;
//!     model.start(Domain::Grid, &[(t, Expr::column().lt(32.0))]);
//!     model.pass(Domain::Grid, &[(t, (Expr::tap(t, -1, 0) + Expr::tap(t, 1, 0)) * 0.5)]);
//!     Ok::<_, Error>(())
//! })?;
//! let later = System::new(heat, Settings::default(), &Engine::cpu())?.step(10)?;
//! assert_eq!(later.channel(Domain::Grid, 0)?.mean(), 0.5);
//! # Ok::<(), Error>(())
//! ```

mod cells;
mod cpu;
mod expr;
mod gpu;
mod graph;
mod lanes;
mod maths;
mod model;
pub mod noise;
mod parameter;
mod pool;
mod real;
pub(crate) mod scalar;
mod system;
#[cfg(test)]
mod tests;
pub mod vector;

pub(crate) use cpu::{Direct, Row};
pub use expr::{Expr, Table};
pub use gpu::{Gpu, Shader};
pub use graph::Reduction;
pub(crate) use lanes::Lanes;
pub use model::{Boundary, Domain, Look, Model, Recorder, World};
pub use parameter::Parameter;
pub(crate) use parameter::parameters;
pub(crate) use real::reaction_model;
pub use real::{Reaction, Reagent, Real};
pub(crate) use system::Projection;
pub use system::{Engine, Settings, System};
pub(crate) use vector::Vec2;

/// Tests need an adapter. Mesa's software Vulkan will do.
#[cfg(test)]
pub(crate) fn test_gpu() -> Engine {
    Engine::Gpu(
        Gpu::shared(false)
            .unwrap()
            .expect("there is no GPU adapter; tests/setup installs a software one"),
    )
}
