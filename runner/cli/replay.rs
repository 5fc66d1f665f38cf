//! `orbium replay`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};

use super::{Resources, Verdict, terminal};
use crate::diagnostic::Diagnostic;
use crate::{files, transcript};

#[derive(clap::Args)]
pub struct Replay {
    /// Transcripts, or folders to search for .yaml and .yml files.
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Write new prints, exact measures and digests into the transcripts. Comments and bounds stay.
    #[arg(long)]
    update: bool,
    /// Write a JUnit report, with a case for each box.
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write an HTML report to this folder, with what was expected beside what was found.
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Replay only every Nth transcript, starting from the Ith.
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1")]
    shard: (usize, usize),
    #[command(flatten)]
    resources: Resources,
}

impl Replay {
    pub async fn execute(self) -> Verdict {
        let (paths, pool) = (self.transcripts()?, self.resources.pool(false, false)?);
        let (bar, mut replays, mut unusable) = (terminal::progress(paths.len()), Vec::new(), 0);
        let run = async |path: &PathBuf| {
            let start = std::time::Instant::now();
            let progress = |name: String| bar.set_message(format!("{}: {name}", path.display()));
            let replay = transcript::Replay::run(path, self.update, pool.clone(), progress).await;
            (path.clone(), replay, start.elapsed().as_secs_f64())
        };
        // A second page uses the cores that the last box of the first leaves idle.
        let mut runs = stream::iter(&paths).map(run).buffer_unordered(pool.cores.min(2));
        while let Some((path, replay, seconds)) = runs.next().await {
            let replay = replay.unwrap_or_else(|error| {
                unusable += 1;
                let failure = Diagnostic::new(0, 0, "", format!("{error:#}"));
                let case = transcript::Case::new("(transcript)", 0.0, vec![failure]);
                transcript::Replay { path, cases: vec![case], updated: false }
            });
            bar.suspend(|| terminal::say(&summary(&replay, seconds)))?;
            bar.inc(1);
            replays.push(replay);
        }
        drop(runs);
        replays.sort_by_cached_key(|replay| paths.iter().position(|path| *path == replay.path));
        drop(bar);
        if let Some(path) = &self.junit {
            let write = |xml: String| {
                std::fs::create_dir_all(files::parent(path))
                    .and_then(|()| std::fs::write(path, xml))
            };
            write(transcript::junit::xml(&replays)?)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        if let Some(folder) = &self.report {
            transcript::report::write(folder, &replays)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        let (passed, failed): (Vec<_>, Vec<_>) = replays
            .iter()
            .flat_map(|replay| &replay.cases)
            .partition(|case| case.failures.is_empty());
        terminal::say(&format!("{} passed, {} failed", passed.len(), failed.len()))?;
        ensure!(unusable == 0, "{unusable} of the transcripts could not be used");
        Ok(failed.is_empty())
    }

    fn transcripts(&self) -> Result<Vec<PathBuf>> {
        let all = super::gather(&self.paths, &["yaml", "yml"], "transcripts")?;
        if let Some(page) = all.iter().find(|path| files::is_page(path)) {
            anyhow::bail!("{} is a page; `orbium record` makes a transcript of it", page.display());
        }
        Ok(all.into_iter().skip(self.shard.0 - 1).step_by(self.shard.1).collect())
    }
}

fn summary(replay: &transcript::Replay, seconds: f64) -> String {
    let path = replay.path.display().to_string();
    let failures = replay
        .cases
        .iter()
        .flat_map(|case| &case.failures)
        .map(|failure| failure.render(&path) + "\n\n");
    let verdict = match (replay.passed(), replay.updated) {
        (true, false) => "ok",
        (true, true) => "updated",
        (false, false) => "FAILED",
        (false, true) => "updated, and still FAILED",
    };
    format!("{}{verdict} {path} ({})", failures.collect::<String>(), terminal::duration(seconds))
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let parts = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    parts
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or_else(|| "write I/N, with I from 1 to N".into())
}
