//! Rules that count live neighbours: Life-like, Generations and Larger than Life (Evans, 1996).

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use fearless_simd::{prelude::*, u8x32};
use serde::{Deserialize, Serialize};

use super::{Neighbourhood, Shape};
use crate::{Error, Result};

const MAX_RADIUS: usize = 500;
const NAMED: [(&str, &str); 9] = [
    ("life", "B3/S23"),
    ("highlife", "B36/S23"),
    ("day&night", "B3678/S34678"),
    ("dayandnight", "B3678/S34678"),
    ("seeds", "B2/S"),
    ("diamoeba", "B35678/S5678"),
    ("brian'sbrain", "/2/3"),
    ("starwars", "345/2/4"),
    ("bosco", "R5,C2,S33-57,B34-45"),
];

/// State 0 is dead and 1 is alive. A live cell that does not survive goes through any further states,
/// one a generation, and then dies. Only live cells count as neighbours.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct LifeRule {
    neighbourhood: Neighbourhood,
    states: usize,
    /// By count: whether a dead cell is born, and whether a live one survives.
    table: Arc<[[bool; 2]]>,
    /// The same for a dead cell and a live one, a bit for each count up to 127 that takes in the cell itself.
    bits: [u128; 2],
}

impl LifeRule {
    /// B3/S23.
    pub fn conway() -> Self {
        static CONWAY: LazyLock<LifeRule> = LazyLock::new(|| "B3/S23".parse().expect("it is one"));
        CONWAY.clone()
    }

    /// `lives` is given whether a cell is alive, and its count.
    pub fn new(
        neighbourhood: Neighbourhood,
        states: usize,
        lives: impl Fn(bool, usize) -> bool,
    ) -> Result<Self> {
        let refuse = |problem: String| Err(Error::new("rule", problem));
        if !(1..=MAX_RADIUS).contains(&neighbourhood.radius) {
            return refuse(format!(
                "must have a radius from 1 to {MAX_RADIUS}, not {}",
                neighbourhood.radius
            ));
        }
        if !(2..=256).contains(&states) {
            return refuse(format!("must have from 2 to 256 states, not {states}"));
        }
        let table =
            (0..=neighbourhood.cells()).map(|count| [false, true].map(|alive| lives(alive, count)));
        let table: Arc<[_]> = table.collect();
        let bits = [0, 1].map(|own| {
            (own..128).zip(&*table).map(|(at, lives)| u128::from(lives[own]) << at).sum()
        });
        Ok(Self { neighbourhood, states, table, bits })
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    pub fn states(&self) -> usize {
        self.states
    }

    /// Whether a cell that is dead, or alive, is alive in the next generation.
    #[inline(always)]
    pub fn lives(&self, alive: bool, neighbours: usize) -> bool {
        self.table[neighbours][usize::from(alive)]
    }

    /// Fills `next` from the same rows with a margin of the radius all round, `stride` apart.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(&self, simd: S, padded: &[u8], stride: usize, next: &mut [u8]) {
        let radius = self.neighbourhood.radius;
        let (width, own) = (stride - 2 * radius, &padded[radius * stride + radius..]);
        if self.table.len() < 128 {
            self.look_up(simd, padded, stride, next);
        } else {
            self.neighbourhood.count_alive(
                padded,
                stride,
                #[inline(always)]
                |y, counts| {
                    for ((next, &state), &count) in
                        next[y * width..].iter_mut().zip(&own[y * stride..]).zip(counts)
                    {
                        *next =
                            self.lives(state == 1, count as usize - usize::from(state == 1)).into();
                    }
                },
            );
        }
        let states = self.states;
        for (next, own) in
            next.chunks_exact_mut(width).zip(own.chunks(stride)).filter(|_| states > 2)
        {
            for (next, &state) in next.iter_mut().zip(own) {
                *next = aged(state, (state <= 1) & (*next == 1), states);
            }
        }
    }

