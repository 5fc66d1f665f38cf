//! An agent, as a program or a script sees it.

use std::sync::Arc;

use orbium_kernels::agents::{Agent, Target};
use rhai::Array;

use super::super::lines::Place;
use super::super::rules::Vector;
use super::runner::Stage;
use super::task;
use crate::script::declare::{Api, Object, arg};
use crate::script::problem::{Failure, Outcome};

pub fn declare(api: &mut Api) {
    api.declare(
        "actor(id)",
        "In a program: the agent with an id, counted from 0, or whichever other is nearest at the time, of all or of a group. Like `me`, each is a target that moves.",
        |id: usize| Actor::Live(Target::Agent(id)),
    );
    api.declare("nearest(group)", "", |group: Option<String>| {
        Actor::Live(Target::Nearest(group.map(Into::into)))
    });
    let property = |read: fn(&Agent) -> f64| {
        move |actor: Actor| actor.read(|stage, id| read(&stage.arena.agents()[id]))
    };
    api.declare("actor.id", "Of `me`, of one of those, or of one of `world.agents`. `position` and `velocity` are `[x, y]`.", |actor: Actor| actor.read(|_, id| id));
    api.declare("actor.x", "", property(|agent| agent.position.x));
    api.declare("actor.y", "", property(|agent| agent.position.y));
    api.declare("actor.position", "", |actor: Actor| {
        actor.read(|stage, id| stage.arena.agents()[id].position.to_array())
    });
    api.declare("actor.velocity", "", |actor: Actor| {
        actor.read(|stage, id| stage.arena.agents()[id].velocity.to_array())
    });
    api.declare("actor.speed", "", property(|agent| agent.velocity.length()));
    api.declare("actor.phase", "Its innermost phase or `\"\"`, its group or `\"\"`, how often it has run into a wall, and whether its program has ended.", |actor: Actor| {
        actor.read(|stage, id| stage.phases[id].last().map_or(String::new(), ToString::to_string))
    });
    api.declare("actor.group", "", |actor: Actor| {
        actor.read(|stage, id| {
            stage.arena.agents()[id].group.as_deref().unwrap_or_default().to_owned()
        })
    });
    api.declare("actor.contacts", "", |actor: Actor| {
        actor.read(|stage, id| stage.arena.agents()[id].contacts)
    });
    api.declare("actor.done", "", |actor: Actor| actor.read(|stage, id| stage.finished[id]));
    api.declare("actor.distance_to(target)", "How far it is from a point or an agent, and whether that is within a distance. With no nearest agent it is infinite.", |actor: Actor, Aim(target)| {
        actor.distance(&target)
    });
    api.declare("actor.near(target, distance)", "", |actor: Actor, Aim(target), distance: f64| {
        orbium_kernels::Error::unless_within("distance", distance, 0.0, f64::INFINITY)?;
        actor.distance(&target).map(|apart| apart <= distance)
    });
    api.object::<Actor>();
}

#[derive(Clone)]
pub enum Actor {
    /// In the world whose program is running.
    Live(Target),
    Seen(Arc<Stage>, usize),
}

impl Actor {
    fn read<T>(&self, read: impl FnOnce(&Stage, usize) -> T) -> Outcome<T> {
        match self {
            Self::Seen(stage, id) => Ok(read(stage, *id)),
            Self::Live(target) => {
                let turn = task::turn()?;
                let stage = turn.stage.borrow();
                stage.arena.check(target)?;
                let id = stage
                    .arena
                    .identify(target, turn.agent)
                    .ok_or_else(|| Failure::new("there is no other such agent to be nearest"))?;
                Ok(read(&stage, id))
            }
        }
    }

    fn distance(&self, target: &Target) -> Outcome<f64> {
        self.read(|Stage { arena, .. }, id| {
            arena.check(target)?;
            Ok(arena.locate(target, id).map_or(f64::INFINITY, |there| {
                arena.way(arena.agents()[id].position, there).length()
            }))
        })?
    }
}

pub struct Aim(pub Target);

arg!(Aim, "a point or an agent", [Array, Vector, Actor], |value| Ok(Aim(
    match value.try_cast_result::<Actor>() {
        Ok(Actor::Live(target)) => target,
        Ok(Actor::Seen(stage, id)) => Target::Point(stage.arena.agents()[id].position),
        Err(point) => Target::Point(Place::take(point)?.0.truncate()),
    }
)));

impl Object for Actor {
    const NAME: &'static str = "Actor";

    fn describe(&self) -> String {
        let place = self.read(|stage, id| (id, stage.arena.agents()[id].position));
        place.map_or(Self::NAME.into(), |(id, at)| {
            format!("Actor({id} at {:.1}, {:.1})", at.x, at.y)
        })
    }
}
