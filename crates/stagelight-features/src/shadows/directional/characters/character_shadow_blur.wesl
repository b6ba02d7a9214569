// Softens all four channels of one layer at once, into a target of half the size.

import stagelight::blur::hexagon;
import stagelight::quad::Quad;

// Between taps, in texture coordinates.
var<uniform> spacing: f32;
var source: texture_2d<f32>;
@wrap(clamp) @filtering(bilinear) var source_sampler: sampler;

@fragment
fn soften(quad: Quad) -> @location(0) vec4f {
    return hexagon(source, source_sampler, quad.uv, spacing);
}
