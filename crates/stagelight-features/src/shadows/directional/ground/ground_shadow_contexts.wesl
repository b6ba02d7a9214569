// The contexts in which every surface shader casts a moving shadow, and has shadows baked into it.

import stagelight::anchor::anchored;
import stagelight::cutout::cut_out;
import stagelight::ground_shadows::{HEIGHT_UNIT, ground_shadows, ground_uv, scenery_shade};
import stagelight::mesh::{Varyings, fragment};
import stagelight::shadow_filters::{GOLDEN_TURN, bilinear};
import stagelight::sun_space::{sun, within};
import stagelight::view::view;

@wrap(clamp) @filtering(bilinear) var sky_depth: texture_depth_2d;
var sky_depth_sampler: sampler_comparison;
// How thickly grass or the like covers the ground, and where that map lies.
@initial(0) @wrap(clamp) @filtering(bilinear) var ground_cover: texture_2d<f32>;
var ground_cover_sampler: sampler;
var<uniform> ground_cover_area: vec4f;

// Blending keeps the nearest caster, with no depth buffer.
@context(GROUND_SHADOW) @blend(max)
@fragment
fn caster(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    @if(TRANSMISSION) return vec4f(1.0, in.pixel.z, 0.0, 1.0) * stagelight::opacity::opacity(in, front);
    @else {
        cut_out(in, front);
        return vec4f(1.0, in.pixel.z, 0.0, 1.0);
    }
}

fn cover(position: vec2f) -> f32 {
    let uv = (position - ground_cover_area.xy) * ground_cover_area.zw;
    return textureSampleLevel(ground_cover, ground_cover_sampler, uv, 0.0).r * within(uv);
}

// The share of the neighbourhood that stands steeply above this point. `reach` is in uv and depth.
fn occlusion(uv: vec2f, height: f32, reach: vec3f) -> f32 {
    const TAPS = 20.0;
    let size = vec2f(textureDimensions(sky_depth));
    var sum = 0.0;
    var toward = vec2f(1.0, 0.0);
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        // Denser inward than an even disc, so that what is near counts for more.
        let radius = (tap + 0.5) / TAPS;
        let clear = saturate(height + reach.z * (0.06 + 0.55 * radius));
        sum += 1.0 - bilinear(sky_depth, sky_depth_sampler, (uv + toward * radius * reach.xy) * size, clear);
        toward = GOLDEN_TURN * toward;
    }
    return sum / TAPS;
}

// In this view, depth is 1 at the lowest point, and extra[0] is the reach of occlusion.
@if(!ALPHA_BLEND)
@context(GROUND_BAKE) @cull(back)
@fragment
fn bake(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    cut_out(in, front);
    let lean = sun.to_light.xz / max(sun.to_light.y, 0.4);
    let cover_shade = (cover(f.position.xz + lean * 0.12) + cover(f.position.xz + lean * 0.32)) * 0.4;
    let shade = max(scenery_shade(f, ground_shadows.scenery_blur, 12.0), cover_shade);
    let closed_in = max(occlusion(ground_uv(f), 1.0 - in.pixel.z, view.extra[0].xyz), cover(f.position.xz) * 0.5);
    let height = (anchored(f.from_eye).y - ground_shadows.lowest) / ground_shadows.ground_thickness;
    return vec4f(shade, closed_in, height / HEIGHT_UNIT, 1.0);
}
