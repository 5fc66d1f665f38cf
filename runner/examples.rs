//! The pages that are built in, and starting a new one.

use std::io;
use std::path::Path;

use crate::diagnostic::suggest;
use crate::files;

/// In the order to read them.
pub const NAMES: [&str; 12] = [
    "tour.md",
    "spatial-life.md",
    "rules.md",
    "ising.md",
    "particles.md",
    "matter.md",
    "crowds-that-search.md",
    "searching-rules.md",
    "agents.md",
    "evolving-creatures.md",
    "growing-creatures.md",
    "shaders.md",
];

#[derive(rust_embed::Embed)]
#[folder = "documents"]
struct Embedded;

pub fn text(name: &str) -> Option<String> {
    String::from_utf8(Embedded::get(name)?.data.into()).ok()
}

/// Makes a page that is not there yet: a short one, or a copy of an example.
pub fn create(path: &Path, example: Option<&str>) -> io::Result<()> {
    files::require_page(path)?;
    let contents = match example.map(|name| name.trim_end_matches(".md")) {
        Some(name) => text(&format!("{name}.md")).ok_or_else(|| {
            let hint = suggest(name, NAMES.map(|name| name.trim_end_matches(".md")));
            io::Error::other(format!("there is no example `{name}`; {}", hint.unwrap_or_default()))
        })?,
        None => {
            let words = path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .replace(|c: char| !c.is_alphanumeric(), " ");
            let title: String = words
                .trim()
                .chars()
                .take(1)
                .flat_map(char::to_uppercase)
                .chain(words.trim().chars().skip(1))
                .collect();
            include_str!("template.md").replace("{title}", &title)
        }
    };
    std::fs::create_dir_all(files::parent(path))?;
    files::create(path, contents.as_bytes()).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            io::Error::new(error.kind(), "there is a file of that name already")
        }
        _ => error,
    })
}

#[test]
fn every_example_is_listed() {
    let mut names = NAMES;
    names.sort_unstable();
    assert!(Embedded::iter().eq(names));
}
