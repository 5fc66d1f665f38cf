//! The runner: everything between a markdown file and the people who read, edit and replay it.
//!
//! Data flows one way, `document` → `session` → `worker` → `script`, and comes back as `events`.
//! docs/architecture.md has the map.

pub mod cli;
pub mod document;
pub mod worker;

mod bundle;
mod diagnostic;
mod events;
mod examples;
mod export;
mod files;
mod gallery;
mod script;
mod server;
mod session;
mod transcript;
mod yaml;

#[doc(hidden)]
pub use session::fuzzing::converse;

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

/// Compares a committed file with what its source gives now. `ORBIUM_UPDATE=1` rewrites it.
#[cfg(test)]
fn assert_generated(path: &str, expected: &str) {
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("ORBIUM_UPDATE").is_some() {
        std::fs::write(&file, expected).unwrap();
    }
    let found = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    assert!(found == expected, "{path} is out of date: run the tests with ORBIUM_UPDATE=1");
}
