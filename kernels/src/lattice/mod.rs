//! Steps a 3 × 3 stencil on vector units and threads.
//!
//! The x axis is folded: with `n` lines, cell `x` lies in line `x % n`, in slot `x / n` of a vector
//! (a lane for floats, a bit for automata). All nine neighbours are then whole, aligned vectors, and
//! only the first and last line need a shift. A line runs along y, and is cut into tiles.
//!
//! A tile starts a pass with `depth` ghost positions from each neighbour, then takes `depth` steps
//! in place with no one to wait for. Tiling never changes a result.

pub(crate) mod bits;
pub(crate) mod floats;
mod layout;
pub(crate) mod planes;
mod ring;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use layout::{Layout, Shape};
use ring::Ring;

/// One step of a model, a line at a time.
trait Stencil: Sync {
    type Scalar: Pod + Send + Sync;

    /// Fills the lines before the first and after the last, and applies any walls.
    fn seam<S: Simd>(&self, simd: S, ring: &mut Ring<Self::Scalar>);

    /// Writes the next state of `middle` over `left`, apart from its first and last position.
    fn sweep<S: Simd>(
        &self,
        simd: S,
        left: &mut [Self::Scalar],
        middle: &[Self::Scalar],
        right: &[Self::Scalar],
    );
}

#[derive(Clone)]
struct Lattice {
    level: Level,
    layout: Arc<Layout>,
    tiles: Arc<Vec<Tile>>,
}

type Tile = Vec<CacheLine>;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

impl Lattice {
    /// `fill([line, plane, y], scalars)` writes what row `y` holds in that line.
    fn new<T: Pod>(level: Level, shape: Shape, fill: impl Fn([usize; 3], &mut [T]) + Sync) -> Self {
        let layout = Layout::new(shape, size_of::<T>());
        let mut tiles = layout.blank();
        tiles.par_iter_mut().enumerate().for_each(|(index, tile)| {
            let scalars = bytemuck::cast_slice_mut(tile);
            layout.rows(index, |[line, plane, y], at| {
                fill([line, plane, y % shape.height], &mut scalars[at])
            });
        });
        Self { level, layout: Arc::new(layout), tiles: Arc::new(tiles) }
    }

    /// Calls `visit([line, plane, y], scalars)` once for each row of each line.
    #[inline(always)]
    fn visit<T: Pod>(&self, mut visit: impl FnMut([usize; 3], &[T])) {
        for (index, tile) in self.tiles.iter().enumerate() {
            let scalars = bytemuck::cast_slice(tile);
            self.layout.rows(
                index,
                #[inline(always)]
                |place @ [.., y], at| {
                    if y < self.layout.shape.height {
                        visit(place, &scalars[at]);
                    }
                },
            );
        }
    }

    fn step(&self, stencil: &impl Stencil, count: u64) -> Self {
        if count == 0 {
            return self.clone();
        }
        let mut left = count;
        let mut take = || {
            let steps = left.min(self.layout.depth as u64);
            left -= steps;
            (steps > 0).then_some(steps as usize)
        };
        let (mut current, mut spare) = (Vec::new(), Vec::new());
        while let Some(steps) = take() {
            if spare.is_empty() {
                spare = self.layout.blank();
            }
            let from = if current.is_empty() { &*self.tiles } else { &current };
            let pass = |(index, tile): (usize, &mut Tile)| {
                dispatch!(self.level, simd => self.pass(simd, stencil, from, index, tile, steps));
            };
            if let [only] = &mut spare[..] {
                pass((0, only));
            } else {
                spare.par_iter_mut().enumerate().for_each(pass);
            }
            std::mem::swap(&mut current, &mut spare);
        }
        Self { tiles: Arc::new(current), ..self.clone() }
    }

    #[inline(always)]
    fn pass<S: Simd, K: Stencil>(
        &self,
        simd: S,
        stencil: &K,
        from: &[Tile],
        index: usize,
        tile: &mut Tile,
        steps: usize,
    ) {
        let mut ring = Ring::load(&self.layout, from, index, tile, steps);
        for _ in 0..steps {
            stencil.seam(simd, &mut ring);
            for line in 1..=self.layout.shape.lines {
                let [left, middle, right] = ring.lines([line - 1, line, line + 1]);
                stencil.sweep(simd, left, middle, right);
            }
            ring.advance();
        }
    }
}

/// Every SIMD level that this CPU can run, on one thread and on three.
#[cfg(test)]
pub(crate) fn on_every_engine(test: impl Fn(Level) + Sync) {
    static POOLS: std::sync::LazyLock<[rayon::ThreadPool; 2]> = std::sync::LazyLock::new(|| {
        [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
    });
    let best = Level::new();
    let mut levels = vec![best, Level::fallback()];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(best.as_sse2().map(Simd::level));
        levels.extend(best.as_sse4_2().map(Simd::level));
        levels.extend(best.as_avx2().map(Simd::level));
    }
    for pool in POOLS.iter() {
        levels.iter().for_each(|&level| pool.install(|| test(level)));
    }
}
