//! Options maps: each key is declared once, with its type and its doc text.

use rhai::{Dynamic, Map};

use super::Mismatch;
use crate::diagnostic::suggest;
use crate::script::problem::{Failure, Outcome};

const UNKNOWN: &str = "is not an option here";

pub struct OptionDoc {
    pub name: &'static str,
    pub expects: String,
    pub doc: std::borrow::Cow<'static, str>,
}

pub trait Options: Sized {
    fn docs() -> Vec<OptionDoc>;

    /// Takes its own keys out of the map.
    fn extract(map: &mut Map) -> Outcome<Self>;
}

pub fn take_options<T: Options>(value: Dynamic) -> Result<T, Mismatch> {
    let mut map = value.try_cast_result::<Map>().map_err(|value| Mismatch::of(&value))?;
    let options = T::extract(&mut map)?;
    let Some(unknown) = map.keys().next() else { return Ok(options) };
    let hint = suggest(unknown, T::docs().iter().map(|option| option.name));
    Err(Failure::about(unknown, UNKNOWN).hint(hint).into())
}

pub fn unknown_key<T: super::Arg>(map: Dynamic) -> Option<Failure> {
    T::named("options", map).err().filter(|failure| matches!(failure, Failure::Problem(problem) if problem.message.ends_with(UNKNOWN)))
}

/// Declares a struct that is read from an options map, which may be left out. Every field is an
/// `Option`. A last line `..name: Other` takes in the keys of another such struct.
macro_rules! options {
    ($visibility:vis struct $name:ident {
        $($(#[doc = $doc:literal])+ $key:ident: $type:ty,)*
        $(..$rest:ident: $rest_type:ty)?
    }) => {
        #[derive(Default)]
        $visibility struct $name {
            $($key: Option<$type>,)*
            $($rest: $rest_type,)?
        }

        const _: () = {
            #[allow(unused_imports, reason = "there may be no keys")]
            use $crate::script::declare::{Arg, OptionDoc, Options};

            impl Options for $name {
                fn docs() -> Vec<OptionDoc> {
                    let own: Vec<OptionDoc> = vec![$(OptionDoc { name: stringify!($key), expects: <$type>::expects(), doc: concat!($($doc),+).into() }),*];
                    own.into_iter()$(.chain(<$rest_type>::docs()))?.collect()
                }

                #[allow(unused_variables, reason = "there may be no keys")]
                fn extract(map: &mut rhai::Map) -> $crate::script::problem::Outcome<Self> {
                    Ok(Self {
                        $($key: map.remove(stringify!($key)).map(|value| Arg::named(stringify!($key), value.flatten())).transpose()?,)*
                        $($rest: Options::extract(map)?,)?
                    })
                }
            }

        };

        $crate::script::declare::options_arg!(impl<> $name);
    };
}
pub(in crate::script) use options;

/// Makes a type with [`Options`] and a default into an argument, which may be left out.
macro_rules! options_arg {
    (impl<$($generic:ident: $bound:path)?> $type:ty) => {
        impl<$($generic: $bound)?> $crate::script::declare::Arg for $type {
            const OPTIONAL: bool = true;

            fn expects() -> String {
                "a map of options, `#{ … }`".into()
            }

            fn types() -> Vec<std::any::TypeId> {
                vec![std::any::TypeId::of::<rhai::Map>()]
            }

            fn take(value: rhai::Dynamic) -> Result<Self, $crate::script::declare::Mismatch> {
                $crate::script::declare::take_options(value)
            }

            fn absent() -> Option<Self> {
                Some(Self::default())
            }

            fn options() -> Vec<$crate::script::declare::OptionDoc> {
                <Self as $crate::script::declare::Options>::docs()
            }
        }
    };
}
pub(in crate::script) use options_arg;
