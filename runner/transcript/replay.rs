//! Running a transcript's document, and judging each box.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::compare::Comparison;
use super::format::{Edit, Step, Transcript};
use super::report::Contrast;
use super::splice::{self, Splice};
use crate::diagnostic::{Diagnostic, suggest};
use crate::files;
use crate::session::headless::{FRAMES, Headless};
use crate::worker::Pool;

pub struct Replay {
    pub path: PathBuf,
    pub cases: Vec<Case>,
    pub updated: bool,
}

/// A box, a box as a step varies it, or one of the two files.
pub struct Case {
    pub name: String,
    pub seconds: f64,
    /// Each names its file.
    pub failures: Vec<Diagnostic>,
    pub contrasts: Vec<Contrast>,
}

impl Replay {
    /// An error means that a file cannot be used at all. `progress` is told of each box that ends, and of long ones as they go.
    pub async fn run(
        path: &Path,
        update: bool,
        pool: Arc<Pool>,
        progress: impl Fn(String),
    ) -> Result<Self> {
        let text =
            files::read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
        let replay = |cases, updated| Self { path: path.into(), cases, updated };
        let transcript = match Transcript::parse(text) {
            Ok(transcript) => transcript,
            Err(problem) => {
                return Ok(replay(
                    vec![Case::new("(transcript)", 0.0, in_file(path, [problem]))],
                    false,
                ));
            }
        };
        let document =
            files::tidy(&files::parent(path).join(transcript.document.replace('\\', "/")));
        let page = Headless::open(&document, FRAMES, pool).with_context(|| {
            format!("cannot read {}, which {} names", document.display(), path.display())
        })?;
        let runs = Runs::new(path, document, page, &transcript, &progress).await;
        let (cases, splices) = runs.judge(&transcript);
        if !update || splices.is_empty() {
            return Ok(replay(cases, false));
        }
        // Nothing is written unless it reads back with the changes all made.
        let rewritten = Transcript::parse(splice::apply(&transcript.text, splices))
            .ok()
            .map(|new| (runs.judge(&new), new));
        let ((cases, _), new) = rewritten.filter(|((_, left), _)| left.is_empty()).with_context(|| {
            format!("cannot update {} in place, so it is unchanged; does it share values through anchors?", path.display())
        })?;
        anyhow::ensure!(
            files::read_text(path)? == transcript.text,
            "{} changed during the replay, so it is not updated",
            path.display()
        );
        files::replace(path, new.text.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(replay(cases, true))
    }

    pub fn passed(&self) -> bool {
        self.cases.iter().all(|case| case.failures.is_empty())
    }
}

impl Case {
    pub fn new(name: &str, seconds: f64, failures: Vec<Diagnostic>) -> Self {
        Self { name: name.into(), seconds, failures, contrasts: Vec::new() }
    }
}

struct Runs<'a> {
    path: &'a Path,
    document: PathBuf,
    page: Headless,
    /// Every static box, and any other that a step names.
    indices: Vec<usize>,
    /// For each step: its box, and the page as it varies it. An error is a key and what is wrong there.
    steps: Vec<Result<(usize, Option<Headless>), Mistake>>,
}

