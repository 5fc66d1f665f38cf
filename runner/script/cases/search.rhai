--- a bowl ---
//module
export const plan = #{ genome: vector_genome([[-1, 1], [-1, 1], [-1, 1]]), objective: |v| #{ cases: v.map(|x| -x * x), behaviour: v.extract(0, 2) }, budget: 200 };

--- a search is a simulation ---
import "a bowl" as bowl;
let start = search(bowl::plan);
check("it starts empty", start.best == () && start.evaluations == 0 && !start.done);
check("steps add up", start.step(2).step(3) == start.step(5) && start.step(5).evaluations == 60 && start.step(5) != start.step(4));
let end = start.finish();
check("it ends at its budget", end.done && end.evaluations == 200 && end.step() == end && end.history.len() == end.steps);
check("it finds the bottom", end.best.fitness > -0.01 && end.best == end.records[-1]);
check("it can go on", end.set(#{ budget: 300, mu: 3 }).finish().evaluations == 300);
check("it can start from a genome", search(bowl::plan + #{ start: [[0, 0, 0]] }).step().best.evaluation == 1);
show(end); //> image
show(end.plot()); //> plot

--- a comparison agrees with separate searches ---
import "a bowl" as bowl;
let result = compare_search(bowl::plan + #{ seeds: [4, 9] });
let alone = [4, 9].map(|seed| search(bowl::plan + #{ seed: seed, method: "climb", budget: 37 }).finish().best.fitness);
check("at a smaller budget", result.arm("climb", 37).bests == alone && result.arm("random").wins == 0);

--- an arm that is not there ---
import "a bowl" as bowl;
compare_search(bowl::plan + #{ budget: 2 }).arm("evolved") //! cannot be "evolved"
//? `evolve`

--- an archive by hand equals that of a search ---
import "a bowl" as bowl;
let empty = archive(#{ axes: [[-1, 1], [0, 1]], bins: [2, 2] });
let found = search(bowl::plan + #{ method: "random", budget: 20, lambda: 20, archive: empty }).finish();
let judge = objective(bowl::plan.objective);
let filled = found.parents.reduce(|sum, one| sum.add(one.genome, judge.evaluate(one.genome)), empty);
check("the same", filled.qd_score == found.archive.qd_score && filled.off_grid == found.archive.off_grid && filled.off_grid > 0 && empty.coverage == 0);
check("as a field", filled.field().size == [2, 2]);

--- a saved archive of format 1 opens whole ---
let saved = archive(#{ file: "archive-1.json" });
check("its elites", saved.elites.map(|elite| [elite.cell, elite.genome, elite.fitness]) == [[[0], "B3/S23", 0.25], [[3], #{ mu: 0.1, shells: [1] }, -1.0]]);
check("and it saves as it was", saved.off_grid == 2 && parse_json(saved.json()) == read_json("archive-1.json"));

--- built-in genomes are options for their models ---
let dice = rng(1);
check("Life", life(#{ rule: life_genome(#{ radius: 3 }).random(dice) }).step().steps == 1);
check("Lenia", lenia(lenia_genome().random(dice) + #{ size: 32, seed: 1 }).radius == 6);
check("L-systems", lsystem_genome().breed([], 3, dice).map(|genome| lsystem(genome).step(2).steps) == [2, 2, 2]);
check("death scores −1", soliton(#{ size: 16 }).evaluate(#{ radius: 4, mu: 0.9, sigma: 0.001 }).fitness == -1);

--- a genome for another objective ---
search(#{ genome: lenia_genome(), objective: edge_of_chaos() }).step() //! `genome` is wrong

--- an option that the method has no use for ---
search(#{ genome: life_genome(), objective: |rule| 0, method: "random", mu: 3 }) //! `mu` means nothing
//^ mu

--- lexicase with no cases ---
search(#{ genome: life_genome(), objective: |rule| 0, selection: "lexicase" }).finish() //! must give `cases`

--- a fitness that is NaN ---
search(#{ genome: life_genome(), objective: |rule| sqrt(-1) }).finish() //! gave NaN

--- an error in an objective is placed there ---
let plan = #{ genome: life_genome(), objective: |rule|
    rule.nothing //! has no property
};
search(plan).finish()

--- a mutation that returns nothing ---
search(#{ genome: genome(#{ random: |rng| 1, mutate: |g, rng| { g + 1; let h = 0; } }), objective: |g| g }).finish() //! `mutate` must return the genome

--- an objective cannot count its calls ---
let calls = 0;
search(#{ genome: life_genome(), objective: |rule| { calls += 1; 0 } }) //! cannot change `calls`

--- a background search takes a generation a frame ---
//live
import "a bowl" as bowl;
let running = background(search(bowl::plan));
for frames in 0..3 {
    print(running.latest().steps);
    frame(field(1, 0));
}
//> 1
//> live
//> 2
//> 3

--- a background search in a static box ---
import "a bowl" as bowl;
background(search(bowl::plan)) //! only for a live box

--- a sweep ---
let grid = sweep(#{ over: #{ a: [1, 2], b: ["=x", "y,z"] }, seeds: [10, 20] }, |o| o.a * o.seed);
check("its rows", grid.rows[2] == #{ a: 2, b: "=x", mean: 30.0, least: 20.0, most: 40.0 });
check("its file keeps text as text", grid.csv().split("\n").extract(0, 4) == ["a,b,seed,value", "1,'=x,10,10.0", "1,'=x,20,20.0", "1,\"y,z\",10,10.0"]);
show(grid.heat_map()); //> table; mean: viridis, 15 to 30
show(grid.plot()); //> plot

--- a sweep that is too large ---
sweep(#{ over: #{ a: 0..1000, b: 0..1000 } }, |o| 0) //! 100000 runs

--- a sweep's range that falls ---
sweep(#{ over: #{ a: [1, 2] } }, |o| o.a).plot(#{ range: [1, 0] }) //! `range` must be `[low, high]`
//^ range
