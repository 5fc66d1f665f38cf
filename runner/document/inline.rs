//! What Orbium adds inside a paragraph: `\( … \)`, `\[ … \]` and `{{ box.measure }}`.
//!
//! Markdown would take the backslashes, stars and underscores of a formula for its own. So each of
//! these becomes an autolink in the shadow, which nothing can break into, and is put back later.

use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{CowStr, Event, LinkType, Tag, TagEnd};

use super::boxes::is_name_char;
use super::{CodeBox, Source, markdown};
use crate::diagnostic::suggest;

pub struct Inline {
    pub span: Range<usize>,
    content: Content,
}

enum Content {
    Math { display: bool, formula: String },
    Quote(Quote),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Quote {
    pub code_box: String,
    pub measure: String,
    /// After the decimal point.
    pub digits: Option<u8>,
}

impl Inline {
    pub fn quote(&self) -> Option<&Quote> {
        match &self.content {
            Content::Quote(quote) => Some(quote),
            Content::Math { .. } => None,
        }
    }
}

/// `$$` is here for the formula with a line that markdown reads as a list item or an underline.
const DELIMITERS: [(&str, &str); 4] = [("\\(", "\\)"), ("\\[", "\\]"), ("$$", "$$"), ("{{", "}}")];
const MASK: &str = "<or:";

pub fn take(source: &mut Source) -> Vec<Inline> {
    let text = &source.shadow;
    if !DELIMITERS.iter().any(|(open, _)| text.contains(open)) {
        return Vec::new();
    }
    let (prose, code) = prose_and_code(text);
    let mut inlines: Vec<Inline> = Vec::new();
    // Where each closer was last looked for in vain, so that no stretch is searched twice.
    let mut searched_to = [0; DELIMITERS.len()];
    for at in prose.into_iter().flatten() {
        let opens = |(open, _): &(&str, &str)| text.as_bytes()[at..].starts_with(open.as_bytes());
        let Some(kind) = DELIMITERS.iter().position(opens) else { continue };
        let escaped = text[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        if escaped
            || at < searched_to[kind]
            || inlines.last().is_some_and(|last| at < last.span.end)
        {
            continue;
        }
        let next_code = code.get(code.partition_point(|&start| start < at)).copied();
        match closer(source, at + 2..next_code.unwrap_or(text.len()), DELIMITERS[kind]) {
            Ok(close) => inlines.extend(
                content(source, at, close).map(|content| Inline { span: at..close + 2, content }),
            ),
            Err(end) => searched_to[kind] = end,
        }
    }
    for Inline { span, .. } in &inlines {
        source.mask(span.start..span.end - 1, MASK, 'x');
        source.mask(span.end - 1..span.end, ">", '>');
    }
    inlines
}

pub fn check_quotes(source: &mut Source, inlines: &[Inline], boxes: &[CodeBox]) {
    let names: HashSet<&str> = boxes.iter().map(|code_box| code_box.name.as_str()).collect();
    let quoted =
        inlines.iter().filter_map(|inline| Some((inline.span.start, &inline.quote()?.code_box)));
    for (at, name) in
        quoted.filter(|(_, name)| !names.contains(name.as_str())).take(Source::MAX_DIAGNOSTICS)
    {
        let hint = suggest(name, boxes.iter().map(|code_box| code_box.name.as_str()));
        source.report(at, format!("no box is named `{name}`"), hint);
    }
}

/// The shadow's events, with formulas and quotes back in place of their masks.
pub fn restore<'a>(
    mut events: impl Iterator<Item = (Event<'a>, Range<usize>)>,
    inlines: &'a [Inline],
    text: &'a str,
) -> impl Iterator<Item = (Event<'a>, Range<usize>)> {
    std::iter::from_fn(move || {
        let (event, span) = events.next()?;
        let event = match event {
            Event::Start(Tag::Link { link_type: LinkType::Autolink, .. }) => {
                match inlines.binary_search_by_key(&span.start, |inline| inline.span.start) {
                    Ok(index) => {
                        events.find(|(event, _)| *event == Event::End(TagEnd::Link));
                        inlines[index].content.event()
                    }
                    Err(_) => event,
                }
            }
            // As in Pandoc, a dollar sign before a digit is a price: `$5-$8`.
            Event::InlineMath(_) if text[span.end..].starts_with(|c: char| c.is_ascii_digit()) => {
                Event::Text(text[span.clone()].into())
            }
            other => other,
        };
        Some((event, span))
    })
}

impl Content {
    fn event(&self) -> Event<'_> {
        match self {
            Self::Math { display: true, formula } => Event::DisplayMath(CowStr::Borrowed(formula)),
            Self::Math { display: false, formula } => Event::InlineMath(CowStr::Borrowed(formula)),
            Self::Quote(Quote { code_box, measure, digits }) => {
                let (code_box, measure) =
                    (ammonia::clean_text(code_box), ammonia::clean_text(measure));
                let digits =
                    digits.map(|digits| format!(" data-digits=\"{digits}\"")).unwrap_or_default();
                Event::InlineHtml(format!("<span data-quote=\"{code_box}\" data-measure=\"{measure}\"{digits}>…</span>").into())
            }
        }
    }
}

/// The spans of plain text, each with any backslash before it, and where each piece of code starts.
fn prose_and_code(text: &str) -> (Vec<Range<usize>>, Vec<usize>) {
    let (mut prose, mut code, mut literal) = (Vec::new(), Vec::new(), false);
    for (event, span) in markdown(text) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Link { link_type: LinkType::Autolink, .. }) => {
                literal = true;
                code.push(span.start);
            }
            Event::End(TagEnd::CodeBlock | TagEnd::Link) => literal = false,
            Event::Code(_) | Event::Rule => code.push(span.start),
            Event::Text(_) if !literal => {
                prose.push(span.start - usize::from(text[..span.start].ends_with('\\'))..span.end);
            }
            _ => {}
        }
    }
    (prose, code)
}

