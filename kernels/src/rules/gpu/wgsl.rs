//! From a graph to WGSL. Sizes are constants in it; parameters never are.

use std::collections::HashSet;
use std::fmt::Write;

use super::super::cells::Cells;
use super::super::graph::{Binary, Graph, Id, Leaf, Node, Reduction, Unary, Varies, slot};
use super::super::model::Pass;
use super::super::{Boundary, Domain, Model, scalar};

/// Invocations in a workgroup. Every adapter allows this many.
pub const GROUP: usize = 256;
const PRELUDE: &str = include_str!("prelude.wgsl");
const ENTRY: &str = "@compute @workgroup_size(o_GROUP)\nfn main(@builtin(workgroup_id) o_group: vec3u, \
    @builtin(num_workgroups) o_groups: vec3u, @builtin(local_invocation_index) o_local: u32) {\n";

/// Words in the buffer of the sort.
pub fn sorted_words(model: &Model) -> usize {
    2 * Cells::most(model.world) + 1 + 2 * model.world.count
}

/// The planes of ink that any pass reads.
pub fn inks(model: &Model) -> usize {
    let read = model.passes.iter().flat_map(|pass| model.nodes(pass));
    read.filter_map(
        |node| if let Node::Leaf(Leaf::Ink(plane)) = node { Some(plane + 1) } else { None },
    )
    .max()
    .unwrap_or(0)
}

pub fn prelude(model: &Model) -> String {
    let (world, z) = (model.world, model.axes().get(2).copied());
    let cells = if model.channels(Domain::Grid).is_empty() { 0 } else { world.size.cells() };
    let (vector, swizzle) = if z.is_some() { ("vec3f", "xyz") } else { ("vec2f", "xy") };
    let numbers = [
        ("GROUP", GROUP),
        ("CELLS", cells),
        ("COUNT", world.count),
        ("Z", z.unwrap_or(0)),
        ("INKS", inks(model)),
        ("RADIUS", slot::RADIUS as usize),
        ("HASH", slot::CELLS as usize),
        ("MAX_CELLS", Cells::most(world)),
        ("ORDER", sorted_words(model) - world.count),
        ("GOLDEN", scalar::GOLDEN as usize),
    ];
    let numbers: String =
        numbers.iter().map(|(name, value)| format!("const o_{name} = {value}u;\n")).collect();
    format!(
        "{numbers}const o_SIZE = vec2i({}, {});\nconst o_WRAPS = {};\nconst o_MIX = vec2u({}u, {}u);\n\
         alias o_Vector = {vector};\nfn o_vector(v: vec3f) -> o_Vector {{ return v.{swizzle}; }}\n{PRELUDE}",
        world.size.width(),
        world.size.height(),
        world.boundary == Boundary::Wrap,
        scalar::MIX[0],
        scalar::MIX[1],
    )
}

pub fn sort(model: &Model) -> String {
    let prelude = prelude(model);
    let shared = prelude.split("// A walk over").next().unwrap_or_default();
    [
        &shared.replace("o_sorted: array<u32>", "o_sorted: array<atomic<u32>>"),
        include_str!("sort.wgsl"),
    ]
    .concat()
}

pub fn splat(canvas: &Model) -> String {
    [&prelude(canvas), include_str!("splat.wgsl")].concat()
}

/// The start of `main`, up to where `id` and `at` say which element this is.
pub fn entry(model: &Model, domain: Domain, in_cell_order: bool) -> String {
    let count = model.elements(domain);
    // Particles that are near each other read the same neighbours, so they go in one workgroup.
    let id = if in_cell_order { "o_sorted[o_ORDER + o_turn]" } else { "o_turn" };
    format!(
        "{ENTRY}let o_turn = o_element(o_group, o_groups, o_local);\nif o_turn >= {count}u {{ return; }}\nlet id = {id};\n\
         let at = vec2i(vec2u(id % u32(o_SIZE.x), id / u32(o_SIZE.x)));\n"
    )
}

