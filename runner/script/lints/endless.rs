//! Which loop of an agent's program never waits. Rhai does not say where it was stopped.

use rhai::{ASTNode, Expr, FnPtr, Position, ScriptFuncPayload, Stmt};

use super::call;
use crate::events::Place;
use crate::script::unit::Unit;

const WAITING: [&str; 6] = ["move_for", "move_until", "wait", "wait_until", "parallel", "race"];

/// The likeliest: a loop with no wait in it before one with, and an open-ended one before a `for`.
pub fn endless_loop(program: &FnPtr) -> Option<Place> {
    let unit = Unit::find(program.fn_name(), None)?;
    let (mut loops, mut start) = (Vec::new(), Position::NONE);
    reach(&unit, &mut vec![program.fn_name().into()], |statement| {
        start = start.or_else(statement.position());
        if matches!(statement, Stmt::While(..) | Stmt::Do(..) | Stmt::For(..)) {
            let mut names = Vec::new();
            named(statement, &mut names, &mut |_| ());
            reach(&unit, &mut names, |_| ());
            let waits = names.iter().any(|name| WAITING.contains(&name.as_str()));
            loops.push(((matches!(statement, Stmt::For(..)), waits), statement.position()));
        }
    });
    Some(
        unit.source
            .place(loops.into_iter().min_by_key(|(rank, _)| *rank).map_or(start, |(_, at)| at)),
    )
}

/// Visits the statements of the functions with these names, and of those that they name.
fn reach(unit: &Unit, names: &mut Vec<String>, mut visit: impl FnMut(&Stmt)) {
    let mut next = 0;
    while let Some(name) = names.get(next).cloned() {
        for definition in unit.ast.iter_fn_def().filter(|definition| definition.name == name) {
            let ScriptFuncPayload::Statements(body) = &definition.body;
            body.statements().iter().for_each(|statement| named(statement, names, &mut visit));
        }
        next += 1;
    }
}

/// Adds the functions and closures that a statement names.
fn named(statement: &Stmt, names: &mut Vec<String>, visit: &mut dyn FnMut(&Stmt)) {
    statement.walk(&mut Vec::new(), &mut |path| {
        let name = match path[path.len() - 1] {
            ASTNode::Expr(Expr::DynamicConstant(value, _)) => {
                value.read_lock::<FnPtr>().map(|closure| closure.fn_name().to_owned())
            }
            node => call(node).map(|(call, ..)| call.name.to_string()),
        };
        names.extend(name.filter(|name| !names.contains(name)));
        if let Some(ASTNode::Stmt(statement)) = path.last() {
            visit(statement);
        }
        true
    });
}
