//! Kinds of genome.

use std::sync::Arc;

use orbium_kernels::fields::lenia::{Core, Growth, LeniaRule};
use orbium_kernels::random::SplitMix;
use orbium_kernels::search::genes::{LSystemGenes, LeniaGenes, LifeGenes, VectorGenes};
use orbium_kernels::{Error, memory, search};
use rhai::{Dynamic, FnPtr, NativeCallContext};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::super::json::{self, Json};
use super::super::random::Generator;
use crate::script::callback::Callback;
use crate::script::declare::{Api, Arg, Count, Object, options};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Closures {
        /// `|rng|` gives a new genome: numbers, text, arrays and maps.
        random: FnPtr,
        /// `|genome, rng|` gives a mutant.
        mutate: FnPtr,
        /// `|a, b, rng|` gives a cross. Without it, every child has one parent.
        crossover: FnPtr,
    }
}

options! {
    struct LifeOptions {
        /// Of the square neighbourhood. 1 by default.
        radius: usize,
    }
}

options! {
    struct LeniaOptions {
        /// Of the kernel, in cells. 6 by default.
        radius: f64,
        /// Steps to a unit of time. 10 by default.
        t: f64,
        /// How many rings the kernel has, up to 16. 3 by default.
        shells: usize,
        /// As for `lenia`. `"exponential"` by default.
        kernel: Core,
        /// As for `lenia`. `"exponential"` by default.
        growth: Growth,
    }
}

options! {
    struct LSystemOptions {
        /// The most symbols in the rule. 14 by default.
        length: usize,
        /// Of a turn, in degrees. 180/7 by default.
        angle: f64,
    }
}

options! {
    struct VectorOptions {
        /// The largest deviation of a mutation, as a share of a number's range. 0.3 by default.
        step: f64,
    }
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Genomes",
        "A genome is plain data, so it can be printed, changed and saved. These give a kind of genome: how one is drawn, mutated and crossed.",
    );
    api.declare("life_genome(options)", "Two-state rule tables, as the text that `life` takes for its `rule`. A mutation flips one bit or two.", |options: LifeOptions| {
        LifeGenes::new(options.radius.unwrap_or(1)).map(Genes::of)
    });
    api.declare(
        "lenia_genome(options)",
        "Maps of options for `lenia`, in which `mu`, `sigma` and the `shells` vary.",
        lenia,
    );
    api.declare(
        "lsystem_genome(options)",
        "Maps of options for `lsystem`, with one rule for `F` over `F+-[]`.",
        |options: LSystemOptions| {
            LSystemGenes::new(
                options.length.unwrap_or(14),
                options.angle.unwrap_or(LSystemGenes::ANGLE),
            )
            .map(Genes::of)
        },
    );
    api.declare(
        "vector_genome(ranges, options)",
        "Arrays of numbers, one from each `[low, high]`.",
        |ranges: Vec<[f64; 2]>, options: VectorOptions| {
            VectorGenes::new(ranges, options.step.unwrap_or(0.3)).map(Genes::of)
        },
    );
    api.declare("genome(options)", "A kind of your own. Its closures are called as by `par_map`, each with a generator of its own.", scripted);
    api.declare(
        "genes.random(rng)",
        "A new genome, a mutant of one, and a cross of two.",
        |genes: Genes, rng: Generator| {
            rng.lend(|random| genes.0.random(random)).map(|genome| json::dynamic(&genome))
        },
    );
    api.declare("genes.mutate(genome, rng)", "", |genes: Genes, genome: Json, rng: Generator| {
        rng.lend(|random| genes.0.mutate(&genome, random)).map(|genome| json::dynamic(&genome))
    });
    api.declare(
        "genes.crossover(a, b, rng)",
        "",
        |genes: Genes, a: Json, b: Json, rng: Generator| {
            rng.lend(|random| genes.0.cross([&a, &b], random)).map(|genome| json::dynamic(&genome))
        },
    );
    api.declare(
        "genes.breed(parents, count, rng)",
        "So many children of the genomes in an array, for breeding by eye. Each is a mutant of a cross of two, or of the only one. With no parents they are new.",
        breed,
    );
    api.object::<Genes>();
}

pub trait Variation: Send + Sync {
    fn random(&self, random: &mut SplitMix) -> Outcome<Json>;
    fn mutate(&self, genome: &Json, random: &mut SplitMix) -> Outcome<Json>;
    fn cross(&self, parents: [&Json; 2], random: &mut SplitMix) -> Outcome<Json>;
    fn crosses(&self) -> bool;
}

#[derive(Clone)]
pub struct Genes(pub(super) Arc<dyn Variation>);

