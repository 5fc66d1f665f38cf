//! Smaller pictures, as WebP: for a gallery, and for the clips of a page that is to be published.

use anyhow::{Result, anyhow};
use webp::{Encoder, WebPConfig};

use super::raster::decode;
use crate::events::{Output, Panel};

pub const MEDIA_TYPE: &str = "image/webp";

const THUMBNAIL_SIDE: u32 = 480;
const FRAME_SIDE: u32 = 560;
/// A picture stays exact if that takes no more bytes, or under half as many again as a lossy one.
const EXACT_BYTES: usize = 3 << 10;
/// A picture with no longer a side is shown enlarged, and so are its flaws.
const SMALL_SIDE: u32 = 256;

/// The picture that has most in it, of the first figure that has any.
pub fn thumbnail(output: &Output) -> Option<Vec<u8>> {
    let (frames, _) = output.figures().iter().find_map(|drawn| drawn.panels())?;
    let richest = frames[frames.len() / 2..]
        .iter()
        .copied()
        .flatten()
        .max_by_key(|panel| panel.data.len())?;
    smaller(richest, THUMBNAIL_SIDE, 80.0).ok()
}

/// The browser scales it back to the panel's size.
pub fn frame(panel: &Panel) -> Result<Panel> {
    Ok(Panel { data: smaller(panel, FRAME_SIDE, 45.0)?, digest: String::new(), ..panel.clone() })
}

fn smaller(panel: &Panel, side: u32, quality: f32) -> Result<Vec<u8>> {
    let whole = decode(panel)?;
    let longest = whole.width().max(whole.height());
    let picture = if longest > side { whole.thumbnail(side, side) } else { whole }.into_rgb8();
    let encode = |exact: bool, quality: f32| {
        let usual =
            WebPConfig::new().map_err(|()| anyhow!("libwebp is not the version built for"))?;
        let config = WebPConfig {
            lossless: exact.into(),
            quality,
            method: if exact { 1 } else { 4 },
            use_sharp_yuv: (!exact && longest <= SMALL_SIDE).into(),
            ..usual
        };
        let encoded =
            Encoder::from_rgb(&picture, picture.width(), picture.height()).encode_advanced(&config);
        encoded
            .map(|bytes| bytes.to_vec())
            .map_err(|error| anyhow!("a picture cannot be made into WebP: {error:?}"))
    };
    let exact = (longest <= side).then(|| encode(true, 25.0)).transpose()?;
    if let Some(exact) = exact.as_ref().filter(|exact| exact.len() <= EXACT_BYTES) {
        return Ok(exact.clone());
    }
    let lossy = encode(false, if longest <= SMALL_SIDE { quality.max(80.0) } else { quality })?;
    Ok(exact.filter(|exact| 2 * exact.len() < 3 * lossy.len()).unwrap_or(lossy))
}
