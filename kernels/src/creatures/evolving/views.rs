//! Drawings of a creature. A foot is blue while it is up and orange while it grips, a cross is where it
//! planted, and the yellow line is the path of the centre. In a drawing y runs down, so it is negated.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::creature::read;
use super::habitat::channel;
use super::{Creature, STEPS_A_CYCLE};
use crate::draw::{LIGHT, Rgb, Viewpoint};
use crate::geometry::{Lines, Polyline, Style};
use crate::{Error, Result, Simulation};

const UP: Rgb = [90, 160, 255];
const DOWN: Rgb = [255, 140, 50];
const TRAIL: Rgb = [250, 220, 80];
const GROUND: Rgb = [128, 115, 102];
/// A weaker grip is not drawn as one.
const GRIPPING: f32 = 0.02;

impl Creature {
    /// The body, with as much of its trail as was made in the last so many steps.
    pub fn lines(&self, trail: u64) -> Result<Lines> {
        let kept =
            self.trail.len().saturating_sub((trail / super::creature::TRAIL_STRIDE) as usize);
        let mut lines = vec![stroke(self.trail[kept..].iter().copied().map(flat), TRAIL, 0.9, 1.5)];
        lines.extend(
            self.body()
                .edges
                .iter()
                .map(|edge| stroke(edge.map(|end| flat(self.points[end])), LIGHT, 0.9, 2.0)),
        );
        for (foot, &point) in self.points.iter().enumerate() {
            let cross = |anchor: DVec2| {
                [DVec2::ONE, DVec2::ONE.perp()].map(|arm| {
                    stroke([-0.09, 0.09].map(|end| flat(anchor + arm * end)), DOWN, 0.9, 1.25)
                })
            };
            lines.extend(self.anchor(foot).into_iter().flat_map(cross));
            lines.push(stroke([flat(point)], self.color(foot), 1.0, 8.0));
        }
        Lines::new(lines)
    }

    /// In a window so wide that follows it. Marks a unit apart go by: on the floor if it falls, and else all over.
    pub fn followed(&self, span: f64) -> Result<Lines> {
        Error::unless_within("span", span, 0.1, 200.0)?;
        let (centre, falls) = (self.centre(), self.fixed.habitat.conditions.gravity != 0.0);
        let half = DVec2::new(0.5, if falls { 0.25 } else { 0.375 }) * span;
        let centre = if falls { centre.with_y(centre.y.max(half.y - 0.1 * span)) } else { centre };
        let units = |axis: usize| {
            ((centre - half)[axis].floor() as i64..=(centre + half)[axis].ceil() as i64)
                .map(|unit| unit as f64)
        };
        let marks: Vec<_> = if falls {
            let ticks = units(0).map(|x| [DVec2::new(x, 0.0), DVec2::new(x, -0.15)]);
            let floor = [-1.0, 1.0].map(|side| DVec2::new(centre.x + side * half.x, 0.0));
            ticks.chain([floor]).map(|ends| stroke(ends.map(flat), GROUND, 1.0, 1.5)).collect()
        } else {
            units(0)
                .flat_map(|x| {
                    units(1).map(move |y| stroke([flat(DVec2::new(x, y))], GROUND, 0.8, 2.5))
                })
                .collect()
        };
        Lines::new(marks)?.and(&self.lines(u64::MAX)?).framed([
            centre.x - half.x,
            -centre.y - half.y,
            centre.x + half.x,
            half.y - centre.y,
        ])
    }

    /// Its gait: a row for each foot, with a bar while that is down, a playhead, and a bow between the ends of
    /// each joint, as strong as its push.
    pub fn score(&self) -> Result<Lines> {
        let (body, now) =
            (self.body(), (self.steps() % STEPS_A_CYCLE) as f64 / STEPS_A_CYCLE as f64);
        let place =
            |phase: f64, row: f64| [8.0 * phase, 5.0 * (row + 0.5) / body.feet.len() as f64, 0.0];
        let mut lines = Vec::new();
        for (row, foot) in (0..).map(f64::from).zip(&body.feet) {
            lines.push(stroke([0.0, 1.0].map(|phase| place(phase, row)), UP, 0.5, 1.0));
            let bars = [-1.0, 0.0, 1.0].map(|lap| {
                [-0.5, 0.5].map(|side| (foot.phase + lap + side * foot.duty).clamp(0.0, 1.0))
            });
            let bar = |ends: [f64; 2]| {
                stroke(ends.map(|phase| place(phase, row)), DOWN, foot.strength as f32, 7.0)
            };
            lines.extend(bars.into_iter().filter(|[from, to]| from < to).map(bar));
        }
        for joint in &body.joints {
            let (signal, [from, to]) = (joint.signal(now), joint.ends.map(|end| end as f64));
            let bow = shares(12).map(|share| {
                place(now + 0.09 * signal * libm::sin(PI * share), from + (to - from) * share)
            });
            lines.push(stroke(bow, TRAIL, signal.abs().min(1.0) as f32, 2.0));
        }
        lines.push(stroke(
            [-0.4, body.feet.len() as f64 - 0.6].map(|row| place(now, row)),
            LIGHT,
            0.9,
            1.25,
        ));
        Lines::new(lines)?.framed([-0.4, -0.8, 8.4, 5.8])
    }

