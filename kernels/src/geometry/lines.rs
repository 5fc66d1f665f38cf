//! Polylines and dots, in a plane or in space. As in a field, x runs right and y runs down.

use std::sync::Arc;

use glam::DVec3;

use crate::draw::{LIGHT, Picture, Rgb, strokes};
use crate::{Error, Result, Size};

/// The longer side of a picture, unless another size is asked for.
const PIXELS: f64 = 400.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Style {
    pub color: Rgb,
    pub opacity: f32,
    /// In pixels.
    pub width: f32,
}

impl Style {
    pub fn check(&self) -> Result<()> {
        Error::unless_within("opacity", self.opacity, 0.0, 1.0)?;
        Error::unless_within("width", self.width, 0.0, 1000.0)
    }
}

impl Default for Style {
    fn default() -> Self {
        Self { color: LIGHT, opacity: 1.0, width: 1.25 }
    }
}

/// With one point, it is a dot.
#[derive(Debug, Clone, PartialEq)]
pub struct Polyline {
    pub points: Vec<[f64; 3]>,
    pub closed: bool,
    pub style: Style,
}

/// The left, top, right and bottom of what is drawn.
pub type Window = [f64; 4];

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Lines {
    lines: Arc<Vec<Polyline>>,
    window: Option<Window>,
    /// A picture under them, which covers its own world.
    backdrop: Option<Arc<Picture>>,
    /// For a whole scene: the axis through the origin that it is turned round.
    up: Option<[f64; 3]>,
}

impl Polyline {
    pub fn open(points: Vec<[f64; 3]>, style: Style) -> Self {
        Self { points, closed: false, style }
    }

    pub fn segments(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let closing = self
            .points
            .last()
            .zip(self.points.first())
            .filter(|_| self.closed && self.points.len() > 1);
        self.points
            .iter()
            .zip(self.points.iter().skip(1))
            .chain(closing)
            .map(|(&from, &to)| [from.into(), to.into()])
    }

    /// Its segments, or for a dot, one of no length.
    pub fn marks(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.segments().chain(
            self.points.first().filter(|_| self.points.len() == 1).map(|&point| [point.into(); 2]),
        )
    }

    /// Of its shadow on the plane, with its ends joined. It is positive if it runs clockwise.
    pub fn area(&self) -> f64 {
        let Some(&first) = self.points.first() else { return 0.0 };
        self.segments()
            .map(|[from, to]| (from - DVec3::from(first)).cross(to - DVec3::from(first)).z / 2.0)
            .sum()
    }
}

impl Lines {
    pub fn new(mut lines: Vec<Polyline>) -> Result<Self> {
        lines.retain(|line| !line.points.is_empty());
        for Polyline { points, style, .. } in &lines {
            points
                .as_flattened()
                .iter()
                .try_for_each(|&at| Error::unless_within("points", at, -1e30, 1e30))?;
            style.check()?;
        }
        Ok(Self { lines: Arc::new(lines), ..Self::default() })
    }

    /// Drawn in a fixed window, whatever they hold.
    pub fn framed(self, window: Window) -> Result<Self> {
        let [left, top, right, bottom] = window;
        if !(right - left).is_normal()
            || !(bottom - top).is_normal()
            || right < left
            || bottom < top
        {
            return Err(Error::new(
                "window",
                "must be `[left, top, right, bottom]`, finite and with some area",
            ));
        }
        Ok(Self { window: Some(window), ..self })
    }

    /// Drawn on a picture, in its world.
    pub fn over(self, picture: Picture) -> Self {
        let window = Some([0.0, 0.0, picture.world.width() as f64, picture.world.height() as f64]);
        Self { window, backdrop: Some(Arc::new(picture)), ..self }
    }

    pub(crate) fn staged(self, up: [f64; 3]) -> Self {
        Self { up: Some(up), ..self }
    }

    pub fn up(&self) -> Option<[f64; 3]> {
        self.up
    }

    pub fn restyled(&self, change: impl Fn(Style) -> Style) -> Result<Self> {
        let lines =
            self.lines.iter().map(|line| Polyline { style: change(line.style), ..line.clone() });
        Ok(Self { lines: Self::new(lines.collect())?.lines, ..self.clone() })
    }

