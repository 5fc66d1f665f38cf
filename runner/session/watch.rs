//! Notices when a page's file, or one that its boxes read, may have changed.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;

/// An editor that truncates and then writes should not be caught in between.
pub const SETTLE: Duration = Duration::from_millis(25);

/// Folders are watched, not files, because many editors save by renaming a new file into place.
pub struct Watch {
    watcher: RecommendedWatcher,
    signal: Signal,
}

#[derive(Clone, Default)]
pub struct Signal(Arc<Notify>);

impl Watch {
    pub fn new() -> notify::Result<(Self, Signal)> {
        let signal = Signal::default();
        let raised = signal.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                raised.0.notify_one();
            }
        })?;
        Ok((Self { watcher, signal: signal.clone() }, signal))
    }

    /// Watches every folder from `root` down to a file, since any of them may yet be made or replaced.
    pub fn add(&mut self, file: &Path, root: &Path) -> notify::Result<()> {
        // Only the watcher knows that a folder has been replaced, which ends its watch.
        let watched = self.watcher.watched_paths()?;
        for folder in
            file.ancestors().skip(1).filter(|folder| folder.starts_with(root) && folder.is_dir())
        {
            if watched.iter().all(|known| known.path != folder) {
                self.watcher.watch(folder, RecursiveMode::NonRecursive)?;
                // The file may have changed before the watch began.
                self.signal.0.notify_one();
            }
        }
        Ok(())
    }
}

impl Signal {
    /// Waits for a change, and then for a pause in them, though not for ever.
    pub async fn settled(&self) {
        self.0.notified().await;
        for _ in 0..20 {
            if tokio::time::timeout(SETTLE, self.0.notified()).await.is_err() {
                break;
            }
        }
    }
}
