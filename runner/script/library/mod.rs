//! Everything that a script can call. Bindings are thin: the models live in `orbium-kernels`.

mod agents;
mod animate;
mod ants;
mod arrays;
mod catalogue;
mod charts;
mod clusters;
mod colonization;
mod creatures;
mod cyclic;
mod diffusion;
mod elementary;
mod fields;
mod figures;
mod gierer_meinhardt;
mod gray_scott;
mod inputs;
mod json;
mod lenia;
mod life;
mod life3d;
mod lines;
mod live;
mod lsystem;
mod measures;
mod meshes;
mod numbers;
mod organisms;
mod output;
mod parallel;
mod random;
mod reactions;
mod rules;
mod search;
mod simulation;
mod slime;
mod subject;
mod values;

use std::sync::LazyLock;

use super::declare::Api;
use super::problem::{Failure, Outcome};
pub use agents::{burn_fuel, outside_programs};
pub use figures::show_last;
pub use live::show_pending;
pub use parallel::holds_state;
pub use random::Generator;
pub use rules::Traced;

pub fn api() -> &'static Api {
    static API: LazyLock<Api> = LazyLock::new(|| {
        let mut api = Api::default();
        let topics = [
            output::declare,
            figures::declare,
            charts::declare,
            animate::declare,
            inputs::declare,
            live::declare,
            simulation::declare,
            life::declare,
            elementary::declare,
            cyclic::declare,
            life3d::declare,
            gray_scott::declare,
            diffusion::declare,
            gierer_meinhardt::declare,
            lenia::declare,
            slime::declare,
            clusters::declare,
            lsystem::declare,
            colonization::declare,
            rules::declare,
            ants::declare,
            search::declare,
            agents::declare,
            creatures::declare,
            organisms::declare,
            fields::declare,
            measures::declare,
            lines::declare,
            meshes::declare,
            random::declare,
            arrays::declare,
            parallel::declare,
            numbers::declare,
        ];
        topics.iter().for_each(|declare| declare(&mut api));
        api
    });
    &API
}

/// A map for a script, from its keys and their values.
fn record<const N: usize>(keys: [&str; N], values: [rhai::Dynamic; N]) -> rhai::Map {
    keys.into_iter().map(Into::into).zip(values).collect()
}

/// Refuses two options that say the same thing. Each comes with whether it was given.
fn one_of<const N: usize>(options: [(&str, bool); N]) -> Outcome<()> {
    let mut given = options.into_iter().filter_map(|(name, given)| given.then_some(name));
    match given.next().zip(given.next()) {
        Some((first, second)) => {
            Err(Failure::about(second, format!("does not go with `{first}`; give one of them")))
        }
        None => Ok(()),
    }
}
