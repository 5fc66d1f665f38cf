//! A clip as a GIF or an MP4.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, Frame};

use super::raster::Sheet;

/// GIF counts in hundredths of a second, and browsers slow down any frame under two.
const SHORTEST: f64 = 2.0;

/// The PATH is searched only once.
pub fn ffmpeg() -> Result<&'static Path> {
    static FOUND: LazyLock<Option<PathBuf>> = LazyLock::new(|| which::which("ffmpeg").ok());
    FOUND.as_deref().context("MP4 needs ffmpeg on the PATH")
}

/// It plays for as long as the clip. A fast one loses frames to do so.
pub fn gif(sheet: &Sheet) -> Result<Vec<u8>> {
    let (mut bytes, mut shown) = (Vec::new(), 0.0);
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, 20);
    encoder.set_repeat(Repeat::Infinite)?;
    for (count, picture) in (1..).zip(sheet.pictures()) {
        let due = (f64::from(count) * 100.0 * sheet.delay.unwrap_or(0.0)).round().max(SHORTEST);
        if due - shown >= SHORTEST {
            let delay = Delay::from_numer_denom_ms(
                10 * (due - std::mem::replace(&mut shown, due)) as u32,
                1,
            );
            encoder.encode_frame(Frame::from_parts(
                DynamicImage::from(picture?).into_rgba8(),
                0,
                0,
                delay,
            ))?;
        }
    }
    drop(encoder);
    Ok(bytes)
}

/// H.264, padded to even sides.
pub fn mp4(sheet: &Sheet) -> Result<Vec<u8>> {
    let (program, folder) = (ffmpeg()?, tempfile::tempdir()?);
    let [video, log] = ["clip.mp4", "log"].map(|name| folder.path().join(name));
    let (size, rate) = (
        format!("{}x{}", sheet.size[0], sheet.size[1]),
        (1.0 / sheet.delay.unwrap_or(1.0)).to_string(),
    );
    let mut child = Command::new(program)
        .args([
            "-v", "error", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", &size, "-r", &rate, "-i",
            "-",
        ])
        .args([
            "-vf",
            "pad=ceil(iw/2)*2:ceil(ih/2)*2",
            "-pix_fmt",
            "yuv420p",
            "-crf",
            "18",
            "-movflags",
            "+faststart",
        ])
        .arg(&video)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(std::fs::File::create(&log)?)
        .spawn()?;
    let mut input = child.stdin.take().context("it is piped")?;
    let sent = sheet.pictures().try_for_each(|picture| anyhow::Ok(input.write_all(&picture?)?));
    drop(input);
    ensure!(child.wait()?.success(), "ffmpeg failed: {}", std::fs::read_to_string(log)?.trim());
    sent.and_then(|()| Ok(std::fs::read(video)?))
}
