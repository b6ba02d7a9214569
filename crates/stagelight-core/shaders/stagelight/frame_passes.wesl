// The full-screen steps that make the frame's standard textures.
import stagelight::color::finite;
import stagelight::quad::{Backdrop, Quad};
import stagelight::view::{uv_motion, view};

@wrap(clamp) @filtering(bilinear) var source: texture_2d<f32>;
var source_sampler: sampler;

fn tap(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, source_sampler, uv, 0.0);
}

// One infinite texel would fill the smaller mips.
@context(COPY)
@fragment
fn copy(quad: Quad) -> @location(0) vec4f {
    let texel = tap(quad.uv);
    return vec4f(finite(texel.rgb), texel.a);
}

// Weights of 1, 3, 3, 1 along each axis, which keep a blur round and steady.
@context(HALVE)
@fragment
fn halve(quad: Quad) -> @location(0) vec4f {
    let a = 0.375 * view.texel;
    let b = vec2f(a.x, -a.y);
    return 0.25 * (tap(quad.uv + a) + tap(quad.uv - a) + tap(quad.uv + b) + tap(quad.uv - b));
}

// The sky is infinitely far, so only the camera's turning moves it.
@context(SKY_MOTION) @vertex_stage(stagelight::quad::cover_behind)
@fragment
fn sky_motion(quad: Backdrop) -> @location(0) vec4f {
    let way = vec4f(quad.ray, 0.0);
    let moved = uv_motion(view.clip_from_relative * way, view.previous_clip_from_relative * way);
    return vec4f(select(moved, vec2f(0.0), view.orthographic > 0.5), 0.0, 0.0);
}
