//! A page that has run, or a list of pages, as one file that needs nothing else.
//!
//! It holds the browser view itself, and the updates that a server would have sent it.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use percent_encoding::percent_decode_str;
use rayon::prelude::*;
use serde::Serialize;

use super::shrink;
use crate::bundle::{self, Bundle};
use crate::events::{Event, Figure};
use crate::files;
use crate::gallery::Gallery;
use crate::script::Access;
use crate::session::view::Update;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Recording {
    /// `home` is the way to its site's index.
    Page {
        file: String,
        home: Option<String>,
        updates: Vec<Update>,
    },
    Index {
        gallery: Gallery,
    },
}

pub fn page(
    title: &str,
    file: String,
    home: Option<String>,
    mut updates: Vec<Update>,
) -> Result<String> {
    let runs = updates.iter_mut().filter_map(|update| {
        if let Update::Run { events, .. } = update { Some(events) } else { None }
    });
    runs.flatten().collect::<Vec<_>>().into_par_iter().try_for_each(|event| {
        match Arc::make_mut(event) {
            Event::Frame { panels, .. } => {
                *panels = panels.iter().map(shrink::frame).collect::<Result<_>>()?;
            }
            // An export has no links to these.
            Event::Figure { figure: Figure::Image { panel }, .. } => panel.saved = None,
            Event::Figure { figure: Figure::Montage { panels, .. }, .. } => {
                panels.iter_mut().for_each(|panel| panel.saved = None);
            }
            _ => {}
        }
        anyhow::Ok(())
    })?;
    write(title, &Recording::Page { file, home, updates })
}

pub fn index(gallery: Gallery) -> Result<String> {
    write(&gallery.folder.clone(), &Recording::Index { gallery })
}

/// What a page is called in a site.
pub fn file_name(page: &str) -> String {
    format!("{}.html", page.rsplit_once('.').map_or(page, |(stem, _)| stem))
}

/// What a relative address in prose becomes: a picture is taken in, and in a site, a page is its export.
pub fn address(url: &str, access: &Access, in_site: bool) -> String {
    let (path, rest) = url.split_at(url.find(['#', '?']).unwrap_or(url.len()));
    if in_site && files::is_page(path.as_ref()) {
        return file_name(path) + rest;
    }
    let picture = || {
        let real =
            access.resolve(Path::new(&*percent_decode_str(path).decode_utf8().ok()?)).ok()?;
        Some(data_url(
            bundle::image_type(&real)?,
            &files::read_bytes(&real, files::MAX_DATA_BYTES).ok()?,
        ))
    };
    picture().unwrap_or_else(|| url.into())
}

pub fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}

fn write(title: &str, recording: &Recording) -> Result<String> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(&rmp_serde::to_vec_named(recording)?)?;
    let data = BASE64_STANDARD.encode(packed.finish()?);
    // Nothing in the page can hold the hash of all of it.
    let nonce = files::digest(&data);
    let [script, style] = ["standalone.js", "standalone.css"]
        .map(|name| Bundle::get(name).context("the bundle is incomplete"));
    let (script, style) =
        (String::from_utf8(script?.data.into())?, String::from_utf8(style?.data.into())?);
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src data: blob:; font-src data:; base-uri 'none'; form-action 'none'"
    );
    let head = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\" />\n<style nonce=\"{nonce}\">{style}</style>\n\
         <script id=\"recording\" type=\"text/plain\">{data}</script>\n<script type=\"module\" nonce=\"{nonce}\">{script}</script>"
    );
    Ok(bundle::shell(&nonce, title, &head))
}
