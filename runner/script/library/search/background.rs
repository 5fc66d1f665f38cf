//! A search that runs on behind a live loop.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::super::simulation::Stepped;
use super::Search;
use crate::script::declare::{Api, Object};
use crate::script::problem::{Failure, Outcome};
use crate::script::{STACK_BYTES, host};

pub fn declare(api: &mut Api) {
    api.declare(
        "background(search)",
        "In a live box: runs a search on other threads, for as long as the box holds the result. Headless, it takes a generation for each frame.",
        background,
    );
    api.declare(
        "background.latest()",
        "The search as far as it has got, which is at least one generation.",
        latest,
    );
    api.object::<Background>();
}

#[derive(Clone)]
struct Background(Arc<Mutex<State>>);

struct State {
    search: Search,
    /// Headless: the frame that it has been stepped for.
    frame: Option<u64>,
    failure: Option<Failure>,
}

fn background(search: Search) -> Outcome<Background> {
    if !host::policy().live || host::is_muted() {
        let hint = "start the box with `:::live`, or write `search.finish()`";
        return Err(
            Failure::new("`background` is only for a live box's own code").hint(hint.to_owned())
        );
    }
    let frame = host::with(|host| host.job.frames.map(|_| host.live.frames))?;
    let state = Arc::new(Mutex::new(State { search: search.later(1)?, frame, failure: None }));
    if frame.is_none() {
        // A pool of its own, or the loop would pick up an evaluation while it waited for its own work.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(rayon::current_num_threads())
            .stack_size(STACK_BYTES)
            .build();
        let shared = Arc::downgrade(&state);
        pool.map_err(|error| {
            Failure::new(format!("the search's threads cannot be started: {error}"))
        })?
        .spawn(move || while advance(&shared).is_some() {});
    }
    Ok(Background(state))
}

/// It holds no claim on the state while it works, so that it ends with the box.
fn advance(shared: &Weak<Mutex<State>>) -> Option<()> {
    let search = lock(&*shared.upgrade()?).search.clone();
    let next = Some(search).filter(|search| !search.is_done())?.later(1);
    let state = shared.upgrade()?;
    next.map(|next| lock(&state).search = next)
        .map_err(|failure| lock(&state).failure = Some(failure))
        .ok()
}

fn latest(Background(state): Background) -> Outcome<Search> {
    let (now, mut state) = (host::with(|host| host.live.frames)?, lock(&state));
    if let Some(frame) = state.frame {
        (state.search, state.frame) = (state.search.later(now - frame)?, Some(now));
    }
    state.failure.take().map_or(Ok(state.search.clone()), Err)
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Object for Background {
    const NAME: &'static str = "Background";

    fn describe(&self) -> String {
        Self::NAME.into()
    }
}
