//! A plot as SVG. Its colours come from classes, so that a page and a file can each give their own.

use std::fmt::Write;

use super::{Plot, Series, escaped};

pub const SIZE: [f64; 2] = [680.0, 300.0];
const ACROSS: [f64; 2] = [64.0, SIZE[0] - 20.0];
const UP: [f64; 2] = [SIZE[1] - 46.0, 12.0];
/// A control has the one after the last.
const COLOURS: usize = 5;

/// To four figures.
pub fn short(number: f64) -> String {
    let rounded: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    plain(rounded)
}

fn plain(number: f64) -> String {
    if number == 0.0 || (1e-4..1e7).contains(&number.abs()) {
        (number + 0.0).to_string()
    } else {
        format!("{number:e}")
    }
}

impl Plot {
    /// Each series' label, and the number of its colour.
    pub fn keys(&self) -> Vec<(String, usize)> {
        let mut colours = (0..COLOURS).cycle();
        let colour =
            |series: &Series| if series.is_control { COLOURS } else { colours.next().unwrap_or(0) };
        self.series
            .iter()
            .map(|series| series.label.clone())
            .zip(self.series.iter().map(colour))
            .collect()
    }

    pub fn svg(&self) -> String {
        let ys =
            self.series.iter().flat_map(|series| series.y.iter().chain(series.band.as_flattened()));
        let x = Axis::new(
            self.series.iter().flat_map(|series| &series.x),
            self.x_range,
            self.log_x,
            ACROSS,
            7.0,
        );
        let y = Axis::new(ys, self.y_range, self.log_y, UP, 5.0);
        let ([width, height], [left, right], [bottom, top]) = (SIZE, ACROSS, UP);
        let [x_label, y_label] =
            [&self.x_label, &self.y_label].map(|label| label.as_deref().map(escaped));
        let about = format!(
            "A plot of {} against {}",
            y_label.as_deref().unwrap_or("y"),
            x_label.as_deref().unwrap_or("x")
        );
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img" aria-label="{about}" text-anchor="middle">"#
        );
        for (at, label) in y.ticks() {
            svg += &format!(
                r#"<path class="grid" d="M{left} {at:.1}H{right}"/><text x="{}" y="{:.1}" text-anchor="end">{label}</text>"#,
                left - 8.0,
                at + 4.0
            );
        }
        svg.extend(x.ticks().map(|(at, label)| {
            format!(r#"<text x="{at:.1}" y="{}">{label}</text>"#, bottom + 18.0)
        }));
        svg.extend(x_label.map(|label| {
            format!(r#"<text x="{}" y="{}">{label}</text>"#, (left + right) / 2.0, height - 6.0)
        }));
        svg.extend(y_label.map(|label| {
            format!(
                r#"<text transform="translate(12 {}) rotate(-90)">{label}</text>"#,
                (top + bottom) / 2.0
            )
        }));
        // A nested svg clips what lies outside a given range.
        let (left, top, width, height) =
            (left - 4.0, top - 4.0, right - left + 8.0, bottom - top + 8.0);
        svg += &format!(
            r#"<svg x="{left}" y="{top}" width="{width}" height="{height}" viewBox="{left} {top} {width} {height}">"#
        );
        let coloured = || self.series.iter().zip(self.keys().into_iter().map(|(_, colour)| colour));
        for (series, colour) in coloured().filter(|(series, _)| !series.band.is_empty()) {
            let edge = |side: usize| {
                series.x.iter().zip(&series.band).map(move |(&along, band)| (along, band[side]))
            };
            let outline =
                edge(0).chain(edge(1).rev()).map(|(along, up)| [x.place(along), y.place(up)]);
            svg += &format!(
                r#"<path class="band series-{colour}" d="{}"/>"#,
                path(outline.filter(|place| place.iter().all(|at| at.is_finite())), false)
            );
        }
        for (series, colour) in coloured() {
            let places =
                series.x.iter().zip(&series.y).map(|(&along, &up)| [x.place(along), y.place(up)]);
            svg += &format!(
                r#"<path class="series series-{colour}{}" d="{}"/>"#,
                if self.points { " dots" } else { "" },
                path(places, self.points)
            );
        }
        svg + "</svg></svg>"
    }
}

/// A dot is a line of no length with round ends. So is a point with a gap on each side.
fn path(places: impl Iterator<Item = [f64; 2]>, dots: bool) -> String {
    let (mut path, mut is_joined) = (String::new(), false);
    for [x, y] in places {
        let is_there = x.is_finite() && y.is_finite();
        if is_there {
            let _ = if is_joined {
                write!(path, "L{x:.1} {y:.1}")
            } else {
                write!(path, "M{x:.1} {y:.1}h0")
            };
        }
        is_joined = is_there && !dots;
    }
    path
}

/// On a logarithmic axis, the ends and the step are in powers of ten.
struct Axis {
    ends: [f64; 2],
    step: f64,
    is_log: bool,
    pixels: [f64; 2],
}

impl Axis {
    fn new<'a>(
        values: impl Iterator<Item = &'a f64>,
        range: Option<[f64; 2]>,
        is_log: bool,
        pixels: [f64; 2],
        ticks: f64,
    ) -> Self {
        let scaled = |value: f64| if is_log { libm::log10(value) } else { value };
        let finite = values.map(|&value| scaled(value)).filter(|value| value.is_finite());
        let extent = finite
            .map(|value| [value; 2])
            .reduce(|[low, high], [value, _]| [low.min(value), high.max(value)]);
        let [low, high] = range.map(|ends| ends.map(scaled)).or(extent).unwrap_or([0.0, 1.0]);
        let pad = if high - low > 1e-12 * high.abs() {
            0.0
        } else {
            (0.1 * high.abs()).max(f64::from(high == 0.0 || is_log))
        };
        let rough = ((high + pad) / ticks - (low - pad) / ticks).max(if is_log {
            1.0
        } else {
            f64::MIN_POSITIVE
        });
        let power = libm::exp10(libm::log10(rough).floor());
        let step = power
            * [(1.41, 1.0), (3.16, 2.0), (7.07, 5.0)]
                .into_iter()
                .find(|&(limit, _)| rough / power < limit)
                .map_or(10.0, |(_, step)| step);
        let ends = if range.is_some() {
            [low, high]
        } else {
            [((low - pad) / step).floor() * step, ((high + pad) / step).ceil() * step]
        };
        Self { ends, step, is_log, pixels }
    }

    fn place(&self, value: f64) -> f64 {
        let share = (if self.is_log { libm::log10(value) } else { value } - self.ends[0])
            / (self.ends[1] - self.ends[0]);
        self.pixels[0]
            + (self.pixels[1] - self.pixels[0])
                * if share.is_finite() { share.clamp(-1e4, 1e4) } else { share }
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let first = (self.ends[0] / self.step).floor();
        let marks = (0..16).map(move |count| (first + f64::from(count)) * self.step);
        // A few powers of ten have their 2s and 5s between.
        let between: &[f64] = if self.is_log && self.ends[1] - self.ends[0] < 3.5 {
            &[1.0, 2.0, 5.0]
        } else {
            &[1.0]
        };
        let values = marks.flat_map(move |mark| {
            between
                .iter()
                .map(move |factor| factor * if self.is_log { libm::exp10(mark) } else { mark })
        });
        let inside =
            self.pixels[0].min(self.pixels[1]) - 0.01..=self.pixels[0].max(self.pixels[1]) + 0.01;
        values
            .map(|value| {
                (self.place(value), plain(format!("{value:.13e}").parse().unwrap_or(value)))
            })
            .filter(move |(at, _)| inside.contains(at))
    }
}
