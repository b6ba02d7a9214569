import stagelight::view::view;

struct Ink {
    color: vec4f,
    pixels: f32,
    depth_step: f32,
}

var<uniform> ink_look: Ink;

// How many metres behind a surface at this distance another must lie for a line to part them. A line's own width is
// added, or a slope would count as a step in a small picture.
fn least_step(metres: f32) -> f32 {
    let span = 2.0 / view.clip_from_view[1].y * select(metres, 1.0, view.orthographic > 0.5);
    return max(span * (ink_look.depth_step + 3.0 * ink_look.pixels * view.texel.y), 1e-9);
}

// The depth buffer's value at this distance.
fn buffer_depth(metres: f32) -> f32 {
    let clip = view.clip_from_view * vec4f(0.0, 0.0, -metres, 1.0);
    return clip.z / clip.w;
}
