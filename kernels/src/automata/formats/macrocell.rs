//! Golly's macrocell format: a quadtree in which equal squares are written once.

use super::super::Pattern;
use super::{Flaw, Reading};

struct Square {
    /// Its side is 2 to this power.
    level: u32,
    population: f64,
    content: Content,
}

enum Content {
    Cells(Pattern),
    /// North-west, north-east, south-west and south-east, by number. 0 is empty.
    Quarters([usize; 4]),
}

/// The squares are numbered from 1 in order, and the last is the whole.
pub fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Reading<Pattern> {
    let mut squares: Vec<Square> = Vec::new();
    for (line, text) in lines {
        let next =
            if text.starts_with(['.', '*', '$']) { leaf(text) } else { branch(text, &squares) };
        squares
            .push(next.ok_or_else(|| Flaw::at(line, "this is not a square of a macrocell file"))?);
    }
    let Some(whole) = squares.last() else { return Ok(Pattern::default()) };
    Pattern::ensure("file", whole.population, libm::exp2(f64::from(whole.level) - 1.0))?;
    // The south-east quarter starts at (0, 1).
    let half = 1i64 << (whole.level - 1);
    let (mut cells, mut waiting) = (Vec::new(), vec![(whole, [-half, 1 - half])]);
    while let Some((square, [left, top])) = waiting.pop() {
        match &square.content {
            Content::Cells(own) => cells
                .extend(own.cells().iter().map(|&([x, y], state)| ([left + x, top + y], state))),
            Content::Quarters(numbers) => {
                let half = 1i64 << (square.level - 1);
                let quarters = (0..).zip(numbers).filter(|&(_, &number)| number > 0);
                let placed = quarters.map(|(at, number)| {
                    (&squares[number - 1], [left + at % 2 * half, top + at / 2 * half])
                });
                waiting.extend(placed.filter(|(square, _)| square.population > 0.0));
            }
        }
    }
    Ok(Pattern::new(cells))
}

/// Eight by eight cells of two states.
fn leaf(text: &str) -> Option<Square> {
    let mut cells = Vec::new();
    for (y, row) in (0..).zip(text.split('$')) {
        for (x, symbol) in (0..).zip(row.chars()) {
            let state =
                ['.', '*'].iter().position(|&known| known == symbol).filter(|_| x < 8 && y < 8)?;
            cells.push(([x, y], state as u8));
        }
    }
    Some(of_cells(3, Pattern::new(cells)))
}

fn branch(text: &str, earlier: &[Square]) -> Option<Square> {
    let numbers = text
        .split_whitespace()
        .map(|word| word.parse::<usize>().ok())
        .collect::<Option<Vec<_>>>()?;
    let [level, quarters @ ..] = <[usize; 5]>::try_from(numbers).ok()?;
    let level = u32::try_from(level).ok().filter(|&level| level > 0)?;
    if level == 1 {
        let cells = (0..)
            .zip(quarters)
            .map(|(at, state)| Some(([at % 2, at / 2], u8::try_from(state).ok()?)));
        return Some(of_cells(1, Pattern::new(cells.collect::<Option<Vec<_>>>()?)));
    }
    let part = |&number: &usize| match number {
        0 => Some(0.0),
        _ => earlier
            .get(number - 1)
            .filter(|part| part.level == level - 1)
            .map(|part| part.population),
    };
    let population = quarters.iter().map(part).sum::<Option<f64>>()?;
    Some(Square { level, population, content: Content::Quarters(quarters) })
}

fn of_cells(level: u32, cells: Pattern) -> Square {
    Square { level, population: cells.cells().len() as f64, content: Content::Cells(cells) }
}
