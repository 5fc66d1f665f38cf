//! An open page: its text, its boxes and their output.
//!
//! [`Session::apply`] is pure. It takes an action and returns effects, and the modules round it
//! carry those out: `runs` on workers, `open` on files, and `headless` for the command line.

mod boxes;
mod drafts;
mod editing;
pub mod fuzzing;
mod graph;
pub mod headless;
mod open;
mod runs;
#[cfg(test)]
mod tests;
mod text;
pub mod view;
mod watch;

use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use crate::document::Page;
use crate::events::{Event, Value};
use crate::files::MAX_TEXT_BYTES;
use crate::script::{Access, Controls};
use crate::worker::{Request, Terms};
use boxes::Boxes;
pub use boxes::Status;
pub use drafts::Drafts;
pub use editing::Change;
use editing::History;
pub use open::OpenPage;
pub use text::Disk;
use text::{File, merge};

/// Stays with a box while it is edited, moved or renamed.
pub type BoxId = u32;
pub type RunId = u32;

/// What a reader asks for.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// The reader changed `base` into `code`. If the box has changed since, the two are merged.
    Edit {
        id: BoxId,
        base: String,
        code: String,
    },
    /// Of the prose, or of which boxes there are.
    Change {
        change: Change,
    },
    /// This and the next never use the cache.
    Run {
        id: BoxId,
    },
    /// Runs every static box again.
    RunAll,
    Stop {
        id: BoxId,
    },
    StopAll,
    /// Changes an input.
    Set {
        id: BoxId,
        name: String,
        value: Value,
    },
    /// The reader has shown a live frame, and can take another.
    Shown {
        id: BoxId,
        run: RunId,
        #[cfg_attr(test, ts(type = "number"))]
        number: u64,
    },
    /// These are on screen, so they run first.
    Visible {
        ids: Vec<BoxId>,
    },
    Save,
    /// Throws the draft away.
    Revert,
    /// Ends a conflict. The text that is not kept goes to a file of its own.
    Resolve {
        keep_mine: bool,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Command(Command),
    /// Runs every static box.
    Open,
    /// Runs these boxes, by index, in their turn.
    Queue(Vec<usize>),
    Event(RunId, Event),
    /// What the page's file now holds.
    Disk(Disk),
    /// The digest that a file which some box read now has.
    Data {
        path: String,
        digest: Option<String>,
    },
    Saved(Arc<str>),
    CopyKept {
        name: String,
        keep_mine: bool,
    },
    /// An effect could not be carried out.
    Failed(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    Start {
        run: RunId,
        request: Request,
        terms: Terms,
    },
    Tell(RunId, Controls),
    Kill(RunId),
    /// Stores the draft, or removes it.
    Draft(Option<Draft>),
    /// Writes the file, if it is still as `expected`.
    Save {
        expected: Disk,
        text: Arc<str>,
    },
    KeepCopy {
        text: Arc<str>,
        keep_mine: bool,
    },
}

/// Unsaved text, and the saved text that it grew from.
#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    pub base: Arc<str>,
    pub text: Arc<str>,
}

pub struct Settings {
    pub access: Arc<Access>,
    pub cores: usize,
    /// How many frames a live loop gets. With none, someone is there to watch it and stop it.
    pub frames: Option<u64>,
    /// Those frames are kept as a clip.
    pub films: bool,
}

pub struct Session {
    page: Page,
    boxes: Boxes,
    file: File,
    notice: Option<String>,
    history: History,
    /// Changes whenever anything but output does.
    revision: u64,
    /// Made when first asked for. Editing a box leaves it as it is.
    html: OnceLock<Arc<str>>,
}

impl Session {
    /// Nothing runs until it is asked to.
    pub fn new(Draft { base, text }: Draft, settings: Settings) -> Self {
        let (page, mut boxes) = (Page::parse(&text), Boxes::new(settings));
        boxes.adopt(&page, None);
        Self {
            page,
            boxes,
            file: File::new(base),
            notice: None,
            history: History::default(),
            revision: 1,
            html: OnceLock::new(),
        }
    }

