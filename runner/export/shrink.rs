//! Smaller pictures: for a gallery, and for the clips of a page that is to be published.

use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;

use super::raster::decode;
use crate::events::{Output, Panel};

const THUMBNAIL_SIDE: u32 = 480;
/// A frame is kept as it is if it has no more bytes, and is otherwise held to this side.
const FRAME_BYTES: usize = 16 << 10;
const FRAME_SIDE: u32 = 560;

/// The picture that has most in it, of the first figure that has any. It is a PNG or a JPEG.
pub fn thumbnail(output: &Output) -> Option<Vec<u8>> {
    let (frames, _) = output.figures().iter().find_map(|drawn| drawn.panels())?;
    let richest = frames[frames.len() / 2..]
        .iter()
        .copied()
        .flatten()
        .max_by_key(|panel| panel.data.len())?;
    smaller(richest, THUMBNAIL_SIDE).ok()
}

/// The browser scales it back to the panel's size.
pub fn frame(panel: &Panel) -> Result<Panel> {
    Ok(Panel { data: smaller(panel, FRAME_SIDE)?, ..panel.clone() })
}

/// Packed harder, and if that is not enough, a JPEG.
fn smaller(panel: &Panel, side: u32) -> Result<Vec<u8>> {
    if panel.width.max(panel.height) <= side as usize {
        let packed = repacked(&panel.data)?;
        if packed.len() <= FRAME_BYTES {
            return Ok(packed);
        }
    }
    let (picture, mut jpeg) = (decode(panel)?, Vec::new());
    let picture = if picture.width().max(picture.height()) > side {
        picture.thumbnail(side, side)
    } else {
        picture
    };
    JpegEncoder::new_with_quality(&mut jpeg, 78).encode_image(&picture.into_rgb8())?;
    Ok(if jpeg.len() < panel.data.len() { jpeg } else { panel.data.clone() })
}

/// The same pixels and palette. A worker packs for speed, which takes several times the bytes.
fn repacked(png: &[u8]) -> Result<Vec<u8>> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info()?;
    let (mut pixels, mut packed) = (vec![0; reader.output_buffer_size().unwrap_or(0)], Vec::new());
    reader.next_frame(&mut pixels)?;
    let mut encoder = png::Encoder::with_info(&mut packed, reader.info().clone())?;
    encoder.set_compression(png::Compression::Balanced);
    if reader.info().palette.is_some() {
        encoder.set_filter(png::Filter::NoFilter);
    }
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(packed)
}
