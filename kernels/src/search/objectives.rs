//! The built-in objectives for rules. The first forms of each are Field's.

use glam::DVec2;

use super::genes::Production;
use super::{Objective, Score};
use crate::automata::{Life, LifeRule};
use crate::fields::Field;
use crate::fields::lenia::{Lenia, LeniaRule, Outcome, Run};
use crate::geometry::Lines;
use crate::growth::lsystem::{Grammar, LSystem, Turtle};
use crate::{Error, Result, Simulation, Size, measure};

/// Alive, not saturated, and still changing: activity × exp(−½((density − 0.2)/0.12)²), or −1 if extinct.
///
/// Each soup is a case. The behaviour is the mean density and activity.
pub struct EdgeOfChaos {
    soups: Vec<Life>,
    warmup: u64,
    scored: u64,
}

impl EdgeOfChaos {
    pub fn new(soups: Vec<Life>, warmup: u64, scored: u64) -> Result<Self> {
        Error::unless_within("scored", scored, 1, 1 << 40)?;
        Error::unless_within("warmup", warmup, 0, 1 << 40)?;
        if soups.is_empty() {
            return Err(Error::new("soups", "must not be empty"));
        }
        Ok(Self { soups, warmup, scored })
    }

    /// The first soup, as a rule leaves it.
    pub fn run(&self, rule: &LifeRule) -> Result<Life> {
        Ok(self.soups[0].with_rule(rule, self.soups[0].edges())?.step(self.warmup + self.scored))
    }
}

impl Objective for EdgeOfChaos {
    type Genome = LifeRule;

    fn score(&self, rule: &LifeRule) -> Result<Score> {
        let (mut score, share) =
            (Score { behaviour: vec![0.0; 2], ..Score::default() }, 1.0 / self.soups.len() as f64);
        for soup in &self.soups {
            let (end, activity) =
                soup.with_rule(rule, soup.edges())?.step(self.warmup).activity(self.scored)?;
            let density = end.population() as f64 / soup.size().cells() as f64;
            let off = (density - 0.2) / 0.12;
            let fitness =
                if density == 0.0 { -1.0 } else { activity * libm::exp(-0.5 * off * off) };
            score.cases.push(fitness);
            score.fitness += fitness * share;
            score.behaviour[0] += density * share;
            score.behaviour[1] += activity * share;
        }
        Ok(score)
    }
}

/// Alive, in one piece, and travelling, from a blot of noise.
///
/// The dead score −1 + mass and the saturated −mass. The rest score 1, up to 1 more for drift, and ½ for
/// being one blob. A field that has spread over the torus has no centre to drift, so both bonuses need nine
/// tenths of the mass within the middle three quarters of each side. The behaviour is the mass and the drift.
pub struct Soliton {
    pub size: Size,
    pub steps: u64,
    pub seed: u64,
    /// The drift that earns the whole point, in cells.
    pub drift: f64,
    /// Judges only the second half of the run. Drift then counts only for one blob, and both bonuses
    /// fall to nothing as the mass ranges over a fifth of its mean.
    pub steady: bool,
}

impl Soliton {
    /// Fainter cells are not part of a blob.
    const THRESHOLD: f32 = 0.1;

    /// The part of the run that is judged.
    pub fn run(&self, rule: &LeniaRule) -> Result<Run> {
        Error::unless_within("drift", self.drift, 1e-9, 1e9)?;
        let skipped = if self.steady { self.steps / 2 } else { 0 };
        Run::new(
            &Run::new(&Lenia::blot(rule, self.size, self.seed)?, skipped)?.end,
            self.steps - skipped,
        )
    }

