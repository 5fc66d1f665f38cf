//! A problem at a place in a file, and how a terminal shows it.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet, normalize_untrusted_str};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Diagnostic {
    /// Given when the place is not in the file being read, but in one that it imports.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub file: Option<String>,
    /// From 1, or 0 for the file as a whole.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub hint: Option<String>,
    /// The text of the line.
    #[serde(skip)]
    pub excerpt: String,
}

impl Diagnostic {
    pub fn new(line: usize, column: usize, excerpt: &str, message: impl Into<String>) -> Self {
        Self {
            file: None,
            line,
            column,
            message: message.into(),
            hint: None,
            excerpt: excerpt.into(),
        }
    }

    pub fn with_hint(self, hint: impl Into<Option<String>>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// With terminal colours, which `anstream` strips where they are not wanted.
    pub fn render(&self, file: &str) -> String {
        let (text, column) = (&self.excerpt, self.column.saturating_sub(1));
        let start = text.char_indices().nth(column).map_or(text.len(), |(at, _)| at);
        let word = text[start..]
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(text.len() - start);
        let snippet = Snippet::source(text)
            .line_start(self.line)
            .path(self.file.as_deref().unwrap_or(file))
            .annotation(AnnotationKind::Primary.span(start..start + word));
        // A hint may quote a box, and unlike the rest it would reach the terminal as it is.
        let hint = self.hint.as_deref().map(normalize_untrusted_str);
        let report = Level::ERROR
            .primary_title(&self.message)
            .elements((self.line > 0).then_some(snippet))
            .elements(hint.map(|hint| Level::HELP.message(hint)));
        Renderer::styled().render(&[report])
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (word, most) = (word.to_lowercase(), word.chars().count().div_ceil(3));
    let near_in_length =
        |candidate: &&str| candidate.chars().count().abs_diff(word.chars().count()) <= most;
    let scored = candidates
        .into_iter()
        .filter(near_in_length)
        .map(|c| (strsim::osa_distance(&word, &c.to_lowercase()), c));
    scored.filter(|(distance, _)| *distance <= most).min().map(|(_, candidate)| candidate)
}

pub fn offer(name: &str) -> String {
    format!("did you mean `{name}`?")
}

pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(word, candidates).map(offer)
}

/// A hint that offers the nearest candidate, or else lists the first few.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LISTED: usize = 16;
    let candidates: Vec<_> = candidates.into_iter().collect();
    if let hint @ Some(_) = did_you_mean(word, candidates.iter().copied()) {
        return hint;
    }
    let listed: Vec<_> = candidates.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
    let more = if candidates.len() > LISTED { ", …" } else { "" };
    (!listed.is_empty()).then(|| format!("choose from {}{more}", listed.join(", ")))
}
