//! The built-in particle models, and measures of any crowd. Each model is a system like an author's.

use orbium_kernels::fields::trail;
use orbium_kernels::particles::chemistry::{self, Opening};
use orbium_kernels::particles::{
    Crowd, LOOK, Recipe, Start, boids, fluid, particle_lenia, particle_life, physarum, primordial,
    rockets, soft_bodies,
};
use orbium_kernels::rules::System;

use super::super::one_of;
use super::super::random::Seed;
use super::making::{Making, fixed};
use crate::script::declare::{Api, Unused};
use crate::script::problem::Outcome;

fixed!(Boids [boids::PARAMETERS, LOOK] {});
fixed!(Primordial [primordial::PARAMETERS, LOOK] {});
fixed!(ParticleLife [&[particle_life::MATRIX], particle_life::PARAMETERS, LOOK] {
    /// From 1 to 64, and 6 by default. Particle `i` is of kind `i % kinds`.
    kinds: usize,
});
fixed!(Physarum [physarum::PARAMETERS, trail::PARAMETERS] {
    /// From 1, the default, to 4. Agent `i` is of species `i % species`.
    species: usize,
    /// They start in a disc, facing outwards, whose diameter is this share of the shorter side. Without it they are scattered.
    disc: f64,
});
fixed!(ParticleLenia [particle_lenia::PARAMETERS, LOOK] {});
fixed!(Chemistry [chemistry::PARAMETERS, LOOK] {
    /// So many random recipes, shared evenly. 6 by default.
    kinds: usize,
    /// In place of `kinds`: any number of `count * (perception, normal_speed, max_speed, cohesion, alignment, separation,
    /// random_steering, pace)`. They start together in the middle, and bring their own count and size.
    recipes: String,
});
fixed!(Fluid [fluid::PARAMETERS, fluid::SHARED, LOOK] {
    /// How far each starts from its place in a square lattice, in spacings. 0.05 by default.
    jitter: f64,
});
fixed!(SoftBodies [soft_bodies::PARAMETERS, soft_bodies::SHARED, LOOK] {
    /// 9 by default. Without `count`, they have about 110 particles each.
    bodies: usize,
    /// Of a usual body. 60 by default.
    radius: f64,
});
fixed!(Rockets [&[rockets::OBSTACLES], rockets::PARAMETERS, LOOK] {
    /// How many pushes make a genome, from 1 to 100. 24 by default.
    genes: usize,
});

