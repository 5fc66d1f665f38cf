// A good value for each receiver and argument in the reference. `function/name` goes before `name`.

const small = (...names) => names.map((name) => [name, `${name}(#{ size: 16 })`]);
const sized = (options, ...names) => names.map((name) => [`${name}/options`, `#{ ${options} }`]);
const each = (value, names) => names.split(" ").map((name) => [name, value]);

const PLAN = "genome: vector_genome([[0, 1]]), objective: |v| v[0], budget: 6";
const WORM = 'genome: #{ edges: [#{ from: "a", to: "a", op: "divide" }] }';
const RULE = "init: |c| #{ t: 1 }, rule: |c| #{ t: c.t * c.k }, params: #{ k: 1 }";
const SWEEP = "over: #{ a: [1, 2], b: [1, 2] }";

export const SAMPLES = new Map([
  ...small("life", "elementary", "cyclic", "life3d", "gray_scott", "diffusion", "gierer_meinhardt"),
  ...sized(
    "size: 16",
    "life",
    "elementary",
    "cyclic",
    "life3d",
    "gray_scott",
    "diffusion",
    "gierer_meinhardt",
    "trail",
    "canvas",
  ),
  ...sized("size: 48", "lenia"),
  ...sized("size: 48, count: 20", "slime", "physarum"),
  ...sized(
    "count: 20",
    "boids",
    "particle_life",
    "primordial_particles",
    "particle_lenia",
    "swarm_chemistry",
  ),
  ...sized("count: 70", "fluid", "soft_bodies", "rockets", "attractor_flow", "ant_colony"),
  ...sized(`size: 16, ${RULE}`, "grid"),
  ...sized(`size: 16, count: 20, ${RULE}`, "particles"),
  ...sized(PLAN, "search"),
  ...sized(`${PLAN}, seeds: 1..=2`, "compare_search"),
  ...sized(SWEEP, "sweep"),
  ...sized(WORM, "organism"),
  ...sized('axiom: "F", rules: "F -> F+F"', "lsystem"),
  ...sized("random: |r| 1, mutate: |g, r| g", "genome"),
  ...sized("axes: [[0, 1]], bins: [2]", "archive"),
  ...sized("agents: [#{ program: |me| move_for(1, wander()) }]", "agent_world"),
  ...sized("program: |me| move_for(1, wander())", "agent"),
  ...sized("contact: |f| #{ force: -f.velocity }", "habitat"),
  ...sized("steps: 2, frames: 3", "animate"),
  ...sized("steps: 2, frames: 3, view: |s, n| life(#{ size: 8 })", "animate(options)"),
  ...sized('options: ["a"]', "choice"),

  ...each(
    "life(#{ size: 16 })",
    "sim state show/value frame/value translation/from translation/to",
  ),
  ...each("field(8, 1).paste(field(2, 0), 1, 1)", "field drift/from drift/to picture"),
  ...each("[[0, 0], [1, 2], [3, 1]]", "points velocities data rows corners"),
  ...each("vec2(1, 2)", "v point dot/a dot/b cross/a cross/b"),
  ...each("[3, 4]", "target direction"),
  ...each("[1, 2, 3]", "items budgets"),
  ...each("[0.5]", "genome crossover/a crossover/b"),
  ...each("true", "holds toggle/value select/condition"),
  ...each('"a"', "claim label text name group role"),
  ...each("0.5", "share level value from weight"),
  ...each("0", "low seconds id"),
  ...each(
    "1",
    "x y z a b to yes no high dx dy seed count index step initial cycles digits generations octaves",
  ),
  ...each(
    "2",
    "size limit budget length angle period most radius range distance turn margin clearance trail span base",
  ),
  ["lenia", "lenia(#{ size: 48 })"],
  ["slime", "slime(#{ size: 48, count: 20 })"],
  ["cluster", "dla().step(900)"],
  ["lsystem", 'lsystem(#{ axiom: "F", rules: "F -> F+F" })'],
  ["colonization", "colonization()"],
  ["system", "boids(#{ count: 20 })"],
  ["particles", "boids(#{ count: 20 })"],
  ["field/system", `grid(#{ size: 16, ${RULE} })`],
  ["param/system", `grid(#{ size: 16, ${RULE} })`],
  ["rolled/system", "particle_life(#{ count: 20 })"],
  ["system.field/name", '"t"'],
  ["param/name", '"k"'],
  ["channel/name", '"x"'],
  ["gray_scott.field/name", '"v"'],
  ["gierer_meinhardt.field/name", '"a"'],
  ["colormap/name", '"magma"'],
  ["download/name", '"a.txt"'],
  ["canvas", "canvas(#{ size: 16 })"],
  ["orbit/canvas", "attractor_flow(#{ count: 9 }).canvas()"],
  ["pointer", "pointer()"],
  ["colony", "ant_colony(#{ count: 3 })"],
  ["tour", "[0, 1, 2]"],
  ["search", `search(#{ ${PLAN} }).step()`],
  ["background", `background(search(#{ ${PLAN} }))`],
  ["comparison", `compare_search(#{ ${PLAN}, seeds: 1..=2 })`],
  ["arm/label", '"random"'],
  ["sweep", `sweep(#{ ${SWEEP} }, |o| o.a)`],
  ["closure", "|x| 1"],
  ...each("|x| true", "filter/closure some/closure all/closure find/closure"),
  ...each("|| 1", "time/closure phase/closure"),
  ["reduce/closure", "|sum, x| x"],
  ["closures", "[|| wait(1)]"],
  ["condition", "|| false"],
  ["genes", "vector_genome([[0, 1]])"],
  ["parents", "[[0.5]]"],
  ["ranges", "[[0, 1]]"],
  ["rng", "rng(1)"],
  ["objective", "edge_of_chaos()"],
  ...each('"B3/S23"', "evaluate/genome run/genome"),
  ["archive", "archive(#{ axes: [[0, 1]], bins: [2] })"],
  ["score", "#{ fitness: 1, behaviour: [0.5] }"],
  ["world", "agent_world(#{ agents: [#{ program: |me| move_for(1, wander()) }] })"],
  ["actor", "actor(0)"],
  ["steering", "wander()"],
  ["creature", "creature().trial(1)"],
  ["organism", `organism(#{ ${WORM} })`],
  ["lines", "lines([[0, 0], [1, 2]])"],
  ["patch", "field(2, 1)"],
  ["slices", "[field(3, 1), field(3, 1)]"],
  ["mesh", "mesh([field(3, 1), field(3, 1)])"],
  ["panels", "[life(#{ size: 8 })]"],
  ["choice/items", '["a"]'],
  ["symbols", '"F"'],
  ["hex", '"#ff0000"'],
  ["path", '"one.json"'],
  ["catalogue", '"none.json"'],
  ["range.map/range", "(0..3)"],
  ...each("(0..3)", "filter/range some/range all/range find/range reduce/range"),
  ["offset", "vec2(1, 0)"],
  ["dimension/points", "(0..400).map(|n| [n % 20 * 9, n / 20.0 * 9])"],
  ["amounts", "#{ a: 1 }"],
  ["best/score", "other.distance"],
  ["options", "#{}"],
]);

