//! Why a model refused its input.

use std::fmt::{Display, LowerExp};

pub type Result<T, E = Error> = std::result::Result<T, E>;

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
    pub fn unless_within<T: PartialOrd + Display + LowerExp>(
        parameter: &'static str,
        value: T,
        low: T,
        high: T,
    ) -> Result<()> {
        if low <= value && value <= high {
            return Ok(());
        }
        let short = |number: T| {
            Some(number.to_string()).filter(|text| text.len() < 22).unwrap_or(format!("{number:e}"))
        };
        let [value, low, high] = [value, low, high].map(short);
        Err(Self::new(parameter, format!("must be from {low} to {high}, but is {value}")))
    }
}
