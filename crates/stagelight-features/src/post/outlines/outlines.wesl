// Blurs the outlined shapes, and draws the part of the blur that lies outside them.

import stagelight::blur::gaussian;
import stagelight::quad::Quad;

struct Outline {
    // In uv.
    sigma: vec2f,
    brightness: f32,
}

var<uniform> outline_look: Outline;
var shapes: texture_2d<f32>;
@wrap(clamp) @filtering(bilinear) var blurred: texture_2d<f32>;
var blurred_sampler: sampler;

@context(ACROSS)
@fragment
fn across(quad: Quad) -> @location(0) vec4f {
    return gaussian(blurred, blurred_sampler, quad.uv, vec2f(outline_look.sigma.x, 0.0));
}

@context(DOWN)
@fragment
fn down(quad: Quad) -> @location(0) vec4f {
    return gaussian(blurred, blurred_sampler, quad.uv, vec2f(0.0, outline_look.sigma.y));
}

@context(RING) @blend(alpha)
@fragment
fn ring(quad: Quad) -> @location(0) vec4f {
    let spread = textureSampleLevel(blurred, blurred_sampler, quad.uv, 0.0);
    let outside = 1.0 - textureLoad(shapes, vec2i(quad.pixel.xy), 0).a;
    return vec4f(spread.rgb * (outline_look.brightness / max(spread.a, 1e-4)), smoothstep(0.0, 0.28, spread.a) * outside);
}
