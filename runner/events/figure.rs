//! Figures as data: pictures at their own resolution, and everything else as numbers and text.

use orbium_kernels::draw::Picture;
use serde::{Deserialize, Serialize};

use super::Value;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Figure {
    Image {
        panel: Panel,
    },
    Montage {
        panels: Vec<Panel>,
        columns: usize,
    },
    /// Its frames follow as events of their own.
    Clip {
        frames: usize,
        seconds: f64,
        columns: usize,
    },
    Plot(Plot),
    Table(Table),
}

impl Figure {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Image { .. } => "image",
            Self::Montage { .. } => "montage",
            Self::Clip { .. } => "clip",
            Self::Plot(_) => "plot",
            Self::Table(_) => "table",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Panel {
    pub label: String,
    pub width: usize,
    pub height: usize,
    #[serde(with = "serde_bytes")]
    #[cfg_attr(test, ts(type = "Uint8Array<ArrayBuffer>"))]
    pub png: Vec<u8>,
    /// Of the size and the colours, so it does not depend on how they are encoded.
    pub digest: String,
}

impl Panel {
    pub fn new(label: String, picture: &Picture) -> Result<Self, png::EncodingError> {
        let (width, height) = (picture.size.width(), picture.size.height());
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(picture.palette.as_flattened());
        encoder.set_compression(png::Compression::Fastest);
        encoder.write_header()?.write_image_data(&picture.pixels)?;
        Ok(Self { label, width, height, png, digest: pixel_digest(picture) })
    }
}

fn pixel_digest(picture: &Picture) -> String {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&(picture.size.width() as u64).to_le_bytes());
    let mut palette = [[0; 4]; 256];
    palette
        .iter_mut()
        .zip(&picture.palette)
        .for_each(|(entry, &[r, g, b])| *entry = [r, g, b, 255]);
    // A hasher of its own starts the pixels on a chunk boundary, where BLAKE3 is fastest.
    let mut pixels = blake3::Hasher::new();
    for indices in picture.pixels.chunks(1 << 14) {
        pixels.update(
            indices
                .iter()
                .map(|&index| palette[usize::from(index)])
                .collect::<Vec<_>>()
                .as_flattened(),
        );
    }
    super::digest(hasher.update(pixels.finalize().as_bytes()).finalize())
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Plot {
    pub series: Vec<Series>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    pub x_range: Option<[f64; 2]>,
    pub y_range: Option<[f64; 2]>,
    pub log_x: bool,
    pub log_y: bool,
    /// Dots, not lines.
    pub points: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Series {
    pub label: String,
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Table {
    /// Empty for a table with no heading row.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}
