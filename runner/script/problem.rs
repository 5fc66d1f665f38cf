//! How a binding refuses.

use rhai::{Dynamic, EvalAltResult, Position};

use crate::diagnostic::suggest;

pub type Outcome<T> = Result<T, Failure>;

pub enum Failure {
    Problem(Box<Problem>),
    /// From a closure that the binding called.
    Script(Box<EvalAltResult>),
}

#[derive(Debug, Clone)]
pub struct Problem {
    pub message: String,
    pub hint: Option<String>,
    /// The parameter or option at fault, so that the error can point at it.
    pub culprit: Option<String>,
    /// The culprit's place among the arguments, if it is a parameter.
    pub argument: Option<usize>,
    /// If the culprit is source code: that code, and the byte at fault.
    pub code: Option<Box<(String, usize)>>,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Problem(Box::new(Problem {
            message: message.into(),
            hint: None,
            culprit: None,
            argument: None,
            code: None,
        }))
    }

    /// `rest` completes a sentence that starts with the culprit's name.
    pub fn about(culprit: &str, rest: impl std::fmt::Display) -> Self {
        Self::new(format!("`{culprit}` {rest}")).blame(culprit)
    }

    /// `name` is none of those that the culprit can be. The hint offers the nearest.
    pub fn unknown<'a>(
        culprit: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::about(culprit, format!("cannot be {name:?}")).hint(suggest(name, known))
    }

    pub fn blame(self, culprit: &str) -> Self {
        self.amend(|problem| problem.culprit = Some(culprit.into()))
    }

    pub fn hint(self, hint: impl Into<Option<String>>) -> Self {
        self.amend(|problem| problem.hint = hint.into())
    }

    pub fn amend(mut self, change: impl FnOnce(&mut Problem)) -> Self {
        if let Self::Problem(problem) = &mut self {
            change(problem);
        }
        self
    }

    pub fn thrown(self, at: Position) -> Box<EvalAltResult> {
        match self {
            Self::Problem(problem) => {
                EvalAltResult::ErrorRuntime(Dynamic::from(*problem), at).into()
            }
            Self::Script(error) => error,
        }
    }
}

impl From<orbium_kernels::Error> for Failure {
    fn from(error: orbium_kernels::Error) -> Self {
        Self::about(error.parameter, error.problem).amend(|problem| problem.code = error.at)
    }
}

impl From<Box<EvalAltResult>> for Failure {
    fn from(error: Box<EvalAltResult>) -> Self {
        Self::Script(error)
    }
}

/// One that already has its place, in whichever script.
impl From<crate::events::Fault> for Failure {
    fn from(fault: crate::events::Fault) -> Self {
        Self::Script(EvalAltResult::ErrorRuntime(Dynamic::from(fault), Position::NONE).into())
    }
}
