//! Lines of a text under any of the three line endings, and what a list or quote puts before them.

use std::ops::Range;

/// The span of each line, without its ending. The first starts after any byte-order mark.
pub struct Lines(Vec<Range<usize>>);

impl Lines {
    pub fn new(text: &str) -> Self {
        let mut start = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        let mut spans = Vec::new();
        while let Some(length) =
            text[start..].bytes().position(|byte| byte == b'\n' || byte == b'\r')
        {
            spans.push(start..start + length);
            start += length + if text[start + length..].starts_with("\r\n") { 2 } else { 1 };
        }
        spans.push(start..text.len());
        Self(spans)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn span(&self, index: usize) -> Range<usize> {
        self.0[index].clone()
    }

    /// A line with its ending.
    pub fn whole(&self, index: usize) -> Range<usize> {
        self.0[index].start..self.0.get(index + 1).map_or(self.0[index].end, |next| next.start)
    }

    /// The line that holds a byte.
    pub fn index(&self, at: usize) -> usize {
        self.0.partition_point(|span| span.start <= at).saturating_sub(1)
    }
}

/// The indentation and quote marks that keep a line inside its containers.
#[derive(Debug, Clone, PartialEq)]
pub struct Prefix(String);

impl Prefix {
    /// From what stands before a block on its first line. List markers become spaces.
    pub fn after(opening: &str) -> Self {
        let prefix: String =
            opening.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect();
        // A tab covers a short list marker before it.
        let covered =
            prefix.find(|c| c != ' ').filter(|&at| at < 4 && prefix[at..].starts_with('\t'));
        Self(prefix[covered.unwrap_or(0)..].into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `line` without as much of this prefix as it has.
    pub fn strip<'a>(&self, mut line: &'a str) -> &'a str {
        let quotes = self.0.matches('>').count();
        for _ in 0..quotes {
            line = line.trim_start_matches([' ', '\t']).strip_prefix('>').unwrap_or(line);
        }
        let advance =
            |column: usize, c: char| if c == '\t' { column / 4 * 4 + 4 } else { column + 1 };
        let indent = self.0.rsplit('>').next().unwrap_or_default().chars().fold(0, advance);
        let mut column = 0;
        line.trim_start_matches(|c| {
            let blank = matches!(c, ' ' | '\t') && column < indent;
            column = advance(column, c);
            blank
        })
    }
}
