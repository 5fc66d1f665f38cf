//! Life and its relatives.

use orbium_kernels::automata::{self, Board, Edges, Life, LifeRule};
use orbium_kernels::{Simulation, Size};
use rhai::ImmutableString;

use super::fields::Grid;
use super::random::Seed;
use super::record;
use crate::diagnostic::nearest;
use crate::script::declare::{Api, Object, Unused, arg, choose, options};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Settings {
        /// Birth and survival counts, as in `"B3/S23"` (the default) or `"23/3"`.
        rule: LifeRule,
        /// `"wrap"` (the default) joins opposite edges. `"wall"` surrounds the board with dead cells.
        edges: Edges,
        /// The board itself, as 0s and 1s. It is centred if `size` is larger.
        cells: Grid,
    }
}

options! {
    struct Start {
        /// What to put in the middle of an empty board: block, beehive, blinker, toad, beacon, pulsar, pentadecathlon, glider,
        /// lwss, r-pentomino, diehard, acorn, gosper-gun, or runs such as `"bo$2bo$3o!"`.
        pattern: String,
        /// 64 by default.
        size: Size,
        /// With no `pattern` or `cells`, the board is a soup: alive where `uniform(seed, size) < density`. 0.35 by default.
        density: f64,
        /// 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

const BOUNDS: [&str; 6] = ["left", "top", "right", "bottom", "width", "height"];
const CYCLE: [&str; 2] = ["start", "period"];

pub fn declare(api: &mut Api) {
    api.topic("Life", "Conway's Game of Life, and any other rule that counts a cell's eight neighbours. x runs right and y down.");
    api.declare("life(options)", "A board at generation 0.", start);
    api.declare("life.set(options)", "The same board and age, with these changes.", set)
        .when_unused(Unused::Assign);
    api.declare("life.population", "How many cells are alive.", |life: Life| life.population());
    api.declare(
        "life.size",
        "Its `[width, height]`, and its rule in the form `\"B3/S23\"`.",
        |life: Life| super::fields::sides(life.size()),
    );
    api.declare("life.rule", "", |life: Life| life.rule().to_string());
    api.declare("life.field()", "The cells as a field of 0s and 1s.", |life: Life| {
        life.board().field()
    });
    api.declare(
        "life.bounds",
        "The rectangle that the live cells span, as `#{ left, top, right, bottom, width, height }`, or `()` if there are none. \
         All four sides are inclusive.",
        |life: Life| {
            life.board().bounds().map(|automata::Bounds { left, top, right, bottom }| {
                record(BOUNDS, [left, top, right, bottom, right - left + 1, bottom - top + 1].map(|side| (side as i64).into()))
            })
        },
    )
    .with_keys(&BOUNDS);
    api.declare(
        "life.cycle(limit)",
        "The first exact repeat within `limit` generations (10,000 by default), as `#{ start, period }`, or `()`. `start` is the \
         age of the first board that comes again.",
        |life: Life, limit: Option<usize>| {
            let cycle = life.cycle(limit.unwrap_or(10_000) as u64);
            cycle.map(|cycle| record(CYCLE, [cycle.start, cycle.period].map(|count| (count as i64).into())))
        },
    )
    .with_keys(&CYCLE);
    api.declare(
        "translation(from, to)",
        "The shortest `[dx, dy]` that moves the cells of one board onto exactly those of another, or `()`. On a torus the move \
         may cross an edge.",
        |from: Life, to: Life| from.translation(&to),
    );
    api.object::<Life>();
}

fn start(Start { pattern, size, density, seed, settings }: Start) -> Outcome<Life> {
    let given = [
        ("pattern", pattern.is_some()),
        ("cells", settings.cells.is_some()),
        ("density", density.is_some()),
    ];
    if let [(first, _), (second, _), ..] =
        given.into_iter().filter(|option| option.1).collect::<Vec<_>>()[..]
    {
        return Err(Failure::about(
            second,
            format!("and `{first}` each say what the board holds; give one of them"),
        ));
    }
    let or_default = || size.map_or(Size::square(64), Ok);
    let board = match (pattern, settings.cells) {
        (Some(name), _) => {
            let hint = || {
                nearest(&name, automata::pattern_names())
                    .map(|near| format!("did you mean `{near}`?"))
            };
            Board::centred(
                &automata::pattern(&name).map_err(|error| Failure::from(error).hint(hint()))?,
                or_default()?,
            )?
        }
        (_, Some(Grid(cells))) => fitted(Board::from_field(&cells)?, size.unwrap_or(cells.size()))?,
        _ => Board::soup(or_default()?, density.unwrap_or(0.35), seed.unwrap_or_default().0)?,
    };
    Ok(Life::new(
        &board,
        settings.rule.unwrap_or(LifeRule::CONWAY),
        settings.edges.unwrap_or_default(),
    ))
}

fn set(life: Life, Settings { rule, edges, cells }: Settings) -> Outcome<Life> {
    let life = life.with_rule(rule.unwrap_or(life.rule()));
    let board = match (cells, edges) {
        (Some(Grid(cells)), _) => fitted(Board::from_field(&cells)?, life.size())?,
        (None, Some(_)) => life.board(),
        (None, None) => return Ok(life),
    };
    Ok(life.with_board(&board, edges.unwrap_or(life.edges())))
}

fn fitted(board: Board, size: Size) -> orbium_kernels::Result<Board> {
    if board.size() == size { Ok(board) } else { Board::centred(&board, size) }
}

arg!(LifeRule, "text", [ImmutableString], |value| Ok(String::take(value)?.parse::<LifeRule>()?));
arg!(Edges, "text", [ImmutableString], |value| Ok(choose(
    "edges",
    &String::take(value)?,
    [("wrap", Edges::Wrap), ("wall", Edges::Wall)]
)?));

impl Object for Life {
    const NAME: &'static str = "Life";

    fn describe(&self) -> String {
        format!(
            "Life({}, {}, generation {}, {} alive)",
            self.rule(),
            self.size(),
            self.steps(),
            self.population()
        )
    }
}
