//! The turtle of Prusinkiewicz and Lindenmayer (1990), which draws a word.
//!
//! A drawing symbol goes forward with the pen down, and `f` with it up. `+` and `-` turn left and right,
//! `&` and `^` pitch, `\` and `/` roll, and `|` turns round. `[` and `]` save and restore the turtle, and
//! `!` thins the pen. A symbol's first number stands for the step, the angle or the width.

use glam::DVec3;

use super::Word;
use crate::geometry::{Lines, Polyline, Style};
use crate::{Error, Result, memory};

/// What `!` multiplies the width by.
const THINNING: f32 = 0.7;

#[derive(Debug, Clone, PartialEq)]
pub struct Turtle {
    /// Of a turn, in degrees.
    pub angle: f64,
    pub step: f64,
    /// Degrees anticlockwise from the right, so 90 is up.
    pub heading: f64,
    /// Of the pen at the start, in pixels.
    pub width: f32,
    /// The symbols that draw.
    pub draw: String,
}

impl Default for Turtle {
    fn default() -> Self {
        Self {
            angle: 90.0,
            step: 1.0,
            heading: 90.0,
            width: Style::default().width,
            draw: "FG".into(),
        }
    }
}

#[derive(Clone, Copy)]
struct Pose {
    at: DVec3,
    /// Ahead, to its left, and above it.
    axes: [DVec3; 3],
    width: f32,
}

impl Turtle {
    pub(super) fn walk(&self, word: &Word) -> Result<Lines> {
        memory::ensure(
            "count",
            &format_args!("makes a drawing of {} symbols, which", word.iter().len()),
            48.0 * word.iter().len() as f64,
        )?;
        let mut pose = Pose {
            at: DVec3::ZERO,
            axes: [DVec3::X, DVec3::NEG_Y, DVec3::NEG_Z],
            width: self.width,
        };
        pose.turn([0, 1], sine_and_cosine(self.heading));
        let (usual, mut saved, mut lines, mut is_joined) =
            (sine_and_cosine(self.angle), Vec::new(), Vec::<Polyline>::new(), false);
        for (symbol, numbers) in word.iter() {
            let (number, from) = (numbers.first().copied(), pose.at);
            let turn = || number.map_or(usual, sine_and_cosine);
            match symbol {
                _ if self.draw.contains(symbol) => {
                    pose.at += pose.axes[0] * self.step * number.unwrap_or(1.0);
                    match lines.last_mut().filter(|_| is_joined) {
                        Some(line) => line.points.push(pose.at.into()),
                        None => lines.push(Polyline::open(
                            vec![from.into(), pose.at.into()],
                            Style { width: pose.width, ..Style::default() },
                        )),
                    }
                    is_joined = true;
                }
                'f' => pose.at += pose.axes[0] * self.step * number.unwrap_or(1.0),
                '+' => pose.turn([0, 1], turn()),
                '-' => pose.turn([1, 0], turn()),
                '^' => pose.turn([0, 2], turn()),
                '&' => pose.turn([2, 0], turn()),
                '/' => pose.turn([1, 2], turn()),
                '\\' => pose.turn([2, 1], turn()),
                '|' => pose.turn([0, 1], (0.0, -1.0)),
                '!' => pose.width = number.map_or(pose.width * THINNING, |width| width as f32),
                '[' => saved.push(pose),
                ']' => {
                    pose =
                        saved.pop().ok_or_else(|| Error::new("rules", "leave a `]` with no `[`"))?
                }
                _ => {}
            }
            is_joined &= !matches!(symbol, 'f' | '!' | ']') || self.draw.contains(symbol);
        }
        Lines::new(lines)
    }
}

impl Pose {
    /// Turns one of its axes towards another.
    fn turn(&mut self, [from, to]: [usize; 2], (sin, cos): (f64, f64)) {
        (self.axes[from], self.axes[to]) = (
            self.axes[from] * cos + self.axes[to] * sin,
            self.axes[to] * cos - self.axes[from] * sin,
        );
    }
}

/// Exact at right angles, so that a flat drawing stays flat.
fn sine_and_cosine(degrees: f64) -> (f64, f64) {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}
