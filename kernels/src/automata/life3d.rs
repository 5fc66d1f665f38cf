//! Life-like and Generations rules in three dimensions (after Bays, 1987), with 26 neighbours or 6.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use rayon::prelude::*;

use super::life_rule::{range, write_ranges};
use super::{Edges, States};
use crate::draw::{ColorMap, Picture};
use crate::fields::{Field, Scale};
use crate::geometry::Volume;
use crate::random::SplitMix;
use crate::{Error, Result, Simulation, Size, memory};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Life3dRule {
    /// For birth and for survival, a bit for each count.
    counts: [u32; 2],
    states: usize,
    /// Only the six cells that share a face are neighbours.
    faces_only: bool,
}

#[derive(Clone)]
pub struct Life3d {
    rule: Life3dRule,
    sides: [usize; 3],
    edges: Edges,
    /// Slice by slice, and in each row by row.
    cells: Arc<Vec<u8>>,
    steps: u64,
}

impl Life3d {
    /// A soup in a ball, whose diameter is `ball` times the shortest side. Cell `i` of it is alive if
    /// draw `i` is under `density`.
    pub fn soup(
        rule: Life3dRule,
        sides: [usize; 3],
        edges: Edges,
        [density, ball]: [f64; 2],
        seed: u64,
    ) -> Result<Self> {
        Error::unless_within("density", density, 0.0, 1.0)?;
        Error::unless_within("ball", ball, 0.0, f64::INFINITY)?;
        memory::ensure(
            "size",
            &format_args!("{sides:?}"),
            4.0 * sides.iter().map(|&side| side as f64).product::<f64>(),
        )?;
        let [width, height, depth] = sides;
        let radius = ball * width.min(height).min(depth) as f64 / 2.0;
        let alive = |index: usize| {
            let at = [index % width, index / width % height, index / (width * height)];
            let squared: f64 = at
                .iter()
                .zip(sides)
                .map(|(&at, side)| at as f64 + 0.5 - side as f64 / 2.0)
                .map(|way| way * way)
                .sum();
            u8::from(
                squared <= radius * radius
                    && f64::from(SplitMix::unit_at(seed, index as u64)) < density,
            )
        };
        let cells =
            (0..width * height * depth).into_par_iter().with_min_len(1 << 14).map(alive).collect();
        Self { rule, sides, edges, cells: Arc::new(cells), steps: 0 }.with_rule(rule, edges)
    }

    /// The same age, with these slices as its cells.
    pub fn with_slices(&self, slices: &[Field], rule: Life3dRule) -> Result<Self> {
        let sides = Volume::sides_of(slices, "cells")?;
        let states = slices
            .iter()
            .map(|slice| States::from_field(slice, rule.states))
            .collect::<Result<Vec<_>>>()?;
        Ok(Self {
            rule,
            sides,
            cells: Arc::new(states.iter().flat_map(States::cells).copied().collect()),
            ..self.clone()
        })
    }

    pub fn with_rule(&self, rule: Life3dRule, edges: Edges) -> Result<Self> {
        if edges == Edges::Open {
            return Err(Error::new("edges", "must be \"wrap\" or \"wall\" in three dimensions"));
        }
        match self.cells.iter().max().filter(|&&oldest| usize::from(oldest) >= rule.states) {
            Some(state) => {
                Err(Error::new("rule", format!("{rule} has no state {state}, but a cell is in it")))
            }
            None => Ok(Self { rule, edges, ..self.clone() }),
        }
    }

    pub fn rule(&self) -> Life3dRule {
        self.rule
    }

    pub fn edges(&self) -> Edges {
        self.edges
    }

    pub fn sides(&self) -> [usize; 3] {
        self.sides
    }

    pub fn population(&self) -> usize {
        self.cells.iter().filter(|&&state| state > 0).count()
    }

