//! What became of a Lenia field: whether it lived, and how far it went.

use super::Lenia;
use crate::draw::Picture;
use crate::geometry::{Lines, Polyline, Style};
use crate::measure::{centroid, shortest_way};
use crate::{Result, Simulation, memory};

/// Steps between looks at the field. Nothing crosses half of a torus in so few.
const STRIDE: u64 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The mean is under 0.005.
    Death,
    Bounded,
    /// The mean is over 0.8.
    Saturation,
}

#[derive(Clone)]
pub struct Run {
    pub end: Lenia,
    pub steps: u64,
    /// The field's mean at the start, after every fourth step, and at the end.
    pub masses: Vec<f64>,
    /// How far the centre of mass has moved along each axis, laps included.
    pub displacement: [f64; 2],
}

impl Run {
    pub fn new(start: &Lenia, steps: u64) -> Result<Self> {
        memory::ensure("steps", &steps, steps as f64 * 8.0)?;
        let look = |lenia: &Lenia| {
            Some(lenia.field()).map(|field| (field.mean(), centroid(&field))).unwrap_or_default()
        };
        let (mass, mut centre) = look(start);
        let mut run =
            Self { end: start.clone(), steps, masses: vec![mass], displacement: [0.0; 2] };
        let mut done = 0;
        while done < steps {
            let next = run.end.step(STRIDE.min(steps - done));
            // A field that has died or set comes back to itself, and will do so from now on.
            if next.cells == run.end.cells && steps - done >= STRIDE {
                let laps = (steps - done) / STRIDE;
                run.masses.extend(std::iter::repeat_n(run.mass(), laps as usize));
                run.end = Lenia { steps: run.end.steps + laps * STRIDE, ..next };
                done += laps * STRIDE;
                continue;
            }
            (run.end, done) = (next, done + STRIDE);
            let (mass, now) = look(&run.end);
            if let Some((from, to)) = centre.zip(now) {
                let way = shortest_way(from, to, start.size());
                run.displacement = [0, 1].map(|axis| run.displacement[axis] + way[axis]);
            }
            run.masses.push(mass);
            centre = now;
        }
        Ok(run)
    }

    pub fn mass(&self) -> f64 {
        self.masses[self.masses.len() - 1]
    }

    pub fn outcome(&self) -> Outcome {
        match self.mass() {
            ..0.005 => Outcome::Death,
            ..=0.8 => Outcome::Bounded,
            _ => Outcome::Saturation,
        }
    }

    pub fn drift(&self) -> f64 {
        libm::hypot(self.displacement[0], self.displacement[1])
    }

    /// The last field, over a sparkline of the mass.
    pub fn picture(&self) -> Result<Picture> {
        let [width, height] =
            [self.end.size().width(), self.end.size().height()].map(|side| side as f64);
        let (strip, last) = (0.25 * width.max(height), (self.masses.len() - 1).max(1) as f64);
        let point = |at: f64, mass: f64| {
            [width * (0.02 + 0.96 * at), height + strip * (0.92 - 0.84 * mass), 0.0]
        };
        let rules = [0.0, 1.0].map(|mass| {
            Polyline::open(
                vec![point(0.0, mass), point(1.0, mass)],
                Style { opacity: 0.25, ..Style::default() },
            )
        });
        let curve =
            self.masses.iter().enumerate().map(|(index, &mass)| point(index as f64 / last, mass));
        let lines = rules
            .into_iter()
            .chain([Polyline::open(curve.collect(), Style { width: 2.0, ..Style::default() })]);
        let picture = Lines::new(lines.collect())?
            .over(self.end.picture()?)
            .framed([0.0, 0.0, width, height + strip])?
            .picture()?;
        Ok(Picture {
            legend: picture.legend.map(|scale| scale + "; below, the mean over time, from 0 to 1"),
            ..picture
        })
    }
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Death => "death",
            Self::Bounded => "bounded",
            Self::Saturation => "saturation",
        }
    }
}
