//! A markdown page as prose and boxes, each with its bytes in the file.
//!
//! Parsing never fails: it gives a page and located diagnostics. Orbium's own syntax is blanked out
//! of a *shadow* of the text, byte for byte, so that a stock CommonMark parser can read the rest
//! and every offset that it reports is an offset into the file.

mod arrange;
mod bare;
mod boxes;
mod edit;
mod front_matter;
mod html;
mod inline;
mod lines;
mod marker;
mod outline;
#[cfg(test)]
mod tests;

use std::ops::Range;

use pulldown_cmark::{Options, Parser};

use crate::diagnostic::{Diagnostic, suggest};
pub use boxes::{CodeBox, Kind};
use lines::Lines;
pub use marker::script;
pub use outline::Heading;

pub const MAX_BOXES: usize = 5000;

pub struct Page {
    pub title: Option<String>,
    pub summary: Option<String>,
    cover_box: Option<String>,
    pub headings: Vec<Heading>,
    pub boxes: Vec<CodeBox>,
    /// In order of line.
    pub diagnostics: Vec<Diagnostic>,
    source: Source,
    sections: Vec<bare::Section>,
    inlines: Vec<inline::Inline>,
}

impl Page {
    pub fn parse(text: &str) -> Self {
        let mut source = Source::new(text);
        let front = front_matter::take(&mut source);
        let bare::Found { boxes, sections } = bare::take(&mut source);
        let inlines = inline::take(&mut source);
        let outline = outline::read(&mut source, boxes, &inlines);
        inline::check_quotes(&mut source, &inlines, &outline.boxes);
        let mut diagnostics = std::mem::take(&mut source.diagnostics);
        diagnostics.sort_by_key(|diagnostic| (diagnostic.line, diagnostic.column));
        Self {
            title: front
                .title
                .or_else(|| outline.headings.first().map(|heading| heading.text.clone())),
            summary: front.summary.or(outline.first_paragraph),
            cover_box: front.cover_box,
            headings: outline.headings,
            boxes: outline.boxes,
            diagnostics,
            source,
            sections,
            inlines,
        }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The index of the box with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.boxes.iter().position(|code_box| code_box.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.boxes.iter().map(|code_box| code_box.name.as_str())
    }

    /// The boxes to try, in turn, for a thumbnail.
    pub fn pictured(&self) -> Vec<usize> {
        let candidates =
            self.cover_box.iter().filter_map(|name| self.find(name)).chain(0..self.boxes.len());
        candidates.filter(|&index| self.boxes[index].kind == Kind::Static).take(3).collect()
    }

    /// A diagnostic for each `{{ box.measure }}` that its box does not take. `measures` names those
    /// of the box at an index, if they are all known.
    pub fn unmeasured<'a>(
        &self,
        measures: impl Fn(usize) -> Option<Vec<&'a str>>,
    ) -> Vec<Diagnostic> {
        let judge = |inline: &inline::Inline| {
            let inline::Quote { code_box, measure, .. } = inline.quote()?;
            let taken = measures(self.find(code_box)?)?;
            if taken.contains(&measure.as_str()) {
                return None;
            }
            let message = format!("the box `{code_box}` does not measure `{measure}`");
            Some(
                self.source
                    .diagnostic(inline.span.start, message)
                    .with_hint(suggest(measure, taken)),
            )
        };
        self.inlines.iter().filter_map(judge).collect()
    }

    /// A diagnostic at a line and column of a box's code, both counted from 1.
    pub fn locate(&self, index: usize, line: usize, column: usize, message: String) -> Diagnostic {
        self.source.diagnostic(self.boxes[index].offset(&self.source, line, column), message)
    }
}

/// The text, its shadow, and what has been found wrong with it so far.
struct Source {
    text: String,
    lines: Lines,
    shadow: String,
    diagnostics: Vec<Diagnostic>,
}

impl Source {
    /// More than this many would only hide the first.
    const MAX_DIAGNOSTICS: usize = 200;

    fn new(text: &str) -> Self {
        let lines = Lines::new(text);
        let mut source =
            Self { text: text.into(), shadow: text.into(), lines, diagnostics: Vec::new() };
        source.mask(0..source.lines.span(0).start, "", '\n');
        for (at, _) in text.match_indices('\r').filter(|(at, _)| !text[at + 1..].starts_with('\n'))
        {
            source.mask(at..at + 1, "", '\n');
        }
        source
    }

    /// A line, counted from 0, without its ending.
    fn line(&self, index: usize) -> &str {
        &self.text[self.lines.span(index)]
    }

    /// Overwrites part of the shadow with `start`, padded with `fill`.
    fn mask(&mut self, span: Range<usize>, start: &str, fill: char) {
        let mask: String = start.chars().chain(std::iter::repeat(fill)).take(span.len()).collect();
        self.shadow.replace_range(span, &mask);
    }

    fn diagnostic(&self, at: usize, message: impl Into<String>) -> Diagnostic {
        let line = self.lines.index(at);
        let column = self.text[self.lines.span(line).start.min(at)..at].chars().count();
        Diagnostic::new(line + 1, column + 1, self.line(line), message)
    }

    fn report(&mut self, at: usize, message: impl Into<String>, hint: impl Into<Option<String>>) {
        if self.diagnostics.len() < Self::MAX_DIAGNOSTICS {
            self.diagnostics.push(self.diagnostic(at, message).with_hint(hint));
        }
    }
}

fn markdown(text: &str) -> pulldown_cmark::OffsetIter<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_MATH;
    Parser::new_ext(text, options).into_offset_iter()
}
