//! Keeps the head and the tail of what a box prints, and counts the rest.

use std::collections::VecDeque;

use crate::events::Event;

/// For the head, and for the tail.
const LINES: usize = 5000;
const BYTES: usize = 512 << 10;

#[derive(Default)]
pub struct Prints {
    head_lines: usize,
    head_bytes: usize,
    tail: VecDeque<String>,
    tail_bytes: usize,
    omitted: usize,
    changed: bool,
}

impl Prints {
    /// `send` gets whatever belongs to the head.
    pub fn push(&mut self, text: String, mut send: impl FnMut(String)) {
        if self.admit(&text) {
            return send(text);
        }
        for line in text.split('\n').map(shorten) {
            if self.admit(&line) {
                send(line);
                continue;
            }
            self.tail_bytes += line.len();
            self.tail.push_back(line);
            self.changed = true;
            while self.tail.len() > LINES || self.tail_bytes > BYTES {
                self.tail_bytes -= self.tail.pop_front().map_or(0, |dropped| dropped.len());
                self.omitted += 1;
            }
        }
    }

    pub fn has_tail(&self) -> bool {
        !self.tail.is_empty()
    }

    pub fn changed_tail(&mut self) -> Option<Event> {
        std::mem::take(&mut self.changed)
            .then(|| Event::Tail { omitted: self.omitted, lines: self.tail.clone().into() })
    }

    fn admit(&mut self, text: &str) -> bool {
        if self.has_tail() || self.head_bytes + text.len() > BYTES {
            return false;
        }
        let lines = self.head_lines + text.split('\n').count();
        if lines <= LINES {
            (self.head_lines, self.head_bytes) = (lines, self.head_bytes + text.len());
        }
        lines <= LINES
    }
}

fn shorten(line: &str) -> String {
    if line.len() <= BYTES {
        return line.into();
    }
    let (head, tail) =
        (line.floor_char_boundary(BYTES / 4), line.ceil_char_boundary(line.len() - BYTES / 4));
    format!("{} … {} bytes omitted … {}", &line[..head], tail - head, &line[tail..])
}
