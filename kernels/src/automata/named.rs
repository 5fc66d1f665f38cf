//! Well-known Life patterns, by name.

use super::Pattern;
use super::formats::{self, Flaw};
use crate::{Error, Result};

/// The shapes are as the Life Lexicon (Stephen Silver and others) records them.
const NAMED: [(&str, &str); 22] = [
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
    ("mwss", "2bo$o3bo$5bo$o4bo$b5o!"),
    ("hwss", "2b2o$o4bo$6bo$o5bo$b6o!"),
    ("figure-eight", "3o$3o$3o$3b3o$3b3o$3b3o!"),
    ("century", "2b2o$3o$bo!"),
    ("herschel", "o$3o$obo$2bo!"),
    ("b-heptomino", "ob2o$3o$bo!"),
    ("pi-heptomino", "3o$obo$obo!"),
    ("thunderbird", "3o2$bo$bo$bo!"),
    ("rabbits", "o3b3o$3o2bo$bo!"),
];

pub fn pattern_names() -> impl Iterator<Item = &'static str> {
    NAMED.iter().map(|(name, _)| *name)
}

/// A pattern by name, in any case and with any separators, or from runs such as `bo$2bo$3o!`.
pub fn pattern(text: &str) -> Result<Pattern> {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let named = NAMED.iter().find(|(name, _)| letters(name) == letters(text));
    let cells = match formats::runs::read(named.map_or(text, |(_, runs)| runs), 1, 1) {
        Err(Flaw::TooLarge(problem)) => return Err(Error::new("pattern", problem)),
        read => read.ok(),
    };
    // Capitals are states, and so any word in capitals would pass.
    let is_marked = named.is_some() || text.contains(['$', '!', '.', 'o']);
    cells.filter(|cells| is_marked && !cells.cells().is_empty()).ok_or_else(|| {
        let names = pattern_names().collect::<Vec<_>>().join(", ");
        Error::new(
            "pattern",
            format!("must be runs such as \"bo$2bo$3o!\" or one of {names}, but is {text:?}"),
        )
    })
}
