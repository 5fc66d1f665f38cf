--- count, size and seed mean the same in each ---
for make in [|o| boids(o), |o| particle_life(o), |o| primordial_particles(o), |o| physarum(o), |o| particle_lenia(o), |o| swarm_chemistry(o), |o| fluid(o), |o| soft_bodies(o), |o| rockets(o), |o| attractor_flow(o)] {
    let runs = [1, 1, 2].map(|seed| make.call(#{ count: 301, size: [640, 600], seed: seed }).step(3));
    check(`${runs[0]}`, runs[0].count == 301 && runs[0].size == [640, 600] && runs[0] == runs[1] && runs[0].points() != runs[2].points());
}

--- a matrix is rows or a field ---
let sim = particle_life(#{ kinds: 2, count: 10, matrix: [[1, -1], [0.5, 0]] });
check("it reads back", sim.matrix().rows() == [[1, -1], [0.5, 0]] && sim.param("matrix") == [1, -1, 0.5, 0]);
check("a roll is by seed", sim.rolled(4) == sim.set(#{ matrix: 2 * uniform(4, 2) - 1 }));

--- a matrix of the wrong size ---
particle_life(#{ matrix: [[1, 0], [0, 1]] }) //! `matrix` must be 36 numbers, but is 4

--- another model's method ---
boids().matrix() //! must be a ParticleLife

--- a misspelt choice ---
swarm_chemistry(#{ competition: "fastest" }) //! `competition` cannot be "fastest"
//? `faster`

--- a recipe out of range ---
swarm_chemistry(#{ recipes: "10 * (20, 2, 20, 1.5, 1, 9, 0, 0.5)" }) //! cohesion must be from 0 to 1, but is 1.5

--- a radius that is derived ---
particle_lenia(#{ radius: 5 }) //! `radius` cannot be set

--- a radius follows its parameters ---
check("to four widths past the ring", particle_lenia(#{ spacing: 2 }).set(#{ mu_k: 6 }).param("radius") == 20);

--- an unstable step ---
fluid(#{ substeps: 1 }) //! for this model to be stable

--- too much for the box ---
fluid(#{ count: 100000 }) //! `count` is 100000, but a box of

--- obstacles can be fewer, or none ---
let open = rockets(#{ count: 10, obstacles: [] });
check("only the target is drawn", open.course().count == 1 && open.set(#{ obstacles: [[1, 2, 3, 4]] }).course().count == 2);

--- a flow that runs away ---
attractor_flow(#{ field: |p, k| p * p + 1 }) //! out to infinity

--- a flow's field is a vec3 ---
attractor_flow(#{ field: |p, k| p.x }) //! `field` must give a `vec3`

--- a trail alone ---
let air = trail(#{ size: 8, channels: 2, b: field(8, 1), half_life: 2 }).step(2);
check("it halves", abs(air.field("b").mean() - 0.5) < 1e-6 && air.field("a").max() == 0);

--- a hand lifts the liquid ---
let pool = fluid(#{ count: 400, size: 200 }).step(200);
let held = pool.set(#{ target: [100, 100], grab: true }).step(60);
check("only while it is closed", held.channel("y").mean() < pool.set(#{ target: [100, 100] }).step(60).channel("y").mean() - 20);

--- two sources of cities ---
ant_colony(#{ cities: [[0, 0], [1, 1]], count: 5 }) //! `count` does not go with `cities`; give one of them

--- an extent for cities that are given ---
ant_colony(#{ cities: [[0, 0], [1, 1]], size: 5 }) //! `size` does not go with `cities`

--- a tour that skips a city ---
ant_colony(#{ count: 3 }).length([0, 1, 1]) //! each of the cities 0 to 2 once

--- two flows ---
attractor_flow(#{ system: "chen", field: |p, k| p }) //! `field` does not go with `system`

--- kinds and recipes ---
swarm_chemistry(#{ kinds: 2, recipes: "" }) //! `recipes` does not go with `kinds`
