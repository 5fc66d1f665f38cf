//! Each script function is declared once. That gives its binding, its errors and its reference.

mod args;
mod body;
mod options;

use std::any::TypeId;
use std::sync::Arc;

use rhai::{Dynamic, Engine, FuncRegistration, Module, NativeCallContext, RhaiFunc};

pub use args::{Arg, Count, Finite, Items, Mismatch, Number, Object, Text, choose, type_name};
pub use body::Body;
pub use options::{OptionDoc, Options, take_options};
pub(super) use {args::arg, options::options, options::options_arg};

use super::problem::{Failure, Outcome};

#[derive(Default)]
pub struct Api {
    pub topics: Vec<Topic>,
    types: Vec<fn(&mut Module)>,
}

pub struct Topic {
    pub title: &'static str,
    pub introduction: &'static str,
    pub declarations: Vec<Declaration>,
}

pub struct Declaration {
    /// `name(a, b)`, `receiver.name(a)`, `receiver.name` for a property, `a[b]` or `a + b`.
    pub signature: &'static str,
    pub name: &'static str,
    /// Empty for one that the entry before it describes too.
    pub doc: &'static str,
    /// The receiver is the first.
    pub parameters: Vec<Parameter>,
    /// Set if it is a mistake to drop the result.
    pub unused: Option<Unused>,
    /// The keys of the map that it returns.
    pub keys: &'static [&'static str],
    call: Arc<Call>,
}

type Call = dyn Fn(&NativeCallContext, &mut [&mut Dynamic], &[&'static str]) -> Outcome<Dynamic>
    + Send
    + Sync;

pub struct Parameter {
    pub optional: bool,
    pub options: fn() -> Vec<OptionDoc>,
    /// Its refusal of a map, if that is for a key that it does not have.
    pub unknown_key: fn(Dynamic) -> Option<Failure>,
    types: fn() -> Vec<TypeId>,
}

#[derive(Clone, Copy)]
pub enum Unused {
    Assign,
    Keep,
    Show,
}

impl Api {
    /// Starts a section of the reference.
    pub fn topic(&mut self, title: &'static str, introduction: &'static str) {
        self.topics.push(Topic { title, introduction, declarations: Vec::new() });
    }

    pub fn declare<Marker, B: Body<Marker>>(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        body: B,
    ) -> &mut Declaration {
        let (name, _) = parts(signature);
        let call = Arc::new(
            move |context: &NativeCallContext,
                  arguments: &mut [&mut Dynamic],
                  names: &[&'static str]| { body.call(context, arguments, names) },
        );
        let topic = self.topics.last_mut().expect("a topic comes first");
        topic.declarations.push_mut(Declaration {
            signature,
            name,
            doc,
            parameters: B::parameters(),
            unused: None,
            keys: &[],
            call,
        })
    }

    /// Makes a Rust type a value that scripts can hold and print.
    pub fn object<T: Object>(&mut self) {
        self.types.push(|module| {
            module.set_custom_type::<T>(T::NAME);
            for name in [rhai::FUNC_TO_STRING, rhai::FUNC_TO_DEBUG, "print", "debug"] {
                FuncRegistration::new(name)
                    .set_into_module(module, |value: &mut T| value.describe());
            }
        });
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.topics.iter().flat_map(|topic| &topic.declarations)
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Declaration> {
        self.declarations().filter(move |declaration| declaration.name == name)
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.declarations().flat_map(|declaration| declaration.keys).copied()
    }

    pub fn install(&self, engine: &mut Engine) {
        let mut module = Module::new();
        self.types.iter().for_each(|register| register(&mut module));
        self.declarations().for_each(|declaration| declaration.install(&mut module));
        engine.register_global_module(module.into());
    }
}

impl Declaration {
    pub fn when_unused(&mut self, advice: Unused) {
        self.unused = Some(advice);
    }

    pub fn with_keys(&mut self, keys: &'static [&'static str]) {
        self.keys = keys;
    }

    pub fn is_property(&self) -> bool {
        !self.signature.contains(['(', ' ', '['])
    }

    pub fn names(&self) -> Vec<&'static str> {
        parts(self.signature).1
    }

    pub fn takes(&self, count: usize) -> bool {
        self.parameters
            .get(count..)
            .is_some_and(|rest| rest.iter().all(|parameter| parameter.optional))
    }

    /// Binds every mix of the types that the parameters accept. That is what lets an integer stand
    /// for a float, and what replaces Rhai's own function of the same name. One more binding takes
    /// anything after the first argument, so that a wrong one gets an error of its own.
    fn install(&self, module: &mut Module) {
        let (call, names) = (self.call.clone(), self.names());
        assert_eq!(names.len(), self.parameters.len(), "{}", self.signature);
        let assigns = matches!(self.name, "/=" | "**=");
        let function = RhaiFunc::Method {
            func: Arc::new(
                move |context: Option<NativeCallContext>, arguments: &mut [&mut Dynamic]| {
                    let context = context.expect("the function is registered as taking a context");
                    let mut result = call(&context, arguments, &names);
                    if let (true, Ok(value)) = (assigns, &mut result) {
                        *arguments[0] = value.take();
                    }
                    result.map_err(|failure| {
                        let place = |name: &String| names.iter().position(|known| known == name);
                        let placed = failure.amend(|problem| {
                            problem.argument = problem.culprit.as_ref().and_then(place)
                        });
                        placed.thrown(context.call_position())
                    })
                },
            ),
            has_context: true,
            is_pure: !assigns,
            is_volatile: true,
        };
        let name = if self.is_property() { format!("get${}", self.name) } else { self.name.into() };
        let (mut exact, mut loose) = (vec![Vec::new()], Vec::new());
        for count in 0..=self.parameters.len() {
            for types in exact.iter().chain(&loose).filter(|_| self.takes(count)) {
                FuncRegistration::new(&name).set_into_module_raw(module, types, function.clone());
            }
            let Some(next) = self.parameters.get(count) else { break };
            if count > 0 && self.name.starts_with(char::is_alphabetic) && self.name != "contains" {
                loose =
                    extend(if count == 1 { &exact } else { &loose }, &[TypeId::of::<Dynamic>()]);
            }
            exact = extend(&exact, &(next.types)());
        }
    }
}

fn extend(starts: &[Vec<TypeId>], next: &[TypeId]) -> Vec<Vec<TypeId>> {
    starts
        .iter()
        .flat_map(|start| next.iter().map(move |&last| [start, &[last][..]].concat()))
        .collect()
}

/// The name and the parameters in a signature.
fn parts(signature: &'static str) -> (&'static str, Vec<&'static str>) {
    if let Some((owner, index)) = signature.strip_suffix(']').and_then(|rest| rest.split_once('['))
    {
        return ("index$get$", vec![owner, index]);
    }
    if !signature.contains('(') && signature.contains(' ') {
        let (operands, operator): (Vec<_>, Vec<_>) =
            signature.split(' ').partition(|word| word.starts_with(char::is_alphabetic));
        return (operator[0], operands);
    }
    let (head, list) = signature.trim_end_matches(')').split_once('(').unwrap_or((signature, ""));
    let (receiver, name) = head.split_once('.').unwrap_or(("", head));
    (name, [receiver].into_iter().chain(list.split(", ")).filter(|name| !name.is_empty()).collect())
}
