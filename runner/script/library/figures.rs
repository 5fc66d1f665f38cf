//! Showing things: single pictures and montages.

use std::sync::Arc;

use orbium_kernels::draw::Picture;
use rayon::prelude::*;
use rhai::{Array, Dynamic, Engine, NativeCallContext, Scope};

use super::subject::Subject;
pub use crate::events::Encoding;
use crate::events::{self, Event, Panel, Saved, Value};
use crate::script::declare::{Api, Arg, Count, Mismatch, Object, Text, Unused, arg, options};
use crate::script::host;
use crate::script::problem::{Failure, Outcome};

/// Browsers refuse a canvas with a longer side.
const MAX_SIDE: usize = 16_384;

options! {
    struct ShowOptions {
        /// A line under the figure. Colour scales are named there without being asked for.
        caption: String,
    }
}

options! {
    struct MontageOptions {
        /// Panels in a row. By default up to 4, or else a square.
        columns: Count,
    }
}

pub fn declare(api: &mut Api) {
    api.topic("Figures", "Pictures keep their own resolution, at most 16,384 pixels a side, and the browser scales them.");
    api.declare(
        "show(value, options)",
        "Draws a simulation, field, image, lines, mesh, montage, plot or table. An array of pictures is a montage. Anything else is printed.",
        |context: &NativeCallContext, value: Dynamic, options: ShowOptions| show(context.engine(), value, options.caption),
    );
    api.declare(
        "montage(panels, options)",
        "Pictures side by side. Each panel is a simulation, field, image, lines or mesh, or `[label, picture]`.",
        |panels: Panels, options: MontageOptions| {
            montage(panels, options.columns, Encoding::Still)
                .map(|(figure, legend)| Figure::new(figure, legend))
        },
    )
    .when_unused(Unused::Show);
    api.declare(
        "download(name, text)",
        "Offers some text as a file to save, as in `download(\"ash.rle\", board.rle())`. It counts as a figure, so `run --out` writes it.",
        download,
    );
    api.object::<Image>();
    api.object::<Figure>();
}

fn download(name: String, text: String) -> Outcome<()> {
    let parts = name.rsplit_once('.').filter(|(stem, extension)| {
        let is_plain = |symbol: char| symbol.is_alphanumeric() || " -_.".contains(symbol);
        stem.starts_with(char::is_alphanumeric)
            && name.chars().all(is_plain)
            && (1..=8).contains(&extension.len())
    });
    let (_, extension) = parts.ok_or_else(|| {
        Failure::about(
            "name",
            format!("must be a plain file name with an extension, but is {name:?}"),
        )
    })?;
    let figure = events::Figure::File { file: Saved { extension: extension.into(), text }, name };
    host::emit(Event::Figure { figure, caption: None, legend: Vec::new() })
}

/// Shows a box's last value, unless that is what it has just measured.
pub fn show_last(engine: &Engine, value: Dynamic) -> Outcome<()> {
    let measured = host::with(|host| host.just_measured.take())?;
    if value.is_unit()
        || measured.is_some_and(|measured| {
            Value::take(value.clone()).is_ok_and(|last| last.to_string() == measured.to_string())
        })
    {
        return Ok(());
    }
    show(engine, value, None)
}

fn show(engine: &Engine, value: Dynamic, caption: Option<String>) -> Outcome<()> {
    if host::is_muted() {
        return Ok(());
    }
    let is_list = value.as_array_ref().is_ok_and(|items| items.first().is_some_and(is_panel));
    let figure = if value.is::<Figure>() {
        value.cast::<Figure>()
    } else if is_panel(&value) || is_list {
        drawn(value, None, Encoding::Still).map(|(figure, legend)| Figure::new(figure, legend))?
    } else {
        let text: String = engine.eval_expression_with_scope(
            Scope::new().push_dynamic("value", value),
            "to_string(value)",
        )?;
        host::print(&caption.map_or(text.clone(), |caption| format!("{caption}: {text}")));
        return Ok(());
    };
    match figure.0.as_deref().cloned() {
        Some((figure, legend)) => host::emit(Event::Figure { figure, caption, legend }),
        None if caption.is_none() => Ok(()),
        None => Err(Failure::about("caption", "comes too late for a clip")
            .hint("put it among the options of `animate`".to_owned())),
    }
}

/// A figure, a picture or some panels, as a figure and its legend.
pub fn drawn(
    value: Dynamic,
    columns: Option<Count>,
    encoding: Encoding,
) -> Outcome<(events::Figure, Vec<String>)> {
    if let Some(figure) =
        value.read_lock::<Figure>().and_then(|figure| figure.0.as_deref().cloned())
    {
        return Ok(figure);
    }
    let is_alone = is_picture(&value);
    match montage(Panels::named("value", value)?, columns, encoding)? {
        (events::Figure::Montage { mut panels, .. }, legend) if is_alone => {
            Ok((events::Figure::Image { panel: panels.remove(0) }, legend))
        }
        many => Ok(many),
    }
}

