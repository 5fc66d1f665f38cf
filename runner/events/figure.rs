//! Figures as data: pictures at their own resolution, and everything else as numbers and text.

use orbium_kernels::draw::{Picture, Pixels};
use serde::{Deserialize, Serialize};

use super::{Solid, Value};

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
    /// Keeps the place of a live loop's picture.
    Live,
    /// `keys` are each series' label and colour.
    Plot {
        plot: Plot,
        svg: String,
        keys: Vec<(String, usize)>,
    },
    Table(Table),
    File {
        name: String,
        file: Saved,
    },
}

impl Figure {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Image { .. } => "image",
            Self::Montage { .. } => "montage",
            Self::Clip { .. } => "clip",
            Self::Live => "live",
            Self::Plot { .. } => "plot",
            Self::Table(_) => "table",
            Self::File { .. } => "file",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Panel {
    pub label: String,
    pub width: usize,
    pub height: usize,
    /// The extent of what it shows, in the model's units.
    pub world: [usize; 2],
    /// A PNG, or in an exported clip a WebP, which may be smaller. Or else plain red, green, blue and alpha bytes.
    #[serde(with = "serde_bytes")]
    #[cfg_attr(test, ts(type = "Uint8Array<ArrayBuffer>"))]
    pub data: Vec<u8>,
    pub is_encoded: bool,
    /// Of the size and the colours, so it does not depend on how they are encoded.
    pub digest: String,
    /// What it shows, as a file.
    pub saved: Option<Box<Saved>>,
    /// What it shows, to be turned round.
    pub solid: Option<Box<Solid>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Saved {
    pub extension: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    /// Kept, and with whatever can be saved or turned round.
    Still,
    Kept,
    /// For a frame that is only watched. It has no digest, and full colour is not compressed, which
    /// would cost both ends more than the loopback does.
    Fleeting,
}

impl Panel {
    pub fn new(
        label: String,
        picture: Picture,
        encoding: Encoding,
    ) -> Result<Self, png::EncodingError> {
        let (width, height, world) = (
            picture.size.width(),
            picture.size.height(),
            [picture.world.width(), picture.world.height()],
        );
        let digest =
            if encoding == Encoding::Fleeting { String::new() } else { pixel_digest(&picture) };
        let blank = Self {
            label,
            width,
            height,
            world,
            data: Vec::new(),
            is_encoded: true,
            digest,
            saved: None,
            solid: None,
        };
        let mut data = Vec::new();
        let mut encoder = png::Encoder::new(&mut data, width as u32, height as u32);
        encoder.set_compression(png::Compression::Fastest);
        let bytes = match &picture.pixels {
            Pixels::Indexed { palette, indices } => {
                encoder.set_color(png::ColorType::Indexed);
                encoder.set_palette(palette.as_flattened());
                indices
            }
            Pixels::Colors(colors) if encoding == Encoding::Fleeting => {
                return Ok(Self {
                    data: bytemuck::cast_slice(colors).into(),
                    is_encoded: false,
                    ..blank
                });
            }
            Pixels::Colors(colors) => {
                encoder.set_color(png::ColorType::Rgba);
                bytemuck::cast_slice(colors)
            }
        };
        encoder.write_header()?.write_image_data(bytes)?;
        Ok(Self { data, ..blank })
    }
}

fn pixel_digest(picture: &Picture) -> String {
    // A hasher of its own starts the pixels on a chunk boundary, where BLAKE3 is fastest.
    let (mut hasher, mut pixels) = (blake3::Hasher::new(), blake3::Hasher::new());
    match &picture.pixels {
        Pixels::Colors(colors) => _ = pixels.update(bytemuck::cast_slice(colors)),
        Pixels::Indexed { palette, indices } => {
            let mut colors = [[0; 4]; 256];
            colors.iter_mut().zip(palette).for_each(|(entry, &[r, g, b])| *entry = [r, g, b, 255]);
            for indices in indices.chunks(1 << 14) {
                pixels.update(
                    indices
                        .iter()
                        .map(|&index| colors[usize::from(index)])
                        .collect::<Vec<_>>()
                        .as_flattened(),
                );
            }
        }
    }
    hasher.update(&(picture.size.width() as u64).to_le_bytes());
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
    /// A low and a high for each point, or for none.
    pub band: Vec<[f64; 2]>,
    /// It is drawn in grey.
    pub is_control: bool,
}

impl Series {
    pub fn new(label: &str, points: impl Iterator<Item = (f64, f64)>) -> Self {
        let (x, y) = points.unzip();
        Self { label: label.into(), x, y, band: Vec::new(), is_control: false }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Table {
    /// Empty for a table with no heading row.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// For a heat map, each cell's colour.
    pub shades: Vec<Vec<Option<[u8; 3]>>>,
}

impl Table {
    pub fn new(columns: Vec<String>, rows: Vec<Vec<Value>>) -> Self {
        Self { columns, rows, shades: Vec::new() }
    }

    /// Text that a spreadsheet would take for a formula gets a `'` before it.
    pub fn csv(&self) -> String {
        let inert = |text: String| {
            if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) {
                format!("'{text}")
            } else {
                text
            }
        };
        let cell = |value: &Value| {
            if value.number().is_some() { value.to_string() } else { inert(value.to_string()) }
        };
        let heading =
            (!self.columns.is_empty()).then(|| self.columns.iter().cloned().map(inert).collect());
        let mut bytes = Vec::new();
        let mut writer = csv::Writer::from_writer(&mut bytes);
        for row in heading
            .into_iter()
            .chain(self.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>()))
        {
            writer.write_record(row).expect("the rows are all as long, and go to memory");
        }
        drop(writer);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
