//! `orbium export`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Caching, Resources, Verdict, terminal};
use crate::document::Kind;
use crate::export::{self, html};
use crate::files::{self, Folder};
use crate::gallery::{self, Card, Gallery};
use crate::session::headless::Headless;
use crate::worker::Pool;

#[derive(clap::Args)]
pub struct Export {
    /// A page, or a folder of them.
    path: PathBuf,
    /// The HTML file to write, or for a folder, the folder of the site.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How many frames of each live loop are recorded. With 0, live boxes are not run.
    #[arg(long, value_name = "N", default_value_t = 120)]
    frames: u64,
    #[command(flatten)]
    caching: Caching,
    #[command(flatten)]
    resources: Resources,
}

impl Export {
    pub async fn execute(self) -> Verdict {
        let pool = self.resources.pool(false, self.caching.wanted())?;
        if !self.path.is_dir() {
            ensure!(
                files::has_extension(&self.output, &["html", "htm"]),
                "the export of one page must end in .html"
            );
            let page = Headless::open(&self.path, self.frames, pool)
                .with_context(|| format!("cannot read {}", self.path.display()))?;
            return self.page(page, &self.path, &self.output, None).await.map(|(held, _)| held);
        }
        self.site(pool).await
    }

    async fn site(&self, pool: Arc<Pool>) -> Verdict {
        let (root, mut cards, mut all_held) = (Folder::new(&self.path)?, Vec::<Card>::new(), true);
        let pages = super::pages(std::slice::from_ref(&self.path))?;
        let name = |path: &Path| files::route(&self.path, path);
        let targets = pages
            .iter()
            .map(|path| Ok(html::file_name(&name(path)?).to_lowercase()))
            .collect::<Result<indexmap::IndexSet<_>>>()?;
        ensure!(targets.len() == pages.len(), "two pages would be exported under one name");
        // A page called index.md is the site's front page, and the list goes beside it.
        let index = (0..)
            .map(|count| format!("{}index.html", "_".repeat(count)))
            .find(|name| !targets.contains(name))
            .unwrap_or_default();
        for path in pages {
            let (name, unreadable) = (name(&path)?, || format!("cannot read {}", path.display()));
            let text = root
                .resolve(name.as_ref())
                .and_then(|real| files::read_text(&real))
                .with_context(unreadable)?;
            let page =
                Headless::within(&root, &root.path().join(&name), &text, self.frames, pool.clone());
            let home = "../".repeat(name.matches('/').count()) + index.as_str();
            let (held, thumbnail) = self
                .page(page, &path, &self.output.join(html::file_name(&name)), Some(home))
                .await?;
            let card = cards.push_mut(Card::new(&name, Ok(text), false));
            (card.href, card.thumbnail) = (
                gallery::in_url(&html::file_name(&name)),
                thumbnail.map(|bytes| html::data_url(export::THUMBNAIL_TYPE, &bytes)),
            );
            all_held &= held;
        }
        let folder = root.path().file_name().unwrap_or_default().to_string_lossy().into();
        write(
            &self.output.join(index),
            &html::index(Gallery { folder, cards, truncated: false, writable: false })?,
        )
        .map(|()| all_held)
    }

    /// Whether all held, and its thumbnail. What failed is exported as it is.
    async fn page(
        &self,
        mut page: Headless,
        path: &Path,
        output: &Path,
        home: Option<String>,
    ) -> Result<(bool, Option<Vec<u8>>)> {
        let indices: Vec<_> = (0..page.page().boxes.len())
            .filter(|&index| self.frames > 0 || page.page().boxes[index].kind == Kind::Static)
            .collect();
        let bar = terminal::progress(indices.len());
        page.film();
        page.run(&indices, |_, _| bar.inc(1), |words| bar.set_message(words)).await;
        drop(bar);
        // A live box may need what this machine lacks, such as a GPU, so it is reported but fails nothing.
        let mut held = page
            .diagnostics()
            .into_iter()
            .inspect(|problem| terminal::report(problem, path))
            .count()
            == 0;
        for index in indices {
            let problems =
                page.problems(index).inspect(|problem| terminal::report(problem, path)).count();
            held &= problems == 0 || page.page().boxes[index].kind == Kind::Live;
        }
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let updates = page.updates(|url, access| html::address(url, access, home.is_some()));
        write(
            output,
            &html::page(&page.page().title.clone().unwrap_or(file.clone()), file, home, updates)?,
        )?;
        Ok((
            held,
            page.page()
                .pictured()
                .into_iter()
                .find_map(|index| export::thumbnail(page.output(index))),
        ))
    }
}

fn write(path: &Path, html: &str) -> Result<()> {
    let written = std::fs::create_dir_all(files::parent(path))
        .and_then(|()| files::replace(path, html.as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    terminal::say(&format!(
        "wrote {} ({})",
        path.display(),
        orbium_kernels::memory::describe(html.len() as f64)
    ))
}
