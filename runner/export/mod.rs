//! Figures as files.

mod raster;

pub use raster::{distance, png};

use crate::events::{Drawn, Figure, Panel};

/// Each file of a figure, as the end of its name and its contents. The first is a PNG (animated, for a
/// clip), or JSON for a plot or table. Then come the boards, lines and meshes of its panels.
pub fn files(drawn: &Drawn) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let Some((frames, _)) = drawn.panels() else {
        return Ok(vec![match drawn.figure {
            Figure::File { file, .. } => (format!(".{}", file.extension), file.text.clone().into()),
            Figure::Plot { plot, .. } => (".json".into(), serde_json::to_vec_pretty(plot)?),
            other => (".json".into(), serde_json::to_vec_pretty(other)?),
        }]);
    };
    let (panels, mut files) =
        (frames.first().copied().unwrap_or_default(), vec![(".png".into(), png(drawn)?)]);
    for (number, panel) in (1..).zip(panels) {
        let which = if panels.len() > 1 { format!("-{number}") } else { String::new() };
        let sources = ["rle", "svg", "stl", "obj"]
            .map(|extension| Some((format!("{which}.{extension}"), source(panel, extension)?)));
        files.extend(sources.into_iter().flatten());
    }
    Ok(files)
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
