// The vertex stage of a full-screen draw: one triangle on the near plane.

struct Quad {
    @builtin(position) pixel: vec4f,
    // From the top left.
    @location(0) uv: vec2f,
}

fn corner(index: u32, depth: f32) -> Quad {
    let uv = vec2f(f32(index & 2u), f32((index & 1u) << 1u));
    return Quad(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), depth, 1.0), uv);
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Quad {
    return corner(index, 1.0);
}

// On the far plane, behind everything.
@vertex
fn cover_far(@builtin(vertex_index) index: u32) -> Quad {
    return corner(index, 0.0);
}