    /// On a surface, in three dimensions. A gripping foot stands in a ring, and the rest ride above their shadows.
    pub fn standing(&self, yaw: f64, pitch: f64, span: f64) -> Result<Lines> {
        Error::unless_within("span", span, 0.1, 200.0)?;
        let (centre, raised) =
            (self.centre(), |point: DVec2, height: f64| DVec3::new(point.x, height, -point.y));
        let view = Viewpoint::new(raised(centre, 0.2), yaw, pitch)?;
        let place = |point, height| view.place(raised(point, height)).to_array();
        let height = |foot: usize| 0.4 * (1.0 - f64::from(self.grip(foot)));
        let mut lines = Vec::new();
        for (axis, along) in [(0, DVec2::Y), (1, DVec2::X)] {
            for unit in (centre[axis] - span / 2.0).ceil() as i64
                ..=(centre[axis] + span / 2.0).floor() as i64
            {
                let through = centre + DVec2::AXES[axis] * (unit as f64 - centre[axis]);
                lines.push(stroke(
                    [-0.5, 0.5].map(|end| place(through + along * end * span, 0.0)),
                    UP,
                    0.25,
                    1.0,
                ));
            }
        }
        let near = self
            .trail
            .iter()
            .rev()
            .step_by(3)
            .take(200)
            .take_while(|&&point| (point - centre).abs().max_element() < span / 2.0);
        lines.push(stroke(near.map(|&point| place(point, 0.0)), TRAIL, 0.9, 1.5));
        for &[a, b] in &self.body().edges {
            let arch = |share: f64| {
                place(
                    self.points[a].lerp(self.points[b], share),
                    height(a) + (height(b) - height(a)) * share + 0.8 * share * (1.0 - share),
                )
            };
            lines.push(stroke(shares(8).map(arch), LIGHT, 1.0, 2.0));
        }
        for (foot, &point) in self.points.iter().enumerate() {
            let ring = |anchor: DVec2| {
                shares(12).map(move |share| {
                    place(anchor + 0.16 * DVec2::from(libm::sincos(TAU * share)), 0.0)
                })
            };
            lines.extend(self.anchor(foot).map(|anchor| stroke(ring(anchor), DOWN, 0.9, 1.25)));
            lines.push(stroke(
                [0.0, height(foot)].map(|height| place(point, height)),
                LIGHT,
                0.3,
                1.0,
            ));
            lines.push(stroke(
                [place(point, height(foot))],
                if self.anchor(foot).is_some() { DOWN } else { UP },
                1.0,
                7.0,
            ));
        }
        Ok(Lines::new(lines)?
            .framed([-0.5, -0.3, 0.5, 0.3].map(|share| share * span))?
            .staged(view.up()))
    }

    fn grip(&self, foot: usize) -> f32 {
        Some(self.rows[channel::GRIP][foot])
            .filter(|&grip| grip > GRIPPING)
            .map_or(0.0, |grip| grip.min(1.0))
    }

    fn anchor(&self, foot: usize) -> Option<DVec2> {
        Some(read(&self.rows, channel::ANCHOR, foot))
            .filter(|anchor| self.grip(foot) > 0.0 && anchor.abs().cmplt(DVec2::splat(1e9)).all())
    }

    fn color(&self, foot: usize) -> Rgb {
        let share = self.grip(foot).sqrt();
        [0, 1, 2]
            .map(|part| (f32::from(UP[part]) * (1.0 - share) + f32::from(DOWN[part]) * share) as u8)
    }
}

fn flat(point: DVec2) -> [f64; 3] {
    [point.x, -point.y, 0.0]
}

/// From 0 to 1, in so many parts.
fn shares(parts: u32) -> impl Iterator<Item = f64> {
    (0..=parts).map(move |part| f64::from(part) / f64::from(parts))
}

fn stroke(
    points: impl IntoIterator<Item = [f64; 3]>,
    color: Rgb,
    opacity: f32,
    width: f32,
) -> Polyline {
    Polyline::open(points.into_iter().collect(), Style { color, opacity, width })
}
