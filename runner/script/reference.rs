//! The script reference, in markdown, from the declarations.

use std::fmt::Write;

use super::declare::Declaration;
use super::library::api;
use crate::diagnostic::suggest;

pub fn reference() -> String {
    let mut out = String::from(
        "# Script reference\n\nThe functions that Orbium adds to [Rhai](https://rhai.rs/book/), or changes. \
         [Scripts](scripts.md) explains the language.\n`orbium doc NAME` shows one entry, and `orbium doc` writes this page.\n",
    );
    for topic in &api().topics {
        let _ = write!(out, "\n## {}\n\n{}\n", topic.title, topic.introduction);
        entries(&topic.declarations).for_each(|entry| out += &describe(entry));
    }
    out
}

/// The entries of a function, property or option. The error is a hint.
pub fn look_up(name: &str) -> Result<String, Option<String>> {
    let options = |found: &Declaration| {
        found
            .parameters
            .iter()
            .flat_map(|parameter| (parameter.options)())
            .map(|option| option.name)
            .collect::<Vec<_>>()
    };
    let all = || api().topics.iter().flat_map(|topic| entries(&topic.declarations));
    let mut found: Vec<_> =
        all().filter(|entry| entry.iter().any(|found| found.name == name)).collect();
    if found.is_empty() {
        found = all().filter(|entry| options(&entry[0]).contains(&name)).collect();
    }
    if found.is_empty() {
        return Err(suggest(name, api().declarations().map(|found| found.name)));
    }
    Ok(found.into_iter().map(describe).collect::<String>().trim_start().into())
}

/// A declaration with no text of its own shares the entry before it.
fn entries(declarations: &[Declaration]) -> impl Iterator<Item = &[Declaration]> {
    declarations.chunk_by(|_, next| next.doc.is_empty())
}

fn describe(entry: &[Declaration]) -> String {
    let mut signatures: Vec<String> = Vec::new();
    for declaration in entry {
        let signature = format!("`{}`", declaration.signature);
        if !signatures.contains(&signature) {
            signatures.push(signature);
        }
    }
    let mut out = format!("\n### {}\n\n{}\n", signatures.join(", "), entry[0].doc);
    let options: Vec<_> =
        entry[0].parameters.iter().flat_map(|parameter| (parameter.options)()).collect();
    if !options.is_empty() {
        out += "\n| option | takes | meaning |\n|---|---|---|\n";
    }
    let mut listed = std::collections::HashSet::new();
    for option in options.into_iter().filter(|option| listed.insert(option.name)) {
        let _ = writeln!(
            out,
            "| `{}` | {} | {} |",
            option.name,
            option.expects,
            option.doc.trim().replace('|', "\\|")
        );
    }
    out
}
