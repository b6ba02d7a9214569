// Positions from a point near the camera, which stay exact far from the origin. Unlike those from the eye, they are
// the same in a mirror's view as in the camera's.

import stagelight::view::relative;

struct Anchor {
    point: vec3f,
    // Two planes, for positions from that point.
    depth: vec4f,
    mesh_error: vec4f,
}

var<uniform> world_anchor: Anchor;

fn anchored(from_eye: vec3f) -> vec3f {
    return from_eye - relative(world_anchor.point);
}

// Metres in front of the camera.
fn camera_depth(position: vec3f) -> f32 {
    return dot(world_anchor.depth, vec4f(position, 1.0));
}

// The metres by which the camera's simplified mesh may lie under the one that cast a shadow.
fn mesh_error(position: vec3f) -> f32 {
    return max(dot(world_anchor.mesh_error, vec4f(position, 1.0)), 0.0);
}
