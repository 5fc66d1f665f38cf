//! A compiled script: a box, or a file that a box imports.

use std::cell::RefCell;
use std::sync::Arc;

use rhai::{AST, Engine, Position, Token};

use super::{explain, host, lints, switch};
use crate::events::{Fault, Origin, Place};

pub struct Unit {
    pub source: Source,
    pub ast: AST,
    pub tokens: Vec<(Token, Position)>,
    /// Whether the last statement has no semicolon, so that its value is shown.
    pub ends_in_value: bool,
}

pub struct Source {
    pub origin: Origin,
    pub text: Arc<str>,
}

thread_local! {
    static TOKENS: RefCell<Vec<(Token, Position)>> = const { RefCell::new(Vec::new()) };
}

/// The tree has no brackets or semicolons, and only the parser can tokenise a template string.
pub fn record_tokens(engine: &mut Engine) {
    #[allow(deprecated, reason = "Rhai marks the callback as volatile, and its version is pinned")]
    engine.on_parse_token(|token, at, _| {
        if !matches!(token, Token::EOF | Token::Comment(_)) {
            TOKENS.with_borrow_mut(|tokens| tokens.push((token.clone(), at)));
        }
        switch::restore(token)
    });
    switch::install(engine);
}

impl Unit {
    pub fn compile(engine: &Engine, origin: Origin, text: Arc<str>) -> Result<Arc<Self>, Fault> {
        let source = Source { origin, text };
        let compile = |text: &str| {
            TOKENS.take();
            let (compiled, tokens) = (engine.compile(text), TOKENS.take());
            compiled.map(|ast| (ast, tokens)).map_err(|error| explain::syntax(&source, &error))
        };
        let (mut ast, tokens) = compile(&source.text)?;
        if let Some(guarded) = switch::guard(&source.text, &tokens) {
            (ast, _) = compile(&guarded)?;
        }
        ast.set_source(id(&source.origin));
        let last =
            tokens.iter().rev().map(|(token, _)| token).find(|token| **token != Token::RightBrace);
        let ends_in_value = last != Some(&Token::SemiColon);
        let unit = Arc::new(Self { source, ast, tokens, ends_in_value });
        lints::check(&unit)?;
        // Only a parallel call has no host, and it compiles nothing.
        let _ = host::with(|host| host.loaded.units.push(unit.clone()));
        Ok(unit)
    }

    /// The keys of the map literals inside the first brackets after a position, or everywhere. They
    /// are read from the tokens, since the parser turns a map of constants into a plain value.
    pub fn keys(&self, after: Option<Position>) -> impl Iterator<Item = (&str, Position)> {
        let mut depth = 0;
        let pairs = self
            .tokens
            .windows(2)
            .skip_while(move |pair| after.is_some_and(|after| pair[0].1 != after));
        let inside = pairs.take_while(move |pair| {
            depth += i32::from(pair[1].0 == Token::LeftParen)
                - i32::from(pair[1].0 == Token::RightParen);
            depth > 0 || after.is_none()
        });
        inside.filter_map(|pair| match pair {
            [(Token::Identifier(key), at), (Token::Colon, _)] => Some((key.as_str(), *at)),
            _ => None,
        })
    }

    /// The unit of this run that holds a function, or else that has the `id`.
    pub fn find(function: &str, id: Option<&str>) -> Option<Arc<Self>> {
        // A closure's name is a hash of its code. The source that Rhai reports is its caller's.
        let defines = |unit: &&Arc<Self>| {
            function.starts_with("anon$") && unit.ast.iter_fn_def().any(|def| def.name == function)
        };
        host::loaded(|loaded| {
            let units = || loaded.units.iter();
            units().find(defines).or_else(|| units().find(|unit| unit.ast.source() == id)).cloned()
        })?
    }
}

impl Source {
    pub fn place(&self, at: Position) -> Place {
        let line = at.line().unwrap_or(1);
        let excerpt = self.text.lines().nth(line - 1).unwrap_or_default().into();
        Place { origin: self.origin.clone(), line, column: at.position().unwrap_or(1), excerpt }
    }

    pub fn fault(
        &self,
        at: Position,
        message: impl Into<String>,
        hint: impl Into<Option<String>>,
    ) -> Fault {
        Fault { message: message.into(), hint: hint.into(), at: self.place(at) }
    }
}

fn id(origin: &Origin) -> String {
    match origin {
        Origin::Own => "this box".into(),
        Origin::Box(name) => format!("box {name}"),
        Origin::File(path) => format!("file {path}"),
    }
}
