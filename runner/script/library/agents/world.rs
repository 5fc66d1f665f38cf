//! A world of agents, as a value.

use std::sync::Arc;

use orbium_kernels::Size;
use orbium_kernels::agents::{Agent, Arena, OnWall, Point, TICKS_A_SECOND};
use orbium_kernels::draw::{Picture, byte};
use orbium_kernels::geometry::{Lines, Polyline, Style};
use rhai::{FnPtr, NativeCallContext};

use super::super::fields::sides;
use super::super::lines::{Place, Points};
use super::super::random::Seed;
use super::super::record;
use super::super::rules::Color;
use super::super::simulation::Stepped;
use super::actor::Actor;
use super::runner::{self, Change, Setup, Stage};
use crate::events;
use crate::script::callback::Callback;
use crate::script::declare::{
    Api, Arg, Finite, Mismatch, Object, OptionDoc, Unused, choose, options,
};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Mark {
        /// Its middle.
        at: Place,
        /// 6 by default.
        radius: Finite,
    }
}

options! {
    struct Settings {
        /// Lines, each an array of points. They have no thickness.
        walls: Vec<Points>,
        /// Walls whose ends are joined. To `set` either of the two is to replace both.
        polygons: Vec<Points>,
        /// Green rings to draw, each `#{ at, radius }`.
        marks: Vec<Mark>,
    }
}

options! {
    struct Start {
        /// Each is a map of the options of `agent`.
        agents: Vec<Newcomer>,
        /// 200 by default.
        size: Size,
        /// Joins opposite edges. Otherwise an agent slides along them.
        wrap: bool,
        /// Of wandering. 1 by default.
        seed: Seed,
        /// The seconds of each agent's path that are drawn. 2 by default, or 0 for over 200 agents.
        trail: f64,
        ..settings: Settings
    }
}

options! {
    struct Newcomer {
        /// `|me|` is its program, in the order that things happen. When that ends, it comes to rest.
        program: FnPtr,
        /// Where it starts. By default in the middle.
        at: Place,
        /// In units a second. By default at rest.
        velocity: Place,
        /// 40 by default.
        max_speed: f64,
        /// 1.5 by default.
        radius: f64,
        /// The share of the way to the velocity that it wants that it goes in a tick. 0.2 by default.
        response: f64,
        /// `"slide"` (the default), `"bounce"` or `"stop"`.
        on_wall: String,
        /// The share of its speed into a wall that a bounce keeps. 0.9 by default.
        restitution: f64,
        /// A name for `nearest` to look for.
        group: String,
        /// By default each has its own.
        color: Color,
    }
}

const EVENT: [&str; 4] = ["tick", "time", "agent", "phase"];

pub fn declare(api: &mut Api) {
    api.topic(
        "Agents",
        "Each agent runs its own program, on a clock of 60 steps a second. All read the world as it was at the start of the step, and then all move. \
         A program has its own copy of what it captures, as in `par_map`, and produces no output. A box holds at most 30,000 programs and branches.",
    );
    api.declare("agent_world(options)", "A world at step 0.", start);
    api.declare(
        "agent(options)",
        "Checks one agent's options, and gives them back for `agents`.",
        |options: Checked| options.0,
    );
    api.declare(
        "world.set(options)",
        "The same world and age, with these changes.",
        |world: World, settings: Settings| world.with(settings),
    )
    .when_unused(Unused::Assign);
    api.declare(
        "world.agents",
        "Each agent as it now is, and how many seconds have passed.",
        |world: World| {
            (0..world.stage.finished.len())
                .map(|id| Actor::Seen(world.stage.clone(), id))
                .collect::<Vec<_>>()
        },
    );
    api.declare("world.time", "", |world: World| world.age() as f64 / TICKS_A_SECOND);
    api.declare(
        "world.count",
        "How many agents it has, and its `[width, height]`.",
        |world: World| world.stage.arena.agents().len(),
    );
    api.declare("world.size", "", |world: World| sides(world.stage.arena.size()));
    api.declare(
        "world.events",
        "`#{ tick, time, agent, phase }` for each phase that has begun.",
        |world: World| {
            let event = |(tick, agent, phase): runner::Began| {
                record(
                    EVENT,
                    [
                        (tick as i64).into(),
                        (tick as f64 / TICKS_A_SECOND).into(),
                        (agent as i64).into(),
                        (*phase).into(),
                    ],
                )
            };
            world.stage.events().into_iter().map(event).collect::<Vec<_>>()
        },
    )
    .with_keys(&EVENT);
    api.declare("world.signature", "16 hex digits that stand for every agent's exact place, velocity, contacts and phase. They are the same in any process.", |world: World| world.signature());
    api.declare(
        "world.lines()",
        "Its picture: the marks, the walls, and the agents with their trails.",
        |world: World| world.lines(),
    );
    api.object::<World>();
}

