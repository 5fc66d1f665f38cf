//! `orbium run`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde_json::json;

use super::{Caching, Resources, Verdict, terminal};
use crate::diagnostic::suggest;
use crate::events::{Event, Figure, Output, Value};
use crate::session::headless::{FRAMES, Headless};
use crate::{export, files, yaml};

#[derive(clap::Args)]
pub struct Run {
    /// The page.
    #[arg(value_name = "DOC")]
    document: PathBuf,
    /// Run only this box, which may be a live one. May be repeated.
    #[arg(long = "box", value_name = "NAME")]
    boxes: Vec<String>,
    /// Set an input, as in `speed=80` or `pointer={x: 3, y: 4, pressed: true}`. May be repeated.
    #[arg(long, value_name = "NAME=VALUE", value_parser = input)]
    set: Vec<(String, Value)>,
    /// How many frames a live loop gets.
    #[arg(long, value_name = "N", default_value_t = FRAMES, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,
    /// Write each figure to this folder, as BOX-N.png and in whatever other forms it has.
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What `--out` writes a clip as. Several may be given, with commas between.
    #[arg(
        long,
        value_name = "FORMAT",
        value_delimiter = ',',
        default_value = "apng",
        requires = "out"
    )]
    clips: Vec<export::ClipFormat>,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    caching: Caching,
    #[command(flatten)]
    resources: Resources,
}

impl Run {
    pub async fn execute(self) -> Verdict {
        if self.clips.contains(&export::ClipFormat::Mp4) {
            export::ffmpeg()?;
        }
        let mut page = self.resources.open(&self.document, self.frames, self.caching.wanted())?;
        let indices = self.chosen(&page)?;
        indices.iter().for_each(|&index| page.set(index, &self.set.iter().cloned().collect()));
        let (bar, mut written) = (terminal::progress(indices.len()), Ok(()));
        page.run(
            &indices,
            |page, index| {
                bar.inc(1);
                if written.is_ok() {
                    written = bar.suspend(|| self.finished(page, index));
                }
            },
            |words| bar.set_message(words),
        )
        .await;
        drop(bar);
        written?;
        let diagnostics = page.diagnostics();
        if self.json {
            let boxes: Vec<_> = indices.iter().map(|&index| as_json(&page, index)).collect();
            terminal::say(&json!({ "diagnostics": diagnostics, "boxes": boxes }).to_string())?;
        } else {
            diagnostics.iter().for_each(|diagnostic| terminal::report(diagnostic, &self.document));
        }
        let outputs = || indices.iter().map(|&index| page.output(index));
        if let Some((name, _)) = self.set.iter().find(|(name, _)| {
            outputs().all(|output| output.fault().is_none() && !output.reads_input(name))
        }) {
            let hint =
                suggest(name, outputs().flat_map(Output::inputs)).map(|hint| format!("; {hint}"));
            anyhow::bail!("no box that ran has an input `{name}`{}", hint.unwrap_or_default());
        }
        Ok(diagnostics.is_empty()
            && indices.iter().all(|&index| status(page.output(index)) == "ok"))
    }

    fn chosen(&self, page: &Headless) -> Result<Vec<usize>> {
        if self.boxes.is_empty() {
            return Ok(page.static_boxes());
        }
        let find = |name: &String| {
            let hint = || {
                suggest(name, page.page().names())
                    .map(|hint| format!("; {hint}"))
                    .unwrap_or_default()
            };
            page.page().find(name).ok_or_else(|| {
                anyhow!("{} has no box named `{name}`{}", self.document.display(), hint())
            })
        };
        Ok(self
            .boxes
            .iter()
            .map(find)
            .collect::<Result<indexmap::IndexSet<_>>>()?
            .into_iter()
            .collect())
    }

