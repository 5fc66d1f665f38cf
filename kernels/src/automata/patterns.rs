//! Life patterns: the well-known ones by name, and any other in run-length encoding.

use super::Board;
use crate::{Error, Result, Size, memory};

/// The shapes are as the Life Lexicon (Stephen Silver and others) records them.
const NAMED: [(&str, &str); 13] = [
    ("block", "2o$2o!"),
    ("beehive", "b2o$o2bo$b2o!"),
    ("blinker", "3o!"),
    ("toad", "b3o$3o!"),
    ("beacon", "2o$2o$2b2o$2b2o!"),
    ("pentadecathlon", "2bo4bo$2ob4ob2o$2bo4bo!"),
    (
        "pulsar",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    ),
    ("glider", "bo$2bo$3o!"),
    ("lwss", "o2bo$4bo$o3bo$b4o!"),
    ("r-pentomino", "b2o$2o$bo!"),
    ("diehard", "6bo$2o$bo3b3o!"),
    ("acorn", "bo$3bo$2o2b3o!"),
    (
        "gosper-gun",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    ),
];

pub fn pattern_names() -> impl Iterator<Item = &'static str> {
    NAMED.iter().map(|(name, _)| *name)
}

/// A pattern by name, in any case and with any separators, or from runs such as `bo$2bo$3o!`.
pub fn pattern(text: &str) -> Result<Board> {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let named = NAMED.iter().find(|(name, _)| letters(name) == letters(text));
    let runs = live_runs(named.map_or(text, |(_, runs)| runs))
        .filter(|runs| !runs.is_empty())
        .ok_or_else(|| {
            let names = pattern_names().collect::<Vec<_>>().join(", ");
            Error::new(
                "pattern",
                format!("must be runs such as \"bo$2bo$3o!\" or one of {names}, but is {text:?}"),
            )
        })?;
    let width = runs.iter().map(|(columns, _)| columns.end).max().unwrap_or(1);
    let height = runs.last().map_or(1, |(_, y)| y + 1);
    memory::ensure(
        "pattern",
        &format_args!("of {width} × {height}"),
        width as f64 * height as f64 / 8.0,
    )?;
    let cells = runs.into_iter().flat_map(|(columns, y)| columns.map(move |x| [x, y]));
    Board::from_cells(Size::new(width, height)?, cells)
}

/// The columns and row of each run of live cells.
fn live_runs(text: &str) -> Option<Vec<(std::ops::Range<usize>, usize)>> {
    let (mut runs, mut x, mut y, mut count) = (Vec::new(), 0, 0, None::<u32>);
    for symbol in text.trim_end().trim_end_matches('!').chars().filter(|c| !c.is_whitespace()) {
        if let Some(digit) = symbol.to_digit(10) {
            count = Some(count.unwrap_or(0).checked_mul(10)?.checked_add(digit)?);
            continue;
        }
        let length = count.take().unwrap_or(1) as usize;
        match symbol {
            'b' | '.' => {}
            'o' => runs.push((x..x + length, y)),
            '$' => y += length,
            _ => return None,
        }
        x = if symbol == '$' { 0 } else { x + length };
    }
    count.is_none().then_some(runs)
}
