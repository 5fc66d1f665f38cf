//! Conway's Game of Life (1970), and every other rule that counts a cell's live neighbours.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::circuit::{Circuit, with_circuit};
use super::plane::{Plane, Tiling};
use super::tiles::{BitTiles, ByteTiles};
use super::{Board, Bounds, Edges, LifeRule, Pattern, States, formats};
use crate::draw::{ColorMap, DARK, LIGHT, Picture};
use crate::fields::Field;
use crate::lattice::bits::BitLattice;
use crate::measure::{self, Cycle};
use crate::{Error, Result, Simulation, Size};

/// An open board that has spread further is drawn with several cells to a pixel.
const MAX_PIXELS: i64 = 1024;

#[derive(Clone)]
pub struct Life {
    rule: LifeRule,
    /// For an open board, the part that is drawn even when it is empty.
    size: Size,
    edges: Edges,
    cells: Cells,
    steps: u64,
    level: Level,
}

#[derive(Clone)]
enum Cells {
    Bits(BitLattice),
    Bytes(Arc<States>),
    OpenBits(Plane<<BitTiles as Tiling>::Tile>),
    OpenBytes(Plane<Box<[u8]>>),
}

impl Life {
    pub fn new(board: &Board, rule: &LifeRule, edges: Edges) -> Result<Self> {
        Self::of_board(crate::simd::level(), board, rule, edges)
    }

    /// Unless the edges are open, every cell must lie on the board.
    pub fn of_pattern(
        pattern: &Pattern,
        size: Size,
        rule: &LifeRule,
        edges: Edges,
    ) -> Result<Self> {
        let (cells, board) = (|| pattern.cells().iter().copied(), Bounds::of(size));
        if let Some((_, state)) = cells().find(|&(_, state)| usize::from(state) >= rule.states()) {
            return Err(Error::new(
                "rule",
                format!("{rule} has no state {state}, but a cell is in it"),
            ));
        }
        if let Some(([x, y], _)) = cells().find(|&(at, _)| edges != Edges::Open && !board.holds(at))
        {
            return Err(Error::new(
                "edges",
                format!("would leave out the cell at ({x}, {y}), which is off a board of {size}"),
            ));
        }
        Self::of_cells(crate::simd::level(), cells(), size, rule, edges)
    }

    /// The same cells, at the same age, under another rule or with other edges.
    pub fn with_rule(&self, rule: &LifeRule, edges: Edges) -> Result<Self> {
        let changed = match &self.cells {
            Cells::Bits(_) if rule.is_life_like() && edges == self.edges => {
                Self { rule: rule.clone(), ..self.clone() }
            }
            Cells::Bits(lattice) => Self::new(&lattice.board(), rule, edges)?,
            Cells::Bytes(_)
                if !rule.is_life_like()
                    && rule.states() >= self.rule.states()
                    && edges == self.edges =>
            {
                Self { rule: rule.clone(), ..self.clone() }
            }
            _ => Self::of_pattern(&self.pattern()?, self.size, rule, edges)?,
        };
        Ok(changed.at_age(self.steps))
    }

