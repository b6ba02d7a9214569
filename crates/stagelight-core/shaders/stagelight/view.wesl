// The point of view of the pass. Depth is reversed: 1 at the near plane and 0 at the far one.

struct View {
    clip_from_world: mat4x4f,
    view_from_world: mat4x4f,
    world_from_view: mat4x4f,
    clip_from_view: mat4x4f,
    view_from_clip: mat4x4f,
    eye: vec3f,
    // 1 or 0.
    orthographic: f32,
    // Of the target, in pixels.
    size: vec2f,
    // 1 / size.
    texel: vec2f,
    near: f32,
    far: f32,
    // The scene's, in seconds.
    time: f32,
    delta_time: f32,
    // Whatever the feature that made this view put here.
    extra: array<vec4f, 4>,
    // 1 on a frame that should show fades at their end, such as the first; otherwise 0.
    settling: f32,
    // 1 for the camera's own view, and 0 for a light's, a mirror's or the like.
    is_camera: f32,
    // The eye with a w of 1 or, if rays are parallel, the way toward it with a w of 0.
    viewer: vec4f,
    // From a point less the eye, to clip space now and in the last frame. The second has no jitter.
    clip_from_relative: mat4x4f,
    previous_clip_from_relative: mat4x4f,
    // What `eye` lost to rounding.
    eye_low: vec3f,
    // 1 if this camera's histories hold the last frame, and 0 after a cut or a resize.
    has_history: f32,
    // How far the picture is shifted, in clip space.
    jitter: vec2f,
    // While the view converges: how often it has been drawn in this frame, this time included. Otherwise 0.
    repeat: f32,
    // What to add to a mip level, for a texture to be as sharp as the size that is shown allows.
    mip_bias: f32,
}

// A shader that looks at two frames keeps a copy, whose clock it can turn back.
@if(TWO_FRAMES) var<private> view: View;
@else var<uniform> view: View;
@if(TWO_FRAMES) var<private> in_last_frame: bool;

// A point of the world less the eye.
fn relative(position: vec3f) -> vec3f {
    @if(FAR_FROM_ORIGIN) return (position - view.eye) - view.eye_low;
    @else return position - view.eye;
}

// `from_eye`, unless a shader has left it empty or has moved `position` away from it by more than rounding does.
fn reconciled(position: vec3f, from_eye: vec3f) -> vec3f {
    let rough = relative(position);
    @if(FAR_FROM_ORIGIN) {
        let rounding = abs(position) * 5e-7 + length(rough) * 1e-5;
        return select(from_eye, rough, any(abs(rough - from_eye) > rounding) | all(from_eye == vec3f(0.0)));
    }
    @else return rough;
}

// Clip space, for a point less the eye.
fn relative_clip(from_eye: vec3f) -> vec4f {
    return view.clip_from_relative * vec4f(from_eye, 1.0);
}

// The unit vector from a point toward the viewer.
fn to_eye(position: vec3f) -> vec3f {
    return normalize(view.viewer.xyz - position * view.viewer.w);
}

// As `to_eye`, for a point less the eye.
fn relative_to_eye(from_eye: vec3f) -> vec3f {
    return normalize(select(-from_eye, view.viewer.xyz, view.orthographic > 0.5));
}

// The pixel of the target that is nearest to a point of clip space.
fn nearest_pixel(clip: vec4f) -> vec2f {
    return clamp((clip.xy / max(clip.w, 1e-6) * vec2f(0.5, -0.5) + 0.5) * view.size, vec2f(0.5), view.size - 0.5);
}

// Metres in front of the viewer.
fn view_depth(position: vec3f) -> f32 {
    return dot(view.eye - position, view.world_from_view[2].xyz);
}

// The view-space point at `uv`, from the target's top left, whose depth buffer holds `depth`.
fn view_position(uv: vec2f, depth: f32) -> vec3f {
    let point = view.view_from_clip * vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), depth, 1.0);
    return point.xyz / max(point.w, 1e-9);
}

fn world_position(uv: vec2f, depth: f32) -> vec3f {
    return (view.world_from_view * vec4f(view_position(uv, depth), 1.0)).xyz;
}

// As `world_position`, less the eye.
fn relative_position(uv: vec2f, depth: f32) -> vec3f {
    return (view.world_from_view * vec4f(view_position(uv, depth), 0.0)).xyz;
}

// Metres in front of the viewer, for a value from the depth buffer.
fn linear_depth(depth: f32) -> f32 {
    let zw = view.view_from_clip[2].zw * depth + view.view_from_clip[3].zw;
    return -zw.x / max(zw.y, 1e-9);
}

// The motion in uv between two places in clip space, of which the first has this frame's jitter.
fn uv_motion(now: vec4f, before: vec4f) -> vec2f {
    return (now.xy / now.w - view.jitter - before.xy / max(before.w, 1e-9)) * vec2f(0.5, -0.5);
}
