// The full-screen steps that make the frame's standard textures.
import stagelight::color::finite;
import stagelight::quad::Quad;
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

// The motion of what stands still, from the depth in `source`. The sky is infinitely far, so only turning moves it.
@context(CAMERA_MOTION)
@fragment
fn camera_motion(quad: Quad) -> @location(0) vec4f {
    let depth = textureLoad(source, vec2i(quad.pixel.xy), 0).x;
    let now = vec4f(quad.uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), depth, 1.0);
    let seen = view.view_from_clip * now;
    let is_sky = (depth == 0.0) & (view.orthographic < 0.5);
    let point = vec4f((view.world_from_view * vec4f(seen.xyz, 0.0)).xyz, select(seen.w, 0.0, is_sky));
    return vec4f(uv_motion(now, view.previous_clip_from_relative * point), 0.0, 0.0);
}
