//! Creatures of points and springs, and the habitats that authors write for them.

use std::sync::{Arc, OnceLock};

use orbium_kernels::Simulation;
use orbium_kernels::creatures::evolving::{self, Body, BodyGenes, Conditions, Creature};
use orbium_kernels::random::SplitMix;
use orbium_kernels::search::{Genes as _, Score};
use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::json::{self, Json};
use super::lines::{Place, Points};
use super::random::Seed;
use super::search::{Genes, Objective, Scored};
use super::{one_of, rules};
use crate::script::callback::Callback;
use crate::script::declare::{Api, Arg, Count, Object, Unused, options};
use crate::script::problem::{Failure, Outcome};

/// The fitness of a body that has exploded.
const EXPLODED: f64 = -1000.0;

options! {
    struct Surroundings {
        /// `|f|` is a rule for one foot. It reads `position`, `velocity`, `contact` (0 to 1: how firmly the foot wants to be down), the genes `free_drag`,
        /// `foot_drag`, `foot_stickiness` and `period`, and the foot's `mass`. It gives a map of `force`, `grip`, `anchor` and any memory,
        /// and can read each as it last gave it. By default there is no force.
        contact: FnPtr,
        /// `|f|` gives a map of more channels for each foot to remember, with their first values.
        memory: FnPtr,
        /// `|points|` gives the places that a body's feet start at, from those in its genome.
        place: FnPtr,
        /// Along y, which is up. 0 by default.
        gravity: f64,
        /// The most that a body's `torque`, times the sum of its joints' mean bends, may be. 4.5 by default.
        budget: f64,
        /// The most angular impulse that a joint gives in a step. 0.02 by default.
        impulse: f64,
        /// A body whose centre goes faster has exploded. 4 by default.
        max_speed: f64,
        /// The cycles before anything is measured. 1 by default.
        warmup: usize,
    }
}

options! {
    struct Shapes {
        /// The least and the most. `[4, 9]` by default.
        points: [usize; 2],
        /// The most, unless it takes more to join the points. 10 by default.
        edges: usize,
        /// The least share of the feet that never step, rounded down to whole feet. 0 by default.
        always_up: f64,
        /// The least share that do. 0.3 by default.
        cycling: f64,
    }
}

options! {
    struct Settings {
        /// By default empty space.
        habitat: Habitat,
    }
}

