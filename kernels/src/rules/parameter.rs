//! The parameters of built-in rules. Each is declared once, with its default, its bounds and its doc.

use super::{Expr, Recorder, Vec2};
use crate::{Error, Result};

/// A number, or a few, that a built-in rule reads. It can change at any step.
#[derive(Debug, Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub usual: &'static [f32],
    /// The least and the most that each number may be.
    pub bounds: [f32; 2],
    /// Names for the values from 0 up, if it is a choice.
    pub choices: &'static [&'static str],
    /// If it is a list that may be short, the length of each row. The rows left out are 0.
    pub row: usize,
    pub doc: &'static str,
}

impl Parameter {
    pub(crate) const BLANK: Self =
        Self { name: "", usual: &[], bounds: [-1e9, 1e9], choices: &[], row: 0, doc: "" };

    /// All `len` numbers, from those that were given. One number stands for all.
    pub(super) fn completed(&self, given: &[f32], len: usize) -> Result<Vec<f32>> {
        given.iter().try_for_each(|&value| {
            Error::unless_within(self.name, value, self.bounds[0], self.bounds[1])
        })?;
        match given {
            [value] if !self.choices.is_empty() && value.fract() != 0.0 => {
                Err(Error::new(self.name, format!("must be one of {}", self.choices.join(", "))))
            }
            _ if self.row > 0 && given.len() <= len && given.len().is_multiple_of(self.row) => {
                Ok([given, &vec![0.0; len - given.len()]].concat())
            }
            _ if self.row > 0 => Err(Error::new(
                self.name,
                format!("must be at most {} rows of {} numbers", len / self.row, self.row),
            )),
            [value] if len > 2 => Ok(vec![*value; len]),
            _ => Ok(given.into()),
        }
    }

    pub(crate) fn declared<T: Read>(self, model: &Recorder) -> T {
        let table = model.bounded(self, self.usual);
        T::read(|index| table.entry(index as f32))
    }
}

/// What a parameter is inside a rule.
pub(crate) trait Read {
    fn read(entry: impl Fn(usize) -> Expr) -> Self;
}

impl Read for Expr {
    fn read(entry: impl Fn(usize) -> Expr) -> Self {
        entry(0)
    }
}

impl<const N: usize> Read for [Expr; N] {
    fn read(entry: impl Fn(usize) -> Expr) -> Self {
        std::array::from_fn(entry)
    }
}

impl Read for Vec2 {
    fn read(entry: impl Fn(usize) -> Expr) -> Self {
        Self(Read::read(entry))
    }
}

/// Declares `PARAMETERS`, and a struct `Parameters` that holds them while a rule is recorded.
macro_rules! parameters {
    ($($(#[doc = $doc:literal])+ $name:ident: $type:ty = [$($usual:expr),+] in $bounds:expr $(=> $choices:expr)?,)+) => {
        pub const PARAMETERS: &[$crate::rules::Parameter] = &[$($crate::rules::Parameter {
            name: stringify!($name),
            usual: &[$($usual),+],
            bounds: [*$bounds.start(), *$bounds.end()],
            $(choices: &$choices,)?
            doc: concat!($($doc),+),
            ..$crate::rules::Parameter::BLANK
        }),+];

        #[derive(Clone, Copy)]
        pub(super) struct Parameters {
            $($name: $type),+
        }

        impl Parameters {
            pub(super) fn declare(model: &$crate::rules::Recorder) -> Self {
                let [$($name),+] = PARAMETERS else { unreachable!("they are the same list") };
                Self { $($name: $name.declared(model)),+ }
            }
        }
    };
}
pub(crate) use parameters;
