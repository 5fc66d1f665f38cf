//! The eight numbers that a particle of swarm chemistry moves by, and Sayama's way of writing them.

use std::fmt;

use crate::random::SplitMix;
use crate::{Error, Result};

/// In the published units, and in the order of [`Recipe::GENES`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Recipe(pub [f32; 8]);

impl Recipe {
    /// Each number's name, and the most that it can be. The least is 0.
    pub const GENES: [(&str, f32); 8] = [
        ("perception", 300.0),
        ("normal_speed", 20.0),
        ("max_speed", 40.0),
        ("cohesion", 1.0),
        ("alignment", 1.0),
        ("separation", 100.0),
        ("random_steering", 0.5),
        ("pace", 1.0),
    ];

    pub fn random(random: &mut SplitMix) -> Self {
        Self(Self::GENES.map(|(_, most)| most * random.unit()))
    }

    /// Any number of `count * (a, b, c, d, e, f, g, h)`, spaced in any way.
    pub fn read_all(text: &str) -> Result<Vec<(usize, Self)>> {
        let entries = text
            .split_inclusive(')')
            .map(|entry| entry.trim_start_matches([',', ';']).trim())
            .filter(|entry| !entry.is_empty());
        let all = entries.map(Self::read).collect::<Result<Vec<_>>>()?;
        if all.iter().all(|&(count, _)| count == 0) {
            Err(Error::new("recipes", "has no particles in it"))
        } else {
            Ok(all)
        }
    }

    fn read(entry: &str) -> Result<(usize, Self)> {
        let parts = || {
            let (count, numbers) = entry.strip_suffix(')')?.split_once('(')?;
            let count =
                count.trim_end().strip_suffix(['*', '×'])?.trim_end().parse::<u32>().ok()?;
            let numbers = numbers
                .split(',')
                .map(|number| number.trim().parse().ok())
                .collect::<Option<Vec<f32>>>()?;
            Some((count as usize, Self(numbers.try_into().ok()?)))
        };
        let (count, recipe) = parts().ok_or_else(|| {
            Error::new(
                "recipes",
                format!("has {entry:?}, which is not a count, `*`, and eight numbers in brackets"),
            )
        })?;
        match recipe
            .0
            .into_iter()
            .zip(Self::GENES)
            .find(|(value, (_, most))| !(0.0..=*most).contains(value))
        {
            Some((value, (name, most))) => Err(Error::new(
                "recipes",
                format!("has {entry:?}, whose {name} must be from 0 to {most}, but is {value}"),
            )),
            None => Ok((count, recipe)),
        }
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", self.0.map(|value| value.to_string()).join(", "))
    }
}
