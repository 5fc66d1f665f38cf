//! A session with no one watching: it runs some boxes to their end.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::runs::Runs;
use super::view::{Cursor, Update};
use super::{Action, Draft, Session, Settings, Status};
use crate::diagnostic::Diagnostic;
use crate::document::{Kind, Page};
use crate::events::{Event, Origin, Output, Place};
use crate::files::{self, Folder};
use crate::script::{Access, Inputs};
use crate::worker::Pool;

/// How many frames a live loop gets, unless it is told otherwise.
pub const FRAMES: u64 = 60;

pub struct Headless {
    session: Session,
    pool: Arc<Pool>,
    access: Arc<Access>,
}

impl Headless {
    pub fn open(path: &Path, frames: u64, pool: Arc<Pool>) -> io::Result<Self> {
        Ok(Self::new(&files::read_text(path)?, Arc::new(Access::for_page(path)?), frames, pool))
    }

    /// A page that is at `path`, or would be, in a folder that it may read.
    pub fn within(root: &Folder, path: &Path, text: &str, frames: u64, pool: Arc<Pool>) -> Self {
        Self::new(
            text,
            Arc::new(Access { base: files::parent(path).into(), root: root.clone() }),
            frames,
            pool,
        )
    }

    /// Keeps each live loop's frames, as a clip.
    pub fn film(&mut self) {
        self.session.boxes.settings.films = true;
    }

    /// All that a reader would be sent, without the markdown, which may have comments in it. `address` rewrites the prose's relative ones.
    pub fn updates(
        &mut self,
        address: impl Fn(&str, &Access) -> String + Send + Sync,
    ) -> Vec<Update> {
        self.session.html =
            Arc::<str>::from(self.page().html_with(|url| address(url, &self.access))).into();
        let mut cursor = Cursor::default();
        let mut updates: Vec<_> = std::iter::repeat_with(|| cursor.catch_up(&self.session))
            .take_while(|batch| !batch.is_empty())
            .flatten()
            .collect();
        for update in &mut updates {
            if let Update::Prose { sources, .. } = update {
                sources.clear();
            }
        }
        updates
    }

    /// The same page with other code in one box, and nothing run.
    pub fn edited(&self, index: usize, code: &str, frames: u64) -> Self {
        Self::new(
            &self.page().with_code(index, code),
            self.access.clone(),
            frames,
            self.pool.clone(),
        )
    }

    /// Sets a box's inputs, before it runs.
    pub fn set(&mut self, index: usize, inputs: &Inputs) {
        self.session.boxes.slots[index].controls.inputs = inputs.clone();
    }

    pub fn page(&self) -> &Page {
        &self.session.page
    }

    pub fn output(&self, index: usize) -> &Output {
        &self.session.boxes.slots[index].output
    }

    pub fn static_boxes(&self) -> Vec<usize> {
        (0..self.page().boxes.len())
            .filter(|&index| self.page().boxes[index].kind == Kind::Static)
            .collect()
    }

    /// Runs the boxes side by side, and calls `finished` for each in the order given. `progress` is told how far a long one has got.
    pub async fn run(
        &mut self,
        indices: &[usize],
        mut finished: impl FnMut(&Self, usize),
        progress: impl Fn(String),
    ) {
        let (mut runs, mut actions) = Runs::new(self.pool.clone());
        let (mut next, mut waiting) =
            (Some(Action::Queue(indices.to_vec())), indices.iter().peekable());
        while let Some(action) = next {
            if let Action::Event(run, Event::Progress { label, done, total }) = &action
                && let Some(index) =
                    self.session.boxes.slots.iter().position(|slot| slot.run == *run)
            {
                let (name, filled) =
                    (&self.page().boxes[index].name, (12.0 * done / total) as usize);
                progress(if done < total {
                    format!("{name} [{:.<12}] {done} of {total} {label}", "#".repeat(filled))
                } else {
                    String::new()
                });
            }
            self.session.apply(action).into_iter().for_each(|effect| drop(runs.perform(effect)));
            while let Some(&index) =
                waiting.next_if(|&&index| self.session.boxes.slots[index].status == Status::Done)
            {
                finished(self, index);
            }
            next = if self.session.boxes.is_busy() { actions.recv().await } else { None };
        }
        runs.finish().await;
    }

    /// The page's own diagnostics, and one for each quote of a measure that its box did not take.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let unmeasured = self.page().unmeasured(|index| {
            let output = self.output(index);
            let is_complete = output.seconds().is_some() && output.fault().is_none();
            is_complete.then(|| output.measures().map(|(name, _)| name).collect())
        });
        self.page().diagnostics.iter().cloned().chain(unmeasured).collect()
    }

    pub fn error(&self, index: usize) -> Option<Diagnostic> {
        let fault = self.output(index).fault()?;
        Some(self.locate(index, &fault.at, fault.message.clone()).with_hint(fault.hint.clone()))
    }

    /// Its failed checks and its error.
    pub fn problems(&self, index: usize) -> impl Iterator<Item = Diagnostic> {
        self.failed_checks(index).map(|(_, failure)| failure).chain(self.error(index))
    }

    /// Each claim that failed, with where it is made.
    pub fn failed_checks(&self, index: usize) -> impl Iterator<Item = (&str, Diagnostic)> {
        let failed = self.output(index).checks().filter(|(_, holds, _)| !holds);
        failed.map(move |(claim, _, at)| {
            (claim, self.locate(index, at, format!("a check failed: {claim}")))
        })
    }

    fn locate(&self, index: usize, at: &Place, message: String) -> Diagnostic {
        let index = match &at.origin {
            Origin::Own => index,
            Origin::Box(name) => self.page().find(name).unwrap_or(index),
            Origin::File(path) => {
                let file = Some(self.access.root.relative(&self.access.base.join(path)));
                return Diagnostic {
                    file,
                    ..Diagnostic::new(at.line, at.column, &at.excerpt, message)
                };
            }
        };
        self.page().locate(index, at.line, at.column, message)
    }

    fn new(text: &str, access: Arc<Access>, frames: u64, pool: Arc<Pool>) -> Self {
        let text: Arc<str> = text.into();
        let settings = Settings {
            access: access.clone(),
            cores: pool.cores,
            frames: Some(frames),
            films: false,
        };
        Self { session: Session::new(Draft { base: text.clone(), text }, settings), pool, access }
    }
}
