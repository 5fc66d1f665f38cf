//! The lines that start with `:::`.

use super::Kind;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Marker<'a> {
    /// With the box's name, which may be empty.
    Open(Kind, &'a str),
    /// With its label.
    Fold(&'a str),
    EndFold,
    Close,
    Unknown(&'a str),
}

impl<'a> Marker<'a> {
    pub const WORDS: [&'static str; 4] = ["static", "live", "fold", "endfold"];

    pub fn parse(line: &'a str) -> Option<Self> {
        let rest = line.trim().strip_prefix(":::")?.trim_start_matches(':').trim_start();
        let (word, argument) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        Some(match word.to_ascii_lowercase().as_str() {
            "static" => Self::Open(Kind::Static, argument.trim()),
            "live" => Self::Open(Kind::Live, argument.trim()),
            "fold" => Self::Fold(argument.trim()),
            "endfold" => Self::EndFold,
            "" => Self::Close,
            _ => Self::Unknown(word),
        })
    }
}

/// A box's code as Rhai reads it: markers are blank lines, so every position stays where it was.
pub fn script(code: &str) -> String {
    let last = code.trim_end().matches('\n').count();
    let lines = code.split('\n').enumerate().map(|(index, line)| match Marker::parse(line) {
        Some(Marker::Open(..) | Marker::Fold(_) | Marker::EndFold) => "",
        Some(Marker::Close) if index == last => "",
        _ => line,
    });
    lines.collect::<Vec<_>>().join("\n")
}
