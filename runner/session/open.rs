//! A session that readers are connected to, with its file, its draft and its workers.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;
use tokio::task::JoinSet;

use super::runs::Runs;
use super::watch::{SETTLE, Watch};
use super::{Action, Command, Disk, Draft, Drafts, Effect, Session, Settings, text};
use crate::events::Event;
use crate::files::{self, Folder};
use crate::script::Access;
use crate::worker::Pool;

pub struct OpenPage {
    /// Differs each time that a page is opened.
    pub id: String,
    /// Where the file is, or would be.
    pub path: PathBuf,
    access: Arc<Access>,
    drafts: Drafts,
    state: Mutex<State>,
    changed: watch::Sender<()>,
}

struct State {
    session: Session,
    runs: Runs,
    watch: Watch,
    /// Dropping these ends them.
    tasks: JoinSet<()>,
}

impl OpenPage {
    /// Opens a page and starts its static boxes. `example` stands in for a file that is not there.
    pub fn new(
        path: PathBuf,
        example: Option<&str>,
        root: &Folder,
        pool: Arc<Pool>,
        drafts: Drafts,
    ) -> io::Result<Arc<Self>> {
        let disk = Disk::from(files::read_text(&path));
        let unedited = |text: Arc<str>| Draft { base: text.clone(), text };
        let draft = match (&disk, drafts.load(&path)?, example) {
            (Disk::Unreadable(why), ..) => return Err(io::Error::other(why.clone())),
            (_, Some(draft), _) => draft,
            (Disk::Text(text), ..) => unedited(text.clone()),
            (_, _, Some(example)) => unedited(example.into()),
            _ => return Err(io::Error::new(io::ErrorKind::NotFound, "there is no such file")),
        };
        let access = Arc::new(Access { base: files::parent(&path).into(), root: root.clone() });
        let session = Session::new(
            draft,
            Settings { access: access.clone(), cores: pool.cores, frames: None, films: false },
        );
        let ((runs, mut actions), (watch, signal)) =
            (Runs::new(pool), Watch::new().map_err(io::Error::other)?);
        let state = Mutex::new(State { session, runs, watch, tasks: JoinSet::new() });
        let page = Arc::new(Self {
            id: format!("{:?}", std::time::SystemTime::now()),
            path,
            access,
            drafts,
            state,
            changed: watch::Sender::default(),
        });

        let (for_events, for_files) = (Arc::downgrade(&page), Arc::downgrade(&page));
        page.state().tasks.spawn(async move {
            while let Some((action, page)) =
                actions.recv().await.and_then(|action| Some((action, for_events.upgrade()?)))
            {
                page.apply(action);
            }
        });
        page.state().tasks.spawn(async move {
            loop {
                signal.settled().await;
                // An editor may have just emptied the file to write it, before word of that has come.
                let is_filled = |disk: &Disk| *disk != Disk::Text("".into());
                if for_files.upgrade().is_some_and(|page| !page.look_at_files(is_filled)) {
                    tokio::time::sleep(SETTLE).await;
                    for_files.upgrade().map(|page| page.look_at_files(|_| true));
                }
            }
        });
        page.apply(Action::Disk(disk));
        page.apply(Action::Open);
        page.look_at_files(|_| true);
        Ok(page)
    }

    pub fn command(&self, command: Command) {
        self.apply(Action::Command(command));
    }

    /// Wakes whenever the session may have changed.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    pub fn read<T>(&self, read: impl FnOnce(&Session) -> T) -> T {
        read(&self.state().session)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn apply(&self, action: Action) {
        let state = &mut *self.state();
        let read = if let Action::Event(_, Event::Read { path, .. }) = &action {
            Some(self.check_data(state, path))
        } else {
            None
        };
        self.settle(state, [action].into_iter().chain(read.into_iter().flatten()).collect());
    }

    /// Files are read under the lock, so that what is seen can never be older than our own save. It gives
    /// whether the page's file was believed.
    fn look_at_files(&self, believes: impl Fn(&Disk) -> bool) -> bool {
        let state = &mut *self.state();
        let paths: BTreeSet<_> =
            state.session.boxes.slots.iter().flat_map(|slot| slot.reads.keys().cloned()).collect();
        let mut actions: VecDeque<_> = self.watch(state, &self.path).into_iter().collect();
        let disk = self.read_file(&self.path).into();
        let is_believed = believes(&disk);
        actions.extend(is_believed.then_some(Action::Disk(disk)));
        actions.extend(paths.iter().flat_map(|path| self.check_data(state, path)));
        self.settle(state, actions);
        is_believed
    }

    fn settle(&self, state: &mut State, mut actions: VecDeque<Action>) {
        while let Some(action) = actions.pop_front() {
            for effect in state.session.apply(action) {
                actions.extend(
                    state.runs.perform(effect).into_iter().flat_map(|effect| self.perform(effect)),
                );
            }
        }
        self.changed.send_replace(());
    }

    fn perform(&self, effect: Effect) -> Vec<Action> {
        let (done, what) = match effect {
            Effect::Draft(draft) => (
                self.drafts.store(&self.path, draft).map(|()| Vec::new()),
                "The draft is not stored",
            ),
            Effect::Save { expected, text } => (self.save(&expected, text), "Not saved"),
            Effect::KeepCopy { text, keep_mine } => (
                text::keep_copy(&self.path, &text)
                    .map(|name| vec![Action::CopyKept { name, keep_mine }]),
                "The copy is not made",
            ),
            Effect::Start { .. } | Effect::Tell(..) | Effect::Kill(_) => {
                unreachable!("`Runs` takes these")
            }
        };
        done.unwrap_or_else(|error| vec![Action::Failed(format!("{what}: {error}."))])
    }

    fn save(&self, expected: &Disk, text: Arc<str>) -> io::Result<Vec<Action>> {
        let found = Disk::from(self.read_file(&self.path));
        if found != *expected {
            return Ok(vec![Action::Disk(found), Action::Command(Command::Save)]);
        }
        files::replace(&self.path, text.as_bytes()).map(|()| vec![Action::Saved(text)])
    }

    fn check_data(&self, state: &mut State, path: &str) -> Vec<Action> {
        let failed =
            self.access.resolve(path.as_ref()).ok().and_then(|real| self.watch(state, &real));
        let digest = self.access.digest(path);
        failed.into_iter().chain([Action::Data { path: path.into(), digest }]).collect()
    }

    fn watch(&self, state: &mut State, file: &Path) -> Option<Action> {
        let error = state.watch.add(file, self.access.root.path()).err()?;
        Some(Action::Failed(format!("Changes on disk will not be followed: {error}.")))
    }

    /// The path is resolved each time, since the file may have become a link.
    fn read_file(&self, path: &Path) -> io::Result<String> {
        files::read_text(&self.access.root.resolve(path)?)
    }
}
