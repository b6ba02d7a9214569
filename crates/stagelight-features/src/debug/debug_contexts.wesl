// The contexts that the debug views draw every surface with.

import stagelight::color::display_color;
import stagelight::mesh::{Attributes, Placement, world_vertex};
import stagelight::view::view;

struct Painted {
    @builtin(position) pixel: vec4f,
    @location(0) color: vec3f,
}

// A little nearer, so that a line which lies on a surface is in front of it.
fn lifted(clip: vec4f) -> vec4f {
    return vec4f(clip.xy, min(clip.z + select(clip.z * 0.003, 0.0005, view.orthographic > 0.5), max(clip.z, clip.w)), clip.w);
}

fn joint_color(joint: u32) -> vec3f {
    return 0.55 + 0.45 * cos(6.2831853 * (f32(joint) * 0.381966 + vec3f(0.0, 0.333, 0.667)));
}

fn blended_colors(joints: vec4u, weights: vec4f) -> vec3f {
    return mat4x3f(joint_color(joints.x), joint_color(joints.y), joint_color(joints.z), joint_color(joints.w)) * weights;
}

@vertex
fn painted(placed: Placement, more: Attributes) -> Painted {
    let v = world_vertex(placed, more);
    var color = vec3f(0.0);
    @if(SKINNED && MESH_JOINTS) { color += blended_colors(placed.joints, placed.weights); }
    @if(SKINNED && MESH_MORE_JOINTS) { color += blended_colors(placed.more_joints, placed.more_weights); }
    @if(MESH_NORMALS) { color *= 0.6 + 0.4 * abs(dot(v.normal, view.world_from_view[2].xyz)); }
    return Painted(lifted(stagelight::mesh::vertex_clip(v)), color);
}

@context(OVERDRAW) @blend(add) @vertex_stage(painted)
@fragment
fn overdraw() -> @location(0) vec4f {
    // One step of a byte, which is all that some devices can count in.
    return vec4f(1.0 / 255.0);
}

@context(WIREFRAME) @depth_write(false) @vertex_stage(painted)
@fragment
fn wireframe() -> @location(0) vec4f {
    return vec4f(display_color(vec3f(0.2, 1.0, 0.6)), 1.0);
}

// Each joint has a hue, and a vertex mixes them by its weights.
@if(SKINNED && MESH_JOINTS)
@context(JOINT_WEIGHTS) @vertex_stage(painted)
@fragment
fn joint_weights(in: Painted) -> @location(0) vec4f {
    return vec4f(display_color(in.color), 1.0);
}
