//! Changes to a page's prose and to the order of its boxes, and taking those back.

use std::sync::Arc;

use serde::Deserialize;

use super::text::merge;
use super::{BoxId, Session};

/// About how much text is kept for undoing.
const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    /// The reader changed `base` into `text`, in the prose before a box or at the end.
    Prose {
        before: Option<BoxId>,
        base: String,
        text: String,
    },
    /// After a box, or at the end.
    Insert {
        after: Option<BoxId>,
        code: String,
    },
    Move {
        id: BoxId,
        up: bool,
    },
    Rename {
        id: BoxId,
        name: String,
    },
    Delete {
        id: BoxId,
    },
    Undo,
    Redo,
}

/// The text before and after each change, latest last.
#[derive(Default)]
pub struct History {
    pub done: Vec<[Arc<str>; 2]>,
    pub undone: Vec<[Arc<str>; 2]>,
}

impl Session {
    pub(super) fn change(&mut self, change: Change) {
        let (page, place) =
            (&self.page, |id| self.boxes.slots.iter().position(|slot| slot.id == id));
        let text = match change {
            Change::Prose { before, base, text } => Ok(Some(self.merged_prose(
                before.map_or(Some(page.boxes.len()), place),
                &base,
                &text,
            ))),
            Change::Insert { after, code } => {
                Ok(Some(page.with_new_box(after.and_then(place), &code)))
            }
            Change::Move { id, up } => {
                Ok(place(id).and_then(|index| page.with_box_moved(index, up)))
            }
            Change::Rename { id, name } => {
                place(id).map(|index| page.with_box_named(index, name.trim())).transpose()
            }
            Change::Delete { id } => Ok(place(id).map(|index| page.without_box(index))),
            Change::Undo | Change::Redo => return self.travel(change == Change::Undo),
        };
        self.notice = text.as_ref().err().map(|why| format!("Not renamed: {why}."));
        text.ok().flatten().into_iter().for_each(|text| self.replace_undoably(&text));
    }

    pub(super) fn replace_undoably(&mut self, text: &str) {
        if text != self.page.text() {
            let History { done, undone } = &mut self.history;
            done.drain(..done.len().saturating_sub(MAX_BYTES / (2 * text.len() + 1000)));
            done.push([self.page.text().into(), text.into()]);
            undone.clear();
            self.replace(text);
        }
    }

    /// What was typed is never dropped. If its place has gone, it goes at the end.
    fn merged_prose(&self, index: Option<usize>, base: &str, text: &str) -> String {
        let (page, last) = (&self.page, self.page.boxes.len());
        let unmoved = index
            .into_iter()
            .chain((0..=last).filter(|_| !base.is_empty()))
            .find(|&index| page.prose(index) == base);
        match unmoved.or(index) {
            Some(index) => {
                let [base, mine, theirs] =
                    [base, text, &page.prose(index)].map(|text| format!("{text}\n"));
                page.with_prose(index, &merge(&base, &mine, &theirs).unwrap_or_else(|both| both))
            }
            None => page.with_prose(last, &format!("{}\n\n{text}", page.prose(last))),
        }
    }

    /// Whatever has been typed since is kept.
    fn travel(&mut self, back: bool) {
        let History { done, undone } = &mut self.history;
        let (from, to) = if back { (done, undone) } else { (undone, done) };
        let Some([before, after]) = from.pop() else { return };
        match merge(&after, &before, self.page.text()) {
            Ok(text) => {
                to.push([self.page.text().into(), text.as_str().into()]);
                self.notice = None;
                self.replace(&text);
            }
            Err(_) => {
                self.notice =
                    Some("That change stays, because the same lines have been edited since.".into())
            }
        }
    }
}
