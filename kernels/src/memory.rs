//! The process's memory limit, so that a size that cannot fit is refused before it is allocated.

use std::fmt::Display;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{Error, Result};

pub const DEFAULT_LIMIT: usize = 4 << 30;

static LIMIT: AtomicUsize = AtomicUsize::new(DEFAULT_LIMIT);

pub fn set_limit(bytes: usize) {
    LIMIT.store(bytes, Relaxed);
}

/// Refuses `parameter`, whose value is `value`, if it needs more bytes than the limit.
pub fn ensure(parameter: &'static str, value: &dyn Display, bytes: f64) -> Result<()> {
    let limit = LIMIT.load(Relaxed) as f64;
    if bytes <= limit {
        return Ok(());
    }
    let (needed, limit) = (describe(bytes), describe(limit));
    Err(Error::new(parameter, format!("{value} needs {needed}, past the memory limit of {limit}")))
}

/// A byte count in binary units, such as `1.5 GiB`.
pub fn describe(mut bytes: f64) -> String {
    let mut unit = "bytes";
    for larger in ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"] {
        if bytes >= 1024.0 {
            (bytes, unit) = (bytes / 1024.0, larger);
        }
    }
    format!("{} {unit}", (bytes * 10.0).round() / 10.0)
}
