//! Lines and dots that authors draw, measure and overlay.

use orbium_kernels::Size;
use orbium_kernels::draw::{byte, strokes};
use orbium_kernels::fields::Field;
use orbium_kernels::geometry::{self, Lines, Point, Polyline, Style};
use rhai::{Array, Dynamic};

use super::figures::Image;
use super::record;
use super::rules::{Color, Numbers};
use super::subject::Subject;
use crate::script::declare::{Api, Finite, Mismatch, Object, Unused, arg, options};
use crate::script::problem::{Failure, Outcome};

options! {
    struct Look {
        /// Cream by default.
        color: Color,
        /// From 0 to 1. 1 by default.
        opacity: f64,
        /// In pixels: 1.25 for a line by default, and 4 for a dot.
        width: f64,
        /// `[left, top, right, bottom]`: the part of the plane that is drawn. By default, enough to hold them.
        window: Vec<f64>,
    }
}

options! {
    struct LineOptions {
        /// Joins each line's last point to its first.
        closed: bool,
        ..look: Look
    }
}

const BOUNDS: [&str; 4] = ["left", "top", "right", "bottom"];

pub fn declare(api: &mut Api) {
    api.topic(
        "Lines",
        "Polylines and dots. A point is `[x, y]`, `[x, y, z]` or a vector, and y runs down. They are drawn as seen along z, 400 pixels \
         across. In a still figure they can be saved as SVG, and turned round if they have depth.",
    );
    api.declare(
        "lines(points, options)",
        "One line through an array of points, or one for each of several such arrays.",
        |Strokes(strokes), LineOptions { closed, look }| {
            let line = |Points(points)| Polyline {
                points: points.into_iter().map(Into::into).collect(),
                closed: closed.unwrap_or(false),
                style: Style::default(),
            };
            look.on(Lines::new(strokes.into_iter().map(line).collect())?)
        },
    )
    .when_unused(Unused::Show);
    api.declare(
        "dots(points, options)",
        "A round dot at each point. The points may also be the rows of a field.",
        |Points(points), look: Look| {
            let dot = |point: Point| {
                Polyline::open(vec![point.into()], Style { width: 4.0, ..Style::default() })
            };
            look.on(Lines::new(points.into_iter().map(dot).collect())?)
        },
    )
    .when_unused(Unused::Show);
    api.declare(
        "field.contours(level)",
        "Where a field passes a level, in the window of the field. A cell's value is at its middle. A line that meets an edge ends there.",
        |field: Field, Finite(level)| geometry::contours(&field, level as f32),
    );
    api.declare(
        "lines.set(options)",
        "The same lines, drawn in another way.",
        |lines: Lines, look: Look| look.on(lines),
    )
    .when_unused(Unused::Assign);
    api.declare(
        "lines + others",
        "Both, the second on top. The first window that either was given stands.",
        |lines: Lines, others: Lines| lines.and(&others),
    );
    api.declare(
        "lines.over(picture)",
        "The lines on top of a simulation, field or image, in its coordinates.",
        |lines: Lines, under: Subject| under.picture().map(|picture| lines.over(picture)),
    )
    .when_unused(Unused::Show);
    api.declare(
        "lines.square()",
        "The same lines in a square window, to stand beside others.",
        |lines: Lines| lines.square(),
    );
    api.declare(
        "lines.prefix(share)",
        "The first `share` of the segments, from 0 to 1, in the window of the whole.",
        |lines: Lines, share: f64| lines.prefix(share),
    );
    api.declare(
        "lines.image(size)",
        "Their picture, at a size in pixels.",
        |lines: Lines, size: Option<Size>| {
            strokes::draw(&lines, size.unwrap_or(lines.usual_size())).map(Image::new)
        },
    );
    api.declare("lines.count", "How many lines and dots there are, how many of the lines are closed, and how many straight segments they have.", |lines: Lines| lines.polylines().len());
    api.declare("lines.loops", "", |lines: Lines| {
        lines.polylines().iter().filter(|line| line.closed).count()
    });
    api.declare("lines.segments", "", |lines: Lines| lines.segments().count());
    api.declare(
        "lines.length",
        "Their total length, the area that they enclose, and the distance from the first point to the last. For the area each line's ends \
         are joined, and one that runs the other way round is a hole.",
        |lines: Lines| lines.length(),
    );
    api.declare("lines.area", "", |lines: Lines| lines.area());
    api.declare("lines.gap", "", |lines: Lines| lines.gap());
    api.declare(
        "lines.bounds",
        "The least and greatest coordinates, as `#{ left, top, right, bottom }`, or `()`.",
        |lines: Lines| {
            lines
                .bounds()
                .map(|[low, high]| record(BOUNDS, [low.x, low.y, high.x, high.y].map(Into::into)))
        },
    )
    .with_keys(&BOUNDS);
    api.declare("lines.points()", "The points of each line.", |lines: Lines| {
        let axes = if lines.has_depth() { 3 } else { 2 };
        lines
            .polylines()
            .iter()
            .map(|line| line.points.iter().map(|point| point[..axes].to_vec()).collect())
            .collect::<Vec<Vec<_>>>()
    });
    api.declare("lines.svg()", "The text of an SVG file of them.", |lines: Lines| lines.svg());
    api.object::<Lines>();
}

