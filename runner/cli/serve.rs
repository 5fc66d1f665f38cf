//! `orbium serve`.

use std::path::PathBuf;

use anyhow::Context;

use super::{Caching, Resources, Verdict, terminal};
use crate::server::{Library, Server};

#[derive(clap::Args)]
pub struct Serve {
    /// A folder of pages, or one page.
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The port on 127.0.0.1, or 0 for any. [default: 4826, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the URL without opening a browser.
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    caching: Caching,
    #[command(flatten)]
    resources: Resources,
}

impl Serve {
    pub async fn execute(self) -> Verdict {
        let library = Library::new(&self.path, self.resources.pool(true, self.caching.wanted())?)
            .with_context(|| format!("cannot serve {}", self.path.display()))?;
        let server = Server::bind(self.port, library).await?;
        terminal::say(&server.url())?;
        if !self.no_open {
            let url = server.one_time_url();
            // With no browser to open, the printed URL is all that is needed.
            std::thread::spawn(move || webbrowser::open(&url));
        }
        tokio::select! {
            served = server.run() => served?,
            interrupted = tokio::signal::ctrl_c() => interrupted?,
        }
        Ok(true)
    }
}
