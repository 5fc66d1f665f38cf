//! The page's file, and what happens to a draft when another editor changes it.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use similar::TextMerge;

#[derive(Debug, Clone, PartialEq)]
pub enum Disk {
    Text(Arc<str>),
    Missing,
    /// With the reason. Such a file is never written over.
    Unreadable(String),
}

impl From<std::io::Result<String>> for Disk {
    fn from(read: std::io::Result<String>) -> Self {
        match read {
            Ok(text) => Self::Text(text.into()),
            Err(error) if error.kind() == ErrorKind::NotFound => Self::Missing,
            Err(error) => Self::Unreadable(error.to_string()),
        }
    }
}

pub struct File {
    pub disk: Disk,
    /// The last version of the file that the page's text takes in.
    pub base: Arc<str>,
}

impl File {
    pub fn new(text: Arc<str>) -> Self {
        Self { disk: Disk::Text(text.clone()), base: text }
    }

    /// The file's text, if it could not be merged with the draft.
    pub fn conflict(&self) -> Option<&Arc<str>> {
        match &self.disk {
            Disk::Text(text) if *text != self.base => Some(text),
            _ => None,
        }
    }

    /// The text that the page should now have, if that is to change.
    pub fn changed(&mut self, disk: Disk, current: &str) -> Option<String> {
        self.disk = disk;
        let merged = merge(&self.base, current, self.conflict()?).ok()?;
        self.rebase();
        Some(merged)
    }

    pub fn rebase(&mut self) {
        if let Disk::Text(text) = &self.disk {
            self.base = text.clone();
        }
    }
}

/// Both sets of changes to `base`. Where they collide, the error holds both between markers.
pub fn merge(base: &str, mine: &str, theirs: &str) -> Result<String, String> {
    if theirs == base || theirs == mine {
        return Ok(mine.into());
    }
    if mine == base {
        return Ok(theirs.into());
    }
    let mut merged = TextMerge::from_lines(base, mine, theirs);
    let text = merged.labels("before", "typed here", "changed elsewhere").to_string();
    if merged.is_conflicted() { Err(text) } else { Ok(text) }
}

/// Puts `text` in a new file beside `path`, and gives its name.
pub fn keep_copy(path: &Path, text: &str) -> std::io::Result<String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut names = (1..).map(|number| format!("{stem}.conflict-{number}.md"));
    let name = names
        .find(|name| path.with_file_name(name).symlink_metadata().is_err())
        .expect("the numbers do not run out");
    crate::files::create(&path.with_file_name(&name), text.as_bytes()).map(|()| name)
}
