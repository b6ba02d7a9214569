// The view as it is bound, for a shader whose `stagelight::view::view` is a copy of it.

var<uniform> view: stagelight::view::View;

// The motion in uv between two places in clip space, of which the first has this frame's jitter.
fn motion(now: vec4f, before: vec4f) -> vec2f {
    return (now.xy / now.w - view.jitter - before.xy / max(before.w, 1e-9)) * vec2f(0.5, -0.5);
}
