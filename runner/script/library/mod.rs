//! Everything that a script can call. Bindings are thin: the models live in `orbium-kernels`.

mod animate;
mod arrays;
mod charts;
mod fields;
mod figures;
mod gray_scott;
mod life;
mod numbers;
mod output;
mod parallel;
mod random;
mod simulation;

use std::sync::LazyLock;

use super::declare::Api;
pub use figures::show_last;
pub use parallel::holds_state;

pub fn api() -> &'static Api {
    static API: LazyLock<Api> = LazyLock::new(|| {
        let mut api = Api::default();
        let topics = [
            output::declare,
            figures::declare,
            charts::declare,
            animate::declare,
            simulation::declare,
            life::declare,
            gray_scott::declare,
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
