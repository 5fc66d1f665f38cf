//! Carries out the effects that start and kill runs.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::{mpsc, watch};
use tokio::task::AbortHandle;

use super::{Action, Effect, RunId};
use crate::script::Controls;
use crate::worker::Pool;

/// Dropping it kills every run.
pub struct Runs {
    pool: Arc<Pool>,
    actions: mpsc::UnboundedSender<Action>,
    tasks: HashMap<RunId, (AbortHandle, watch::Sender<Controls>)>,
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
            Effect::Start { run, request, terms } => {
                let (pool, actions) = (self.pool.clone(), self.actions.clone());
                let sink = move |event| drop(actions.send(Action::Event(run, event)));
                let (tell, told) = watch::channel(Controls::default());
                let task = tokio::spawn(async move { pool.run(request, terms, told, sink).await });
                self.tasks.retain(|_, (task, _)| !task.is_finished());
                self.tasks.insert(run, (task.abort_handle(), tell));
            }
            Effect::Tell(run, controls) => {
                _ = self.tasks.get(&run).map(|(_, tell)| tell.send_replace(controls))
            }
            Effect::Kill(run) => _ = self.tasks.remove(&run).map(|(task, _)| task.abort()),
            other => return Some(other),
        }
        None
    }
}

impl Drop for Runs {
    fn drop(&mut self) {
        self.tasks.values().for_each(|(task, _)| task.abort());
    }
}
