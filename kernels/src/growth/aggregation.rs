//! The walkers of diffusion-limited aggregation, one at a time.
//!
//! Each starts on a circle just outside the cluster, takes steps along the axes, and starts again if
//! it strays ten times as far. Where it cannot touch the cluster, a walk ends anywhere on a circle
//! round its start, each place as likely. So it jumps, as far as two maps of the clearance allow: a
//! fine one near the cluster, and a coarse one further off. Nearer still, it takes a few steps at a time.

use std::sync::LazyLock;

use fearless_simd::dispatch;

use crate::random::SplitMix;
use crate::{Error, Result, memory};

/// The most clearance that the fine map tells of.
const FINE: i32 = 15;
/// Sites to a side of a coarse square, as a power of 2, and how many squares its map looks over.
const SHIFT: u32 = 3;
const COARSE: i32 = 15;
const ANGLES: usize = 256;
/// The side of a stamp, rounded up to whole vectors.
const ROW: usize = 32;

#[derive(Clone)]
pub struct Walkers {
    diagonals: bool,
    /// Out of 2³².
    stickiness: u64,
    /// Of the furthest cell, and how many cells are on the maps.
    radius: f32,
    marked: usize,
    /// Each map reaches this many sites from the origin.
    half: i32,
    /// For each site, the distance to the nearest cell, rounded up. 1 is touching.
    fine: Vec<u8>,
    /// For each square, no more than that for any site in it.
    coarse: Vec<u8>,
}

impl Walkers {
    pub fn new(diagonals: bool, stickiness: f64) -> Result<Self> {
        Error::unless_within("stickiness", stickiness, 0.001, 1.0)?;
        let stickiness = (stickiness * (1u64 << 32) as f64) as u64;
        Ok(Self {
            diagonals,
            stickiness,
            radius: 0.0,
            marked: 0,
            half: 0,
            fine: Vec::new(),
            coarse: Vec::new(),
        })
    }

    /// Adds `count` cells.
    pub fn release(
        &mut self,
        cells: &mut Vec<[i32; 2]>,
        count: u64,
        random: &mut SplitMix,
    ) -> Result<()> {
        dispatch!(crate::simd::level(), _ => {
            for _ in 0..count {
                self.mark(cells)?;
                cells.push(self.walk(random));
            }
            Ok(())
        })
    }

    /// How far out walkers go by the maps.
    #[inline(always)]
    fn mapped(&self) -> f32 {
        1.25 * self.radius + 16.0
    }

    #[inline(always)]
    fn mark(&mut self, cells: &[[i32; 2]]) -> Result<()> {
        let distances = cells[self.marked..]
            .iter()
            .map(|cell| cell.map(|at| at as f32))
            .map(|[x, y]| (x * x + y * y).sqrt());
        self.radius = distances.fold(self.radius, f32::max);
        // There must be room for a whole coarse stamp round any cell.
        let needed = self.mapped().max(self.radius + ((COARSE + 3) << SHIFT) as f32) as i32 + 1;
        if needed > self.half {
            (self.half, self.marked) = ((needed + needed / 2 + 63) & !63, 0);
            let side = 2 * self.half as usize;
            memory::ensure("count", &cells.len(), 2.1 * (side * side) as f64)?;
            (self.fine, self.coarse) = (
                vec![FINE as u8; side * side],
                vec![(COARSE << SHIFT) as u8 - 8; (side * side) >> (2 * SHIFT)],
            );
        }
        let (side, [near, far]) =
            (2 * self.half as usize, [&STAMPS[usize::from(self.diagonals)], &STAMPS[2]]);
        for cell in &cells[self.marked..] {
            let [x, y] = cell.map(|at| (at + self.half) as usize);
            stamp(&mut self.fine, side, [x, y], near);
            // Only a square that holds a cell is 0.
            if self.coarse[(y >> SHIFT) * (side >> SHIFT) + (x >> SHIFT)] > 0 {
                stamp(&mut self.coarse, side >> SHIFT, [x >> SHIFT, y >> SHIFT], far);
            }
        }
        self.marked = cells.len();
        Ok(())
    }

