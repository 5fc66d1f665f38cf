//! Bert Chan's catalogue of Lenia creatures, `animals.json`.

use orbium_kernels::fields::lenia::{Core, Creature, Growth, LeniaRule};
use serde::Deserialize;

use crate::diagnostic::{nearest, offer};
use crate::script::data;
use crate::script::problem::{Failure, Outcome};

/// Its creatures, without the headings between them.
pub struct Catalogue(Vec<Entry>);

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    code: String,
    #[serde(default)]
    name: String,
    params: Option<Params>,
    #[serde(default)]
    cells: String,
}

#[derive(Deserialize)]
struct Params {
    #[serde(rename = "R")]
    radius: f64,
    #[serde(rename = "T")]
    t: f64,
    /// Whole numbers and fractions, with commas between them.
    b: String,
    m: f64,
    s: f64,
    /// Counted from 1. Older catalogues have only the first kind.
    kn: Option<usize>,
    gn: Option<usize>,
}

impl Catalogue {
    pub fn read(path: &str) -> Outcome<Self> {
        let entries: Vec<Entry> =
            serde_json::from_str(&data::read("catalogue", path)?).map_err(|error| {
                Failure::about(
                    "catalogue",
                    format!("{path:?} is not a catalogue of Lenia creatures: {error}"),
                )
            })?;
        Ok(Self(entries.into_iter().filter(|entry| entry.params.is_some()).collect()))
    }

    /// Each creature's code and name.
    pub fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|entry| (&*entry.code, entry.name.trim()))
    }

    pub fn at(&self, index: usize) -> Outcome<Creature> {
        let Some(Entry { params: Some(params), cells, name, .. }) = self.0.get(index) else {
            return Err(Failure::about(
                "index",
                format!(
                    "is {index}, but the catalogue has {} creatures, counted from 0",
                    self.0.len()
                ),
            ));
        };
        let refusal =
            |problem: String| Failure::about("catalogue", format!("has {name:?}, whose {problem}"));
        let rule =
            params.rule().ok_or_else(|| refusal("`b`, `kn` or `gn` cannot be read".into()))?;
        Creature::new(rule, cells).map_err(|error| refusal(error.to_string()))
    }

    /// Codes can differ only in case, so a match in the same case comes first.
    pub fn named(&self, wanted: &str) -> Outcome<Creature> {
        let matching = |same: fn(&str, &str) -> bool| -> Vec<_> {
            self.names()
                .enumerate()
                .filter(|(_, (code, name))| same(code, wanted.trim()) || same(name, wanted.trim()))
                .collect()
        };
        let found = Some(matching(|a, b| a == b))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| matching(str::eq_ignore_ascii_case));
        match found[..] {
            [(index, _)] => self.at(index),
            [] => {
                let names = self.names().flat_map(|(code, name)| [name, code]);
                let longer = || {
                    self.names()
                        .map(|(_, name)| name)
                        .find(|name| name.to_lowercase().starts_with(&wanted.to_lowercase()))
                };
                let hint = nearest(wanted, names).or_else(longer).map(offer);
                Err(Failure::about("creature", format!("{wanted:?} is not in the catalogue"))
                    .hint(hint))
            }
            _ => {
                let listed: Vec<_> = found
                    .iter()
                    .map(|(index, (code, name))| format!("{index} ({code}, {name})"))
                    .collect();
                let failure = Failure::about(
                    "creature",
                    format!("{wanted:?} could be any of {}", listed.join(", ")),
                );
                Err(failure.hint(format!("choose by number, as in `index: {}`", found[0].0)))
            }
        }
    }
}

impl Params {
    fn rule(&self) -> Option<LeniaRule> {
        let fraction = |text: &str| {
            let (over, under) = text.split_once('/').unwrap_or((text, "1"));
            Some(over.trim().parse::<f64>().ok()? / under.trim().parse::<f64>().ok()?)
        };
        let place = |number: Option<usize>| number.unwrap_or(1).checked_sub(1);
        Some(LeniaRule {
            radius: self.radius,
            t: self.t,
            mu: self.m,
            sigma: self.s,
            shells: self.b.split(',').map(fraction).collect::<Option<_>>()?,
            core: Core::ALL.get(place(self.kn)?)?.1,
            growth: Growth::ALL.get(place(self.gn)?)?.1,
        })
    }
}
