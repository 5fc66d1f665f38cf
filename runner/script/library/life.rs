//! Life and its relatives.

use orbium_kernels::automata::{
    self, Board, Bounds, Edges, Life, LifeRule, Pattern, PatternFile, States,
};
use orbium_kernels::fields::Field;
use orbium_kernels::{Simulation, Size};
use rhai::ImmutableString;

use super::fields::{Grid, sides};
use super::random::Seed;
use super::{one_of, record};
use crate::diagnostic::did_you_mean;
use crate::script::data;
use crate::script::declare::{Api, Count, Object, Unused, arg, choose, options};
use crate::script::problem::{Failure, Outcome};

const USUAL_SIDE: usize = 64;

options! {
    struct Settings {
        /// `"B3/S23"` (the default) or `"23/3"`, which `V` or `H` may end for four or six neighbours. Generations: `"345/2/4"`.
        /// Larger than Life, to a radius of 500: `"R5,C2,S33-57,B34-45"` or `"R5,C0,M1,S34..58,B34..45,NM"`. Or one of HighLife,
        /// Day & Night, Seeds, Diamoeba, Brian's Brain, Star Wars and Bosco.
        rule: LifeRule,
        /// `"wrap"` (the default) joins opposite edges, `"wall"` surrounds the board with dead cells, and `"open"` has none:
        /// `size` is then only where things start.
        edges: Edges,
        /// The board itself, as states from 0. It is centred if `size` is larger.
        cells: Grid,
    }
}

options! {
    struct Start {
        /// What to put in the middle of an empty board: block, beehive, blinker, toad, beacon, pulsar, pentadecathlon, figure-eight,
        /// glider, lwss, mwss, hwss, r-pentomino, b-heptomino, pi-heptomino, herschel, century, thunderbird, diehard, acorn, rabbits,
        /// gosper-gun, or runs such as `"bo$2bo$3o!"`.
        pattern: String,
        /// A pattern file: RLE, `.cells`, Life 1.05 or 1.06, or macrocell. It brings its rule, and its torus or walls; without those
        /// the board is open. The other options override it.
        file: String,
        /// 64 by default, or what a file needs.
        size: Size,
        /// With no `pattern`, `file` or `cells`, the board is a soup: alive where `uniform(seed, size) < density`. 0.35 by default.
        density: f64,
        /// 1 by default.
        seed: Seed,
        ..settings: Settings
    }
}

const BOUNDS: [&str; 6] = ["left", "top", "right", "bottom", "width", "height"];
const CYCLE: [&str; 2] = ["start", "period"];

