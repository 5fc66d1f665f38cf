//! Carries out the effects that start and kill runs.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::{mpsc, watch};
use tokio::task::{AbortHandle, JoinSet};

use super::{Action, Effect, RunId};
use crate::script::Controls;
use crate::worker::Pool;

/// Dropping it kills every run.
pub struct Runs {
    pool: Arc<Pool>,
    actions: mpsc::UnboundedSender<Action>,
    tasks: JoinSet<()>,
    handles: HashMap<RunId, (AbortHandle, watch::Sender<Controls>)>,
}

impl Runs {
    /// Events arrive as actions. The limits on a box's output are what bound the channel.
    pub fn new(pool: Arc<Pool>) -> (Self, mpsc::UnboundedReceiver<Action>) {
        let (actions, receiver) = mpsc::unbounded_channel();
        (Self { pool, actions, tasks: JoinSet::new(), handles: HashMap::new() }, receiver)
    }

    /// Gives back an effect of any other kind.
    pub fn perform(&mut self, effect: Effect) -> Option<Effect> {
        match effect {
            Effect::Start { run, request, terms } => {
                let (pool, actions) = (self.pool.clone(), self.actions.clone());
                let sink = move |event| drop(actions.send(Action::Event(run, event)));
                let (tell, told) = watch::channel(Controls::default());
                while self.tasks.try_join_next().is_some() {}
                self.handles.retain(|_, (task, _)| !task.is_finished());
                let task =
                    self.tasks.spawn(async move { pool.run(request, terms, told, sink).await });
                self.handles.insert(run, (task, tell));
            }
            Effect::Tell(run, controls) => {
                _ = self.handles.get(&run).map(|(_, tell)| tell.send_replace(controls))
            }
            Effect::Kill(run) => _ = self.handles.remove(&run).map(|(task, _)| task.abort()),
            other => return Some(other),
        }
        None
    }

    /// Waits for every run to end, and to be written to the cache.
    pub async fn finish(mut self) {
        while self.tasks.join_next().await.is_some() {}
    }
}