    /// The states of the cells at one z.
    pub fn slice(&self, z: usize) -> Result<Field> {
        Error::unless_within("z", z as f64, 0.0, (self.sides[2] - 1) as f64)?;
        let size = self.face()?;
        States::of(size, self.cells[z * size.cells()..][..size.cells()].into()).field()
    }

    /// Seen along z: how near the nearest cell is, from 1 at the front down to 0 for none.
    pub fn projection(&self) -> Result<Field> {
        let (size, depth) = (self.face()?, self.sides[2] as f32);
        let mut nearness = vec![0.0; size.cells()];
        for (z, slice) in self.cells.chunks_exact(size.cells()).enumerate().rev() {
            let cells = nearness.iter_mut().zip(slice);
            cells.for_each(|(seen, &state)| {
                *seen = if state > 0 { 1.0 - z as f32 / depth } else { *seen }
            });
        }
        Ok(Field::of(size, nearness, Scale::named("nearness", ColorMap::VIRIDIS, 1.0)))
    }

    /// 1 for each cell that is not dead.
    pub fn volume(&self) -> Result<Volume> {
        Volume::new(self.sides, self.cells.iter().map(|&state| f32::from(state > 0)))
    }

    fn face(&self) -> Result<Size> {
        Size::new(self.sides[0], self.sides[1])
    }

    fn advance(&self, cells: &[u8]) -> Vec<u8> {
        let ([width, height, depth], rule) = (self.sides, self.rule);
        let (alive, area): (Vec<_>, _) =
            (cells.iter().map(|&state| u8::from(state == 1)).collect(), width * height);
        let axes = [(1, width), (width, height), (area, depth)];
        // The 27 cells of a cube are three sums of three. Faces are the three pairs alone.
        let mut counts = alive.clone();
        for (stride, side) in axes {
            let from = if rule.faces_only { alive.clone() } else { counts.clone() };
            let lines = counts.par_chunks_mut(stride * side).zip(from.par_chunks(stride * side));
            lines.with_min_len((1usize << 16).div_ceil(stride * side)).for_each(
                |(counts, from)| {
                    let mut add = |to: usize, from: &[u8]| {
                        counts[to..].iter_mut().zip(from).for_each(|(count, more)| *count += more)
                    };
                    let last = from.len() - stride;
                    add(stride, &from[..last]);
                    add(0, &from[stride..]);
                    if self.edges == Edges::Wrap {
                        add(0, &from[last..]);
                        add(last, &from[..stride]);
                    }
                },
            );
        }
        let next = |(count, &state): (&mut u8, &u8)| {
            let lives = state <= 1
                && (rule.counts[usize::from(state & 1)] >> (*count - u8::from(state == 1))) & 1
                    == 1;
            *count = super::life_rule::aged(state, lives, rule.states);
        };
        counts.par_iter_mut().zip(cells).with_min_len(1 << 15).for_each(next);
        counts
    }
}

impl Simulation for Life3d {
    fn step(&self, count: u64) -> Result<Self> {
        let cells = (0..count).fold(self.cells.clone(), |cells, _| Arc::new(self.advance(&cells)));
        Ok(Self { cells, steps: self.steps + count, ..*self })
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok((self.rule, self.sides, self.edges, &self.cells)
            == (other.rule, other.sides, other.edges, &other.cells))
    }

    fn picture(&self) -> Result<Picture> {
        self.projection().and_then(|field| field.picture(field.scale()))
    }
}

const NAMED: [(&str, &str); 4] = [
    ("clouds", "13-26/13-14,17-19/2/m"),
    ("amoeba", "9-26/5-7,12-13,15/5/m"),
    ("pyroclastic", "4-7/6-8/10/m"),
    ("crystal", "0-6/1,3/2/n"),
];

