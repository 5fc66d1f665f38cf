//! The process's memory limit and what counts towards it, so that a size that cannot fit is
//! refused before it is allocated.

use std::fmt::Display;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{Error, Result};

pub const DEFAULT_LIMIT: usize = 4 << 30;

static LIMIT: AtomicUsize = AtomicUsize::new(DEFAULT_LIMIT);
static USED: AtomicUsize = AtomicUsize::new(0);

pub fn set_limit(bytes: usize) {
    LIMIT.store(bytes, Relaxed);
}

/// GPU buffers, and the heap if the program's allocator reports it.
pub fn used() -> usize {
    USED.load(Relaxed)
}

/// Counts some bytes as used, and says whether the total is still within the limit.
#[inline]
pub fn add(bytes: usize) -> bool {
    USED.fetch_add(bytes, Relaxed).saturating_add(bytes) <= LIMIT.load(Relaxed)
}

#[inline]
pub fn remove(bytes: usize) {
    USED.fetch_sub(bytes, Relaxed);
}

/// Memory that is not on the heap, counted until this is dropped.
pub struct Claim(usize);

impl Claim {
    pub fn new(parameter: &'static str, bytes: usize) -> Result<Self> {
        ensure(parameter, &"with all that the box holds", (used() + bytes) as f64)?;
        add(bytes);
        Ok(Self(bytes))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        remove(self.0);
    }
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
