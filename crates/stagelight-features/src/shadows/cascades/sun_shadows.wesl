// The share of the sun that reaches a point, from its cascades. Light space has +Z toward the sun.

import stagelight::sun_space::world_from_sun;
import stagelight::types::{Fragment, Surface};

struct Cascades {
    // For each cascade: its least corner in light space, and its texels to a metre.
    windows: array<vec4f, 4>,
    // Metres in front of the camera at which each ends.
    ends: vec4f,
    // The camera's, since a mirror's view uses the same cascades.
    depth_plane: vec4f,
    // A simplified mesh may lie depth * x + y metres under the one that cast the shadow.
    mesh_error: vec2f,
    count: f32,
}

const BLEND = 0.1;
const DEPTH_RANGE = 256.0;

var<uniform> cascades: Cascades;
// The cascades, side by side.
var sun_shadow_map: texture_depth_2d;
@wrap(clamp) @filtering(bilinear) var sun_shadow_map_sampler: sampler_comparison;

// A tent three texels wide round `at`, from four bilinear comparisons placed so that their weights add up to it.
fn filtered(at: vec2f, depth: f32) -> f32 {
    let centre = floor(at + 0.5);
    let along = at + 0.5 - centre;
    let low_weight = 3.0 - 2.0 * along;
    let high_weight = 1.0 + 2.0 * along;
    let texel = 1.0 / vec2f(textureDimensions(sun_shadow_map));
    let low = (centre - 1.5 + (2.0 - along) / low_weight) * texel;
    let high = (centre + 0.5 + along / high_weight) * texel;
    let upper = tap(low, depth) * low_weight.x + tap(vec2f(high.x, low.y), depth) * high_weight.x;
    let lower = tap(vec2f(low.x, high.y), depth) * low_weight.x + tap(high, depth) * high_weight.x;
    return (upper * low_weight.y + lower * high_weight.y) / 16.0;
}

fn tap(uv: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(sun_shadow_map, sun_shadow_map_sampler, uv, depth);
}

fn sun_shadow(f: Fragment, s: Surface, visible: vec3f) -> vec3f {
    let texels = f32(textureDimensions(sun_shadow_map).y);
    let depth = dot(cascades.depth_plane, vec4f(f.position, 1.0));
    let lifted = f.position + f.normal * (depth * cascades.mesh_error.x + cascades.mesh_error.y);
    let position = lifted * world_from_sun();
    let normal = f.normal * world_from_sun();
    // In texels: just far enough off the surface that the filter's outer taps clear it, however it slopes.
    let offset = normal * (length(normal.xy) * 1.7) + vec3f(0.0, 0.0, 0.7);
    // Past the last cascade's end, its share is 0.
    var index = min(dot(step(cascades.ends.xyz, vec3f(depth)), vec3f(1.0)), max(cascades.count - 1.0, 0.0));
    var shade = 0.0;
    var remaining = 1.0;
    // It runs a second time only where one cascade fades into the next.
    loop {
        let window = cascades.windows[i32(index)];
        let end = dot(cascades.ends, vec4f(vec4f(index) == vec4f(0.0, 1.0, 2.0, 3.0)));
        let at = (position - window.xyz) * window.w + offset;
        let inside = all(abs(at.xy - texels * 0.5) < vec2f(texels * 0.5 - 2.0)) & (at.z > 0.0) & (window.w > 0.0);
        let share = select(0.0, remaining * saturate((1.0 - depth / end) / BLEND), inside);
        shade += share * (1.0 - filtered(vec2f(at.x + index * texels, texels - at.y), at.z / (texels * DEPTH_RANGE)));
        remaining -= share;
        index += 1.0;
        if (remaining <= 0.0) | (index >= cascades.count) {
            break;
        }
    }
    return visible * saturate(1.0 - shade);
}
