// The share of the sun that reaches a point, from its cascades.

import stagelight::anchor::{anchored, camera_depth, mesh_error};
import stagelight::shadow_filters::tent;
import stagelight::sun_space::world_from_sun;
import stagelight::types::{Fragment, Surface};

struct Cascades {
    // For each cascade: its least corner in the sun's space, and its texels to a metre.
    windows: array<vec4f, 4>,
    // Metres in front of the camera at which each ends.
    ends: vec4f,
    count: f32,
}

const BLEND = 0.1;
const DEPTH_RANGE = 256.0;

var<uniform> cascades: Cascades;
// The cascades, side by side.
var sun_shadow_map: texture_depth_2d;
@wrap(clamp) @filtering(bilinear) var sun_shadow_map_sampler: sampler_comparison;
@expendable(80) var sun_shadow_depths: texture_2d<f32>;

fn sun_shadow(f: Fragment, s: Surface, visible: vec3f) -> vec3f {
    let texels = f32(textureDimensions(sun_shadow_map).y);
    let point = anchored(f.from_eye);
    let depth = camera_depth(point);
    let position = (point + f.normal * mesh_error(point)) * world_from_sun();
    let normal = f.normal * world_from_sun();
    // In texels: just far enough off the surface that the filter's outer taps clear it, however it slopes. A step toward
    // the sun instead would pass through a thin wall that stands on it.
    let offset = normal * (length(normal.xy) * 1.7 + abs(normal.z) * 0.7);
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
        let texel = vec2f(at.x + index * texels, texels - at.y);
        let range = texels * DEPTH_RANGE;
        @if(HAS_SUN_SHADOW_DEPTHS) {
            let tangent = stagelight::soft_shadows::light_sizes.x;
            let slope = vec2f(-normal.x, normal.y) / (max(abs(normal.z), 0.2) * range);
            let bounds = vec4f(index * texels + 1.0, 1.0, (index + 1.0) * texels - 1.0, texels - 1.0);
            // Wide enough for a caster that is a cascade's side away.
            let widest = clamp(tangent * texels, 2.0, 48.0);
            let receiver = stagelight::soft_shadows::Receiver(texel, at.z / range, slope, bounds, tangent * range, widest);
            shade += share * (1.0 - stagelight::soft_shadows::soft(sun_shadow_map, sun_shadow_map_sampler, sun_shadow_depths, receiver, f.pixel, vec2f(8.0, 14.0)));
        }
        @else { shade += share * (1.0 - tent(sun_shadow_map, sun_shadow_map_sampler, texel, at.z / range)); }
        remaining -= share;
        index += 1.0;
        if (remaining <= 0.0) | (index >= cascades.count) {
            break;
        }
    }
    return min(visible, vec3f(saturate(1.0 - shade)));
}
