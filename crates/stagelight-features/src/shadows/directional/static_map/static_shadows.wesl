// The share of the sun that the static scene lets through.

import stagelight::mesh::Varyings;
import stagelight::shadow_filters::{bilinear, diagonal};
import stagelight::sun_space::{Mapping, in_sun_space, mapped, world_from_sun};
import stagelight::types::{Fragment, Surface};

var<uniform> static_shadow: Mapping;
var static_shadow_map: texture_depth_2d;
@wrap(clamp) @filtering(bilinear) var static_shadow_map_sampler: sampler_comparison;
@wrap(clamp) @filtering(bilinear) var static_shadow_difference: texture_2d<f32>;
var static_shadow_difference_sampler: sampler;

// Metres across a texel of a map with this side, and between two of its depths.
fn texel_size(side: f32) -> vec3f {
    return 1.0 / (abs(static_shadow.scale) * vec3f(side, side, 65535.0));
}

// The coordinates and depth at which a surface looks the map up.
fn in_map(f: Fragment) -> vec3f {
    let texel = texel_size(f32(textureDimensions(static_shadow_map).x));
    let normal = f.normal * world_from_sun();
    // Just far enough off the surface that the outer texels of the filter clear it, however it slopes.
    let lift = normal * (dot(abs(normal.xy), texel.xy) * 1.6 + abs(normal.z) * (texel.z * 3.0 + texel.y * 0.5));
    return mapped(static_shadow, in_sun_space(f.from_eye) + lift);
}

fn place_vertex(f: Fragment, start: Varyings) -> Varyings {
    var out = start;
    out.in_static_map = in_map(f);
    return out;
}

fn static_sun_share(f: Fragment, s: Surface, visible: vec3f) -> vec3f {
    @if(STATIC_SHADOWS_BY_VERTEX) let at = f.in_static_map;
    @else let at = in_map(f);
    let texel = at.xy * vec2f(textureDimensions(static_shadow_map));
    @if(FAR || REFLECTED) var share = vec3f(bilinear(static_shadow_map, static_shadow_map_sampler, texel, saturate(at.z)));
    @else var share = vec3f(diagonal(static_shadow_map, static_shadow_map_sampler, texel, saturate(at.z)));
    @if(STATIC_SHADOWS_PAINTED) {
        let stored = textureSampleLevel(static_shadow_difference, static_shadow_difference_sampler, at.xy, 0.0).rgb;
        share = saturate(share + (stored * 255.0 - 128.0) / 127.0);
    }
    return visible * select(vec3f(1.0), share, all(abs(at.xy - 0.5) < vec2f(0.5)));
}