pub fn declare(api: &mut Api) {
    api.topic(
        "Crowds",
        "The built-in particle models are systems, as `particles` makes them, and run on either device. Each also takes whatever `system.set` \
         does: `radius`, `dt`, `substeps`, `positions`, or a channel by its name. An option with a range can be `set` at any step.",
    );
    api.declare(
        "boids(options)",
        "Reynolds's flock on a torus: by default 400 in a size of 260, who see a `radius` of 12. Each urge asks for full speed in some direction, \
         and an urge of 0 is off. The channels are `velocity.x` and `velocity.y`, in units a step.",
        |making: Making<Boids>| making.with(|start, _| Ok(boids::new(start)?)),
    );
    api.declare(
        "particle_life(options)",
        "Kinds that attract and repel each other on a torus: by default 6000 in 540, with a `radius` of 46 and 60 steps to a second. The \
         channels are `velocity.x`, `velocity.y` and `kind`.",
        |making: Making<ParticleLife>| making.with(|start, own| Ok(particle_life::new(start, own.kinds.unwrap_or(6))?)),
    );
    api.declare("system.matrix()", "A Particle Life's matrix, as a field that is shown in red where a kind flees and blue where it follows.", |system: System| particle_life::matrix(&system));
    api.declare(
        "system.rolled(seed)",
        "The same Particle Life, with a new matrix of random entries from −1 to 1.",
        |system: System, seed: Seed| particle_life::rolled(&system, seed.0),
    )
    .when_unused(Unused::Assign);
    api.declare(
        "primordial_particles(options)",
        "Particles that turn towards the more crowded side, on a torus of 250 by default with a `radius` of 5. The default count is the one at \
         which cells form: twice the area over the radius squared. The channels are `heading`, in radians, and `crowd`, which is green to 12, \
         brown to 15, blue to 35 and then yellow.",
        |making: Making<Primordial>| making.with(|start, _| Ok(primordial::new(start)?)),
    );
    api.declare(
        "physarum(options)",
        "Agents that follow their own trail, any number to a cell: by default 50,000 on a torus of 512. Each species has a channel of a \
         `trail`, from `a` to `d`. The agents' channels are `heading.x`, `heading.y` and, with several, `species`.",
        |making: Making<Physarum>| making.with(|start, own| Ok(physarum::new(start, own.species.unwrap_or(1), own.disc.map(|disc| disc as f32))?)),
    );
    api.declare(
        "particle_lenia(options)",
        "Particles that walk down an energy, on a torus: by default 600 in a disc in the middle of 540, with a `dt` of 0.1. `param` gives the \
         kernel's `weight` and the `radius`, which follow from the rest. The channels are `velocity.x`, `velocity.y`, `crowding` and `energy`.",
        |making: Making<ParticleLenia>| {
            let spacing = making.number("spacing");
            making.with(|start, _| Ok(particle_lenia::new(start, spacing)?))
        },
    );
    api.declare(
        "swarm_chemistry(options)",
        "Sayama's flocks, in which each particle has its own recipe: by default 2000 on a torus of 720. Recipes are in the published units, and \
         `param` gives the `length_scale`, `radius` and `contact_radius` in this world's. The channels are `velocity.x`, `velocity.y`, \
         `lineage`, `allies` and the eight numbers of a recipe.",
        |making: Making<Chemistry>| making.with(swarm_chemistry),
    );
    api.declare(
        "system.lineages()",
        "How many particles of a swarm chemistry descend from each first recipe.",
        |system: System| chemistry::lineages(&system),
    );
    api.declare(
        "system.recipes()",
        "The recipes that they hold now, one to a line, as `recipes` takes them.",
        |system: System| {
            chemistry::recipes(&system).map(|all| {
                all.iter()
                    .map(|(count, recipe)| format!("{count} * {recipe}\n"))
                    .collect::<String>()
            })
        },
    );
    api.declare(
        "fluid(options)",
        "A liquid in a box, which starts as a block in one corner: by default 4000 in 540, with a `radius` of 12, and 60 steps of 4 substeps to a \
         second. The channels are `velocity.x`, `velocity.y`, `density` and `near_density`.",
        |making: Making<Fluid>| making.with(|start, own| Ok(fluid::new(start, own.jitter.unwrap_or(0.05) as f32)?)),
    );
    api.declare(
        "soft_bodies(options)",
        "Jellies in a box of 720 by default, with 60 steps of 4 substeps to a second. The channels are `velocity.x`, `velocity.y`, `rest.x`, \
         `rest.y`, `body`, and `strain`, which is how far a particle is from its place in its body's shape.",
        |making: Making<SoftBodies>| {
            making.with(|start, own| Ok(soft_bodies::new(Start { radius: own.radius.map(|radius| radius as f32), ..start }, own.bodies.unwrap_or(9))?))
        },
    );
    api.declare(
        "rockets(options)",
        "Rockets that evolve a way to a target: by default 3000 in 540. A generation is 204 steps of flight and one that breeds, and \
         `param(\"generation\")` counts them. The channels are `velocity.x`, `velocity.y`, `crashed`, `arrived`, `closest`, `score`, and \
         `gene0.x` and so on.",
        |making: Making<Rockets>| making.with(|start, own| Ok(rockets::new(start, own.genes.unwrap_or(24))?)),
    );
    api.declare(
        "system.course()",
        "The rockets' obstacles and target, as lines.",
        |system: System| rockets::course(&system),
    );
    measures(api);
}

fn swarm_chemistry(start: Start, own: Chemistry) -> Outcome<System> {
    one_of([("kinds", own.kinds.is_some()), ("recipes", own.recipes.is_some())])?;
    let opening = match own.recipes {
        Some(text) => Opening::Recipes(Recipe::read_all(&text)?),
        None => Opening::Kinds(own.kinds.unwrap_or(6)),
    };
    Ok(chemistry::new(start, opening)?)
}

fn measures(api: &mut Api) {
    api.declare(
        "system.polarization(radius)",
        "The length of the mean direction of the particles' `velocity`. With a radius, it is the mean cosine between the directions of each \
         two that are that near.",
        |system: System, radius: Option<f64>| Crowd(&system).polarization(radius),
    );
    api.declare("system.mean_speed()", "The mean length of their `velocity`.", |system: System| {
        Crowd(&system).mean_speed()
    });
    api.declare(
        "system.neighbour_distances()",
        "How far each is from its nearest other, round the torus if there is one.",
        |system: System| Crowd(&system).neighbour_distances(),
    );
    api.declare("system.points()", "Each one's `[x, y, z]`.", |system: System| {
        Crowd(&system)
            .positions()
            .map(|points| points.iter().map(|point| point.to_array()).collect::<Vec<_>>())
    });
    api.declare("system.streaks(length)", "Lines in the window of the world: a dot for each, with a tail that points back along its `velocity`.", |system: System, length: f64| Crowd(&system).streaks(length));
}
