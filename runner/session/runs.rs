//! Carries out the effects that start and kill runs.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::mpsc;
use tokio::task::AbortHandle;

use super::{Action, Effect, RunId};
use crate::worker::Pool;

/// Dropping it kills every run.
pub struct Runs {
    pool: Arc<Pool>,
    actions: mpsc::UnboundedSender<Action>,
    tasks: HashMap<RunId, AbortHandle>,
}

impl Runs {
    /// Events arrive as actions. The limits on a box's output are what bound the channel.
    pub fn new(pool: Arc<Pool>) -> (Self, mpsc::UnboundedReceiver<Action>) {
        let (actions, receiver) = mpsc::unbounded_channel();
        (Self { pool, actions, tasks: HashMap::new() }, receiver)
    }

    /// Gives back an effect of any other kind.
    pub fn perform(&mut self, effect: Effect) -> Option<Effect> {
        match effect {
            Effect::Start { run, request, timed } => {
                let (pool, actions) = (self.pool.clone(), self.actions.clone());
                let sink = move |event| drop(actions.send(Action::Event(run, event)));
                self.tasks.retain(|_, task| !task.is_finished());
                self.tasks.insert(
                    run,
                    tokio::spawn(async move { pool.run(request, timed, sink).await })
                        .abort_handle(),
                );
            }
            Effect::Kill(run) => self.tasks.remove(&run).iter().for_each(AbortHandle::abort),
            other => return Some(other),
        }
        None
    }
}

impl Drop for Runs {
    fn drop(&mut self) {
        self.tasks.values().for_each(AbortHandle::abort);
    }
}
