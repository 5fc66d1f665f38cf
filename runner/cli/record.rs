//! `orbium record`.

use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::{Resources, Verdict, terminal};
use crate::{files, transcript};

#[derive(clap::Args)]
pub struct Record {
    /// The page.
    #[arg(value_name = "DOC")]
    document: PathBuf,
    /// The transcript to write. One with comments, bounds or edits in it is never written over.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    resources: Resources,
}

impl Record {
    pub async fn execute(self) -> Verdict {
        let (mut page, target) = (
            self.resources.open(&self.document, crate::session::headless::FRAMES, false)?,
            self.output.display(),
        );
        ensure!(
            !self.output.exists()
                || files::read_text(&self.output).is_ok_and(|text| transcript::is_recorded(&text)),
            "{target} holds text that recording would lose; use `orbium replay --update`, or remove it first"
        );
        let indices = page.static_boxes();
        let bar = terminal::progress(indices.len());
        page.run(&indices, |_, _| bar.inc(1), |words| bar.set_message(words)).await;
        drop(bar);

        let mut problems = page.diagnostics();
        for &index in &indices {
            problems.extend(page.problems(index));
            let not_numbers = page.output(index).measures().filter(|(_, value)| !value.same(value));
            problems.extend(not_numbers.map(|(name, _)| {
                page.page().locate(
                    index,
                    1,
                    1,
                    format!("`{name}` is NaN, which no transcript accepts"),
                )
            }));
        }
        if !problems.is_empty() {
            problems.iter().for_each(|problem| terminal::report(problem, &self.document));
            return terminal::say(&format!("{target} is not written, since it would fail"))
                .map(|()| false);
        }
        ensure!(!indices.is_empty(), "{} has no static boxes to record", self.document.display());
        let write = || {
            let folder = files::parent(&self.output);
            std::fs::create_dir_all(folder)?;
            let boxes = indices
                .iter()
                .map(|&index| (page.page().boxes[index].name.as_str(), page.output(index)));
            files::replace(
                &self.output,
                transcript::record(&files::route(folder, &self.document)?, boxes).as_bytes(),
            )
        };
        write().with_context(|| format!("cannot write {target}"))?;
        terminal::say(&format!("wrote {target}")).map(|()| true)
    }
}
