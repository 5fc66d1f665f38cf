//! Turns Rhai's errors into ones that say where, what, and what to write instead.

use std::sync::Arc;

use rhai::{
    ASTNode, Dynamic, Engine, EvalAltResult as E, ParseError, ParseErrorType, Position, Stmt, Token,
};

use super::declare::{Declaration, type_name};
use super::host;
use super::library::api;
use super::lints::{call_at, capturing_call};
use super::problem::Problem;
use super::unit::{Source, Unit};
use crate::diagnostic::did_you_mean;
use crate::events::Fault;

type Advice = (String, Option<String>);

pub fn syntax(source: &Source, ParseError(kind, at): &ParseError) -> Fault {
    let place = source.place(*at);
    let rest: String = place.excerpt.chars().skip(place.column - 1).collect();
    let (message, hint) = match &**kind {
        _ if rest.starts_with("eval") => {
            ("`eval` is not available".into(), "write the code in the box")
        }
        ParseErrorType::Reserved(word) if word.chars().all(char::is_alphabetic) => (
            format!("`{word}` is a reserved word in Rhai"),
            "choose another name; as a map key, put it in quotes",
        ),
        _ if rest.starts_with('_') && !rest[1..].starts_with(char::is_alphanumeric) => {
            ("`_` is not a name in Rhai".into(), "name it, even if it is not used")
        }
        _ if place.excerpt.trim_start().starts_with(":::") => (
            "this is not a marker that a box can hold".into(),
            "inside a box, use `:::fold LABEL` and `:::endfold`",
        ),
        _ if place.excerpt.starts_with("<<<<<<<") => (
            "two edits of this box conflict".into(),
            "keep the lines that you want, and delete the rest",
        ),
        ParseErrorType::ExprTooDeep => (
            format!("code is nested past the limit of {} levels", super::MAX_EXPRESSION_DEPTH),
            "give its parts names, with `let` or `fn`",
        ),
        other => return source.fault(*at, sentence(other), None),
    };
    source.fault(*at, message, hint.to_owned())
}

/// An error whose message will start with whose it is.
pub fn prefixed(whose: &str, error: Box<E>) -> Box<E> {
    // No function's name has a colon in it.
    E::ErrorInFunctionCall(format!("{whose}: "), String::new(), error, Position::NONE).into()
}

pub fn runtime(engine: &Engine, unit: &Arc<Unit>, error: impl Into<Box<E>>) -> Fault {
    let error = error.into();
    let calls = std::iter::successors(Some(&*error), |error| {
        if let E::ErrorInFunctionCall(_, _, inner, _) = error { Some(inner) } else { None }
    });
    let prefix: String = calls
        .filter_map(|call| {
            if let E::ErrorInFunctionCall(name, ..) = call {
                Some(name.as_str()).filter(|name| name.ends_with(": "))
            } else {
                None
            }
        })
        .collect();
    let fault = located(engine, unit, *error);
    Fault { message: prefix + fault.message.as_str(), ..fault }
}

fn located(engine: &Engine, unit: &Arc<Unit>, error: E) -> Fault {
    let mut error = Box::new(error);
    // The innermost position is the one to show, in the script that holds the function.
    let (mut inside, mut located, mut in_function) =
        (unit.clone(), (unit.clone(), Position::NONE), false);
    loop {
        if !error.position().is_none() {
            located = (inside.clone(), error.position());
        }
        let E::ErrorInFunctionCall(name, source, inner, _) = *error else { break };
        inside = Unit::find(&name, Some(&source)).unwrap_or(inside);
        (error, in_function) = (inner, !name.starts_with("anon$") && !name.ends_with(": "));
    }
    let (unit, mut at) = located;
    error.clear_position();
    let (message, hint) = match *error {
        E::ErrorRuntime(thrown, _) => {
            match thrown.try_cast_result::<Problem>().map_err(Dynamic::try_cast_result::<Fault>) {
                Ok(problem) => {
                    if let Some(fault) = problem
                        .code
                        .as_deref()
                        .and_then(|(code, offset)| in_code(&unit, code, *offset, &problem))
                    {
                        return fault;
                    }
                    at = culprit(&unit, at, &problem).unwrap_or(at);
                    (problem.message, problem.hint)
                }
                Err(Ok(fault)) => return fault,
                Err(Err(value)) => (value.to_string(), None),
            }
        }
        E::ErrorFunctionNotFound(call, _) => missing_function(engine, &unit, &call),
        E::ErrorVariableNotFound(name, _) => missing_variable(&unit, &name, in_function),
        E::ErrorPropertyNotFound(key, _) => missing_key(&unit, &key),
        E::ErrorDotExpr(text, _) => missing_property(&text),
        E::ErrorDataRace(what, _) => {
            // Rhai may give only the name of the method.
            let method = what.split('\'').nth(1).and_then(|name| capturing_call(&unit, name));
            at = if at.is_none() { method.unwrap_or(at) } else { at };
            let hint = "copy it first, as in `let copy = items;`, and call the method on the copy";
            (
                "a value is used by a closure while a method is working on it".into(),
                Some(hint.into()),
            )
        }
        other => general(other),
    };
    unit.source.fault(at, message, hint)
}

