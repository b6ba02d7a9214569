// Culls rigid objects for one view, chooses their levels, and lists each in its draw. `indirect.rs` lays the buffers out.

struct View {
    planes: array<vec4f, 16>,
    plane_count: u32,
    object_count: u32,
    // Metres that a mesh may stray by.
    tolerance: f32,
}

struct Candidate {
    object: u32,
    // The draw of its whole mesh.
    draw: u32,
    most_error: f32,
}

// Of one draw: its mesh's box, its level's error, and the draw of the next level or NONE.
struct Level {
    center: vec3f,
    error: f32,
    half: vec3f,
    coarser: u32,
}

struct Draw {
    index_count: u32,
    instance_count: atomic<u32>,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
}

const NONE = 0xffffffffu;

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> candidates: array<Candidate>;
@group(0) @binding(2) var<storage> levels: array<Level>;
@group(0) @binding(3) var<storage> object_rows: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(5) var<storage, read_write> instances: array<u32>;

@compute @workgroup_size(64)
fn cull(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= view.object_count {
        return;
    }
    let own = candidates[id.x];
    let m = mat3x4f(object_rows[own.object * 8u], object_rows[own.object * 8u + 1u], object_rows[own.object * 8u + 2u]);
    let center = vec4f(levels[own.draw].center, 1.0) * m;
    // With room for the rounding of a place far from the origin.
    let half = levels[own.draw].half * mat3x3f(abs(m[0].xyz), abs(m[1].xyz), abs(m[2].xyz)) + abs(center) * 1e-6;
    for (var at = 0u; at < view.plane_count; at++) {
        let plane = view.planes[at];
        if dot(plane.xyz, center) + plane.w + dot(abs(plane.xyz), half) < 0.0 {
            return;
        }
    }
    let squares = m[0].xyz * m[0].xyz + m[1].xyz * m[1].xyz + m[2].xyz * m[2].xyz;
    let allowed = min(view.tolerance, own.most_error) / sqrt(max(squares.x, max(squares.y, squares.z)));
    var draw = own.draw;
    for (var next = levels[draw].coarser; next != NONE; next = levels[next].coarser) {
        draw = select(draw, next, levels[next].error < allowed);
    }
    instances[draws[draw].first_instance + atomicAdd(&draws[draw].instance_count, 1u)] = own.object;
}
