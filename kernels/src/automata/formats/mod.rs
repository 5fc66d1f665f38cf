//! Pattern files: RLE, plain text (`.cells`), Life 1.05 and 1.06, and macrocell. A file is known by
//! what it holds, since its extension is often wrong.

mod macrocell;
pub(crate) mod runs;

use super::{Bounds, Edges, LifeRule, Pattern};
use crate::{Error, Result, Size};

#[derive(Debug, Clone, PartialEq)]
pub struct PatternFile {
    /// On a bounded grid, from its top-left cell. Otherwise where the file puts it.
    pub pattern: Pattern,
    /// As it is written, so that a caller with a rule of its own need not be able to read it.
    pub rule: Option<String>,
    pub grid: Option<(Size, Edges)>,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("cannot be read: {0}")]
    Malformed(String),
    #[error("holds a pattern, and that {0}")]
    TooLarge(String),
}

pub(crate) type Reading<T> = std::result::Result<T, Flaw>;

impl Flaw {
    fn at(line: usize, problem: impl std::fmt::Display) -> Self {
        Self::Malformed(format!("line {line}: {problem}"))
    }
}

impl From<Error> for Flaw {
    fn from(error: Error) -> Self {
        Self::TooLarge(error.problem)
    }
}

pub fn read_pattern(text: &str) -> Result<PatternFile> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    read(&text).map_err(|flaw| Error::new("file", flaw.to_string()))
}

/// RLE that gives the same board in Golly.
pub(super) fn write_rle(pattern: &Pattern, rule: &LifeRule, size: Size, edges: Edges) -> String {
    let bounds = pattern.bounds().unwrap_or(Bounds { left: 0, top: 0, right: -1, bottom: -1 });
    let (width, height) = (size.width(), size.height());
    let (grid, [x, y]) = match edges {
        Edges::Open => (String::new(), [0, 0]),
        Edges::Wrap => (format!(":T{width},{height}"), first_cell(size)),
        Edges::Wall => (format!(":P{width},{height}"), first_cell(size)),
    };
    let ([across, down], runs) =
        (bounds.sides(), runs::write(pattern, [bounds.left, bounds.top], rule.states() == 2));
    format!(
        "#CXRLE Pos={},{}\nx = {across}, y = {down}, rule = {rule}{grid}\n{runs}",
        bounds.left + x,
        bounds.top + y
    )
}

/// What a file says, before its cells are put on its grid.
#[derive(Default)]
struct Said<'a> {
    pattern: Pattern,
    rule: Option<&'a str>,
    /// For runs with no position, which go in the middle of a bounded grid: the size that they claim.
    unplaced: Option<[i64; 2]>,
}

fn read(text: &str) -> Reading<PatternFile> {
    let lines = || (1..).zip(text.lines().map(str::trim));
    let first =
        lines().find(|(_, line)| !line.is_empty()).ok_or(Flaw::Malformed("it is empty".into()))?.1;
    let content = || lines().filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '[']));
    let tagged = |tag: &str| lines().find_map(|(_, line)| line.strip_prefix(tag)).map(str::trim);
    let is_drawn =
        |line: &str| line.starts_with('!') || line.chars().all(|symbol| cell(symbol).is_some());
    let said = match first.to_ascii_lowercase() {
        first if first.starts_with("[m2]") => {
            Said { pattern: macrocell::read(content())?, rule: tagged("#R"), unplaced: None }
        }
        first if first.starts_with("#life 1.06") => {
            Said { pattern: coordinates(content())?, ..Said::default() }
        }
        first if first.starts_with("#life") => {
            Said { pattern: drawn(lines())?, rule: tagged("#R"), unplaced: None }
        }
        _ if content().next().is_some() && content().all(|(_, line)| is_drawn(line))
            || first.starts_with('!') =>
        {
            Said {
                pattern: drawn(lines().skip_while(|(_, line)| line.is_empty()))?,
                ..Said::default()
            }
        }
        _ => rle(text, tagged("#CXRLE"), tagged("#r"))?,
    };
    let Some((rule, grid)) = said.rule.and_then(|rule| rule.split_once(':')) else {
        return Ok(PatternFile {
            pattern: said.pattern,
            rule: said.rule.map(Into::into),
            grid: None,
        });
    };
    let (size, edges) = bounded_grid(grid)?;
    let ([left, top], board) = (first_cell(size), Bounds::of(size));
    let pattern = said.pattern.moved(match said.unplaced {
        Some([width, height]) if board.holds([width - 1, height - 1]) => {
            [-left - width / 2, -top - height / 2]
        }
        Some(_) => [0, 0],
        None => [-left, -top],
    });
    if !pattern.cells().iter().all(|&(at, _)| board.holds(at)) {
        return Err(Flaw::Malformed(format!("it has cells outside its own grid of {size}")));
    }
    Ok(PatternFile { pattern, rule: Some(rule.into()), grid: Some((size, edges)) })
}

