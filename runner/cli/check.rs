//! `orbium check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Verdict, terminal};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::document::{self, Page};
use crate::events::{Fault, Origin};
use crate::files;
use crate::script::{self, Access};

#[derive(clap::Args)]
pub struct Check {
    /// Pages, or folders to search for them.
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

impl Check {
    pub fn execute(self) -> Verdict {
        let (pages, mut count) = (super::pages(&self.paths)?, 0);
        for path in &pages {
            let found =
                problems(path).with_context(|| format!("cannot read {}", path.display()))?;
            found.iter().for_each(|problem| terminal::report(problem, path));
            count += found.len();
        }
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        terminal::say(&format!(
            "{count} problem{} in {} page{}",
            plural(count),
            pages.len(),
            plural(pages.len())
        ))?;
        Ok(count == 0)
    }
}

fn problems(path: &Path) -> Result<Vec<Diagnostic>> {
    let (page, access) = (Page::parse(&files::read_text(path)?), Access::for_page(path)?);
    let (mut found, mut seen, mut measures) =
        (page.diagnostics.clone(), HashSet::new(), Vec::new());
    for (index, code_box) in page.boxes.iter().enumerate() {
        let checked = script::check(Origin::Own, &document::script(&code_box.code));
        let files = checked.imports.into_iter().filter(|(name, _)| page.find(name).is_none());
        let faults = files.flat_map(|(name, missing)| {
            let hint = did_you_mean(&name, page.names());
            imported(&access, Path::new(""), &name, Fault { hint, ..missing }, &mut seen)
        });
        found.extend(checked.faults.into_iter().chain(faults).map(
            |Fault { message, hint, at }| match at.origin {
                Origin::File(file) => {
                    let file = Some(files::tidy(&access.base.join(file)).display().to_string());
                    Diagnostic {
                        file,
                        ..Diagnostic::new(at.line, at.column, &at.excerpt, message).with_hint(hint)
                    }
                }
                _ => page.locate(index, at.line, at.column, message).with_hint(hint),
            },
        ));
        measures.push(checked.measures);
    }
    found.extend(
        page.unmeasured(|index| {
            Some(measures[index].as_ref()?.iter().map(String::as_str).collect())
        }),
    );
    Ok(found)
}

/// What is wrong in a file that is imported, and in those that it imports.
fn imported(
    access: &Access,
    folder: &Path,
    name: &str,
    missing: Fault,
    seen: &mut HashSet<PathBuf>,
) -> Vec<Fault> {
    let path = script::module_path(folder, name);
    let read = access.resolve(&path).and_then(|real| Ok((files::read_text(&real)?, real)));
    let text = match read {
        Ok((text, real)) if seen.insert(real.clone()) => script::module_text(&text),
        Ok(_) => return Vec::new(),
        Err(error) => {
            return vec![Fault {
                message: format!(
                    "{}: there is no such box, and {} cannot be read: {error}",
                    missing.message,
                    path.display()
                ),
                ..missing
            }];
        }
    };
    let checked = script::check(Origin::File(path.to_string_lossy().into()), &text);
    let deeper = checked.imports.into_iter().flat_map(|(name, missing)| {
        imported(access, path.parent().unwrap_or(folder), &name, missing, seen)
    });
    checked.faults.into_iter().chain(deeper).collect()
}
