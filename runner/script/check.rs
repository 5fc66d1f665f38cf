//! What can be found wrong with a script without running it. Nothing is reported that might be right.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use rhai::{ASTNode, Dynamic, EvalAltResult, Expr, FnCallExpr, Stmt, Token};

use super::library::api;
use super::problem::Failure;
use super::unit::Unit;
use super::{Interpreter, STACK_BYTES, explain, lints};
use crate::events::{Fault, Origin};

/// Rhai handles these itself, so they are not among the engine's functions.
const SPECIAL: [&str; 10] = [
    "print",
    "debug",
    "type_of",
    "Fn",
    "call",
    "curry",
    "is_shared",
    "is_def_var",
    "is_def_fn",
    "take",
];

static INTERPRETER: LazyLock<Interpreter> = LazyLock::new(Interpreter::new);

#[derive(Default)]
pub struct Checked {
    pub faults: Vec<Fault>,
    /// Each name that it imports, as the fault that it would be to have no such import.
    pub imports: Vec<(String, Fault)>,
    /// The names that it measures, if they are all written out.
    pub measures: Option<Vec<String>>,
}

/// The name of every function that a script can call, Rhai's own too.
pub fn functions() -> &'static HashSet<String> {
    static NAMES: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let names = INTERPRETER.engine.collect_fn_metadata(
            None,
            |function| Some(function.metadata.name.to_string()),
            true,
        );
        names.into_iter().chain(SPECIAL.map(Into::into)).collect()
    });
    &NAMES
}

pub fn check(origin: Origin, script: &str) -> Checked {
    let inspect = || {
        Unit::compile(&INTERPRETER.engine, origin, script.into()).map_or_else(
            |fault| Checked { faults: vec![fault], ..Checked::default() },
            |unit| inspect(&unit),
        )
    };
    // The parser recurses.
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, inspect)
            .ok()?
            .join()
            .ok()
    })
    .unwrap_or_default()
}

fn inspect(unit: &Arc<Unit>) -> Checked {
    let (mut checked, variables) =
        (Checked { measures: Some(Vec::new()), ..Checked::default() }, variables(unit));
    let own: HashSet<_> = unit.ast.iter_functions().map(|function| function.name).collect();
    // A map may hold a closure, which is called as a method is.
    let has_imports = unit.tokens.iter().any(|(token, _)| *token == Token::Import);
    let is_assigned = |name: &str| {
        unit.tokens.windows(2).any(|pair| matches!(pair, [(Token::Identifier(key), _), (Token::Colon | Token::Equals, _)] if **key == name))
    };
    let mut errors: Vec<Box<EvalAltResult>> = Vec::new();
    unit.ast.walk(&mut |path| {
        let node = path[path.len() - 1];
        match node {
            ASTNode::Expr(Expr::Variable(variable, _, at))
                if variable.2.is_empty()
                    && !variables.contains(variable.1.as_str())
                    && !own.contains(variable.1.as_str()) =>
            {
                errors
                    .push(EvalAltResult::ErrorVariableNotFound(variable.1.to_string(), *at).into());
            }
            ASTNode::Stmt(Stmt::Import(import, _)) => {
                if let Expr::StringConstant(name, at) = &import.0 {
                    checked.imports.push((
                        name.to_string(),
                        unit.source.fault(*at, format!("cannot import `{name}`"), None),
                    ));
                }
            }
            _ => {}
        }
        let call = lints::call(node).filter(|(call, ..)| {
            call.namespace.is_empty()
                && call.op_token.is_none()
                && !own.contains(call.name.as_str())
        });
        if let Some((call, is_method, at)) =
            call.filter(|(call, ..)| call.name.starts_with(char::is_alphabetic))
        {
            let is_known = functions().contains(call.name.as_str())
                || is_method && (has_imports || is_assigned(&call.name));
            errors.extend((!is_known).then(|| {
                EvalAltResult::ErrorFunctionNotFound(
                    format!("{} ({})", call.name, if is_method { "?" } else { "" }),
                    at,
                )
                .into()
            }));
            errors.extend(unknown_option(call, is_method).map(|failure| failure.thrown(at)));
            match (call.name.as_str(), call.args.first(), &mut checked.measures) {
                ("measure", Some(Expr::StringConstant(name, _)), Some(names)) if !is_method => {
                    names.push(name.to_string())
                }
                ("measure", ..) => checked.measures = None,
                _ => {}
            }
        }
        errors.len() < 20
    });
    checked.faults = errors
        .into_iter()
        .map(|error| explain::runtime(&INTERPRETER.engine, unit, error))
        .collect();
    checked.faults.sort_by_key(|fault| (fault.at.line, fault.at.column));
    checked.faults.dedup();
    // A function of an import may measure for it.
    Checked { measures: checked.measures.filter(|_| !has_imports), ..checked }
}

/// Every name that is declared anywhere. What a closure captures is among its parameters, but declares nothing.
fn variables(unit: &Unit) -> HashSet<String> {
    let mut counts = HashMap::<String, i32>::new();
    let mut count = |name: &str, by| *counts.entry(name.into()).or_default() += by;
    unit.ast
        .iter_fn_def()
        .flat_map(|definition| &definition.params)
        .for_each(|name| count(name, 1));
    // Two closures with the same text are one function.
    let mut closures = HashSet::new();
    unit.ast.walk(&mut |path| {
        match path.last() {
            Some(ASTNode::Stmt(Stmt::Var(var, ..))) => count(&var.0.name, 1 << 16),
            Some(ASTNode::Stmt(Stmt::For(each, _))) => {
                [&each.0].into_iter().chain(&each.1).for_each(|name| count(&name.name, 1 << 16))
            }
            Some(ASTNode::Stmt(Stmt::TryCatch(flow, _))) => {
                if let Expr::Variable(caught, ..) = &flow.expr {
                    count(&caught.1, 1 << 16);
                }
            }
            _ => {}
        }
        if let Some((call, ..)) = path
            .last()
            .and_then(|node| lints::call(*node))
            .filter(|(call, ..)| call.name == "curry")
            && let Some(Expr::DynamicConstant(closure, _)) = call.args.first()
            && closures.insert(closure.to_string())
        {
            call.args.iter().for_each(|captured| {
                if let Expr::Variable(variable, ..) = captured {
                    count(&variable.1, -1)
                }
            });
        }
        true
    });
    counts.into_iter().filter(|&(_, count)| count > 0).map(|(name, _)| name).collect()
}

/// A key of a map written in the call that every function of that name refuses.
fn unknown_option(call: &FnCallExpr, is_method: bool) -> Option<Failure> {
    let keys = |argument: &Expr| match argument {
        Expr::Map(map, _) => map.1.keys().map(ToString::to_string).collect(),
        _ => Vec::new(),
    };
    let mut given = call
        .args
        .iter()
        .zip(usize::from(is_method)..)
        .flat_map(|(argument, place)| keys(argument).into_iter().map(move |key| (key, place)));
    given.find_map(|(key, place)| {
        let forms = api()
            .named(&call.name)
            .filter(|form| form.takes(call.args.len() + usize::from(is_method)));
        let probe = || Dynamic::from_map([(key.as_str().into(), Dynamic::UNIT)].into());
        forms
            .map(|form| (form.parameters[place].unknown_key)(probe()))
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .next()
    })
}
