//! What a parameter or an option accepts.

use std::any::TypeId;
use std::ops::{Range, RangeInclusive};

use orbium_kernels::{Size, memory};
use rhai::{Array, Dynamic, FnPtr, ImmutableString};

use super::OptionDoc;
use crate::script::problem::{Failure, Outcome};

pub trait Arg: Sized + 'static {
    const OPTIONAL: bool = false;

    /// Such as "a number".
    fn expects() -> String;

    /// The Rhai types that can become this.
    fn types() -> Vec<TypeId>;

    fn take(value: Dynamic) -> Result<Self, Mismatch>;

    fn absent() -> Option<Self> {
        None
    }

    fn options() -> Vec<OptionDoc> {
        Vec::new()
    }

    /// As `take`, with an error that names the parameter or option.
    fn named(name: &str, value: Dynamic) -> Outcome<Self> {
        Self::take(value).map_err(|mismatch| match mismatch {
            Mismatch::Found(found) => {
                Failure::about(name, format!("must be {}, but {found}", Self::expects()))
            }
            Mismatch::Other(failure) => {
                failure.amend(|problem| _ = problem.culprit.get_or_insert(name.into()))
            }
        })
    }
}

pub enum Mismatch {
    /// Such as "is 1.5".
    Found(String),
    Other(Failure),
}

impl Mismatch {
    pub fn of(value: &Dynamic) -> Self {
        Self::Found(match value.as_immutable_string_ref() {
            Ok(text) if text.len() < 60 => format!("is {:?}", text.as_str()),
            _ if value.is_int() || value.is_float() || value.is_bool() => format!("is {value}"),
            _ => format!("is {}", type_name(value.type_name())),
        })
    }

    /// The same fault, one level down in an array.
    pub fn inside(self) -> Self {
        match self {
            Self::Found(found) => Self::Found(
                found.strip_prefix("is ").map_or(found.clone(), |what| format!("holds {what}")),
            ),
            other => other,
        }
    }
}

impl<E: Into<Failure>> From<E> for Mismatch {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

/// A Rust type that scripts hold as it is.
pub trait Object: Clone + Send + Sync + 'static {
    /// The same as the Rust type's own name.
    const NAME: &'static str;

    /// What `print` shows.
    fn describe(&self) -> String;
}

/// A type as an author would call it, from Rhai's or Rust's name for it.
pub fn type_name(name: &str) -> String {
    match name {
        "i64" => "an integer",
        "f64" => "a float",
        "bool" => "a boolean",
        "()" => "()",
        "array" => "an array",
        "Fn" => "a closure",
        "Traced" => "a traced value",
        "Lines" => "lines",
        text if text.to_lowercase().contains("string") => "text",
        range if range.contains("range") => "a range",
        path => {
            // A reaction is named by its parameters, which come last.
            let name = path
                .rsplit("::")
                .next()
                .and_then(|last| last.split("Params").next())
                .unwrap_or(path);
            return format!(
                "{} {name}",
                if name.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" }
            );
        }
    }
    .into()
}

/// Looks a name up, and offers the nearest if it is not there.
pub fn choose<T>(
    parameter: &str,
    name: &str,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> Outcome<T> {
    let (names, mut values): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    match names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        Some(index) => Ok(values.swap_remove(index)),
        None => Err(Failure::unknown(parameter, name, names)),
    }
}

/// Implements [`Arg`] from what it expects, the Rhai types that it comes from, and a conversion.
macro_rules! arg {
    ($type:ty, $expects:expr, [$($from:ty),+], |$value:ident| $take:expr) => {
        impl $crate::script::declare::Arg for $type {
            fn expects() -> String {
                $expects.into()
            }

            fn types() -> Vec<std::any::TypeId> {
                vec![$(std::any::TypeId::of::<$from>()),+]
            }

            fn take($value: rhai::Dynamic) -> Result<Self, $crate::script::declare::Mismatch> {
                $take
            }
        }
    };
}
pub(in crate::script) use arg;

fn cast<T: 'static>(value: Dynamic) -> Result<T, Mismatch> {
    value.try_cast_result().map_err(|value| Mismatch::of(&value))
}

arg!(Dynamic, "any value", [Dynamic], |value| Ok(value));
arg!(bool, "true or false", [bool], |value| cast(value));
arg!(String, "text", [ImmutableString], |value| cast(value));
arg!(rhai::Map, "a map", [rhai::Map], |value| cast(value));
arg!(FnPtr, "a closure", [FnPtr], |value| cast(value));
arg!(f64, "a number", [f64, i64], |value| value
    .as_int()
    .map(|whole| whole as f64)
    .or_else(|_| cast(value)));
