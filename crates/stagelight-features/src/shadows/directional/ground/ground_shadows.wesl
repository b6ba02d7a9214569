// Lays the moving shadows and the baked ones on a surface.

import stagelight::anchor::anchored;
import stagelight::shadow_filters::vogel_disc;
import stagelight::sun_space::{Mapping, in_sun_space, mapped, within, world_from_sun};
import stagelight::types::{Fragment, Surface};

struct GroundShadows {
    moving: Mapping,
    scenery: Mapping,
    // Of the baked or painted map: uv = (position.xz - xy) * zw. Positions are from the anchor.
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

// In thicknesses of the ground. Bytes hold no more than 1, so bake.rs makes the ground that much thicker.
const HEIGHT_UNIT = 64.0;

var<uniform> ground_shadows: GroundShadows;
// Coverage, and coverage times nearness to the light.
@initial(0) @wrap(clamp) @filtering(bilinear) var moving_shadows: texture_2d<f32>;
var moving_shadows_sampler: sampler;
// The ground's shade, occlusion and height above the lowest point in HEIGHT_UNITs, each times a, which is 1 where there
// is ground.
@initial(0) @wrap(clamp) @filtering(bilinear) var baked_shadows: texture_2d<f32>;
var baked_shadows_sampler: sampler;
@wrap(clamp) @filtering(bilinear) var scenery_depth: texture_depth_2d;
var scenery_depth_sampler: sampler_comparison;
@wrap(clamp) @filtering(trilinear) var painted_shadows: texture_2d<f32>;
var painted_shadows_sampler: sampler;

// The share of a disc on the surface that scenery shades. The taps lie in the surface's own plane, so that a wide disc
// needs no more bias than a narrow one.
fn scenery_shade(f: Fragment, radius: f32, taps: f32) -> f32 {
    let normal = f.normal * world_from_sun();
    let across = normalize(cross(f.normal, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(f.normal.x) > 0.8)));
    let along = across * world_from_sun();
    let lifted = in_sun_space(f.from_eye) + normal * (ground_shadows.scenery_texel * 1.6 + radius * 0.15);
    let middle = mapped(ground_shadows.scenery, lifted) + vec3f(0.0, 0.0, 1e-4);
    let texels = vec3f(vec2f(textureDimensions(scenery_depth)), 1.0);
    let scale = ground_shadows.scenery.scale * texels * radius;
    let disc = mat2x3f(along * scale, cross(normal, along) * scale);
    return (1.0 - vogel_disc(scenery_depth, scenery_depth_sampler, middle * texels, disc, taps)) * within(middle.xy);
}

fn ground_uv(f: Fragment) -> vec2f {
    return (anchored(f.from_eye).xz - ground_shadows.area.xy) * ground_shadows.area.zw;
}

// The ground's baked shade and occlusion under a fragment, how far the fragment is the ground, and how far it is near it.
fn baked(f: Fragment) -> vec4f {
    let uv = ground_uv(f);
    let texel = textureSampleLevel(baked_shadows, baked_shadows_sampler, uv, 0.0);
    let ground = texel.rgb / max(texel.a, 1e-3);
    let above = abs((anchored(f.from_eye).y - ground_shadows.lowest) / ground_shadows.ground_thickness - ground.z * HEIGHT_UNIT);
    // The map is too coarse for a steep face, which would come out speckled.
    let present = step(0.5, texel.a) * within(uv) * smoothstep(0.3, 0.6, f.normal.y);
    return vec4f(ground.xy, saturate(2.0 - above) * present, saturate(1.2 - above * 0.15) * present);
}

fn still_shade(f: Fragment) -> f32 {
    @if(STATIC_SHADOWS && !PAINTED_SHADOWS) return 0.0;
    @elif(PAINTED_SHADOWS) {
        let uv = ground_uv(f);
        return (1.0 - textureSample(painted_shadows, painted_shadows_sampler, uv).r) * within(uv);
    }
    @else {
        let ground = baked(f);
        let radius = mix(ground_shadows.scenery_texel, ground_shadows.scenery_blur, 0.4);
        // The ground itself has no use for the taps, and takes the fewest.
        return mix(scenery_shade(f, radius, select(5.0, 1.0, ground.z == 1.0)), ground.x, ground.z);
    }
}

// The map holds one distance for each texel, which is too coarse for a unit's shadow on itself.
fn moving_shade(f: Fragment) -> f32 {
    @if(UNIT || SKINNED) return 0.0;
    @else {
        let at = mapped(ground_shadows.moving, in_sun_space(f.from_eye));
        let texel = textureSampleLevel(moving_shadows, moving_shadows_sampler, at.xy, 0.0);
        let nearer = (texel.y / max(texel.x, 1e-3) - at.z) / max(ground_shadows.moving_bias, 1e-6);
        return texel.x * smoothstep(1.0, 3.0, nearer) * within(at.xy);
    }
}

fn shade(f: Fragment) -> f32 {
    return 1.0 - (1.0 - still_shade(f)) * (1.0 - moving_shade(f));
}

// `visible` is what the sun's other maps let through. Their shadows take the colour too.
fn shade_sun(f: Fragment, s: Surface, visible: vec3f) -> vec3f {
    return mix(ground_shadows.color, vec3f(1.0), min(visible, vec3f(1.0 - shade(f))));
}

// Occlusion, and the shadows of a surface that takes no light. Those keep a third, as if the sky still lit them.
fn darken(f: Fragment, s: Surface, color: vec3f) -> vec3f {
    var shaded = color;
    @if(!PAINTED_SHADOWS && !STATIC_SHADOWS && !UNIT) {
        let ground = baked(f);
        shaded *= mix(vec3f(1.0), ground_shadows.color, ground.y * ground.w * ground_shadows.occlusion);
    }
    @if(UNLIT) {
        var visible = vec3f(1.0);
        @if(STATIC_SHADOWS) { visible = stagelight::static_shadows::static_sun_share(f, s, visible); }
        shaded *= mix(vec3f(1.0), shade_sun(f, s, visible), 2.0 / 3.0);
    }
    return shaded;
}
