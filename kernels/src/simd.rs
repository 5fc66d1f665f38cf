//! Which vector instructions the kernels use.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The CPU's best. If `ORBIUM_BASELINE` is set, only those that every CPU of its family has; or if it is
/// `avx2`, and the CPU has that, none beyond it.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var_os("ORBIUM_BASELINE") {
        #[cfg(target_arch = "x86_64")]
        Some(most) if most == "avx2" => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
        Some(_) => Level::baseline(),
        None => Level::new(),
    });
    *LEVEL
}
