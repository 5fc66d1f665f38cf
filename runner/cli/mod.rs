//! The command line. Each command is a thin layer over the parts that do the work.

mod check;
mod export;
mod record;
mod replay;
mod run;
mod serve;
mod terminal;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Parser};

use crate::script::Reference;
use crate::session::headless::Headless;
use crate::worker::{self, Cache, Limits, Pool};
use crate::{examples, files};

/// A notebook-style runner for literate pages about artificial life.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 all held; 1 a box, check or comparison failed; 2 unusable arguments or files."
)]
enum Command {
    /// Open a folder or a page, and the built-in examples, in the browser.
    Serve(serve::Serve),
    /// Run a page's static boxes, or the named ones.
    Run(run::Run),
    /// Replay transcripts against their pages.
    Replay(replay::Replay),
    /// Write a transcript of a page.
    Record(record::Record),
    /// Write a page as one HTML file, or a folder as a site.
    Export(export::Export),
    /// Start a page.
    New {
        file: PathBuf,
        /// Copy a built-in example, such as `tour`.
        #[arg(long, value_name = "EXAMPLE")]
        from: Option<String>,
    },
    /// Find errors in pages without running them.
    Check(check::Check),
    /// Show the reference for a function, property or option, or all of it.
    Doc { name: Option<String> },
    #[command(hide = true)]
    Worker { memory: usize },
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
struct Resources {
    /// The memory that a box may use, such as 512MiB or 8GiB.
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = memory)]
    memory: usize,
    /// How long a box may run. In the browser, a live box has no limit.
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    timeout: Duration,
    /// The threads to share among the boxes. Results do not depend on it. [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Run every rule here, whatever its `device` option says.
    #[arg(long)]
    device: Option<crate::script::Device>,
}

#[derive(Args)]
struct Caching {
    /// Compute every box afresh, and keep nothing.
    #[arg(long)]
    no_cache: bool,
}

impl Caching {
    fn wanted(&self) -> bool {
        !self.no_cache
    }
}

/// Whether everything held.
type Verdict = Result<bool>;

pub fn main() -> ExitCode {
    let one_thread = || tokio::runtime::Builder::new_current_thread().enable_all().build();
    let verdict = || match Command::parse() {
        Command::Serve(serve) => tokio::runtime::Runtime::new()?.block_on(serve.execute()),
        Command::Run(run) => one_thread()?.block_on(run.execute()),
        Command::Replay(replay) => one_thread()?.block_on(replay.execute()),
        Command::Record(record) => one_thread()?.block_on(record.execute()),
        Command::Export(export) => one_thread()?.block_on(export.execute()),
        Command::New { file, from } => {
            examples::create(&file, from.as_deref())
                .with_context(|| format!("cannot make {}", file.display()))?;
            terminal::say(&format!("wrote {0}; `orbium serve {0}` opens it", file.display()))
                .map(|()| true)
        }
        Command::Check(check) => check.execute(),
        Command::Doc { name } => doc(name.as_deref()),
        Command::Worker { memory } => worker::serve(memory).map(|()| true),
    };
    match verdict() {
        Ok(held) => ExitCode::from(u8::from(!held)),
        Err(error) => {
            terminal::complain(&error);
            ExitCode::from(2)
        }
    }
}

fn doc(name: Option<&str>) -> Verdict {
    let Some(name) = name else {
        return terminal::say(Reference::get().markdown().trim_end()).map(|()| true);
    };
    let entry = Reference::get().look_up(name).map_err(|hint| {
        anyhow!("`{name}` is not in the reference; {}", hint.unwrap_or_default())
    })?;
    terminal::say(entry.trim_end()).map(|()| true)
}

impl Resources {
    fn pool(&self, warm: bool, cached: bool) -> Result<Arc<Pool>> {
        let cores = self.threads.map_or_else(
            || std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            usize::from,
        );
        Ok(Arc::new(Pool::new(
            Limits { memory: self.memory, timeout: self.timeout },
            cores,
            self.device,
            warm,
            if cached { Cache::new()? } else { None },
        )?))
    }

    fn open(&self, document: &Path, frames: u64, cached: bool) -> Result<Headless> {
        Headless::open(document, frames, self.pool(false, cached)?)
            .with_context(|| format!("cannot read {}", document.display()))
    }
}

fn pages(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    gather(paths, &files::PAGE_EXTENSIONS, "pages")
}

/// The files that are named, and those with one of the extensions in the folders that are, each once.
fn gather(paths: &[PathBuf], extensions: &[&str], what: &str) -> Result<Vec<PathBuf>> {
    let mut all = indexmap::IndexSet::new();
    for path in paths {
        let is_folder =
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?.is_dir();
        let found: Vec<_> =
            if is_folder { files::find(path, extensions).collect() } else { vec![path.clone()] };
        ensure!(!found.is_empty(), "there are no {what} in {}", path.display());
        all.extend(found);
    }
    Ok(all.into_iter().collect())
}

fn memory(text: &str) -> Result<usize, String> {
    const LEAST: u64 = 16 << 20;
    let bytes = parse_size::Config::new()
        .with_binary()
        .parse_size(text)
        .map_err(|error| error.to_string())?;
    usize::try_from(bytes)
        .ok()
        .filter(|_| bytes >= LEAST)
        .ok_or_else(|| "give at least 16MiB, with its unit".into())
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "give a number of seconds above 0".into())
}
