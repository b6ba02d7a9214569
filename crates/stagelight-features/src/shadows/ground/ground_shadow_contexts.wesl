// The contexts in which every surface shader casts a moving shadow, and has shadows baked into it.

import stagelight::cutout::cut_out;
import stagelight::ground_shadows::{ground_shadows, ground_uv, scenery_shade, spiral, within};
import stagelight::mesh::{Varyings, fragment};
import stagelight::view::view;

@wrap(clamp) @filtering(bilinear) var sky_depth: texture_depth_2d;
var sky_depth_sampler: sampler_comparison;
// How thickly grass grows, and where that map lies.
@initial(0) @wrap(clamp) @filtering(bilinear) var grass_cover: texture_2d<f32>;
var grass_cover_sampler: sampler;
var<uniform> grass_cover_area: vec4f;

// Blending keeps the nearest caster, with no depth buffer.
@context(GROUND_SHADOW) @blend(max)
@fragment
fn caster(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    cut_out(in, front);
    return vec4f(1.0, in.pixel.z, 0.0, 1.0);
}

fn grass(position: vec2f) -> f32 {
    let uv = (position - grass_cover_area.xy) * grass_cover_area.zw;
    return textureSampleLevel(grass_cover, grass_cover_sampler, uv, 0.0).r * within(uv);
}

// The share of the neighbourhood that stands steeply above this point. `reach` is in uv and depth.
fn occlusion(uv: vec2f, height: f32, reach: vec3f) -> f32 {
    const TAPS = 20.0;
    var sum = 0.0;
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        let spread = spiral(tap, TAPS);
        // Drawn inward, so that what is near counts for more.
        let offset = spread * length(spread);
        let clear = saturate(height + reach.z * (0.06 + 0.55 * length(offset)));
        sum += 1.0 - textureSampleCompareLevel(sky_depth, sky_depth_sampler, uv + offset * reach.xy, clear);
    }
    return sum / TAPS;
}

// In this view, depth is 1 at the lowest point. extra[0] is the reach of occlusion, and extra[1] points to the sun.
@if(!ALPHA_BLEND)
@context(GROUND_BAKE) @cull(back)
@fragment
fn bake(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    cut_out(in, front);
    let lean = view.extra[1].xz / max(view.extra[1].y, 0.4);
    let grass_shade = (grass(f.position.xz + lean * 0.12) + grass(f.position.xz + lean * 0.32)) * 0.4;
    let shade = max(scenery_shade(f.position, f.normal, ground_shadows.scenery_blur, 12.0), grass_shade);
    let closed_in = max(occlusion(ground_uv(f.position), 1.0 - in.pixel.z, view.extra[0].xyz), grass(f.position.xz) * 0.5);
    return vec4f(shade, closed_in, f.position.y - ground_shadows.lowest, 1.0);
}
