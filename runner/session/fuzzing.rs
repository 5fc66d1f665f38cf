//! The way in for `tests/fuzz`: a session with no workers and no file.

use std::sync::Arc;

use super::view::Cursor;
use super::{Action, Draft, Session, Settings};
use crate::files::Folder;
use crate::script::Access;

const PAGE: &str = "One\n\n```rhai\n:::static a\n1\n```\n\nTwo\n\n:::static b\nimport \"a\" as a;\n:::\n\n{{ a.n }}\n";

/// Applies each message that is a command. The draft must always be the text that a reader is shown.
pub fn converse<'a>(messages: impl Iterator<Item = &'a str>) {
    let root = Folder::new(".".as_ref()).expect("there is a current folder");
    let access = Arc::new(Access { base: ".".into(), root });
    let (draft, mut cursor) = (Draft { base: PAGE.into(), text: PAGE.into() }, Cursor::default());
    let mut session =
        Session::new(draft, Settings { access, cores: 2, frames: None, films: false });
    for command in messages.filter_map(|message| serde_json::from_str(message).ok()) {
        session.apply(Action::Command(command));
        cursor.catch_up(&session);
        assert_eq!(session.page.boxes.len(), session.boxes.slots.len());
        assert_eq!(session.draft().as_ref().map_or(PAGE, |draft| &draft.text), session.page.text());
    }
}
