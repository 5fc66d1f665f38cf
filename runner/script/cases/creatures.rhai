--- a habitat remembers, and sees the time ---
let counting = habitat(#{ memory: |f| #{ count: 0 }, contact: |f| #{ count: f.count + 1, force: select((f.count == 5) & (f.step == 5), vec2(60 * f.mass, 0), 0) }, warmup: 0 });
let bug = creature(#{ habitat: counting });
check("it is pushed at one step", bug.step(5).travel < 1e-12 && bug.step(6).displacement[0] > 0.002);
check("a body comes back from JSON", creature(#{ body: parse_json(json(bug.body)), habitat: counting }).step(9) == bug.step(9));

--- a foot cannot be moved by hand ---
habitat(#{ contact: |f| #{ velocity: vec2(1, 0) } }) //! `velocity` is given to a foot

--- a channel that is not remembered ---
habitat(#{ contact: |f| #{ forse: vec2(1, 0) } }) //! `forse` is not a channel
//? `force`

--- a body that explodes scores least ---
let storm = habitat(#{ contact: |f| #{ force: vec2(1e6, 0) } });
check("whatever its fitness", locomotion(#{ habitat: storm, fitness: |c| 5 }).evaluate(creature().body).fitness == -1000);

--- a joint off its edges ---
creature(#{ body: #{ feet: [#{}, #{ at: [1, 0] }], edges: [[0, 1]], joints: [#{ pivot: 0, ends: [1, 1], knots: [0, 0, 0, 0] }] } }) //! joints[0]

--- three bare rules grow a crawler ---
let adult = organism(#{ genome: `{ "edges": [
    { "from": "back", "to": "back", "op": "divide" },
    { "from": "back", "to": "leg",  "op": "bud", "bilateral": true },
    { "from": "back", "to": "tail", "op": "bud" }
] }` }).grown();
check("its parts", ["back", "leg", "tail"].map(|role| adult.count(role)) == [4, 8, 1]);
check("its genome comes back", organism(#{ genome: adult.genome }).grown() == adult);
show(adult); //> image; 3 refused; the first is edges[2] (back → tail, bud): part 0 (back) could not bud, because part 2 (back) is in the way

--- extend and convert ---
let genome = #{ roles: #{ a: #{}, b: #{ size: [2, 0.2, 0.2] } }, edges: [#{ from: "a", to: "a", op: "extend", by: 2 }] };
check("longer", organism(#{ genome: genome }).grown().parts[0].size[0] == 1);
genome.edges.push(#{ from: "a", to: "b", op: "convert" });
check("and then another role", organism(#{ genome: genome }).grown().parts.map(|part| [part.role, part.size[0]]) == [["b", 2.0]]);

--- a part stops under a roof ---
let stem = organism(#{ genome: #{ rooted: true, roles: #{ stem: #{ size: [3, 0.1, 0.1] } } }, roofs: [[[0, 1.05, 0], [1, 0.1, 1]]] }).grown();
check("and says so", stem.parts[0].size[0] < 1.1 && stem.refusals[0].reason == "roof");

--- an edge with no such operation ---
organism(#{ genome: #{ edges: [#{ from: "a", to: "a", op: "bud" }, #{ from: "a", to: "a", op: "split" }] } }) //! `genome` is wrong at edges[1].op: unknown variant `split`

--- an edge to no role ---
organism(#{ genome: #{ roles: #{ a: #{} }, edges: [#{ from: "a", to: "b", op: "bud" }] } }) //! `genome` is wrong at edges[0]: `to` is "b"

--- a key that the operation has no use for ---
organism(#{ genome: #{ edges: [#{ from: "a", to: "a", op: "divide", bilateral: true }] } }) //! edges[0]: `bilateral` means nothing for divide

--- a creature is a value ---
check("two that are made alike are equal", creature().step(3) == creature().step(3) && creature() != creature(#{ seed: 2 }));
let falling = creature(#{ habitat: habitat(#{ gravity: -1 }) }).step(3);
check("setting nothing keeps its habitat and its age", falling.set(#{}) == falling && falling.set(#{}).steps == 3);
