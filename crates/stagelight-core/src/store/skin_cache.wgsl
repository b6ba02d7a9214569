// Skins vertices for all of a view's passes. `stagelight::deform::cached_skin` reads them.

struct Job {
    first_vertex: u32,
    count: u32,
    // In the tables' texture.
    first_joint_row: u32,
    first_output: u32,
}

struct Jobs {
    // Words to a vertex: a position, and then for each set four joints and four weights of 16 bits.
    stride: u32,
    joint_sets: u32,
    list: array<Job>,
}

@group(0) @binding(0) var<storage> jobs: Jobs;
@group(0) @binding(1) var<storage> vertices: array<u32>;
@group(0) @binding(2) var table_texels: texture_2d<u32>;
@group(0) @binding(3) var<storage, read_write> skinned_vertices: array<vec4u>;

fn table_row(at: u32) -> vec4f {
    let width = textureDimensions(table_texels).x;
    return bitcast<vec4f>(textureLoad(table_texels, vec2u(at % width, at / width), 0));
}

fn joint(first: u32, index: u32) -> mat3x4f {
    let row = first + index * 3u;
    return mat3x4f(table_row(row), table_row(row + 1u), table_row(row + 2u));
}

@compute @workgroup_size(64)
fn skin(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let job = jobs.list[group.x];
    for (var vertex = lane; vertex < job.count; vertex += 64u) {
        let at = (job.first_vertex + vertex) * jobs.stride;
        var m = mat3x4f();
        for (var pair = 0u; pair < 2u * jobs.joint_sets; pair++) {
            let word = at + 3u + pair / 2u * 4u + pair % 2u;
            let weights = unpack2x16unorm(vertices[word + 2u]);
            m += joint(job.first_joint_row, vertices[word] & 0xffffu) * weights.x;
            m += joint(job.first_joint_row, vertices[word] >> 16u) * weights.y;
        }
        let position = vec4f(bitcast<vec3f>(vec3u(vertices[at], vertices[at + 1u], vertices[at + 2u])), 1.0) * m;
        // Only directions go through these, so any scale will do that 16 bits can hold.
        let largest = max(max(abs(m[0].xyz), abs(m[1].xyz)), abs(m[2].xyz));
        m *= 1.0 / max(max(largest.x, largest.y), max(largest.z, 1e-30));
        let out = job.first_output + vertex * 2u;
        skinned_vertices[out] = vec4u(bitcast<vec3u>(position), pack2x16snorm(m[0].xy));
        skinned_vertices[out + 1u] = vec4u(
            pack2x16snorm(vec2f(m[0].z, m[1].x)),
            pack2x16snorm(m[1].yz),
            pack2x16snorm(m[2].xy),
            pack2x16snorm(vec2f(m[2].z, 0.0)),
        );
    }
}
