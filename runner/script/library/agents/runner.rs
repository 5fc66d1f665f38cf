//! A world's coroutines. They cannot be copied, so a world whose runner has gone on without it gets a
//! new one, which replays it from the start.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use orbium_kernels::agents::{Arena, Point, Steering, Target};
use rhai::{Dynamic, EvalAltResult, Position};

use super::actor::Actor;
use super::task::{self, CALL_DEPTH, FUEL, RUNNERS, Task, Turn};
use crate::events::Fault;
use crate::script::callback::{Callback, isolated};
use crate::script::problem::{Failure, Outcome};
use crate::script::{explain, host, lints};

/// Enough for a run and its controls to be stepped in turn.
const RUNNERS_A_WORLD: usize = 4;

/// What a world starts as.
pub struct Setup {
    pub arena: Arena,
    pub programs: Vec<Option<Callback>>,
}

/// The walls from a tick on.
pub type Change = Arc<(u64, Vec<[Point; 2]>)>;

/// The tick at which an agent began a phase.
pub type Began = (u64, usize, Arc<str>);

#[derive(Clone)]
pub struct Stage {
    pub arena: Arena,
    /// The phases that each agent is in, innermost last.
    pub phases: Vec<Vec<Arc<str>>>,
    pub finished: Vec<bool>,
    /// Copies share one log, and each knows how much of it is its own.
    log: (Arc<Mutex<Vec<Began>>>, usize),
}

impl Stage {
    pub fn new(setup: &Setup) -> Self {
        let finished = setup.programs.iter().map(Option::is_none).collect();
        Self {
            arena: setup.arena.clone(),
            phases: vec![Vec::new(); setup.programs.len()],
            finished,
            log: Default::default(),
        }
    }

    pub fn begin(&mut self, agent: usize, phase: Arc<str>) {
        self.phases[agent].push(phase.clone());
        self.log.0.lock().unwrap_or_else(PoisonError::into_inner).push((
            self.arena.ticks(),
            agent,
            phase,
        ));
        self.log.1 += 1;
    }

    pub fn events(&self) -> Vec<Began> {
        self.log.0.lock().unwrap_or_else(PoisonError::into_inner)[..self.log.1].into()
    }
}

pub struct Runner {
    setup: Weak<Setup>,
    applied: Vec<Change>,
    stage: Rc<RefCell<Stage>>,
    tasks: Vec<Option<Task>>,
}

/// The stage at a tick.
pub fn reach(setup: &Arc<Setup>, changes: &[Change], tick: u64) -> Outcome<Stage> {
    let mut runners = RUNNERS.take();
    runners.retain(|runner| runner.setup.strong_count() > 0);
    let own: Vec<_> =
        (0..runners.len()).filter(|&at| runners[at].setup.as_ptr() == Arc::as_ptr(setup)).collect();
    let usable = own
        .iter()
        .copied()
        .filter(|&at| runners[at].leads_to(changes, tick))
        .max_by_key(|&at| runners[at].tick());
    let kept = usable.map(|at| runners.remove(at));
    if kept.is_none() && own.len() == RUNNERS_A_WORLD {
        runners.remove(own[0]);
    }
    let stepped = isolated(host::policy(), || {
        let mut runner = kept.map_or_else(|| Runner::new(setup), Ok)?;
        runner.run(setup, changes, tick).map(|()| runner)
    });
    let stage = stepped.map(|runner| runners.push_mut(runner).stage.borrow().clone());
    RUNNERS.set(runners);
    stage
}

impl Runner {
    fn new(setup: &Arc<Setup>) -> Outcome<Self> {
        let stage = Rc::new(RefCell::new(Stage::new(setup)));
        let start = |(agent, program): (usize, &Option<Callback>)| {
            let (turn, me) = (
                Turn { stage: stage.clone(), agent },
                Dynamic::from(Actor::Live(Target::Agent(agent))),
            );
            program
                .clone()
                .map(|program| Task::new(turn, move || program.call_shallow(me, CALL_DEPTH)))
                .transpose()
        };
        let tasks = setup.programs.iter().enumerate().map(start).collect::<Outcome<_>>()?;
        Ok(Self { setup: Arc::downgrade(setup), applied: Vec::new(), stage, tasks })
    }

    fn tick(&self) -> u64 {
        self.stage.borrow().arena.ticks()
    }

    fn leads_to(&self, changes: &[Change], tick: u64) -> bool {
        self.tick() <= tick
            && changes.iter().take_while(|change| change.0 < self.tick()).eq(&self.applied)
    }

    fn run(&mut self, setup: &Setup, changes: &[Change], end: u64) -> Outcome<()> {
        let rest = Steering::default();
        for tick in self.tick()..end {
            while let Some(change) =
                changes.get(self.applied.len()).filter(|change| change.0 == tick)
            {
                self.stage.borrow_mut().arena.set_walls(change.1.clone())?;
                self.applied.push(change.clone());
            }
            for (agent, slot) in self.tasks.iter_mut().enumerate() {
                let Some(task) = slot else { continue };
                task::refuel();
                task.poll(tick)
                    .map_err(|failure| blamed(agent, setup.programs[agent].as_ref(), failure))?;
                if task.wait.is_none() {
                    (*slot, self.stage.borrow_mut().finished[agent]) = (None, true);
                }
            }
            let orders: Vec<_> = self
                .tasks
                .iter()
                .map(|task| {
                    task.as_ref()
                        .and_then(|task| task.wait.as_ref())
                        .map_or(&rest, |wait| &wait.steering)
                })
                .collect();
            self.stage.borrow_mut().arena.tick(&orders);
        }
        Ok(())
    }
}

fn blamed(agent: usize, program: Option<&Callback>, failure: Failure) -> Failure {
    let failure = match failure {
        Failure::Script(error) if error.unwrap_inner().is_system_exception() => {
            let (message, hint) = match error.unwrap_inner() {
                EvalAltResult::ErrorStackOverflow(_) => (
                    format!("calls are nested past the limit of {CALL_DEPTH} in a program"),
                    "write the recursion as a loop",
                ),
                _ => (
                    format!("the program has gone {FUEL} operations without waiting"),
                    "each time round a loop must move or wait, as `wait(0.1)` does",
                ),
            };
            match program.and_then(|program| lints::endless_loop(program.closure())) {
                Some(at) => Fault { message, hint: Some(hint.into()), at }.into(),
                None => Failure::new(message).hint(hint.to_owned()),
            }
        }
        other => other,
    };
    explain::prefixed(&format!("agent {agent}"), failure.thrown(Position::NONE)).into()
}
