// The contexts in which every surface shader draws the frame's normals and motion vectors.
import stagelight::camera;
import stagelight::mesh::{Attributes, Placement, Varyings, fragment, varyings, world_vertex};
import stagelight::shading::masked_surface;
import stagelight::view::{uv_motion, view};

@if(!ALPHA_BLEND)
@context(NORMALS) @vertex_stage(stagelight::mesh::vertex_main)
@fragment
fn normals(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let s = masked_surface(fragment(in, front));
    return vec4f(s.normal, s.roughness);
}

// Places the vertex twice: with the last frame's matrix, joints, weights and clock, and with this frame's.
@if(CONTEXT_MOTION)
@vertex
fn in_both_frames(placed: Placement, more: Attributes) -> Varyings {
    view = camera::view;
    stagelight::view::in_last_frame = view.has_history > 0.5 && !stagelight::object::is_new(more.object);
    view.time -= select(0.0, view.delta_time, stagelight::view::in_last_frame);
    let before = world_vertex(placed, more).from_eye;
    view = camera::view;
    stagelight::view::in_last_frame = false;
    let v = world_vertex(placed, more);
    var out = varyings(v);
    out.clip_now = view.clip_from_relative * vec4f(v.from_eye, 1.0);
    out.clip_before = view.previous_clip_from_relative * vec4f(before, 1.0);
    return out;
}

@if(!ALPHA_BLEND)
@context(MOTION) @flags(TWO_FRAMES) @vertex_stage(in_both_frames)
@fragment
fn motion(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    view = camera::view;
    @if(ALPHA_MASK) { _ = masked_surface(fragment(in, front)); }
    return vec4f(uv_motion(in.clip_now, in.clip_before), 0.0, 0.0);
}
