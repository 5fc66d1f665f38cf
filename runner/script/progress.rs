//! How far some long work has got. Only the outermost work is shown, and only once it has taken a while.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::host;
use crate::events::Event;

const FIRST: Duration = Duration::from_millis(300);
const PERIOD: Duration = Duration::from_millis(100);

pub struct Progress {
    label: String,
    total: u64,
    done: AtomicU64,
    is_outermost: bool,
}

/// The host's part.
pub struct Bar {
    due: Instant,
    is_shown: bool,
}

impl Progress {
    pub fn new(label: &str, total: u64) -> Self {
        let open = |host: &mut host::Host| {
            host.bar.is_none()
                && host.bar.replace(Bar { due: Instant::now() + FIRST, is_shown: false }).is_none()
        };
        Self {
            label: label.into(),
            total,
            done: 0.into(),
            is_outermost: host::with(open).unwrap_or(false),
        }
    }

    pub fn is_outermost(&self) -> bool {
        self.is_outermost
    }

    /// Any thread may count, and the script's own reports.
    pub fn add(&self, count: u64) {
        let done = self.done.fetch_add(count, Relaxed) + count;
        if self.is_outermost {
            host::on_own_thread(|host| {
                if host.bar.as_ref().is_some_and(|bar| bar.due <= Instant::now()) {
                    host.bar = Some(Bar { due: Instant::now() + PERIOD, is_shown: true });
                    host.send(self.event(done));
                }
            });
        }
    }

    fn event(&self, done: u64) -> Event {
        Event::Progress { label: self.label.clone(), done: done as f64, total: self.total as f64 }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_outermost {
            host::on_own_thread(|host| {
                if host.bar.take().is_some_and(|bar| bar.is_shown) {
                    host.send(self.event(self.total));
                }
            });
        }
    }
}
