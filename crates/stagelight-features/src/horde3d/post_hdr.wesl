// Stands in for Horde3D's postHDR.shader.

import stagelight::color::finite;
import stagelight::quad::Quad;
import stagelight::view::view;

struct PostHdr {
    // x: the whole texels between the centre and each tap.
    blurParams: vec4f,
    @initial(2) hdrExposure: f32,
    @initial(0.6) hdrBrightThres: f32,
    @initial(0.06) hdrBrightOffset: f32,
}

var<uniform> post: PostHdr;
@expected @initial(0) @wrap(clamp) @filtering(bilinear) var buf0: texture_2d<f32>;
var buf0_sampler: sampler;
@expected @initial(0) @wrap(clamp) @filtering(bilinear) var buf1: texture_2d<f32>;
var buf1_sampler: sampler;

fn tap(uv: vec2f) -> vec4f {
    let texel = textureSampleLevel(buf0, buf0_sampler, uv, 0.0);
    return vec4f(finite(texel.rgb), saturate(texel.a));
}

// The mean of the four corners of a rectangle.
fn corners(low: vec2f, high: vec2f) -> vec4f {
    return 0.25 * (tap(low) + tap(high) + tap(vec2f(low.x, high.y)) + tap(vec2f(high.x, low.y)));
}

@context(BRIGHTPASS)
@fragment
fn bright_pass(quad: Quad) -> @location(0) vec4f {
    // Horde3D's taps lie right of and above the centre.
    let excess = max(corners(quad.uv, quad.uv + view.texel * vec2f(0.5, -0.5)) - post.hdrBrightThres, vec4f(0.0));
    return excess / max(excess + post.hdrBrightOffset, vec4f(1e-6));
}

@context(BLUR)
@fragment
fn blur(quad: Quad) -> @location(0) vec4f {
    let reach = (post.blurParams.x + 0.5) * view.texel;
    return corners(quad.uv - reach, quad.uv + reach);
}

@context(FINALPASS)
@fragment
fn final_pass(quad: Quad) -> @location(0) vec4f {
    let scene = tap(quad.uv);
    let glow = textureSampleLevel(buf1, buf1_sampler, quad.uv, 0.0).rgb;
    return vec4f(1.0 - exp2(-post.hdrExposure * scene.rgb) + glow, scene.a);
}
