//! Changing the prose between boxes, and adding, moving, renaming and deleting boxes. Each gives a new text.

use std::ops::Range;

use pulldown_cmark::Event;

use super::boxes::is_name_char;
use super::edit::fenced;
use super::marker::Marker;
use super::{Kind, Page, markdown};

impl Page {
    /// The markdown before box `index`, or after the last, as an editor shows it.
    pub fn prose(&self, index: usize) -> String {
        self.text()[self.written(index)].replace("\r\n", "\n").replace('\r', "\n")
    }

    /// Lines at either end that are as they were keep their bytes.
    pub fn with_prose(&self, index: usize, prose: &str) -> String {
        let (text, old, prose) =
            (self.text(), self.written(index), prose.trim_end().trim_start_matches('\n'));
        if old.is_empty() || prose.is_empty() {
            let gap = self.gap(index);
            return self.joined(&[
                &text[..gap.start],
                &prose.replace('\n', self.ending()),
                &text[gap.end..],
            ]);
        }
        let lines = &self.source.lines;
        let (olds, news): (Vec<_>, Vec<_>) = (
            (lines.index(old.start)..=lines.index(old.end)).map(|line| lines.span(line)).collect(),
            prose.split('\n').collect(),
        );
        let same = |(old, new): &(&Range<usize>, &&str)| text[(*old).clone()] == ***new;
        // One line is always rewritten, so that the endings round it stay.
        let room = olds.len().min(news.len()) - 1;
        let head = olds.iter().zip(&news).take(room).take_while(same).count();
        let tail =
            olds.iter().rev().zip(news.iter().rev()).take(room - head).take_while(same).count();
        [
            &text[..olds[head].start],
            &news[head..news.len() - tail].join(self.ending()),
            &text[olds[olds.len() - 1 - tail].end..],
        ]
        .concat()
    }

    /// With a new box after another, or else at the end.
    pub fn with_new_box(&self, after: Option<usize>, code: &str) -> String {
        let at = after.and_then(|index| {
            self.blocks().into_iter().find(|&start| start > self.extent(index).start)
        });
        let (before, rest) = self.text().split_at(at.unwrap_or(self.text().len()));
        self.joined(&[before, &fenced(code).replace('\n', self.ending()), rest])
    }

    pub fn without_box(&self, index: usize) -> String {
        let Range { start, end } = self.extent(index);
        self.joined(&[&self.text()[..start], &self.text()[end..]])
    }

    /// With a box moved past the block before or after it, if there is one. It leaves any list or quote that it is in.
    pub fn with_box_moved(&self, index: usize, up: bool) -> Option<String> {
        let (text, Range { start, end }, blocks) = (self.text(), self.extent(index), self.blocks());
        let is_nested = self.boxes[index].indent() > 0;
        let own = if is_nested {
            fenced(&self.boxes[index].code).replace('\n', self.ending())
        } else {
            text[start..end].into()
        };
        Some(if up {
            let to =
                blocks.into_iter().rfind(|&block| block < start || is_nested && block == start)?;
            self.joined(&[&text[..to], &own, &text[to..start], &text[end..]])
        } else {
            let mut later = blocks.into_iter().filter(|&block| block > start).chain([text.len()]);
            let to = later.nth(usize::from(!is_nested))?;
            self.joined(&[&text[..start], &text[end..to], &own, &text[to..]])
        })
    }