fn general(error: E) -> Advice {
    let advice = |message: String, hint: &str| (message, Some(hint.to_owned()));
    match error {
        E::ErrorStackOverflow(_) => advice(
            format!("calls are nested past the limit of {}", super::MAX_CALL_DEPTH),
            "does the recursion have a case that ends it?",
        ),
        E::ErrorMismatchDataType(wanted, found, _) if found.ends_with("Traced") => match wanted.as_str() {
            "bool" => advice(
                "`if`, `while`, `&&` and `||` cannot branch on a traced value, which stands for every element at once".into(),
                "write `select(condition, yes, no)`, and combine conditions with `&`, `|` and `!`",
            ),
            _ => advice("a traced value has no number until the rule runs".into(), "to index an array, write `lookup(items, index)`"),
        },
        E::ErrorMismatchDataType(wanted, found, _)
        | E::ErrorMismatchOutputType(wanted, found, _)
            if !wanted.is_empty() =>
        {
            let hint = (wanted == "i64" && found == "f64")
                .then(|| "write `.to_int()` after it".to_owned());
            (format!("expected {}, but found {}", type_name(&wanted), type_name(&found)), hint)
        }
        other => (sentence(&other), None),
    }
}

/// A problem in WGSL, placed in the script that holds it. If the code was pieced together, its line
/// may still be there.
fn in_code(unit: &Arc<Unit>, code: &str, offset: usize, problem: &Problem) -> Option<Fault> {
    let start = code[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let line = code[start..].lines().next().filter(|line| !line.trim().is_empty());
    let units = [vec![unit.clone()], host::loaded(|loaded| loaded.units.clone())?].concat();
    let found = |part: &str, offset| {
        units.iter().find_map(|unit| Some((unit, unit.source.text.find(part)? + offset)))
    };
    let (unit, at) = found(code, offset).or_else(|| found(line?, offset - start))?;
    let before = &unit.source.text[..at];
    let (line, column) =
        (before.split('\n').count(), before.rsplit('\n').next()?.chars().count() + 1);
    Some(unit.source.fault(
        Position::new(line.try_into().ok()?, column.try_into().ok()?),
        &problem.message,
        problem.hint.clone(),
    ))
}

/// The option's key or the argument that a problem blames.
fn culprit(unit: &Unit, at: Position, problem: &Problem) -> Option<Position> {
    let name = problem.culprit.as_deref()?;
    let key = unit.keys(Some(at)).find(|(key, _)| *key == name).map(|(_, at)| at);
    key.or_else(|| {
        call_at(unit, at, |call, is_method| {
            let index = problem
                .argument?
                .checked_sub(usize::from(is_method))
                .filter(|_| call.op_token.is_none())?;
            Some(call.args.get(index)?.start_position())
        })
    })
}

/// `call` is a name, then the types of the arguments in brackets.
fn missing_function(engine: &Engine, unit: &Unit, call: &str) -> Advice {
    let Some((name, types)) = call.strip_suffix(')').and_then(|call| call.split_once(" (")) else {
        return (sentence(&call), None);
    };
    let types: Vec<_> = types.split(", ").filter(|name| !name.is_empty()).map(type_name).collect();
    let given = if types.is_empty() { "no arguments".into() } else { types.join(" and ") };
    if name.starts_with("anon$") {
        return (
            format!("this closure cannot be called with {given}"),
            Some("check how many parameters it has".into()),
        );
    }
    let mut known =
        engine.collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true);
    known.extend(unit.ast.iter_functions().map(|function| function.name.to_owned()));
    let (properties, functions): (Vec<&Declaration>, Vec<_>) =
        api().named(name).partition(|found| found.is_property());
    if functions.is_empty() && variables(unit).iter().any(|variable| variable == name) {
        return (
            format!("`{name}` is a variable, not a function"),
            Some(format!("to call a closure, write `{name}.call(…)`")),
        );
    }
    if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        let hint = (name.starts_with("..") && given.contains("traced"))
            .then(|| "a loop in a rule needs bounds that are plain numbers".into());
        return (format!("`{name}` cannot take {given}"), hint);
    }
    if functions.is_empty() && !properties.is_empty() && types.len() == 1 {
        return (
            format!("`{name}` is a property"),
            Some(format!("write `.{name}`, with no brackets")),
        );
    }
    if known.iter().any(|known| known == name) {
        let forms: Vec<_> =
            functions.iter().map(|function| format!("`{}`", function.signature)).collect();
        return (
            format!("`{name}` cannot take {given}"),
            (!forms.is_empty()).then(|| format!("write {}", forms.join(" or "))),
        );
    }
    (format!("there is no function `{name}`"), did_you_mean(name, known.iter().map(String::as_str)))
}