/// A map that is good as an agent's options.
struct Checked(rhai::Map);

impl Arg for Checked {
    fn expects() -> String {
        Newcomer::expects()
    }

    fn types() -> Vec<std::any::TypeId> {
        Newcomer::types()
    }

    fn take(value: rhai::Dynamic) -> Result<Self, Mismatch> {
        Newcomer::take(value.clone()).map(|_| Self(value.cast()))
    }

    fn options() -> Vec<OptionDoc> {
        Newcomer::options()
    }
}

#[derive(Clone)]
pub struct World {
    setup: Arc<Setup>,
    changes: Arc<[Change]>,
    marks: Lines,
    stage: Arc<Stage>,
}

impl World {
    fn with(mut self, Settings { walls, polygons, marks }: Settings) -> Outcome<Self> {
        if walls.is_some() || polygons.is_some() {
            let segments = |(lines, closed): (Option<Vec<Points>>, bool)| {
                let line = move |Points(points)| Polyline {
                    closed,
                    ..Polyline::open(points.into_iter().map(Into::into).collect(), Style::default())
                };
                lines.into_iter().flatten().map(line).flat_map(|line| {
                    line.marks().map(|ends| ends.map(|end| end.truncate())).collect::<Vec<_>>()
                })
            };
            let segments: Vec<_> =
                [(walls, false), (polygons, true)].into_iter().flat_map(segments).collect();
            if segments != self.stage.arena.walls().segments() {
                Arc::make_mut(&mut self.stage).arena.set_walls(segments.clone())?;
                self.changes = self
                    .changes
                    .iter()
                    .cloned()
                    .chain([Arc::new((self.age(), segments))])
                    .collect();
            }
        }
        let ring = |Mark { at, radius }| {
            let (at, radius) = (
                at.ok_or_else(|| Failure::about("marks", "must each have an `at`"))?.0,
                radius.map_or(6.0, |radius| radius.0),
            );
            let points = (0..32)
                .map(|part| libm::sincos(f64::from(part) * std::f64::consts::TAU / 32.0))
                .map(|(sin, cos)| [at.x + radius * cos, at.y + radius * sin, 0.0]);
            Ok(Polyline {
                points: points.collect(),
                closed: true,
                style: Style { color: [110, 220, 140], ..Style::default() },
            })
        };
        let marks = marks
            .map(|marks| {
                Outcome::Ok(Lines::new(marks.into_iter().map(ring).collect::<Outcome<_>>()?)?)
            })
            .transpose()?;
        Ok(Self { marks: marks.unwrap_or(self.marks), ..self })
    }

    fn lines(&self) -> Outcome<Lines> {
        Ok(self.marks.and(&self.stage.arena.lines()?))
    }

