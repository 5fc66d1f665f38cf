//! The optional YAML block at the very top of a page.

use serde::Deserialize;

use super::Source;
use crate::yaml;

/// Other keys are left to the other tools that read the file.
#[derive(Default, Deserialize)]
pub struct FrontMatter {
    pub title: Option<String>,
    pub summary: Option<String>,
    /// The name of the box that draws the page's thumbnail.
    pub cover_box: Option<String>,
}

pub fn take(source: &mut Source) -> FrontMatter {
    let Some(close) = closing_line(source) else { return FrontMatter::default() };
    let body = source.lines.span(1).start..source.lines.span(close).start;
    let parsed = yaml::parse(&source.text[body]).unwrap_or_else(|problem| {
        let at = source.lines.span(problem.line.min(close)).start;
        source.report(at, format!("the front matter is not valid: {}", problem.message), None);
        FrontMatter::default()
    });
    source.mask(0..source.lines.span(close).end, "", '\n');
    parsed
}

/// Two rules round a paragraph are plain markdown, so the block must start with a key.
fn closing_line(source: &Source) -> Option<usize> {
    let line = |index| source.line(index).trim_end();
    if line(0) != "---" {
        return None;
    }
    let close = (1..source.lines.count()).find(|&index| matches!(line(index), "---" | "..."))?;
    let (key, _) = (1..close)
        .map(line)
        .find(|line| !line.is_empty() && !line.starts_with('#'))?
        .split_once(':')?;
    (!key.trim().contains(' ')).then_some(close)
}
