// The two halves of a resolve in which no sample counts for more than white.

import stagelight::color::finite;
import stagelight::tone_curves::exposure;

@wrap(clamp) @filtering(bilinear) var unclamped_scene: texture_2d<f32>;
var unclamped_scene_sampler: sampler;

fn white() -> f32 {
    return min(1.0 / max(exposure(), 1e-9), 60000.0);
}

@context(CLAMP) @blend(min) @write_mask(rgb)
@fragment
fn clamp_samples() -> @location(0) vec4f {
    return vec4f(white());
}

// A pixel's light, from the mean of its clamped samples. Where they are alike, it is all of their light.
fn resolved(clamped: vec3f, uv: vec2f) -> vec3f {
    let whole = finite(textureSampleLevel(unclamped_scene, unclamped_scene_sampler, uv, 0.0).rgb);
    let excess = (min(whole, vec3f(white())) - clamped) / white();
    return mix(whole, clamped, saturate(max(excess.r, max(excess.g, excess.b)) * 32.0 - 0.1));
}