pub fn declare(api: &mut Api) {
    api.topic(
        "Life",
        "Conway's Game of Life, and any other rule that counts live neighbours. State 0 is dead and 1 is alive; under a rule with \
         more, a cell goes through those as it dies. x runs right and y down.",
    );
    api.declare("life(options)", "A board at generation 0.", start);
    api.declare("life.set(options)", "The same board and age, with these changes.", set)
        .when_unused(Unused::Assign);
    api.declare("life.population", "How many cells are not dead.", |life: Life| life.population());
    api.declare(
        "life.activity(count)",
        "The mean share of the board that changes in a generation, over the next so many.",
        |life: Life, Count(count)| life.activity(count as u64).map(|(_, share)| share),
    );
    api.declare(
        "life.size",
        "Its `[width, height]`, and its rule as Golly writes it.",
        |life: Life| sides(life.size()),
    );
    api.declare("life.rule", "", |life: Life| life.rule().to_string());
    api.declare(
        "life.field()",
        "The states as a field. For an open board, this and its picture cover `size` and however far the cells have spread.",
        |life: Life| life.field(),
    );
    api.declare(
        "life.crop(x, y, size)",
        "The part whose top-left corner is at `(x, y)`, as a board with walls. It gives an open board a fixed frame.",
        |life: Life, x: i64, y: i64, size: Size| life.crop([x, y], size),
    );
    api.declare(
        "life.rle()",
        "The text of an RLE file that gives this board, its rule and its edges.",
        |life: Life| life.rle(),
    );
    api.declare(
        "life.bounds",
        "The rectangle that the cells span, as `#{ left, top, right, bottom, width, height }`, or `()` if there are none. \
         All four sides are inclusive.",
        |life: Life| {
            life.bounds().map(|bounds @ Bounds { left, top, right, bottom }| {
                let [width, height] = bounds.sides();
                record(BOUNDS, [left, top, right, bottom, width, height].map(Into::into))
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

fn start(Start { pattern, file, size, density, seed, settings }: Start) -> Outcome<Life> {
    let Settings { rule, edges, cells } = settings;
    one_of([
        ("pattern", pattern.is_some()),
        ("file", file.is_some()),
        ("cells", cells.is_some()),
        ("density", density.is_some()),
    ])?;
    if let Some(path) = file {
        return load(&path, size, rule, edges);
    }
    let (rule, edges) = (rule.unwrap_or_else(LifeRule::conway), edges.unwrap_or_default());
    if let Some(Grid(cells)) = cells {
        return of_field(&cells, size.unwrap_or(cells.size()), &rule, edges);
    }
    let size = size.map_or(Size::square(USUAL_SIDE), Ok)?;
    let Some(name) = pattern else {
        return Ok(Life::new(
            &Board::soup(size, density.unwrap_or(0.35), seed.unwrap_or_default().0)?,
            &rule,
            edges,
        )?);
    };
    let hint = || did_you_mean(&name, automata::pattern_names());
    let pattern = automata::pattern(&name).map_err(|error| Failure::from(error).hint(hint()))?;
    let own = pattern.bounds().into_iter().fold(Bounds::of(Size::row(1)), Bounds::union);
    Ok(Life::of_pattern(&pattern.centred(own, size, edges != Edges::Open)?, size, &rule, edges)?)
}

fn load(
    path: &str,
    size: Option<Size>,
    rule: Option<LifeRule>,
    edges: Option<Edges>,
) -> Outcome<Life> {
    let refusal = |problem: String| Failure::about("file", format!("{path:?} {problem}"));
    let PatternFile { pattern, rule: written, grid } =
        automata::read_pattern(&data::read("file", path)?)
            .map_err(|error| refusal(error.problem))?;
    let rule = match (rule, written) {
        (None, Some(written)) => written.parse().map_err(|error: orbium_kernels::Error| {
            refusal(format!("cannot be run: its rule {}", error.problem))
        })?,
        (rule, _) => rule.unwrap_or_else(LifeRule::conway),
    };
    let edges = edges.or(grid.map(|(_, edges)| edges)).unwrap_or(Edges::Open);
    let own = grid
        .map(|(size, _)| Bounds::of(size))
        .filter(|_| size.is_none())
        .or(pattern.bounds())
        .unwrap_or(Bounds::of(Size::row(1)));
    // An open board's frame grows by itself to hold what lies outside it.
    let roomy = |side: i64| {
        if edges == Edges::Open { side.min(1 << 30) as usize } else { side as usize + 2 }
            .max(USUAL_SIDE)
    };
    let size = size
        .or(grid.map(|(size, _)| size))
        .map_or_else(|| Size::new(roomy(own.sides()[0]), roomy(own.sides()[1])), Ok)?;
    Life::of_pattern(&pattern.centred(own, size, edges != Edges::Open)?, size, &rule, edges)
        .map_err(|error| refusal(format!("cannot be run: {error}")))
}

fn set(life: Life, Settings { rule, edges, cells }: Settings) -> Outcome<Life> {
    let (rule, edges) = (rule.as_ref().unwrap_or(life.rule()), edges.unwrap_or(life.edges()));
    Ok(match cells {
        Some(Grid(cells)) => of_field(&cells, life.size(), rule, edges)?.at_age(life.steps()),
        None => life.with_rule(rule, edges)?,
    })
}

fn of_field(cells: &Field, size: Size, rule: &LifeRule, edges: Edges) -> Outcome<Life> {
    if rule.states() == 2 && cells.size() == size {
        return Ok(Life::new(&Board::from_field(cells)?, rule, edges)?);
    }
    let pattern = Pattern::new(States::from_field(cells, rule.states())?.live());
    Ok(Life::of_pattern(
        &pattern.centred(Bounds::of(cells.size()), size, edges != Edges::Open)?,
        size,
        rule,
        edges,
    )?)
}

arg!(LifeRule, "text", [ImmutableString], |value| Ok(String::take(value)?.parse::<LifeRule>()?));
arg!(Edges, "text", [ImmutableString], |value| Ok(choose(
    "edges",
    &String::take(value)?,
    [("wrap", Edges::Wrap), ("wall", Edges::Wall), ("open", Edges::Open)]
)?));

impl Object for Life {
    const NAME: &'static str = "Life";

    fn describe(&self) -> String {
        let size =
            if self.edges() == Edges::Open { "open".into() } else { self.size().to_string() };
        format!(
            "Life({}, {size}, generation {}, {} alive)",
            self.rule(),
            self.steps(),
            self.population()
        )
    }
}
