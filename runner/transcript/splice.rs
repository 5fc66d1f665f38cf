//! Changing values in a transcript's text, with its comments and layout left as they are.

use std::ops::Range;

use crate::yaml::Node;

pub struct Splice(Range<usize>, String);

pub fn apply(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| splice.0.start);
    let (mut out, mut done) = (String::new(), 0);
    for Splice(span, new) in splices {
        // Two steps that share a value through an alias can both ask to change it.
        if span.start >= done {
            out += &text[done..span.start];
            out += &if text.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
            done = span.end;
        }
    }
    out + &text[done..]
}

/// Replaces a value. Any comments inside it move to just before the new one.
pub fn value(text: &str, node: &Node, new: String) -> Splice {
    let mut span = node.span.clone();
    // The span of a block scalar starts after its `|`.
    let before = text[..span.start].trim_end().trim_end_matches(['+', '-']);
    if node.scalar.is_some()
        && before.ends_with(['|', '>'])
        && !before.lines().last().is_some_and(|line| line.contains('#'))
    {
        span.start = before.len() - 1;
    }
    let own_line = text[line_start(text, span.start)..span.start].trim().is_empty();
    let indent = " ".repeat(span.start - line_start(text, span.start) + 2);
    let comments: String =
        comments(text, node).iter().map(|comment| format!("{comment}\n{indent}")).collect();
    // A block list may stand level with its key, which no other value may.
    let lead = if own_line {
        "  "
    } else if span.is_empty() {
        " "
    } else {
        ""
    };
    Splice(span, format!("{lead}{comments}{new}"))
}

/// Makes a list hold these items. `None` keeps the item that is in that place.
pub fn list(text: &str, node: &Node, items: Vec<Option<String>>) -> Vec<Splice> {
    let (old, count) = (&node.children, items.len());
    let Some(last) = old[..old.len().min(count)].last() else {
        return vec![value(
            text,
            node,
            format!("[{}]", items.into_iter().flatten().collect::<Vec<_>>().join(", ")),
        )];
    };
    let is_flow = node.is_flow;
    let mut items = items.into_iter();
    let mut splices: Vec<_> = old
        .iter()
        .zip(items.by_ref())
        .filter_map(|(item, new)| Some(value(text, item, new?)))
        .collect();
    let indent = " ".repeat(node.span.start - line_start(text, node.span.start));
    let end = if is_flow { last.span.end } else { line_end(text, last.span.end) };
    let added: String = items
        .flatten()
        .map(|item| if is_flow { format!(", {item}") } else { format!("\n{indent}- {item}") })
        .collect();
    let dropped = end..old.last().map_or(end, |item| item.span.end.max(end));
    let mut kept: String = comments_around(text, dropped.clone(), &old[old.len().min(count)..])
        .iter()
        .map(|comment| format!("\n{indent}{comment}"))
        .collect();
    if is_flow && !kept.is_empty() {
        kept += &format!("\n{indent}");
    }
    splices.push(Splice(dropped, [added, kept].concat()));
    splices
}

pub fn has_comments(text: &str, root: &Node) -> bool {
    !comments_around(text, 0..text.len(), std::slice::from_ref(root)).is_empty()
}

/// The comments between a node's scalars.
fn comments<'a>(text: &'a str, node: &Node) -> Vec<&'a str> {
    if node.scalar.is_some() {
        Vec::new()
    } else {
        comments_around(text, node.span.clone(), &node.children)
    }
}

fn comments_around<'a>(text: &'a str, span: Range<usize>, children: &[Node]) -> Vec<&'a str> {
    let (mut found, mut at) = (Vec::new(), span.start);
    let in_gap =
        |gap: Range<usize>| text[gap].lines().filter_map(|line| Some(&line[line.find('#')?..]));
    for child in children {
        found.extend(in_gap(at..child.span.start.max(at)).chain(comments(text, child)));
        at = child.span.end;
    }
    found.extend(in_gap(at..span.end.max(at)));
    found
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_items(text: &str, items: &[Option<&str>]) -> String {
        let root = Node::parse(text).unwrap();
        apply(
            text,
            list(text, root.get("a"), items.iter().map(|item| item.map(Into::into)).collect()),
        )
    }

    #[test]
    fn lists_grow_and_shrink_round_their_comments() {
        let block = "\u{feff}é: 1\r\na:\r\n- x # one\r\n# two\r\n- \"#y\" # three\r\nb: 2\r\n";
        assert_eq!(
            with_items(block, &[Some("p"), None, Some("q")]),
            block.replace("- x", "- p").replace("b:", "- q\r\nb:")
        );
        assert_eq!(
            with_items(block, &[None]),
            "\u{feff}é: 1\r\na:\r\n- x # one\r\n# two # three\r\nb: 2\r\n"
        );
        assert_eq!(
            with_items(block, &[]),
            "\u{feff}é: 1\r\na:\r\n  # one\r\n  # two\r\n  [] # three\r\nb: 2\r\n"
        );
        assert_eq!(with_items("a: [x, y] # z\n", &[Some("p")]), "a: [p] # z\n");
        assert_eq!(with_items("a: [x] # z\n", &[None, Some("q")]), "a: [x, q] # z\n");
        assert_eq!(with_items("a: []\n", &[Some("q")]), "a: [q]\n");
        assert_eq!(
            with_items("a:\n  - |\n    x\n    y\nb: 1\n", &[Some("q")]),
            "a:\n  - q\nb: 1\n"
        );
    }
}
