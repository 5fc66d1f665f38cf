//! Gray–Scott reaction–diffusion (Gray and Scott, 1983; its patterns are Pearson's, 1993).
//!
//! An autocatalyst `v` turns substrate `u` into more of itself. On a torus, with a time step of 1:
//!
//! ```text
//! u′ = u + du·Lu − uv² + feed·(1 − u)
//! v′ = v + dv·Lv + uv² − (feed + kill)·v
//! ```
//!
//! `L` weighs the centre −1, the edges 0.2 and the corners 0.05. Both results are held to `0..=1`.

use super::{Field, Scale};
use crate::draw::{ColorMap, Picture};
use crate::lattice::floats::FloatLattice;
use crate::random::Xorwow;
use crate::rules::{Domain, Engine, Reaction, Reagent, Real, Settings, System, reaction_model};
use crate::{Error, Result, Simulation, Size};

/// Rates per step. Diffusion is in cells² of `L`, which is about 0.3 of the true Laplacian.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GrayScottParams {
    pub feed: f64,
    pub kill: f64,
    pub du: f64,
    pub dv: f64,
}

impl GrayScottParams {
    pub const PRESETS: [(&str, Self); 5] = [
        ("spots", Self::preset(0.030, 0.062)),
        ("worms", Self::preset(0.037, 0.060)),
        ("maze", Self::preset(0.029, 0.057)),
        ("holes", Self::preset(0.039, 0.058)),
        ("mitosis", Self::preset(0.0367, 0.0649)),
    ];

    const fn preset(feed: f64, kill: f64) -> Self {
        Self { feed, kill, du: 0.16, dv: 0.08 }
    }

    /// A checkerboard is the first mode to blow up: it does when 1.6·dv + feed + kill passes 2.
    fn stable(self) -> Result<Self> {
        let bounds = [
            ("du", self.du, 1.0),
            ("dv", self.dv, 1.0),
            ("feed", self.feed, 0.2),
            ("kill", self.kill, 0.2),
        ];
        for (name, value, most) in bounds {
            Error::unless_within(name, value, 0.0, most).map_err(|error| {
                let reason =
                    if value > most { ", past the stability bound of one step" } else { "" };
                Error::new(name, error.problem + reason)
            })?;
        }
        Ok(self)
    }

    fn rates(self) -> [f32; 4] {
        [self.du / 20.0, self.dv / 20.0, self.feed, 1.0 - self.feed - self.kill]
            .map(|rate| rate as f32)
    }
}

impl Default for GrayScottParams {
    fn default() -> Self {
        Self::PRESETS[0].1
    }
}

#[derive(Clone)]
pub struct GrayScott {
    params: GrayScottParams,
    reagents: Reagents,
    steps: u64,
}

/// The one update below runs on both: as a native kernel, and as a graph.
#[derive(Clone)]
enum Reagents {
    Native(FloatLattice<2>),
    Traced(System),
}

impl Reaction<2, 4> for GrayScott {
    #[inline(always)]
    fn update<N: Real>(&[du, dv, feed, kept]: &[N; 4], [u, v]: [Reagent<N>; 2]) -> [N; 2] {
        let converted = u.value * v.value * v.value;
        let fed = feed.mul_add(feed.constant(1.0) - u.value, u.value - converted);
        [
            du.mul_add(u.laplacian, fed).saturate(),
            dv.mul_add(v.laplacian, kept.mul_add(v.value, converted)).saturate_above(1e-15),
        ]
    }
}

impl GrayScott {
    const SCALES: [Scale; 2] = [
        Scale { name: Some("u"), colors: ColorMap::VIRIDIS, low: 0.0, high: 1.0 },
        Scale { name: Some("v"), colors: ColorMap::MAGMA, low: 0.0, high: 0.5 },
    ];

