--- measures ---
let cells = measure("cells", 5); //> cells = 5
measure("mixed", [cells, 0.5, "a", (), #{ b: true }]) //> mixed = [5, 0.5, "a", (), #{ b: true }]

--- a name measured twice ---
for i in 0..2 { measure("x", i); } //! measured twice
//> x = 0

--- a simulation is not a measure ---
measure("x", [life()]) //! but holds a Life

--- a check needs a boolean ---
check("x", 1); //! `holds` must be true or false, but is 1

--- the last value ---
life(#{ size: 4 }) //> image

--- a last value with a semicolon ---
print(PI().fixed(3)); //> 3.142
2 + 2;

--- printing values ---
print(life(#{ pattern: "glider", size: [8, 6] })); //> Life(B3/S23, 8 × 6, generation 0, 5 alive)
show([1, 2], #{ caption: "pair" }); //> pair: [1, 2]
#{ a: field(2, 1) } //> #{"a": Field(2 × 2, from 1 to 1)}

--- time ---
time("work", || 6 * 7)
//> timed work
//> 42

--- scales are named once ---
let sim = gray_scott(#{ size: 8 });
show(montage([["a", sim], [2, sim.field("v")], sim.field("u"), sim.field("u").colormap("gray", -1, 2)]));
//> montage; v: magma, 0 to 0.5; u: viridis, 0 to 1; u: gray, -1 to 2
[sim, life()] //> montage; v: magma, 0 to 0.5

--- a panel that is no picture ---
montage([["a", 1]]) //! but holds 1

--- plots and tables ---
show(plot([1, 4, 9])); //> plot
show(plot([["a", [[0, 1], [1, 2]]], ["b", 0..2]], #{ x: [5, 6], points: true })); //> plot
show(table([[1, "a"], [2, "b"]], #{ columns: ["n", "name"] })); //> table
table([#{ a: 1, b: 2 }], #{ columns: ["b"] }) //> table

--- zero on a logarithmic axis ---
plot([1, 0], #{ log_y: true }) //! needs values above 0

--- a ragged table ---
table([[1, 2], [3]]) //! 1 cells, not 2, at index 1

--- clips ---
animate([["a", life()], ["b", life()]], #{ steps: 3 }); //> clip
let seen = [];
animate(#{ steps: 8, frames: 3, view: |_state, n| { seen.push(n); field(2, n / 8.0) } }); //> clip; viridis, 0 to 1
animate(1, #{ steps: 4, frames: 3, step: |x, count| x * 10 ** count, view: |x, n| { seen.push(x); ["x", life()] } }); //> clip
check("each frame is viewed once", seen == [0, 4, 8, 1, 100, 10000]);

--- a step that returns nothing ---
animate(life(), #{ step: |sim, count| { sim = sim.step(count); } }) //! must return the later state
//> clip

--- a view with too few parameters ---
animate(life(), #{ view: |sim| sim }) //! this closure cannot be called with

--- endless output ---
loop { check("again", true); } //! past the limit of 20000

--- a plot of an inclusive range ---
plot(1..=3) //> plot