/** What a call needs round it, by its topic, name or signature. `$` is the call. */
export const SETTINGS = new Map([
  ["Agents' programs", "agent_world(#{ agents: [#{ program: |me| $ }] }).step(3)"],
  [
    "Steering",
    "agent_world(#{ walls: [[[90, 0], [90, 150]]], agents: [#{ program: |me| move_for(1, $) }, #{ at: [101, 100] }] }).step(3)",
  ],
  ["agent", "agent_world(#{ agents: [$] })"],
  ...each("grid(#{ size: 8, init: |c| #{ t: 1 }, rule: |c| #{ t: $.t } })", "at"),
  ...each(
    "particles(#{ count: 9, trail: 1, rule: |c| #{ position: c.position + $.a } })",
    "sample",
  ),
  ...each("particles(#{ count: 9, rule: |c| #{ position: $.position } })", "particle"),
  ...each("particles(#{ count: 9, trail: 1, rule: |c| { $; #{} } })", "deposit"),
  ...each(
    "particles(#{ count: 9, radius: 9, pair: |c, other| #{ n: $ }, rule: |c| #{ position: c.position + c.near.n } })",
    "least greatest best",
  ),
  ["edge_of_chaos", '$.evaluate("B3/S23")'],
  ["soliton", "$.evaluate(#{ radius: 4 })"],
  ["target_dimension", '$.evaluate(#{ axiom: "F", rules: "F -> F+F[F]", angle: 30 })'],
  ["locomotion", "$.evaluate(creature().body)"],
  ["growth_trial", `$.evaluate(#{ ${WORM} }.genome)`],
  ["colormap(name, share)", "grid(#{ size: 8, init: |c| #{ t: 1 }, draw: |c| $ })"],
  ["habitat", "creature(#{ habitat: $ })"],
  ...each(
    "$.breed([], 2, rng(1))",
    "life_genome lenia_genome lsystem_genome vector_genome body_genome genome",
  ),
]);

/** These say how much work to do, so a huge one runs until the time limit, as it should. */
export const WORK = new Set([
  "animate/steps",
  "compare_search/budget",
  "edge_of_chaos/scored",
  "edge_of_chaos/warmup",
  "life.activity/count",
  "sim.step/count",
]);

/** The options that may hold NaN. */
export const ANY_NUMBER = new Set(["choice/options", "plot/x", "table/columns"]);

/** These refuse any call from a static box. */
export const REFUSED = new Set(["sleep", "frame", "background"]);
