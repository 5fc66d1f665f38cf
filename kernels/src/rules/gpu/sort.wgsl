// A counting sort of the particles by cell. Here `o_sorted` is atomic. It holds where each cell
// starts, a counter for each cell, the ids by cell in any order, and the ids in their final order.

const COUNTERS = o_ORDER - o_COUNT - o_MAX_CELLS;
const UNORDERED = o_ORDER - o_COUNT;

fn home(id: u32) -> u32 {
    let columns = u32(o_values[o_HASH + 1u]);
    let row = o_index(o_particles[o_COUNT + id] * o_values[o_HASH + 4u], u32(o_values[o_HASH + 2u]));
    return row * columns + o_index(o_particles[id] * o_values[o_HASH + 3u], columns);
}

@compute @workgroup_size(o_GROUP)
fn count(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) local: u32) {
    let id = o_element(group, groups, local);
    if id < o_COUNT { atomicAdd(&o_sorted[COUNTERS + home(id)], 1u); }
}

var<workgroup> totals: array<u32, o_GROUP>;

// One workgroup. Each invocation adds up a stretch of cells, and then numbers it.
@compute @workgroup_size(o_GROUP)
fn scan(@builtin(local_invocation_index) local: u32) {
    let cells = u32(o_values[o_HASH + 1u]) * u32(o_values[o_HASH + 2u]);
    let stretch = (cells + o_GROUP - 1u) / o_GROUP;
    let end = min(cells, (local + 1u) * stretch);
    var total = 0u;
    for (var cell = local * stretch; cell < end; cell++) { total += atomicLoad(&o_sorted[COUNTERS + cell]); }
    totals[local] = total;
    workgroupBarrier();
    var start = 0u;
    for (var before = 0u; before < local; before++) { start += totals[before]; }
    for (var cell = local * stretch; cell < end; cell++) {
        atomicStore(&o_sorted[cell], start);
        start += atomicLoad(&o_sorted[COUNTERS + cell]);
    }
    if local == 0u { atomicStore(&o_sorted[cells], o_COUNT); }
}

// Counting down leaves every counter at 0 for the next sort.
@compute @workgroup_size(o_GROUP)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) local: u32) {
    let id = o_element(group, groups, local);
    if id >= o_COUNT { return; }
    let cell = home(id);
    let place = atomicLoad(&o_sorted[cell]) + atomicSub(&o_sorted[COUNTERS + cell], 1u) - 1u;
    atomicStore(&o_sorted[UNORDERED + place], id);
}

// The order within a cell was left to chance, so each particle counts the lower ids beside it.
@compute @workgroup_size(o_GROUP)
fn rank(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) local: u32) {
    let id = o_element(group, groups, local);
    if id >= o_COUNT { return; }
    let cell = home(id);
    var place = atomicLoad(&o_sorted[cell]);
    let end = atomicLoad(&o_sorted[cell + 1u]);
    for (var at = place; at < end; at++) { place += u32(atomicLoad(&o_sorted[UNORDERED + at]) < id); }
    atomicStore(&o_sorted[o_ORDER + place], id);
}