options! {
    struct Start {
        /// `#{ feet, edges, joints, genes }`, as `body_genome` makes them.
        body: Json,
        /// In place of `body`, a random one. 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

options! {
    struct Trial {
        /// How many are measured, after the warm-up. 5 by default.
        cycles: Count,
        /// `|creature|` scores it at the end, as for `objective`. By default `travel − 2.25 × stretch − 0.05 × effort`.
        fitness: FnPtr,
        ..settings: Settings
    }
}

options! {
    pub struct View {
        /// How wide the view is.
        span: f64,
        /// Round the upright, in degrees.
        yaw: f64,
        /// Above the horizon, in degrees.
        pitch: f64,
    }
}

impl View {
    pub fn parts(self) -> [Option<f64>; 3] {
        [self.span, self.yaw, self.pitch]
    }
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Evolving creatures",
        "Flat bodies of points and springs. Each point is a foot that steps on its own cycle, and joints bend to cyclic curves. A cycle is 120 steps, and y is up. \
         In a drawing a foot is blue while it is up and orange while it grips, a cross is its anchor, and the yellow line is the path of the centre.",
    );
    api.declare("habitat(options)", "A world for creatures.", habitat);
    api.declare(
        "body_genome(options)",
        "Bodies, for a search. Their shape, timing, curves and genes all vary.",
        |shapes: Shapes| shapes.genes().map(Genes::of),
    );
    api.declare(
        "locomotion(options)",
        "An objective for bodies. One that explodes scores −1000.",
        locomotion,
    );
    api.declare(
        "creature(options)",
        "A body at rest in a habitat.",
        |Start { body, seed, settings }| {
            one_of([("body", body.is_some()), ("seed", seed.is_some())])?;
            let random = || {
                Ok(Shapes::default()
                    .genes()?
                    .random(&mut SplitMix::new(seed.unwrap_or_default().0)))
            };
            settings.habitat()?.admit(body.map_or_else(random, |body| json::typed("body", &body))?)
        },
    );
    api.declare(
        "creature.set(options)",
        "The same body, at its start in another habitat. With no `habitat`, it stays as it is.",
        |creature: Creature, Settings { habitat }| match habitat {
            Some(habitat) => habitat.admit(creature.body().clone()),
            None => Ok(creature),
        },
    )
    .when_unused(Unused::Assign);
    api.declare(
        "creature.trial(cycles)",
        "The state after its warm-up and so many cycles.",
        |creature: Creature, Count(cycles)| creature.trial(cycles as u64),
    )
    .when_unused(Unused::Assign);
    api.declare("creature.displacement", "Since the warm-up: the `[x, y]` that its centre of mass has moved, and the length of that.", |creature: Creature| creature.displacement().to_array());
    api.declare("creature.travel", "", |creature: Creature| creature.displacement().length());
    api.declare(
        "creature.sustained(direction)",
        "The lesser of how far it went along a direction in the first half of that time, and in the second. Falling over once earns nothing.",
        |creature: Creature, Place(direction)| creature.sustained(direction.truncate()),
    );
    api.declare("creature.stretch", "Since the warm-up: the mean share by which an edge is off its length, and a joint's mean torque.", |creature: Creature| creature.stretch_and_effort()[0]);
    api.declare("creature.effort", "", |creature: Creature| creature.stretch_and_effort()[1]);
    api.declare(
        "creature.exploded",
        "Whether it has gone too fast or stretched too far, which stops it.",
        |creature: Creature| creature.exploded(),
    );
    api.declare(
        "creature.centre",
        "Where its centre of mass is, where its feet are, and its genome.",
        |creature: Creature| creature.centre().to_array(),
    );
    api.declare("creature.points()", "", |creature: Creature| {
        creature.points().iter().map(|point| point.to_array()).collect::<Vec<_>>()
    });
    api.declare("creature.body", "", |creature: Creature| {
        json::dynamic(&json::plain(creature.body()))
    });
    api.declare(
        "creature.lines(trail)",
        "The body, with its whole trail or that of so many steps. In the drawing, y is negated.",
        |creature: Creature, trail: Option<usize>| {
            creature.lines(trail.map_or(u64::MAX, |trail| trail as u64))
        },
    );
    api.declare("creature.follow(span)", "Those lines in a window that follows it, 8 wide by default, with marks a unit apart. It is its default picture.", |creature: Creature, span: Option<f64>| {
        creature.followed(span.unwrap_or(8.0))
    });
    api.declare("creature.score()", "Its gait: a row for each foot with a bar while that is down, a playhead, and a bow for each joint's push.", |creature: Creature| creature.score());
    api.declare("creature.scene(options)", "On a surface, in three dimensions, with a camera that follows it. It can be turned round while it plays.", |creature: Creature, View { span, yaw, pitch }| {
        creature.standing(yaw.unwrap_or(20.0), pitch.unwrap_or(25.0), span.unwrap_or(7.0))
    });
    api.object::<Habitat>();
    api.object::<Creature>();
}

#[derive(Clone)]
pub struct Habitat {
    physics: Arc<evolving::Habitat>,
    place: Option<Callback>,
}

impl Habitat {
    /// There is only one, since creatures are equal only in the very same habitat.
    fn empty() -> Outcome<Self> {
        static EMPTY: OnceLock<Arc<evolving::Habitat>> = OnceLock::new();
        let physics = match EMPTY.get() {
            Some(physics) => physics,
            None => {
                let made = evolving::Habitat::new(Conditions::default(), |_| Ok::<_, Failure>(()))?;
                EMPTY.get_or_init(|| Arc::new(made))
            }
        };
        Ok(Self { physics: physics.clone(), place: None })
    }

    fn admit(&self, body: Body) -> Outcome<Creature> {
        let place = |place: &Callback| {
            let points = body
                .feet
                .iter()
                .map(|foot| Dynamic::from_array(foot.at.map(Dynamic::from).into()))
                .collect();
            Outcome::Ok(
                Points::named("place", place.call([Dynamic::from_array(points)])?)?
                    .0
                    .iter()
                    .map(|point| [point.x, point.y])
                    .collect(),
            )
        };
        let places = self.place.as_ref().map(place).transpose()?;
        Ok(Creature::new(body, self.physics.clone(), places)?)
    }
}

impl Settings {
    fn habitat(self) -> Outcome<Habitat> {
        self.habitat.map_or_else(Habitat::empty, Ok)
    }
}

impl Shapes {
    fn genes(self) -> Outcome<BodyGenes> {
        let always_up = self.always_up.unwrap_or(0.0);
        Ok(BodyGenes::new(
            self.points.unwrap_or([4, 9]),
            self.edges.unwrap_or(10),
            always_up,
            self.cycling.unwrap_or((1.0 - always_up).min(0.3)),
        )?)
    }
}

fn habitat(context: &NativeCallContext, given: Surroundings) -> Outcome<Habitat> {
    let usual = Conditions::default();
    let conditions = Conditions {
        gravity: given.gravity.unwrap_or(usual.gravity),
        budget: given.budget.unwrap_or(usual.budget),
        impulse: given.impulse.unwrap_or(usual.impulse),
        max_speed: given.max_speed.unwrap_or(usual.max_speed),
        warmup: given.warmup.map_or(usual.warmup, |cycles| cycles as u64),
    };
    let channels = evolving::Habitat::CHANNELS.split_at(evolving::Habitat::GIVEN);
    let physics = evolving::Habitat::new(conditions, |model| {
        rules::record_contact(context, model, channels, given.memory, given.contact)
    })?;
    Ok(Habitat {
        physics: Arc::new(physics),
        place: given.place.map(|place| Callback::new(context, place)).transpose()?,
    })
}

fn locomotion(
    context: &NativeCallContext,
    Trial { cycles, fitness, settings }: Trial,
) -> Outcome<Objective> {
    let (habitat, fitness) =
        (settings.habitat()?, fitness.map(|fitness| Callback::new(context, fitness)).transpose()?);
    let run = move |body: &Json| {
        Ok(habitat
            .admit(json::typed("body", body)?)?
            .trial(cycles.map_or(5, |cycles| cycles.0 as u64))?)
    };
    Ok(Objective::of_runs(run, move |creature: Creature| {
        let (exploded, usual) = (creature.exploded(), creature.fitness());
        let score = Scored::by(fitness.as_ref(), creature, usual)?;
        // Its cases and behaviour keep their lengths.
        Ok(if exploded {
            Score { fitness: EXPLODED, cases: vec![EXPLODED; score.cases.len()], ..score }
        } else {
            score
        })
    }))
}

impl Object for Habitat {
    const NAME: &'static str = "Habitat";

    fn describe(&self) -> String {
        Self::NAME.into()
    }
}

impl Object for Creature {
    const NAME: &'static str = "Creature";

    fn describe(&self) -> String {
        let Body { feet, edges, joints, .. } = self.body();
        format!(
            "Creature({} feet, {} edges, {} joints, step {})",
            feet.len(),
            edges.len(),
            joints.len(),
            self.steps()
        )
    }
}
