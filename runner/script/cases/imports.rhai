--- water ---
export let depth = 3;
let hidden = 1;
fn deeper(by) { measure("by", by) + 3 }
fn broken() { 1 / 2 } //here
fn apply(f) { f.call() }
export let wrong = || 3 / 2; //here
print("only when it is run itself"); //> only when it is run itself
measure("by", 0); //> by = 0

--- an import shows nothing of its own ---
import "water" as w;
w::depth + w::deeper(1)
//> by = 1
//> 7

--- only exports are seen ---
import "water" as w;
w::hidden //! no variable `w::hidden`
//? export let hidden

--- an error in an imported function ---
import "water" as w;
w::broken()
//! 1 / 2

--- an error in an imported closure ---
import "water" as w;
let f = w::wrong;
f.call()
//! 3 / 2

--- an error in our own closure, called by an import ---
import "water" as w;


w::apply(|| 5 / 2) //! 5 / 2

--- stateful ---
//module
let count = 0;
export let next = || { count += 1; count };
export let random = rng(1);

--- no state is carried from run to run ---
import "stateful" as s;
let next = s::next;
check("a counter starts afresh", next.call() == 1 && next.call() == 2);
check("and so does a generator", s::random.float() == rng(1).float());

--- circle ---
import "circle" as c; //! imports itself

--- a missing import ---
import "nowhere" as n; //! no box of that name, and no file `nowhere.rhai`

--- a computed import ---
import "wa" + "ter" as w; //! cannot be computed

--- an import from outside ---
import "../../../elsewhere" as x; //! outside the folder

--- an import by absolute path ---
import "/elsewhere" as x; //! outside the folder

--- an import from a dotfile ---
import ".private/x" as x; //! dotfiles
