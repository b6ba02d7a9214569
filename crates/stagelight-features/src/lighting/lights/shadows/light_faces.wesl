// Resets faces of an atlas before casters are drawn to them. A face that the GPU has culled has an empty rectangle.

var kept_shadows: texture_2d<f32>;

// `rectangle` is two corners in clip space.
fn far_corner(index: u32, rectangle: vec4f) -> vec4f {
    return vec4f(select(rectangle.xy, rectangle.zw, vec2((index & 1u) != 0u, index > 1u)), 0.0, 1.0);
}

@vertex
fn cover(@builtin(vertex_index) index: u32, @location(0) rectangle: vec4f) -> @builtin(position) vec4f {
    return far_corner(index, rectangle);
}

@context(CLEAR) @depth_test(always) @cull(none)
@vertex
fn clear(@builtin(vertex_index) index: u32, @location(0) rectangle: vec4f) -> @builtin(position) vec4f {
    return far_corner(index, rectangle);
}

// Drawn, not copied: GL gives zeros for a copy of depth, and a copy cannot be called off by the GPU.
@context(RESTORE) @depth_test(always) @cull(none)
@fragment
fn restore(@builtin(position) pixel: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(kept_shadows, vec2i(pixel.xy), 0).x;
}