    pub fn apply(&mut self, action: Action) -> Vec<Effect> {
        let mut effects = Vec::new();
        match action {
            Action::Event(run, event) => self.boxes.record(run, event),
            Action::Queue(indices) => indices.into_iter().for_each(|index| self.boxes.queue(index)),
            Action::Data { path, digest } => self.boxes.data_changed(&path, digest.as_deref()),
            Action::Command(Command::Run { id }) => {
                self.boxes.run(id);
                self.boxes.afresh(|slot| slot.id == id);
            }
            Action::Open => self.boxes.queue_static(|_| true),
            Action::Command(Command::RunAll) => {
                self.boxes.queue_static(|_| true);
                self.boxes.afresh(|_| true);
            }
            Action::Command(Command::Stop { id }) => self.boxes.stop(|slot| slot.id == id),
            Action::Command(Command::Set { id, name, value }) => {
                effects.extend(self.boxes.set(id, name, value))
            }
            Action::Command(Command::Shown { run, number, .. }) => {
                effects.extend(self.boxes.shown(run, number))
            }
            Action::Command(Command::StopAll) => self.boxes.stop(|_| true),
            Action::Command(Command::Visible { ids }) => {
                self.boxes.visible = ids.into_iter().collect()
            }
            Action::Disk(disk) if disk == self.file.disk => {}
            other => {
                let before = self.draft();
                effects.extend(self.change_text(other));
                self.revision += 1;
                let after = self.draft();
                // The draft is stored before any save, which may fail, can be tried.
                if after != before {
                    effects.insert(0, Effect::Draft(after));
                }
            }
        }
        effects.extend(self.boxes.schedule());
        effects
    }

    fn change_text(&mut self, action: Action) -> Option<Effect> {
        match action {
            Action::Command(Command::Edit { id, base, code }) => self.edit(id, &base, &code),
            Action::Command(Command::Change { change }) => self.change(change),
            Action::Command(Command::Save) => return self.save(),
            Action::Command(Command::Revert) => self.revert(),
            Action::Command(Command::Resolve { keep_mine }) => {
                let theirs = self.file.conflict()?.clone();
                return Some(Effect::KeepCopy {
                    text: if keep_mine { theirs } else { self.page.text().into() },
                    keep_mine,
                });
            }
            Action::CopyKept { name, keep_mine } => {
                self.notice = Some(format!("The other version is kept as {name}."));
                if keep_mine {
                    self.file.rebase();
                    return Some(self.write());
                }
                self.revert();
            }
            Action::Disk(disk) => {
                if let Some(text) = self.file.changed(disk, self.page.text()) {
                    self.replace(&text);
                }
            }
            Action::Saved(text) => {
                self.file = File::new(text);
                self.boxes.queue_static(boxes::Slot::is_stale);
            }
            Action::Failed(why) => self.notice = Some(why),
            _ => unreachable!("`apply` handles the actions that leave the text alone"),
        }
        None
    }

    fn edit(&mut self, id: BoxId, base: &str, code: &str) {
        let mut ids: Vec<_> = self.boxes.slots.iter().map(|slot| slot.id).collect();
        let text = match ids.iter().position(|&known| known == id) {
            Some(index) => self.page.with_code(
                index,
                &merge(base, code, &self.page.boxes[index].code).unwrap_or_else(|both| both),
            ),
            // Another editor deleted the box while this was being typed.
            None => {
                ids.push(id);
                self.html.take();
                self.page.with_new_box(None, code)
            }
        };
        self.page = Page::parse(&text);
        self.boxes.adopt(&self.page, Some(ids));
    }

    /// Takes a text that did not come from typing, and reruns what it changes.
    fn replace(&mut self, text: &str) {
        self.page = Page::parse(text);
        self.html.take();
        let changed = self.boxes.adopt(&self.page, None);
        self.boxes.queue_static(|slot| changed.contains(&slot.id));
    }

    fn revert(&mut self) {
        self.file.rebase();
        self.replace_undoably(&self.file.base.clone());
    }

    fn save(&mut self) -> Option<Effect> {
        self.notice = match &self.file.disk {
            Disk::Unreadable(why) => Some(format!("Not saved: the file has changed, and {why}.")),
            _ if self.page.text().len() > MAX_TEXT_BYTES => Some(format!(
                "Not saved: the page is past the limit of {} MiB.",
                MAX_TEXT_BYTES >> 20
            )),
            _ => None,
        };
        let wanted = self.draft().is_some() || self.file.disk == Disk::Missing;
        (wanted && self.notice.is_none() && self.file.conflict().is_none()).then(|| self.write())
    }

    fn write(&self) -> Effect {
        Effect::Save { expected: self.file.disk.clone(), text: self.page.text().into() }
    }

    fn draft(&self) -> Option<Draft> {
        (*self.file.base != *self.page.text())
            .then(|| Draft { base: self.file.base.clone(), text: self.page.text().into() })
    }
}
