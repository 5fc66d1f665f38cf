// What every pass can call. The constants that describe the world come before this.
// Names that start with `o_` are Orbium's own, and are not for hand-written shaders.

struct o_Clock { step: f32, time: f32, keys: vec2u }

@group(0) @binding(0) var<uniform> o_clock: o_Clock;
@group(0) @binding(1) var<storage> o_values: array<f32>;
@group(0) @binding(2) var<storage> o_cells: array<f32>;
@group(0) @binding(3) var<storage> o_particles: array<f32>;
@group(0) @binding(4) var<storage, read_write> o_out: array<f32>;
// Each total is 64 bits, low word first.
@group(0) @binding(5) var<storage, read_write> o_ink: array<atomic<u32>>;
// Where each cell's particles start, then their ids in order. See sort.wgsl.
@group(0) @binding(6) var<storage, read_write> o_sorted: array<u32>;

// The number of an element, in a dispatch that may have been folded to fit the adapter.
fn o_element(group: vec3u, groups: vec3u, local: u32) -> u32 {
    return (group.y * groups.x + group.x) * o_GROUP + local;
}

fn o_mix(seed: u32) -> u32 {
    var x = (seed ^ (seed >> 16u)) * o_MIX.x;
    x = (x ^ (x >> 15u)) * o_MIX.y;
    return x ^ (x >> 16u);
}

fn o_draw(a: u32, key: u32, b: u32) -> f32 {
    return f32(o_mix(o_mix(a + key) ^ b) >> 8u) * (1.0 / 16777216.0);
}

fn o_random(element: u32, stream: u32) -> f32 {
    return o_draw(element, o_clock.keys.x, o_clock.keys.y + stream * o_GOLDEN);
}

fn o_hash(a: f32, b: f32) -> f32 {
    return o_draw(select(bitcast<u32>(a), 0u, a == 0.0), o_GOLDEN, select(bitcast<u32>(b), 0u, b == 0.0));
}

fn o_index(at: f32, count: u32) -> u32 {
    return min(u32(max(at, 0.0)), count - 1u);
}

// The number of the nearest cell to a column and row.
fn o_cell_at(column: f32, row: f32) -> u32 {
    return o_index(row, u32(o_SIZE.y)) * u32(o_SIZE.x) + o_index(column, u32(o_SIZE.x));
}

// The rest after division, never negative. `%` of a negative number differs between drivers.
fn o_turned(at: i32, count: i32) -> i32 {
    return select(i32(u32(at) % u32(count)), count - 1 - i32(u32(-1 - at) % u32(count)), at < 0);
}

// The number of the cell at a column and row, or -1 outside the walls.
fn o_cell(at: vec2i) -> i32 {
    if o_WRAPS { return o_turned(at.y, o_SIZE.y) * o_SIZE.x + o_turned(at.x, o_SIZE.x); }
    return select(-1, at.y * o_SIZE.x + at.x, all(vec2u(at) < vec2u(o_SIZE)));
}

// As `o_cell`, for a place that is less than one turn outside.
fn o_beside(at: vec2i) -> i32 {
    if !o_WRAPS { return o_cell(at); }
    let inside = vec2i(min(min(vec2u(at), vec2u(at + o_SIZE)), vec2u(at - o_SIZE)));
    return inside.y * o_SIZE.x + inside.x;
}

fn o_read(channel: u32, cell: i32) -> f32 {
    if o_WRAPS { return o_cells[channel * o_CELLS + u32(cell)]; }
    return select(0.0, o_cells[channel * o_CELLS + u32(max(cell, 0))], cell >= 0);
}

fn o_add_ink(at: u32, units: i32) {
    let before = atomicAdd(&o_ink[2u * at], u32(units));
    let high = u32(before + u32(units) < before) + u32(units >> 31u);
    if high != 0u { atomicAdd(&o_ink[2u * at + 1u], high); }
}

fn o_deposit(plane: u32, cell: u32, units: f32) {
    if units != 0.0 { o_add_ink(plane * o_CELLS + cell, i32(units)); }
}

// Reading leaves the ink clear for the next time.
fn o_take_ink(at: u32) -> f32 {
    let low = atomicExchange(&o_ink[2u * at], 0u);
    let high = i32(atomicExchange(&o_ink[2u * at + 1u], 0u)) + i32(low >> 31u);
    return f32(high) * 65536.0 + f32(i32(low)) * (1.0 / 65536.0);
}

fn o_position(id: u32) -> vec3f {
    let z = select(0.0, o_particles[o_Z * o_COUNT + id], o_Z > 0u);
    return vec3f(o_particles[id], o_particles[o_COUNT + id], z);
}

// A walk over one particle's neighbours: by row of the hash, then by cell, then by id.
struct Neighbours {
    id: u32,
    offset: o_Vector,
    distance: f32,
    o_own: u32,
    o_centre: vec3f,
    o_first: vec2i,
    o_count: vec2i,
    o_part: i32,
    o_at: u32,
    o_end: u32,
}

fn neighbours(id: u32) -> Neighbours {
    var walk: Neighbours;
    walk.o_own = id;
    walk.o_centre = o_position(id);
    let counts = vec2i(i32(o_values[o_HASH + 1u]), i32(o_values[o_HASH + 2u]));
    let per_unit = vec2f(o_values[o_HASH + 3u], o_values[o_HASH + 4u]);
    var first = vec2i(floor(clamp((walk.o_centre.xy - o_values[o_HASH]) * per_unit, vec2f(-1e9), vec2f(1e9))));
    var last = vec2i(floor(clamp((walk.o_centre.xy + o_values[o_HASH]) * per_unit, vec2f(-1e9), vec2f(1e9))));
    if !o_WRAPS {
        first = clamp(first, vec2i(0), counts - 1);
        last = clamp(last, vec2i(0), counts - 1);
    }
    walk.o_first = vec2i(o_turned(first.x, counts.x), o_turned(first.y, counts.y));
    walk.o_count = min(last - first + 1, counts);
    return walk;
}

fn next(walk: ptr<function, Neighbours>) -> bool {
    var found = false;
    while !found && (walk.o_at < walk.o_end || walk.o_part < 2 * walk.o_count.y) {
        if walk.o_at < walk.o_end {
            walk.id = o_sorted[o_ORDER + walk.o_at];
            walk.o_at += 1u;
            var way = o_position(walk.id) - walk.o_centre;
            if o_WRAPS {
                let sides = vec2f(o_SIZE);
                way = vec3f(select(select(way.xy, way.xy + sides, way.xy < -0.5 * sides), way.xy - sides, way.xy > 0.5 * sides), way.z);
            }
            let squared = way.x * way.x + way.y * way.y + way.z * way.z;
            found = squared < o_values[o_RADIUS] * o_values[o_RADIUS] && walk.id != walk.o_own;
            walk.offset = o_vector(way);
            walk.distance = sqrt(squared);
        } else {
            // A row has two parts: up to the right edge, and whatever lies round it.
            let columns = i32(o_values[o_HASH + 1u]);
            let row = ((walk.o_first.y + walk.o_part / 2) % i32(o_values[o_HASH + 2u])) * columns;
            let end = walk.o_first.x + walk.o_count.x;
            let part = select(vec2i(walk.o_first.x, min(end, columns)), vec2i(0, max(end - columns, 0)), walk.o_part % 2 == 1);
            walk.o_at = o_sorted[row + part.x];
            walk.o_end = o_sorted[row + part.y];
            walk.o_part += 1;
        }
    }
    return found;
}
