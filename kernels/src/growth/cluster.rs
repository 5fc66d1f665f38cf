//! Clusters on an endless lattice, grown a cell a step from one at the origin.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::aggregation::Walkers;
use crate::automata::Bounds;
use crate::draw::{ColorMap, DARK, Picture};
use crate::fields::Field;
use crate::random::SplitMix;
use crate::{Error, Result, Simulation, Size, memory};

/// Where the next cell goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Growing {
    /// Where a random walker from far away first sticks (Witten and Sander, 1981).
    Diffusion { stickiness: f64 },
    /// At any free site that touches the cluster, each as likely (Eden, 1961).
    Eden,
    /// At any free site of a disc, touching or not.
    Sprinkle { radius: f64 },
}

#[derive(Clone)]
pub struct Cluster {
    growing: Growing,
    /// Whether cells touch at their corners too.
    diagonals: bool,
    /// In order of arrival.
    cells: Arc<Vec<[i32; 2]>>,
    random: SplitMix,
    sites: Arc<Sites>,
}

#[derive(Clone)]
enum Sites {
    Walkers(Walkers),
    /// Every site that is taken or waiting, and those that are waiting.
    Chosen(FxHashSet<[i32; 2]>, Vec<[i32; 2]>),
}

impl Cluster {
    pub fn new(growing: Growing, diagonals: bool, seed: u64) -> Result<Self> {
        let sites = match growing {
            Growing::Diffusion { stickiness } => {
                Sites::Walkers(Walkers::new(diagonals, stickiness)?)
            }
            Growing::Eden => Sites::Chosen([[0, 0]].into_iter().collect(), Vec::new()),
            Growing::Sprinkle { radius } => {
                Error::unless_within("radius", radius, 1.0, 1e9)?;
                Sites::Chosen([[0, 0]].into_iter().collect(), Vec::new())
            }
        };
        Ok(Self {
            growing,
            diagonals,
            cells: Arc::new(vec![[0, 0]]),
            random: SplitMix::new(seed),
            sites: Arc::new(sites),
        })
    }

    /// The same cells, for other walkers to stick to.
    pub fn with_stickiness(&self, stickiness: f64) -> Result<Self> {
        if !matches!(self.growing, Growing::Diffusion { .. }) {
            return Err(Error::new("stickiness", "is only for a cluster that grows by diffusion"));
        }
        let sites = Arc::new(Sites::Walkers(Walkers::new(self.diagonals, stickiness)?));
        Ok(Self { growing: Growing::Diffusion { stickiness }, sites, ..self.clone() })
    }

    pub fn growing(&self) -> Growing {
        self.growing
    }

    /// Each cell's `[x, y]`, in order of arrival.
    pub fn points(&self) -> Vec<[f64; 2]> {
        self.cells.iter().map(|cell| cell.map(f64::from)).collect()
    }

    /// Each cell's distance from the origin.
    pub fn distances(&self) -> Vec<f64> {
        self.points().into_iter().map(|[x, y]| (x * x + y * y).sqrt()).collect()
    }

    /// The cluster's bounding box. A cell holds its place in the order of arrival, from 1.
    pub fn field(&self) -> Result<Field> {
        let (size, places) = self.frame()?;
        let mut values = vec![0.0; size.fits(4.0)?.cells()];
        places.zip(1u32..).for_each(|(at, order)| values[at] = order as f32);
        Field::new(size, values)
    }

    /// The first `count` cells, in the frame and the colours of the whole.
    pub fn prefix(&self, count: usize) -> Result<Picture> {
        Error::unless_within("count", count as f64, 0.0, self.cells.len() as f64)?;
        let (size, places) = self.frame()?;
        let mut shades = vec![0; size.fits(1.0)?.cells()];
        places
            .take(count)
            .enumerate()
            .for_each(|(order, at)| shades[at] = 1 + (255 * order / self.cells.len()) as u8);
        // The map's darkest end would be lost against the ground.
        let palette = [DARK].into_iter().chain(
            (0..255).map(|shade| ColorMap::TURBO.color(0.08 + 0.87 * f64::from(shade) / 254.0)),
        );
        Ok(Picture {
            legend: Some("order of arrival: turbo, from blue to red".into()),
            ..Picture::indexed(size, palette.collect(), shades)
        })
    }

    /// The bounding box with a margin of two cells, and where each cell is in it.
    fn frame(&self) -> Result<(Size, impl Iterator<Item = usize>)> {
        let cells = || self.cells.iter().map(|cell| cell.map(i64::from));
        let Bounds { left, top, right, bottom } =
            Bounds::round(cells()).expect("there is a first cell");
        let size =
            Bounds { left: left - 2, top: top - 2, right: right + 2, bottom: bottom + 2 }.size()?;
        Ok((
            size,
            cells()
                .map(move |[x, y]| (y - top + 2) as usize * size.width() + (x - left + 2) as usize),
        ))
    }
}

impl Simulation for Cluster {
    fn foresee(&self, count: u64) -> Result<()> {
        let total = self.cells.len() as f64 + count as f64;
        memory::ensure("count", &total, 40.0 * total)?;
        if let Growing::Sprinkle { radius } = self.growing {
            // Fewer than the disc is sure to hold, so that a free site is always found.
            Error::unless_within(
                "count",
                total,
                0.0,
                (3.0 * (radius - 1.0) * (radius - 1.0)).floor().max(1.0),
            )?;
        }
        Ok(())
    }

    fn step(&self, count: u64) -> Result<Self> {
        self.foresee(count)?;
        let mut later = self.clone();
        let (cells, random) = (Arc::make_mut(&mut later.cells), &mut later.random);
        match (Arc::make_mut(&mut later.sites), self.growing) {
            (Sites::Walkers(walkers), _) => walkers.release(cells, count, random)?,
            (Sites::Chosen(taken, _), Growing::Sprinkle { radius }) => {
                let draws = std::iter::repeat_with(|| {
                    [(); 2].map(|()| random.below(2 * radius as u64 + 1) as i32 - radius as i32)
                });
                let inside = draws.filter(|&[x, y]| {
                    f64::from(x) * f64::from(x) + f64::from(y) * f64::from(y) <= radius * radius
                });
                cells.extend(inside.filter(|&site| taken.insert(site)).take(count as usize));
            }
            (Sites::Chosen(taken, waiting), _) => {
                for _ in 0..count {
                    let [x, y] = cells[cells.len() - 1];
                    let ways =
                        [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
                    let touching = ways[..if self.diagonals { 8 } else { 4 }]
                        .iter()
                        .map(|[dx, dy]| [x + dx, y + dy]);
                    waiting.extend(touching.filter(|&site| taken.insert(site)));
                    cells.push(waiting.swap_remove(random.below(waiting.len() as u64) as usize));
                }
            }
        }
        Ok(later)
    }

    fn steps(&self) -> u64 {
        self.cells.len() as u64 - 1
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok((self.growing, self.diagonals, &self.cells)
            == (other.growing, other.diagonals, &other.cells))
    }

    fn picture(&self) -> Result<Picture> {
        self.prefix(self.cells.len())
    }
}
