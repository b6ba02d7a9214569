// The vertex stage of a full-screen draw: one triangle on the near plane.

import stagelight::view::{view, view_position};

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

// The corner of a unit square that a vertex lies at, where each six vertices are a square's two triangles.
fn tile_corner(index: u32) -> vec2u {
    return (vec2u(0x1au, 0x34u) >> vec2u(index % 6u)) & vec2u(1u);
}

struct Backdrop {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    // The way that the pixel looks, in the world. Not of unit length.
    @location(1) ray: vec3f,
}

// As `cover_far`, for a sky.
@vertex
fn cover_behind(@builtin(vertex_index) index: u32) -> Backdrop {
    let quad = corner(index, 0.0);
    let through = select(view_position(quad.uv, 1.0), vec3f(0.0, 0.0, -1.0), view.orthographic > 0.5);
    return Backdrop(quad.pixel, quad.uv, (view.world_from_view * vec4f(through, 0.0)).xyz);
}