/// `extension` is what follows `#CXRLE`, and `old_rule` what follows `#r`.
fn rle<'a>(text: &'a str, extension: Option<&str>, old_rule: Option<&'a str>) -> Reading<Said<'a>> {
    let is_comment = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
    let skipped: usize =
        text.split_inclusive('\n').take_while(|line| is_comment(line)).map(str::len).sum();
    let (line, rest) = (1 + text[..skipped].matches('\n').count(), text[skipped..].trim_start());
    if rest.is_empty() {
        return Err(Flaw::Malformed("it has only comments".into()));
    }
    let (header, body) = Some(rest.split_once('\n').unwrap_or((rest, "")))
        .filter(|(first, _)| first.contains('='))
        .unwrap_or(("", rest));
    // The rule may hold commas, so it is all that follows its name.
    let (sizes, rule) = match header.to_ascii_lowercase().find("rule") {
        Some(at) => (&header[..at], header[at..].split_once('=').map(|(_, rule)| rule.trim())),
        None => (header, old_rule),
    };
    let side = |name: &str| {
        let mut pairs = sizes.split(',').filter_map(|pair| pair.split_once('='));
        pairs
            .find(|(key, _)| key.trim().eq_ignore_ascii_case(name))
            .and_then(|(_, value)| value.trim().parse::<u32>().ok())
    };
    let pattern = runs::read(body, 1, line + usize::from(!header.is_empty()))?;
    Ok(
        match extension
            .and_then(|words| words.split_whitespace().find_map(|word| word.strip_prefix("Pos=")))
        {
            Some(at) => {
                let at = place(&at.replace(',', " "))
                    .ok_or(Flaw::Malformed(format!("`Pos={at}` is not a place")))?;
                Said { pattern: pattern.moved(at), rule, unplaced: None }
            }
            None => Said {
                pattern,
                rule,
                unplaced: Some(["x", "y"].map(|name| side(name).unwrap_or(0).into())),
            },
        },
    )
}

/// Rows of `.` and `O` or `*`. `#P x y` starts a block of them.
fn drawn<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Reading<Pattern> {
    let (mut cells, mut at) = (Vec::new(), [0, 0]);
    for (line, text) in lines {
        if let Some(corner) = text.strip_prefix("#P") {
            at = if corner.is_empty() { Some([0, 0]) } else { place(corner) }
                .ok_or_else(|| Flaw::at(line, "`#P` needs two whole numbers"))?;
        } else if !text.starts_with(['#', '!']) {
            for (x, symbol) in (at[0]..).zip(text.chars()) {
                let state = cell(symbol)
                    .ok_or_else(|| Flaw::at(line, format!("{symbol:?} is not a cell")))?;
                cells.extend((state > 0).then_some(([x, at[1]], state)));
            }
            at[1] += 1;
        }
    }
    Ok(Pattern::new(cells))
}

fn cell(symbol: char) -> Option<u8> {
    match symbol {
        '.' => Some(0),
        'O' | 'o' | '*' => Some(1),
        _ => None,
    }
}

fn coordinates<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Reading<Pattern> {
    let cell = |(line, text)| {
        Ok((place(text).ok_or_else(|| Flaw::at(line, "expected two whole numbers"))?, 1))
    };
    lines.map(cell).collect::<Reading<Vec<_>>>().map(Pattern::new)
}

fn place(text: &str) -> Option<[i64; 2]> {
    let number = |word: &str| word.parse::<i64>().ok().filter(|at| at.unsigned_abs() <= 1 << 60);
    text.split_whitespace().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// What follows the colon of a rule.
fn bounded_grid(text: &str) -> Reading<(Size, Edges)> {
    let refuse = |what: &str| {
        Flaw::Malformed(format!("its grid `:{text}` is {what}, which is not supported"))
    };
    let (kind, sides) = text.split_at_checked(1).unwrap_or_default();
    let edges = match &*kind.to_ascii_uppercase() {
        "T" if sides.contains(['+', '-']) => return Err(refuse("a shifted torus")),
        "T" => Edges::Wrap,
        "P" => Edges::Wall,
        "K" => return Err(refuse("a Klein bottle")),
        "C" => return Err(refuse("a cross-surface")),
        "S" => return Err(refuse("a sphere")),
        _ => return Err(refuse("of an unknown kind")),
    };
    let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
    match [width, height].map(|side| side.trim().parse::<usize>()) {
        [Ok(0), Ok(_)] | [Ok(_), Ok(0)] => Err(refuse("an endless tube or strip")),
        [Ok(width), Ok(height)] => {
            Ok((Size::new(width, height).map_err(|_| refuse("too large"))?, edges))
        }
        _ => Err(refuse("of an unknown size")),
    }
}

/// Where Golly has the top-left cell of a bounded grid.
fn first_cell(size: Size) -> [i64; 2] {
    [size.width(), size.height()].map(|side| -(side as i64 / 2))
}
