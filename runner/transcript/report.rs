//! A replay as a web page, with what was expected beside what was found.

use std::path::Path;

use anyhow::Result;

use super::{Case, Replay};
use crate::events::escaped;
use crate::files;

const STYLE: &str = "body{color-scheme:light dark;font:15px/1.5 system-ui,sans-serif;max-width:70rem;margin:2rem auto;padding:0 1rem}\
    :root{color-scheme:light dark}pre{margin:.4rem 0;white-space:pre-wrap;overflow-wrap:anywhere}table{width:100%;table-layout:fixed;border-collapse:collapse}\
    th,td{padding:.4rem .6rem;border:1px solid #8885;text-align:left;vertical-align:top}img{max-width:100%;image-rendering:pixelated}\
    h3{color:light-dark(#b3261e,#ff8f85)}mark{background:light-dark(#fbeae6,#5a2f2b);color:inherit}";

/// One side of a difference.
pub enum Side {
    Text(String),
    /// A PNG, and a line under it.
    Picture(Vec<u8>, String),
}

/// What differs, with the expected side and the actual.
pub type Contrast = (String, [Side; 2]);

/// Writes `index.html`, and the pictures beside it.
pub fn write(folder: &Path, replays: &[Replay]) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let cases = || replays.iter().flat_map(|replay| &replay.cases);
    let failed = cases().filter(|case| !case.failures.is_empty()).count();
    let title = format!("{} passed, {failed} failed", cases().count() - failed);
    let mut html = format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <title>{title}</title><style>{STYLE}</style>\n<main><h1>{title}</h1>\n"
    );
    let (bad, good): (Vec<_>, Vec<_>) = replays.iter().partition(|replay| !replay.passed());
    for replay in bad.into_iter().chain(good) {
        let path = replay.path.display().to_string();
        html += &format!("<h2>{}</h2>\n", escaped(&path));
        let (passed, failed): (Vec<_>, Vec<_>) =
            replay.cases.iter().partition(|case| case.failures.is_empty());
        for case in failed {
            html += &describe(case, &path, folder)?;
        }
        let names: Vec<_> = passed.iter().map(|case| escaped(&case.name)).collect();
        html += &format!(
            "<details><summary>{} passed</summary>{}</details>\n",
            names.len(),
            names.join(", ")
        );
    }
    Ok(files::replace(&folder.join("index.html"), (html + "</main></html>\n").as_bytes())?)
}

fn describe(case: &Case, path: &str, folder: &Path) -> Result<String> {
    let mut html = format!("<h3>{}</h3>\n", escaped(&case.name));
    for failure in &case.failures {
        let place = format!("{}:{}", failure.file.as_deref().unwrap_or(path), failure.line);
        html += &format!("<pre><b>{}</b> {}</pre>\n", escaped(&place), escaped(&failure.message));
    }
    let cell = |side: &Side, other: &Side| match (side, other) {
        (Side::Text(text), other) => {
            let theirs: Vec<_> = if let Side::Text(theirs) = other {
                theirs.lines().collect()
            } else {
                text.lines().collect()
            };
            let changes =
                similar::TextDiff::from_slices(&theirs, &text.lines().collect::<Vec<_>>())
                    .iter_all_changes()
                    .filter_map(|change| {
                        let line = escaped(change.value());
                        change.new_index().map(|_| {
                            if change.old_index().is_some() {
                                line
                            } else {
                                format!("<mark>{line}</mark>")
                            }
                        })
                    })
                    .collect::<Vec<_>>();
            anyhow::Ok(format!("<td><pre>{}</pre>", changes.join("\n")))
        }
        (Side::Picture(png, caption), _) => {
            let (name, caption) = (format!("{}.png", files::digest(png)), escaped(caption));
            files::replace(&folder.join(&name), png)?;
            Ok(format!(
                "<td><a href=\"{name}\"><img src=\"{name}\" alt=\"{caption}\"></a><pre>{caption}</pre>"
            ))
        }
    };
    for (what, [expected, actual]) in &case.contrasts {
        html += &format!(
            "<h4>{}</h4><table><tr><th>expected<th>actual<tr>{}{}</table>\n",
            escaped(what),
            cell(expected, actual)?,
            cell(actual, expected)?
        );
    }
    Ok(html)
}
