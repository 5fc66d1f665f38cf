//! L-systems (Lindenmayer, 1968): in each generation, every symbol of a word is rewritten at once.
//!
//! A symbol may carry numbers, and a rule may test them. Where several rules fit, one is drawn by
//! weight. A turtle then reads the word as a drawing.

mod formula;
mod grammar;
mod turtle;

use std::fmt;
use std::sync::Arc;

use crate::draw::Picture;
use crate::geometry::Lines;
use crate::random::SplitMix;
use crate::{Error, Result, Simulation, memory};
pub use grammar::Grammar;
pub use turtle::Turtle;

/// An axiom, rules, an angle in degrees, and the symbols that draw.
pub type Preset = (&'static str, &'static str, f64, &'static str);

pub const PRESETS: [(&str, Preset); 9] = [
    ("algae", ("A", "A -> AB; B -> A", 90.0, "AB")),
    ("koch", ("F--F--F", "F -> F+F--F+F", 60.0, "F")),
    ("arrowhead", ("A", "A -> B-A-B; B -> A+B+A", 60.0, "AB")),
    ("dragon", ("F", "F -> F+G; G -> F-G", 90.0, "FG")),
    ("hilbert", ("A", "A -> +BF-AFA-FB+; B -> -AF+BFB+FA-", 90.0, "F")),
    ("tree", ("F", "F -> F[+F]F[-F]F", 25.0, "F")),
    ("bush", ("X", "X -> F[+X][-X]FX; F -> FF", 25.0, "F")),
    ("plant", ("X", "X -> F[+X][-X]FX; X -> F[+X]FX; X -> F[-X]FX; F -> FF", 24.0, "F")),
    ("crown", ("A(1)", "A(l) -> F(l)![&A(0.7*l)]/(120)[&A(0.65*l)]/(130)[&A(0.75*l)]", 32.0, "F")),
];

#[derive(Clone)]
pub struct LSystem {
    grammar: Arc<Grammar>,
    pub turtle: Turtle,
    seed: u64,
    word: Arc<Word>,
    steps: u64,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Word {
    /// Each symbol, and how many numbers it carries.
    symbols: Vec<(char, u8)>,
    numbers: Vec<f64>,
}

impl LSystem {
    pub fn new(axiom: &str, grammar: Grammar, turtle: Turtle, seed: u64) -> Result<Self> {
        Ok(Self {
            word: Arc::new(grammar.axiom(axiom)?),
            grammar: Arc::new(grammar),
            turtle,
            seed,
            steps: 0,
        })
    }

    /// The same word and age, to be rewritten in another way.
    pub fn with_rules(&self, grammar: Option<Grammar>, seed: Option<u64>) -> Self {
        Self {
            grammar: grammar.map_or_else(|| self.grammar.clone(), Arc::new),
            seed: seed.unwrap_or(self.seed),
            ..self.clone()
        }
    }

    pub fn word(&self) -> &Word {
        &self.word
    }

    pub fn lines(&self) -> Result<Lines> {
        self.turtle.walk(&self.word)
    }

    fn rewritten(&self, word: &Word, generation: u64) -> Result<Word> {
        let stream = SplitMix::bits_at(self.seed, generation);
        let rules = || {
            (0..).zip(word.iter()).map(|(index, (symbol, numbers))| {
                (
                    symbol,
                    numbers,
                    self.grammar.choose(symbol, numbers, || SplitMix::unit_at(stream, index)),
                )
            })
        };
        let (symbols, numbers) = rules().fold((0, 0), |(symbols, numbers), (_, own, rule)| {
            rule.map_or((symbols + 1, numbers + own.len()), |rule| {
                (symbols + rule.symbols.len(), numbers + rule.formulas.len())
            })
        });
        Word::ensure((symbols + numbers) as f64)?;
        let mut next =
            Word { symbols: Vec::with_capacity(symbols), numbers: Vec::with_capacity(numbers) };
        for (symbol, own, rule) in rules() {
            match rule {
                Some(rule) => rule.append(own, &mut next),
                None => {
                    next.symbols.push((symbol, own.len() as u8));
                    next.numbers.extend(own);
                }
            }
        }
        match next.numbers.iter().find(|number| !number.is_finite()) {
            Some(number) => {
                Err(Error::new("rules", format!("give {number} in generation {}", generation + 1)))
            }
            None => Ok(next),
        }
    }
}

impl Simulation for LSystem {
    fn foresee(&self, count: u64) -> Result<()> {
        // A word that grows by a factor passes any limit well within this.
        let generations = if count > 1 { count.min(200) as usize } else { return Ok(()) };
        self.grammar.least_sizes(&self.word).take(generations).try_for_each(Word::ensure)
    }

    fn step(&self, count: u64) -> Result<Self> {
        self.foresee(count)?;
        let steps = self.steps + count;
        let word = (self.steps..steps).try_fold(self.word.clone(), |word, generation| {
            self.rewritten(&word, generation).map(Arc::new)
        })?;
        Ok(Self { word, steps, ..self.clone() })
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok((&self.grammar, &self.turtle, &self.word)
            == (&other.grammar, &other.turtle, &other.word))
    }

    fn picture(&self) -> Result<Picture> {
        self.lines()?.picture()
    }
}

impl Word {
    /// A step holds two words, and each symbol or number takes eight bytes.
    fn ensure(parts: f64) -> Result<()> {
        let made = format_args!("makes a word of at least {parts} symbols and numbers, which");
        memory::ensure("count", &made, 2.0 * 8.0 * parts)
    }

    /// Each symbol, and its numbers.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (char, &[f64])> {
        let mut rest = &self.numbers[..];
        self.symbols.iter().map(move |&(symbol, count)| {
            (symbol, rest.split_off(..usize::from(count)).unwrap_or_default())
        })
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|(symbol, numbers)| match numbers {
            [] => write!(f, "{symbol}"),
            _ => write!(
                f,
                "{symbol}({})",
                numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",")
            ),
        })
    }
}
