// The share of the sun that the static scene lets through. Light space has +Z toward the sun.

import stagelight::sun_space::world_from_sun;
import stagelight::types::{Fragment, Surface};

struct StaticShadow {
    // From light space to the map's coordinates and depth.
    scale: vec3f,
    shift: vec3f,
}

var<uniform> static_shadow: StaticShadow;
var static_shadow_map: texture_depth_2d;
@wrap(clamp) @filtering(bilinear) var static_shadow_map_sampler: sampler_comparison;
@wrap(clamp) @filtering(bilinear) var static_shadow_difference: texture_2d<f32>;
var static_shadow_difference_sampler: sampler;

// Metres across a texel of a map with this side, and between two of its depths.
fn texel_size(side: f32) -> vec3f {
    return 1.0 / (abs(static_shadow.scale) * vec3f(side, side, 65535.0));
}

fn lit(uv: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(static_shadow_map, static_shadow_map_sampler, uv, depth);
}

// The coordinates and depth at which a surface looks the map up.
fn in_map(f: Fragment) -> vec3f {
    let texel = texel_size(f32(textureDimensions(static_shadow_map).x));
    let normal = f.normal * world_from_sun();
    // Just far enough off the surface that the outer texels of the filter clear it, however it slopes.
    let lift = normal * (dot(abs(normal.xy), texel.xy) * 1.6) + vec3f(0.0, 0.0, texel.z * 3.0 + texel.y * 0.5);
    return (f.position * world_from_sun() + lift) * static_shadow.scale + static_shadow.shift;
}

// What `in_map` gave at the vertices of a lite surface.
var<private> carried: vec3f;
var<private> is_carried: bool;

fn carry(at: vec3f) {
    carried = at;
    is_carried = true;
}

fn static_sun_share(f: Fragment, s: Surface, visible: vec3f) -> vec3f {
    var at = carried;
    if !is_carried {
        at = in_map(f);
    }
    let depth = saturate(at.z);
    var share: vec3f;
    @if(FAR || REFLECTED) { share = vec3f(lit(at.xy, depth)); }
    @else {
        // Two comparisons on a diagonal hide the texels' squares nearly as well as four do.
        let step = vec2f(0.45) / f32(textureDimensions(static_shadow_map).x);
        share = vec3f((lit(at.xy - step, depth) + lit(at.xy + step, depth)) * 0.5);
    }
    @if(STATIC_SHADOWS_PAINTED) {
        let stored = textureSampleLevel(static_shadow_difference, static_shadow_difference_sampler, at.xy, 0.0).rgb;
        share = saturate(share + (stored * 255.0 - 128.0) / 127.0);
    }
    return visible * select(vec3f(1.0), share, all(abs(at.xy - 0.5) < vec2f(0.5)));
}
