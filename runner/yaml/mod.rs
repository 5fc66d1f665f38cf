//! All of Orbium's YAML: transcripts, front matter and `--set`. `serde_yaml` is archived upstream,
//! so it is used only here.

mod node;

use serde::de::DeserializeOwned;

use crate::diagnostic::{Diagnostic, suggest};
use crate::events::Value;
pub use node::Node;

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