    /// Whether each cell lives, where a count fits in seven bits. The table is then one shuffle of bytes.
    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, padded: &[u8], stride: usize, next: &mut [u8]) {
        let radius = self.neighbourhood.radius;
        let (alive, mut counts) = self.neighbourhood.count_few(simd, padded, stride);
        let [born, survives, masks] =
            [self.bits[0], self.bits[1], 0x8040_2010_0804_0201].map(|bits| [bits.to_le_bytes(); 2]);
        let (born, survives) = (
            u8x32::from_slice(simd, born.as_flattened()),
            u8x32::from_slice(simd, survives.as_flattened()),
        );
        let masks = u8x32::from_slice(simd, masks.as_flattened());
        let (zero, one) = (u8x32::splat(simd, 0), u8x32::splat(simd, 1));
        for (counts, own) in
            counts.chunks_exact_mut(32).zip(alive[radius * stride + radius..].chunks_exact(32))
        {
            let count = u8x32::from_slice(simd, counts);
            let byte = u8x32::from_slice(simd, own).simd_eq(zero).select(
                born.swizzle_dyn_within_blocks(count >> 3),
                survives.swizzle_dyn_within_blocks(count >> 3),
            );
            (byte & masks.swizzle_dyn_within_blocks(count & 7)).min(one).store_slice(counts);
        }
        for (next, row) in next.chunks_exact_mut(stride - 2 * radius).zip(counts.chunks(stride)) {
            next.copy_from_slice(&row[..next.len()]);
        }
    }

    /// Whether a cell is one bit, with eight neighbours.
    pub(super) fn is_life_like(&self) -> bool {
        self.neighbourhood == Neighbourhood::MOORE && self.states == 2
    }

    fn counts(&self, alive: bool) -> impl Iterator<Item = usize> {
        (0..self.table.len()).filter(move |&count| self.lives(alive, count))
    }
}

impl From<LifeRule> for String {
    fn from(rule: LifeRule) -> Self {
        rule.to_string()
    }
}

impl TryFrom<String> for LifeRule {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

/// Reads, in any case:
/// - `B3/S23`, `S23/B3`, `B3S23`, `B234`, and `23/3` as survival/birth. `V` or `H` may end them.
/// - Generations, as `345/2/4` or `B2/S345/C4`.
/// - Larger than Life, as `R5,C2,S33-57,B34-45`, `R5,C0,M1,S34..58,B34..45,NM` or `5,34,45,34,58`.
/// - A few names, such as `HighLife`.
impl FromStr for LifeRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let plain = NAMED
            .iter()
            .find(|(name, _)| *name == plain)
            .map_or(plain, |(_, rule)| rule.to_ascii_lowercase());
        let written = if plain.contains(',') { ranged(&plain) } else { digits(&plain) };
        let Some(Written { neighbourhood, states, counts }) = written else {
            return Err(Error::new("rule", refusal(text, &plain)));
        };
        let has = |alive: bool, count| {
            counts[usize::from(alive)].iter().any(|&[low, high]| (low..=high).contains(&count))
        };
        let rule = Self::new(neighbourhood, states, has)?;
        match counts
            .iter()
            .flatten()
            .map(|range| range[1])
            .max()
            .filter(|&most| most > neighbourhood.cells())
        {
            Some(most) => Err(Error::new(
                "rule",
                format!(
                    "{text:?} counts {most} neighbours, but a cell has {}",
                    neighbourhood.cells()
                ),
            )),
            None => Ok(rule),
        }
    }
}

/// In a form that Golly reads.
impl fmt::Display for LifeRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Neighbourhood { radius, shape } = self.neighbourhood;
        let suffix = match (radius, shape) {
            (1, Shape::Square) => "",
            (1, Shape::Diamond) => "V",
            (1, Shape::Hexagon) => "H",
            _ => {
                let [birth, survival] = [false, true].map(|alive| write_ranges(self.counts(alive)));
                write!(f, "R{radius},C{},S{survival},B{birth}", self.states)?;
                return if shape == Shape::Square {
                    Ok(())
                } else {
                    write!(f, ",N{}", shape.letter())
                };
            }
        };
        let [birth, survival] = [false, true]
            .map(|alive| self.counts(alive).map(|count| count.to_string()).collect::<String>());
        match self.states {
            2 => write!(f, "B{birth}/S{survival}{suffix}"),
            states => write!(f, "{survival}/{birth}/{states}{suffix}"),
        }
    }
}