/// A pass that changes the state copies the channels that it does not write.
pub fn pass(model: &Model, pass: &Pass, is_drawing: bool) -> String {
    let (graph, count) = (&model.graph, model.elements(pass.domain));
    let needed = graph.needed(pass.roots(), |_| false);
    let mut late = HashSet::new();
    for &id in &needed {
        if matches!(graph.node(id), Node::Reduce(..))
            || graph.node(id).operands().any(|operand| late.contains(&operand))
        {
            late.insert(id);
        }
    }
    let lets = |wanted: &dyn Fn(Id) -> bool| {
        statements(graph, needed.iter().copied().filter(|&id| wanted(id)), |leaf| read(model, leaf))
    };
    let by_pair = |id: Id| graph.varies[id as usize] == Varies::Pair;

    let mut out = [
        prelude(model),
        entry(model, pass.domain, !late.is_empty()),
        lets(&|id| !by_pair(id) && !late.contains(&id)),
    ]
    .concat();
    let (starts, steps): (String, String) =
        needed.iter().filter_map(|&id| reduction(id, graph.node(id))).unzip();
    if !late.is_empty() {
        let _ = write!(
            out,
            "{starts}var walk = neighbours(id);\nwhile next(&walk) {{\n{}{steps}}}\n",
            lets(&by_pair)
        );
    }
    out += &lets(&|id| late.contains(&id) && !matches!(graph.node(id), Node::Reduce(..)));
    for &(channel, id) in &pass.writes {
        let _ = writeln!(
            out,
            "o_out[{channel}u * {count}u + id] = select(n{id}, 0.0, abs(n{id}) < 1.17549435e-38);"
        );
    }
    let from = if pass.domain == Domain::Grid { "o_cells" } else { "o_particles" };
    for channel in (0..model.channels(pass.domain).len())
        .filter(|&channel| !is_drawing && pass.writes.iter().all(|write| write.0 != channel))
    {
        let _ = writeln!(
            out,
            "o_out[{channel}u * {count}u + id] = {from}[{channel}u * {count}u + id];"
        );
    }
    for deposit in &pass.deposits {
        let _ = writeln!(
            out,
            "o_deposit({}u, o_cell_at(n{}, n{}), n{});",
            deposit.channel, deposit.x, deposit.y, deposit.units
        );
    }
    out + "}\n"
}

/// A `let` for each node. Node `k` is called `nk`.
pub fn statements(
    graph: &Graph,
    ids: impl Iterator<Item = Id>,
    read: impl Fn(Leaf) -> String,
) -> String {
    let expression = |id: Id| match graph.node(id) {
        Node::Constant(bits) if f32::from_bits(bits).is_finite() => {
            format!("{:e}f", f32::from_bits(bits))
        }
        // WGSL has no constant that is not finite.
        Node::Constant(bits) => format!("bitcast<f32>({bits}u | u32(o_clock.step < 0.0))"),
        Node::Value(slot::STEP) => "o_clock.step".into(),
        Node::Value(slot::TIME) => "o_clock.time".into(),
        Node::Value(index) => format!("o_values[{index}]"),
        Node::Leaf(leaf) => read(leaf),
        Node::Unary(op, a) => match op {
            Unary::Abs => format!("abs(n{a})"),
            Unary::Floor => format!("floor(n{a})"),
            Unary::Sqrt => format!("sqrt(n{a})"),
            Unary::Pow2 => format!("bitcast<f32>(u32(i32(n{a}) + 127) << 23u)"),
            Unary::Exponent => format!("f32((bitcast<u32>(n{a}) >> 23u) & 255u) - 127.0"),
        },
        Node::Binary(op, a, b) => match op {
            Binary::Add => format!("n{a} + n{b}"),
            Binary::Sub => format!("n{a} - n{b}"),
            Binary::Mul => format!("n{a} * n{b}"),
            Binary::Div => format!("n{a} / n{b}"),
            Binary::Min => format!("select(n{b}, n{a}, n{a} < n{b})"),
            Binary::Max => format!("select(n{b}, n{a}, n{a} > n{b})"),
            Binary::Lt => format!("f32(n{a} < n{b})"),
            Binary::Le => format!("f32(n{a} <= n{b})"),
            Binary::Eq => format!("f32(n{a} == n{b})"),
            Binary::Hash => format!("o_hash(n{a}, n{b})"),
        },
        Node::Fused(a, b, c) => format!("fma(n{a}, n{b}, n{c})"),
        Node::Select(condition, yes, no) => format!("select(n{yes}, n{no}, n{condition} == 0.0)"),
        Node::Cell(channel, x, y) => {
            format!("o_cells[{channel}u * o_CELLS + o_cell_at(n{x}, n{y})]")
        }
        Node::Particle(channel, index) => {
            format!("o_particles[{channel}u * o_COUNT + o_index(n{index}, o_COUNT)]")
        }
        Node::Entry { start, len, index } => {
            format!("o_values[{start}u + o_index(n{index}, {len}u)]")
        }
        Node::Reduce(..) => unreachable!("a reduction is a loop"),
    };
    ids.map(|id| format!("let n{id} = {};\n", expression(id))).collect()
}

