//! The pages that a server offers, and those that are open.
//!
//! A built-in example is a page whose file is not there yet. Saving it makes the file.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde::Serialize;

use crate::document::Page;
use crate::files::{self, Folder};
use crate::session::{Drafts, OpenPage};
use crate::worker::Pool;

const EXTENSIONS: [&str; 2] = ["md", "markdown"];
const MAX_LISTED: usize = 1000;
const SUMMARY_CHARS: usize = 280;

#[derive(rust_embed::Embed)]
#[folder = "documents"]
struct Examples;

pub struct Library {
    pub root: Folder,
    /// Set when one file is served, not its folder.
    only: Option<String>,
    pool: Arc<Pool>,
    drafts: Drafts,
    open: Mutex<HashMap<PathBuf, Weak<OpenPage>>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gallery {
    folder: String,
    cards: Vec<Card>,
    /// The folder has more pages than are listed.
    truncated: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Card {
    path: String,
    title: Option<String>,
    summary: Option<String>,
    boxes: usize,
    built_in: bool,
    /// Why it cannot be opened.
    problem: Option<String>,
}

impl Library {
    pub fn new(path: &Path, pool: Arc<Pool>) -> io::Result<Self> {
        let real = path.canonicalize()?;
        let only = real
            .file_name()
            .filter(|_| !real.is_dir())
            .map(|name| name.to_string_lossy().into_owned());
        let root = Folder::new(if only.is_some() { files::parent(&real) } else { &real })?;
        let library = Self { root, only, pool, drafts: Drafts::new()?, open: Mutex::default() };
        if let Some(name) = &library.only {
            files::read_text(&library.locate(name)?)?;
        }
        Ok(library)
    }

    pub fn only_page(&self) -> Option<&str> {
        self.only.as_deref()
    }

    pub fn gallery(&self) -> Gallery {
        let mut names: Vec<_> = match &self.only {
            Some(name) => vec![name.clone()],
            None => files::find(self.root.path(), &EXTENSIONS)
                .take(MAX_LISTED + 1)
                .map(|path| self.root.relative(&path))
                .collect(),
        };
        let truncated = names.len() > MAX_LISTED;
        names.truncate(MAX_LISTED);
        let own = names.iter().filter_map(|name| {
            Some(Card::new(name, files::read_text(&self.locate(name).ok()?), false))
        });
        let unshadowed = Examples::iter().filter(|name| !self.root.path().join(&**name).exists());
        let examples =
            unshadowed.filter_map(|name| Some(Card::new(&name, Ok(example(&name)?), true)));
        let folder = self.root.path().file_name().unwrap_or_default().to_string_lossy().into();
        Gallery { folder, cards: own.chain(examples).collect(), truncated }
    }

    /// The page's session, which lasts for as long as anyone holds it.
    pub fn open(&self, name: &str) -> io::Result<Arc<OpenPage>> {
        let path = self.locate(name)?;
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(page) = open.get(&path).and_then(Weak::upgrade) {
            return Ok(page);
        }
        let page = OpenPage::new(
            path.clone(),
            example(name).as_deref(),
            &self.root,
            self.pool.clone(),
            self.drafts.clone(),
        )?;
        open.retain(|_, page| page.strong_count() > 0);
        open.insert(path, Arc::downgrade(&page));
        Ok(page)
    }

    fn locate(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.root.resolve(Path::new(name))?;
        let offered = match &self.only {
            Some(only) => name == only || example(name).is_some(),
            None => true,
        };
        match (files::has_extension(&path, &EXTENSIONS), offered) {
            (true, true) => Ok(path),
            (false, _) => Err(io::Error::other("a page's name must end in .md")),
            (_, false) => Err(io::Error::other("only one page is being served")),
        }
    }
}

fn example(name: &str) -> Option<String> {
    String::from_utf8(Examples::get(name).filter(|_| name.ends_with(".md"))?.data.into()).ok()
}

impl Card {
    fn new(path: &str, text: io::Result<String>, built_in: bool) -> Self {
        let page = Page::parse(text.as_deref().unwrap_or_default());
        let summary = page.summary.map(|summary| match summary.char_indices().nth(SUMMARY_CHARS) {
            Some((cut, _)) => format!("{}…", &summary[..cut]),
            None => summary,
        });
        Self {
            path: path.into(),
            title: page.title,
            summary,
            boxes: page.boxes.len(),
            built_in,
            problem: text.err().map(|error| error.to_string()),
        }
    }
}
