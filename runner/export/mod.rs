//! Figures as files, and pages as HTML.

mod drawing;
pub mod html;
mod raster;
mod shrink;
mod video;

use anyhow::Result;
pub use raster::distance;
pub use shrink::{MEDIA_TYPE as THUMBNAIL_TYPE, thumbnail};
pub use video::ffmpeg;

use crate::events::{Drawn, Figure, Panel};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ClipFormat {
    Apng,
    Gif,
    /// It needs ffmpeg on the PATH.
    Mp4,
}

/// Each file of a figure, as the end of its name and its contents: the whole of it, and then the
/// boards, lines and meshes of a still's panels.
pub fn files(drawn: &Drawn, clips: &[ClipFormat]) -> Result<Vec<(String, Vec<u8>)>> {
    let extensions = match drawn.figure {
        Figure::File { file, .. } => {
            return Ok(vec![(format!(".{}", file.extension), file.text.clone().into())]);
        }
        Figure::Clip { .. } => {
            clips.iter().map(|&format| ["png", "gif", "mp4"][format as usize]).collect()
        }
        Figure::Plot { .. } => vec!["png", "svg", "json"],
        Figure::Table(_) => vec!["png", "csv", "json"],
        Figure::Image { .. } | Figure::Montage { .. } | Figure::Live => vec!["png"],
    };
    let mut files = Vec::new();
    for extension in extensions {
        files.extend(whole(drawn, extension)?.map(|bytes| (format!(".{extension}"), bytes)));
    }
    let panels = drawn
        .panels()
        .filter(|_| drawn.frames.is_empty())
        .and_then(|(frames, _)| frames.first().copied())
        .unwrap_or_default();
    for (number, panel) in (1..).zip(panels) {
        let which = if panels.len() > 1 { format!("-{number}") } else { String::new() };
        let sources = ["rle", "svg", "stl", "obj"]
            .map(|extension| Some((format!("{which}.{extension}"), source(panel, extension)?)));
        files.extend(sources.into_iter().flatten());
    }
    Ok(files)
}

/// A figure, if it can be a file of that kind.
pub fn whole(drawn: &Drawn, extension: &str) -> Result<Option<Vec<u8>>> {
    Ok(Some(match (drawn.figure, extension) {
        (Figure::File { file, .. }, _) => file.text.clone().into(),
        (Figure::Plot { svg, keys, .. }, "svg") => drawing::plot(svg, keys).into(),
        (Figure::Plot { svg, keys, .. }, "png") => drawing::png(&drawing::plot(svg, keys))?,
        (Figure::Plot { plot, .. }, "json") => serde_json::to_vec_pretty(plot)?,
        (Figure::Table(table), "png") => drawing::png(&drawing::table(table))?,
        (Figure::Table(table), "csv") => table.csv().into(),
        (Figure::Table(table), "json") => serde_json::to_vec_pretty(table)?,
        (Figure::Clip { .. }, "gif") => video::gif(&raster::Sheet::new(drawn)?)?,
        (Figure::Clip { .. }, "mp4") => video::mp4(&raster::Sheet::new(drawn)?)?,
        (_, "png") => raster::png(&raster::Sheet::new(drawn)?)?,
        _ => return Ok(None),
    }))
}

/// What a panel shows, if it can be a file of that kind.
pub fn source(panel: &Panel, extension: &str) -> Option<Vec<u8>> {
    match extension {
        "stl" => Some(panel.solid.as_ref()?.mesh()?.stl()),
        "obj" => Some(panel.solid.as_ref()?.mesh()?.obj().into()),
        _ => panel
            .saved
            .clone()
            .filter(|saved| saved.extension == extension)
            .map(|saved| saved.text.into()),
    }
}
