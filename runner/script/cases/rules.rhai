--- a grid on each device ---
for device in ["cpu", "gpu"] {
    let sim = grid(#{
        size: [3, 2], device: device, edges: "wall", params: #{ rate: 1, wind: vec2(1, 2), table: [[1, 2], [3, 4]] },
        init: |c| #{ t: c.id, tag: 7, v: c.wind },
        rule: [|c| #{ t: c.at(1, 0).t * c.rate }, |c| #{ tag: c.tag + c.t + c.table[c.y][1], v: c.v + c.at(-c.x, 0).t }],
    });
    check("passes see each other", sim.step().field("tag").rows() == [[10, 11, 9], [15, 16, 11]]);
    check("vectors are channels", sim.step().field("v.y").rows() == [[3, 3, 3], [6, 6, 6]]);
    check("a parameter is one line", sim.set(#{ rate: 2 }).step().field("t").sum() == 24 && sim.set(#{ params: #{ rate: 0 } }).step().field("t").max() == 0);
    check("so is data", sim.set(#{ t: [[0, 0, 9], [0, 0, 0]] }).step(2).field("t").get(0, 0) == 9);
    check("steps add up", sim.step(2).step() == sim.step(3) && sim != sim.step() && sim.set(#{ device: "cpu" }) == sim);
    check("it is where it was put", (sim.device == "cpu") == (device == "cpu"));
}

--- particles and their neighbours ---
for device in ["cpu", "gpu"] {
    let sim = particles(#{
        size: 20, radius: 4, device: device, positions: [[1, 5], [18, 5], [1, 5], [10, 10]],
        init: |c| #{ n: 0, way: 0, gap: 0, who: 0 },
        pair: |c, other| #{ n: 1, way: other.direction, gap: least(other.distance), who: best(other.distance, other.id) },
        rule: |c| #{ n: c.near.n, way: c.near.way.x, gap: min(c.near.gap, 99), who: c.near.who, x: c.x - 2 },
    }).step();
    let found = ["n", "way", "gap", "who", "x"].map(|name| sim.channel(name).values().map(|value| round(value)));
    check("each is seen once, round the edge too", found == [[2, 2, 2, 0], [-1, 2, -1, 0], [0, 3, 0, 99], [1, 0, 1, 0], [19, 16, 19, 8]]);
    check("there may be none", particles(#{ count: 0, device: device, radius: 1, pair: |a, b| #{ n: 1 }, rule: |c| #{ x: c.near.n } }).step().channel("x").sum() == 0);
}

--- gray-scott on a GPU ---
let on = |device| gray_scott(#{ size: 40, device: device }).step(50).field("v");
check("is the same model", abs(on.call("cpu") - on.call("gpu")).max() < 0.0001 && gray_scott().set(#{ device: "gpu" }).device != "cpu");

--- arithmetic is that of plain numbers ---
let all = |x| [x % 4, -x % 4, x ** 2, 2 ** x, sign(-x), round(x / 2), clamp(x, 0, 2), x in 0..5, x in [5, 6], x !in 0..=5, (x > 1) ^ (x > 2), atan(x, -1), mix(1, 3, x)];
let expected = [1, -1, 25, 32, -1, 3, 2, 0, 1, 0, 0, atan(5, -1), 11];
for i in 0..expected.len() {
    let i = i;
    let found = grid(#{ size: 1, init: |c| #{ t: all.call(c.x + 5)[i] } }).field("t").sum();
    check(`item ${i}`, abs(found - expected[i]) < 0.0001);
}

--- vectors outside a rule ---
print([normalize(vec2(3, 4)), cross(vec3(1, 0, 0), vec3(0, 1, 0)), limit(vec2(0, 9), 2), length(2 * vec2(3, 4)), rgb("#ff0000"), lookup([7, 8], 5)]);
//> [vec2(0.6, 0.8), vec3(0.0, 0.0, 1.0), vec2(0.0, 2.0), 10.0, vec3(1.0, 0.0, 0.0), 8.0]

--- a third axis, seen by a camera ---
let cloud = particles(#{ count: 9, init: |c| #{ position: vec3(-c.id, 0, c.id) }, rule: |c| #{ z: c.z + 1 } }).step();
check("is not wrapped", cloud.channel("x").min() == -8 && cloud.channel("z").max() == 9);
canvas(#{ size: 32, style: "light", mean: true, camera: #{ yaw: 1, target: [0, 0, 4] } }).draw(cloud) //> image

--- if on a traced value ---
grid(#{ init: |c| #{ t: if c.x < 3 { 1 } else { 0 } } }) //! cannot branch on a traced value
//? select(condition

--- and on a traced value ---
grid(#{ init: |c| #{ t: c.x < 3 && c.y < 3 } }) //! cannot branch
//? `&`

--- switch on a traced value ---
fn pick(x) { switch x { 0 => 5, _ => 7 } } //! `switch` cannot choose by a traced value
check("a plain one still works", pick(0) == 5 && switch -1 + 2 { 1 => true, _ => false });
grid(#{ init: |c| #{ t: pick(c.x) } })

--- indexing by a traced value ---
grid(#{ init: |c| #{ t: [1, 2][c.x] } }) //! no number until the rule runs
//? lookup(

--- a misspelt channel ---
grid(#{ init: |c| #{ heat: 0 },
    rule: |c| #{ heat: c.at(0, 1).haet } }) //! no channel or parameter `haet`
//? `heat`

--- writing a channel that is not there ---
grid(#{ init: |c| #{ heat: 0 },
    rule: |c| #{ heta: 1 } }) //! `heta` is not a channel
//^ heta

--- a rule that returns no map ---
grid(#{ init: |c| #{ t: 0 }, rule: |c| c.t + 1 }) //! `rule` must return a map

--- a vector for a number ---
grid(#{ init: |c| #{ t: 0 }, rule: |c| #{ t: c.size } }) //! expected a number, but found a vec2 for `t`

--- a traced value that escapes ---
let kept = 0;
grid(#{ init: |c| { kept = c.x; #{ t: 0 } } });
kept + 1 //! already recorded

--- neighbours with no radius ---
particles(#{ pair: |a, b| #{ n: 1 }, rule: |c| #{ x: c.near.n } }) //! `radius` must be above 0

--- a misspelt parameter ---
grid(#{ params: #{ rate: 1 }, init: |c| #{ t: 0 } }).set(#{ rat: 2 }) //! not an option, a parameter or a channel
//? `rate`

--- a grid that cannot fit ---
grid(#{ size: 1000000, init: |c| #{ t: 0 } }) //! memory limit

--- WGSL in a static box ---
grid(#{ init: |c| #{ t: 0 }, wgsl: `t = 1.0;` }) //! never starts by itself

--- a mistake in WGSL ---
//live
grid(#{ init: |c| #{ t: 0 }, wgsl: `
    t = 1.0;
    t += haet; //! no definition in scope for identifier
` })
//^ haet

--- a wrong type in WGSL ---
//live
particles(#{ wgsl: `
    let n = ${1 + 1};
    position = c.id; //! not valid WGSL
` })

--- a loop ---
//live
let n = 0;
loop {
    n += slider("by", #{ max: 9, value: 2, step: 1 });
    try { frame(life(#{ size: 4 })); } catch { print("a loop's end cannot be caught"); }
    measure("n", n);
    check("it counts", n > 0);
}
//> live
//> n = 4

--- a frame in a static box ---
frame(life()) //! only for a live box

--- inputs have starting values ---
check("as given", [slider("a"), toggle("b"), toggle("c", #{ value: true }), choice("d", [4, 5]), pointer().pressed] == [0, false, true, 4, false]);

--- a grid and a trail ---
particles(#{ grid: #{ init: |c| #{ t: 0 } }, trail: 1 }) //! `trail` does not go with `grid`

--- a rule and WGSL ---
grid(#{ init: |c| #{ t: 0 }, rule: |c| #{ t: 1 }, wgsl: `t = 1.0;` }) //! `wgsl` does not go with `rule`

--- a range as data ---
check("stands for an array", particles(#{ count: 3, data: #{ k: 0..3 } }).channel("k").values() == [0, 1, 2]);
