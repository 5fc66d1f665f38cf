//! Artificial-life models, with their measures and drawing.
//!
//! Every simulation is an immutable value, and gives the same bits on any CPU and at any thread
//! count. Work is spread over the current rayon pool.
//!
//! ```
//! use orbium_kernels::automata::{Edges, Life, LifeRule, pattern};
//! use orbium_kernels::Size;
//!
//! let glider = Life::of_pattern(&pattern("glider")?, Size::square(40)?, &LifeRule::conway(), Edges::Open)?;
//! assert_eq!(glider.translation(&glider.step(4))?, Some([1, 1]));
//! # Ok::<(), orbium_kernels::Error>(())
//! ```

pub mod agents;
pub mod automata;
pub mod creatures;
pub mod draw;
pub mod fields;
pub mod geometry;
pub mod growth;
pub mod measure;
pub mod memory;
pub mod particles;
pub mod random;
pub mod rules;
pub mod search;

mod error;
mod lattice;
mod simd;
mod size;

pub use error::{Error, Result};
pub use size::Size;

/// The protocol that every model follows.
pub trait Simulation: Clone + Send + Sync + 'static {
    /// The state `count` steps later. `step(a).step(b)` equals `step(a + b)` exactly.
    /// It fails if a GPU does, or if a model that grows passes a limit.
    fn step(&self, count: u64) -> Result<Self>;

    /// Refuses at once a run that is sure to pass a limit. It is for a caller that steps in parts.
    fn foresee(&self, _count: u64) -> Result<()> {
        Ok(())
    }

    /// How many steps lie between the start and this state.
    fn steps(&self) -> u64;

    /// Whether the two have the same state and parameters. Their ages do not count.
    fn same(&self, other: &Self) -> Result<bool>;

    /// What it runs on.
    fn engine(&self) -> rules::Engine {
        rules::Engine::cpu()
    }

    /// The default picture, on a colour scale that does not depend on the state.
    fn picture(&self) -> Result<draw::Picture>;
}

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
