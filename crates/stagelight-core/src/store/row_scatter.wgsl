// Copies matrices into the objects' rows. `row_scatter.rs` packs them.

struct Moved {
    matrix: array<vec4f, 3>,
    low: vec3f,
    object: u32,
}

struct Movers {
    count: u32,
    list: array<Moved>,
}

@group(0) @binding(0) var<storage> movers: Movers;
@group(0) @binding(1) var<storage, read_write> object_rows: array<vec4f>;

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if id.x < movers.count {
        let moved = movers.list[id.x];
        let first = moved.object * 8u;
        object_rows[first] = moved.matrix[0];
        object_rows[first + 1u] = moved.matrix[1];
        object_rows[first + 2u] = moved.matrix[2];
        object_rows[first + 7u] = vec4f(moved.low, object_rows[first + 7u].w);
    }
}
