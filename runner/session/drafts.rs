//! Unsaved edits, kept outside the served folder so that they outlast the server.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Draft;
use crate::files;

const VERSION: u32 = 1;

#[derive(Clone)]
pub struct Drafts(PathBuf);

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// Only for whoever looks in the folder.
    page: String,
    base: Arc<str>,
    text: Arc<str>,
}

impl Drafts {
    pub fn new() -> io::Result<Self> {
        let usual = || dirs::data_local_dir().map(|data| data.join("orbium").join("drafts"));
        let folder = std::env::var_os("ORBIUM_DRAFTS").map(PathBuf::from).or_else(usual);
        folder.map(Self).ok_or_else(|| {
            io::Error::other("there is no folder for drafts; name one in ORBIUM_DRAFTS")
        })
    }

    /// A draft that cannot be understood is an error, so that it is never written over.
    pub fn load(&self, page: &Path) -> io::Result<Option<Draft>> {
        let path = self.path(page);
        let read = || match serde_json::from_slice(&fs::read(&path)?)? {
            Stored { version: VERSION, base, text, .. } => Ok(Some(Draft { base, text })),
            _ => Err(io::Error::other("a newer Orbium wrote it")),
        };
        read().or_else(|error| match error.kind() {
            ErrorKind::NotFound => Ok(None),
            _ => Err(io::Error::other(format!(
                "its draft, {}, cannot be read: {error}",
                path.display()
            ))),
        })
    }

    pub fn store(&self, page: &Path, draft: Option<Draft>) -> io::Result<()> {
        let Some(Draft { base, text }) = draft else {
            return fs::remove_file(self.path(page)).or_else(|error| {
                if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) }
            });
        };
        fs::create_dir_all(&self.0)?;
        // A temporary file is private to its owner, and stays so.
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(&serde_json::to_vec(&Stored {
            version: VERSION,
            page: page.display().to_string(),
            base,
            text,
        })?)?;
        Ok(file.persist(self.path(page)).map(drop)?)
    }

    /// Names a page without giving its path away.
    pub fn key(page: &Path) -> String {
        files::digest(&*page.to_string_lossy())
    }

    fn path(&self, page: &Path) -> PathBuf {
        self.0.join(Self::key(page)).with_extension("json")
    }
}
