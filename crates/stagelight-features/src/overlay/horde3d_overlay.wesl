// Stands in for Horde3D's overlay.shader.

import stagelight::view::view;

@srgb var albedoMap: texture_2d<f32>;
var albedoMap_sampler: sampler;

// Four corners in order round the quad, each x, y, u and v.
struct Instance {
    @location(0) first: vec4f,
    @location(1) second: vec4f,
    @location(2) third: vec4f,
    @location(3) fourth: vec4f,
    @location(4) color: vec4f,
}

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) color: vec4f,
    @location(1) uv: vec2f,
}

// For a vertex of a triangle strip.
fn corner_of(vertex: u32, quad: Instance) -> vec4f {
    let odd = (vertex & 1u) == 1u;
    return select(select(quad.second, quad.third, odd), select(quad.first, quad.fourth, odd), vertex >= 2u);
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, quad: Instance) -> Varyings {
    let corner = corner_of(vertex, quad);
    let clip = corner.xy * vec2f(2.0 * view.size.y * view.texel.x, -2.0) + vec2f(-1.0, 1.0);
    return Varyings(vec4f(clip, 1.0, 1.0), quad.color, vec2f(corner.z, 1.0 - corner.w));
}

@context(OVERLAY) @blend(alpha) @depth_test(always) @depth_write(false) @cull(none)
@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    return textureSample(albedoMap, albedoMap_sampler, in.uv) * in.color;
}
