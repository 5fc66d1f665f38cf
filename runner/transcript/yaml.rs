//! All of Orbium's YAML. `serde_yaml` is archived upstream, so it is used only here. It gives values
//! but not where they are, so `saphyr_parser` supplies the spans.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde::de::DeserializeOwned;

use crate::diagnostic::{Diagnostic, suggest};
use crate::events::Value;

/// Mistakes that look right on the screen.
fn unseen_cause(line: &str) -> Option<String> {
    let cause = match line.trim_start_matches(' ') {
        line if line.starts_with('\t') => "indent YAML with spaces, not tabs",
        line if line.starts_with("```") => "remove the markdown fence round the YAML",
        line if line.contains('\u{a0}') => {
            "this line has a no-break space where YAML needs a plain one"
        }
        _ => return None,
    };
    Some(cause.into())
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Diagnostic> {
    let text = text.trim_start_matches('\u{feff}');
    if let Some((at, key)) = Node::parse(text).and_then(|root| root.repeated_key()) {
        return Err(diagnostic(text, at, format!("the key `{key}` is given twice")));
    }
    serde_yaml::from_str(text).map_err(|error| {
        let full = error.to_string();
        let message = full.split(" at line ").next().unwrap_or(&full);
        let at = text.floor_char_boundary(error.location().map_or(0, |location| location.index()));
        let quoted: Vec<_> = message.split('`').skip(1).step_by(2).collect();
        match &quoted[..] {
            [key, known @ ..] if message.contains("unknown field") => {
                diagnostic(text, at, format!("`{key}` is not a key here"))
                    .with_hint(suggest(key, known.iter().copied()))
            }
            _ => {
                let found = diagnostic(text, at, message.into());
                let cause = unseen_cause(&found.excerpt);
                found.with_hint(cause)
            }
        }
    })
}

pub fn diagnostic(text: &str, at: usize, message: String) -> Diagnostic {
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let (line, column) =
        (text[..at].matches('\n').count() + 1, text[start..at].chars().count() + 1);
    Diagnostic::new(line, column, text[start..].lines().next().unwrap_or_default(), message)
}

/// A value on one line, which reads back as exactly that value.
pub fn flow(value: &Value) -> String {
    match value {
        Value::Nothing(()) => "null".into(),
        Value::Float(number) if number.is_nan() => ".nan".into(),
        Value::Float(number) if number.is_infinite() => {
            if *number > 0.0 { ".inf" } else { "-.inf" }.into()
        }
        Value::Text(text) => quoted(text),
        Value::List(items) => {
            format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", "))
        }
        Value::Map(entries) if entries.is_empty() => "{}".into(),
        Value::Map(entries) => {
            let entries: Vec<_> = entries
                .iter()
                .map(|(key, value)| format!("{}: {}", word(key), flow(value)))
                .collect();
            format!("{{ {} }}", entries.join(", "))
        }
        other => other.to_string(),
    }
}

/// Text, in quotes only if it could be taken for anything else.
pub fn word(text: &str) -> String {
    let simple =
        text.chars().all(|c| c.is_alphanumeric() || " _-./".contains(c)) && !text.starts_with('-');
    let reads_back = || {
        serde_yaml::from_str(text).is_ok_and(|read: serde_yaml::Value| read.as_str() == Some(text))
    };
    if simple && reads_back() { text.into() } else { quoted(text) }
}

/// JSON's escapes are YAML's too. YAML also needs them for a few characters that JSON lets through.
pub fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.into(),
    };
    serde_json::json!(text).to_string().chars().map(escape).collect()
}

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

    fn repeated_key(&self) -> Option<(usize, String)> {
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