impl Look {
    fn on(self, lines: Lines) -> Outcome<Lines> {
        let color = self.color.map(|color| color.plain("color")).transpose()?;
        let lines = lines.restyled(|style| Style {
            color: color.map_or(style.color, |color| color.map(byte)),
            opacity: self.opacity.map_or(style.opacity, |opacity| opacity as f32),
            width: self.width.map_or(style.width, |width| width as f32),
        })?;
        let Some(window) = self.window else { return Ok(lines) };
        Ok(lines.framed(
            window
                .try_into()
                .map_err(|_| Failure::about("window", "must be `[left, top, right, bottom]`"))?,
        )?)
    }
}

/// A point in the plane, or in space.
pub struct Place(pub Point);

arg!(Place, "`[x, y]`, `[x, y, z]` or a vector", [Array, super::rules::Vector], |value| {
    let numbers = match value.is_array() {
        true => Vec::<Finite>::take(value)?.into_iter().map(|number| number.0).collect::<Vec<_>>(),
        false => Numbers::take(value)?.values.into_iter().map(f64::from).collect(),
    };
    point(&numbers).map(Place)
});

fn point(numbers: &[f64]) -> Result<Point, Mismatch> {
    match *numbers {
        [x, y] => Ok(Point::new(x, y, 0.0)),
        [x, y, z] => Ok(Point::new(x, y, z)),
        _ => Err(Mismatch::Found(format!("is a point of {} numbers", numbers.len()))),
    }
}

pub struct Points(pub Vec<Point>);

arg!(Points, "an array of points, or a field with a row for each", [Array, Field], |value| {
    match value.try_cast_result::<Field>() {
        Ok(field) => {
            let rows = field.values().chunks(field.size().width().max(1));
            rows.map(|row| {
                point(&row.iter().map(|&at| at.into()).collect::<Vec<_>>())
                    .map_err(Mismatch::inside)
            })
            .collect::<Result<_, _>>()
            .map(Points)
        }
        Err(other) => Vec::<Place>::take(other)
            .map(|places| Points(places.into_iter().map(|place| place.0).collect())),
    }
});

struct Strokes(Vec<Points>);

arg!(Strokes, "an array of points, or an array of such arrays", [Array, Field], |value| {
    let holds_points = |item: &Dynamic| {
        item.as_array_ref().is_ok_and(|inner| {
            inner.first().is_none_or(|first| !first.is_int() && !first.is_float())
        })
    };
    let is_nested = value.as_array_ref().is_ok_and(|items| items.first().is_some_and(holds_points));
    if is_nested { Vec::take(value) } else { Points::take(value).map(|one| vec![one]) }.map(Strokes)
});

impl Object for Lines {
    const NAME: &'static str = "Lines";

    fn describe(&self) -> String {
        format!("Lines({}, with {} segments)", self.polylines().len(), self.segments().count())
    }
}
