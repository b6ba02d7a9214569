import stagelight::blur::gaussian;
import stagelight::ground_shadows::ground_shadows;
import stagelight::quad::Quad;

@wrap(clamp) @filtering(bilinear) var sharp: texture_2d<f32>;
var sharp_sampler: sampler;

@context(ACROSS)
@fragment
fn across(quad: Quad) -> @location(0) vec4f {
    return gaussian(sharp, sharp_sampler, quad.uv, vec2f(ground_shadows.moving_blur.x, 0.0));
}

@context(DOWN)
@fragment
fn down(quad: Quad) -> @location(0) vec4f {
    return gaussian(sharp, sharp_sampler, quad.uv, vec2f(0.0, ground_shadows.moving_blur.y));
}
