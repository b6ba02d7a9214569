// How much of a place the player sees. With no fog, everything is seen.

import stagelight::color::luminance;
import stagelight::types::{Fragment, Surface};

struct FogOfWar {
    // uv = (position.xz - xy) * zw
    area: vec4f,
    tint: vec3f,
    desaturation: f32,
}

var<uniform> fog_of_war: FogOfWar;
@wrap(clamp) @filtering(bilinear) var fog_of_war_map: texture_2d<f32>;
var fog_of_war_map_sampler: sampler;

// From 0 for unseen to 1 for seen. Any shader stage may call it.
fn visibility(position: vec3f) -> f32 {
    @if(FOG_OF_WAR && FOG_OF_WAR_GRID) {
        let uv = (position.xz - fog_of_war.area.xy) * fog_of_war.area.zw;
        return textureSampleLevel(fog_of_war_map, fog_of_war_map_sampler, uv, 0.0).r;
    }
    @else return 1.0;
}

// A linear colour as it looks at this position.
fn fogged(color: vec3f, position: vec3f) -> vec3f {
    @if(FOG_OF_WAR && FOG_OF_WAR_GRID) {
        let unseen = mix(color, vec3f(luminance(color)), fog_of_war.desaturation) * fog_of_war.tint;
        return mix(unseen, color, visibility(position));
    }
    @else return color;
}

fn fog_surface(f: Fragment, s: Surface, color: vec3f) -> vec3f {
    return fogged(color, f.position);
}

fn fog_unlit(position: vec3f, color: vec3f) -> vec3f {
    return fogged(color, position);
}

fn reveal(position: vec3f, share: f32) -> f32 {
    return share * visibility(position);
}
