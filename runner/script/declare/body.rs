//! Plain Rust closures as the bodies of script functions.

use rhai::{Dynamic, NativeCallContext};

use super::{Arg, Object, Parameter};
use crate::script::problem::{Failure, Outcome};

/// A closure over [`Arg`]s, which may take the call's context first.
pub trait Body<Marker>: Send + Sync + 'static {
    fn parameters() -> Vec<Parameter>;

    fn call(
        &self,
        context: &NativeCallContext,
        arguments: &mut [&mut Dynamic],
        names: &[&'static str],
    ) -> Outcome<Dynamic>;
}

pub struct WithContext;

macro_rules! bodies {
    ($($arg:ident $index:tt),*) => {
        bodies!(@one ($($arg,)*), [], _context [], $($arg $index),*);
        bodies!(@one (WithContext, ($($arg,)*), ()), [&NativeCallContext,], context [context,], $($arg $index),*);
    };
    (@one $marker:ty, [$($first:tt)*], $context:ident [$($pass:tt)*], $($arg:ident $index:tt),*) => {
        impl<F, R: Ret, $($arg: Arg),*> Body<$marker> for F
        where
            F: Fn($($first)* $($arg),*) -> R + Send + Sync + 'static,
        {
            fn parameters() -> Vec<Parameter> {
                vec![$(Parameter { optional: $arg::OPTIONAL, options: $arg::options, types: $arg::types, unknown_key: super::options::unknown_key::<$arg> }),*]
            }

            fn call(&self, $context: &NativeCallContext, _arguments: &mut [&mut Dynamic], _names: &[&'static str]) -> Outcome<Dynamic> {
                self($($pass)* $(argument::<$arg>(_arguments, _names, $index)?),*).ret()
            }
        }
    };
}

bodies!();
bodies!(A 0);
bodies!(A 0, B 1);
bodies!(A 0, B 1, C 2);
bodies!(A 0, B 1, C 2, D 3);

fn argument<T: Arg>(arguments: &mut [&mut Dynamic], names: &[&str], index: usize) -> Outcome<T> {
    match arguments.get_mut(index) {
        // The first may be the caller's own variable.
        Some(value) if index == 0 => T::named(names[index], value.flatten_clone()),
        Some(value) => T::named(names[index], value.take().flatten()),
        None => Ok(T::absent().expect("only optional parameters are bound as absent")),
    }
}

/// What a body may return.
pub trait Ret {
    fn ret(self) -> Outcome<Dynamic>;
}

macro_rules! returned {
    ($($from:ty),+ => $convert:expr) => {
        $(impl Ret for $from {
            fn ret(self) -> Outcome<Dynamic> {
                Ok($convert(self))
            }
        })+
    };
}

returned!((), bool, i64, f64, String, &'static str, rhai::Map => Dynamic::from);
returned!(Dynamic => std::convert::identity);
returned!(u64, usize => |count| Dynamic::from(count as i64));
returned!(f32 => |value| Dynamic::from(f64::from(value)));

impl<T: Object> Ret for T {
    fn ret(self) -> Outcome<Dynamic> {
        Ok(Dynamic::from(self))
    }
}

impl<T: Ret> Ret for Option<T> {
    fn ret(self) -> Outcome<Dynamic> {
        self.map_or(Ok(Dynamic::UNIT), T::ret)
    }
}

impl<T: Ret> Ret for Vec<T> {
    fn ret(self) -> Outcome<Dynamic> {
        self.into_iter().map(T::ret).collect::<Outcome<_>>().map(Dynamic::from_array)
    }
}

impl<T: Ret, const N: usize> Ret for [T; N] {
    fn ret(self) -> Outcome<Dynamic> {
        Vec::from(self).ret()
    }
}

impl<T: Ret, E: Into<Failure>> Ret for Result<T, E> {
    fn ret(self) -> Outcome<Dynamic> {
        self.map_err(Into::into)?.ret()
    }
}
