// Draws particles as ink on a canvas. cpu/splat.rs is its twin. Here `o_particles` holds the planes
// of a drawing pass, and ink is counted in whole parts, so the order of drawing cannot matter.

const POINT = 0.75;

fn add(at: vec2i, ink: vec4f) {
    if any(vec2u(at) >= vec2u(o_SIZE)) { return; }
    let units = vec4i(ink * 65536.0 + 0.5);
    for (var plane = 0u; plane < o_INKS; plane++) {
        if units[plane] > 0 { o_add_ink(plane * o_CELLS + u32(at.y * o_SIZE.x + at.x), units[plane]); }
    }
}

@compute @workgroup_size(o_GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) local: u32) {
    let id = o_element(group, groups, local);
    let count = arrayLength(&o_particles) / 7u;
    if id >= count { return; }
    let centre = vec2f(o_particles[id], o_particles[count + id]);
    let radius = o_particles[2u * count + id];
    if !(radius > 0.0 && all(centre > vec2f(-radius - 0.5)) && all(centre < vec2f(o_SIZE) + radius + 0.5)) { return; }
    let ink = vec4f(o_particles[3u * count + id], o_particles[4u * count + id], o_particles[5u * count + id], o_particles[6u * count + id]);
    if radius <= POINT {
        let corner = floor(centre - 0.5);
        let far = centre - 0.5 - corner;
        for (var side = 0; side < 4; side++) {
            let step = vec2i(side & 1, side >> 1u);
            let share = select(1.0 - far, far, step == vec2i(1));
            add(vec2i(corner) + step, ink * (3.14159265 * radius * radius * share.x * share.y));
        }
        return;
    }
    let first = max(vec2i(centre - radius), vec2i(0));
    let last = min(vec2i(centre + radius), o_SIZE - 1);
    for (var row = first.y; row <= last.y; row++) {
        for (var column = first.x; column <= last.x; column++) {
            let cover = radius + 0.5 - length(vec2f(f32(column), f32(row)) + 0.5 - centre);
            if cover > 0.0 { add(vec2i(column, row), ink * min(cover, 1.0)); }
        }
    }
}
