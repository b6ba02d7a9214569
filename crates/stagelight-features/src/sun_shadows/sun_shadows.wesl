// The share of the sun that reaches a point, from its cascades. Light space has +Z toward the sun.

import stagelight::types::{Fragment, Surface};

struct Cascades {
    // A rotation, so a vector times it is in light space.
    world_from_light: mat4x4f,
    // A column for each cascade: its least corner in light space, and its texels to a metre.
    windows: mat4x4f,
    // Metres in front of the camera at which each ends.
    ends: vec4f,
    // The camera's, since a mirror's view uses the same cascades.
    depth_plane: vec4f,
    // A plane that gives the metres by which a simplified mesh may lie under the one that cast the shadow.
    mesh_error: vec4f,
    count: f32,
    // Along a cascade's side.
    texels: f32,
    // 1 / the size of the texture, which holds the cascades side by side.
    texel: vec2f,
}

const BLEND = 0.1;
const DEPTH_RANGE = 256.0;

var<uniform> cascades: Cascades;
var sun_shadow_map: texture_depth_2d;
@wrap(clamp) @filtering(bilinear) var sun_shadow_map_sampler: sampler_comparison;

// A tent three texels wide round `at`, from four bilinear comparisons placed so that their weights add up to it.
fn filtered(at: vec2f, depth: f32) -> f32 {
    let centre = floor(at + 0.5);
    let along = at + 0.5 - centre;
    let low_weight = 3.0 - 2.0 * along;
    let high_weight = 1.0 + 2.0 * along;
    let low = (centre - 1.5 + (2.0 - along) / low_weight) * cascades.texel;
    let high = (centre + 0.5 + along / high_weight) * cascades.texel;
    let upper = tap(low, depth) * low_weight.x + tap(vec2f(high.x, low.y), depth) * high_weight.x;
    let lower = tap(vec2f(low.x, high.y), depth) * low_weight.x + tap(high, depth) * high_weight.x;
    return (upper * low_weight.y + lower * high_weight.y) / 16.0;
}

fn tap(uv: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(sun_shadow_map, sun_shadow_map_sampler, uv, depth);
}

fn sun_shadow(f: Fragment, s: Surface, visible: vec3f) -> vec3f {
    let lifted = f.position + f.normal * dot(cascades.mesh_error, vec4f(f.position, 1.0));
    let position = (vec4f(lifted, 0.0) * cascades.world_from_light).xyz;
    let normal = (vec4f(f.normal, 0.0) * cascades.world_from_light).xyz;
    // In texels: just far enough off the surface that the filter's outer taps clear it, however it slopes.
    let offset = normal * (length(normal.xy) * 1.7) + vec3f(0.0, 0.0, 0.7);
    let depth = dot(cascades.depth_plane, vec4f(f.position, 1.0));
    var index = dot(step(cascades.ends, vec4f(depth)), vec4f(1.0));
    var shade = 0.0;
    // It runs a second time only where one cascade fades into the next.
    for (var remaining = 1.0; remaining > 0.0 && index < cascades.count; index += 1.0) {
        // A product instead of an index, which a software rasteriser would look up for one pixel at a time.
        let chosen = vec4f(vec4f(index) == vec4f(0.0, 1.0, 2.0, 3.0));
        let window = cascades.windows * chosen;
        let at = (position - window.xyz) * window.w + offset;
        let inside = all(abs(at.xy - cascades.texels * 0.5) < vec2f(cascades.texels * 0.5 - 2.0)) && at.z > 0.0;
        let share = select(0.0, remaining * saturate((1.0 - depth / dot(cascades.ends, chosen)) / BLEND), inside);
        let texel = vec2f(at.x + index * cascades.texels, cascades.texels - at.y);
        shade += share * (1.0 - filtered(texel, at.z / (cascades.texels * DEPTH_RANGE)));
        remaining -= share;
    }
    return visible * saturate(1.0 - shade);
}
