//! A parallel call works on a copy of what its closure captures, so a change to one would be lost.

use rhai::{ASTNode, Expr, FnPtr, ScriptFuncPayload, Stmt};

use super::{call, last_link};
use crate::events::Fault;
use crate::script::unit::Unit;

/// Rhai's methods that change their receiver.
const CHANGING: [&str; 23] = [
    "push",
    "append",
    "insert",
    "pad",
    "pop",
    "shift",
    "remove",
    "clear",
    "truncate",
    "chop",
    "reverse",
    "splice",
    "sort",
    "sort_by",
    "sort_desc",
    "dedup",
    "drain",
    "retain",
    "mixin",
    "fill_with",
    "replace",
    "trim",
    "take",
];

pub fn changed_capture(closure: &FnPtr) -> Option<Fault> {
    let unit = Unit::find(closure.fn_name(), None)?;
    let definition =
        unit.ast.iter_fn_def().find(|definition| definition.name == closure.fn_name())?;
    let ScriptFuncPayload::Statements(body) = &definition.body;
    let mut captures: Vec<_> = definition.params.iter().take(closure.curry().len()).collect();
    let mut changed = None;
    for statement in body.statements() {
        statement.walk(&mut Vec::new(), &mut |path| {
            if let Some(ASTNode::Stmt(Stmt::Var(var, ..))) = path.last() {
                captures.retain(|name| **name != var.0.name);
            }
            if let Some(Expr::Variable(variable, _, at)) =
                path.last().and_then(|node| target(*node)).map(root)
                && captures.contains(&&variable.1)
            {
                changed.get_or_insert((variable.1.clone(), *at));
            }
            true
        });
    }
    let (name, at) = changed?;
    let hint = format!(
        "return a value from the closure and combine the results afterwards, or work on a copy: `let {name} = {name};`"
    );
    Some(unit.source.fault(
        at,
        format!("a parallel call cannot change `{name}`, which is outside it"),
        hint,
    ))
}

/// What a statement or call changes.
fn target(node: ASTNode<'_>) -> Option<&Expr> {
    // `set` changes an array or a map, but with one argument it is a simulation's.
    let changes = |name: &str, count| CHANGING.contains(&name) || (name, count) == ("set", 3);
    match node {
        ASTNode::Stmt(Stmt::Assignment(assignment)) => Some(&assignment.1.lhs),
        ASTNode::Expr(chain @ (Expr::Dot(..) | Expr::Index(..))) => {
            let (call, ..) = call(ASTNode::Expr(last_link(chain)))?;
            changes(&call.name, call.args.len() + 1).then_some(chain)
        }
        _ => call(node)
            .filter(|(call, is_method, _)| !is_method && changes(&call.name, call.args.len()))?
            .0
            .args
            .first(),
    }
}

fn root(mut expr: &Expr) -> &Expr {
    while let Expr::Dot(chain, ..) | Expr::Index(chain, ..) = expr {
        expr = &chain.lhs;
    }
    expr
}
