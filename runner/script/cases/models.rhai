--- the protocol ---
for sim in [life(), gray_scott(#{ size: 33 })] {
    check("steps add up", sim.step(3).step(4) == sim.step(7) && sim.step(3).step().steps == 4);
    check("and leave the start alone", sim.step(7) != sim && sim.steps == 0 && sim.step(0) == sim);
    check("set keeps the age", sim.step(2).set(#{}).steps == 2);
}

--- life from data ---
let glider = life(#{ pattern: "glider", size: 9 });
check("rows of text", life(#{ cells: [".O.", "..O", "OOO"], size: 9 }) == glider);
check("rows of numbers", life(#{ cells: [[0, 1, 0], [0, 0, true], [1, 1, 1.0]], size: 9 }) == glider);
check("its own field", life(#{ size: 9 }).set(#{ cells: glider.field() }) == glider);
check("a soup", life(#{ size: [70, 5], density: 0.2, seed: 3 }) == life(#{ cells: uniform(3, [70, 5]) < 0.2 }));
check("bounds", glider.bounds == #{ left: 3, top: 3, right: 5, bottom: 5, width: 3, height: 3 });
check("of nothing", life(#{ density: 0 }).bounds == () && translation(life(#{ density: 0 }), glider) == ());
check("a wall makes it a block", glider.set(#{ edges: "wall" }).cycle().period == 1 && glider.cycle().period == 36);

--- cells that are not 0 or 1 ---
life(#{ cells: [[0, 0.5]] }) //! `cells` must be 0 or 1 everywhere, but is 0.5 at (1, 0)

--- two starts at once ---
life(#{ pattern: "block", density: 0.5 }) //! give one of them

--- an unknown pattern ---
life(#{ pattern: "glidr" }) //! `pattern` must be
//? `glider`

--- unknown edges ---
life(#{ edges: "walls" }) //! `edges` cannot be "walls"
//? `wall`

--- a grid that cannot fit ---
gray_scott(#{ feed: 0.03, size: 1000000000 }) //! past the memory limit of 4 GiB
//^ size

--- gray-scott from data ---
let sim = gray_scott(#{ size: [20, 9], preset: "maze", kill: 0.06, seed: 4 }).step(5);
check("options override the preset", [sim.feed, sim.kill, sim.size] == [0.029, 0.06, [20, 9]]);
check("fields make the same state", gray_scott(#{ u: sim.field("u"), v: sim.field("v"), feed: 0.029, kill: 0.06 }) == sim);
check("set changes only what it names", sim.set(#{ v: field([20, 9], 0) }).field("u") == sim.field("u"));
check("no patches, no pattern", gray_scott(#{ patches: 0 }).step(10).field("v").max() == 0);

--- past the stability bound ---
gray_scott(#{ du: 1.5 }) //! `du` must be from 0 to 1, but is 1.5, past the stability bound
//^ du

--- a negative rate ---
gray_scott().set(#{ feed: -0.01 }) //! `feed` must be from 0 to 0.2, but is -0.01

--- a rate that is NaN ---
gray_scott(#{ kill: sqrt(-1) }) //! `kill` must be from 0 to 0.2, but is NaN

--- fields of two sizes ---
field(2, 0) + field(3, 0) //! one field is 2 × 2 and the other 3 × 3

--- field arithmetic ---
let a = field([[1, 2], [3, 4]]);
check("with numbers", (2 * a - 1).rows() == [[1, 3], [5, 7]] && (12 / a).get(0, 1) == 4 && (a ** 2).sum() == 30);
check("with fields", (a * a + -a).rows() == [[0, 2], [6, 12]] && max(a, 2.5).min() == 2.5 && sqrt(a * a) == a);
check("comparisons", (a >= 3).mean() == 0.5 && a != a + 1);
check("pasting", field([3, 2], 0).paste([[7]], [[0, 0], [2, 1]]).paste([[1]], 1, 0).rows() == [[7, 1, 0], [0, 0, 7]]);
check("cropping", a.crop(1, 0, [1, 2]).rows() == [[2], [4]]);
let at = coordinates([3, 2]);
a += 1;
check("coordinates", (at.x + 10 * at.y).rows() == [[0, 1, 2], [10, 11, 12]] && a.min() == 2);

--- a field compared with a number ---
field(2, 1) == 1 //! must be a Field
//? each cell

--- a patch that does not fit ---
field(4, 0).paste(field(2, 1), 0, 3) //! outside a field of 4 × 4
//^ 3

--- random numbers ---
let random = rng(1);
fn draw(from) { from.float() }
check("one stream for fields and draws", [draw(random), draw(random)] == uniform(1, [2, 1]).rows()[0]);
check("the published first value", uniform(1, 1).get(0, 0).fixed(7) == "0.5665615");
let dice = (0..600).map(|n| random.int(1, 7));
check("integers fill their range", dice.min() == 1 && dice.max() == 6 && abs(dice.mean() - 3.5) < 0.35);
let deck = random.shuffled(0..20);
check("a shuffle is a permutation", deck != (0..20).to_array() && deck.order() == (0..20).to_array() && random.pick(deck) in deck);
