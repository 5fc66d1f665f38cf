//! Passes that an author writes in WGSL, and the names that they can use.

use std::error::Error as _;
use std::fmt::Write;
use std::ops::Range;
use std::sync::LazyLock;

use wgpu::naga;

use super::super::graph::{Leaf, slot};
use super::super::{Boundary, Domain, Expr, Model, World, noise};
use super::wgsl;
use crate::{Error, Result, Size};

#[derive(Debug, Clone)]
pub enum Shader {
    /// Statements that run for each element, with its channels as variables.
    Snippet(String),
    /// A module with a compute entry point called `main`.
    Kernel(String),
}

impl Shader {
    pub(in crate::rules) fn seeks_neighbours(&self) -> bool {
        let (Self::Snippet(text) | Self::Kernel(text)) = self;
        text.split("neighbours").skip(1).any(|rest| rest.trim_start().starts_with('('))
    }

    /// Finds mistakes with no adapter. An error has its place in the author's text.
    pub(in crate::rules) fn check(&self, model: &Model, domain: Domain) -> Result<()> {
        self.compile(model, domain).map(drop)
    }

    /// The whole source, and a kernel's workgroup size.
    pub(super) fn compile(
        &self,
        model: &Model,
        domain: Domain,
    ) -> Result<(String, Option<[u32; 3]>)> {
        let (source, own) = self.source(model, domain);
        let parameter = if matches!(self, Self::Snippet(_)) { "wgsl" } else { "kernel" };
        let refuse = |message: String, spans: Vec<naga::Span>| {
            let inside = spans
                .into_iter()
                .filter_map(naga::Span::to_range)
                .filter(|span| span.start >= own.start && span.start <= own.end + 3);
            let at = inside.min_by_key(Range::len).map(|span| span.start.min(own.end) - own.start);
            let cause = if at.is_none() {
                "; is a channel or parameter named after a word that WGSL keeps?"
            } else {
                ""
            };
            Error {
                at: at.map(|at| (source[own.clone()].into(), at).into()),
                ..Error::new(parameter, format!("is not valid WGSL: {message}{cause}"))
            }
        };
        let module = naga::front::wgsl::parse_str(&source).map_err(|error| {
            refuse(error.message().into(), error.labels().map(|label| label.0).collect())
        })?;
        naga::valid::Validator::new(
            naga::valid::ValidationFlags::all(),
            naga::valid::Capabilities::default(),
        )
        .validate(&module)
        .map_err(|error| {
            let deepest =
                std::iter::successors(error.as_inner().source(), |&cause| cause.source()).last();
            refuse(
                deepest.map_or_else(|| error.to_string(), ToString::to_string),
                error.spans().map(|span| span.0).collect(),
            )
        })?;
        let main = module
            .entry_points
            .iter()
            .find(|entry| entry.name == "main" && entry.stage == naga::ShaderStage::Compute);
        let size = main
            .ok_or_else(|| {
                Error::new(
                    parameter,
                    "needs an entry point: `@compute @workgroup_size(64) fn main(…)`",
                )
            })?
            .workgroup_size;
        Ok((source, matches!(self, Self::Kernel(_)).then_some(size)))
    }

    /// The source, and where the author's text is in it.
    fn source(&self, model: &Model, domain: Domain) -> (String, Range<usize>) {
        let fields = fields(model, domain);
        let mut out =
            [wgsl::prelude(model), NOISE.clone(), state(model, domain, &fields), context(model)]
                .concat();
        let (text, after) = match self {
            Self::Kernel(text) => (text, String::new()),
            Self::Snippet(text) => {
                out += "var<private> c: Context;\nvar<private> o_draws: u32;\nfn random() -> f32 { o_draws++; return random_for(c.id, o_draws); }\n";
                if domain == Domain::Grid {
                    out += "fn tap(dx: i32, dy: i32) -> State { return read_at(c.cell + vec2i(dx, dy)); }\n";
                }
                let each = |form: fn(&Field) -> String| fields.iter().map(form).collect::<String>();
                out += &each(|field| format!("var<private> {}: {};\n", field.name, field.kind()));
                out += "fn o_step() {\n";
                let (entry, loads) = (
                    wgsl::entry(model, domain, self.seeks_neighbours()),
                    each(|field| format!("{0} = o_own.{0};\n", field.name)),
                );
                let stores = each(|field| format!("{}, ", field.name));
                // The channels' names could be hidden by the locals of `main`.
                let run = format!(
                    "fn o_run(o_id: u32) {{\nc = context(o_id);\nlet o_own = read(o_id);\n{loads}o_step();\nwrite(o_id, State({stores}));\n}}\n"
                );
                (text, format!("\n}}\n{run}{entry}o_run(id);\n}}\n"))
            }
        };
        let own = out.len()..out.len() + text.len();
        ([out.as_str(), text, &after].concat(), own)
    }
}

