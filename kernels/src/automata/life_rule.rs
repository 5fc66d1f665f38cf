//! Life-like rules: which neighbour counts give birth, and which let a cell survive.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// Bit `n` of each set stands for `n` live neighbours, from 0 to 8.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct LifeRule {
    birth: u16,
    survival: u16,
}

impl LifeRule {
    /// B3/S23.
    pub const CONWAY: Self = Self { birth: 0b1000, survival: 0b1100 };

    /// Whether a cell is alive in the next generation.
    pub fn next(self, alive: bool, neighbours: usize) -> bool {
        ((if alive { self.survival } else { self.birth }) >> neighbours) & 1 == 1
    }
}

/// Reads `B3/S23`, `S23/B3`, `B3S23`, `B234` and `Life` in any case, and `23/3` as survival/birth.
impl FromStr for LifeRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let rule: String = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        if rule == "life" {
            return Ok(Self::CONWAY);
        }
        let halves = match (rule.strip_prefix('b'), rule.strip_prefix('s')) {
            (Some(rest), _) => Some(split(rest, 's')),
            (_, Some(rest)) => Some(split(rest, 'b')).map(|(survival, birth)| (birth, survival)),
            _ => rule.split_once('/').map(|(survival, birth)| (birth, survival)),
        };
        halves
            .and_then(|(birth, survival)| {
                Some(Self { birth: counts(birth)?, survival: counts(survival)? })
            })
            .ok_or_else(|| {
                let form = "birth and survival counts from 0 to 8, such as \"B3/S23\"";
                Error::new("rule", format!("must give {form}, but is {text:?}"))
            })
    }
}

impl fmt::Display for LifeRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive| {
            (0..=8).filter(|&n| self.next(alive, n)).map(|n| n.to_string()).collect::<String>()
        };
        write!(f, "B{}/S{}", digits(false), digits(true))
    }
}

fn split(rule: &str, letter: char) -> (&str, &str) {
    let (first, second) = rule.split_once(letter).unwrap_or((rule, ""));
    (first.strip_suffix('/').unwrap_or(first), second)
}

fn counts(digits: &str) -> Option<u16> {
    digits.chars().try_fold(0, |set, digit| Some(set | (1 << digit.to_digit(9)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_life_is_life() {
        for text in ["B3/S23", "b3/s23", "23/3", "s23/b3", "B3S23", "Life", " B3 / S32 "] {
            assert_eq!(text.parse(), Ok(LifeRule::CONWAY), "{text}");
        }
        assert_eq!("B234".parse::<LifeRule>().unwrap().to_string(), "B234/S");
    }

    #[test]
    fn other_families_are_refused_by_name() {
        for text in ["", "B9/S23", "B37/S2-i34q", "345/2/4", "B2/S34H", "B3/S23:T10,10", "B3/23"] {
            assert!(text.parse::<LifeRule>().unwrap_err().to_string().contains(text), "{text}");
        }
    }
}
