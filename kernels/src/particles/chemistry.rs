//! Swarm chemistry (Sayama, 2009), with recipes that spread by contact, on a torus.
//!
//! Each particle carries its own [`Recipe`]. It is drawn to the middle of those that it sees, matches
//! their velocity, keeps apart from them, sometimes acts on a whim, and tends to its normal speed. When
//! it touches one that beats it, it takes that one's recipe.
//!
//! The published units suit particles 50 apart. Lengths are scaled to this world's spacing.

use std::collections::BTreeMap;

use super::built_in::{anywhere, dots, filled, sides};
use super::{Recipe, Start};
use crate::random::SplitMix;
use crate::rules::{
    Boundary, Domain, Expr, Reduction, Settings, System, Vec2, World, parameters, scalar,
};
use crate::{Error, Result};

const VELOCITY: usize = 2;
const LINEAGE: usize = 4;
/// How many of its own lineage it saw.
const ALLIES: usize = 5;
const GENES: usize = 6;

parameters! {
    /// Who wins a contact: the faster, the slower, or the one that sees more of its own lineage.
    competition: Expr = [2.0] in 0.0..=2.0 => ["faster", "slower", "majority"],
    /// Whether recipes pass at all. It starts false if `recipes` are given.
    transmits: Expr = [1.0] in 0.0..=1.0 => ["false", "true"],
    /// The chance that a copy is changed.
    mutation: Expr = [0.01] in 0.0..=1.0,
    /// The most that it is changed, as a share of each number's range.
    mutation_size: Expr = [0.08] in 0.0..=1.0,
}

pub enum Opening {
    /// So many random recipes, shared out evenly over the whole world.
    Kinds(usize),
    /// These, in a square in the middle. With another count, they keep their proportions.
    Recipes(Vec<(usize, Recipe)>),
}

/// 2000 in 720 units by default. Recipes bring their own count, and a world in which they are 50 apart.
pub fn new(start: Start, opening: Opening) -> Result<System> {
    let (is_given, mut random) =
        (matches!(opening, Opening::Recipes(_)), SplitMix::new(start.seed));
    let recipes = match opening {
        Opening::Kinds(kinds) => Error::unless_within("kinds", kinds, 1, 10_000)
            .map(|()| (0..kinds).map(|_| (1, Recipe::random(&mut random))).collect())?,
        Opening::Recipes(recipes) => recipes,
    };
    let shares: usize = recipes.iter().map(|&(count, _)| count).sum();
    let world = match is_given {
        true => start.world(
            shares,
            (50.0 * (start.count.unwrap_or(shares).max(1) as f64).sqrt()).round() as usize,
            Boundary::Wrap,
        )?,
        false => start.world(2000, 720, Boundary::Wrap)?,
    };
    let scale = (world.size.cells() as f32 / world.count.max(1) as f32).sqrt() / 50.0;
    let channels = [
        &["velocity.x", "velocity.y", "lineage", "allies"][..],
        &Recipe::GENES.map(|(name, _)| name),
    ]
    .concat();
    let system = start.system(
        ("SwarmChemistry", &channels),
        world,
        Settings { radius: 1.0, ..Settings::default() },
        |model| {
            let p = Parameters::declare(model);
            [("length_scale", 1.0), ("radius", Recipe::GENES[0].1), ("contact_radius", 10.0)]
                .into_iter()
                .for_each(|(name, length)| model.derive(name, (length * scale).into()));
            model.derive("kinds", (recipes.len() as f32).into());
            model.limit_dt(1.0);
            // Sayama starts 300 in a square of 300, which is about a third of their world.
            let place = if is_given {
                (anywhere(world) - sides(world) * 0.5) * 0.35 + sides(world) * 0.5
            } else {
                anywhere(world)
            };
            model.start(Domain::Particles, &[place.to(0), jolt(5.0 * scale).to(VELOCITY)].concat());
            model.pass(Domain::Particles, &[moved(scale), converted(p, scale)].concat());
            let shade = |gene: usize| {
                Expr::own(GENES + gene).fused(0.85 / Recipe::GENES[gene].1, 0.15).pow(2.0.into())
            };
            dots(model, [3, 4, 5].map(shade), (12.0 * scale).into());
            Ok(())
        },
    )?;
    let lineages = shared_out(&recipes, shares, world);
    let genes = (0..8).map(|gene| {
        (GENES + gene, lineages.iter().map(|&lineage| recipes[lineage].1.0[gene]).collect())
    });
    let system = filled(
        system,
        genes.chain([(LINEAGE, lineages.iter().map(|&lineage| lineage as f32).collect())]),
    )?;
    system.with_parameter("transmits", &[f32::from(!is_given)])
}

