//! Creatures that grow.

use orbium_kernels::creatures::growing::{
    Genome, GrowthGenes, Obstacle, Organism, Part, Refusal, STEPS_A_SECOND, Setting,
};
use orbium_kernels::{Error, Simulation};
use rhai::{Dynamic, FnPtr, Map, NativeCallContext};

use super::creatures::View;
use super::json::{self, Json};
use super::lines::Place;
use super::search::{Genes, Objective, Scored};
use super::{one_of, record};
use crate::script::callback::Callback;
use crate::script::declare::{Api, Object, Unused, options};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Settings {
        /// Without them, joints only hold their places. They are on by default, once growth has ended.
        motors: bool,
        /// From straight above. A tenth of it reaches into shade. 1 by default.
        light: f64,
    }
}

options! {
    struct Ground {
        /// Fixed boxes that cast shade, each as `[middle, sides]`.
        roofs: Vec<[Place; 2]>,
        /// The most parts that there may be, up to 2000. A rule that would pass it is refused. 256 by default.
        limit: usize,
        ..settings: Settings
    }
}

options! {
    struct Start {
        /// A map or JSON text, as in [the format](creatures.md#a-growth-genome).
        genome: Json,
        /// In place of `genome`, a JSON file.
        file: String,
        ..ground: Ground
    }
}

options! {
    struct Trial {
        /// How long it is watched once it has grown. 4 by default.
        seconds: f64,
        /// `|organism|` scores it at the end, as for `objective`. By default its `travel`.
        fitness: FnPtr,
        ..ground: Ground
    }
}

const PART: [&str; 10] = [
    "id",
    "role",
    "generation",
    "creature",
    "parent",
    "size",
    "position",
    "material",
    "lit",
    "phase",
];
const REFUSAL: [&str; 6] = ["step", "edge", "part", "reason", "blocker", "message"];

pub fn declare(api: &mut Api) {
    api.topic(
        "Growing creatures",
        "An organism starts as one small cube, and grows by the rules in its genome into boxes in a rigid-body world. Lengths are in metres, y is up, and a second is 60 steps.",
    );
    api.declare("organism(options)", "One cube on the ground.", start);
    api.declare(
        "organism.set(options)",
        "The same state and age, with these changes.",
        |organism: Organism, settings: Settings| {
            let Setting { motors, light, .. } = settings.over(organism.setting().clone());
            organism.with(motors, light)
        },
    )
    .when_unused(Unused::Assign);
    api.declare(
        "organism.grown()",
        "The state in which the first creature's growth ends.",
        |organism: Organism| organism.grown(),
    )
    .when_unused(Unused::Assign);
    api.declare(
        "organism.count(role)",
        "How many parts there are, in all or of a role.",
        |organism: Organism, role: Option<String>| {
            organism
                .parts()
                .iter()
                .filter(|part| role.as_ref().is_none_or(|role| *role == part.role))
                .count()
        },
    );
    api.declare(
        "organism.parts",
        "Each as `#{ id, role, generation, creature, parent, size, position, material, lit, phase }`. A root's parent is `()`, and `lit` is the share of the light that a leaf gets.",
        |organism: Organism| (0..).zip(organism.parts()).map(|(id, own)| part(&organism, id, own)).collect::<Vec<_>>(),
    )
    .with_keys(&PART);
    api.declare(
        "organism.refusals",
        "Each rule that did not fire and each part that stopped short, as `#{ step, edge, part, reason, blocker, message }`. The reason is `\"part\"`, `\"roof\"`, `\"twin\"` or `\"limit\"`, \
         and the blocker is the part or roof in the way.",
        |organism: Organism| organism.refusals().iter().map(refusal).collect::<Vec<_>>(),
    )
    .with_keys(&REFUSAL);
    api.declare(
        "organism.creatures",
        "How many creatures there are, and whether all have ended their growth.",
        |organism: Organism| organism.creatures(),
    );
    api.declare("organism.done", "", |organism: Organism| {
        (0..organism.creatures()).all(|creature| organism.is_grown(creature))
    });
    api.declare(
        "organism.travel",
        "How far over the ground the first creature is from where its growth ended.",
        |organism: Organism| organism.travel(),
    );
    api.declare(
        "organism.volume",
        "Of all the parts: the cubic metres, and the joules of motion, height and bent joints.",
        |organism: Organism| organism.parts().iter().map(Part::volume).sum::<f32>(),
    );
    api.declare("organism.energy", "", |organism: Organism| organism.energy());
    api.declare(
        "organism.time",
        "Its age in seconds, and its genome with every default filled in.",
        |organism: Organism| organism.steps() as f64 / f64::from(STEPS_A_SECOND),
    );
    api.declare("organism.genome", "", |organism: Organism| {
        json::dynamic(&json::plain(organism.genome()))
    });
    api.declare(
        "organism.scene(options)",
        "Its default picture, as a mesh. It can be turned round while it plays.",
        |organism: Organism, view: View| {
            let [span, yaw, pitch] = view.parts();
            organism.scene(span, yaw, pitch)
        },
    );
    api.declare("growth_genome()", "Growth genomes, for a search. Random ones have three roles and a few rules, and any can be bred.", || Genes::of(GrowthGenes));
    api.declare("growth_trial(options)", "An objective for growth genomes.", trial);
    api.object::<Organism>();
}

