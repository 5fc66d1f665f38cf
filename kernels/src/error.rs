//! Why a model refused its input.

pub type Result<T> = std::result::Result<T, Error>;

/// A refusal. It names the parameter at fault, so that a caller can point at it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("`{parameter}` {problem}")]
pub struct Error {
    pub parameter: &'static str,
    /// The rest of a sentence that starts with the parameter.
    pub problem: String,
    /// If the parameter is source code: that code, and the byte at fault.
    pub at: Option<Box<(String, usize)>>,
}

impl Error {
    pub fn new(parameter: &'static str, problem: impl Into<String>) -> Self {
        Self { parameter, problem: problem.into(), at: None }
    }

    /// Accepts `low..=high`, which NaN is never in.
    pub fn unless_within(parameter: &'static str, value: f64, low: f64, high: f64) -> Result<()> {
        if (low..=high).contains(&value) {
            return Ok(());
        }
        Err(Self::new(parameter, format!("must be from {low} to {high}, but is {value}")))
    }
}
