// Spreads the light that is too bright for the display, through a chain of ever smaller targets and back.

import stagelight::color::finite;
import stagelight::quad::Quad;
import stagelight::tone_curves::exposure;
import stagelight::view::view;

struct Bloom {
    // Exposed light below this does not glow.
    @initial(1) threshold: f32,
    // The share of the excess that is spread.
    @initial(0.5) strength: f32,
    // From 0 to 1: how much of the glow each wider level takes.
    @initial(0.65) scatter: f32,
}

var<uniform> bloom: Bloom;
@initial(0) @wrap(clamp) @filtering(bilinear) var source: texture_2d<f32>;
var source_sampler: sampler;

// No texel glows more than this, so that a stray highlight neither flickers nor floods the picture.
const BRIGHTEST = 48.0;

fn tap(uv: vec2f) -> vec3f {
    return textureSampleLevel(source, source_sampler, uv, 0.0).rgb;
}

fn corners(uv: vec2f, reach: vec2f) -> vec3f {
    let across = vec2f(reach.x, -reach.y);
    return 0.25 * (tap(uv + reach) + tap(uv - reach) + tap(uv + across) + tap(uv - across));
}

fn excess(uv: vec2f) -> vec3f {
    let light = finite(tap(uv)) * exposure();
    let peak = max(light.r, max(light.g, light.b));
    let over = max(peak - bloom.threshold, 0.0);
    // Eases in from the threshold, and out toward the limit.
    let eased = over * (over / (over + 0.5));
    return light * (BRIGHTEST * eased / (eased + BRIGHTEST) / max(peak, 1e-6));
}

@context(BRIGHT)
@fragment
fn bright(quad: Quad) -> @location(0) vec4f {
    let reach = 0.5 * view.texel;
    let across = vec2f(reach.x, -reach.y);
    let sum = excess(quad.uv + reach) + excess(quad.uv - reach) + excess(quad.uv + across) + excess(quad.uv - across);
    return vec4f(0.25 * sum, 1.0);
}

// Weights of 1, 3, 3, 1 along each axis of a source twice the size.
@context(SHRINK)
@fragment
fn shrink(quad: Quad) -> @location(0) vec4f {
    return vec4f(corners(quad.uv, 0.375 * view.texel), 1.0);
}

@context(SPREAD) @blend(alpha)
@fragment
fn spread(quad: Quad) -> @location(0) vec4f {
    return vec4f(corners(quad.uv, 1.5 * view.texel), bloom.scatter);
}

@context(ADD) @blend(add)
@fragment
fn add_glow(quad: Quad) -> @location(0) vec4f {
    return vec4f(tap(quad.uv) * (bloom.strength / max(exposure(), 1e-6)), 0.0);
}