/// Reads `survival/birth/states/M`, with `N` for six neighbours, or `B4,5/S5-7`, or a name.
impl FromStr for Life3dRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let plain = NAMED.iter().find(|(name, _)| *name == plain).map_or(&*plain, |(_, rule)| rule);
        let written = || {
            let (lists, states, faces_only) = match plain.split('/').collect::<Vec<_>>()[..] {
                [birth, survival] => {
                    ([birth.strip_prefix('b')?, survival.strip_prefix('s')?], 2, false)
                }
                [survival, birth, states, shape @ ("m" | "n" | "vn")] => {
                    ([birth, survival], states.parse().ok()?, shape != "m")
                }
                _ => return None,
            };
            let bits = |list: &str| {
                let mut ranges = list.split(',').filter(|_| !list.is_empty()).map(range);
                ranges.try_fold(0, |bits, range| {
                    let [low, high] =
                        range.filter(|&[_, high]| high <= if faces_only { 6 } else { 26 })?;
                    Some(bits | ((2 << high) - (1 << low)))
                })
            };
            Some(Self { counts: [bits(lists[0])?, bits(lists[1])?], states, faces_only })
                .filter(|_| (2..=256).contains(&states))
        };
        written().ok_or_else(|| {
            let names = NAMED.map(|(name, _)| name).join(", ");
            Error::new("rule", format!("must be like \"B4,5/S5-7\" or \"4-7/6-8/10/M\", with counts up to 26, or one of {names}, but is {text:?}"))
        })
    }
}

impl fmt::Display for Life3dRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [birth, survival] =
            self.counts.map(|bits| write_ranges((0..27).filter(|count| (bits >> count) & 1 == 1)));
        write!(f, "{survival}/{birth}/{}/{}", self.states, if self.faces_only { "N" } else { "M" })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn under_clouds_a_full_torus_and_an_empty_one_stay() {
        assert_eq!("clouds".parse::<Life3dRule>(), "B13,14,17,18,19/S13-26".parse());
        for density in [0.0, 1.0] {
            let start =
                Life3d::soup("clouds".parse().unwrap(), [7; 3], Edges::Wrap, [density, 2.0], 1)
                    .unwrap();
            assert_eq!(start.step(3).unwrap().population(), 343 * density as usize);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(96))]

        #[test]
        fn any_rule_equals_a_plain_loop(
            sides in prop_oneof![4 => [1..9usize, 1..9usize, 1..9usize], 1 => prop::sample::select(&[[63, 2, 3], [3, 65, 2], [2, 3, 65], [1000, 3, 1]][..])],
            text in "([0-2]-[3-5],1[0-9]/[1-3],[5-9]/[2-4]/M)|([0-2]-[3-6]/[0-4]/[2-4]/N)",
            wraps: bool,
            seed: u64,
        ) {
            let (rule, edges): (Life3dRule, _) = (text.parse().unwrap(), if wraps { Edges::Wrap } else { Edges::Wall });
            prop_assert_eq!(rule.to_string().parse(), Ok(rule));
            let life = Life3d::soup(rule, sides, edges, [0.4, 99.0], seed).unwrap().step(2).unwrap();
            let [width, height, depth] = sides.map(|side| side as i32);
            let expected = (0..width * height * depth).map(|index| {
                let alive = (0..27).map(|way| [way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1]).filter(|way| {
                    let at = [index % width + way[0], index / width % height + way[1], index / width / height + way[2]];
                    let [x, y, z] = [at[0].rem_euclid(width), at[1].rem_euclid(height), at[2].rem_euclid(depth)];
                    let apart = way.iter().filter(|&&part| part != 0).count();
                    (apart == 1 || (apart > 1 && !rule.faces_only)) && (wraps || at == [x, y, z]) && life.cells[((z * height + y) * width + x) as usize] == 1
                }).count();
                match life.cells[index as usize] {
                    state @ (0 | 1) if (rule.counts[usize::from(state)] >> alive) & 1 == 1 => 1,
                    0 => 0,
                    state => (state + 1) % rule.states as u8,
                }
            });
            prop_assert_eq!(&*life.step(1).unwrap().cells, &expected.collect::<Vec<_>>());
        }
    }
}
