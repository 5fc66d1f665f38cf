//! Everything that one run of a box has produced, and the ways in which it is read.

use std::sync::Arc;

use super::{Event, Fault, Figure, Panel, Place, Value};

#[derive(Debug, Clone, Default)]
pub struct Output {
    /// Only ever appended to, so a reader can resume from a count.
    pub events: Vec<Arc<Event>>,
    /// The latest [`Event::Tail`].
    pub tail: Option<Arc<Event>>,
    /// The latest [`Event::Live`].
    pub live: Option<Arc<Event>>,
    /// The latest [`Event::Progress`].
    pub progress: Option<Arc<Event>>,
}

/// A figure, with its frames if it is a clip.
pub struct Drawn<'a> {
    pub figure: &'a Figure,
    pub frames: Vec<&'a [Panel]>,
}

impl Output {
    pub fn push(&mut self, event: Event) {
        match event {
            Event::Tail { .. } => self.tail = Some(Arc::new(event)),
            Event::Live { .. } => self.live = Some(Arc::new(event)),
            Event::Progress { .. } => self.progress = Some(Arc::new(event)),
            _ => self.events.push(Arc::new(event)),
        }
    }

    /// The events, each measure or timing of a live loop at its latest.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Event> {
        let readings = if let Some(Event::Live { readings, .. }) = self.live.as_deref() {
            &readings[..]
        } else {
            &[]
        };
        self.events.iter().map(move |event| {
            let replaces = |reading: &&Event| match (&**event, reading) {
                (Event::Measure { name: old, .. }, Event::Measure { name: new, .. })
                | (Event::Timing { label: old, .. }, Event::Timing { label: new, .. }) => {
                    old == new
                }
                _ => false,
            };
            readings.iter().find(replaces).unwrap_or(event)
        })
    }

    pub fn reads_input(&self, wanted: &str) -> bool {
        self.inputs().any(|name| name == wanted)
    }

    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.iter().filter_map(|event| {
            if let Event::Input { name, .. } = event { Some(name.as_str()) } else { None }
        })
    }

    pub fn prints(&self) -> Vec<String> {
        let head = self.iter().filter_map(|event| match event {
            Event::Print { text } => Some(text.clone()),
            _ => None,
        });
        head.chain(self.tail_lines()).collect()
    }

    /// The prints that follow the last [`Event::Print`], with a line that counts those left out.
    pub fn tail_lines(&self) -> Vec<String> {
        let Some(Event::Tail { omitted, lines }) = self.tail.as_deref() else { return Vec::new() };
        let gap = (*omitted > 0).then(|| format!("… {omitted} lines omitted …"));
        gap.into_iter().chain(lines.iter().cloned()).collect()
    }

    pub fn measures(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.iter().filter_map(|event| match event {
            Event::Measure { name, value } => Some((name.as_str(), value)),
            _ => None,
        })
    }

    pub fn measure(&self, wanted: &str) -> Option<&Value> {
        self.measures().find_map(|(name, value)| (name == wanted).then_some(value))
    }

    pub fn checks(&self) -> impl Iterator<Item = (&str, bool, &Place)> {
        self.iter().filter_map(|event| match event {
            Event::Check { claim, holds, at } => Some((claim.as_str(), *holds, at)),
            _ => None,
        })
    }

    pub fn figures(&self) -> Vec<Drawn<'_>> {
        let (mut figures, mut clip) = (Vec::new(), 0);
        for event in self.iter() {
            match event {
                Event::Figure { figure, .. } => {
                    if matches!(figure, Figure::Clip { .. }) {
                        clip = figures.len();
                    }
                    let figure = match (figure, self.live.as_deref()) {
                        (Figure::Live, Some(Event::Live { figure, .. })) => figure,
                        _ => figure,
                    };
                    figures.push(Drawn { figure, frames: Vec::new() });
                }
                Event::Frame { panels, .. } => figures[clip].frames.push(panels),
                _ => {}
            }
        }
        figures
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.iter().rev().find_map(|event| match event {
            Event::Error(fault) => Some(fault),
            _ => None,
        })
    }

    pub fn is_cached(&self) -> bool {
        matches!(self.iter().next_back(), Some(Event::Done { cached: true, .. }))
    }

    /// How long the run took, once it is over.
    pub fn seconds(&self) -> Option<f64> {
        match self.iter().next_back()? {
            Event::Done { seconds, .. } => Some(*seconds),
            _ => None,
        }
    }
}

impl<'a> Drawn<'a> {
    /// The panels of each frame, and how many stand in a row. A still has one frame.
    pub fn panels(&self) -> Option<(Vec<&'a [Panel]>, usize)> {
        match self.figure {
            Figure::Image { panel } => Some((vec![std::slice::from_ref(panel)], 1)),
            Figure::Montage { panels, columns } => Some((vec![panels], *columns)),
            Figure::Clip { columns, .. } => Some((self.frames.clone(), *columns)),
            Figure::Live | Figure::Plot { .. } | Figure::Table(_) | Figure::File { .. } => None,
        }
    }

    /// Stands for the pixels or the data, and their labels. Captions and layout do not count.
    pub fn digest(&self) -> String {
        let frames = self.panels().map(|(frames, _)| frames).unwrap_or_default();
        let pictures =
            frames.iter().map(|panels| panels.iter().map(|panel| (&panel.label, &panel.digest)));
        let content = match self.figure {
            Figure::Plot { plot, .. } => {
                let lines = plot.series.iter().map(|s| serde_json::json!((&s.label, &s.x, &s.y)));
                let bands = plot.series.iter().flat_map(|s| &s.band).map(|ends| ends[..].into());
                lines.chain(bands).collect()
            }
            Figure::File { name, file } => serde_json::json!((name, &file.text)),
            Figure::Table(table) => {
                let rows = table
                    .rows
                    .iter()
                    .map(|row| row.iter().map(Value::to_string).collect::<Vec<_>>());
                serde_json::json!((&table.columns, rows.collect::<Vec<_>>()))
            }
            _ => serde_json::json!(pictures.map(Iterator::collect::<Vec<_>>).collect::<Vec<_>>()),
        };
        super::digest(blake3::hash(content.to_string().as_bytes()))
    }
}
