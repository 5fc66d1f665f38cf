//! `sim.step();` on its own does nothing, since a simulation is a value.

use std::collections::HashSet;

use rhai::{ASTNode, Expr, ScriptFuncPayload, Stmt};

use super::{Finding, call, last_link, search};
use crate::script::declare::Unused;
use crate::script::library::api;
use crate::script::unit::Unit;

pub fn find(unit: &Unit) -> Option<Finding> {
    let lint = Lint { unit, own: own_methods(unit) };
    let bodies = unit.ast.iter_fn_def().map(|def| match &def.body {
        ScriptFuncPayload::Statements(body) => (body.statements(), true),
    });
    let mut scripts = [(unit.ast.statements(), unit.ends_in_value)].into_iter().chain(bodies);
    scripts.find_map(|(statements, used)| lint.block(statements, used)).or_else(|| {
        search(unit, |node| match node {
            ASTNode::Stmt(Stmt::For(each, _)) => lint.block(each.2.body.statements(), false),
            ASTNode::Stmt(Stmt::While(flow, _) | Stmt::Do(flow, ..)) => {
                lint.block(flow.body.statements(), false)
            }
            ASTNode::Expr(Expr::Stmt(block)) => lint.block(block.statements(), true),
            _ => None,
        })
    })
}

struct Lint<'a> {
    unit: &'a Unit,
    /// A variable and a key of the map that it was made from. Calling that key may well change it.
    own: HashSet<(String, String)>,
}

impl Lint<'_> {
    /// `used` says whether anything takes the block's value.
    fn block(&self, statements: &[Stmt], used: bool) -> Option<Finding> {
        statements.iter().enumerate().find_map(|(index, statement)| {
            self.statement(statement, used && index + 1 == statements.len())
        })
    }

    fn statement(&self, statement: &Stmt, used: bool) -> Option<Finding> {
        match statement {
            Stmt::If(flow, _) | Stmt::TryCatch(flow, _) => self
                .block(flow.body.statements(), used)
                .or_else(|| self.block(flow.branch.statements(), used)),
            Stmt::Block(block) => self.block(block.statements(), used),
            Stmt::Switch(switch, _) if !used => {
                switch.1.expressions.iter().find_map(|case| self.expression(&case.rhs))
            }
            Stmt::FnCall(call, _) if !used => {
                self.dropped(ASTNode::Stmt(statement), call.args.first())
            }
            Stmt::Expr(expr) if !used => self.expression(expr),
            _ => None,
        }
    }

    fn expression(&self, expr: &Expr) -> Option<Finding> {
        match expr {
            Expr::Stmt(block) => self.block(block.statements(), false),
            Expr::Dot(chain, ..) | Expr::Index(chain, ..) => {
                let direct = std::ptr::eq(last_link(expr), &chain.rhs);
                self.dropped(ASTNode::Expr(last_link(expr)), direct.then_some(&chain.lhs))
            }
            Expr::FnCall(call, _) => self.dropped(ASTNode::Expr(expr), call.args.first()),
            _ => None,
        }
    }

    fn dropped(&self, node: ASTNode, receiver: Option<&Expr>) -> Option<Finding> {
        let (call, is_method, at) = call(node)?;
        let name = call.name.as_str();
        let variable = if let Some(Expr::Variable(variable, ..)) = receiver {
            variable.1.as_str()
        } else {
            "sim"
        };
        let authors_own = self.unit.ast.iter_fn_def().any(|def| def.name == name)
            || self.own.contains(&(variable.into(), name.into()));
        if authors_own || !call.namespace.is_empty() {
            return None;
        }
        let count = call.args.len() + usize::from(is_method);
        let arguments = if count > 1 { "…" } else { "" };
        let hint = match api()
            .named(name)
            .filter(|found| found.takes(count))
            .find_map(|found| found.unused)?
        {
            Unused::Assign => {
                format!("it makes a new value: write `{variable} = {variable}.{name}({arguments})`")
            }
            Unused::Keep => "keep it in a variable, or return it".into(),
            Unused::Show => format!("to see it, write `show({name}(…))`"),
        };
        Some((at, format!("the result of `{name}` is unused"), hint))
    }
}

fn own_methods(unit: &Unit) -> HashSet<(String, String)> {
    let mut own = HashSet::new();
    search::<()>(unit, |node| {
        if let ASTNode::Stmt(Stmt::Var(var, ..)) = node
            && let Expr::Map(map, _) = &var.1
        {
            own.extend(map.0.iter().map(|(key, _)| (var.0.name.to_string(), key.name.to_string())));
        }
        None
    });
    own
}
