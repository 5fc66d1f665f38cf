--- integers stand for floats ---
check("functions", sqrt(4) == 2 && hypot(3, 4.0) == 5 && floor(3) == 3 && 3.round == 3 && !is_nan(1) && log(8, 2) == 3);
check("options", gray_scott(#{ size: 4, du: 1 }).du == 1.0);
check("conversions", 2.to_int() == 2 && 2.5.to_float() == 2.5 && 2.5.to_int() == 2 && max(1, 2.5) == 2.5);
check("and whole floats for integers", life(#{ size: 8.0 }).step(floor(2.5)).steps == 2);

--- a fraction is not a count ---
life().step(2.5) //! `count` must be a whole number, 0 or more, but is 2.5
//^ 2.5

--- a misspelt key ---
let run = #{ speed: 1 };
run.sped //! no key `sped`
//? `speed`

--- a misspelt key of a result ---
field(4, 0).morphology().feature //! no key `feature`
//? `features`

--- a misspelt option ---
life(#{ size: 8,
    patern: "glider" }) //! `patern` is not an option
//? `pattern`
//^ patern

--- unused step ---
let sim = life();
sim.step(); //! the result of `step` is unused
//? sim = sim.step()

--- unused step in a loop ---
let board = life();
for i in 0..3 { if i > 1 { board.step(2) } } //! unused
//? board = board.step(…)

--- unused set in a function ---
fn control(sim) {
    sim.set(#{ rule: "B2/S" }); //! unused
    sim
}

--- unused figure ---
montage([life()]); //! unused
//? show(montage(

--- results that are used ---
fn later(sim) { sim.step(); }
let items = [0];
items.set(0, 1);
let counter = #{ n: 0, step: || this.n += 1 };
counter.step();
let sim = if items[0] == 1 { life().step() } else { life() };
check("all ran", later(sim).steps == 2 && counter.n == 1);

--- inexact division ---
1 / 2 //! 1 / 2 is not a whole number
//? `1.0 / 2`
//? `div(1, 2)`

--- inexact division by assignment ---
let n = [7];
n[0] /= 2; //! 7 / 2 is not a whole number

--- exact division ---
let n = 8;
n /= 2;
let x = 1.0;
x /= 4;
check("is whole", n == 4 && type_of(6 / 3) == "i64" && 1.0 / 2 == 0.5 && 1 / 2.0 == 0.5 && x == 0.25 && div(-7, 2) == -3);

--- division by zero ---
1 / 0 //! divided by 0

--- negated power ---
let x = 3;
-x**2 //! needs brackets
//? -(x ** 2)

--- negated power of a literal ---
print(`${1 + -2.0 ** 2}`); //! needs brackets

--- negated power of a call ---
let x = [3];
exp(-(x[0] - 1).abs() ** 2) //! needs brackets

--- powers with brackets ---
let x = 3;
let y = 2.0;
y **= 3;
check("mean what they say", -(x ** 2) == -9 && (-x) ** 2 == 9 && 1 - x ** 2 == -8 && 1 -2 ** 2 == -3 && -1 * x ** 2 == -9);
check("of any numbers", 2 ** -1 == 0.5 && 4 ** 0.5 == 2 && y == 8);

--- a closure kept from a loop ---
let all = [];
for i in 0..3 { all.push(|| i); } //! only the last value of `i`
//? let i = i;

--- a closure kept by way of a variable ---
let all = [];
for (item, n) in [5, 6] {
    let get = || n; //! only the last value of `n`
    if item > 0 { all += [#{ get: get }]; }
}

--- closures that are safe in a loop ---
let kept = [];
let total = 0;
for i in 0..3 {
    total += [1, 2].map(|x| x * i).sum();
    let twice = || 2 * i;
    total += twice.call();
    let i = i;
    kept.push(|| i);
}
check("see their own turn", total == 15 && kept.map(|get| get.call()) == [0, 1, 2]);

--- ranges and arrays ---
check("map", (0..3).map(|n| n * n) == [0, 1, 4] && (1..=3).filter(|n| n != 2) == [1, 3] && (3..0).map(|n| n) == []);
check("reduce", (1..=4).reduce(|all, n| all * n, 1) == 24 && (1..=100).sum() == 5050 && [].sum() == 0);
check("summaries", [1, 2.5].sum() == 3.5 && [1, 2].mean() == 1.5 && [1, 7, 3].max() == 7 && [2, 0.5].min() == 0.5);
check("spread", [4, 1, 3, 2].quantile(0.25) == 1.75 && [3, 1, 2].median() == 2 && [1, 3, 5].std() == 2);
check("NaN shows", [1, sqrt(-1), 2].max().is_nan && [sqrt(-1), 1].median().is_nan);
check("steps", range(0, 1, 0.25) == [0, 0.25, 0.5, 0.75] && range(5, 0, -2) == [5, 3, 1] && range(0.1, 0.4, 0.1).len == 3);

--- the mean of nothing ---
[].mean() //! is empty

--- a range too long to hold ---
(0..1000000000000).map(|n| n) //! memory limit

--- calling a closure like a function ---
let double = |x| 2 * x;
double(2) //! `double` is a variable
//? double.call(

--- an outer variable in a function ---
let rate = 2;
fn scaled(x) { x * rate } //! a `fn` cannot see `rate`
scaled(1)
//? pass `rate` as an argument

--- a data race ---
let items = [1, 2];
items.map(|x| x + items.len()) //! used by a closure
//? let copy = items;

--- parallel calls ---
let offsets = [10, 20];
let shifted = |n| n + offsets.sum();
let run = |n| life(#{ size: 16, seed: n }).step(20).population + shifted.call(n);
check("equal serial ones", (0..200).par_map(run) == (0..200).map(run));

--- assigning to a capture in parallel ---
let total = 0;
(0..4).par_map(|n| { total += n; }) //! cannot change `total`

--- pushing to a capture in parallel ---
let seen = #{ list: [] };
let note = |n| seen.list.push(n); //! cannot change `seen`
(0..4).par_map(|n| note.call(n))

--- a copy of a capture in parallel ---
let base = [1];
check("may change", (0..2).par_map(|n| { let base = base; base.push(n); base }) == [[1, 0], [1, 1]]);

--- a shared generator in parallel ---
let random = rng(1);
(0..4).par_map(|n| random.float()) //! cannot share a generator

--- output in parallel ---
(0..4).par_map(|n| print(n)) //! cannot print

--- a reserved word ---
let new = 1; //! `new` is a reserved word

--- a reserved key ---
#{ default: 1 } //! `default` is a reserved word
//? in quotes

--- maths is the same everywhere ---
print([sin(1e22), exp(1), 2.5 ** 0.3, ln(10), atan(1, 2)]);
//> [-0.8522008497671888, 2.7182818284590455, 1.3163822043342375, 2.302585092994046, 0.4636476090008061]

--- no clock ---
timestamp() //! cannot read the clock
//? time(

--- no sleep ---
Fn("sleep").call(100) //! cannot read the clock or wait

--- no eval ---
eval("1") //! `eval` is not available

--- endless recursion ---
fn deeper(n) { deeper(n + 1) }
deeper(0) //! past the limit of 2000

--- deep recursion ---
fn depth(n) { if n == 0 { 0 } else { 1 + depth(n - 1) } }
check("ends", depth(900) == 900);

--- an unknown function ---
grey_scott() //! no function `grey_scott`
//? `gray_scott`

--- a wrong first argument ---
life(64) //! `life` cannot take an integer
//? life(options)

--- a property called as a method ---
life().population() //! is a property

--- a method read as a property ---
field(2, 0).mean //! a Field has no property `mean`
//? .mean()

--- assigning to a simulation ---
let sim = life();
sim.rule = "B2/S"; //! cannot be assigned to
//? sim.set(

--- an error inside a closure ---
let f = |x| {
    x + missing //! no variable `missing`
};
[1].map(f)

--- a caught error ---
try { life(#{ size: 0 }) } catch (error) { print(error); }
//> `size` must be a whole number above 0, or `[width, height]`, but is 0

--- a parameter that is not used ---
[1].map(|_, n| n) //! `_` is not a name
//? name it

--- rules and objectives that are made in a loop ---
let grids = [];
let judges = [];
for level in [1, 2] {
    grids.push(grid(#{ size: 1, init: |c| #{ t: 0 }, rule: |c| #{ t: level } }));
    judges.push(objective(|genome| level));
}
check("a rule keeps its own turn", grids.map(|sim| sim.step().field("t").sum()) == [1, 2]);
check("and so does an objective", judges.map(|judge| judge.evaluate(0).fitness) == [1, 2]);

--- a missing variable that is also a property ---
let speeds = [1];
speed //! no variable `speed`
//? did you mean `speeds`