    fn finished(&self, page: &Headless, index: usize) -> Result<()> {
        let (code_box, output) = (&page.page().boxes[index], page.output(index));
        if let Some(folder) = &self.out {
            write_figures(folder, &code_box.name, output, &self.clips)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        if self.json {
            return Ok(());
        }
        let heading = format!(
            "── {} (line {}, {}{})",
            code_box.name,
            code_box.line(),
            terminal::duration(output.seconds().unwrap_or(0.0)),
            if output.is_cached() { ", cached" } else { "" }
        );
        terminal::say(&terminal::plain(
            &[heading].into_iter().chain(lines(output)).collect::<Vec<_>>().join("\n"),
        ))?;
        page.problems(index).for_each(|failure| terminal::report(&failure, &self.document));
        Ok(())
    }
}

fn input(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.into(), yaml::parse(value).map_err(|problem| problem.message)?))
}

fn status(output: &Output) -> &'static str {
    match output.fault() {
        Some(_) => "error",
        None if output.checks().all(|(_, holds, _)| holds) => "ok",
        None => "failed",
    }
}

fn as_json(page: &Headless, index: usize) -> serde_json::Value {
    let (code_box, output) = (&page.page().boxes[index], page.output(index));
    let mut timings = indexmap::IndexMap::<&str, f64>::new();
    for event in output.iter() {
        if let Event::Timing { label, seconds } = event {
            *timings.entry(label).or_default() += seconds;
        }
    }
    json!({
        "name": code_box.name,
        "line": code_box.line(),
        "status": status(output),
        "seconds": output.seconds(),
        "cached": output.is_cached(),
        "prints": output.prints(),
        "measures": output.measures().map(|(name, value)| (name.into(), value.json())).collect::<serde_json::Map<_, _>>(),
        "checks": output.checks().map(|(claim, holds, _)| json!({ "claim": claim, "holds": holds })).collect::<Vec<_>>(),
        "figures": output.figures().iter().map(|drawn| json!({ "kind": drawn.figure.kind(), "digest": drawn.digest() })).collect::<Vec<_>>(),
        "timings": timings,
        "error": page.error(index),
    })
}

fn lines(output: &Output) -> Vec<String> {
    let (mut lines, mut after_prints, mut figures) = (Vec::new(), 0, output.figures().into_iter());
    for event in output.iter() {
        match event {
            Event::Print { text } => {
                lines.push(text.clone());
                after_prints = lines.len();
            }
            Event::Measure { name, value } => lines.push(format!("{name} = {value}")),
            Event::Check { claim, holds, .. } => {
                lines.push(format!("{} {claim}", if *holds { '✓' } else { '✗' }))
            }
            Event::Timing { label, seconds } => {
                lines.push(format!("{label} took {}", terminal::duration(*seconds)))
            }
            Event::Device { name, .. } => lines.push(format!("on {name}")),
            Event::Figure { caption, .. } => {
                let Some((figure, digest)) =
                    figures.next().map(|drawn| (drawn.figure, drawn.digest()))
                else {
                    continue;
                };
                lines.push(
                    format!(
                        "[{} {digest}] {}",
                        figure.kind(),
                        caption.as_deref().unwrap_or_default()
                    )
                    .trim_end()
                    .into(),
                );
                if let Figure::Table(table) = figure {
                    lines.extend((!table.columns.is_empty()).then(|| table.columns.join("\t")));
                    lines.extend(table.rows.iter().map(|row| {
                        row.iter().map(ToString::to_string).collect::<Vec<_>>().join("\t")
                    }));
                }
            }
            _ => {}
        }
    }
    lines.splice(after_prints..after_prints, output.tail_lines());
    lines
}

fn write_figures(
    folder: &Path,
    name: &str,
    output: &Output,
    clips: &[export::ClipFormat],
) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    for (index, drawn) in output.figures().iter().enumerate() {
        for (ending, bytes) in export::files(drawn, clips)? {
            files::replace(&folder.join(format!("{name}-{}{ending}", index + 1)), &bytes)?;
        }
    }
    Ok(())
}
