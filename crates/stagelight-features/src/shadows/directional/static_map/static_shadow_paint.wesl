// Compares a painting with the static map.

import stagelight::quad::Quad;
import stagelight::static_shadows::texel_size;

// The first and the last surface along each ray that faces the sun. The second counts its depth from the far end.
var nearest: texture_2d<f32>;
var deepest: texture_2d<f32>;
@wrap(clamp) @filtering(bilinear) var static_shadow_painting: texture_2d<f32>;
var static_shadow_painting_sampler: sampler;

// Alpha is whether the sun reaches the ground, and colour is how the painting differs from that. 128 is no change.
@fragment
fn compare(quad: Quad) -> @location(0) vec4f {
    let at = vec2i(quad.pixel.xy);
    let gap = textureLoad(nearest, at, 0).x + textureLoad(deepest, at, 0).x - 1.0;
    let texel = texel_size(f32(textureDimensions(nearest).x));
    let reached = f32(gap * 65535.0 < 4.0 + 2.0 * texel.x / texel.z);
    let painted = textureSampleLevel(static_shadow_painting, static_shadow_painting_sampler, quad.uv, 0.0);
    return vec4f(((saturate(painted.rgb) - reached) * painted.a * 127.0 + 128.0) / 255.0, reached);
}
