//! Writing to a terminal. Results go to stdout, and problems and progress to stderr.

use std::io::{ErrorKind, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::diagnostic::Diagnostic;

/// A reader that has gone away, as `head` does, is no error.
pub fn say(text: &str) -> Result<()> {
    match writeln!(anstream::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn report(diagnostic: &Diagnostic, file: &std::path::Path) {
    anstream::eprintln!("{}\n", diagnostic.render(&file.display().to_string()));
}

pub fn complain(error: &anyhow::Error) {
    anstream::eprintln!("error: {}", plain(&format!("{error:#}")));
}

/// A box's text, with nothing left in it that a terminal would obey.
pub fn plain(text: &str) -> String {
    let shown = |c: char| {
        if c.is_control() && !matches!(c, '\n' | '\t') {
            c.escape_default().to_string()
        } else {
            c.into()
        }
    };
    text.chars().map(shown).collect()
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

/// It draws only on a terminal.
pub fn progress(count: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {elapsed} {wide_msg}")
        .expect("the template is valid");
    let bar = ProgressBar::new(count as u64)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(250));
    }
    bar
}