fn montage(
    panels: Panels,
    columns: Option<Count>,
    encoding: Encoding,
) -> Outcome<(events::Figure, Vec<String>)> {
    let columns = panels.columns(columns);
    panels
        .encode(encoding)
        .map(|(panels, legend)| (events::Figure::Montage { panels, columns }, legend))
}

/// A figure and its legend, not yet shown. It is empty for a clip, which shows itself as it is made.
#[derive(Clone, Default)]
pub struct Figure(Option<Arc<(events::Figure, Vec<String>)>>);

impl Figure {
    pub fn new(figure: events::Figure, legend: Vec<String>) -> Self {
        Self(Some(Arc::new((figure, legend))))
    }

    pub fn of_table(table: events::Table) -> Self {
        Self::new(events::Figure::Table(table), Vec::new())
    }
}

impl Object for Figure {
    const NAME: &'static str = "Figure";

    fn describe(&self) -> String {
        format!("Figure({})", self.0.as_ref().map_or("clip", |figure| figure.0.kind()))
    }
}

#[derive(Clone)]
pub struct Image(pub Arc<Picture>);

impl Image {
    pub fn new(picture: Picture) -> Self {
        Self(Arc::new(picture))
    }
}

impl Object for Image {
    const NAME: &'static str = "Image";

    fn describe(&self) -> String {
        format!("Image({})", self.0.size)
    }
}

/// One or more labelled pictures.
pub struct Panels(Vec<(String, Subject)>);

arg!(
    Panels,
    "one or more simulations, fields or images, each alone or as `[label, picture]`",
    [Dynamic],
    |value| {
        if is_panel(&value) {
            return Ok(Panels(vec![panel(value)?]));
        }
        let panels = Vec::<Dynamic>::take(value)?
            .into_iter()
            .map(|item| panel(item).map_err(Mismatch::inside));
        let panels = panels.collect::<Result<Vec<_>, _>>()?;
        if panels.is_empty() { Err(Mismatch::Found("is empty".into())) } else { Ok(Panels(panels)) }
    }
);

impl Panels {
    pub fn columns(&self, asked: Option<Count>) -> usize {
        let count = self.0.len();
        asked.map_or(if count <= 4 { count } else { (count - 1).isqrt() + 1 }, |Count(asked)| {
            asked.min(count)
        })
    }

    /// The panels, and each colour scale among them once.
    pub fn encode(self, encoding: Encoding) -> Outcome<(Vec<Panel>, Vec<String>)> {
        let encoded: Vec<_> = self
            .0
            .into_par_iter()
            .map(|(label, subject)| encode(label, subject, encoding))
            .collect();
        let (panels, legend): (_, Vec<_>) = encoded.into_iter().collect::<Outcome<_>>()?;
        Ok((
            panels,
            legend.into_iter().flatten().collect::<indexmap::IndexSet<_>>().into_iter().collect(),
        ))
    }
}

/// A panel, and its colour scale.
fn encode(label: String, subject: Subject, encoding: Encoding) -> Outcome<(Panel, Option<String>)> {
    let (saved, solid) =
        if encoding == Encoding::Still { subject.extras()? } else { (None, subject.scene()?) };
    let mut picture = subject.picture()?;
    if picture.size.width().max(picture.size.height()) > MAX_SIDE {
        let message =
            format!("a picture of {} is past the limit of {MAX_SIDE} pixels a side", picture.size);
        return Err(Failure::new(message)
            .hint("show a part of it, with `.crop(…)` on its field".to_owned()));
    }
    if picture.size.cells() == 0 {
        return Err(Failure::new("an empty field cannot be drawn"));
    }
    let legend = picture.legend.take();
    let panel =
        Panel::new(label, picture, encoding).map_err(|error| Failure::new(error.to_string()))?;
    Ok((Panel { saved: saved.map(Box::new), solid: solid.map(Box::new), ..panel }, legend))
}

fn is_picture(value: &Dynamic) -> bool {
    Subject::types().contains(&value.type_id())
}

fn is_panel(value: &Dynamic) -> bool {
    let labelled = |pair: &[Dynamic]| matches!(pair, [label, picture] if Text::types().contains(&label.type_id()) && is_picture(picture));
    is_picture(value) || value.as_array_ref().is_ok_and(|items| labelled(&items))
}

fn panel(value: Dynamic) -> Result<(String, Subject), Mismatch> {
    let (label, subject) = match value.try_cast_result::<Array>() {
        Ok(pair) => {
            let [label, subject] = <[Dynamic; 2]>::take(pair.into())?;
            (Text::take(label)?.0, subject)
        }
        Err(subject) => (String::new(), subject),
    };
    Ok((label, Subject::take(subject)?))
}
