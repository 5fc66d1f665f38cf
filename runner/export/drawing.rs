//! Plots and tables as pictures of their own, dark on white.

use anyhow::{Context, Result};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use crate::events::chart::SIZE;
use crate::events::{Table, Value, escaped, short};

/// As the page's light theme has them.
const COLOURS: [&str; 6] = ["#a9412a", "#2b5d9c", "#2c7049", "#77429c", "#8f5a00", "#6b655a"];
/// The height of a line, and about the width of a character.
const LINE: f64 = 20.0;
const CHARACTER: f64 = 7.0;
/// A picture of a table has at most so many rows and columns, and so many characters in a cell.
const MOST: [usize; 3] = [200, 40, 60];

pub fn plot(svg: &str, keys: &[(String, usize)]) -> String {
    let (mut body, mut at) = (
        format!(r#"<svg width="{}" height="{}">{svg}</svg>"#, SIZE[0], SIZE[1]),
        [64.0, SIZE[1] + 12.0],
    );
    for (label, colour) in keys.iter().filter(|(label, _)| !label.is_empty()).take(MOST[0]) {
        let width = 28.0 + CHARACTER * label.chars().count() as f64;
        at = if at[0] + width > SIZE[0] { [64.0, at[1] + LINE] } else { at };
        body += &format!(
            r#"<circle cx="{}" cy="{}" r="4" fill="{}"/><text x="{}" y="{}">{}</text>"#,
            at[0],
            at[1] - 4.0,
            COLOURS[*colour],
            at[0] + 9.0,
            at[1],
            escaped(label)
        );
        at[0] += width;
    }
    sheet([SIZE[0], at[1] + 10.0], &body)
}

pub fn table(Table { columns, rows, shades }: &Table) -> String {
    let text = |value: &Value| {
        if let Value::Float(number) = value { short(*number) } else { value.to_string() }
    };
    let cells = rows.iter().take(MOST[0]).map(|row| row.iter().map(text).collect());
    let more = (rows.len() > MOST[0]).then(|| vec![format!("and {} more", rows.len() - MOST[0])]);
    let lines: Vec<Vec<String>> = [columns.clone()].into_iter().chain(cells).chain(more).collect();
    let (mut body, mut left) = (String::new(), 8.0);
    for column in 0..lines.iter().map(Vec::len).max().unwrap_or(0).min(MOST[1]) {
        let cells = || {
            lines.iter().enumerate().filter_map(|(line, cells)| {
                Some((line, cells.get(column)?.chars().take(MOST[2]).collect::<String>()))
            })
        };
        let width = 16.0
            + CHARACTER * cells().map(|(_, cell)| cell.chars().count()).max().unwrap_or(0) as f64;
        for (line, cell) in cells() {
            let (top, shade) = (
                6.0 + LINE * line as f64,
                line.checked_sub(1).and_then(|row| *shades.get(row)?.get(column)?),
            );
            body.extend(shade.map(|[r, g, b]| format!(r#"<rect x="{left}" y="{top}" width="{width}" height="{LINE}" fill="rgb({r},{g},{b})"/>"#)));
            let class =
                if shade.is_some_and(|[_, green, _]| green < 140) { "pale" } else { "cell" };
            body += &format!(
                r#"<text class="{class}" x="{}" y="{}" text-anchor="end">{}</text>"#,
                left + width - 8.0,
                top + 14.0,
                escaped(&cell)
            );
        }
        left += width;
    }
    sheet(
        [left + 8.0, 12.0 + LINE * lines.len() as f64],
        &format!(r#"{body}<path class="grid" d="M8 {}H{left}"/>"#, 5.5 + LINE),
    )
}

/// At twice its size. The font is built in, so that the pixels are the same everywhere.
pub fn png(svg: &str) -> Result<Vec<u8>> {
    let resolvers = Resolvers { font: &OneFont, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers)?;
    let mut pixels = Pixmap::new(2 * tree.size().width() as u32, 2 * tree.size().height() as u32)
        .context("the figure has no size")?;
    resvg::render(&tree, Transform::from_scale(2.0, 2.0), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}

struct OneFont;

impl FontResolver for OneFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans::regular(), 0))
    }
}

fn sheet([width, height]: [f64; 2], body: &str) -> String {
    let series: String = COLOURS
        .iter()
        .enumerate()
        .map(|(number, colour)| format!(".series-{number}{{color:{colour}}}"))
        .collect();
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="DejaVu Sans, sans-serif" font-size="11"><style>{series}
text{{fill:#6b655a}}text.cell{{fill:#000}}text.pale{{fill:#fff}}.grid{{stroke:#e2dccf}}.band{{fill:currentColor;opacity:0.14}}
.series{{fill:none;stroke:currentColor;stroke-width:1.5;stroke-linecap:round;stroke-linejoin:round}}.dots{{stroke-width:5}}
</style><rect width="{width}" height="{height}" fill="#fff"/>{body}</svg>"##
    )
}