arg!(i64, "a whole number", [i64, f64], |value| match value.as_float() {
    Ok(real) if real.fract() == 0.0 && real.abs() < 9e18 => Ok(real as i64),
    _ => cast(value),
});
arg!(usize, "a whole number, 0 or more", [i64, f64], |value| {
    usize::try_from(i64::take(value.clone())?).map_err(|_| Mismatch::of(&value))
});

/// A number that remembers whether it was an integer.
pub struct Number(pub Dynamic, pub f64);
arg!(Number, f64::expects(), [i64, f64], |value| f64::take(value.clone())
    .map(|number| Number(value, number)));

/// At least 1.
#[derive(Clone, Copy)]
pub struct Count(pub usize);
arg!(Count, "a whole number, 1 or more", [i64, f64], |value| match usize::take(value.clone())? {
    0 => Err(Mismatch::of(&value)),
    count => Ok(Count(count)),
});

#[derive(Clone, Copy)]
pub struct Finite(pub f64);
arg!(Finite, "a finite number", [f64, i64], |value| match f64::take(value.clone())? {
    number if number.is_finite() => Ok(Finite(number)),
    _ => Err(Mismatch::of(&value)),
});

/// A label: text, or a number that stands for its digits.
pub struct Text(pub String);
arg!(Text, "text or a number", [ImmutableString, i64, f64, bool, char], |value| {
    if Text::types().contains(&value.type_id()) {
        Ok(Text(value.to_string()))
    } else {
        Err(Mismatch::of(&value))
    }
});

arg!(Size, "a whole number above 0, or `[width, height]`", [i64, f64, Array], |value| {
    let [Count(width), Count(height)] =
        if value.is_array() { Arg::take(value)? } else { [Count::take(value)?; 2] };
    Ok(Size::new(width, height)?)
});

/// The numbers of a range. Arrays have Rhai's own methods.
pub struct Items(pub Array);
arg!(Items, "a range", [Range<i64>, RangeInclusive<i64>], |value| {
    let range = match value.try_cast_result::<Range<i64>>() {
        Ok(range) if range.is_empty() => return Ok(Items(Vec::new())),
        Ok(range) => range.start..=range.end - 1,
        Err(value) => cast::<RangeInclusive<i64>>(value)?,
    };
    let length = *range.end() as f64 - *range.start() as f64;
    memory::ensure("range", &format_args!("{range:?}"), length * size_of::<Dynamic>() as f64)?;
    Ok(Items(range.map(Dynamic::from).collect()))
});

impl<T: Arg> Arg for Vec<T> {
    fn expects() -> String {
        match T::expects() {
            any if any == Dynamic::expects() => "an array".into(),
            each => format!("an array, each item {each}"),
        }
    }

    fn types() -> Vec<TypeId> {
        [vec![TypeId::of::<Array>()], Items::types()].concat()
    }

    fn take(value: Dynamic) -> Result<Self, Mismatch> {
        let items = value
            .try_cast_result::<Array>()
            .or_else(|value| Items::take(value).map(|items| items.0))?;
        items.into_iter().map(|item| T::take(item.flatten()).map_err(Mismatch::inside)).collect()
    }
}

impl<T: Arg> Arg for [T; 2] {
    fn expects() -> String {
        format!("a pair, each {}", T::expects())
    }

    fn types() -> Vec<TypeId> {
        vec![TypeId::of::<Array>()]
    }

    fn take(value: Dynamic) -> Result<Self, Mismatch> {
        Vec::take(value)?
            .try_into()
            .map_err(|items: Vec<T>| Mismatch::Found(format!("is an array of {}", items.len())))
    }
}

/// A parameter that may be left out.
impl<T: Arg> Arg for Option<T> {
    const OPTIONAL: bool = true;

    fn expects() -> String {
        T::expects()
    }

    fn types() -> Vec<TypeId> {
        T::types()
    }

    fn take(value: Dynamic) -> Result<Self, Mismatch> {
        T::take(value).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }

    fn options() -> Vec<OptionDoc> {
        T::options()
    }
}

impl<T: Object> Arg for T {
    fn expects() -> String {
        type_name(T::NAME)
    }

    fn types() -> Vec<TypeId> {
        vec![TypeId::of::<T>()]
    }

    fn take(value: Dynamic) -> Result<Self, Mismatch> {
        cast(value)
    }
}
