// The copies that the renderer adds to a pipeline by itself.

import stagelight::color::{linear_from_srgb, srgb_from_linear};
import stagelight::quad::Quad;

@if(MULTISAMPLED) var source: texture_multisampled_2d<f32>;
@else var source: texture_2d<f32>;
var source_sampler: sampler;

@context(COLOR)
@fragment
fn color(quad: Quad) -> @location(0) vec4f {
    return textureLoad(source, vec2i(quad.pixel.xy), 0);
}

@context(DEPTH) @depth_write(true)
@fragment
fn depth(quad: Quad) -> @builtin(frag_depth) f32 {
    return textureLoad(source, vec2i(quad.pixel.xy), 0).x;
}

@context(STRETCH)
@fragment
fn stretch(quad: Quad) -> @location(0) vec4f {
    return textureSampleLevel(source, source_sampler, quad.uv, 0.0);
}

@context(STRETCH_DEPTH) @depth_write(true)
@fragment
fn stretch_depth(quad: Quad) -> @builtin(frag_depth) f32 {
    return textureLoad(source, vec2i(quad.uv * vec2f(textureDimensions(source))), 0).x;
}

// By uv, since the picture may go to a part of the target.
fn converted(uv: vec2f) -> vec4f {
    let texel = textureLoad(source, vec2i(uv * vec2f(textureDimensions(source))), 0);
    @if(ENCODE) return vec4f(srgb_from_linear(texel.rgb), texel.a);
    @elif(DECODE) return vec4f(linear_from_srgb(texel.rgb), texel.a);
    @else return texel;
}

@context(PRESENT)
@fragment
fn present(quad: Quad) -> @location(0) vec4f {
    return converted(quad.uv);
}

@context(PRESENT_OVER) @blend(alpha)
@fragment
fn present_over(quad: Quad) -> @location(0) vec4f {
    return converted(quad.uv);
}
