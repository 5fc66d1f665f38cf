//! Jones's model of the slime mould Physarum (2010), with one agent to a cell, on a torus.
//!
//! Each agent smells the trail ahead and to each side, turns, and steps forward. If another is in
//! that cell it stays, and faces a random way. Then it adds to the trail. When all have moved, the
//! trail is blurred over 3 × 3 cells, and fades.

use std::f32::consts::TAU;
use std::sync::Arc;

use fearless_simd::dispatch;
use glam::Vec2;

use crate::draw::{ColorMap, Picture};
use crate::fields::{Field, Scale};
use crate::random::SplitMix;
use crate::rules::{Real, scalar};
use crate::{Error, Result, Simulation, Size};

/// Angles are in degrees, and lengths in cells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SlimeParams {
    pub sensor_angle: f64,
    pub sensor_distance: f64,
    pub turn: f64,
    pub speed: f64,
    pub deposit: f64,
    /// The share of the trail that is kept each step.
    pub decay: f64,
    /// Without it, each turn is to a random side.
    pub sensing: bool,
}

impl Default for SlimeParams {
    fn default() -> Self {
        Self {
            sensor_angle: 45.0,
            sensor_distance: 9.0,
            turn: 45.0,
            speed: 1.0,
            deposit: 5.0,
            decay: 0.92,
            sensing: true,
        }
    }
}

/// Which way to turn: −1 for the left sensor's side, 1 for the right's, or 0. `coin` is ±1.
#[inline(always)]
pub(super) fn steer<N: Real>([left, ahead, right]: [N; 3], coin: N) -> N {
    let (go_left, go_right) = (ahead.below(left), ahead.below(right));
    go_right - go_left + go_left * go_right * coin
}

#[derive(Clone)]
pub struct Slime {
    params: SlimeParams,
    size: Size,
    seed: u64,
    state: Arc<State>,
    steps: u64,
}

#[derive(Clone, PartialEq)]
struct State {
    /// Each agent's place, and its heading as a unit vector.
    agents: Vec<[Vec2; 2]>,
    taken: Vec<bool>,
    trail: Vec<f32>,
}

impl Slime {
    /// The agents start on cells of their own, in a disc whose diameter is `disc` times the shorter side.
    pub fn new(
        params: SlimeParams,
        size: Size,
        count: usize,
        disc: f64,
        seed: u64,
    ) -> Result<Self> {
        Error::unless_within("disc", disc, 0.0, f64::INFINITY)?;
        Error::unless_within(
            "size",
            size.fits(32.0)?.width().max(size.height()) as f64,
            1.0,
            65_536.0,
        )?;
        let (sides, mut random) =
            (Vec2::new(size.width() as f32, size.height() as f32), SplitMix::new(seed));
        let middle = |cell: usize| {
            Vec2::new((cell % size.width()) as f32, (cell / size.width()) as f32) + 0.5
        };
        let mut cells: Vec<_> = (0..size.cells())
            .filter(|&cell| {
                middle(cell).distance(sides / 2.0) <= disc as f32 * sides.min_element() / 2.0
            })
            .collect();
        if count > cells.len() {
            return Err(Error::new(
                "count",
                format!(
                    "is {count}, but each agent needs a cell, and the starting disc has {}",
                    cells.len()
                ),
            ));
        }
        random.shuffle(&mut cells);
        let mut state = State {
            agents: Vec::new(),
            taken: vec![false; size.cells()],
            trail: vec![0.0; size.cells()],
        };
        for &cell in &cells[..count] {
            state.agents.push([middle(cell), at_angle(TAU * random.unit())]);
            state.taken[cell] = true;
        }
        Self { params, size, seed, state: Arc::new(state), steps: 0 }.with_params(params)
    }

    pub fn with_params(&self, params: SlimeParams) -> Result<Self> {
        Error::unless_within("sensor_angle", params.sensor_angle, 0.0, 180.0)?;
        Error::unless_within("turn", params.turn, 0.0, 180.0)?;
        Error::unless_within("sensor_distance", params.sensor_distance, 0.0, 1e4)?;
        Error::unless_within("speed", params.speed, 0.0, 1e4)?;
        Error::unless_within("deposit", params.deposit, 1e-6, 1e6)?;
        Error::unless_within("decay", params.decay, 0.0, 0.9999)?;
        Ok(Self { params, ..self.clone() })
    }

