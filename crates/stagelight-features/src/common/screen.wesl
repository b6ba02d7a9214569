// For passes that work from the depth buffer, at a lower resolution than the view's.

import stagelight::frame::frame_depth;
import stagelight::view::{view, view_position};

// The depth buffer's pixel that stands for a pixel of the pass.
fn chosen_pixel(uv: vec2f) -> vec2i {
    return vec2i(uv * vec2f(textureDimensions(frame_depth)) - 0.25);
}

fn depth_at(pixel: vec2i) -> f32 {
    return textureLoad(frame_depth, clamp(pixel, vec2i(0), vec2i(textureDimensions(frame_depth)) - 1), 0).x;
}

// What that pixel shows, in view space.
fn position_at(pixel: vec2i, depth: f32) -> vec3f {
    return view_position((vec2f(pixel) + 0.5) / vec2f(textureDimensions(frame_depth)), depth);
}

// From a point of view space toward the viewer.
fn toward_viewer(position: vec3f) -> vec3f {
    return normalize(select(-position, vec3f(0.0, 0.0, 1.0), view.orthographic > 0.5));
}

// Two numbers from 0 to 1, of which any square of four pixels by four has an even spread. A blur of that size therefore
// leaves no noise, and needs no history.
fn interleaved(pixel: vec2f) -> vec2f {
    let cell = vec2u(pixel) & vec2u(3u);
    let turn = (((cell.x + cell.y) & 3u) << 2u) + cell.x;
    return (vec2f(vec2u(turn, (turn * 7u + 5u) & 15u)) + 0.5) / 16.0;
}
