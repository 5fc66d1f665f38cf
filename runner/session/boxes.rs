//! The state of each box on a page, and which of them should run next.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use serde::Serialize;

use super::graph::{Graph, Node};
use super::{BoxId, Effect, RunId, Settings};
use crate::document::{Kind, Page};
use crate::events::{Event, Output, Value};
use crate::script::{Controls, Device, Job, Policy};
use crate::worker::{Request, Terms};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Idle,
    Queued,
    Running,
    Done,
    Stopped,
}

pub struct Slot {
    pub id: BoxId,
    pub status: Status,
    /// The run that the output is from, or 0.
    pub run: RunId,
    pub output: Output,
    /// The digest of each file that the run has read.
    pub reads: HashMap<String, Option<String>>,
    /// What readers have set. Running other code starts the inputs afresh.
    pub controls: Controls,
    kind: Kind,
    script: Arc<str>,
    /// The script that was last asked to run.
    ran: Option<Arc<str>>,
    /// Something that it imports has changed since then.
    outdated: bool,
    turn: Option<Turn>,
}

/// A place in the queue. It holds the page as it was, so that typing on does not change the run.
struct Turn {
    graph: Arc<Graph>,
    index: usize,
    /// The reader asked for this box, so it does not wait for a free core.
    urgent: bool,
    /// It is not to come from the cache.
    fresh: bool,
}

impl Slot {
    /// Its output is not that of its text as it now stands.
    pub fn is_stale(&self) -> bool {
        self.outdated || self.ran.as_ref() != Some(&self.script)
    }
}

pub struct Boxes {
    /// In the page's order.
    pub slots: Vec<Slot>,
    pub visible: HashSet<BoxId>,
    pub settings: Settings,
    graph: Arc<Graph>,
    running: HashMap<RunId, Running>,
    last_id: BoxId,
    last_run: RunId,
    killed: Vec<RunId>,
    /// Something has been queued, or has ended, since the last look at the queue.
    unsettled: bool,
}

struct Running {
    index: usize,
    /// It may run for ever, so nothing waits for it.
    endless: bool,
    quiet: bool,
}

impl Boxes {
    pub fn new(settings: Settings) -> Self {
        let (slots, visible, graph, running, killed) = Default::default();
        Self {
            slots,
            visible,
            settings,
            graph,
            running,
            last_id: 0,
            last_run: 0,
            killed,
            unsettled: false,
        }
    }

    /// Follows a new version of the page, and gives the boxes whose result it may change. If `ids`
    /// does not say which box is which, they are matched by script and then by name.
    pub fn adopt(&mut self, page: &Page, ids: Option<Vec<BoxId>>) -> HashSet<BoxId> {
        let graph = Arc::new(Graph::new(page));
        let ids = ids
            .filter(|ids| ids.len() == page.boxes.len())
            .map_or_else(|| self.matching(&graph), |ids| ids.into_iter().map(Some).collect());
        let importers = graph.importers(graph.differences(&self.graph));
        let mut old: HashMap<_, _> = self.slots.drain(..).map(|slot| (slot.id, slot)).collect();
        let mut changed = HashSet::new();
        for (index, id) in ids.into_iter().enumerate() {
            let (kind, script) = (page.boxes[index].kind, graph.nodes[index].script.clone());
            self.last_id += 1;
            let id = id.unwrap_or(self.last_id);
            let known = old.remove(&id);
            if importers.contains(&index)
                || known.as_ref().is_none_or(|slot| slot.script != script || slot.kind != kind)
            {
                changed.insert(id);
            }
            let (output, reads, controls) = Default::default();
            let blank = Slot {
                id,
                status: Status::Idle,
                run: 0,
                output,
                reads,
                controls,
                kind,
                script: script.clone(),
                ran: None,
                outdated: false,
                turn: None,
            };
            let mut slot = Slot { kind, script, ..known.unwrap_or(blank) };
            slot.outdated |= importers.contains(&index);
            self.running.entry(slot.run).and_modify(|running| running.index = index);
            self.slots.push(slot);
        }
        old.values().for_each(|gone| self.kill(gone.run));
        self.graph = graph;
        changed
    }