    /// The imports and quotes of the box follow it. The error says why not.
    pub fn with_box_named(&self, index: usize, name: &str) -> Result<String, String> {
        let old = &self.boxes[index].name;
        if name.is_empty() || !name.chars().all(is_name_char) {
            return Err("a name is one word of letters, digits, - and _".into());
        }
        if self.find(name).is_some_and(|other| other != index) {
            return Err(format!("another box is called {name}"));
        }
        let text = self.text();
        let quotes = self
            .inlines
            .iter()
            .filter(|inline| inline.quote().is_some_and(|quote| quote.code_box == *old));
        let quoted = quotes.filter_map(|inline| {
            Some(inline.span.start + text[inline.span.clone()].find(old.as_str())?)
        });
        let imports = (0..self.boxes.len()).map(|other| self.extent(other)).flat_map(|span| {
            let names =
                text[span.clone()].match_indices(old.as_str()).map(move |(at, _)| span.start + at);
            names.filter(|&at| {
                text[at + old.len()..].starts_with('"')
                    && text[..at]
                        .strip_suffix('"')
                        .is_some_and(|before| before.trim_end().ends_with("import"))
            })
        });
        let (mut places, mut text): (Vec<_>, _) =
            (quoted.chain(imports).collect(), text.to_owned());
        places.sort_unstable();
        places.into_iter().rev().for_each(|at| text.replace_range(at..at + old.len(), name));

        let page = Self::parse(&text);
        let (code, kind) = (
            &page.boxes[index].code,
            if page.boxes[index].kind == Kind::Static { "static" } else { "live" },
        );
        let (first, rest) = code.trim_start().split_once('\n').unwrap_or((code, ""));
        let rest = if matches!(Marker::parse(first), Some(Marker::Open(..))) { rest } else { code };
        Ok(page.with_code(
            index,
            &format!(":::{kind} {name}{}{rest}", if rest.is_empty() { "" } else { "\n" }),
        ))
    }

    /// The whole lines of a box.
    fn extent(&self, index: usize) -> Range<usize> {
        let (lines, frame) = (&self.source.lines, &self.boxes[index].frame);
        lines.span(lines.index(frame.start)).start..lines.whole(frame.body.end).end
    }

    fn gap(&self, index: usize) -> Range<usize> {
        let start = index
            .checked_sub(1)
            .map_or(self.source.lines.span(0).start, |before| self.extent(before).end);
        start..if index < self.boxes.len() { self.extent(index).start } else { self.text().len() }
    }

    /// A gap without the blank lines at its ends.
    fn written(&self, index: usize) -> Range<usize> {
        let (gap, lines) = (self.gap(index), &self.source.lines);
        let text = &self.text()[gap.clone()];
        let ends =
            text.find(|c: char| !c.is_whitespace()).zip(text.rfind(|c: char| !c.is_whitespace()));
        ends.map_or(gap.start..gap.start, |(first, last)| {
            lines.span(lines.index(gap.start + first)).start
                ..lines.span(lines.index(gap.start + last)).end
        })
    }

    /// The start of the line on which each outermost block starts.
    fn blocks(&self) -> Vec<usize> {
        let (lines, mut depth) = (&self.source.lines, 0);
        let outermost = markdown(&self.source.shadow).filter(|(event, _)| {
            let was_outside = depth == 0;
            depth += i32::from(matches!(event, Event::Start(_)))
                - i32::from(matches!(event, Event::End(_)));
            was_outside
        });
        outermost.map(|(_, span)| lines.span(lines.index(span.start)).start).collect()
    }

    fn ending(&self) -> &str {
        let lines = &self.source.lines;
        if lines.count() > 1 { &self.text()[lines.span(0).end..lines.whole(0).end] } else { "\n" }
    }

    /// Runs of whole lines, with one blank line between each two.
    fn joined(&self, parts: &[&str]) -> String {
        let (mut out, ending) =
            (String::from(&self.text()[..self.source.lines.span(0).start]), self.ending());
        let parts: Vec<_> = parts
            .iter()
            .map(|part| part.trim_start_matches('\u{feff}'))
            .filter(|part| !part.trim().is_empty())
            .collect();
        for (place, mut part) in parts.iter().copied().enumerate() {
            part = if place > 0 { part.trim_start_matches(['\r', '\n']) } else { part };
            if place + 1 < parts.len() {
                out.extend([part.trim_end_matches(['\r', '\n']), ending, ending]);
            } else {
                let is_the_old_end = std::ptr::eq(
                    part.as_bytes().as_ptr_range().end,
                    self.text().as_bytes().as_ptr_range().end,
                );
                out.extend(if is_the_old_end {
                    [part, ""]
                } else {
                    [part.trim_end_matches(['\r', '\n']), ending]
                });
            }
        }
        out
    }
}
