//! The one stream that a running box produces. The browser, the terminal and transcripts all read
//! this, and nothing else.

pub mod chart;
mod figure;
mod output;
mod solid;
mod value;

use serde::{Deserialize, Serialize};

pub use chart::short;
pub use figure::{Encoding, Figure, Panel, Plot, Saved, Series, Table};
pub use output::{Drawn, Output};
pub use solid::Solid;
pub use value::Value;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Print {
        text: String,
    },
    /// The latest prints of a box that has printed too much. Each replaces the one before.
    Tail {
        omitted: usize,
        lines: Vec<String>,
    },
    Measure {
        name: String,
        value: Value,
    },
    Check {
        claim: String,
        holds: bool,
        at: Place,
    },
    Timing {
        label: String,
        seconds: f64,
    },
    /// `legend` names the colour scales.
    Figure {
        figure: Figure,
        caption: Option<String>,
        legend: Vec<String>,
    },
    /// The next frame of the latest clip.
    Frame {
        step: usize,
        panels: Vec<Panel>,
    },
    /// The latest picture of a live loop. Each replaces the one before. `readings` are the measures
    /// and timings that the loop has taken again, and `reads` the inputs that it reads each frame.
    Live {
        #[cfg_attr(test, ts(type = "number"))]
        number: u64,
        fps: f64,
        figure: Figure,
        legend: Vec<String>,
        readings: Vec<Event>,
        reads: Vec<String>,
    },
    /// How far some long work has got. Each replaces the one before, and the last has `done` at `total`.
    Progress {
        label: String,
        done: f64,
        total: f64,
    },
    /// The box has read this input, for the first time.
    Input {
        name: String,
        control: Control,
        value: Value,
    },
    /// A simulation looked for a GPU, and this is what it got.
    Device {
        name: String,
        gpu: bool,
    },
    /// The result depends on this file. There is no digest if it could not be read.
    Read {
        path: String,
        digest: Option<String>,
    },
    Error(Fault),
    /// Always the last event. If the run comes from the cache, the time is that which it once took.
    Done {
        seconds: f64,
        cached: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Control {
    Slider { min: f64, max: f64, step: Option<f64> },
    Toggle,
    Choice { options: Vec<String> },
    Pointer,
}

/// Why a box stopped short.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fault {
    pub message: String,
    pub hint: Option<String>,
    pub at: Place,
}

impl Fault {
    /// A fault of the box as a whole, such as a limit.
    pub fn of_box(message: impl Into<String>, hint: impl Into<Option<String>>) -> Self {
        let at = Place { origin: Origin::Own, line: 1, column: 1, excerpt: String::new() };
        Self { message: message.into(), hint: hint.into(), at }
    }
}

/// A place in a box's code or in a file. It stays right while the page around the box changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place {
    pub origin: Origin,
    /// From 1, as is the column.
    pub line: usize,
    pub column: usize,
    /// The text of the line.
    pub excerpt: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "in", content = "name", rename_all = "snake_case")]
pub enum Origin {
    /// The box that is running.
    Own,
    /// An imported box, by name.
    Box(String),
    /// An imported file, from the page's folder.
    File(String),
}

/// 16 hex digits that stand for some bytes.
pub fn digest(hash: blake3::Hash) -> String {
    hash.to_hex()[..16].into()
}

/// Text that stays text in HTML or SVG. XML allows no control characters but these.
pub fn escaped(text: &str) -> String {
    let (mut safe, is_banned) = (String::new(), |c: char| {
        c.is_control() && !"\n\t".contains(c) || "\u{fffe}\u{ffff}".contains(c)
    });
    let _ = pulldown_cmark_escape::escape_html(&mut safe, &text.replace(is_banned, " "));
    safe
}