impl Genes {
    pub fn of(genes: impl search::Genes<Genome: Serialize + DeserializeOwned> + 'static) -> Self {
        Self(Arc::new(BuiltIn(genes)))
    }

    pub(super) fn child(
        &self,
        parent: &Json,
        mate: Option<&Json>,
        random: &mut SplitMix,
    ) -> Outcome<Json> {
        let crossed = mate.map(|mate| self.0.cross([parent, mate], random)).transpose()?;
        self.0.mutate(crossed.as_ref().unwrap_or(parent), random)
    }
}

struct BuiltIn<G>(G);

impl<G: search::Genes<Genome: DeserializeOwned>> BuiltIn<G> {
    fn read(&self, genome: &Json) -> Outcome<G::Genome> {
        let genome = json::typed("genome", genome)?;
        Ok(self.0.check(&genome).map(|()| genome)?)
    }
}

impl<G: search::Genes<Genome: Serialize + DeserializeOwned>> Variation for BuiltIn<G> {
    fn random(&self, random: &mut SplitMix) -> Outcome<Json> {
        Ok(json::plain(&self.0.random(random)))
    }

    fn mutate(&self, genome: &Json, random: &mut SplitMix) -> Outcome<Json> {
        Ok(json::plain(&self.0.mutate(&self.read(genome)?, random)))
    }

    fn cross(&self, [a, b]: [&Json; 2], random: &mut SplitMix) -> Outcome<Json> {
        Ok(json::plain(&self.0.cross([&self.read(a)?, &self.read(b)?], random)))
    }

    fn crosses(&self) -> bool {
        true
    }
}

struct Authored {
    random: Callback,
    mutate: Callback,
    crossover: Option<Callback>,
}

impl Variation for Authored {
    fn random(&self, random: &mut SplitMix) -> Outcome<Json> {
        made("random", self.random.call([Generator::split(random)])?)
    }

    fn mutate(&self, genome: &Json, random: &mut SplitMix) -> Outcome<Json> {
        made("mutate", self.mutate.call([json::dynamic(genome), Generator::split(random)])?)
    }

    fn cross(&self, [a, b]: [&Json; 2], random: &mut SplitMix) -> Outcome<Json> {
        let crossover = self.crossover.as_ref().ok_or_else(|| {
            Failure::about("crossover", "needs a genome that has a `crossover` closure")
        })?;
        made(
            "crossover",
            crossover.call([json::dynamic(a), json::dynamic(b), Generator::split(random)])?,
        )
    }

    fn crosses(&self) -> bool {
        self.crossover.is_some()
    }
}

fn made(closure: &str, genome: Dynamic) -> Outcome<Json> {
    if genome.is_unit() {
        return Err(Failure::about(closure, "must return the genome")
            .hint("end the closure with it, and no semicolon".to_owned()));
    }
    Json::named(closure, genome)
}

fn scripted(
    context: &NativeCallContext,
    Closures { random, mutate, crossover }: Closures,
) -> Outcome<Genes> {
    let (random, mutate) = random
        .zip(mutate)
        .ok_or_else(|| Failure::new("a genome needs a `random` closure and a `mutate` closure"))?;
    let callback = |closure| Callback::new(context, closure);
    Ok(Genes(Arc::new(Authored {
        random: callback(random)?,
        mutate: callback(mutate)?,
        crossover: crossover.map(callback).transpose()?,
    })))
}

fn lenia(LeniaOptions { radius, t, shells, kernel, growth }: LeniaOptions) -> Outcome<Genes> {
    Error::unless_within("shells", shells.unwrap_or(3), 1, 16)?;
    Ok(Genes::of(LeniaGenes::new(LeniaRule {
        radius: radius.unwrap_or(6.0),
        t: t.unwrap_or(10.0),
        shells: vec![1.0; shells.unwrap_or(3)],
        core: kernel.unwrap_or(Core::Exponential),
        growth: growth.unwrap_or(Growth::Exponential),
        ..LeniaRule::default()
    })?))
}

fn breed(
    genes: Genes,
    parents: Vec<Json>,
    Count(count): Count,
    rng: Generator,
) -> Outcome<Vec<Dynamic>> {
    memory::ensure("count", &count, 1000.0 * count as f64)?;
    let child = |random: &mut SplitMix| {
        let mut order: Vec<_> = parents.iter().collect();
        random.shuffle(&mut order);
        match order.first() {
            Some(parent) => {
                genes.child(parent, order.get(1).copied().filter(|_| genes.0.crosses()), random)
            }
            None => genes.0.random(random),
        }
    };
    (0..count).map(|_| rng.lend(child).map(|genome| json::dynamic(&genome))).collect()
}

impl Object for Genes {
    const NAME: &'static str = "Genes";

    fn describe(&self) -> String {
        Self::NAME.into()
    }
}
