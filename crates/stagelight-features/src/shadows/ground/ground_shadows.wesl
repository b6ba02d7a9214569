// Lays the moving shadows and the baked ones on a surface.

import stagelight::types::{Fragment, Surface};

struct GroundShadows {
    // To uv, and nearness to the light from 0 to 1.
    moving_from_world: mat4x4f,
    scenery_from_world: mat4x4f,
    // Of the baked or painted map: uv = (position.xz - xy) * zw
    area: vec4f,
    color: vec3f,
    occlusion: f32,
    moving_blur: vec2f,
    moving_bias: f32,
    unused: f32,
    // The rest are in metres.
    scenery_texel: f32,
    scenery_blur: f32,
    lowest: f32,
    ground_thickness: f32,
}

var<uniform> ground_shadows: GroundShadows;
// Coverage, and coverage times nearness to the light.
@initial(0) @wrap(clamp) @filtering(bilinear) var moving_shadows: texture_2d<f32>;
var moving_shadows_sampler: sampler;
// The ground's shade, occlusion and height above the lowest point, each times a, which is 1 where there is ground.
@initial(0) @wrap(clamp) @filtering(bilinear) var baked_shadows: texture_2d<f32>;
var baked_shadows_sampler: sampler;
@wrap(clamp) @filtering(bilinear) var scenery_depth: texture_depth_2d;
var scenery_depth_sampler: sampler_comparison;
@wrap(clamp) @filtering(trilinear) var painted_shadows: texture_2d<f32>;
var painted_shadows_sampler: sampler;

fn within(uv: vec2f) -> f32 {
    return f32(all(uv == saturate(uv)));
}

// Points that fill the unit disc evenly, whatever their count.
fn spiral(index: f32, count: f32) -> vec2f {
    let angle = index * 2.3999632;
    return vec2f(cos(angle), sin(angle)) * sqrt((index + 0.5) / count);
}

// The share of a disc on the surface that scenery shades. The taps lie in the surface's own plane, so that a wide disc
// needs no more bias than a narrow one.
fn scenery_shade(position: vec3f, normal: vec3f, radius: f32, taps: f32) -> f32 {
    let along = normalize(cross(normal, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(normal.x) > 0.8)));
    let lifted = position + normal * (ground_shadows.scenery_texel * 1.6 + radius * 0.15);
    let middle = (ground_shadows.scenery_from_world * vec4f(lifted, 1.0)).xyz;
    let u = (ground_shadows.scenery_from_world * vec4f(along * radius, 0.0)).xyz;
    let v = (ground_shadows.scenery_from_world * vec4f(cross(normal, along) * radius, 0.0)).xyz;
    var shade = 0.0;
    var tap = 0.0;
    var toward = vec2f(1.0, 0.0);
    loop {
        let offset = toward * sqrt((tap + 0.5) / taps);
        let at = middle + u * offset.x + v * offset.y;
        shade += 1.0 - textureSampleCompareLevel(scenery_depth, scenery_depth_sampler, at.xy, saturate(at.z + 1e-4));
        // By the golden angle, as `spiral` turns.
        toward = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * toward;
        tap += 1.0;
        if tap >= taps {
            break;
        }
    }
    return shade / taps * within(middle.xy);
}

fn ground_uv(position: vec3f) -> vec2f {
    return (position.xz - ground_shadows.area.xy) * ground_shadows.area.zw;
}

// The ground's baked shade and occlusion under a fragment, how far the fragment is the ground, and how far it is near it.
fn baked(f: Fragment) -> vec4f {
    let uv = ground_uv(f.position);
    let texel = textureSampleLevel(baked_shadows, baked_shadows_sampler, uv, 0.0);
    let ground = texel.rgb / max(texel.a, 1e-3);
    let above = abs(f.position.y - ground_shadows.lowest - ground.z) / ground_shadows.ground_thickness;
    // The map is too coarse for a steep face, which would come out speckled.
    let present = step(0.5, texel.a) * within(uv) * smoothstep(0.3, 0.6, f.normal.y);
    return vec4f(ground.xy, saturate(2.0 - above) * present, saturate(1.2 - above * 0.15) * present);
}

fn still_shade(f: Fragment) -> f32 {
    @if(PAINTED_SHADOWS) {
        let uv = ground_uv(f.position);
        return (1.0 - textureSample(painted_shadows, painted_shadows_sampler, uv).r) * within(uv);
    }
    @else {
        let ground = baked(f);
        let radius = mix(ground_shadows.scenery_texel, ground_shadows.scenery_blur, 0.4);
        // The ground itself has no use for the taps, and takes the fewest.
        return mix(scenery_shade(f.position, f.normal, radius, select(5.0, 1.0, ground.z == 1.0)), ground.x, ground.z);
    }
}

// The map holds one distance for each texel, which is too coarse for a unit's shadow on itself.
fn moving_shade(position: vec3f) -> f32 {
    @if(UNIT || SKINNED) return 0.0;
    @else {
        let at = (ground_shadows.moving_from_world * vec4f(position, 1.0)).xyz;
        let texel = textureSampleLevel(moving_shadows, moving_shadows_sampler, at.xy, 0.0);
        let nearer = (texel.y / max(texel.x, 1e-3) - at.z) / max(ground_shadows.moving_bias, 1e-6);
        return texel.x * smoothstep(1.0, 3.0, nearer) * within(at.xy);
    }
}

fn shade(f: Fragment) -> f32 {
    return 1.0 - (1.0 - still_shade(f)) * (1.0 - moving_shade(f.position));
}

fn shade_sun(f: Fragment, s: Surface, arriving: vec3f) -> vec3f {
    return arriving * mix(vec3f(1.0), ground_shadows.color, shade(f));
}

// Occlusion, and the shadows of a surface that takes no light. Those keep a third, as if the sky still lit them.
fn darken(f: Fragment, s: Surface, color: vec3f) -> vec3f {
    var shaded = color;
    @if(!PAINTED_SHADOWS && !UNIT) {
        let ground = baked(f);
        shaded *= mix(vec3f(1.0), ground_shadows.color, ground.y * ground.w * ground_shadows.occlusion);
    }
    @if(UNLIT) { shaded *= mix(vec3f(1.0), ground_shadows.color, shade(f) * (2.0 / 3.0)); }
    return shaded;
}