/// The next state of a cell that `lives`, or does not.
#[inline(always)]
pub(super) fn aged(state: u8, lives: bool, states: usize) -> u8 {
    let is_dead = (state == 0) | (state.wrapping_add(1) == states as u8);
    // Masks, since branches here are not always vectorised.
    let unless = |holds: bool| u8::from(holds).wrapping_sub(1);
    state.wrapping_add(1) & unless(is_dead | lives) | u8::from(lives)
}

struct Written {
    neighbourhood: Neighbourhood,
    states: usize,
    /// The inclusive ranges for birth, and those for survival.
    counts: [Vec<[usize; 2]>; 2],
}

fn digits(rule: &str) -> Option<Written> {
    let suffixes = [("v", Shape::Diamond), ("h", Shape::Hexagon), ("", Shape::Square)];
    let (rule, shape) = suffixes
        .into_iter()
        .find_map(|(suffix, shape)| Some((rule.strip_suffix(suffix)?, shape)))?;
    let (rule, states) = match rule.split('/').collect::<Vec<_>>()[..] {
        [first, second, states] => (
            &rule[..=first.len() + second.len()],
            states.trim_start_matches(['c', 'g']).parse().ok()?,
        ),
        _ => (rule, 2),
    };
    fn split(rule: &str, letter: char) -> [&str; 2] {
        let (first, second) = rule.split_once(letter).unwrap_or((rule, ""));
        [first.strip_suffix('/').unwrap_or(first), second]
    }
    let [birth, survival] = match (rule.strip_prefix('b'), rule.strip_prefix('s')) {
        (Some(rest), _) => split(rest, 's'),
        (_, Some(rest)) => Some(split(rest, 'b')).map(|[survival, birth]| [birth, survival])?,
        _ => rule.split_once('/').map(|(survival, birth)| [birth, survival])?,
    }
    .map(|digits| {
        digits.chars().map(|digit| Some([digit.to_digit(10)? as usize; 2])).collect::<Option<_>>()
    });
    Some(Written {
        neighbourhood: Neighbourhood { radius: 1, shape },
        states,
        counts: [birth?, survival?],
    })
}

fn ranged(rule: &str) -> Option<Written> {
    let numbers =
        rule.split(',').map(|part| part.parse::<usize>().ok()).collect::<Option<Vec<_>>>();
    if let Some(&[radius, born, most_born, kept, most_kept]) = numbers.as_deref() {
        return ranged(&format!("r{radius},m1,s{kept}..{most_kept},b{born}..{most_born}"));
    }
    let mut written =
        Written { neighbourhood: Neighbourhood::MOORE, states: 2, counts: Default::default() };
    let (mut seen, mut counts_itself) = (String::new(), false);
    for part in rule.split(',') {
        // A part with no letter goes on with the list before it.
        let value = part
            .strip_prefix(|letter: char| letter.is_ascii_alphabetic() && !seen.contains(letter));
        seen.extend(value.and(part.chars().next()));
        match (seen.chars().last()?, value) {
            ('r', Some(radius)) => written.neighbourhood.radius = radius.parse().ok()?,
            ('c', Some(states)) => written.states = states.parse::<usize>().ok()?.max(2),
            ('m', Some(middle @ ("0" | "1"))) => counts_itself = middle == "1",
            ('n', Some(letter)) => written.neighbourhood.shape = Shape::from_letter(letter)?,
            ('b' | 's', Some("")) => {}
            (list @ ('b' | 's'), _) => {
                written.counts[usize::from(list == 's')].push(range(value.unwrap_or(part))?)
            }
            _ => return None,
        }
    }
    if counts_itself {
        let [birth, survival] = &mut written.counts;
        survival.retain(|&[_, high]| high > 0);
        survival.as_flattened_mut().iter_mut().for_each(|count| *count = count.saturating_sub(1));
        // A dead cell adds nothing to its own count, so it never has the greatest.
        let most = Neighbourhood {
            radius: written.neighbourhood.radius.min(MAX_RADIUS),
            ..written.neighbourhood
        }
        .cells();
        birth.retain(|&[low, _]| low != most + 1);
        birth.iter_mut().filter(|[_, high]| *high == most + 1).for_each(|range| range[1] = most);
    }
    (seen.starts_with('r') && seen.contains('b') && seen.contains('s')).then_some(written)
}

