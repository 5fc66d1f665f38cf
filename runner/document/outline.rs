//! The headings and boxes of a page, in order, and the name of each.

use std::collections::{HashMap, HashSet};

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use serde::Serialize;

use super::boxes::{CodeBox, Frame, is_name_char};
use super::inline::{self, Inline};
use super::{MAX_BOXES, Source, markdown};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Heading {
    pub level: u8,
    pub text: String,
    /// Unique on the page.
    pub slug: String,
    #[serde(skip)]
    start: usize,
}

pub struct Outline {
    pub headings: Vec<Heading>,
    pub boxes: Vec<CodeBox>,
    pub first_paragraph: Option<String>,
}

pub fn read(source: &mut Source, mut frames: Vec<Frame>, inlines: &[Inline]) -> Outline {
    let (mut headings, mut first_paragraph, mut fences) = (Vec::new(), None, Vec::new());
    let (mut slugs, mut words, mut content_end) = (Unique::default(), String::new(), 0);
    let mut info = None;
    for (event, span) in inline::restore(markdown(&source.shadow), inlines, &source.text) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::Paragraph) => words.clear(),
            Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => {
                words.push_str(&text);
                content_end = span.end;
            }
            Event::SoftBreak | Event::HardBreak => words.push(' '),
            Event::End(TagEnd::Heading(level)) => {
                let slug = slugs.claim(slug(&words));
                headings.push(Heading {
                    level: level as u8,
                    text: words.clone(),
                    slug,
                    start: span.start,
                });
            }
            Event::End(TagEnd::Paragraph) if first_paragraph.is_none() => {
                first_paragraph = Some(words.clone())
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(text))) => {
                info = Some(text.to_string())
            }
            Event::End(TagEnd::CodeBlock) => {
                fences.extend(info.take().map(|info| (span, info, content_end)))
            }
            _ => {}
        }
    }
    frames.extend(
        fences.into_iter().filter_map(|(span, info, end)| Frame::fenced(source, span, &info, end)),
    );
    frames.sort_by_key(|frame| frame.start);
    if let Some(extra) = frames.get(MAX_BOXES) {
        source.report(
            extra.start,
            format!("this page is past the limit of {MAX_BOXES} boxes"),
            None,
        );
        frames.clear();
    }
    let mut boxes: Vec<_> = frames.into_iter().map(|frame| CodeBox::read(source, frame)).collect();
    name(source, &mut boxes, &headings);
    Outline { headings, boxes, first_paragraph }
}

/// Given names are claimed first, so that a made-up one never displaces them.
fn name(source: &mut Source, boxes: &mut [CodeBox], headings: &[Heading]) {
    let mut first_lines = HashMap::new();
    for code_box in boxes.iter_mut().filter(|code_box| !code_box.name.is_empty()) {
        let first = *first_lines.entry(code_box.name.clone()).or_insert(code_box.line());
        if first != code_box.line() {
            let message = format!("two boxes are named `{}`", std::mem::take(&mut code_box.name));
            source.report(
                code_box.offset(source, 1, 1),
                message,
                format!("the first is on line {first}"),
            );
        }
    }
    let mut names = Unique { taken: first_lines.into_keys().collect(), ..Default::default() };
    let mut places = vec![0; headings.len() + 1];
    for code_box in boxes {
        let above = headings.partition_point(|heading| heading.start < code_box.frame.start);
        places[above] += 1;
        if code_box.name.is_empty() {
            let slug = headings[..above].last().map_or("box", |heading| &heading.slug);
            code_box.name = names.claim(format!("{slug}-{}", places[above]));
        }
    }
}

/// As GitHub makes them, so that a link to a heading works in both places.
fn slug(text: &str) -> String {
    let slug: String =
        text.trim().to_lowercase().replace(' ', "-").chars().filter(|&c| is_name_char(c)).collect();
    if slug.is_empty() { "section".into() } else { slug }
}

#[derive(Default)]
struct Unique {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Unique {
    fn claim(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let repeats = self.repeats.entry(wanted.clone()).or_default();
            *repeats += 1;
            name = format!("{wanted}-{repeats}");
        }
        name
    }
}
