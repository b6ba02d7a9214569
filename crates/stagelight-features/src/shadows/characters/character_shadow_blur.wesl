// Softens all four channels of one layer at once, into a target of half the size.

import stagelight::quad::Quad;

struct Blur {
    // Between taps, in texture coordinates.
    spacing: f32,
    layer: i32,
}

var<uniform> blur: Blur;
@if(CHARACTER_SHADOW_LAYERS) var source: texture_2d_array<f32>;
@else var source: texture_2d<f32>;
@wrap(clamp) @filtering(bilinear) var source_sampler: sampler;

fn tap(uv: vec2f) -> vec4f {
    @if(CHARACTER_SHADOW_LAYERS) return textureSampleLevel(source, source_sampler, uv, blur.layer, 0.0);
    @else return textureSampleLevel(source, source_sampler, uv, 0.0);
}

// A hexagon and its centre.
@fragment
fn soften(quad: Quad) -> @location(0) vec4f {
    let a = vec2f(0.966, 0.259) * blur.spacing;
    let b = vec2f(0.259, 0.966) * blur.spacing;
    let ring = tap(quad.uv + a) + tap(quad.uv - a) + tap(quad.uv + b) + tap(quad.uv - b) + tap(quad.uv + a - b) + tap(quad.uv + b - a);
    return ring * 0.135 + tap(quad.uv) * 0.19;
}