/// `7`, `7-12` or `7..12`.
pub(super) fn range(text: &str) -> Option<[usize; 2]> {
    let (low, high) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    Some([low.parse().ok()?, high.parse().ok()?]).filter(|[low, high]| low <= high)
}

/// Rising counts, as in `0,7-12,27`.
pub(super) fn write_ranges(counts: impl Iterator<Item = usize>) -> String {
    let counts: Vec<_> = counts.collect();
    let write = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    counts.chunk_by(|a, b| a + 1 == *b).map(write).collect::<Vec<_>>().join(",")
}

fn refusal(text: &str, plain: &str) -> String {
    let has_letters =
        |pair: &[u8]| pair[0].is_ascii_digit() && b"-cekainyqjrtwz".contains(&pair[1]);
    let family = match plain {
        _ if plain.contains(':') => "has a bounded grid in it; give `size` and `edges` instead",
        _ if plain.strip_prefix('w').is_some_and(|number| number.parse::<u8>().is_ok()) => {
            "is one of Wolfram's one-dimensional rules, which are for `elementary`"
        }
        _ if plain.contains('/') && plain.as_bytes().windows(2).any(has_letters) => {
            "is non-totalistic, which is not supported"
        }
        _ => "is not supported; rules look like \"B3/S23\", \"345/2/4\" or \"R5,C2,S33-57,B34-45\"",
    };
    format!("{text:?} {family}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_rule_are_equal_and_are_written_as_the_first() {
        let families: [&[&str]; 8] = [
            &[
                "B3/S23",
                "b3/s23",
                "23/3",
                "s23/b3",
                "B3S23",
                "Life",
                " B3 / S32 ",
                "23/3/2",
                "1,3,3,3,4",
                "R1,C0,S2-3,B3",
            ],
            &["B234/S", "B234", "/234"],
            &["B1/SV", "R1,C0,M1,S0..0,B1..1,NN"],
            &["B1/S0V", "R1,C0,M1,S1..1,B1..1,NN", "R1,C2,S0,B1,NN"],
            &["345/2/4", "B2/S345/C4", "B2/S345/4", "Star Wars"],
            &["R5,C2,S33-57,B34-45", "R5,C0,M1,S34..58,B34..45,NM", "5,34,45,34,58", "Bosco"],
            &["R4,C2,S40-80,B41-80", "R4,C0,M1,S41..81,B41..81,NM"],
            &["R2,C9,S1-2,12,B,NC", "r2,c9,s12,2,1,b,nc"],
        ];
        for spellings in families {
            for text in spellings {
                assert_eq!(text.parse::<LifeRule>().unwrap().to_string(), spellings[0], "{text}");
                assert_eq!(text.parse::<LifeRule>(), spellings[0].parse());
            }
        }
    }

    #[test]
    fn other_families_are_refused_by_name() {
        for text in [
            "",
            "B9/S23",
            "B37/S2-i34q",
            "B5/S2V",
            "B3/S23:T10,10",
            "B3/23",
            "LifeHistory",
            "W22",
            "R2,C2,S25,B3",
            "R2,S3,S4,B1",
            "R2,C2,S5-3,B3",
            "R2,C2,S3,B3,NX",
        ] {
            assert!(text.parse::<LifeRule>().unwrap_err().to_string().contains(text), "{text}");
        }
        for text in ["R501,C2,S1,B1", "R99999999999,C2,M1,S1,B1", "1/1/257"] {
            assert!(
                text.parse::<LifeRule>().unwrap_err().problem.starts_with("must have"),
                "{text}"
            );
        }
    }
}
