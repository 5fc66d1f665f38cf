//! One step of a transcript against what its box did.

use std::path::Path;

use super::format::{Expected, Picture, Step, Transcript};
use super::record::exact;
use super::report::{Contrast, Side};
use super::splice::{self, Splice};
use crate::diagnostic::{Diagnostic, suggest};
use crate::events::{Drawn, Figure, Output};
use crate::export;
use crate::yaml::{self, Node};

pub struct Difference {
    /// In the transcript.
    pub diagnostic: Diagnostic,
    /// What `--update` changes. It leaves bounds and references alone.
    pub splices: Vec<Splice>,
    /// For a report.
    pub contrast: Option<Contrast>,
}

pub struct Comparison<'a> {
    pub transcript: &'a Transcript,
    pub node: &'a Node,
    /// Where references are.
    pub folder: &'a Path,
    /// Names the box, and its line in the document.
    pub subject: String,
}

impl Comparison<'_> {
    pub fn differences(&self, step: &Step, output: &Output) -> Vec<Difference> {
        let error = match (&step.error, output.fault()) {
            // The error is reported, and all that would follow from it is noise.
            (None, Some(_)) => return Vec::new(),
            (Some(words), Some(fault)) if !fault.message.contains(words) => {
                Some(format!("fails with {:?}", fault.message))
            }
            (Some(_), None) => Some("does not fail".into()),
            _ => None,
        };
        let expected = step.error.as_deref().unwrap_or_default();
        let error = error.map(|found| {
            self.differ(
                self.node.get("error"),
                format!("{found}, where an error with {expected:?} is expected"),
            )
        });
        let unread = step
            .set
            .keys()
            .filter(|name| output.fault().is_none() && !output.reads_input(name))
            .map(|name| {
                self.differ(self.node.get("set").get(name), format!("has no input `{name}`"))
                    .hint(suggest(name, output.inputs()))
            });
        let prints =
            step.prints.as_ref().and_then(|expected| self.prints(expected, &output.prints()));
        let measures = step
            .measures
            .iter()
            .filter_map(|(name, expected)| self.measure(name, expected, output));
        let checks =
            step.checks.iter().filter_map(|(claim, &expected)| self.check(claim, expected, output));
        let figures =
            step.figures.iter().flat_map(|expected| self.figures(expected, &output.figures()));
        error
            .into_iter()
            .chain(unread)
            .chain(prints)
            .chain(measures)
            .chain(checks)
            .chain(figures)
            .collect()
    }

    fn prints(&self, expected: &[String], found: &[String]) -> Option<Difference> {
        let first = (0..expected.len().max(found.len()))
            .find(|&index| expected.get(index) != found.get(index))?;
        let lines = |prints: &[String]| {
            prints.iter().map(|print| yaml::quoted(print) + "\n").collect::<String>()
        };
        let diff = similar::TextDiff::from_lines(lines(expected), lines(found))
            .unified_diff()
            .header("expected", "printed")
            .to_string();
        let node = self.node.get("prints");
        let items = found.iter().enumerate().map(|(index, print)| {
            (expected.get(index) != Some(print)).then(|| yaml::quoted(print))
        });
        let difference = self
            .differ(node.item(first), "prints something else".into())
            .hint(diff.trim_end().to_owned())
            .between(
                "prints".into(),
                [expected, found].map(|prints| Side::Text(prints.join("\n"))),
            );
        Some(Difference {
            splices: splice::list(&self.transcript.text, node, items.collect()),
            ..difference
        })
    }

    fn measure(&self, name: &str, expected: &Expected, output: &Output) -> Option<Difference> {
        let node = self.node.get("measures").get(name);
        let Some(found) = output.measure(name) else {
            return Some(
                self.differ(node, format!("does not measure `{name}`"))
                    .hint(suggest(name, output.measures().map(|(name, _)| name))),
            );
        };
        if expected.accepts(found) {
            return None;
        }
        let mut difference = self
            .differ(
                node,
                format!("measures `{name}` as {}, where {expected} is expected", yaml::flow(found)),
            )
            .between(name.into(), [expected.to_string(), yaml::flow(found)].map(Side::Text));
        if matches!(expected, Expected::Exactly(_)) && found.same(found) {
            difference.splices.push(splice::value(&self.transcript.text, node, exact(found)));
        }
        Some(difference)
    }

    fn check(&self, claim: &str, expected: bool, output: &Output) -> Option<Difference> {
        let node = self.node.get("checks").get(claim);
        let found = output
            .checks()
            .filter(|check| check.0 == claim)
            .map(|check| check.1)
            .reduce(|a, b| a && b);
        match found {
            None => Some(
                self.differ(node, format!("makes no claim {claim:?}"))
                    .hint(suggest(claim, output.checks().map(|check| check.0))),
            ),
            // A failure that is not expected is reported at the claim itself.
            Some(true) if !expected => {
                Some(self.differ(node, format!("holds {claim:?}, which is expected to fail")))
            }
            Some(_) => None,
        }
    }

    fn figures(&self, expected: &[Picture], found: &[Drawn]) -> Vec<Difference> {
        let node = self.node.get("figures");
        let (mut differences, mut items) = (Vec::new(), Vec::new());
        for (index, drawn) in found.iter().enumerate() {
            let (item, digest) = (node.item(index), drawn.digest());
            let recorded = item.scalar.as_deref().unwrap_or_default();
            let problem = match expected.get(index) {
                Some(Picture::Digest) if recorded != digest => {
                    Some(format!("its digest is {digest}, where {recorded} is expected"))
                }
                Some(Picture::Like { path, within }) => self.unlike(drawn, path, *within),
                _ => None,
            };
            let stays = matches!(expected.get(index), Some(Picture::Like { .. }))
                || (index < expected.len() && problem.is_none());
            items.push((!stays).then(|| yaml::word(&digest)));
            let hint = "to look at it, add `--report DIR`";
            let side = |png: Option<Vec<u8>>, name: &str| {
                png.map_or(Side::Text(name.into()), |png| Side::Picture(png, name.into()))
            };
            let sides = || {
                let expected = match expected.get(index) {
                    Some(Picture::Like { path, .. }) => side(
                        std::fs::read(self.folder.join(path))
                            .ok()
                            .filter(|bytes| bytes.starts_with(b"\x89PNG")),
                        path,
                    ),
                    _ => side(None, recorded),
                };
                match drawn.figure {
                    Figure::File { file, .. } => {
                        [expected, side(None, &format!("{digest}\n{}", file.text))]
                    }
                    _ => [expected, side(export::whole(drawn, "png").ok().flatten(), &digest)],
                }
            };
            let message = |problem| {
                format!(
                    "draws figure {} ({}) differently: {problem}",
                    index + 1,
                    drawn.figure.kind()
                )
            };
            differences.extend(problem.map(|problem| {
                self.differ(item, message(problem))
                    .hint(hint.to_owned())
                    .between(format!("figure {}", index + 1), sides())
            }));
        }
        if expected.len() != found.len() {
            differences.push(self.differ(
                node,
                format!("draws {} figures, where {} are expected", found.len(), expected.len()),
            ));
        }
        let drops_reference = expected
            .iter()
            .skip(found.len())
            .any(|picture| matches!(picture, Picture::Like { .. }));
        if let Some(first) = differences.first_mut().filter(|_| !drops_reference) {
            first.splices = splice::list(&self.transcript.text, node, items);
        }
        differences
    }

    fn unlike(&self, drawn: &Drawn, path: &str, within: f64) -> Option<String> {
        let reference = std::fs::read(self.folder.join(path)).map_err(anyhow::Error::from);
        match reference.and_then(|reference| export::distance(drawn, &reference)) {
            Ok(distance) if distance <= within => None,
            Ok(distance) => {
                Some(format!("it is {distance:.5} from {path}, where {within} is allowed"))
            }
            Err(error) => Some(format!("it cannot be compared with {path}: {error}")),
        }
    }

    fn differ(&self, node: &Node, what: String) -> Difference {
        Difference {
            diagnostic: self.transcript.at(node, format!("{} {what}", self.subject)),
            splices: Vec::new(),
            contrast: None,
        }
    }
}

impl Difference {
    fn between(self, what: String, sides: [Side; 2]) -> Self {
        Self { contrast: Some((what, sides)), ..self }
    }

    fn hint(self, hint: impl Into<Option<String>>) -> Self {
        Self { diagnostic: self.diagnostic.with_hint(hint), ..self }
    }
}