impl Settings {
    fn over(self, base: Setting) -> Setting {
        Setting {
            motors: self.motors.unwrap_or(base.motors),
            light: self.light.map_or(base.light, |light| light as f32),
            ..base
        }
    }
}

impl Ground {
    fn setting(self) -> Setting {
        let usual = Setting::default();
        let roofs = self
            .roofs
            .into_iter()
            .flatten()
            .map(|roof| roof.map(|Place(point)| point.as_vec3().to_array()))
            .collect();
        self.settings.over(Setting { roofs, limit: self.limit.unwrap_or(usual.limit), ..usual })
    }
}

fn start(Start { genome, file, ground }: Start) -> Outcome<Organism> {
    one_of([("genome", genome.is_some()), ("file", file.is_some())])?;
    let genome = match (genome, file) {
        (Some(Json::String(text)), _) => json::parse("genome", "", &text)?,
        (Some(genome), _) => genome,
        (_, Some(path)) => json::read("file", &path)?,
        _ => return Err(Failure::new("an organism needs a `genome` or a `file`")),
    };
    Ok(Organism::new(json::typed("genome", &genome)?, ground.setting())?)
}

fn trial(
    context: &NativeCallContext,
    Trial { seconds, fitness, ground }: Trial,
) -> Outcome<Objective> {
    let (seconds, setting) = (seconds.unwrap_or(4.0), ground.setting());
    Error::unless_within("seconds", seconds, 0.0, 1e6)?;
    let fitness = fitness.map(|fitness| Callback::new(context, fitness)).transpose()?;
    let run = move |genome: &Json| {
        let grown =
            Organism::new(json::typed::<Genome>("genome", genome)?, setting.clone())?.grown();
        Ok(grown.step((seconds * f64::from(STEPS_A_SECOND)).round() as u64)?)
    };
    Ok(Objective::of_runs(run, move |organism: Organism| {
        let travel = organism.travel().into();
        Scored::by(fitness.as_ref(), organism, travel)
    }))
}

fn part(organism: &Organism, id: i64, part: &Part) -> Map {
    let triple =
        |values: [f32; 3]| Dynamic::from_array(values.map(|value| f64::from(value).into()).into());
    let [material, lit, phase] =
        [part.material, part.lit, organism.phase(part)].map(|value| f64::from(value).into());
    let [generation, creature, parent] =
        [Some(part.generation as usize), Some(part.creature), part.parent()].map(index);
    record(
        PART,
        [
            id.into(),
            (&part.role).into(),
            generation,
            creature,
            parent,
            triple(part.size()),
            triple(organism.position(part)),
            material,
            lit,
            phase,
        ],
    )
}

fn refusal(Refusal { step, part, edge, obstacle, message }: &Refusal) -> Map {
    let (reason, blocker) = match *obstacle {
        Obstacle::Part(id) => ("part", Some(id)),
        Obstacle::Roof(id) => ("roof", Some(id)),
        Obstacle::Twin => ("twin", None),
        Obstacle::Limit => ("limit", None),
    };
    record(
        REFUSAL,
        [
            (*step as i64).into(),
            index(*edge),
            index(Some(*part)),
            reason.into(),
            index(blocker),
            message.into(),
        ],
    )
}

fn index(index: Option<usize>) -> Dynamic {
    index.map_or(Dynamic::UNIT, |index| (index as i64).into())
}

impl Object for Organism {
    const NAME: &'static str = "Organism";

    fn describe(&self) -> String {
        format!(
            "Organism({} parts, {} refusals, step {})",
            self.parts().len(),
            self.refusals().len(),
            self.steps()
        )
    }
}
