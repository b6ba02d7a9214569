// The share of the sun that characters let through.

import stagelight::mesh::Varyings;
import stagelight::sun_space::in_sun_space;
import stagelight::types::{Fragment, Surface};

struct Layer {
    // From the sun's space to texture coordinates, for each of the four channels. Zero for one that is not in use.
    scale_u: vec4f,
    scale_v: vec4f,
    shift_u: vec4f,
    shift_v: vec4f,
    // By channel: the z of the character's sunward side, its shadow's length, and its strength.
    extents: array<vec4f, 4>,
}

struct CharacterShadows {
    layers_used: f32,
    layers: array<Layer, 4>,
}

var<uniform> character_shadows: CharacterShadows;
@if(CHARACTER_SHADOW_LAYERS) var character_shadow_map: texture_2d_array<f32>;
@else var character_shadow_map: texture_2d<f32>;
@wrap(clamp) @filtering(bilinear) var character_shadow_map_sampler: sampler;

fn tap(uv: vec2f, index: i32) -> vec4f {
    @if(CHARACTER_SHADOW_LAYERS) return textureSampleLevel(character_shadow_map, character_shadow_map_sampler, uv, index, 0.0);
    @else return textureSampleLevel(character_shadow_map, character_shadow_map_sampler, uv, 0.0);
}

// A point's u in each of a layer's four windows, and its v.
fn in_windows(at: vec3f, index: i32) -> mat2x4f {
    let u = at.x * character_shadows.layers[index].scale_u + character_shadows.layers[index].shift_u;
    let v = at.y * character_shadows.layers[index].scale_v + character_shadows.layers[index].shift_v;
    return mat2x4f(u, v);
}

fn place_vertex(f: Fragment, start: Varyings) -> Varyings {
    let places = in_windows(in_sun_space(f.from_eye), 0);
    var out = start;
    out.in_windows_u = places[0];
    out.in_windows_v = places[1];
    return out;
}

// Samples only the channels that are in use and whose window holds the point, which for most points is none.
fn layer_shade(at: vec3f, places: mat2x4f, index: i32) -> f32 {
    let u = places[0];
    let v = places[1];
    var pending = vec4f(max(abs(u - 0.5), abs(v - 0.5)) < vec4f(0.5));
    var shade = 0.0;
    if any(pending > vec4f(0.0)) {
        loop {
            let none = 1.0 - pending;
            let first = pending * vec4f(1.0, none.x, none.x * none.y, none.x * none.y * none.z);
            let extent = character_shadows.layers[index].extents[i32(dot(first, vec4f(0.0, 1.0, 2.0, 3.0)))];
            let along = (extent.x - at.z) / max(extent.y, 1e-20);
            let strength = select(0.0, extent.z * saturate(4.0 - 4.0 * along), along > 0.0);
            // The darkest counts, since a ray that two characters block is blocked only once.
            shade = max(shade, dot(tap(vec2f(dot(u, first), dot(v, first)), index), first) * strength);
            pending -= first;
            if all(pending == vec4f(0.0)) {
                break;
            }
        }
    }
    return shade;
}

fn character_sun_share(f: Fragment, s: Surface, visible: vec3f) -> vec3f {
    let at = in_sun_space(f.from_eye);
    @if(CHARACTER_SHADOWS_BY_VERTEX) var shade = layer_shade(at, mat2x4f(f.in_windows_u, f.in_windows_v), 0);
    @else var shade = layer_shade(at, in_windows(at, 0), 0);
    @if(CHARACTER_SHADOW_LAYERS) {
        for (var index = 1; f32(index) < character_shadows.layers_used; index++) {
            shade = max(shade, layer_shade(at, in_windows(at, index), index));
        }
    }
    return min(visible, vec3f(1.0 - shade));
}
