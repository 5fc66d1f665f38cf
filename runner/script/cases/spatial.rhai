--- every model follows the protocol ---
let all = [
    life(#{ rule: "Star Wars" }), life(#{ edges: "open" }), elementary(), cyclic(#{ size: 20 }), life3d(#{ size: 16 }), diffusion(#{ size: 9 }),
    gierer_meinhardt(#{ size: 9 }), lenia(), boids(#{ count: 50 }), slime(#{ count: 50, size: 32 }), dla(), eden(), sprinkle(), lsystem(), colonization(),
];
for sim in all {
    check(`${sim}: steps add up`, sim.step(3).step(4) == sim.step(7) && sim.step(3).step().steps == 4);
    check(`${sim}: and leave the start alone`, sim.step(7) != sim && sim.steps == 0 && sim.step(0) == sim);
    check(`${sim}: set keeps the state and the age`, sim.step(2).set(#{}) == sim.step(2) && sim.step(2).set(#{}).steps == 2);
    sim.step(2).image();
}

--- open boards ---
let glider = life(#{ pattern: "glider", size: 9, edges: "open" });
let far = glider.step(4000);
check("it goes on for ever", translation(glider, far) == [1000, 1000] && far.bounds.left == 1003 && glider.cycle(500) == ());
check("a crop is a fixed frame", far.crop(1000, 1000, 9) == glider.set(#{ edges: "wall" }));
check("the field holds it all", far.field().size == [1006, 1006] && far.field().sum() == 5);
show(glider.step(40000)); //> image; 10 × 10 cells to a pixel

--- walls that would cut cells off ---
life(#{ pattern: "glider", size: 9, edges: "open" }).step(40).set(#{ edges: "wall" }) //! would leave out the cell at (14, 13)

--- generations ---
let brain = life(#{ rule: "/2/3", cells: [[1, 1, 0, 2]], size: 8 });
check("cells age", brain.step().field().max() == 2 && brain.population == 3 && brain.rule == "/2/3");
check("with two states it is Life", life(#{ rule: "23/3/2" }).step(9) == life().step(9));

--- a state that the rule lacks ---
life(#{ rule: "/2/3" }).step().set(#{ rule: "Life" }) //! B3/S23 has no state 2

--- a rule of another family ---
life(#{ rule: "B2-a/S12" }) //! is non-totalistic
//^ rule

--- elementary from data ---
check("text", elementary(#{ rule: 184, cells: "OO.O." }).step().field().rows() == [[1, 0, 1, 0, 1]]);
check("centred", elementary(#{ cells: [1], size: 9 }) == elementary(#{ size: 9 }));

--- a rule number out of range ---
elementary(#{ rule: 256 }) //! `rule` must be a whole number from 0 to 255

--- a threshold that cannot be met ---
cyclic(#{ threshold: 9 }) //! `threshold` must be from 1 to 8

--- a creature with no catalogue ---
lenia(#{ creature: "Scutium" }) //! needs a `catalogue`

--- a kernel with no weight ---
lenia(#{ radius: 1 }) //! leaves no cell any weight

--- lenia from noise ---
let blot = lenia(#{ seed: 3, radius: 6, shells: [0.5, 1], size: [50, 40] });
check("it is a blot", blot.field().get(25, 20) > 0.39 && blot.field().get(25, 29) == 0 && abs(blot.kernel().sum() - 1) < 1e-6);

--- a parameter of a built-in rule out of range ---
boids(#{ alignment: -1 }) //! `alignment` must be from 0 to 100
//^ alignment

--- a misspelt urge ---
boids(#{ alignement: 0 }) //! `alignement` is not an option
//? `alignment`

--- boids from data ---
let two = boids(#{ positions: [[1, 5], [259, 5]], "velocity.x": [1, 1], "velocity.y": [0, 0] });
check("they meet round the torus", two.neighbour_distances() == [2, 2] && two.polarization() == 1 && abs(two.step().points()[0][0] - 1.94) < 1e-5);
let flock = boids().step(50);
let rebuilt = boids(#{ positions: flock.points().map(|at| at.extract(0..2)), "velocity.x": flock.channel("velocity.x"), "velocity.y": flock.channel("velocity.y") });
check("a state has one future, however it was reached", rebuilt.step(50).points() == flock.step(50).points());

--- more agents than cells ---
slime(#{ size: 16, count: 200 }) //! each agent needs a cell

--- more cells than a disc holds ---
sprinkle(#{ radius: 3, count: 100 }) //! `count` must be from 0 to 12

--- rules in three forms ---
let word = |rules| lsystem(#{ axiom: "A", rules: rules }).step(3).word;
check("agree", [word.call("A -> AB; B -> A"), word.call(["A -> AB", "B -> A"]), word.call(#{ A: "AB", B: "A" })].all(|found| found == "ABAAB"));

--- a rule that cannot be read ---
lsystem(#{ rules: "F -> F[+F" }) //! `rules` has "F -> F[+F", in which `[` and `]` do not pair up

--- lines ---
let square = lines([[0, 0], [2, 0], [2, 2], vec2(0, 2)], #{ closed: true });
check("measure themselves", [square.length, square.area, square.segments, square.loops] == [8, 4, 4, 1]);
let both = square + lines([[[0, 0], [3, 4]], [[0, 0, 0], [0, 0, 2]]]) + dots([[9, 1]], #{ color: "#ff0000" });
check("and add up", [both.count, both.length, both.bounds.right] == [4, 15, 9] && both.points()[3] == [[9, 1, 0]]);
check("colours reach the file", both.svg().contains("#ff0000"));
show(square.over(field(4, 0))); //> image; viridis, 0 to 1

--- a point that is not finite ---
lines([[0, 0], [1, sqrt(-1)]]) //! but holds NaN

--- a window with no area ---
dots([[0, 0]], #{ window: [0, 0, 0, 1] }) //! `window` must be

--- a file name that is a path ---
download("../a.txt", "x") //! must be a plain file name

--- a wrong type says what it is ---
translation(life(), gray_scott()) //! but is a GrayScott

--- a density for cells that are given ---
life3d(#{ cells: [field(2, 1)], density: 0.5 }) //! `density` does not go with `cells`

--- a size and a rate read back ---
let drop = diffusion(#{ size: [9, 8], rate: 0.25 });
let skin = gierer_meinhardt(#{ size: 9, da: 0.03, dh: 0.5, rate: 0.02 });
check("of a chemistry", [drop.size, drop.rate] == [[9, 8], 0.25] && [skin.da, skin.dh, skin.rate] == [0.03, 0.5, 0.02]);
check("of a ring", elementary(#{ size: 9 }).size == 9);
