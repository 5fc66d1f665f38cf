//! Reading rules: `A(x, y) : condition -> successor : weight`. All but the symbol, the arrow and the
//! successor may be left out.

use std::collections::BTreeMap;

use super::Word;
use super::formula::{Formula, Names};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq)]
pub struct Grammar {
    /// By symbol, and by how many numbers it carries.
    rules: BTreeMap<(char, usize), Vec<Rule>>,
    constants: Vec<(String, f64)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Rule {
    condition: Option<Formula>,
    weight: f64,
    /// The successor: each symbol with how many numbers it carries, and a formula for each of those.
    pub symbols: Vec<(char, u8)>,
    pub formulas: Vec<Formula>,
}

type Reading<T> = std::result::Result<T, String>;

impl Grammar {
    /// One rule to a line, or several with `;` between them. Formulas may name the constants.
    pub fn new(text: &str, constants: Vec<(String, f64)>) -> Result<Self> {
        let mut grammar = Self { rules: BTreeMap::new(), constants };
        for line in text.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty()) {
            let (key, rule) = grammar.rule(&plain(line)).map_err(|problem| {
                Error::new("rules", format!("has {line:?}, in which {problem}"))
            })?;
            grammar.rules.entry(key).or_default().push(rule);
        }
        Ok(grammar)
    }

    pub(super) fn axiom(&self, text: &str) -> Result<Word> {
        let rule = self
            .successor(&plain(text), &[])
            .map_err(|problem| Error::new("axiom", format!("cannot be read: {problem}")))?;
        let mut word = Word::default();
        rule.append(&[], &mut word);
        word.numbers
            .iter()
            .try_for_each(|&number| Error::unless_within("axiom", number, f64::MIN, f64::MAX))
            .map(|()| word)
    }

    /// The rule that rewrites a symbol, if any does. `draw` is from 0 up to 1.
    pub(super) fn choose(
        &self,
        symbol: char,
        numbers: &[f64],
        draw: impl FnOnce() -> f32,
    ) -> Option<&Rule> {
        let fits = |rule: &&Rule| {
            rule.condition.as_ref().is_none_or(|condition| condition.value(numbers) != 0.0)
        };
        let mut fitting = match &self.rules.get(&(symbol, numbers.len()))?[..] {
            [only] => return Some(only).filter(fits),
            several => several.iter().filter(fits),
        };
        let mut left = f64::from(draw()) * fitting.clone().map(|rule| rule.weight).sum::<f64>();
        fitting.find(|rule| {
            left -= rule.weight;
            left < 0.0
        })
    }

    /// For each generation from the next on: the fewest symbols and numbers that a word can have become.
    pub(super) fn least_sizes(&self, word: &Word) -> impl Iterator<Item = f64> {
        let mut counts = BTreeMap::new();
        word.symbols.iter().for_each(|&symbol| *counts.entry(symbol).or_insert(0.0) += 1.0);
        let mut sizes = BTreeMap::<(char, usize), f64>::new();
        let size = |sizes: &BTreeMap<_, f64>, (symbol, numbers): (char, u8)| {
            sizes.get(&(symbol, numbers.into())).copied().unwrap_or(1.0 + f64::from(numbers))
        };
        std::iter::repeat_with(move || {
            let least = |(&key @ (symbol, numbers), rules): (&(char, usize), &Vec<Rule>)| {
                let may_stay = rules.iter().all(|rule| rule.condition.is_some());
                let stayed = may_stay.then(|| size(&sizes, (symbol, numbers as u8)));
                let each = rules
                    .iter()
                    .map(|rule| rule.symbols.iter().map(|&part| size(&sizes, part)).sum());
                (key, each.chain(stayed).fold(f64::INFINITY, f64::min))
            };
            sizes = self.rules.iter().map(least).collect();
            counts.iter().map(|(&symbol, count)| count * size(&sizes, symbol)).sum()
        })
    }

    fn rule(&self, text: &str) -> Reading<((char, usize), Rule)> {
        let (left, right) = text.split_once("->").ok_or("there is no `->`")?;
        let ((head, condition), (successor, weight)) = (at_colon(left), at_colon(right));
        let [(symbol, given)] = &modules(head)?[..] else {
            return Err("there must be one symbol before the arrow".into());
        };
        if let Some(name) = given.iter().find(|name| {
            !name.starts_with(char::is_alphabetic)
                || !name.chars().all(|c| c.is_alphanumeric() || c == '_')
        }) {
            return Err(format!("`{name}` is not a name"));
        }
        let read = |text: Option<&str>, given| {
            text.map(|text| Formula::read(text, Names { given, constants: &self.constants }))
                .transpose()
        };
        let weight = read(weight, &[])?.map_or(1.0, |weight| weight.value(&[]));
        if !(weight > 0.0 && weight < 1e100) {
            return Err(format!("the weight must be above 0, but is {weight}"));
        }
        let condition = read(condition.filter(|condition| *condition != "*"), given)?;
        Ok((
            (*symbol, given.len()),
            Rule { condition, weight, ..self.successor(successor, given)? },
        ))
    }

    fn successor(&self, text: &str, given: &[&str]) -> Reading<Rule> {
        let (modules, names) = (modules(text)?, Names { given, constants: &self.constants });
        let depth = modules.iter().try_fold(0usize, |depth, &(symbol, _)| {
            (depth + usize::from(symbol == '[')).checked_sub(usize::from(symbol == ']'))
        });
        if depth != Some(0) {
            return Err("`[` and `]` do not pair up".into());
        }
        let counted = |(symbol, arguments): &(char, Vec<&str>)| {
            Ok((
                *symbol,
                u8::try_from(arguments.len()).map_err(|_| "a symbol has over 255 numbers")?,
            ))
        };
        let formulas = modules
            .iter()
            .flat_map(|(_, arguments)| arguments)
            .map(|argument| Formula::read(argument, names));
        Ok(Rule {
            condition: None,
            weight: 1.0,
            symbols: modules.iter().map(counted).collect::<Reading<_>>()?,
            formulas: formulas.collect::<Reading<_>>()?,
        })
    }
}

impl Rule {
    pub fn append(&self, given: &[f64], word: &mut Word) {
        word.symbols.extend_from_slice(&self.symbols);
        word.numbers.extend(self.formulas.iter().map(|formula| formula.value(given)));
    }
}

/// With no spaces, and the arrows and minus signs of print as they are typed.
fn plain(text: &str) -> String {
    text.split_whitespace().collect::<String>().replace('→', "->").replace(['−', '–'], "-")
}

fn at_colon(text: &str) -> (&str, Option<&str>) {
    text.split_once(':').map_or((text, None), |(before, after)| (before, Some(after)))
}

/// Each symbol, and what is between the commas of any brackets after it.
fn modules(mut text: &str) -> Reading<Vec<(char, Vec<&str>)>> {
    let mut found = Vec::new();
    while let Some(symbol) = text.chars().next() {
        if "(),".contains(symbol) {
            return Err(format!("a `{symbol}` is out of place"));
        }
        text = &text[symbol.len_utf8()..];
        let mut arguments = Vec::new();
        if let Some(inside) = text.strip_prefix('(') {
            let mut depth = 1;
            let closes = |symbol| {
                depth += i32::from(symbol == '(') - i32::from(symbol == ')');
                depth == 0
            };
            let (list, rest) = inside.split_once(closes).ok_or("a `(` is not closed")?;
            (arguments, text) = (list.split(',').collect(), rest);
        }
        found.push((symbol, arguments));
    }
    Ok(found)
}