/// The closer, or else where the search stopped: at a blank line, code, or the opener again.
fn closer(
    source: &Source,
    within: Range<usize>,
    (open, close): (&str, &str),
) -> Result<usize, usize> {
    let (bytes, mut at) = (&source.shadow.as_bytes()[..within.end], within.start);
    while at < within.end {
        let blank_line =
            || source.line(source.lines.index(at + 1)).trim_matches([' ', '\t', '>']).is_empty();
        match &bytes[at..] {
            rest if rest.starts_with(close.as_bytes()) => return Ok(at),
            rest if rest.starts_with(open.as_bytes()) => break,
            [b'\n', ..] if blank_line() => break,
            [b'\\', b'\\' | b'$', ..] => at += 2,
            _ => at += 1,
        }
    }
    Err(at)
}

fn content(source: &Source, open: usize, close: usize) -> Option<Content> {
    let inner = source.shadow[open + 2..close].trim();
    if source.shadow[open..].starts_with("{{") {
        let (path, digits) = match inner.rsplit_once(":.") {
            Some((path, digits)) => (path, Some(digits.parse().ok()?)),
            None => (inner, None),
        };
        let (code_box, measure) = path.trim().split_once('.')?;
        let named =
            !code_box.is_empty() && code_box.chars().all(is_name_char) && !measure.is_empty();
        return named.then(|| {
            Content::Quote(Quote { code_box: code_box.into(), measure: measure.into(), digits })
        });
    }
    let mut lines = inner.lines();
    let mut formula = lines.next()?.to_owned();
    if source.shadow[open..close].contains('\n') {
        let before = &source.text[source.lines.span(source.lines.index(open)).start..open];
        let quoted = before.trim_start().starts_with('>');
        let unquoted =
            |line: &str| line.trim_start_matches(|c| c == ' ' || (quoted && c == '>')).to_owned();
        formula = [formula.as_str()]
            .into_iter()
            .chain(lines)
            .map(unquoted)
            .collect::<Vec<_>>()
            .join("\n");
    }
    // `\[\\\]` and the like are only escapes.
    let display = !source.shadow[open..].starts_with("\\(");
    formula
        .contains(|c: char| c != '\\' && !c.is_whitespace())
        .then_some(Content::Math { display, formula })
}
