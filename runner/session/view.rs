//! What a reader is sent. A [`Cursor`] holds what one reader has, and catching up gives the rest.
//!
//! So a first visit, a reconnection and a live update are one path, and a slow reader costs only a
//! cursor, never a queue.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::boxes::Slot;
use super::{BoxId, Disk, RunId, Session, Status};
use crate::diagnostic::Diagnostic;
use crate::document::{Heading, Kind};
use crate::events::{Event, Output};
use crate::script::Inputs;

/// About how many bytes of output go in one batch, so that a Stop is never stuck behind more.
const BATCH_BYTES: usize = 256 << 10;
/// A reader who has this many live frames still to show misses the next.
const UNSHOWN: usize = 2;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Update {
    /// `session` changes when box ids start afresh. `key` names the file, for what a browser stores.
    Hello {
        session: String,
        key: String,
        /// Clips can be saved as MP4.
        mp4: bool,
    },
    /// The page cannot be opened.
    Refused {
        reason: String,
    },
    Box(BoxView),
    Prose {
        html: Arc<str>,
        title: Option<String>,
        headings: Vec<Heading>,
        /// The markdown before each box, and after the last.
        sources: Vec<String>,
    },
    Page(PageView),
    /// `events` go on from number `from` of this run.
    Run {
        id: BoxId,
        run: RunId,
        status: Status,
        stale: bool,
        from: usize,
        events: Vec<Arc<Event>>,
    },
    /// What readers have set a box's inputs to.
    Inputs {
        id: BoxId,
        values: Inputs,
    },
    /// So many of this reader's edits and changes are taken into the updates before this one.
    Ack {
        edits: usize,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoxView {
    id: BoxId,
    name: String,
    kind: Kind,
    code: String,
    /// Where the code's first character is in the file: its line, and the characters before it.
    line: usize,
    indent: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PageView {
    boxes: Vec<BoxId>,
    diagnostics: Vec<Diagnostic>,
    unsaved: bool,
    on_disk: bool,
    can_undo: bool,
    can_redo: bool,
    /// How the draft differs from a file that it could not be merged with, as a unified diff.
    conflict: Option<String>,
    notice: Option<String>,
}

#[derive(Default)]
pub struct Cursor {
    /// While a reader draws the first screen: how much more it may be sent of boxes that are off it.
    allowance: Option<usize>,
    revision: u64,
    html: Option<Arc<str>>,
    boxes: HashMap<BoxId, BoxView>,
    runs: HashMap<BoxId, Seen>,
}

#[derive(Default)]
struct Seen {
    state: Option<(RunId, Status, bool)>,
    events: usize,
    /// The last tail of prints and the last progress.
    replaced: [Option<Arc<Event>>; 2],
    inputs: Inputs,
    /// The last live frame that was sent, and those that the reader has yet to show.
    live: u64,
    unshown: Vec<u64>,
}

impl Cursor {
    /// It is sent only the first few figures of boxes that are not on screen, until it [`Self::settle`]s.
    pub fn opening() -> Self {
        Self { allowance: Some(BATCH_BYTES / 4), ..Self::default() }
    }

    pub fn settle(&mut self) {
        self.allowance = None;
    }

    /// The next batch. It is empty once the reader has everything.
    pub fn catch_up(&mut self, session: &Session) -> Vec<Update> {
        let mut updates =
            if self.revision == session.revision { Vec::new() } else { self.text(session) };
        let (mut budget, slots) = (BATCH_BYTES, &session.boxes.slots);
        let (visible, hidden): (Vec<_>, Vec<_>) =
            slots.iter().partition(|slot| session.boxes.visible.contains(&slot.id));
        let shown = visible.len();
        for (index, slot) in visible.into_iter().chain(hidden).enumerate() {
            let seen = self.runs.entry(slot.id).or_default();
            let allowance = self.allowance.as_mut().filter(|_| index >= shown);
            updates.extend(seen.catch_up(slot, allowance.unwrap_or(&mut budget)));
            if seen.inputs != slot.controls.inputs {
                seen.inputs = slot.controls.inputs.clone();
                updates.push(Update::Inputs { id: slot.id, values: seen.inputs.clone() });
            }
        }
        updates
    }

    pub fn shown(&mut self, id: BoxId, run: RunId, number: u64) {
        if let Some(seen) =
            self.runs.get_mut(&id).filter(|seen| seen.state.is_some_and(|state| state.0 == run))
        {
            seen.unshown.retain(|&sent| sent > number);
        }
    }

    fn text(&mut self, session: &Session) -> Vec<Update> {
        let Session { page, file, .. } = session;
        let views = page.boxes.iter().zip(&session.boxes.slots).map(|(found, slot)| {
            let (name, code) = (found.name.clone(), found.code.clone());
            (
                slot.id,
                BoxView {
                    id: slot.id,
                    name,
                    kind: found.kind,
                    code,
                    line: found.line(),
                    indent: found.indent(),
                },
            )
        });
        let before = std::mem::replace(&mut self.boxes, views.collect());
        self.runs.retain(|id, _| self.boxes.contains_key(id));
        let boxes: Vec<_> = session.boxes.slots.iter().map(|slot| slot.id).collect();
        let changed = boxes
            .iter()
            .map(|id| &self.boxes[id])
            .filter(|view| before.get(&view.id) != Some(view));
        let mut updates: Vec<_> = changed.cloned().map(Update::Box).collect();

        let html = session.html.get_or_init(|| page.html().into());
        if !self.html.replace(html.clone()).is_some_and(|sent| Arc::ptr_eq(&sent, html)) {
            updates.push(Update::Prose {
                html: html.clone(),
                title: page.title.clone(),
                headings: page.headings.clone(),
                sources: (0..=page.boxes.len()).map(|index| page.prose(index)).collect(),
            });
        }
        let diff = |theirs: &Arc<str>| {
            similar::TextDiff::from_lines(&**theirs, page.text())
                .unified_diff()
                .header("on disk", "here")
                .to_string()
        };
        updates.push(Update::Page(PageView {
            boxes,
            diagnostics: page.diagnostics.clone(),
            unsaved: *file.base != *page.text(),
            on_disk: file.disk != Disk::Missing,
            can_undo: !session.history.done.is_empty(),
            can_redo: !session.history.undone.is_empty(),
            conflict: file.conflict().map(diff),
            notice: match &file.disk {
                Disk::Unreadable(why) if session.notice.is_none() => {
                    Some(format!("The file has changed, and {why}."))
                }
                _ => session.notice.clone(),
            },
        }));
        self.revision = session.revision;
        updates
    }
}

impl Seen {
    fn catch_up(&mut self, slot: &Slot, budget: &mut usize) -> Option<Update> {
        if self.state.is_some_and(|(run, ..)| run != slot.run) {
            *self = Self::default();
        }
        let (from, Output { events: all, tail, live, progress }) = (self.events, &slot.output);
        let fits = |event: &&Arc<Event>| {
            std::mem::replace(budget, budget.saturating_sub(weight(event))) > 0
        };
        let mut events: Vec<_> = all[from..].iter().take_while(fits).cloned().collect();
        self.events += events.len();
        let complete = self.events == all.len();
        for (seen, latest) in self.replaced.iter_mut().zip([tail, progress]) {
            if complete && latest.as_ref().map(Arc::as_ptr) != seen.as_ref().map(Arc::as_ptr) {
                seen.clone_from(latest);
                events.extend(latest.clone());
            }
        }
        if let Some(&Event::Live { number, .. }) = live.as_deref()
            && complete
            && number != self.live
            && (self.unshown.len() < UNSHOWN || slot.status != Status::Running)
        {
            self.live = number;
            self.unshown.push(number);
            events.extend(live.clone());
        }
        // A run is not over for a reader who has yet to get all of it.
        let status =
            if complete || slot.status == Status::Queued { slot.status } else { Status::Running };
        let (id, run, stale) = (slot.id, slot.run, slot.run != 0 && slot.is_stale());
        let unchanged = self.state.replace((run, status, stale)) == Some((run, status, stale));
        (!unchanged || !events.is_empty()).then_some(Update::Run {
            id,
            run,
            status,
            stale,
            from,
            events,
        })
    }
}

fn weight(event: &Event) -> usize {
    match event {
        Event::Print { text } => 32 + text.len(),
        Event::Frame { panels, .. } => panels.iter().map(|panel| 64 + panel.data.len()).sum(),
        Event::Figure { .. } => BATCH_BYTES / 8,
        _ => 128,
    }
}

impl Session {
    pub fn output(&self, id: BoxId) -> Option<&Output> {
        self.boxes.slots.iter().find(|slot| slot.id == id).map(|slot| &slot.output)
    }
}
