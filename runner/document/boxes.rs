//! What makes a block a box, and what is in it.

use std::ops::Range;

use serde::Serialize;

use super::Source;
use super::bare::report_stray;
use super::lines::Prefix;
use super::marker::Marker;
use crate::diagnostic::nearest;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Runs when the page opens.
    Static,
    /// Runs when asked.
    Live,
}

#[derive(Debug, Clone)]
pub struct CodeBox {
    pub name: String,
    pub kind: Kind,
    /// What an editor shows: markers included, out of any list or quote, with `\n` between lines.
    pub code: String,
    pub(super) frame: Frame,
}

/// Where a box is in the text.
#[derive(Debug, Clone)]
pub struct Frame {
    pub form: Form,
    pub prefix: Prefix,
    /// The first byte of the opening fence or marker.
    pub start: usize,
    /// The lines of code, counted from 0. The line after them closes the box.
    pub body: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Bare,
    Fenced { mark: char, length: usize, tagged: bool },
}

impl CodeBox {
    /// The line of the file on which the code starts, from 1.
    pub fn line(&self) -> usize {
        self.frame.body.start + 1
    }

    /// How many characters stand before each line of code in the file.
    pub fn indent(&self) -> usize {
        self.frame.prefix.as_str().len()
    }

    /// The name is empty if the box does not give one.
    pub(super) fn read(source: &mut Source, frame: Frame) -> Self {
        let code = frame.code(source);
        let (mut kind, mut name, mut open_folds) = (Kind::Live, "", Vec::new());
        let first = code.split('\n').position(|line| !line.trim().is_empty());
        for (index, line) in code.split('\n').enumerate() {
            let Some(marker) = Marker::parse(line) else { continue };
            let at = source.lines.span(frame.body.start + index).end - line.trim_start().len();
            match marker {
                Marker::Open(given_kind, given_name) if Some(index) == first => {
                    kind = given_kind;
                    if given_name.chars().all(is_name_char) {
                        name = given_name;
                    } else {
                        let hint = "a name is one word of letters, digits, `-` and `_`";
                        source.report(
                            at,
                            format!("`{given_name}` cannot name a box"),
                            hint.to_owned(),
                        );
                    }
                }
                Marker::Fold(_) => open_folds.push(at),
                Marker::EndFold if open_folds.pop().is_some() => {}
                // Further down, these may be part of a string or comment. If not, Rhai objects.
                Marker::Close | Marker::Unknown(_) if Some(index) != first => {}
                stray => report_stray(source, at, stray),
            }
        }
        for at in open_folds {
            report_stray(source, at, Marker::Fold(""));
        }
        Self { name: name.into(), kind, code, frame }
    }

    /// The byte at a line and column of the code, both from 1, or the nearest that there is.
    pub(super) fn offset(&self, source: &Source, line: usize, column: usize) -> usize {
        let Some((index, text)) = self.code.split('\n').enumerate().take(line.max(1)).last() else {
            return self.frame.start;
        };
        let skipped: usize = text.chars().take(column.saturating_sub(1)).map(char::len_utf8).sum();
        source.lines.span(self.frame.body.start + index).end - text.len() + skipped
    }
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '_'
}

impl Frame {
    /// The box that a fenced block is, if it is one. Its text ends at `content_end`.
    pub fn fenced(
        source: &mut Source,
        block: Range<usize>,
        info: &str,
        content_end: usize,
    ) -> Option<Self> {
        let info = info.to_ascii_lowercase();
        let mut words = info.split([',', ' ', '\t']).filter(|word| !word.is_empty());
        let tagged = match words.next() {
            Some("rhai") if !words.any(|word| word == "ignore") => true,
            None => false,
            Some(_) => return None,
        };
        let start = block.start + source.text[block.clone()].find(['`', '~'])?;
        let mark = source.text[start..].chars().next()?;
        let length = source.text[start..].chars().take_while(|&c| c == mark).count();
        let (open, last) = (source.lines.index(start), source.lines.index(block.end - 1));
        let prefix = Prefix::after(&source.text[source.lines.span(open).start..start]);
        let closed = last > open
            && source.text[content_end.max(source.lines.span(last).start)..block.end]
                .contains(mark);
        let body = open + 1..last + usize::from(!closed);
        let frame = Self { form: Form::Fenced { mark, length, tagged }, prefix, start, body };
        if !tagged && !starts_with_marker(&frame.code(source)) {
            return None;
        }
        if !closed {
            let hint =
                format!("end it with a line that holds only {}", mark.to_string().repeat(length));
            source.report(start, "this box is never closed", hint);
        }
        closed.then_some(frame)
    }

    fn code(&self, source: &Source) -> String {
        self.body.clone().map(|line| self.code_line(source, line)).collect::<Vec<_>>().join("\n")
    }

    pub fn code_line<'a>(&self, source: &'a Source, line: usize) -> &'a str {
        let span = source.lines.span(line);
        if span.contains(&self.start) {
            &source.text[self.start..span.end]
        } else {
            self.prefix.strip(source.line(line))
        }
    }
}

/// A misspelt marker counts, so that it is reported and not taken for a listing.
pub fn starts_with_marker(code: &str) -> bool {
    match code.trim_start().split('\n').next().and_then(Marker::parse) {
        Some(Marker::Open(..) | Marker::Fold(_)) => true,
        Some(Marker::Unknown(word)) => nearest(word, Marker::WORDS).is_some(),
        _ => false,
    }
}