    /// Runs a box now, and then the static boxes that are out of date through importing it.
    pub fn run(&mut self, id: BoxId) {
        let Some(index) = self.slots.iter().position(|slot| slot.id == id) else { return };
        let importers = self.graph.importers([self.graph.nodes[index].name.as_str()]);
        let importers: HashSet<_> =
            importers.into_iter().map(|index| self.slots[index].id).collect();
        self.queue_static(|slot| importers.contains(&slot.id) && slot.is_stale());
        self.enqueue(index, true);
    }

    pub fn queue(&mut self, index: usize) {
        self.enqueue(index, false);
    }

    pub fn queue_static(&mut self, wanted: impl Fn(&Slot) -> bool) {
        for index in 0..self.slots.len() {
            if self.slots[index].kind == Kind::Static && wanted(&self.slots[index]) {
                self.queue(index);
            }
        }
    }

    pub fn afresh(&mut self, wanted: impl Fn(&Slot) -> bool) {
        self.slots
            .iter_mut()
            .filter(|slot| wanted(slot))
            .flat_map(|slot| &mut slot.turn)
            .for_each(|turn| turn.fresh = true);
    }

    pub fn stop(&mut self, wanted: impl Fn(&Slot) -> bool) {
        for index in 0..self.slots.len() {
            let slot = &mut self.slots[index];
            if wanted(slot) && matches!(slot.status, Status::Queued | Status::Running) {
                slot.outdated |= slot.turn.take().is_some();
                slot.status = Status::Stopped;
                self.kill(self.slots[index].run);
            }
        }
    }

    /// A loop that reads the input is told of it. Otherwise the box runs again, unless it was stopped.
    pub fn set(&mut self, id: BoxId, name: String, value: Value) -> Option<Effect> {
        let index = self.slots.iter().position(|slot| slot.id == id)?;
        let slot = &mut self.slots[index];
        let in_loop = matches!(slot.output.live.as_deref(), Some(Event::Live { reads, .. }) if reads.contains(&name));
        slot.controls.inputs.insert(name, value);
        match slot.status {
            Status::Running if in_loop => {
                return Some(Effect::Tell(slot.run, slot.controls.clone()));
            }
            Status::Running | Status::Done => {
                let inputs = slot.controls.inputs.clone();
                self.run(id);
                self.slots[index].controls.inputs = inputs;
            }
            Status::Idle | Status::Queued | Status::Stopped => {}
        }
        None
    }

    pub fn shown(&mut self, run: RunId, number: u64) -> Option<Effect> {
        let controls = &mut self.slots[self.running.get(&run)?.index].controls;
        (number > controls.taken).then(|| {
            controls.taken = number;
            Effect::Tell(run, controls.clone())
        })
    }

    pub fn data_changed(&mut self, path: &str, digest: Option<&str>) {
        let differs =
            |slot: &Slot| slot.reads.get(path).is_some_and(|read| read.as_deref() != digest);
        self.slots.iter_mut().for_each(|slot| slot.outdated |= differs(slot));
        self.queue_static(differs);
    }

    /// An event of a run that has been stopped or replaced is dropped.
    pub fn record(&mut self, run: RunId, event: Event) {
        let Some(running) = self.running.get(&run) else { return };
        let slot = &mut self.slots[running.index];
        match &event {
            Event::Read { path, digest } => {
                slot.reads.entry(path.clone()).or_insert_with(|| digest.clone());
            }
            Event::Done { .. } => {
                slot.status = Status::Done;
                self.running.remove(&run);
                self.unsettled = true;
            }
            _ => {}
        }
        slot.output.push(event);
    }

    pub fn is_busy(&self) -> bool {
        !self.running.is_empty()
    }

