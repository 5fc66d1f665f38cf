//! Markers that stand in prose: bare boxes, and the folds that make collapsed sections.
//!
//! Each becomes a thematic break in the shadow. A break can interrupt a paragraph and keeps its
//! place in a list or quote, which is just how a marker behaves.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::boxes::{Form, Frame};
use super::lines::Prefix;
use super::marker::Marker;
use super::{MAX_BOXES, Source, markdown};
use crate::diagnostic::suggest;

#[derive(Default)]
pub struct Found {
    pub boxes: Vec<Frame>,
    pub sections: Vec<Section>,
}

/// One end of a collapsed section.
pub struct Section {
    pub line: usize,
    /// `None` at the closing end.
    pub label: Option<String>,
}

pub fn take(source: &mut Source) -> Found {
    let (mut found, mut literals) = (Found::default(), Literals::default());
    let (mut open_folds, mut expects_close) = (Vec::new(), false);
    let mut next = 0;
    // One box past the limit is enough to report it.
    while next < source.lines.count() && found.boxes.len() <= MAX_BOXES {
        let (line, span) = (next, source.lines.span(next));
        next += 1;
        let Some(at) = marker_start(&source.shadow[span.clone()]).map(|start| span.start + start)
        else {
            continue;
        };
        let text = source.text[at..span.end].to_owned();
        let Some(marker) = Marker::parse(&text) else { continue };
        match literals.around(source, at) {
            Some(Literal::Shown) => continue,
            Some(Literal::Html) => {
                source.report(
                    at,
                    "this marker is inside a block of HTML",
                    "put a blank line before it".to_owned(),
                );
                continue;
            }
            None => {}
        }
        match marker {
            Marker::Open(..) => {
                let prefix = Prefix::after(&source.text[span.start..at]);
                let Some(close) = closing_line(source, &prefix, line) else {
                    source.report(
                        at,
                        "this box is never closed",
                        "end it with a line that holds only `:::`".to_owned(),
                    );
                    continue;
                };
                for inside in line + 1..=close {
                    let end = source.lines.span(inside).end;
                    source.mask(end - prefix.strip(source.line(inside)).len()..end, "", ' ');
                }
                found.boxes.push(Frame { form: Form::Bare, prefix, start: at, body: line..close });
                literals.forget();
                next = close + 1;
            }
            Marker::Fold(label) => {
                open_folds.push(at);
                found.sections.push(Section { line, label: Some(label.into()) });
            }
            Marker::EndFold if open_folds.pop().is_some() => {
                found.sections.push(Section { line, label: None })
            }
            Marker::Close if std::mem::take(&mut expects_close) => continue,
            stray => {
                expects_close = matches!(stray, Marker::Unknown(_));
                report_stray(source, at, stray);
                continue;
            }
        }
        source.mask(at..span.end, "___", ' ');
    }
    for at in open_folds {
        report_stray(source, at, Marker::Fold(""));
    }
    found
}

/// Reports a marker that is unknown, or lacks its other end.
pub fn report_stray(source: &mut Source, at: usize, marker: Marker) {
    match marker {
        Marker::Unknown(word) => {
            source.report(at, format!("`:::{word}` is not a marker"), suggest(word, Marker::WORDS))
        }
        Marker::Fold(_) => {
            source.report(at, "this fold is never closed", "end it with `:::endfold`".to_owned())
        }
        Marker::EndFold => source.report(at, "`:::endfold` has no `:::fold` before it", None),
        Marker::Close => source.report(at, "`:::` closes a box, but none is open", None),
        Marker::Open(..) => {
            let hint = "a box's kind goes on its first line; is the box above closed?";
            source.report(at, "this marker is inside another box", hint.to_owned());
        }
    }
}

/// Where `:::` starts, if only indentation, quote marks and list markers come before it.
fn marker_start(line: &str) -> Option<usize> {
    let start = line.find(|c: char| !(c.is_ascii_digit() || " \t>-+*.)".contains(c)))?;
    let is_bullet = |word: &str| {
        let number = word.strip_suffix(['.', ')']).filter(|n| n.parse::<u32>().is_ok());
        matches!(word, "-" | "+" | "*") || number.is_some()
    };
    let mut words = line[..start].split([' ', '\t', '>']).rev();
    let fits = line[start..].starts_with(":::") && words.next() == Some("");
    (fits && words.all(|word| word.is_empty() || is_bullet(word))).then_some(start)
}

fn closing_line(source: &Source, prefix: &Prefix, open: usize) -> Option<usize> {
    (open + 1..source.lines.count()).find_map(|line| {
        match Marker::parse(prefix.strip(source.line(line)))? {
            Marker::Close => Some(Some(line)),
            Marker::Open(..) => Some(None),
            _ => None,
        }
    })?
}

#[derive(Clone, Copy)]
enum Literal {
    /// Code or a comment, where a marker is only text.
    Shown,
    Html,
}

/// The code and HTML blocks of the shadow. A bare box's code can look like the start of one, so
/// they are found again after each box. Parsing restarts at the nearest top-level block and looks
/// only twice as far as it must, which keeps the total linear.
#[derive(Default)]
struct Literals {
    restart: usize,
    known_to: usize,
    blocks: Vec<(Range<usize>, Literal)>,
    /// Where top-level blocks and their list items start.
    starts: Vec<usize>,
}

impl Literals {
    fn around(&mut self, source: &Source, at: usize) -> Option<Literal> {
        if at >= self.known_to {
            self.parse(source, at);
        }
        if let Some(&start) =
            self.starts[..self.starts.partition_point(|&start| start <= at)].last()
        {
            self.restart = source.lines.span(source.lines.index(start)).start;
        }
        let (span, literal) =
            self.blocks.get(self.blocks.partition_point(|(span, _)| span.end <= at))?;
        span.contains(&at).then_some(*literal)
    }

    fn forget(&mut self) {
        self.known_to = 0;
    }

    fn parse(&mut self, source: &Source, at: usize) {
        let (base, mut depth) = (self.restart, 0);
        self.known_to = source.lines.whole(source.lines.index(2 * at - base)).end;
        (self.blocks, self.starts) = (Vec::new(), Vec::new());
        for (event, span) in markdown(&source.shadow[base..self.known_to]) {
            let span = base + span.start..base + span.end;
            if depth == 0 || (depth == 1 && event == Event::Start(Tag::Item)) {
                self.starts.push(span.start);
            }
            match &event {
                Event::Start(Tag::CodeBlock(_)) => self.blocks.push((span, Literal::Shown)),
                Event::Start(Tag::HtmlBlock) => {
                    let html = source.shadow[span.clone()].trim_start();
                    let shown = html.starts_with("<!--") || html.starts_with("<pre");
                    self.blocks.push((span, if shown { Literal::Shown } else { Literal::Html }));
                }
                _ => {}
            }
            depth += i32::from(matches!(event, Event::Start(_)))
                - i32::from(matches!(event, Event::End(_)));
        }
    }
}