    /// Whether it is gathered round its centre, and whether it is one blob. One that lies across an edge counts once.
    fn shape(field: &Field) -> Result<[bool; 2]> {
        let (width, height) = (field.size().width(), field.size().height());
        let [x, y] = measure::centroid(field).unwrap_or_default();
        let mut values = field.values().to_vec();
        values.rotate_left((y as usize + height.div_ceil(2)) % height * width);
        values
            .chunks_exact_mut(width)
            .for_each(|row| row.rotate_left((x as usize + width.div_ceil(2)) % width));
        let centred = Field::new(field.size(), values)?;
        let middle = centred.crop(
            width / 8,
            height / 8,
            Size::new(width - width / 4, height - height / 4)?,
        )?;
        let (is_gathered, (blobs, _)) =
            (middle.sum() > 0.9 * centred.sum(), measure::blobs(&centred, Some(Self::THRESHOLD))?);
        let bright = centred.values().iter().filter(|&&value| value > Self::THRESHOLD).count();
        Ok([
            is_gathered,
            is_gathered && matches!(blobs[..], [blob] if 10 * blob.area >= 9 * bright),
        ])
    }
}

impl Objective for Soliton {
    type Genome = LeniaRule;

    fn score(&self, rule: &LeniaRule) -> Result<Score> {
        let run = self.run(rule)?;
        let fitness = match run.outcome() {
            Outcome::Death => run.mass() - 1.0,
            Outcome::Saturation => -run.mass(),
            Outcome::Bounded => {
                let [gathered, whole] = Self::shape(&run.end.field())?.map(f64::from);
                let travel = gathered * (run.drift() / self.drift).min(1.0);
                let [low, high] = [f64::min, f64::max]
                    .map(|pick| run.masses.iter().copied().fold(run.mass(), pick));
                let level = (1.0 - 10.0 * (high - low) / (high + low)).max(0.0);
                1.0 + if self.steady {
                    level * whole * (0.5 + travel)
                } else {
                    0.5 * whole + travel
                }
            }
        };
        Ok(Score { behaviour: vec![run.mass(), run.drift()], ..Score::of(fitness) })
    }
}

/// −|D − target| + r²/4, for the mass–radius dimension of a drawing on a raster of 128², between radii 3
/// and 128/3 of its centre. One with under 24 segments, or too thin to fit, scores −1.
///
/// The behaviour is the dimension and r².
pub struct TargetDimension {
    pub target: f64,
    pub generations: u64,
}

impl TargetDimension {
    const SIDE: usize = 128;

    pub fn run(&self, genome: &Production) -> Result<LSystem> {
        let turtle = Turtle { angle: genome.angle, ..Turtle::default() };
        LSystem::new(&genome.axiom, Grammar::new(&genome.rules, Vec::new())?, turtle, 1)?
            .step(self.generations)
    }

    /// The cells that the lines cross, when they are scaled to fill the raster.
    fn cells(lines: &Lines) -> Vec<DVec2> {
        let [low, high] = lines.bounds().unwrap_or_default().map(|corner| corner.truncate());
        let scale = (Self::SIDE - 1) as f64 / (high - low).max_element().max(1e-9);
        let (mut is_marked, mut cells) = (vec![false; Self::SIDE * Self::SIDE], Vec::new());
        for ends in lines.segments() {
            let [from, to] = ends.map(|end| (end.truncate() - low) * scale + 0.5);
            let parts = (to - from).abs().max_element() as usize + 1;
            for part in 0..=parts {
                let cell = from.lerp(to, part as f64 / parts as f64).as_ivec2();
                if !std::mem::replace(
                    &mut is_marked[cell.y as usize * Self::SIDE + cell.x as usize],
                    true,
                ) {
                    cells.push(cell.as_dvec2());
                }
            }
        }
        cells
    }
}

impl Objective for TargetDimension {
    type Genome = Production;

    fn score(&self, genome: &Production) -> Result<Score> {
        let lines = self.run(genome)?.lines()?;
        let cells =
            if lines.segments().nth(23).is_some() { Self::cells(&lines) } else { Vec::new() };
        let centre = cells.iter().sum::<DVec2>() / cells.len() as f64;
        let distances = cells.iter().map(|cell| cell.distance(centre)).collect();
        Ok(match measure::dimension(distances, [Some(3.0), Some(Self::SIDE as f64 / 3.0)]) {
            Ok(fit) => Score {
                behaviour: vec![fit.dimension, fit.r_squared],
                ..Score::of(0.25 * fit.r_squared - (fit.dimension - self.target).abs())
            },
            Err(_) => Score { behaviour: vec![0.0; 2], ..Score::of(-1.0) },
        })
    }
}