    pub fn with_trail(&self, trail: &Field) -> Result<Self> {
        self.trail().same_size(trail, "trail")?;
        trail.require("trail", "finite", f32::is_finite)?;
        Ok(Self {
            state: Arc::new(State { trail: trail.values().into(), ..(*self.state).clone() }),
            ..self.clone()
        })
    }

    pub fn params(&self) -> SlimeParams {
        self.params
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn positions(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        self.state.agents.iter().map(|[at, _]| at.to_array())
    }

    /// Its scale runs up to what a cell would hold if it were always taken and nothing spread.
    pub fn trail(&self) -> Field {
        let ceiling = self.params.deposit / (1.0 - self.params.decay);
        Field::of(
            self.size,
            self.state.trail.clone(),
            Scale::named("trail", ColorMap::MAGMA, ceiling as f32),
        )
    }

    #[inline(always)]
    fn advance(&self, State { agents, taken, trail }: &mut State, step: u64, sums: &mut [f32]) {
        let (p, width, sides) = (
            self.params,
            self.size.width(),
            Vec2::new(self.size.width() as f32, self.size.height() as f32),
        );
        let [sensor, turn] =
            [p.sensor_angle, p.turn].map(|degrees| at_angle(degrees.to_radians() as f32));
        let (stream, [across, down]) =
            (SplitMix::bits_at(self.seed, step), [width, self.size.height()]);
        let wrapped = |at: Vec2| at - sides * (at * sides.recip()).floor();
        let cell = |at: Vec2| scalar::index(at.y, down) * width + scalar::index(at.x, across);
        // Every agent smells the trail as it was before any of them moved.
        for (index, [at, heading]) in (0..).zip(agents.iter_mut()) {
            let coin = (SplitMix::bits_at(stream, index) & 2) as f32 - 1.0;
            let reach = *heading * p.sensor_distance as f32;
            let smell = |way: Vec2| trail[cell(wrapped(*at + way))];
            let smells = [
                smell(reach.rotate(sensor * Vec2::new(1.0, -1.0))),
                smell(reach),
                smell(reach.rotate(sensor)),
            ];
            let side = if p.sensing { steer(smells, coin) } else { coin };
            *heading = heading
                .rotate(Vec2::new(1.0 + side * side * (turn.x - 1.0), side * turn.y))
                .normalize();
        }
        for (index, [at, heading]) in (0..).zip(agents.iter_mut()) {
            let next = wrapped(*at + *heading * p.speed as f32);
            let (from, to) = (cell(*at), cell(next));
            if from == to || !taken[to] {
                (taken[from], taken[to], *at) = (false, true, next);
            } else {
                *heading = HEADINGS[(SplitMix::bits_at(stream, index) >> 54) as usize];
            }
            trail[cell(*at)] += p.deposit as f32;
        }
        for (sums, row) in sums.chunks_exact_mut(width).zip(trail.chunks_exact(width)) {
            sums[1..]
                .iter_mut()
                .zip(row.windows(3))
                .for_each(|(sum, three)| *sum = three[0] + three[1] + three[2]);
            for end in [0, width - 1] {
                sums[end] = row[(end + width - 1) % width] + row[end] + row[(end + 1) % width];
            }
        }
        for (y, row) in trail.chunks_exact_mut(width).enumerate() {
            let [above, level, below] =
                [down - 1, 0, 1].map(|dy| &sums[(y + dy) % down * width..][..width]);
            for (((value, above), level), below) in row.iter_mut().zip(above).zip(level).zip(below)
            {
                *value = ((above + level + below) * (p.decay / 9.0) as f32).flushed();
            }
        }
    }
}

static HEADINGS: std::sync::LazyLock<[Vec2; 1024]> = std::sync::LazyLock::new(|| {
    std::array::from_fn(|index| at_angle(TAU * (index as f32 + 0.5) / 1024.0))
});

fn at_angle(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

impl Simulation for Slime {
    fn step(&self, count: u64) -> Result<Self> {
        let (mut state, mut sums) = ((*self.state).clone(), vec![0.0; self.size.cells()]);
        for step in self.steps..self.steps + count {
            dispatch!(crate::simd::level(), _ => self.advance(&mut state, step, &mut sums));
        }
        Ok(Self { state: Arc::new(state), steps: self.steps + count, ..*self })
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok((self.params, self.size, &self.state) == (other.params, other.size, &other.state))
    }

    fn picture(&self) -> Result<Picture> {
        let trail = self.trail();
        trail.picture(trail.scale())
    }
}
