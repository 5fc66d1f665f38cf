//! A list of pages, for the server's welcome page and an exported site's index.

use std::io;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::document::Page;

const SUMMARY_CHARS: usize = 280;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gallery {
    pub folder: String,
    pub cards: Vec<Card>,
    /// The folder has more pages than are listed.
    pub truncated: bool,
    /// Pages can be made in it.
    pub writable: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Card {
    pub path: String,
    pub href: String,
    pub thumbnail: Option<String>,
    title: Option<String>,
    summary: Option<String>,
    /// To be searched.
    headings: Vec<String>,
    boxes: usize,
    built_in: bool,
    /// Why it cannot be opened.
    problem: Option<String>,
}

impl Card {
    /// With its addresses on the server.
    pub fn new(path: &str, text: io::Result<String>, built_in: bool) -> Self {
        let page = Page::parse(text.as_deref().unwrap_or_default());
        let thumbnail =
            (!page.pictured().is_empty()).then(|| format!("/thumbnail/{}", in_url(path)));
        let summary = page.summary.map(|summary| match summary.char_indices().nth(SUMMARY_CHARS) {
            Some((cut, _)) => format!("{}…", &summary[..cut]),
            None => summary,
        });
        Self {
            path: path.into(),
            href: address(path),
            thumbnail,
            title: page.title,
            summary,
            headings: page.headings.into_iter().take(100).map(|heading| heading.text).collect(),
            boxes: page.boxes.len(),
            built_in,
            problem: text.err().map(|error| error.to_string()),
        }
    }
}

/// Where the server shows a page.
pub fn address(path: &str) -> String {
    format!("/page/{}", in_url(path))
}

pub fn in_url(path: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');
    utf8_percent_encode(path, ESCAPED).to_string()
}