    /// These and then others. The first window and backdrop that there are stand.
    pub fn and(&self, others: &Self) -> Self {
        let lines = Arc::new([&self.lines[..], &others.lines[..]].concat());
        Self {
            lines,
            window: self.window.or(others.window),
            backdrop: self.backdrop.clone().or_else(|| others.backdrop.clone()),
            up: self.up.or(others.up),
        }
    }

    /// The first `share` of the segments and dots, in the window of the whole.
    pub fn prefix(&self, share: f64) -> Result<Self> {
        Error::unless_within("share", share, 0.0, 1.0)?;
        let count = |line: &Polyline| line.marks().count();
        let mut left =
            (share * self.lines.iter().map(count).sum::<usize>() as f64).round() as usize;
        let lines = self.lines.iter().map_while(|line| {
            let taken = left.min(count(line));
            left -= taken;
            (taken > 0).then(|| {
                if taken == count(line) {
                    line.clone()
                } else {
                    Polyline::open(line.points[..=taken].into(), line.style)
                }
            })
        });
        Ok(Self { lines: Arc::new(lines.collect()), window: Some(self.window()), ..self.clone() })
    }

    pub fn polylines(&self) -> &[Polyline] {
        &self.lines
    }

    pub fn backdrop(&self) -> Option<&Picture> {
        self.backdrop.as_deref()
    }

    pub fn segments(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.lines.iter().flat_map(Polyline::segments)
    }

    pub fn length(&self) -> f64 {
        self.segments().fold(0.0, |sum, [from, to]| sum + from.distance(to))
    }

    /// What they enclose. One that runs the other way round is a hole.
    pub fn area(&self) -> f64 {
        self.lines.iter().map(Polyline::area).sum::<f64>().abs()
    }

    /// From the first point to the last.
    pub fn gap(&self) -> f64 {
        let ends = self.segments().next().zip(self.segments().last());
        ends.map_or(0.0, |([first, _], [_, last])| first.distance(last))
    }

    pub fn has_depth(&self) -> bool {
        self.points().any(|point| point.z != 0.0)
    }

    /// The least and the greatest of each coordinate.
    pub fn bounds(&self) -> Option<[DVec3; 2]> {
        self.points()
            .map(|point| [point; 2])
            .reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
    }

    /// Their own, or else their bounds with a margin, widened to at most two to one.
    pub fn window(&self) -> Window {
        self.window.unwrap_or_else(|| {
            let [low, high] = self.bounds().unwrap_or_default();
            let (centre, sides) = ((low + high) / 2.0, (high - low).truncate());
            let longer = Some(sides.max_element())
                .filter(|&longer| longer > 1e-9 * centre.length())
                .unwrap_or(1.0 + centre.length());
            let half = sides.max(glam::DVec2::splat(longer / 2.0)) / 2.0 + 0.04 * longer;
            [centre.x - half.x, centre.y - half.y, centre.x + half.x, centre.y + half.y]
        })
    }

    /// In a square window round their own.
    pub fn square(&self) -> Result<Self> {
        let [left, top, right, bottom] = self.window();
        let (x, y, half) =
            ((left + right) / 2.0, (top + bottom) / 2.0, (right - left).max(bottom - top) / 2.0);
        self.clone().framed([x - half, y - half, x + half, y + half])
    }

    /// In pixels, with the window's shape.
    pub fn usual_size(&self) -> Size {
        let [left, top, right, bottom] = self.window();
        let longer = (right - left).max(bottom - top);
        // A whole number of pixels to each of a backdrop's keeps its cells even.
        let own = self
            .backdrop()
            .map(|picture| longer * picture.size.width() as f64 / picture.world.width() as f64);
        let pixels = own.map_or(PIXELS, |own| (own * (PIXELS / own).round().max(1.0)).min(4096.0));
        let [width, height] = [right - left, bottom - top]
            .map(|side| (side / longer * pixels).round().max(1.0) as usize);
        Size::new(width, height).expect("both sides are from 1 to 4096")
    }

    /// Seen along z.
    pub fn picture(&self) -> Result<Picture> {
        strokes::draw(self, self.usual_size())
    }

    pub fn svg(&self) -> String {
        super::svg::write(self)
    }

    fn points(&self) -> impl Iterator<Item = DVec3> {
        self.lines.iter().flat_map(|line| &line.points).map(|&point| point.into())
    }
}
