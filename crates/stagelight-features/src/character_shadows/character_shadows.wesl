// The share of the sun that characters let through. Light space has +Z toward the sun.

import stagelight::types::{Fragment, Surface};

// Each vector has a value for each of a layer's four channels.
struct Layer {
    // From light space to texture coordinates.
    scale_u: vec4f,
    scale_v: vec4f,
    shift_u: vec4f,
    shift_v: vec4f,
    // The light-space depths of the character's sunward side, and of the shadow's end.
    start: vec4f,
    end: vec4f,
    // 0 for a channel that is not in use.
    strength: vec4f,
}

struct CharacterShadows {
    light_from_world: mat4x4f,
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

// Samples only the channels that are in use and whose window holds the point, which for most points is none.
fn layer_shade(at: vec3f, layer: Layer, index: i32) -> f32 {
    let u = at.x * layer.scale_u + layer.shift_u;
    let v = at.y * layer.scale_v + layer.shift_v;
    let within = vec4f(max(abs(u - 0.5), abs(v - 0.5)) < vec4f(0.5)) * vec4f(vec4f(at.z) < layer.start);
    var pending = layer.strength * within * saturate((at.z - layer.end) * 4.0 / max(layer.start - layer.end, vec4f(1e-6)));
    var shade = 0.0;
    while any(pending > vec4f(0.0)) {
        let none = vec4f(pending <= vec4f(0.0));
        let first = (1.0 - none) * vec4f(1.0, none.x, none.x * none.y, none.x * none.y * none.z);
        // The darkest counts, since a ray that two characters block is blocked only once.
        shade = max(shade, dot(tap(vec2f(dot(u, first), dot(v, first)), index), first * pending));
        pending *= 1.0 - first;
    }
    return shade;
}

fn character_sun_share(f: Fragment, s: Surface, visible: vec3f) -> vec3f {
    let at = (character_shadows.light_from_world * vec4f(f.position, 1.0)).xyz;
    var shade = layer_shade(at, character_shadows.layers[0], 0);
    @if(CHARACTER_SHADOW_LAYERS) {
        for (var index = 1; f32(index) < character_shadows.layers_used; index++) {
            shade = max(shade, layer_shade(at, character_shadows.layers[index], index));
        }
    }
    return visible * (1.0 - shade);
}
