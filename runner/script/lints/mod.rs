//! Code that Rhai accepts but that does not do what its author meant. Each is an error.

mod changed_capture;
mod endless;
mod loop_capture;
mod unused;

use rhai::{ASTNode, Expr, FnCallExpr, Position, Stmt, Token};

use super::unit::Unit;
use crate::events::Fault;
pub use changed_capture::changed_capture;
pub use endless::endless_loop;

/// Where, what is wrong, and what to write.
type Finding = (Position, String, String);

pub fn check(unit: &Unit) -> Result<(), Fault> {
    let found = negated_power(&unit.tokens)
        .or_else(|| search(unit, forbidden))
        .or_else(|| unused::find(unit))
        .or_else(|| search(unit, loop_capture::find));
    found.map_or(Ok(()), |(at, message, hint)| Err(unit.source.fault(at, message, hint)))
}

/// Looks at the call whose name is at a position. The flag says whether it is written as a method.
pub fn call_at<T>(
    unit: &Unit,
    at: Position,
    look: impl Fn(&FnCallExpr, bool) -> Option<T>,
) -> Option<T> {
    search(unit, |node| {
        call(node)
            .filter(|found| found.2 == at)
            .and_then(|(call, is_method, _)| look(call, is_method))
    })
}

/// Where a method of this name is first given a closure that captures something.
pub fn capturing_call(unit: &Unit, name: &str) -> Option<Position> {
    let captures = |argument: &Expr| matches!(argument, Expr::Stmt(block) if matches!(block.statements(), [Stmt::Share(_), ..]));
    let named = |node: ASTNode| {
        call(node)
            .filter(|(call, ..)| call.name == name)
            .map(|(call, _, at)| (call.args.iter().any(captures), at))
    };
    search(unit, |node| named(node).filter(|found| found.0))
        .or_else(|| search(unit, named))
        .map(|found| found.1)
}

fn search<T>(unit: &Unit, mut look: impl FnMut(ASTNode) -> Option<T>) -> Option<T> {
    let mut found = None;
    unit.ast.walk(&mut |path| {
        found = path.last().and_then(|node| look(*node));
        found.is_none()
    });
    found
}

pub fn call(node: ASTNode<'_>) -> Option<(&FnCallExpr, bool, Position)> {
    match node {
        ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at)) => {
            Some((call, false, *at))
        }
        ASTNode::Expr(Expr::MethodCall(call, at)) => Some((call, true, *at)),
        _ => None,
    }
}

/// The last link of a chain such as `a.b().c()`.
fn last_link(mut expr: &Expr) -> &Expr {
    while let Expr::Dot(chain, ..) | Expr::Index(chain, ..) = expr {
        expr = &chain.rhs;
    }
    expr
}

fn forbidden(node: ASTNode) -> Option<Finding> {
    match node {
        ASTNode::Stmt(Stmt::Import(import, _)) if !matches!(import.0, Expr::StringConstant(..)) => {
            Some((
                import.0.start_position(),
                "an import's name cannot be computed".into(),
                "write it in quotes, so that the box can be run again when the import changes"
                    .into(),
            ))
        }
        _ => None,
    }
}

/// Rhai reads `-x ** 2` as `(-x) ** 2`, where mathematics and Python read `-(x ** 2)`.
fn negated_power(tokens: &[(Token, Position)]) -> Option<Finding> {
    // For each open bracket, the sign that the operand being read there started with.
    let mut signs: Vec<Option<Position>> = vec![None];
    for (token, at) in tokens {
        let sign = signs.last_mut()?;
        match token {
            Token::UnaryMinus => *sign = Some(*at),
            Token::IntegerConstant(number) if *number < 0 => *sign = Some(*at),
            Token::FloatConstant(number) if number.0.is_sign_negative() => *sign = Some(*at),
            Token::PowerOf if sign.is_some() => {
                let hint = "write `-(x ** 2)` or `(-x) ** 2`, whichever you mean";
                return Some((
                    (*sign)?,
                    "a minus sign before `**` needs brackets".into(),
                    hint.into(),
                ));
            }
            Token::LeftParen
            | Token::LeftBracket
            | Token::LeftBrace
            | Token::MapStart
            | Token::QuestionBracket => signs.push(None),
            Token::RightParen | Token::RightBracket | Token::RightBrace => drop(signs.pop()),
            Token::Identifier(_)
            | Token::Reserved(_)
            | Token::IntegerConstant(_)
            | Token::FloatConstant(_) => {}
            Token::Period | Token::Elvis | Token::DoubleColon | Token::Unit => {}
            _ => *sign = None,
        }
    }
    None
}
