//! The pages that a server offers, and those that are open.
//!
//! A built-in example is a page whose file is not there yet. Saving it makes the file.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use crate::examples::{self, text as example};
use crate::files::{self, Folder};
use crate::gallery::{Card, Gallery};
use crate::session::headless::Headless;
use crate::session::{Drafts, OpenPage};
use crate::worker::Pool;

const MAX_LISTED: usize = 1000;
/// A page that takes longer to draw anything has no thumbnail.
const THUMBNAIL_PATIENCE: Duration = Duration::from_secs(20);

pub struct Library {
    pub root: Folder,
    /// Set when one file is served, not its folder.
    only: Option<String>,
    pool: Arc<Pool>,
    drafts: Drafts,
    open: Mutex<HashMap<PathBuf, Weak<OpenPage>>>,
    drawing: tokio::sync::Mutex<()>,
}

impl Library {
    pub fn new(path: &Path, pool: Arc<Pool>) -> io::Result<Self> {
        let real = path.canonicalize()?;
        let only = real
            .file_name()
            .filter(|_| !real.is_dir())
            .map(|name| name.to_string_lossy().into_owned());
        let root = Folder::new(if only.is_some() { files::parent(&real) } else { &real })?;
        let library = Self {
            root,
            only,
            pool,
            drafts: Drafts::new()?,
            open: Mutex::default(),
            drawing: Default::default(),
        };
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
            None => files::find(self.root.path(), &files::PAGE_EXTENSIONS)
                .take(MAX_LISTED + 1)
                .map(|path| self.root.relative(&path))
                .collect(),
        };
        // Copies of the examples keep their order.
        names.sort_by_key(|name| examples::NAMES.iter().position(|known| known == name));
        let truncated = names.len() > MAX_LISTED;
        names.truncate(MAX_LISTED);
        let own = names.iter().filter_map(|name| {
            Some(Card::new(name, files::read_text(&self.locate(name).ok()?), false))
        });
        let unshadowed =
            examples::NAMES.into_iter().filter(|name| !self.root.path().join(name).exists());
        let examples =
            unshadowed.filter_map(|name| Some(Card::new(name, Ok(example(name)?), true)));
        let folder = self.root.path().file_name().unwrap_or_default().to_string_lossy().into();
        Gallery {
            folder,
            cards: own.chain(examples).collect(),
            truncated,
            writable: self.only.is_none(),
        }
    }

    /// Runs a static box or two, unless the cache has them. Pages take turns, so that an open one keeps a core.
    pub async fn thumbnail(&self, name: &str) -> Option<Vec<u8>> {
        let (path, _turn) = (self.locate(name).ok()?, self.drawing.lock().await);
        let text = if path.exists() { files::read_text(&path).ok() } else { example(name) }?;
        let mut page = Headless::within(&self.root, &path, &text, 1, self.pool.clone());
        for index in page.page().pictured() {
            tokio::time::timeout(THUMBNAIL_PATIENCE, page.run(&[index], |_, _| (), drop))
                .await
                .ok()?;
            if let Some(picture) = crate::export::thumbnail(page.output(index)) {
                return Some(picture);
            }
        }
        None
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

    pub fn locate(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.root.resolve(Path::new(name))?;
        files::require_page(&path)?;
        if self.only.as_deref().is_some_and(|only| name != only && example(name).is_none()) {
            return Err(io::Error::other("only one page is being served"));
        }
        Ok(path)
    }
}
