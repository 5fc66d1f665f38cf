//! Run-length encoding, as Golly and Lenia write it.

use std::fmt::Write;

use super::super::Pattern;
use super::{Flaw, Reading};

const LINE: usize = 70;

/// The cells, from `(0, 0)`. `o` stands for the state `full`, and the text starts on line `line`.
pub fn read(text: &str, full: u8, line: usize) -> Reading<Pattern> {
    let (mut runs, mut at, mut total) = (Vec::new(), [0i64; 2], 0.0);
    let (mut count, mut prefix, mut last_line) = (None::<i64>, None::<u8>, line);
    let lines = (line..).zip(text.lines()).filter(|(_, text)| !text.trim_start().starts_with('#'));
    let symbols = lines.flat_map(|(line, text)| text.chars().map(move |symbol| (line, symbol)));
    for (line, symbol) in symbols
        .filter(|(_, symbol)| !symbol.is_whitespace())
        .take_while(|&(_, symbol)| symbol != '!')
    {
        last_line = line;
        let state = match (prefix.take(), symbol) {
            (None, '0'..='9') => {
                let longer = 10 * count.unwrap_or(0) + i64::from(symbol as u8 - b'0');
                count = Some(
                    Some(longer)
                        .filter(|&longer| longer < 1 << 40)
                        .ok_or_else(|| Flaw::at(line, "a run is too long"))?,
                );
                continue;
            }
            (None, 'p'..='y') => {
                prefix = Some(symbol as u8 - b'o');
                continue;
            }
            (None, 'b' | '.' | '$') => Some(0),
            (None, 'o') => Some(full),
            (prefix, 'A'..='X') => (24 * prefix.unwrap_or(0)).checked_add(symbol as u8 - b'A' + 1),
            _ => None,
        };
        let state =
            state.ok_or_else(|| Flaw::at(line, format!("{symbol:?} is not a cell or a count")))?;
        let length = count.take().unwrap_or(1);
        if state > 0 {
            runs.push((at, length, state));
            total += length as f64;
        }
        at = if symbol == '$' { [0, at[1] + length] } else { [at[0] + length, at[1]] };
        Pattern::ensure("file", 0.0, at[0].max(at[1]) as f64)?;
    }
    if count.is_some() || prefix.is_some() {
        return Err(Flaw::at(last_line, "it ends in the middle of a run"));
    }
    Pattern::ensure("file", total, 0.0)?;
    let cells = |([x, y], length, state): ([i64; 2], i64, u8)| {
        (x..x + length).map(move |x| ([x, y], state))
    };
    Ok(Pattern::new(runs.into_iter().flat_map(cells)))
}

/// The runs from a corner that is above and to the left of every cell, in lines of about 70.
pub fn write(pattern: &Pattern, [left, top]: [i64; 2], has_two_states: bool) -> String {
    let (mut text, mut line_start, mut at) = (String::new(), 0, [left, top]);
    let symbol = |state: u8| match (state, has_two_states) {
        (0, true) => "b".into(),
        (_, true) => "o".into(),
        (0, false) => ".".into(),
        _ => {
            let prefix = (state > 24).then(|| char::from(b'o' + (state - 1) / 24));
            prefix.into_iter().chain([char::from(b'A' + (state - 1) % 24)]).collect::<String>()
        }
    };
    let mut put = |count: i64, symbol: &str| {
        let before = text.len();
        let _ = match count {
            0 => Ok(()),
            1 => write!(text, "{symbol}"),
            _ => write!(text, "{count}{symbol}"),
        };
        if text.len() - line_start > LINE {
            text.insert(before, '\n');
            line_start = before + 1;
        }
    };
    for run in pattern.cells().chunk_by(|&([x, y], state), &next| next == ([x + 1, y], state)) {
        let ([x, y], state) = run[0];
        put(y - at[1], "$");
        put(x - if y == at[1] { at[0] } else { left }, &symbol(0));
        put(run.len() as i64, &symbol(state));
        at = [x + run.len() as i64, y];
    }
    put(1, "!");
    text + "\n"
}
