//! How one channel is stored.
//!
//! A grid's rows have a margin on every side that holds what a tap would find there. A tap is then
//! the same plane at a fixed offset, and a pass sweeps a band of rows as one flat run.

use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};

use super::super::pool::{Pool, Pooled};
use super::super::{Boundary, Domain, Model};
use super::candidates::LOOK;
use super::machine::{BATCH, Place};

/// A band is a multiple of this many rows, which makes it a whole number of batches.
pub const BAND_ROWS: usize = BATCH / 8;

pub type Plane = Pooled<Floats>;

/// Aligned to a cache line.
#[derive(Default)]
pub struct Floats {
    lines: Vec<Line>,
    /// Lines that are left unused at the start.
    skipped: usize,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; 16]);

impl Floats {
    pub fn new(len: usize) -> Self {
        Self::skipping(0, len)
    }

    fn skipping(skipped: usize, len: usize) -> Self {
        Self { lines: vec![Line::zeroed(); skipped + len.div_ceil(16)], skipped }
    }

    pub fn grow(&mut self, len: usize) {
        if len > self.len() {
            self.lines.resize(self.skipped + len.div_ceil(16), Line::zeroed());
        }
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.lines[self.skipped..])
    }
}

impl DerefMut for Floats {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.lines[self.skipped..])
    }
}

/// The particles are one long row with no margin.
pub struct Layout {
    pub width: usize,
    pub height: usize,
    pub margin: usize,
    pub stride: usize,
    /// Where the first row starts, its margin included.
    pub origin: usize,
    /// The rows, rounded up to whole batches.
    pub len: usize,
    /// A band's length is a multiple of this.
    pub grain: usize,
    pub wraps: bool,
    pool: Pool<Floats>,
    made: AtomicUsize,
}

impl Layout {
    pub fn new(model: &Model, domain: Domain, margin: usize, lanes: usize) -> Self {
        let (width, height) = match domain {
            Domain::Grid => (model.world.size.width(), model.world.size.height()),
            Domain::Particles => (model.world.count, 1),
        };
        let stride = (width + 2 * margin).next_multiple_of(lanes).max(lanes);
        Self {
            width,
            height,
            margin,
            stride,
            origin: (margin * stride + margin).next_multiple_of(16),
            len: (height * stride).next_multiple_of(BATCH),
            grain: if height == 1 && margin == 0 { BATCH } else { BAND_ROWS * stride },
            wraps: model.world.boundary == Boundary::Wrap,
            pool: Pool::new(2 * model.channels(domain).len() + 32),
            made: AtomicUsize::new(0),
        }
    }

    pub fn bytes(&self) -> f64 {
        4.0 * (2.0 * self.origin as f64 + self.len as f64)
    }

    /// It holds anything.
    pub fn take(&self) -> Plane {
        self.pool.take_or(|| self.blank(self.len + LOOK))
    }

    /// Frees the planes that are waiting to be taken again.
    pub fn release(&self) {
        self.pool.clear();
    }

    /// Zeros, with room for `len` floats between the margins above and below.
    pub fn blank(&self, len: usize) -> Floats {
        // Large buffers all start on a page, where the same element of each would want one set of the cache.
        let turn = if self.len < 1024 { 0 } else { self.made.fetch_add(1, Relaxed) };
        Floats::skipping(turn * 11 % 64, 2 * self.origin + len)
    }

    /// The plane, which is copied first if another state shares it.
    pub fn owned<'a>(&self, plane: &'a mut Arc<Plane>) -> &'a mut Plane {
        if Arc::get_mut(plane).is_none() {
            let mut copy = self.take();
            copy.copy_from_slice(plane);
            *plane = Arc::new(copy);
        }
        Arc::get_mut(plane).expect("it is not shared now")
    }

    pub fn place(&self, start: usize) -> Place<'static> {
        Place::Rows { start, stride: self.stride, margin: self.margin, width: self.width }
    }

    #[inline(always)]
    pub fn index(&self, x: usize, y: usize) -> usize {
        self.origin + y * self.stride + self.margin + x
    }

    /// Where some rows are, with their margins.
    pub fn span(&self, rows: Range<usize>) -> Range<usize> {
        self.origin + rows.start * self.stride..self.origin + rows.end * self.stride
    }

    /// How far a tap is from its cell.
    pub fn offset(&self, dx: i32, dy: i32) -> isize {
        dy as isize * self.stride as isize + dx as isize
    }

    pub fn rows<'a>(&self, plane: &'a [f32]) -> impl Iterator<Item = &'a [f32]> {
        (0..self.height).map(|y| &plane[self.index(0, y)..][..self.width])
    }

    /// A plane of these values, row by row.
    pub fn filled(&self, mut values: impl Iterator<Item = f32>) -> Plane {
        let mut plane = self.take();
        for y in 0..self.height {
            plane[self.index(0, y)..][..self.width]
                .iter_mut()
                .zip(values.by_ref())
                .for_each(|(cell, value)| *cell = value);
        }
        self.fill_sides(&mut plane[self.origin..][..self.len]);
        self.fill_ends(&mut plane);
        plane
    }

    /// The margins to the left and right of a band's rows.
    pub fn fill_sides(&self, band: &mut [f32]) {
        let Self { width, margin, .. } = *self;
        for step in 0..margin {
            // From the inside out, so that a margin wider than the grid repeats it.
            let (left, right) = (margin - 1 - step, margin + width + step);
            for row in band.chunks_exact_mut(self.stride) {
                (row[left], row[right]) =
                    if self.wraps { (row[left + width], row[right - width]) } else { (0.0, 0.0) };
            }
        }
    }

    /// The margins above and below.
    pub fn fill_ends(&self, plane: &mut [f32]) {
        let Self { origin, stride, height, .. } = *self;
        for step in 0..self.margin {
            let (above, below, period) =
                (origin - (step + 1) * stride, origin + (height + step) * stride, height * stride);
            for (to, from) in [(above, above + period), (below, below - period)] {
                if self.wraps {
                    plane.copy_within(from..from + stride, to)
                } else {
                    plane[to..to + stride].fill(0.0)
                }
            }
        }
    }
}
