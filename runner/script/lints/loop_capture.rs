//! A `for` loop has one variable for all its turns, so closures kept from different turns all see
//! its last value.

use std::collections::HashMap;

use rhai::{ASTNode, Expr, FnCallExpr, Ident, Stmt};

use super::Finding;

/// By the time these return, they are done with a closure or have their own copy of its captures.
const IMMEDIATE: &[&str] = &[
    "call",
    "map",
    "par_map",
    "filter",
    "for_each",
    "reduce",
    "reduce_rev",
    "some",
    "all",
    "find",
    "find_map",
    "index_of",
    "sort",
    "sort_by",
    "order",
    "order_by",
    "dedup",
    "zip",
    "drain",
    "retain",
    "time",
    "animate",
    "len",
    "grid",
    "particles",
    "attractor_flow",
    "habitat",
    "sweep",
    "search",
    "compare_search",
    "genome",
    "objective",
    "locomotion",
    "growth_trial",
    "agent_world",
    "phase",
    "move_until",
    "wait_until",
    "race",
];
/// These keep an argument in their receiver.
const STORING: [&str; 8] =
    ["push", "append", "insert", "pad", "splice", "set", "mixin", "fill_with"];

pub fn find(node: ASTNode) -> Option<Finding> {
    let ASTNode::Stmt(Stmt::For(each, _)) = node else { return None };
    let variables = [Some(&each.0), each.1.as_ref()]
        .into_iter()
        .flatten()
        .map(|variable| (variable.name.as_str(), Holds::Itself));
    let Ident { name, pos } = Scope(variables.collect()).block(each.2.body.statements())?;
    let message = format!(
        "this closure outlives the loop's turn, and would see only the last value of `{name}`"
    );
    Some((*pos, message, format!("start the loop's body with `let {name} = {name};`")))
}

#[derive(Clone, Copy)]
enum Holds<'a> {
    /// It is the loop's variable.
    Itself,
    /// A closure that captures the loop's variable there.
    Closure(&'a Ident),
    Nothing,
}

/// The variables that live no longer than one turn.
#[derive(Clone)]
struct Scope<'a>(HashMap<&'a str, Holds<'a>>);

impl<'a> Scope<'a> {
    /// The first capture that escapes.
    fn block(mut self, statements: &'a [Stmt]) -> Option<&'a Ident> {
        statements.iter().find_map(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &'a Stmt) -> Option<&'a Ident> {
        match statement {
            Stmt::Var(var, ..) => {
                self.0.insert(
                    &var.0.name,
                    self.carried(&var.1).map_or(Holds::Nothing, Holds::Closure),
                );
                None
            }
            Stmt::Assignment(assignment) => {
                self.store(&assignment.1.lhs, self.carried(&assignment.1.rhs)?)
            }
            Stmt::If(flow, _)
            | Stmt::TryCatch(flow, _)
            | Stmt::While(flow, _)
            | Stmt::Do(flow, ..) => [&flow.body, &flow.branch]
                .into_iter()
                .find_map(|block| self.clone().block(block.statements())),
            Stmt::For(each, _) => {
                let mut inner = self.clone();
                inner.0.insert(&each.0.name, Holds::Nothing);
                inner.block(each.2.body.statements())
            }
            Stmt::Block(block) => self.clone().block(block.statements()),
            Stmt::Switch(switch, _) => {
                switch.1.expressions.iter().find_map(|case| self.expression(&case.rhs))
            }
            Stmt::FnCall(call, _) => self.stored_by(call, call.args.first()?),
            Stmt::Expr(expr) => self.expression(expr),
            _ => None,
        }
    }

    fn expression(&mut self, expr: &'a Expr) -> Option<&'a Ident> {
        match (expr, super::last_link(expr)) {
            (Expr::Stmt(block), _) => self.clone().block(block.statements()),
            (_, Expr::MethodCall(call, _)) => self.stored_by(call, expr),
            _ => None,
        }
    }

    fn stored_by(&mut self, call: &'a FnCallExpr, receiver: &'a Expr) -> Option<&'a Ident> {
        let capture = call.args.iter().find_map(|argument| self.carried(argument))?;
        if STORING.contains(&call.name.as_str()) { self.store(receiver, capture) } else { None }
    }

    /// A store into a variable of this turn only marks that variable.
    fn store(&mut self, target: &'a Expr, capture: &'a Ident) -> Option<&'a Ident> {
        match target {
            Expr::Dot(chain, ..) | Expr::Index(chain, ..) => self.store(&chain.lhs, capture),
            Expr::Variable(variable, ..) if self.0.contains_key(variable.1.as_str()) => {
                self.0.insert(&variable.1, Holds::Closure(capture));
                None
            }
            _ => Some(capture),
        }
    }

    /// A capture that the value of `expr` may hold.
    fn carried(&self, expr: &'a Expr) -> Option<&'a Ident> {
        let held = |name: &str, itself| match self.0.get(name)? {
            Holds::Itself => itself,
            Holds::Closure(capture) => Some(*capture),
            Holds::Nothing => None,
        };
        let passed_on = |call: &FnCallExpr| !IMMEDIATE.contains(&call.name.as_str());
        match expr {
            Expr::Stmt(block) => match block.statements() {
                [Stmt::Share(captures), ..] => {
                    captures.iter().find_map(|(capture, _)| held(&capture.name, Some(capture)))
                }
                statements => self.value_of(statements),
            },
            Expr::Variable(variable, ..) => held(&variable.1, None),
            Expr::Array(items, _) => items.iter().find_map(|item| self.carried(item)),
            Expr::Map(map, _) => map.0.iter().find_map(|(_, value)| self.carried(value)),
            Expr::FnCall(call, _) if passed_on(call) => {
                call.args.iter().find_map(|argument| self.carried(argument))
            }
            Expr::Dot(chain, ..) if matches!(&chain.rhs, Expr::MethodCall(call, _) if call.name == "curry") => {
                self.carried(&chain.lhs)
            }
            _ => None,
        }
    }

    fn value_of(&self, statements: &'a [Stmt]) -> Option<&'a Ident> {
        match statements.last()? {
            Stmt::Expr(expr) => self.carried(expr),
            Stmt::If(flow, _) => self
                .value_of(flow.body.statements())
                .or_else(|| self.value_of(flow.branch.statements())),
            Stmt::Block(block) => self.value_of(block.statements()),
            _ => None,
        }
    }
}
