//! The script reference, from the declarations: as data for the browser, and as markdown.

use std::fmt::Write;
use std::sync::LazyLock;

use indexmap::IndexSet;
use serde::Serialize;

use super::declare::Declaration;
use super::library::api;
use crate::diagnostic::suggest;

/// One for each topic, under a line `--- Its title ---`. The tests run them all.
const EXAMPLES: &str = include_str!("examples.rhai");

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reference {
    pub topics: Vec<Topic>,
    /// Rhai's own functions and methods.
    others: Vec<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Topic {
    pub title: &'static str,
    introduction: &'static str,
    pub example: String,
    entries: Vec<Entry>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Entry {
    /// Each name, and how it is written.
    forms: Vec<(&'static str, &'static str)>,
    doc: &'static str,
    /// Each name, what it takes, and what it means.
    options: Vec<(&'static str, String, String)>,
}

impl Reference {
    pub fn get() -> &'static Self {
        static ALL: LazyLock<Reference> = LazyLock::new(|| {
            let examples = format!("\n{}", EXAMPLES.replace("\r\n", "\n"));
            let example = |title| {
                examples
                    .split("\n--- ")
                    .find_map(|case| case.strip_prefix(title)?.strip_prefix(" ---\n"))
                    .unwrap_or_default()
                    .trim_end()
                    .into()
            };
            // A declaration with no text of its own shares the entry before it.
            let topics = api().topics.iter().map(|topic| Topic {
                title: topic.title,
                introduction: topic.introduction,
                example: example(topic.title),
                entries: topic
                    .declarations
                    .chunk_by(|_, next| next.doc.is_empty())
                    .map(Entry::new)
                    .collect(),
            });
            let is_other = |name: &&str| {
                name.chars().all(|c| c.is_alphanumeric() || c == '_')
                    && api().named(name).next().is_none()
            };
            let mut others: Vec<_> =
                super::check::functions().iter().map(String::as_str).filter(is_other).collect();
            others.sort_unstable();
            Reference { topics: topics.collect(), others }
        });
        &ALL
    }

    pub fn markdown(&self) -> String {
        let mut out = String::from(
            "# Script reference\n\nThe functions that Orbium adds to [Rhai](https://rhai.rs/book/), or changes. \
             [Scripts](scripts.md) explains the language.\n`orbium doc NAME` shows one entry, and `orbium doc` writes this page.\n",
        );
        for Topic { title, introduction, example, entries } in &self.topics {
            let _ = write!(out, "\n## {title}\n\n{introduction}\n\n```rhai\n{example}\n```\n");
            out.extend(entries.iter().map(Entry::markdown));
        }
        out
    }

    /// The entries of a function, property or option. The error is a hint.
    pub fn look_up(&self, name: &str) -> Result<String, Option<String>> {
        let all = || self.topics.iter().flat_map(|topic| &topic.entries);
        let mut found: Vec<_> =
            all().filter(|entry| entry.forms.iter().any(|form| form.0 == name)).collect();
        if found.is_empty() {
            found =
                all().filter(|entry| entry.options.iter().any(|option| option.0 == name)).collect();
        }
        if found.is_empty() {
            return Err(suggest(name, api().declarations().map(|found| found.name)));
        }
        Ok(found.into_iter().map(Entry::markdown).collect::<String>().trim_start().into())
    }
}

impl Entry {
    fn new(declarations: &[Declaration]) -> Self {
        let forms: IndexSet<_> = declarations
            .iter()
            .map(|declaration| (declaration.name, declaration.signature))
            .collect();
        let mut listed = IndexSet::new();
        let options = declarations
            .iter()
            .flat_map(|declaration| &declaration.parameters)
            .flat_map(|parameter| (parameter.options)());
        let options = options
            .filter(|option| listed.insert(option.name))
            .map(|option| (option.name, option.expects, option.doc.trim().into()));
        Self {
            forms: forms.into_iter().collect(),
            doc: declarations[0].doc,
            options: options.collect(),
        }
    }

    fn markdown(&self) -> String {
        let forms: Vec<_> =
            self.forms.iter().map(|(_, signature)| format!("`{signature}`")).collect();
        let mut out = format!("\n### {}\n\n{}\n", forms.join(", "), self.doc);
        if !self.options.is_empty() {
            out += "\n| option | takes | meaning |\n|---|---|---|\n";
        }
        out.extend(self.options.iter().map(|(name, takes, doc)| {
            format!("| `{name}` | {takes} | {} |\n", doc.replace('|', "\\|"))
        }));
        out
    }
}

#[test]
fn everything_is_documented() {
    for topic in &Reference::get().topics {
        assert!(
            !topic.introduction.is_empty() && !topic.example.is_empty(),
            "{} needs an introduction and an example",
            topic.title
        );
        for entry in &topic.entries {
            assert!(
                !entry.doc.is_empty() && entry.options.iter().all(|option| !option.2.is_empty()),
                "{:?}",
                entry.forms
            );
        }
    }
}
