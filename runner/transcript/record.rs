//! Writing a transcript from a run.

use std::fmt::Write;

use super::format::{Expected, Picture, Transcript};
use super::splice;
use crate::events::{Output, Value};
use crate::yaml::{flow, quoted, word};

/// `document` is the path from the transcript's folder.
pub fn record<'a>(
    document: &str,
    boxes: impl IntoIterator<Item = (&'a str, &'a Output)>,
) -> String {
    let mut out = format!("document: {}\nsteps:\n", word(document));
    for (name, output) in boxes {
        let _ = writeln!(out, "  - box: {}", word(name));
        let prints = output.prints();
        out += if prints.is_empty() { "    prints: []\n" } else { "    prints:\n" };
        for print in prints {
            let _ = writeln!(out, "      - {}", quoted(&print));
        }
        for (index, (name, value)) in output.measures().enumerate() {
            let heading = if index == 0 { "    measures:\n" } else { "" };
            let _ = writeln!(out, "{heading}      {}: {}", word(name), exact(value));
        }
        let digests: Vec<_> =
            output.figures().iter().map(|figure| word(&figure.digest())).collect();
        let _ = writeln!(out, "    figures: [{}]", digests.join(", "));
    }
    out
}

/// Whether a text holds nothing that recording again would lose.
pub fn is_recorded(text: &str) -> bool {
    let plain = |transcript: Transcript| {
        !splice::has_comments(text, &transcript.root)
            && transcript.steps.iter().all(|step| {
                let digests =
                    step.figures.iter().flatten().all(|figure| matches!(figure, Picture::Digest));
                let exact =
                    step.measures.values().all(|measure| matches!(measure, Expected::Exactly(_)));
                !step.is_variant()
                    && step.error.is_none()
                    && step.checks.is_empty()
                    && digests
                    && exact
            })
    };
    text.trim().is_empty() || Transcript::parse(text.into()).is_ok_and(plain)
}

/// A map on its own would be read as a bound.
pub fn exact(value: &Value) -> String {
    if matches!(value, Value::Map(_)) {
        format!("{{ equals: {} }}", flow(value))
    } else {
        flow(value)
    }
}