    /// Starts what can start: urgent boxes, then visible ones, then the rest in order.
    pub fn schedule(&mut self) -> Vec<Effect> {
        let mut effects: Vec<_> = self.killed.drain(..).map(Effect::Kill).collect();
        if !std::mem::take(&mut self.unsettled) {
            return effects;
        }
        let rank = |slot: &Slot| {
            Some((
                !slot.turn.as_ref()?.urgent,
                !self.visible.is_empty() && !self.visible.contains(&slot.id),
            ))
        };
        let mut waiting: Vec<_> = self
            .slots
            .iter()
            .enumerate()
            .filter_map(|(index, slot)| Some((rank(slot)?, index)))
            .collect();
        waiting.sort_unstable();
        let (cores, busy) = (self.settings.cores, self.running.len() + waiting.len());
        for (_, index) in waiting {
            let slot = &mut self.slots[index];
            let Some(turn) = &slot.turn else { continue };
            let (node, endless) = (
                &turn.graph.nodes[turn.index],
                slot.kind == Kind::Live && self.settings.frames.is_none(),
            );
            let finite = || self.running.values().filter(|running| !running.endless);
            let quiet = turn.graph.needs_quiet(turn.index);
            let room = if quiet {
                1
            } else if turn.urgent {
                usize::MAX
            } else {
                cores
            };
            if !endless && (finite().count() >= room || finite().any(|running| running.quiet)) {
                if turn.urgent { continue } else { break }
            }
            let threads = if quiet { cores } else { (cores / busy).max(1) };
            let policy = Policy {
                live: slot.kind == Kind::Live,
                usual: if endless { Device::Auto } else { Device::Cpu },
                ..Policy::default()
            };
            let terms = Terms { timed: !endless, fresh: turn.fresh };
            slot.controls.taken = 0;
            let job = Job {
                policy,
                frames: self.settings.frames,
                films: self.settings.films,
                script: node.script.clone(),
                boxes: turn.graph.imports(turn.index),
                access: self.settings.access.clone(),
            };
            self.last_run += 1;
            self.running.insert(self.last_run, Running { index, endless, quiet });
            (slot.status, slot.run, slot.output, slot.turn) =
                (Status::Running, self.last_run, Output::default(), None);
            effects.push(Effect::Start {
                run: slot.run,
                request: Request { job, threads, inputs: slot.controls.inputs.clone() },
                terms,
            });
        }
        effects
    }

    fn enqueue(&mut self, index: usize, urgent: bool) {
        self.kill(self.slots[index].run);
        let slot = &mut self.slots[index];
        if slot.ran.as_ref().is_some_and(|ran| *ran != slot.script) {
            slot.controls.inputs.clear();
        }
        (slot.status, slot.ran, slot.outdated) = (Status::Queued, Some(slot.script.clone()), false);
        slot.reads.clear();
        slot.turn = Some(Turn { graph: self.graph.clone(), index, urgent, fresh: false });
        self.unsettled = true;
    }

    fn kill(&mut self, run: RunId) {
        if self.running.remove(&run).is_some() {
            self.killed.push(run);
            self.unsettled = true;
        }
    }

    fn matching(&self, graph: &Graph) -> Vec<Option<BoxId>> {
        let (mut ids, mut taken) = (vec![None; graph.nodes.len()], HashSet::new());
        type Key = fn(&Node) -> (&str, &str);
        let keys: [Key; 3] =
            [|node| (&node.name, &node.script), |node| ("", &node.script), |node| (&node.name, "")];
        for key in keys {
            let mut free: HashMap<_, VecDeque<BoxId>> = HashMap::new();
            for (node, slot) in self
                .graph
                .nodes
                .iter()
                .zip(&self.slots)
                .filter(|(_, slot)| !taken.contains(&slot.id))
            {
                free.entry(key(node)).or_default().push_back(slot.id);
            }
            for (node, id) in graph.nodes.iter().zip(&mut ids).filter(|(_, id)| id.is_none()) {
                *id = free.get_mut(&key(node)).and_then(VecDeque::pop_front);
                taken.extend(*id);
            }
        }
        ids
    }
}
