//! Lines as SVG, in their own coordinates, as they are drawn. A backdrop is left out.

use std::fmt::Write;

use super::{Lines, Style};
use crate::draw::{DARK, Rgb};

pub fn write(lines: &Lines) -> String {
    let ([left, top, right, bottom], size) = (lines.window(), lines.usual_size());
    let (across, down) = (right - left, bottom - top);
    let pixel = across / size.width() as f64;
    // A thousandth of a pixel is finer than any printer.
    let digits = (3.0 - libm::log10(pixel)).ceil().max(0.0) as usize;
    let hex = |[red, green, blue]: Rgb| format!("#{red:02x}{green:02x}{blue:02x}");
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"{left} {top} {across} {down}\" fill=\"none\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<rect x=\"{left}\" y=\"{top}\" width=\"{across}\" height=\"{down}\" fill=\"{}\"/>\n",
        size.width(),
        size.height(),
        hex(DARK),
    );
    for line in lines.polylines() {
        let Style { color, opacity, width } = line.style;
        let _ = write!(
            text,
            "<path stroke=\"{}\" stroke-opacity=\"{opacity}\" stroke-width=\"{:.digits$}\" d=\"M",
            hex(color),
            f64::from(width) * pixel
        );
        for [x, y, _] in &line.points {
            let _ = write!(text, " {x:.digits$},{y:.digits$}");
        }
        // A closed path of one point is drawn as its cap.
        text += if line.closed || line.points.len() == 1 { "Z\"/>\n" } else { "\"/>\n" };
    }
    text + "</svg>\n"
}