/// A channel, or the channels of one vector.
struct Field {
    name: String,
    channels: Vec<usize>,
}

impl Field {
    fn kind(&self) -> &'static str {
        ["f32", "vec2f", "vec3f"][self.channels.len() - 1]
    }
}

fn fields(model: &Model, domain: Domain) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for (channel, name) in model.channels(domain).iter().enumerate() {
        let is_position = domain == Domain::Particles && model.axes().contains(&channel);
        let name = if is_position { "position" } else { name.split('.').next().unwrap_or(name) };
        match fields.iter_mut().find(|field| field.name == name) {
            Some(field) => field.channels.push(channel),
            None => fields.push(Field { name: name.into(), channels: vec![channel] }),
        }
    }
    fields
}

/// `State`, and the functions that read and write one.
fn state(model: &Model, domain: Domain, fields: &[Field]) -> String {
    let (count, from) =
        (model.elements(domain), if domain == Domain::Grid { "o_cells" } else { "o_particles" });
    let (mut members, mut reads, mut writes) = (String::new(), String::new(), String::new());
    for field @ Field { name, channels } in fields {
        let parts: Vec<_> =
            channels.iter().map(|channel| format!("{from}[{channel}u * COUNT + id]")).collect();
        let _ = write!(members, "{name}: {}, ", field.kind());
        let _ = write!(reads, "{}({}), ", field.kind(), parts.join(", "));
        for (part, channel) in channels.iter().enumerate() {
            let part = if channels.len() > 1 { format!("[{part}]") } else { String::new() };
            let _ = writeln!(writes, "o_out[{channel}u * COUNT + id] = state.{name}{part};");
        }
    }
    let by_place = "fn read_at(at: vec2i) -> State { let id = o_cell(at); if id < 0 { return State(); } return read(u32(id)); }\n";
    format!(
        "const COUNT = {count}u;\nconst SIZE = o_SIZE;\nstruct State {{ {members}}}\nfn read(id: u32) -> State {{ return State({reads}); }}\n\
         fn write(id: u32, state: State) {{\nif id >= COUNT {{ return; }}\n{writes}}}\n{}",
        if domain == Domain::Grid { by_place } else { "" }
    )
}

/// `Context`: what a rule in Rhai finds on `c`, apart from the channels.
fn context(model: &Model) -> String {
    let (mut members, mut values) = (String::new(), String::new());
    for (name, table) in &model.parameters {
        let kind = match table.len {
            1 => "f32".into(),
            2 | 3 => format!("vec{}f", table.len),
            len => format!("array<f32, {len}>"),
        };
        let _ = write!(members, ", {name}: {kind}");
        let _ = write!(
            values,
            ", {kind}({})",
            table.range().map(|index| format!("o_values[{index}]")).collect::<Vec<_>>().join(", ")
        );
    }
    format!(
        "struct Context {{ id: u32, cell: vec2i, step: f32, time: f32, dt: f32, size: vec2f, radius: f32{members} }}\n\
         fn context(id: u32) -> Context {{\nlet cell = vec2i(vec2u(id % u32(SIZE.x), id / u32(SIZE.x)));\n\
         return Context(id, cell, o_clock.step, o_clock.time, o_values[{}], vec2f(SIZE), o_values[o_RADIUS]{values});\n}}\n\
         fn hash(a: f32, b: f32) -> f32 {{ return o_hash(a, b); }}\n\
         fn random_for(id: u32, draw: u32) -> f32 {{ return o_random(id, 0x80000000u + draw); }}\n",
        slot::DT
    )
}

/// The noise of the rules, as functions of a `vec2f`.
static NOISE: LazyLock<String> = LazyLock::new(|| {
    let mut roots = Vec::new();
    let world = World { size: Size::row(1), count: 0, boundary: Boundary::Wrap };
    let model = Model::record(world, |_| {
        let point = [Expr::column(), Expr::row()];
        let functions = [
            ("noise", vec![noise::value(&point)]),
            ("fbm", vec![noise::fbm(&point, 4)]),
            ("curl_noise", noise::curl(&point)),
        ];
        roots.extend(
            functions
                .map(|(name, parts)| (name, parts.into_iter().map(Expr::id).collect::<Vec<_>>())),
        );
        Ok::<_, Error>(())
    });
    let graph = model.expect("it has no passes to be wrong").graph;
    let function = |(name, roots): (&str, Vec<u32>)| {
        let body =
            wgsl::statements(&graph, graph.needed(roots.clone(), |_| false).into_iter(), |leaf| {
                if leaf == Leaf::Column { "p.x" } else { "p.y" }.into()
            });
        let (kind, parts) = (
            ["f32", "vec2f"][roots.len() - 1],
            roots.iter().map(|id| format!("n{id}")).collect::<Vec<_>>().join(", "),
        );
        format!("fn {name}(p: vec2f) -> {kind} {{\n{body}return {kind}({parts});\n}}\n")
    };
    roots.into_iter().map(function).collect()
});
