//! Putting edited code back into the text, with every byte outside the edit left as it was.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Page;
use super::boxes::{Form, starts_with_marker};
use super::marker::Marker;

impl Page {
    /// The text with box `index` holding `code`. It parses back to exactly that code: if the code
    /// would close its own fence, or cannot stand bare, the box gets a fence that can hold it.
    pub fn with_code(&self, index: usize, code: &str) -> String {
        let (source, frame) = (&self.source, &self.boxes[index].frame);
        let (text, prefix) = (self.text(), frame.prefix.as_str());
        let code = code.replace("\r\n", "\n").replace('\r', "\n");
        let (open, close) = (source.lines.index(frame.start), frame.body.end);
        let ending = |line| &text[source.lines.span(line).end..source.lines.whole(line).end];
        let form = form_for(frame.form, &code);

        let mut out = text[..frame.start].to_owned();
        let opening = &text[frame.start..source.lines.whole(open).end];
        match (frame.form, form) {
            (_, Form::Bare) => {}
            (old, new) if old == new => out += opening,
            (Form::Fenced { length, tagged: true, .. }, _) => {
                out += &(fence(form) + &opening[length..])
            }
            _ => out += &format!("{}rhai{}", fence(form), ending(open)),
        }

        let old: Vec<_> = frame.body.clone().map(|line| frame.code_line(source, line)).collect();
        let new: Vec<_> = if code.is_empty() { Vec::new() } else { code.split('\n').collect() };
        for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (tag, old_lines, new_lines) = change.as_tag_tuple();
            for (offset, new_line) in new_lines.enumerate() {
                let old_line = frame.body.start
                    + old_lines.start
                    + offset.min(old_lines.len().saturating_sub(1));
                let starts_bare_box = form == Form::Bare && new_line == 0;
                if tag == DiffTag::Equal && old_line != open && !starts_bare_box {
                    out += &text[source.lines.whole(old_line)];
                    continue;
                }
                let content = new[new_line];
                out += if starts_bare_box {
                    ""
                } else if content.is_empty() {
                    prefix.trim_end()
                } else {
                    prefix
                };
                out += content;
                out += ending(old_line.min(close - 1));
            }
        }

        let closing = source.lines.span(close);
        if fence(form) == fence(frame.form) {
            out + &text[closing.start..]
        } else {
            out + prefix + fence(form).as_str() + &text[closing.end..]
        }
    }
}

/// A whole new box.
pub fn fenced(code: &str) -> String {
    let fence = fence(form_for(Form::Fenced { mark: '`', length: 3, tagged: true }, code));
    format!("{fence}rhai\n{code}\n{fence}\n")
}

fn form_for(old: Form, code: &str) -> Form {
    let mut markers = code.split('\n').map(Marker::parse);
    let can_stand_bare = code.starts_with(":::")
        && matches!(markers.next(), Some(Some(Marker::Open(..))))
        && !markers.any(|marker| matches!(marker, Some(Marker::Open(..) | Marker::Close)));
    let (mark, length, tagged) = match old {
        Form::Bare if can_stand_bare => return old,
        Form::Bare => ('`', 3, true),
        Form::Fenced { mark, length, tagged } => (mark, length, tagged),
    };
    let closers = code.split('\n').map(str::trim).filter(|line| line.chars().all(|c| c == mark));
    let needed = closers.map(|line| line.len() + 1).fold(length, usize::max);
    Form::Fenced {
        mark,
        length: needed,
        tagged: tagged || needed > length || !starts_with_marker(code),
    }
}

fn fence(form: Form) -> String {
    match form {
        Form::Bare => ":::".into(),
        Form::Fenced { mark, length, .. } => mark.to_string().repeat(length),
    }
}