    pub fn at_age(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// As [`Simulation::step`], which for Life cannot fail.
    #[must_use]
    pub fn step(&self, count: u64) -> Self {
        let Self { rule, level, edges, .. } = self;
        let cells = match &self.cells {
            Cells::Bits(lattice) => {
                Cells::Bits(
                    with_circuit!(Circuit::new(rule), |automaton| lattice.step(automaton, count))
                )
            }
            Cells::Bytes(states) => {
                let band = |padded: &[u8], stride, next: &mut [u8]| {
                    dispatch!(*level, simd => rule.apply(simd, padded, stride, next));
                };
                Cells::Bytes(Arc::new(states.step(
                    rule.neighbourhood().radius,
                    *edges,
                    count,
                    band,
                )))
            }
            Cells::OpenBits(plane) => Cells::OpenBits(plane.step(&self.bit_tiles(), count)),
            Cells::OpenBytes(plane) => {
                Cells::OpenBytes(plane.step(&ByteTiles(*level, rule), count))
            }
        };
        Self { cells, rule: rule.clone(), steps: self.steps + count, ..*self }
    }

    /// The state so many generations later, and the mean share of the board that changed in each.
    pub fn activity(&self, count: u64) -> Result<(Self, f64)> {
        if self.edges == Edges::Open {
            return Err(Error::new(
                "edges",
                "must be \"wrap\" or \"wall\" for a share of the board to be measured",
            ));
        }
        let (mut now, mut changed) = (self.clone(), 0);
        for _ in 0..count {
            let next = now.step(1);
            changed += match (&now.cells, &next.cells) {
                (Cells::Bits(now), Cells::Bits(next)) => now.changes(next),
                (Cells::Bytes(now), Cells::Bytes(next)) => now.changes(next, self.level),
                _ => unreachable!("a board with edges keeps its kind of cells"),
            };
            now = next;
        }
        Ok((now, changed as f64 / (count.max(1) as f64 * self.size.cells() as f64)))
    }

    pub fn rule(&self) -> &LifeRule {
        &self.rule
    }

    pub fn edges(&self) -> Edges {
        self.edges
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The cells that are not dead.
    pub fn population(&self) -> u64 {
        match &self.cells {
            Cells::Bits(lattice) => lattice.population(),
            Cells::Bytes(states) => {
                states.cells().iter().filter(|&&state| state > 0).count() as u64
            }
            Cells::OpenBits(plane) => plane.population(&self.bit_tiles()),
            Cells::OpenBytes(plane) => plane.population(&ByteTiles(self.level, &self.rule)),
        }
    }

    pub fn pattern(&self) -> Result<Pattern> {
        Pattern::ensure("life", self.population() as f64, 0.0)?;
        let mut cells = Vec::new();
        self.visit(|at, state| cells.push((at, state)));
        Ok(Pattern::new(cells))
    }

    /// The smallest rectangle that holds every cell that is not dead.
    pub fn bounds(&self) -> Option<Bounds> {
        let mut bounds: Option<Bounds> = None;
        self.visit(|at, _| {
            bounds = bounds.into_iter().chain(Bounds::round([at].into_iter())).reduce(Bounds::union)
        });
        bounds
    }

    /// The board, or for an open one, as much more as its cells have spread over.
    pub fn extent(&self) -> Bounds {
        let spread = (self.edges == Edges::Open).then(|| self.bounds()).flatten();
        spread.into_iter().fold(Bounds::of(self.size), Bounds::union)
    }

    /// The state of each cell of [`Self::extent`].
    pub fn field(&self) -> Result<Field> {
        self.states(self.extent(), 1)?.field()
    }

    /// A rectangle of it, as a board with walls.
    pub fn crop(&self, [left, top]: [i64; 2], size: Size) -> Result<Self> {
        Pattern::ensure("x", 0.0, left.unsigned_abs().max(top.unsigned_abs()) as f64)?;
        let mut cells = Vec::new();
        self.visit(|[x, y], state| {
            cells.extend(
                Some(([x - left, y - top], state)).filter(|cell| Bounds::of(size).holds(cell.0)),
            )
        });
        Ok(Self::of_cells(self.level, cells.into_iter(), size, &self.rule, Edges::Wall)?
            .at_age(self.steps))
    }

    /// With its rule, its place and any edges.
    pub fn rle(&self) -> Result<String> {
        Ok(formats::write_rle(&self.pattern()?, &self.rule, self.size, self.edges))
    }

    /// The shortest shift that turns these cells into exactly those of `later`.
    pub fn translation(&self, later: &Self) -> Result<Option<[i64; 2]>> {
        let torus = (self.edges == Edges::Wrap && self.size == later.size).then_some(self.size);
        Ok(measure::translation(&self.pattern()?, &later.pattern()?, torus))
    }

    /// The first exact repeat within `limit` generations.
    pub fn cycle(&self, limit: u64) -> Option<Cycle> {
        let cycle = measure::cycle(self, limit, Self::step, Self::snapshot)?;
        Some(Cycle { start: self.steps + cycle.start, ..cycle })
    }

    fn of_board(level: Level, board: &Board, rule: &LifeRule, edges: Edges) -> Result<Self> {
        let size = board.size();
        if rule.is_life_like() && edges != Edges::Open {
            let cells = Cells::Bits(BitLattice::new(level, board, edges));
            return Ok(Self { rule: rule.clone(), size, edges, cells, steps: 0, level });
        }
        Self::of_cells(level, board.live().map(|at| (at.map(|at| at as i64), 1)), size, rule, edges)
    }

    fn of_cells(
        level: Level,
        cells: impl Iterator<Item = ([i64; 2], u8)>,
        size: Size,
        rule: &LifeRule,
        edges: Edges,
    ) -> Result<Self> {
        let cells = match (edges, rule.is_life_like()) {
            (Edges::Open, _) if rule.lives(false, 0) => {
                return Err(Error::new(
                    "rule",
                    format!(
                        "{rule} gives birth with no neighbours, which would fill an open board at once"
                    ),
                ));
            }
            (Edges::Open, true) => {
                Cells::OpenBits(Plane::new(&BitTiles(level, Circuit(None)), cells))
            }
            (Edges::Open, false) => Cells::OpenBytes(Plane::new(&ByteTiles(level, rule), cells)),
            (_, true) => {
                let board = Board::from_cells(size, cells.map(|(at, _)| at.map(|at| at as usize)))?;
                Cells::Bits(BitLattice::new(level, &board, edges))
            }
            (_, false) => {
                let mut states = States::empty(size)?;
                cells.for_each(|([x, y], state)| {
                    states.cells_mut()[y as usize * size.width() + x as usize] = state
                });
                Cells::Bytes(Arc::new(states))
            }
        };
        Ok(Self { rule: rule.clone(), size, edges, cells, steps: 0, level })
    }

    fn bit_tiles(&self) -> BitTiles {
        BitTiles(self.level, Circuit::new(&self.rule))
    }

    /// Calls `each` for the cells that are not dead, in no useful order.
    fn visit(&self, mut each: impl FnMut([i64; 2], u8)) {
        match &self.cells {
            Cells::Bits(lattice) => {
                lattice.board().live().for_each(|at| each(at.map(|at| at as i64), 1))
            }
            Cells::Bytes(states) => states.live().for_each(|(at, state)| each(at, state)),
            Cells::OpenBits(plane) => plane.visit(&self.bit_tiles(), each),
            Cells::OpenBytes(plane) => plane.visit(&ByteTiles(self.level, &self.rule), each),
        }
    }

    /// A rectangle that holds every cell, with a square of `zoom` cells to each. That takes the
    /// youngest state in it.
    fn states(&self, extent: Bounds, zoom: i64) -> Result<States> {
        if let Cells::Bytes(states) = &self.cells {
            return Ok((**states).clone());
        }
        let [width, height] = extent.sides().map(|side| ((side - 1) / zoom + 1) as usize);
        let size = Size::new(width, height)?.fits(1.0)?;
        let mut cells = vec![0u8; size.cells()];
        self.visit(|[x, y], state| {
            let [x, y] = [x - extent.left, y - extent.top]
                .map(|at| if zoom == 1 { at } else { at / zoom } as usize);
            let cell = &mut cells[y * width + x];
            *cell = cell.wrapping_sub(1).min(state - 1) + 1;
        });
        Ok(States::of(size, cells))
    }

    /// The cells, in whichever form is cheapest to compare.
    fn snapshot(&self) -> (Option<Board>, Option<Arc<States>>, Pattern) {
        let mut cells = Vec::new();
        match &self.cells {
            Cells::Bits(lattice) => return (Some(lattice.board()), None, Pattern::default()),
            Cells::Bytes(states) => return (None, Some(states.clone()), Pattern::default()),
            _ => self.visit(|at, state| cells.push((at, state))),
        }
        (None, None, Pattern::new(cells))
    }
}

impl Simulation for Life {
    fn step(&self, count: u64) -> Result<Self> {
        Ok(Self::step(self, count))
    }

    fn same(&self, other: &Self) -> Result<bool> {
        Ok((&self.rule, self.edges) == (&other.rule, other.edges)
            && self.snapshot() == other.snapshot())
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn picture(&self) -> Result<Picture> {
        let (extent, ages) = (self.extent(), self.rule.states() - 2);
        let longer = extent.sides().into_iter().max().filter(|_| self.edges == Edges::Open);
        let zoom = longer.map_or(1, |longer| (longer - 1) / MAX_PIXELS + 1);
        let fading =
            (0..ages).map(|age| ColorMap::INFERNO.color(0.72 - 0.55 * age as f64 / ages as f64));
        let notes = [
            (ages > 0).then(|| "live cells are white, and dying ones fade from orange".to_owned()),
            (zoom > 1).then(|| format!("{zoom} × {zoom} cells to a pixel")),
        ];
        let legend = notes.into_iter().flatten().reduce(|one, other| format!("{one}; {other}"));
        Ok(self
            .states(extent, zoom)?
            .picture([DARK, LIGHT].into_iter().chain(fading).collect(), legend))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{Neighbourhood, Shape};
    use super::*;
    use crate::lattice::on_every_engine;
    use crate::random::SplitMix;

    fn plain_loop(start: States, rule: &LifeRule, edges: Edges, steps: u64) -> Field {
        let (offsets, states) = (rule.neighbourhood().offsets(), rule.states());
        let next = |state: u8, around: Vec<u8>| {
            let lives = rule.lives(state == 1, around.iter().filter(|&&other| other == 1).count());
            match state {
                0 | 1 if lives => 1,
                0 => 0,
                _ => ((usize::from(state) + 1) % states) as u8,
            }
        };
        (0..steps).fold(start, |cells, _| cells.plain_step(&offsets, edges, next)).field().unwrap()
    }

    fn agrees(size: Size, rule: &LifeRule, edges: Edges, seed: u64, [first, second]: [u64; 2]) {
        let board = Board::soup(size, 0.45, seed).unwrap();
        // An open board is a walled one whose walls are out of reach.
        let margin = if edges == Edges::Open {
            rule.neighbourhood().radius * (first + second) as usize
        } else {
            0
        };
        let whole = Size::new(size.width() + 2 * margin, size.height() + 2 * margin).unwrap();
        let mut start = States::empty(whole).unwrap();
        board
            .live()
            .for_each(|[x, y]| start.cells_mut()[(y + margin) * whole.width() + x + margin] = 1);
        let (before, expected) =
            (start.field().unwrap(), plain_loop(start, rule, edges, first + second));
        on_every_engine(|level| {
            let life = Life::of_board(level, &board, rule, edges).unwrap();
            let later = life.step(first).step(second);
            let cells =
                |life: &Life| life.crop([-(margin as i64); 2], whole).unwrap().field().unwrap();
            assert!(cells(&later) == expected, "{size} {rule} {edges:?} {level:?}");
            assert_eq!(
                later.population() as usize,
                expected.values().iter().filter(|&&state| state > 0.0).count()
            );
            if edges != Edges::Open {
                let (next, share) = later.activity(1).unwrap();
                let changes = cells(&next).zip(&expected, |a, b| f32::from(a != b)).unwrap();
                assert_eq!(share, changes.sum() / size.cells() as f64, "{size} {level:?}");
            }
            assert!(cells(&life) == before, "stepping wrote to the state that it read");
        });
    }

    #[test]
    fn awkward_and_tiled_sizes_equal_a_plain_loop() {
        let sizes = [
            (1, 1),
            (2, 2),
            (63, 63),
            (64, 64),
            (65, 65),
            (1000, 3),
            (3, 1000),
            (701, 907),
            (70, 9001),
            (1, 300),
            (300, 32),
            (21, 257),
            (64, 1),
        ];
        for (width, height) in sizes {
            for edges in [Edges::Wrap, Edges::Wall] {
                agrees(Size::new(width, height).unwrap(), &LifeRule::conway(), edges, 1, [2, 19]);
            }
        }
        for rule in ["Star Wars", "Bosco", "B2/S34H"] {
            agrees(Size::new(7, 90).unwrap(), &rule.parse().unwrap(), Edges::Wrap, 1, [1, 2]);
        }
        for (rule, steps) in [("Life", [3, 130]), ("Star Wars", [1, 9]), ("Bosco", [1, 2])] {
            for edges in [Edges::Wrap, Edges::Wall, Edges::Open] {
                agrees(Size::new(211, 173).unwrap(), &rule.parse().unwrap(), edges, 1, steps);
            }
        }
    }

    fn edges() -> impl Strategy<Value = Edges> {
        prop::sample::select(&[Edges::Wrap, Edges::Wall, Edges::Open][..])
    }

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn any_life_like_rule_equals_a_plain_loop(
            (width, height) in (1..200usize, 1..50usize),
            rule in "B[0-8]{0,5}/S[0-8]{0,6}",
            edges in edges(),
            seed: u64,
            steps in [0..9u64, 0..20u64],
        ) {
            let rule: LifeRule = rule.parse().unwrap();
            prop_assume!(edges != Edges::Open || !rule.lives(false, 0));
            agrees(Size::new(width, height).unwrap(), &rule, edges, seed, steps);
        }

        #[test]
        fn any_radius_shape_and_ageing_equals_a_plain_loop(
            (width, height, radius) in (1..70usize, 1..40usize, 1..7usize),
            shape in prop::sample::select(&[Shape::Square, Shape::Diamond, Shape::Circle, Shape::Disc, Shape::Hexagon][..]),
            states in prop_oneof![2..6usize, Just(256)],
            edges in edges(),
            seed: u64,
            steps in [0..3u64, 0..4u64],
        ) {
            let lives = |alive, count| count > 0 && SplitMix::unit_at(seed, 2 * count as u64 + u64::from(alive)) < 0.4;
            let rule = LifeRule::new(Neighbourhood { radius, shape }, states, lives).unwrap();
            prop_assert_eq!(rule.to_string().parse(), Ok(rule.clone()));
            agrees(Size::new(width, height).unwrap(), &rule, edges, seed, steps);
        }
    }
}
