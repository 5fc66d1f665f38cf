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
mod narrow;
pub(crate) mod planes;
mod ring;
mod words;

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
        let tiles = (0..layout.tiles.len()).into_par_iter().map(|index| {
            let mut tile = layout.blank();
            let scalars = bytemuck::cast_slice_mut(&mut tile);
            layout.rows(index, |[line, plane, y], at| {
                fill([line, plane, y % shape.height], &mut scalars[at])
            });
            tile
        });
        Self { level, tiles: Arc::new(tiles.collect()), layout: Arc::new(layout) }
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

    fn step<K: Stencil>(&self, stencil: &K, count: u64) -> Self {
        if count == 0 {
            return self.clone();
        }
        let (layout, mut left) = (&*self.layout, count);
        let mut tiles = vec![Tile::new(); self.tiles.len()];
        let [mut sent, mut outboxes] = [(); 2].map(|()| vec![Vec::new(); tiles.len()]);
        while left > 0 {
            let steps = left.min(layout.depth as u64);
            let pass = |(index, (tile, outbox)): (usize, (&mut Tile, &mut Vec<K::Scalar>))| {
                if left == count {
                    *tile = layout.blank();
                }
                dispatch!(self.level, simd => {
                    let mut ring = Ring::new(layout, index, tile, steps as usize, left);
                    if left == count { ring.load(&self.tiles, index) } else { ring.receive(&sent) }
                    for _ in 0..steps {
                        stencil.seam(simd, &mut ring);
                        for line in 1..=layout.shape.lines {
                            let [left, middle, right] = ring.lines([line - 1, line, line + 1]);
                            stencil.sweep(simd, left, middle, right);
                        }
                        ring.advance();
                    }
                    if left > steps {
                        ring.send(outbox);
                    }
                });
            };
            match (&mut tiles[..], &mut outboxes[..]) {
                ([tile], [outbox]) => pass((0, (tile, outbox))),
                (tiles, outboxes) => tiles.par_iter_mut().zip(outboxes).enumerate().for_each(pass),
            }
            (sent, outboxes, left) = (outboxes, sent, left - steps);
        }
        Self { tiles: Arc::new(tiles), ..self.clone() }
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
