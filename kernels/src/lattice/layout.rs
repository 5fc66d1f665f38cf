//! Where each row of a lattice is stored, and where each tile's ghosts come from.

use std::ops::Range;

use bytemuck::Zeroable;

use super::{CacheLine, Tile};

/// A tile of about this size stays in a core's own cache.
const TILE_BYTES: usize = 400 << 10;
/// Below this, a thread of its own costs a tile more than it saves.
const THREAD_BYTES: usize = 24 << 10;
/// A short tile spends much of its time on ghosts. So a wide one grows to a span between these, while
/// it fits in `LARGE_TILE_BYTES` of the cache that the cores share.
const LEAST_SPANS: [usize; 2] = [64, 512];
const LARGE_TILE_BYTES: usize = 4 << 20;
const MAX_DEPTH: usize = 12;

#[derive(Clone, Copy)]
pub struct Shape {
    pub lines: usize,
    pub height: usize,
    /// Each position holds all the bands of one plane, and then those of the next.
    pub planes: usize,
    /// Into how many bands the rows are folded. Position `p` of band `b` is row `b * length + p`.
    /// Rows past the last repeat the first ones.
    pub bands: usize,
    /// The scalars of one row in one line.
    pub scalars: usize,
}

impl Shape {
    /// Positions along a line.
    pub fn length(self) -> usize {
        self.height.div_ceil(self.bands)
    }

    /// Scalars at one position.
    pub fn width(self) -> usize {
        self.planes * self.bands * self.scalars
    }
}

pub struct Layout {
    pub shape: Shape,
    /// Steps in a full pass, and ghost positions at each end of a tile.
    pub depth: usize,
    /// Scalars from one line of a tile to the next.
    pub stride: usize,
    pub tiles: Vec<Plan>,
    tile_bytes: usize,
}

pub struct Plan {
    pub positions: Range<usize>,
    /// What to copy into each line to start a pass.
    pub ghosts: Vec<Run>,
    /// The ghosts of all tiles that come from this one.
    pub sent: Vec<Run>,
}

#[derive(Clone, Copy)]
pub struct Run {
    pub tile: usize,
    pub from: usize,
    /// Where it waits between passes, in a line of that tile's outbox.
    pub slot: usize,
    pub to: usize,
    pub scalars: usize,
}

impl Layout {
    pub fn new(shape: Shape, scalar_bytes: usize) -> Self {
        let length = shape.length();
        let bytes = shape.lines * length * shape.width() * scalar_bytes;
        let threads = rayon::current_num_threads().min(bytes / THREAD_BYTES).max(1);
        let wanted = bytes.div_ceil(TILE_BYTES).next_multiple_of(threads);
        let least_span = (LARGE_TILE_BYTES * length / bytes).clamp(LEAST_SPANS[0], LEAST_SPANS[1]);
        let most = (length / least_span).max(1).next_multiple_of(threads).min(length / 16).max(1);
        let span = length.div_ceil(wanted.min(most));
        let depth = (span.isqrt() + 1).min(span).min(MAX_DEPTH);
        let stride = (span + 2 * depth) * shape.width();
        let mut tiles: Vec<_> = (0..length)
            .step_by(span)
            .map(|start| Plan::new(shape, start..length.min(start + span), span, depth))
            .collect();
        for index in 0..tiles.len() {
            for ghost in 0..tiles[index].ghosts.len() {
                let run = tiles[index].ghosts[ghost];
                let slot = tiles[run.tile].outbox_width();
                tiles[index].ghosts[ghost].slot = slot;
                tiles[run.tile].sent.push(Run { slot, ..run });
            }
        }
        Self { shape, depth, stride, tiles, tile_bytes: (shape.lines + 2) * stride * scalar_bytes }
    }

    pub fn blank(&self) -> Tile {
        vec![CacheLine::zeroed(); self.tile_bytes.div_ceil(size_of::<CacheLine>())]
    }

    /// Calls `each([line, plane, y], scalars)` for the rows of a tile at rest, repeated ones included.
    #[inline(always)]
    pub fn rows(&self, tile: usize, mut each: impl FnMut([usize; 3], Range<usize>)) {
        let Shape { lines, planes, bands, scalars, .. } = self.shape;
        let (length, width) = (self.shape.length(), self.shape.width());
        for line in 0..lines {
            for part in 0..planes * bands {
                let mut at = (line + 1) * self.stride + self.depth * width + part * scalars;
                for position in self.tiles[tile].positions.clone() {
                    each([line, part / bands, part % bands * length + position], at..at + scalars);
                    at += width;
                }
            }
        }
    }
}

impl Plan {
    pub fn outbox_width(&self) -> usize {
        self.sent.last().map_or(0, |run| run.slot + run.scalars)
    }

    fn new(shape: Shape, positions: Range<usize>, span: usize, depth: usize) -> Self {
        let (length, width) = (shape.length(), shape.width());
        let mut runs: Vec<Run> = Vec::new();
        let after = depth + positions.len();
        for offset in (0..depth).chain(after..after + depth) {
            let wanted = (positions.start + offset) as isize - depth as isize;
            for part in 0..shape.planes * shape.bands {
                let band = part % shape.bands;
                let (source, position) = if (0..length as isize).contains(&wanted) {
                    (band, wanted as usize)
                } else {
                    let y = ((band * length) as isize + wanted).rem_euclid(shape.height as isize);
                    (y as usize / length, y as usize % length)
                };
                let tile = position / span;
                let from =
                    (depth + position % span) * width + (part - band + source) * shape.scalars;
                let to = offset * width + part * shape.scalars;
                match runs.last_mut() {
                    Some(run)
                        if (run.tile, run.from + run.scalars, run.to + run.scalars)
                            == (tile, from, to) =>
                    {
                        run.scalars += shape.scalars;
                    }
                    _ => runs.push(Run { tile, from, slot: 0, to, scalars: shape.scalars }),
                }
            }
        }
        Self { positions, ghosts: runs, sent: Vec::new() }
    }
}