fn missing_variable(unit: &Unit, name: &str, in_function: bool) -> Advice {
    let outer = unit
        .ast
        .statements()
        .iter()
        .any(|statement| matches!(statement, Stmt::Var(var, ..) if var.0.name == name));
    if in_function && outer {
        let hint = format!(
            "pass `{name}` as an argument, or use a closure: `let f = |x| …;` and `f.call(x)`"
        );
        return (format!("a `fn` cannot see `{name}`, which is outside it"), Some(hint));
    }
    let hint = match name.split_once("::") {
        Some((_, inner)) => Some(format!(
            "an import shows only what it exports: write `export let {inner} = …;` there"
        )),
        None if api().named(name).any(|found| !found.is_property()) => {
            Some(format!("to call the function, write `{name}(…)`"))
        }
        None => did_you_mean(
            name,
            variables(unit).iter().map(String::as_str).filter(|known| *known != name),
        ),
    };
    (format!("there is no variable `{name}` here"), hint)
}

/// Rhai does not say which map it was, so any key that this script or the library writes is offered.
fn missing_key(unit: &Unit, key: &str) -> Advice {
    let assigned = unit.tokens.windows(3).filter_map(|tokens| match tokens {
        [(Token::Period, _), (Token::Identifier(key), _), (Token::Equals, _)] => Some(key.as_str()),
        _ => None,
    });
    let own = unit.keys(None).map(|(key, _)| key).chain(assigned).filter(|known| *known != key);
    let hint = did_you_mean(key, own).or_else(|| {
        did_you_mean(key, api().keys().map(|key| key as &str).filter(|known| *known != key))
    });
    (
        format!("this map has no key `{key}`"),
        hint.or(Some(format!("to test for it, write `\"{key}\" in map`"))),
    )
}

/// `text` quotes the property, then the type.
fn missing_property(text: &str) -> Advice {
    let quoted: Vec<_> = text.split('\'').skip(1).step_by(2).collect();
    let [name, owner, ..] = quoted[..] else { return (sentence(&text), None) };
    let owner = type_name(owner);
    if text.starts_with("No writable") {
        let hint = format!(
            "values do not change; make a new one, as in `sim = sim.set(#{{ {name}: … }})`"
        );
        return (format!("`{name}` of {owner} cannot be assigned to"), Some(hint));
    }
    let hint = if api().named(name).any(|found| !found.is_property()) {
        Some(format!("it is a method: write `.{name}()`"))
    } else {
        did_you_mean(
            name,
            api().declarations().map(|found| found.name).filter(|known| *known != name),
        )
    };
    (format!("{owner} has no property `{name}`"), hint)
}

fn variables(unit: &Unit) -> Vec<String> {
    let mut names: Vec<String> =
        unit.ast.iter_fn_def().flat_map(|def| def.params.iter().map(ToString::to_string)).collect();
    unit.ast.walk(&mut |path| {
        match path.last() {
            Some(ASTNode::Stmt(Stmt::Var(var, ..))) => names.push(var.0.name.to_string()),
            Some(ASTNode::Stmt(Stmt::For(each, _))) => names.push(each.0.name.to_string()),
            _ => {}
        }
        true
    });
    names
}

/// One of Rhai's own messages, without its capital.
fn sentence(message: &impl ToString) -> String {
    let message = message.to_string();
    let mut chars = message.chars();
    chars.next().map(|first| first.to_lowercase().chain(chars).collect()).unwrap_or_default()
}