type Mistake = (&'static str, String, Option<String>);

impl<'a> Runs<'a> {
    async fn new(
        path: &'a Path,
        document: PathBuf,
        mut page: Headless,
        transcript: &Transcript,
        progress: &impl Fn(String),
    ) -> Self {
        let mut steps: Vec<_> = transcript.steps.iter().map(|step| prepare(&page, step)).collect();
        let mut indices = page.static_boxes();
        indices.extend(
            steps.iter().flatten().filter(|(_, edited)| edited.is_none()).map(|(index, _)| index),
        );
        indices.sort_unstable();
        indices.dedup();
        let finished =
            |page: &Headless, index: usize| progress(page.page().boxes[index].name.clone());
        page.run(&indices, finished, progress).await;
        for (index, edited) in steps.iter_mut().flatten() {
            if let Some(edited) = edited {
                edited.run(&[*index], finished, progress).await;
            }
        }
        Self { path, document, page, indices, steps }
    }

    fn judge(&self, transcript: &Transcript) -> (Vec<Case>, Vec<Splice>) {
        let (mut cases, mut splices, mut mistakes) = (Vec::new(), Vec::new(), Vec::new());
        let (mut unedited, mut edited) =
            (vec![Vec::new(); self.page.page().boxes.len()], Vec::new());
        for (number, step) in self.steps.iter().enumerate() {
            match step {
                Ok((index, None)) => unedited[*index].push(number),
                Ok((index, Some(page))) => {
                    edited.push((page, *index, vec![number], format!(" (step {})", number + 1)))
                }
                Err((key, message, hint)) => {
                    mistakes.push(
                        transcript
                            .at(transcript.step_node(number).get(key), message.clone())
                            .with_hint(hint.clone()),
                    );
                }
            }
        }
        let files = [
            ("(transcript)", in_file(self.path, mistakes)),
            ("(document)", in_file(&self.document, self.page.diagnostics())),
        ];
        cases.extend(
            files
                .into_iter()
                .filter(|(_, failures)| !failures.is_empty())
                .map(|(name, failures)| Case::new(name, 0.0, failures)),
        );
        let unedited = self
            .indices
            .iter()
            .map(|&index| (&self.page, index, unedited[index].clone(), String::new()));
        for (page, index, numbers, suffix) in unedited.chain(edited) {
            let (code_box, output) = (&self.page.page().boxes[index], page.output(index));
            let steps = || numbers.iter().map(|&number| &transcript.steps[number]);
            let error = page
                .error(index)
                .filter(|_| numbers.is_empty() || steps().any(|step| step.error.is_none()));
            let checks = page
                .failed_checks(index)
                .filter(|(claim, _)| !steps().any(|step| step.checks.get(*claim) == Some(&false)));
            let mut failures =
                in_file(&self.document, checks.map(|(_, failure)| failure).chain(error));
            let mut contrasts = Vec::new();
            for (&number, step) in numbers.iter().zip(steps()) {
                let subject = format!(
                    "`{}` ({}:{})",
                    code_box.name,
                    self.document.display(),
                    code_box.line()
                );
                let comparison = Comparison {
                    transcript,
                    node: transcript.step_node(number),
                    folder: files::parent(self.path),
                    subject,
                };
                for difference in comparison.differences(step, output) {
                    failures.extend(in_file(self.path, [difference.diagnostic]));
                    splices.extend(difference.splices);
                    contrasts.extend(difference.contrast);
                }
            }
            cases.push(Case {
                contrasts,
                ..Case::new(
                    &format!("{}{suffix}", code_box.name),
                    output.seconds().unwrap_or(0.0),
                    failures,
                )
            });
        }
        (cases, splices)
    }
}

fn prepare(page: &Headless, step: &Step) -> Result<(usize, Option<Headless>), Mistake> {
    let unknown = || {
        (
            "box",
            format!("the document has no box named `{}`", step.name),
            suggest(&step.name, page.page().names()),
        )
    };
    let index = page.page().find(&step.name).ok_or_else(unknown)?;
    let mut code = page.page().boxes[index].code.clone();
    if let Some(Edit { find, replace }) = &step.edit {
        code = match code.matches(find).count() {
            1 => code.replacen(find, replace, 1),
            count => {
                return Err((
                    "edit",
                    format!(
                        "{find:?} must be in `{}` exactly once, but is there {count} times",
                        step.name
                    ),
                    None,
                ));
            }
        };
    }
    let variant = step.is_variant().then(|| {
        let mut variant = page.edited(index, &code, step.frames.map_or(FRAMES, Into::into));
        variant.set(index, &step.set);
        variant
    });
    Ok((index, variant))
}

fn in_file(path: &Path, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let named = |mut diagnostic: Diagnostic| {
        diagnostic.file.get_or_insert_with(|| path.display().to_string());
        diagnostic
    };
    diagnostics.into_iter().map(named).collect()
}