    pub fn new(params: GrayScottParams, u: &Field, v: &Field, engine: &Engine) -> Result<Self> {
        u.same_size(v, "v")?;
        for (name, field) in [("u", u), ("v", v)] {
            field.require(name, "from 0 to 1", |value| (0.0..=1.0).contains(&value))?;
        }
        let reagents = match engine {
            Engine::Cpu(level) => Reagents::Native(FloatLattice::new(
                *level,
                fitting(u.size())?,
                [u.values(), v.values()],
            )),
            Engine::Gpu(_) => Reagents::Traced(Self::traced(u, v, engine)?),
        };
        Ok(Self { params: params.stable()?, reagents, steps: 0 })
    }

    /// The same fields, at the same age, under other rates.
    pub fn with_params(&self, params: GrayScottParams) -> Result<Self> {
        Ok(Self { params: params.stable()?, ..self.clone() })
    }

    /// The same rates and age, with other fields or on another engine.
    pub fn with_fields(&self, u: &Field, v: &Field, engine: &Engine) -> Result<Self> {
        Ok(Self { steps: self.steps, ..Self::new(self.params, u, v, engine)? })
    }

    pub fn params(&self) -> GrayScottParams {
        self.params
    }

    pub fn size(&self) -> Size {
        match &self.reagents {
            Reagents::Native(lattice) => lattice.size(),
            Reagents::Traced(system) => system.model().world.size,
        }
    }

    pub fn u(&self) -> Result<Field> {
        self.field(0)
    }

    pub fn v(&self) -> Result<Field> {
        self.field(1)
    }

    fn field(&self, channel: usize) -> Result<Field> {
        Ok(match &self.reagents {
            Reagents::Native(lattice) => {
                Field::of(self.size(), lattice.channel(channel), Self::SCALES[channel])
            }
            Reagents::Traced(system) => {
                system.channel(Domain::Grid, channel)?.with_scale(Self::SCALES[channel])
            }
        })
    }

    fn traced(u: &Field, v: &Field, engine: &Engine) -> Result<System> {
        let blank =
            System::new(reaction_model::<Self, 2, 4>(u.size())?, Settings::default(), engine)?;
        blank.with_channel(Domain::Grid, 0, u.values())?.with_channel(Domain::Grid, 1, v.values())
    }
}

impl Simulation for GrayScott {
    fn step(&self, count: u64) -> Result<Self> {
        let rates = self.params.rates();
        let reagents = match &self.reagents {
            Reagents::Native(lattice) => Reagents::Native(lattice.step::<Self, 4>(rates, count)),
            Reagents::Traced(system) => {
                Reagents::Traced(system.with_parameter("rates", &rates)?.step(count)?)
            }
        };
        Ok(Self { params: self.params, reagents, steps: self.steps + count })
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok(self.params == other.params && self.v()? == other.v()? && self.u()? == other.u()?)
    }

    fn engine(&self) -> Engine {
        match &self.reagents {
            Reagents::Native(_) => Engine::cpu(),
            Reagents::Traced(system) => system.engine(),
        }
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn picture(&self) -> Result<Picture> {
        self.v()?.picture(Self::SCALES[1])
    }
}

/// The usual start: `u = 1` and `v = 0`, with noisy squares of autocatalyst at random places.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Patches {
    pub count: usize,
    /// A patch reaches half this far, rounded down, each way from its centre cell.
    pub size: usize,
    pub seed: u64,
}

impl Default for Patches {
    fn default() -> Self {
        Self { count: 6, size: 14, seed: 1 }
    }
}

impl Patches {
    /// `[u, v]`.
    pub fn fields(self, size: Size) -> Result<[Field; 2]> {
        let (width, height, reach) = (size.width(), size.height(), self.size / 2);
        Error::unless_within("patch_size", self.size as f64, 1.0, 65_535.0)?;
        let most = (1u64 << 32) / (2 * reach as u64 + 1).pow(2);
        Error::unless_within("patches", self.count as f64, 0.0, most as f64)?;
        let (mut u, mut v) = (vec![1.0; fitting(size)?.cells()], vec![0.0; size.cells()]);
        let mut random = Xorwow::new(self.seed);
        let around = |centre: usize, side: usize| {
            (0..=2 * reach).map(move |i| (centre + i + (side - 1) * reach) % side)
        };
        for _ in 0..self.count {
            let (column, row) = (random.below(width), random.below(height));
            for cell in
                around(row, height).flat_map(|y| around(column, width).map(move |x| y * width + x))
            {
                u[cell] = 0.5 + 0.1 * random.unit();
                v[cell] = 0.25 + 0.2 * random.unit();
            }
        }
        Ok([Field::new(size, u)?, Field::new(size, v)?])
    }
}