    /// Where the next walker sticks.
    #[inline(always)]
    fn walk(&self, random: &mut SplitMix) -> [i32; 2] {
        let (side, launch, (circle, jumps)) = (2 * self.half as usize, self.radius + 5.0, &*JUMPS);
        let jumps = &jumps[usize::from(self.diagonals)];
        let [mapped, lost] = [self.mapped(), 10.0 * launch].map(|radius| (radius * radius) as i64);
        let (half, fine, coarse) = (side as i64 / 2, &self.fine[..], &self.coarse[..]);
        let far = |[x, y]: [i64; 2], length: f32, bits: u64| {
            let [cos, sin] = circle[(bits >> 32) as usize % circle.len()];
            [
                x + (length * cos).round_ties_even() as i64,
                y + (length * sin).round_ties_even() as i64,
            ]
        };
        // From the corner of the maps.
        let [mut x, mut y] = far([half; 2], launch, random.bits());
        loop {
            let (bits, squared) = (random.bits(), (x - half).pow(2) + (y - half).pow(2));
            if squared > mapped {
                let (from, length) = if squared > lost {
                    ([half; 2], launch)
                } else {
                    ([x, y], (squared as f32).sqrt() - self.radius - 2.0)
                };
                [x, y] = far(from, length, bits);
                continue;
            }
            let site = |x: i64, y: i64| y as usize * side + x as usize;
            let square = (y >> SHIFT) as usize * (side >> SHIFT) + (x >> SHIFT) as usize;
            let clearance = fine[site(x, y)].max(coarse[square]);
            let [dx, dy] = jumps[usize::from(clearance)][bits as usize % ANGLES].map(i64::from);
            if clearance <= 1 {
                if bits >> 32 < self.stickiness {
                    return [(x - half) as i32, (y - half) as i32];
                }
                if fine[site(x + dx, y + dy)] == 0 {
                    continue;
                }
            }
            [x, y] = [x + dx, y + dy];
        }
    }
}

type Stamp = [[u8; ROW]; ROW - 1];

#[inline(always)]
fn stamp(map: &mut [u8], side: usize, [x, y]: [usize; 2], stamp: &Stamp) {
    let start = (y + 1 - ROW / 2) * side + x + 1 - ROW / 2;
    for (row, marks) in stamp.iter().enumerate() {
        let sites: &mut [u8; ROW] =
            map[start + row * side..].first_chunk_mut().expect("the map has a margin");
        *sites = std::array::from_fn(|at| sites[at].min(marks[at]));
    }
}

/// For the fine map with four neighbours and with eight, and for the coarse map.
static STAMPS: LazyLock<[Stamp; 3]> = LazyLock::new(|| {
    let length = |x: i32, y: i32| f64::from(x * x + y * y).sqrt();
    let mark = |kind: usize, x: i32, y: i32| match kind {
        1 if (x, y) == (1, 1) => 1.0,
        0 | 1 => length(x, y).ceil(),
        _ if (x, y) == (0, 0) => 0.0,
        // The nearest sites of two squares. Touching is left to the fine map.
        _ => length((x - 1).max(0) << SHIFT, (y - 1).max(0) << SHIFT).max(1.0),
    };
    std::array::from_fn(|kind| {
        std::array::from_fn(|y| {
            std::array::from_fn(|x| {
                mark(kind, (x as i32 - FINE).abs(), (y as i32 - FINE).abs()) as u8
            })
        })
    })
});

type Circle = [[f32; 2]; 4 * ANGLES];
type Jumps = [[[i8; 2]; ANGLES]; 256];

/// Points round the unit circle, and for each clearance, the moves that cannot pass the cluster: with four
/// neighbours, and with eight.
static JUMPS: LazyLock<(Circle, [Box<Jumps>; 2])> = LazyLock::new(|| {
    let circle: Circle = std::array::from_fn(|at| {
        let (sin, cos) =
            libm::sincosf(std::f32::consts::TAU * (at as f32 + 0.5) / (4 * ANGLES) as f32);
        [cos, sin]
    });
    let jumps = [0, 1].map(|diagonals| {
        let mut jumps = Box::new([[[0; 2]; ANGLES]; 256]);
        for (clearance, moves) in jumps.iter_mut().enumerate().take((COARSE << SHIFT) as usize) {
            *moves = std::array::from_fn(|at| match clearance {
                ..=4 => steps(at, clearance.saturating_sub(1 + diagonals).max(1)),
                _ => circle[4 * at + 2].map(|part| (part * (clearance - 2) as f32).round() as i8),
            });
        }
        jumps
    });
    (circle, jumps)
});

/// Where some steps along the axes end, with two bits to choose each.
fn steps(bits: usize, count: usize) -> [i8; 2] {
    let ways = (0..count).map(|step| [[1, 0], [0, 1], [-1, 0], [0, -1]][bits >> (2 * step) & 3]);
    ways.fold([0, 0], |[x, y], [dx, dy]| [x + dx, y + dy])
}