/// Each recipe that some particle holds now, with how many do, by lineage and then the commonest first.
pub fn recipes(system: &System) -> Result<Vec<(usize, Recipe)>> {
    system.parameter_of("SwarmChemistry", "transmits")?;
    let channels = [LINEAGE]
        .into_iter()
        .chain(GENES..GENES + 8)
        .map(|channel| system.channel(Domain::Particles, channel))
        .collect::<Result<Vec<_>>>()?;
    let mut counts = BTreeMap::<[u32; 9], usize>::new();
    (0..system.model().world.count).for_each(|at| {
        *counts
            .entry(std::array::from_fn(|channel| channels[channel].values()[at].to_bits()))
            .or_default() += 1
    });
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(bits, count)| (bits[0], usize::MAX - count));
    Ok(counts
        .into_iter()
        .map(|([_, genes @ ..], count)| (count, Recipe(genes.map(f32::from_bits))))
        .collect())
}

/// How many particles descend from each first recipe.
pub fn lineages(system: &System) -> Result<Vec<usize>> {
    system.parameter_of("SwarmChemistry", "transmits")?;
    let first = system.reading("kinds").map_or(1, |kinds| kinds as usize);
    let mut counts = vec![0; first];
    system
        .channel(Domain::Particles, LINEAGE)?
        .values()
        .iter()
        .for_each(|&lineage| counts[scalar::index(lineage, first)] += 1);
    Ok(counts)
}

fn shared_out(recipes: &[(usize, Recipe)], shares: usize, world: World) -> Vec<usize> {
    let (mut all, mut so_far) = (Vec::new(), 0);
    for (lineage, &(share, _)) in recipes.iter().enumerate() {
        so_far += share;
        all.resize((so_far as u128 * world.count as u128 / shares as u128) as usize, lineage);
    }
    all
}

/// Up to so much either way, along each axis.
fn jolt(most: f32) -> Vec2 {
    Vec2([(); 2].map(|()| Expr::random().mix(-most, most)))
}

fn moved(scale: f32) -> Vec<(usize, Expr)> {
    let [perception, normal_speed, max_speed, cohesion, alignment, separation, whim, pace] =
        std::array::from_fn(|gene| Expr::own(GENES + gene));
    let (offset, velocity) = (Vec2::offset(), Vec2::read(VELOCITY, Expr::own));
    let sees = offset.dot(offset).lt(perception * perception * (scale * scale));
    let seen = |value: Vec2| value.map(|part| sees.select(part, 0.0)).summed();
    let [count, allies] = [sees, sees * Expr::other(LINEAGE).equals(Expr::own(LINEAGE))]
        .map(|each| each.reduce(Reduction::Sum, None));
    let each = 1.0 / count.max(1.0);
    let steering = seen(offset) * (each * cohesion)
        + (seen(Vec2::read(VELOCITY, Expr::other)) * each - velocity) * alignment
        - seen(offset * (1.0 / offset.dot(offset).max(0.001 * scale * scale)))
            * (separation * (scale * scale))
        + jolt(5.0 * scale) * Expr::random().lt(whim);
    let steering =
        steering.zip(jolt(0.5 * scale), |in_company, alone| count.select(in_company, alone));
    let pushed = (velocity + steering * Expr::dt()).capped(max_speed * scale);
    let velocity = (pushed
        + pushed.unit() * (pace * (normal_speed * scale - pushed.length()) * Expr::dt()))
    .capped(max_speed * scale);
    [
        &(Vec2::position() + velocity * Expr::dt()).to(0)[..],
        &velocity.to(VELOCITY),
        &[(ALLIES, allies)],
    ]
    .concat()
}

fn converted(p: Parameters, scale: f32) -> Vec<(usize, Expr)> {
    let score = |channel: fn(usize) -> Expr| {
        let velocity = Vec2::read(VELOCITY, channel);
        p.competition
            .equals(2.0)
            .select(channel(ALLIES), velocity.dot(velocity) * p.competition.select(-1.0, 1.0))
    };
    let touches = Vec2::offset().dot(Vec2::offset()).lt(100.0 * scale * scale);
    // It is 0 if none does, and else one more than the best one's id.
    let winner = (Expr::other_id() + 1.0).reduce(
        Reduction::Best,
        Some(
            (touches * score(Expr::own).lt(score(Expr::other)))
                .select(score(Expr::other), f32::NEG_INFINITY),
        ),
    );
    let loses = winner.truth() * p.transmits.truth();
    let mutates = Expr::random().lt(p.mutation);
    let taken = |channel: usize, change: &dyn Fn(Expr) -> Expr| {
        (channel, loses.select(change(Expr::particle(channel, winner - 1.0)), Expr::own(channel)))
    };
    let genes = Recipe::GENES.into_iter().zip(GENES..).map(|((_, most), channel)| {
        taken(channel, &|gene| {
            mutates.select(
                Expr::random().mix(-most, most).fused(p.mutation_size, gene).clamp(0.0, most),
                gene,
            )
        })
    });
    genes.chain([taken(LINEAGE, &|lineage| lineage)]).collect()
}
