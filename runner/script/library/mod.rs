//! Everything that a script can call. Bindings are thin: the models live in `orbium-kernels`.

mod animate;
mod arrays;
mod charts;
mod fields;
mod figures;
mod gray_scott;
mod inputs;
mod life;
mod live;
mod numbers;
mod output;
mod parallel;
mod random;
mod rules;
mod simulation;

use std::sync::LazyLock;

use super::declare::Api;
pub use figures::show_last;
pub use live::show_pending;
pub use parallel::holds_state;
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
            gray_scott::declare,
            rules::declare,
            fields::declare,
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