/// Stepping holds three copies of both fields.
fn fitting(size: Size) -> Result<Size> {
    size.fits(3.0 * 8.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lattice::on_every_engine;

    /// The equations as they are printed, in `f64`.
    fn plain_loop(p: GrayScottParams, start: [&Field; 2], steps: u64) -> [Vec<f64>; 2] {
        let (width, height) = (start[0].size().width(), start[0].size().height());
        let [mut u, mut v] =
            start.map(|field| field.values().iter().map(|&x| f64::from(x)).collect::<Vec<_>>());
        let laplacian = |f: &[f64], i: usize| -> f64 {
            let weights = [0.05, 0.2, 0.05, 0.2, -1.0, 0.2, 0.05, 0.2, 0.05];
            let at = |k: usize| {
                f[(i / width + height + k / 3 - 1) % height * width
                    + (i + width + k % 3 - 1) % width]
            };
            (0..9).map(|k| weights[k] * at(k)).sum()
        };
        for _ in 0..steps {
            (u, v) = (0..width * height)
                .map(|i| {
                    let uvv = u[i] * v[i] * v[i];
                    let next_u = u[i] + p.du * laplacian(&u, i) - uvv + p.feed * (1.0 - u[i]);
                    let next_v = v[i] + p.dv * laplacian(&v, i) + uvv - (p.feed + p.kill) * v[i];
                    (next_u.clamp(0.0, 1.0), next_v.clamp(0.0, 1.0))
                })
                .unzip();
        }
        [u, v]
    }

    fn agrees(size: Size, params: GrayScottParams, seed: u64, [first, second]: [u64; 2]) {
        let (u, v) = (Field::uniform(seed, size).unwrap(), Field::uniform(!seed, size).unwrap());
        let on = |engine| GrayScott::new(params, &u, &v, &engine).unwrap();
        let end = on(Engine::cpu()).step(first + second).unwrap();
        let graph = GrayScott {
            reagents: Reagents::Traced(GrayScott::traced(&u, &v, &Engine::cpu()).unwrap()),
            ..end.clone()
        };
        assert!(
            graph.step(first + second).unwrap().same(&end).unwrap(),
            "{size}: the graph gives other bits"
        );
        let fields = [&end, &on(crate::rules::test_gpu()).step(first + second).unwrap()]
            .map(|end| [end.u().unwrap(), end.v().unwrap()]);
        for (field, expected) in fields
            .as_flattened()
            .iter()
            .zip(plain_loop(params, [&u, &v], first + second).iter().cycle())
        {
            let worst = field
                .values()
                .iter()
                .zip(expected)
                .map(|(&a, b)| (f64::from(a) - b).abs())
                .fold(0.0, f64::max);
            assert!(worst < 1e-4, "{size}: off by {worst}");
        }
        on_every_engine(|level| {
            let other = on(Engine::Cpu(level)).step(first).unwrap().step(second).unwrap();
            assert!(other.same(&end).unwrap(), "{size} {level:?} gives other bits");
        });
    }

    #[test]
    fn awkward_and_tiled_sizes_equal_a_plain_loop() {
        for (width, height) in
            [(1, 1), (2, 2), (63, 63), (65, 65), (1000, 3), (3, 1000), (211, 307)]
        {
            agrees(Size::new(width, height).unwrap(), GrayScottParams::default(), 1, [3, 20]);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(32))]

        #[test]
        fn any_rates_equal_a_plain_loop(
            (width, height) in (1..70usize, 1..40usize),
            [feed, kill, du, dv] in [0.0..0.2, 0.0..0.2, 0.0..1.0, 0.0..1.0],
            seed: u64,
            steps in [0..6u64, 0..6u64],
        ) {
            agrees(Size::new(width, height).unwrap(), GrayScottParams { feed, kill, du, dv }, seed, steps);
        }
    }
}
