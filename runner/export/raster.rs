//! A figure's panels on one sheet, enlarged by whole numbers, without their labels.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, DynamicImage, Rgb, RgbImage};

use crate::events::{Drawn, Figure, Panel};

/// Small boards are enlarged towards this many pixels.
const LEAST_SIDE: usize = 256;
const GAP: usize = 4;
const MAX_PIXELS: usize = 1 << 28;

pub fn png(sheet: &Sheet) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, sheet.size[0] as u32, sheet.size[1] as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    if let Some(delay) = sheet.delay {
        encoder.set_animated(sheet.frames.len() as u32, 0)?;
        encoder.set_frame_delay((1000.0 * delay).round() as u16, 1000)?;
    }
    let mut writer = encoder.write_header()?;
    sheet.pictures().try_for_each(|picture| anyhow::Ok(writer.write_image_data(&picture?)?))?;
    writer.finish()?;
    Ok(bytes)
}

/// The mean difference of each colour channel from those of a PNG, from 0 to 1.
pub fn distance(drawn: &Drawn, reference: &[u8]) -> Result<f64> {
    let (sheet, decoder) = (
        Sheet::new(drawn)?,
        PngDecoder::with_limits(Cursor::new(reference), image::Limits::default())?,
    );
    let mut references: Box<dyn Iterator<Item = _>> = match decoder.is_apng()? {
        true => Box::new(
            decoder
                .apng()?
                .into_frames()
                .map(|frame| frame.map(|frame| frame.into_buffer().into())),
        ),
        false => Box::new([DynamicImage::from_decoder(decoder)].into_iter()),
    };
    let mut total = 0;
    for panels in &sheet.frames {
        let (ours, theirs) = (
            sheet.draw(panels)?,
            references.next().context("the reference has fewer frames")??.into_rgb8(),
        );
        ensure!(
            ours.dimensions() == theirs.dimensions(),
            "the figure is {:?} pixels and the reference {:?}",
            ours.dimensions(),
            theirs.dimensions()
        );
        total +=
            ours.iter().zip(theirs.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>();
    }
    ensure!(references.next().is_none(), "the reference has more frames");
    Ok(total as f64 / (255 * 3 * sheet.size[0] * sheet.size[1] * sheet.frames.len()) as f64)
}

pub struct Sheet<'a> {
    /// For a clip, the seconds of each frame.
    pub delay: Option<f64>,
    frames: Vec<&'a [Panel]>,
    columns: usize,
    /// The longer side that panels are enlarged towards.
    side: usize,
    cell: [usize; 2],
    pub size: [usize; 2],
}

impl<'a> Sheet<'a> {
    pub fn new(drawn: &Drawn<'a>) -> Result<Self> {
        let (frames, columns) = drawn
            .panels()
            .with_context(|| format!("a {} is not a picture", drawn.figure.kind()))?;
        let panels = || frames.iter().copied().flatten();
        let side = panels()
            .map(|panel| panel.width.max(panel.height))
            .max()
            .context("the clip has no frames yet")?
            .max(LEAST_SIDE);
        let widest = |length: fn(&Panel) -> usize| {
            panels().map(|panel| length(panel) * scale(panel, side)).max().unwrap_or(1)
        };
        let cell = [widest(|panel| panel.width), widest(|panel| panel.height)];
        let rows = frames.iter().map(|panels| panels.len().div_ceil(columns)).max().unwrap_or(1);
        let size = [columns * (cell[0] + GAP) - GAP, rows * (cell[1] + GAP) - GAP];
        ensure!(
            size[0] * size[1] <= MAX_PIXELS,
            "a sheet of {} × {} is past the limit of {MAX_PIXELS} pixels",
            size[0],
            size[1]
        );
        let delay = if let Figure::Clip { frames, seconds, .. } = drawn.figure {
            Some(seconds / *frames as f64)
        } else {
            None
        };
        Ok(Self { delay, frames, columns, side, cell, size })
    }

    pub fn pictures(&self) -> impl Iterator<Item = Result<RgbImage>> {
        self.frames.iter().map(|panels| self.draw(panels))
    }

    fn draw(&self, panels: &[Panel]) -> Result<RgbImage> {
        let mut sheet =
            RgbImage::from_pixel(self.size[0] as u32, self.size[1] as u32, Rgb([255; 3]));
        for (index, panel) in panels.iter().enumerate() {
            let (picture, scale) = (decode(panel)?.into_rgb8(), scale(panel, self.side));
            let left = index % self.columns * (self.cell[0] + GAP)
                + (self.cell[0] - panel.width * scale) / 2;
            let top = index / self.columns * (self.cell[1] + GAP)
                + (self.cell[1] - panel.height * scale) / 2;
            let mut targets = sheet.chunks_exact_mut(3 * self.size[0]).skip(top);
            for row in picture.as_chunks::<3>().0.chunks_exact(panel.width) {
                let wide: Vec<_> =
                    row.iter().flat_map(|&pixel| std::iter::repeat_n(pixel, scale)).collect();
                targets.by_ref().take(scale).for_each(|target| {
                    target[3 * left..][..3 * wide.len()].copy_from_slice(wide.as_flattened())
                });
            }
        }
        Ok(sheet)
    }
}

fn scale(panel: &Panel, side: usize) -> usize {
    side / panel.width.max(panel.height)
}

pub fn decode(panel: &Panel) -> Result<DynamicImage> {
    if panel.is_encoded {
        return Ok(DynamicImage::from_decoder(PngDecoder::new(Cursor::new(&panel.data))?)?);
    }
    Ok(image::RgbaImage::from_raw(panel.width as u32, panel.height as u32, panel.data.clone())
        .context("a frame is cut short")?
        .into())
}
