//! An endless board, as the square tiles that hold anything.
//!
//! A tile takes several generations at a time, from a margin of its neighbours' cells. One whose
//! surroundings came out of the last such pass unchanged is skipped, so still lifes and blinkers
//! cost nothing.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// How tiles hold cells, and step them.
pub trait Tiling: Sync {
    type Tile: Clone + PartialEq + Send + Sync;

    fn side(&self) -> usize;

    /// The most generations in a pass.
    fn depth(&self) -> u64;

    fn blank(&self) -> Self::Tile;

    fn put(&self, tile: &mut Self::Tile, at: [usize; 2], state: u8);

    /// Calls `each` with the place and state of each cell that is not dead.
    fn visit(&self, tile: &Self::Tile, each: impl FnMut([usize; 2], u8));

    fn population(&self, tile: &Self::Tile) -> u64;

    /// The middle one of nine tiles, row by row, after some generations.
    fn advance(&self, around: [Option<&Self::Tile>; 9], generations: u64) -> Self::Tile;

    /// Whether a tile has cells that can matter to the one in this direction, within a pass.
    fn reaches(&self, tile: &Self::Tile, way: [i64; 2]) -> bool;
}

type Key = [i64; 2];

#[derive(Clone)]
pub struct Plane<T> {
    tiles: Arc<FxHashMap<Key, T>>,
}

const WAYS: [[i64; 2]; 9] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [0, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

impl<T: Clone + PartialEq + Send + Sync> Plane<T> {
    pub fn new(
        tiling: &impl Tiling<Tile = T>,
        cells: impl Iterator<Item = ([i64; 2], u8)>,
    ) -> Self {
        let (side, mut tiles) = (tiling.side() as i64, FxHashMap::default());
        for (at, state) in cells {
            let tile =
                tiles.entry(at.map(|at| at.div_euclid(side))).or_insert_with(|| tiling.blank());
            tiling.put(tile, at.map(|at| at.rem_euclid(side) as usize), state);
        }
        Self { tiles: Arc::new(tiles) }
    }

    /// In no useful order.
    pub fn visit(&self, tiling: &impl Tiling<Tile = T>, mut each: impl FnMut([i64; 2], u8)) {
        let side = tiling.side() as i64;
        for ([left, top], tile) in &*self.tiles {
            tiling.visit(tile, |[x, y], state| {
                each([left * side + x as i64, top * side + y as i64], state)
            });
        }
    }

    pub fn population(&self, tiling: &impl Tiling<Tile = T>) -> u64 {
        self.tiles.values().map(|tile| tiling.population(tile)).sum()
    }

    pub fn step(&self, tiling: &impl Tiling<Tile = T>, count: u64) -> Self {
        let (mut tiles, blank, depth) = ((*self.tiles).clone(), tiling.blank(), tiling.depth());
        let touched = |key: Key, tile: &T, due: &mut FxHashSet<Key>| {
            due.extend(
                WAYS.into_iter()
                    .filter(|&way| tiling.reaches(tile, way))
                    .map(|way| beside(key, way)),
            );
        };
        for (generations, passes) in
            [(depth, count / depth), (count % depth, (count % depth).min(1))]
        {
            let mut due = FxHashSet::default();
            tiles
                .iter()
                .filter(|_| passes > 0)
                .for_each(|(&key, tile)| touched(key, tile, &mut due));
            for _ in 0..passes {
                if due.is_empty() {
                    break;
                }
                let advance = |key: Key| {
                    let around = WAYS.map(|way| tiles.get(&beside(key, way)));
                    let next = tiling.advance(around, generations);
                    (next != *around[4].unwrap_or(&blank)).then_some((key, next))
                };
                let keys: Vec<_> = due.drain().collect();
                let changed: Vec<_> =
                    keys.into_par_iter().with_min_len(32).filter_map(advance).collect();
                for (key, next) in changed {
                    touched(key, &next, &mut due);
                    let old =
                        if next == blank { tiles.remove(&key) } else { tiles.insert(key, next) };
                    old.iter().for_each(|old| touched(key, old, &mut due));
                }
            }
        }
        Self { tiles: Arc::new(tiles) }
    }
}

fn beside([x, y]: Key, [dx, dy]: [i64; 2]) -> Key {
    [x + dx, y + dy]
}