    fn signature(&self) -> String {
        let (mut hasher, Stage { arena, phases, finished, .. }) =
            (blake3::Hasher::new(), &*self.stage);
        for ((agent, phases), &finished) in arena.agents().iter().zip(phases).zip(finished) {
            let bits = [agent.position.x, agent.position.y, agent.velocity.x, agent.velocity.y]
                .map(f64::to_bits);
            hasher.update(
                [&bits[..], &[agent.contacts, finished.into(), phases.len() as u64]]
                    .concat()
                    .iter()
                    .map(|word| word.to_le_bytes())
                    .collect::<Vec<_>>()
                    .as_flattened(),
            );
            phases.iter().for_each(|phase| _ = hasher.update(phase.as_bytes()).update(&[255]));
        }
        events::digest(hasher.finalize())
    }
}

impl Stepped for World {
    fn later(&self, count: u64) -> Outcome<Self> {
        let stage = if count == 0 {
            self.stage.clone()
        } else {
            Arc::new(runner::reach(&self.setup, &self.changes, self.age() + count)?)
        };
        Ok(Self { stage, ..self.clone() })
    }

    fn age(&self) -> u64 {
        self.stage.arena.ticks()
    }

    fn equals(&self, other: &Self) -> Outcome<bool> {
        let parts =
            |world: &Self| (world.signature(), world.stage.arena.walls().segments().to_vec());
        Ok(parts(self) == parts(other))
    }

    fn look(&self) -> Outcome<Picture> {
        Ok(self.lines()?.picture()?)
    }
}

fn start(
    context: &NativeCallContext,
    Start { agents, size, wrap, seed, trail, settings }: Start,
) -> Outcome<World> {
    let size = size.map_or(Size::square(200), Ok)?;
    let admit = |newcomer: Newcomer| {
        newcomer.admit(context, Point::new(size.width() as f64, size.height() as f64) / 2.0)
    };
    let (agents, programs): (Vec<_>, _) =
        agents.into_iter().flatten().map(admit).collect::<Outcome<_>>()?;
    let trail = trail.unwrap_or(if agents.len() <= 200 { 2.0 } else { 0.0 });
    let setup = Setup {
        arena: Arena::new(size, wrap.unwrap_or(false), seed.unwrap_or_default().0, agents, trail)?,
        programs,
    };
    World {
        stage: Arc::new(Stage::new(&setup)),
        setup: Arc::new(setup),
        changes: [].into(),
        marks: Lines::default(),
    }
    .with(settings)
}

impl Newcomer {
    fn admit(
        self,
        context: &NativeCallContext,
        middle: Point,
    ) -> Outcome<(Agent, Option<Callback>)> {
        let mut agent = Agent::at(self.at.map_or(middle, |at| at.0.truncate()));
        let responses = [
            ("slide", OnWall::Slide),
            ("bounce", OnWall::Bounce(self.restitution.unwrap_or(0.9))),
            ("stop", OnWall::Stop),
        ];
        agent.on_wall =
            self.on_wall.map_or(Ok(agent.on_wall), |name| choose("on_wall", &name, responses))?;
        if self.restitution.is_some() && !matches!(agent.on_wall, OnWall::Bounce(_)) {
            return Err(Failure::about(
                "restitution",
                "means nothing unless `on_wall` is \"bounce\"",
            ));
        }
        agent.velocity = self.velocity.map_or(agent.velocity, |velocity| velocity.0.truncate());
        agent.max_speed = self.max_speed.unwrap_or(agent.max_speed);
        agent.radius = self.radius.unwrap_or(agent.radius);
        agent.response = self.response.unwrap_or(agent.response);
        agent.group = self.group.map(Into::into);
        agent.color =
            self.color.map(|color| color.plain("color")).transpose()?.map(|color| color.map(byte));
        Ok((agent, self.program.map(|program| Callback::new(context, program)).transpose()?))
    }
}

impl Object for World {
    const NAME: &'static str = "World";

    fn describe(&self) -> String {
        format!("World({} agents, step {})", self.stage.finished.len(), self.age())
    }
}