fn read(model: &Model, leaf: Leaf) -> String {
    let size = model.world.size;
    match leaf {
        Leaf::Tap { channel, dx: 0, dy: 0 } => format!("o_cells[{channel}u * o_CELLS + id]"),
        Leaf::Tap { channel, dx, dy } => {
            let near = dx.unsigned_abs() as usize <= size.width()
                && dy.unsigned_abs() as usize <= size.height();
            format!(
                "o_read({channel}u, {}(at + vec2i({dx}, {dy})))",
                if near { "o_beside" } else { "o_cell" }
            )
        }
        Leaf::Column => "f32(at.x)".into(),
        Leaf::Row => "f32(at.y)".into(),
        Leaf::Ink(plane) => format!("o_take_ink({plane}u * o_CELLS + id)"),
        Leaf::Own(channel) => format!("o_particles[{channel}u * o_COUNT + id]"),
        Leaf::Id => "f32(id)".into(),
        Leaf::Random(stream) => format!("o_random(id, {stream}u)"),
        Leaf::Other(channel) => format!("o_particles[{channel}u * o_COUNT + walk.id]"),
        Leaf::OtherId => "f32(walk.id)".into(),
        Leaf::Offset(axis) if axis < model.axes().len() => format!("walk.offset[{axis}]"),
        Leaf::Offset(_) => "0.0".into(),
        Leaf::Running(_) => unreachable!("a reduction is a loop"),
    }
}

/// What comes before the loop, and what goes in it.
fn reduction(id: Id, node: Node) -> Option<(String, String)> {
    let Node::Reduce(reduction, value, score) = node else { return None };
    let most = format!("{:e}f", f32::MAX);
    Some(match reduction {
        Reduction::Sum | Reduction::FadingSum => {
            (format!("var n{id} = 0.0;\n"), format!("n{id} += n{value};\n"))
        }
        Reduction::Least => (
            format!("var n{id} = {most};\n"),
            format!("if n{value} < n{id} {{ n{id} = n{value}; }}\n"),
        ),
        Reduction::Greatest => (
            format!("var n{id} = -{most};\n"),
            format!("if n{value} > n{id} {{ n{id} = n{value}; }}\n"),
        ),
        Reduction::Best => (
            format!("var n{id} = 0.0;\nvar score{id} = -{most};\nvar who{id} = o_COUNT;\n"),
            format!(
                "if n{score} > score{id} || (n{score} == score{id} && walk.id < who{id}) \
                 {{ n{id} = n{value}; score{id} = n{score}; who{id} = walk.id; }}\n"
            ),
        ),
    })
}
