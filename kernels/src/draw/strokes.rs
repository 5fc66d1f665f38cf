//! Lines as pixels. A stroke is every point within half its width of the line, with a soft edge.

use glam::{DVec2, Vec2};

use super::{DARK, Picture, Pixels, Rgb};
use crate::geometry::{Lines, Polyline, Style};
use crate::{Result, Size};

/// The window is fitted inside `size`, and keeps its shape.
pub fn draw(lines: &Lines, size: Size) -> Result<Picture> {
    let ([left, top, right, bottom], sides) =
        (lines.window(), DVec2::new(size.width() as f64, size.height() as f64));
    let scale = (sides / DVec2::new(right - left, bottom - top)).min_element();
    let origin = sides / 2.0 - DVec2::new(left + right, top + bottom) / 2.0 * scale;
    let mut pen =
        Pen { size, scale, origin, cover: vec![0; size.fits(6.0)?.cells()], touched: Vec::new() };
    let first = lines.polylines().first().map_or(Style::default(), |line| line.style);
    let world =
        Size::new((right - left).round() as usize, (bottom - top).round() as usize).unwrap_or(size);

    // One colour on the plain ground needs only a byte a pixel.
    if lines.backdrop().is_none()
        && lines.polylines().iter().all(|line| line.style.color == first.color)
    {
        let mut ink = vec![0; size.cells()];
        for line in lines.polylines() {
            pen.stroke(line, |at, share| ink[at] = mix(ink[at], 255, share));
        }
        return Ok(Picture { world, ..Picture::indexed(size, ramp(DARK, first.color), ink) });
    }
    let mut pixels = pen.ground(lines.backdrop());
    for line in lines.polylines() {
        pen.stroke(line, |at, share| {
            pixels[at]
                .iter_mut()
                .zip(line.style.color)
                .for_each(|(old, new)| *old = mix(*old, new, share))
        });
    }
    let legend = lines.backdrop().and_then(|picture| picture.legend.clone());
    Ok(Picture {
        world,
        legend,
        ..Picture::of_colors(size, pixels.into_iter().map(u32::from_ne_bytes).collect())
    })
}

/// A palette that runs from one colour to another.
pub(super) fn ramp(from: Rgb, to: Rgb) -> Vec<Rgb> {
    (0..=255).map(|share| [0, 1, 2].map(|part| mix(from[part], to[part], share))).collect()
}

fn mix(old: u8, new: u8, share: u8) -> u8 {
    ((u32::from(old) * u32::from(255 - share) + u32::from(new) * u32::from(share) + 127) / 255)
        as u8
}

struct Pen {
    size: Size,
    /// From the window to pixels.
    scale: f64,
    origin: DVec2,
    /// How far the line in hand covers each pixel, and which those are. It is all 0 between lines.
    cover: Vec<u8>,
    touched: Vec<usize>,
}

impl Pen {
    /// Calls `paint` once for each pixel that a line touches, so that its joints are no darker.
    fn stroke(&mut self, line: &Polyline, mut paint: impl FnMut(usize, u8)) {
        for ends in line.marks() {
            self.segment(ends.map(|end| end.truncate() * self.scale + self.origin), line.style);
        }
        for at in self.touched.drain(..) {
            paint(at, std::mem::take(&mut self.cover[at]));
        }
    }

    fn segment(&mut self, ends: [DVec2; 2], Style { width, opacity, .. }: Style) {
        // A line thinner than a pixel is drawn that wide, and fainter.
        let (reach, strength) = (width.max(1.0) / 2.0 + 0.5, 255.0 * opacity * width.min(1.0));
        let Some([from, to]) = self.clipped(ends, reach.into()) else { return };
        let (way, columns) = (to - from, self.size.width());
        let per_squared = 1.0 / way.length_squared().max(1e-12);
        let cells = |low: f32, high: f32, side: usize| {
            (low - reach + 0.5) as usize..((high + reach + 0.5) as usize).min(side)
        };
        for row in cells(from.y.min(to.y), from.y.max(to.y), self.size.height()) {
            let y = row as f32 + 0.5;
            // Only the part of the segment that is within reach of this row.
            let [a, b] = match way.y.abs() > 1.0 {
                true => [y - reach, y + reach]
                    .map(|y| from.x + way.x * ((y - from.y) / way.y).clamp(0.0, 1.0)),
                false => [from.x, to.x],
            };
            for column in cells(a.min(b), a.max(b), columns) {
                let offset = Vec2::new(column as f32 + 0.5, y) - from;
                let distance =
                    (offset - way * (offset.dot(way) * per_squared).clamp(0.0, 1.0)).length();
                let (at, share) =
                    (row * columns + column, ((reach - distance).min(1.0) * strength + 0.5) as u8);
                if share > self.cover[at] {
                    self.touched.extend((self.cover[at] == 0).then_some(at));
                    self.cover[at] = share;
                }
            }
        }
    }

    /// The part of a segment that is within `margin` of the picture.
    fn clipped(&self, [from, to]: [DVec2; 2], margin: f64) -> Option<[Vec2; 2]> {
        let (way, mut part) = (to - from, [0.0f64, 1.0f64]);
        for (axis, side) in [self.size.width(), self.size.height()].into_iter().enumerate() {
            let limits = [-margin, side as f64 + margin];
            if from[axis].max(to[axis]) < limits[0] || from[axis].min(to[axis]) > limits[1] {
                return None;
            }
            if from[axis].min(to[axis]) < limits[0] || from[axis].max(to[axis]) > limits[1] {
                let [a, b] = limits.map(|limit| (limit - from[axis]) / way[axis]);
                part = [part[0].max(a.min(b)), part[1].min(a.max(b))];
            }
        }
        (part[0] <= part[1]).then(|| part.map(|part| (from + way * part).as_vec2()))
    }

    fn ground(&self, backdrop: Option<&Picture>) -> Vec<[u8; 4]> {
        let opaque = |[red, green, blue]: Rgb| [red, green, blue, 255];
        let mut pixels = vec![opaque(DARK); self.size.cells()];
        let Some(Picture { size, world, pixels: source, .. }) = backdrop else { return pixels };
        let sides = [
            (self.size.width(), size.width(), world.width()),
            (self.size.height(), size.height(), world.height()),
        ];
        let [columns, rows] = [0, 1].map(|axis| {
            let (ours, theirs, extent) = sides[axis];
            let place = |at: usize| {
                (at as f64 + 0.5 - self.origin[axis]) / self.scale * theirs as f64 / extent as f64
            };
            (0..ours)
                .map(place)
                .map(|at| (0.0..theirs as f64).contains(&at).then_some(at as usize))
                .collect::<Vec<_>>()
        });
        for (pixels, row) in pixels.chunks_exact_mut(self.size.width()).zip(rows) {
            for (pixel, (row, column)) in pixels
                .iter_mut()
                .zip(&columns)
                .filter_map(|(pixel, &column)| Some((pixel, row.zip(column)?)))
            {
                *pixel = match source {
                    Pixels::Indexed { palette, indices } => {
                        opaque(palette[usize::from(indices[row * size.width() + column])])
                    }
                    Pixels::Colors(colors) => colors[row * size.width() + column].to_ne_bytes(),
                };
            }
        }
        pixels
    }
}
