--- Output ---
let glider = life(#{ pattern: "glider" });
print(`rule ${glider.rule}`);
check("it keeps its five cells", measure("cells", glider.step(4).population) == 5);

--- Figures ---
let soup = life(#{ size: 48 });
show(montage([["start", soup], ["later", soup.step(100)]]), #{ caption: "A soup settles." });
show(plot((0..100).map(|n| soup.step(n).population), #{ x_label: "generation" }));
animate(soup, #{ steps: 40 });

--- Inputs and live boxes ---
let board = life();
loop {
    board = board.step(slider("pace", #{ min: 1, max: 10, step: 1 }));
    frame(board);
}

--- Simulations ---
let run = gray_scott(#{ size: 64 }).step(100);
let control = run.set(#{ feed: 0 });
check("steps add up", run.step(3).step(4) == run.step(7));
check("the control goes its own way", control.step(7) != run.step(7));

--- Life ---
let acorn = life(#{ pattern: "acorn", edges: "open" });
measure("cells", acorn.step(500).population);
check("a pulsar has period 3", life(#{ pattern: "pulsar" }).cycle().period == 3);

--- Elementary automata ---
show(elementary(#{ rule: 30, size: 129 }).field(64));

--- Cyclic automata ---
show(cyclic(#{ size: 96 }).step(300));

--- Life in three dimensions ---
show(life3d(#{ size: 24 }).step(10).mesh());

--- Gray–Scott ---
let maze = gray_scott(#{ preset: "maze", size: 96 }).step(3000);
measure("features", maze.field("v").morphology().features);
show(maze);

--- Diffusion ---
let drop = diffusion(#{ size: 64 });
check("it keeps its total", abs(drop.step(100).field().sum() / drop.field().sum() - 1) < 1e-5);

--- Gierer–Meinhardt ---
show(gierer_meinhardt(#{ size: 64 }).step(2000));

--- Lenia ---
let run = lenia().run(100);
check("Orbium lives, and travels", run.outcome == "bounded" && run.drift > 50);
show(run);

--- Slime mould ---
show(slime(#{ size: 128, count: 2000 }).step(200));

--- Clusters ---
let cluster = dla().step(2000);
measure("dimension", cluster.dimension().dimension);
show(cluster);

--- L-systems ---
let curve = lsystem(#{ axiom: "F--F--F", rules: "F -> F+F--F+F", angle: 60 }).step(3);
check("each line has become four, three times", curve.lines().segments == 3 * 64);
show(curve);

--- Space colonization ---
show(colonization().step(60));

--- Rules ---
let heat = grid(#{
    size: 64,
    init: |c| #{ t: select(c.x < 32, 1, 0) },
    rule: |c| #{ t: (c.at(-1, 0).t + 2 * c.t + c.at(1, 0).t) / 4 },
});
check("heat is kept", abs(heat.step(100).field("t").mean() - 0.5) < 1e-6);

--- Inside a rule ---
let crowd = particles(#{
    count: 500, size: 100, radius: 6,
    pair: |c, other| #{ push: -other.direction },
    rule: |c| #{ position: c.position + 0.1 * c.near.push },
});
show(crowd.step(50));

--- Arithmetic in rules ---
show(grid(#{ size: 96, init: |c| #{ height: smoothstep(-0.5, 0.5, noise(c.position / 16)) } }));

--- Canvases ---
let flock = boids(#{ count: 200 });
let view = flock.canvas().set(#{ fade: 0.1 });
for n in 0..20 {
    flock = flock.step();
    view = view.draw(flock);
}
show(view);

--- Crowds ---
let flock = boids(#{ count: 300 });
check("neighbours come to agree", flock.step(200).polarization(40) > flock.polarization(40));

--- Ant colonies ---
let colony = ant_colony(#{ count: 20 }).step(30);
measure("tour", colony.best_length);
show(colony);

--- Searches ---
let plan = #{ genome: life_genome(), objective: edge_of_chaos(), budget: 60 };
measure("best", search(plan).finish().best.genome);
show(compare_search(plan + #{ seeds: 1..=3 }).table());

--- Genomes ---
let genes = vector_genome([[-1, 1], [0, 10]]);
let dice = rng(1);
let child = genes.mutate(genes.random(dice), dice);
download("child.json", json(child));

--- Objectives ---
let lasting = objective(|rule| life(#{ rule: rule }).step(50).activity(10));
check("Life outlasts a rule with no births", lasting.evaluate("B3/S23").fitness > lasting.evaluate("B/S23").fitness);

--- Archives ---
let empty = archive(#{ axes: [[0, 1], [0, 1]], bins: [5, 5] });
let found = search(#{ genome: life_genome(), objective: edge_of_chaos(), method: "map_elites", archive: empty, budget: 80 }).finish();
measure("coverage", found.archive.coverage);

--- Agents ---
let world = agent_world(#{ agents: [#{ at: [20, 20], program: |me| move_for(10, arrive([150, 100])) }] });
check("it gets there", world.step(600).agents[0].near([150, 100], 1));

--- Agents' programs ---
let shuttle = |me| loop {
    phase("out", || move_until(|| me.x > 150, seek([200, 100])));
    wait(0.5);
    phase("back", || move_until(|| me.x < 50, seek([0, 100])));
};
show(table(agent_world(#{ agents: [#{ program: shuttle }] }).step(600).events));

--- Steering ---
let way = route([180, 100]) + 0.5 * avoid_walls(3);
let world = agent_world(#{ walls: [[[100, 40], [100, 200]]], agents: [#{ at: [20, 150], program: |me| move_for(9, way) }] });
check("it goes round the wall", world.step(480).agents[0].x > 170);

--- Evolving creatures ---
let mud = habitat(#{ contact: |f| #{ force: -f.velocity * mix(f.free_drag, f.foot_drag, f.contact), grip: f.contact, anchor: f.position } });
let best = search(#{ genome: body_genome(), objective: locomotion(#{ habitat: mud }), budget: 36 }).finish().best;
show(creature(#{ body: best.genome, habitat: mud }).trial(5));

--- Growing creatures ---
let worm = organism(#{ genome: #{ edges: [#{ from: "ring", to: "ring", op: "divide" }] } }).grown();
check("it has divided twice", worm.count("ring") == 4);
show(worm);

--- Fields ---
let spot = field(32, 0).paste(field(8, 1), 12, 12);
check("it covers a sixteenth", spot.mean() == 1.0 / 16);
show((spot + 0.2 * uniform(1, 32)).colormap("magma", 0, 1.2));

--- Measures ---
let spots = field(40, 0).paste(field(6, 1), [[4, 4], [20, 24]]);
check("there are two", spots.morphology().features == 2);

--- Lines ---
let square = lines([[0, 0], [2, 0], [2, 2], [0, 2]], #{ closed: true });
check("its area is 4", square.area == 4);
show(square + dots([[1, 1]]));

--- Meshes ---
let block = mesh((0..4).map(|z| field(4, 1)));
check("it is closed, with no handles", block.watertight && block.euler == 2);

--- Random numbers ---
let dice = rng(7);
measure("throws", (0..5).map(|n| dice.int(1, 7)));

--- Arrays and ranges ---
let ends = (1..=8).par_map(|seed| life(#{ seed: seed }).step(100).population);
measure("median", ends.median());

--- Numbers ---
check("division says which kind it is", div(7, 2) == 3 && 7.0 / 2 == 3.5);
print(sqrt(2).fixed(3));
