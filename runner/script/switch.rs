//! Rhai's `switch` takes its default case for a value that it cannot hash, such as a traced one, and
//! offers no hook. So `switch x` is compiled as `switch () @ x`, where `@` is our own operator.
//!
//! The three tokens are written in the six letters of the keyword, so no position moves.

use rhai::{Dynamic, Engine, NativeCallContext, Position, Token};

use super::library::Traced;
use super::problem::Failure;

/// Rhai reserves `$`, so no script has one of its own.
const GUARDED: &str = "$ ()@ ";

pub fn install(engine: &mut Engine) {
    engine.register_custom_operator("@", 2).expect("`@` is free").register_fn(
        "@",
        |context: NativeCallContext, (): (), value: Dynamic| {
            if !value.is::<Traced>() {
                return Ok(value);
            }
            let hint = "write `select(x == 0, a, b)`, or `lookup([a, b, c], x)`";
            Err(Failure::new("`switch` cannot choose by a traced value")
                .hint(hint.to_owned())
                .thrown(context.call_position()))
        },
    );
}

/// The text with each `switch` guarded, if it has any.
pub fn guard(text: &str, tokens: &[(Token, Position)]) -> Option<String> {
    let mut switches = tokens.iter().filter(|(token, _)| *token == Token::Switch).peekable();
    switches.peek()?;
    let mut lines: Vec<String> = text.split('\n').map(Into::into).collect();
    for (_, at) in switches {
        let line = lines.get_mut(at.line()? - 1)?;
        let start = line
            .char_indices()
            .nth(at.position()? - 1)
            .map(|(start, _)| start)
            .filter(|&start| line[start..].starts_with("switch"))?;
        line.replace_range(start..start + GUARDED.len(), GUARDED);
    }
    Some(lines.join("\n"))
}

pub fn restore(token: Token) -> Token {
    if matches!(&token, Token::Reserved(symbol) if symbol.as_str() == "$") {
        Token::Switch
    } else {
        token
    }
}
