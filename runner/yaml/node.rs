//! Where each value of some YAML is in its text, which `serde_yaml` does not say.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};

/// A value's place in the text.
#[derive(Default)]
pub struct Node {
    pub span: Range<usize>,
    /// A scalar as it is written, before it is taken for a number.
    pub scalar: Option<String>,
    /// The items of a list, or the keys and values of a map by turns.
    pub children: Vec<Node>,
    /// Written in brackets or braces.
    pub is_flow: bool,
    is_map: bool,
}

impl Node {
    const MAX_DEPTH: usize = 128;

    pub fn parse(text: &str) -> Option<Self> {
        let body = text.trim_start_matches('\u{feff}');
        let bytes: Vec<_> =
            body.char_indices().map(|(at, _)| at + text.len() - body.len()).collect();
        let byte = |index: usize| bytes.get(index).copied().unwrap_or(text.len());
        let mut open = vec![Self::default()];
        for parsed in Parser::new_from_str(body) {
            let (event, span) = parsed.ok().filter(|_| open.len() < Self::MAX_DEPTH)?;
            let (start, end) = (byte(span.start.index()), byte(span.end.index()));
            let mut node =
                Self { span: start..start + text[start..end].trim_end().len(), ..Self::default() };
            match event {
                Event::Scalar(scalar, style, ..) => {
                    if matches!(style, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted) {
                        node.span.end = start + quoted_length(&text[start..end]);
                    }
                    // The value of `key:` is not written anywhere, so it is put after the colon.
                    let key = open
                        .last()
                        .filter(|map| map.is_map && map.children.len() % 2 == 1)
                        .and_then(|map| map.children.last());
                    if let Some(key) =
                        key.filter(|_| style == ScalarStyle::Plain && scalar.is_empty())
                    {
                        let after = key.span.end
                            + text[key.span.end..].find(':').map_or(0, |colon| colon + 1);
                        node.span = after..after;
                    }
                    node.scalar = Some(scalar.into());
                }
                Event::Alias(_) => {}
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    let is_flow = text[node.span.clone()].starts_with(['[', '{']);
                    open.push(Self {
                        is_flow,
                        is_map: matches!(event, Event::MappingStart(..)),
                        ..node
                    });
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    node = open.pop()?;
                    let last = node.children.last().map_or(node.span.end, |child| child.span.end);
                    node.span.end = if node.is_flow { start + 1 } else { last };
                    // A list that is level with its key is reported as starting after its dash.
                    if !node.is_flow
                        && !node.is_map
                        && text[..node.span.start].trim_end().ends_with('-')
                    {
                        node.span.start = text[..node.span.start].trim_end().len() - 1;
                    }
                }
                _ => continue,
            }
            open.last_mut()?.children.push(node);
        }
        open.pop()?.children.into_iter().next()
    }

    /// The value of a key. Where there is none, as behind an alias, it gives this node itself.
    pub fn get(&self, key: &str) -> &Self {
        self.entries()
            .find(|(name, _)| name.scalar.as_deref() == Some(key))
            .map_or(self, |(_, value)| value)
    }

    /// An item of a list, or else this node itself.
    pub fn item(&self, index: usize) -> &Self {
        self.children.get(index).filter(|_| !self.is_map).unwrap_or(self)
    }

    fn entries(&self) -> impl Iterator<Item = (&Self, &Self)> {
        self.children.as_chunks().0.iter().filter(|_| self.is_map).map(|[key, value]| (key, value))
    }

    pub(super) fn repeated_key(&self) -> Option<(usize, String)> {
        let mut seen = std::collections::HashSet::new();
        let mut keys =
            self.entries().filter_map(|(key, _)| Some((key.span.start, key.scalar.as_ref()?)));
        let repeated = keys.find(|(_, key)| !seen.insert(*key)).map(|(at, key)| (at, key.clone()));
        repeated.or_else(|| self.children.iter().find_map(Self::repeated_key))
    }
}

/// The parser's span of a quoted scalar runs on over any comment after it.
fn quoted_length(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    loop {
        match (bytes[0], &bytes[at.min(bytes.len())..]) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (quote, [next, ..]) if *next != quote => at += 1,
            _ => return bytes.len().min(at + 1),
        }
    }
}
