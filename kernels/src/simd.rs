//! Which vector instructions the kernels use.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The CPU's best. If `ORBIUM_BASELINE` is set, only those that every CPU of its family has.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var_os("ORBIUM_BASELINE") {
        Some(_) => Level::baseline(),
        None => Level::new(),
    });
    *LEVEL
}
