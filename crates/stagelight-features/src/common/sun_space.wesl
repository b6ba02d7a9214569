// The sun, and the space that its shadow maps share: +Z is toward the sun, +X is level, and the anchor is its origin.

import stagelight::anchor::anchored;

struct Sun {
    to_light: vec3f,
    // Lux.
    illuminance: vec3f,
    x_axis: vec3f,
    y_axis: vec3f,
}

var<uniform> sun: Sun;

// A rotation, so a vector of the world times it is in the sun's space.
fn world_from_sun() -> mat3x3f {
    return mat3x3f(sun.x_axis, sun.y_axis, sun.to_light);
}

fn in_sun_space(from_eye: vec3f) -> vec3f {
    return anchored(from_eye) * world_from_sun();
}

// From the sun's space to a shadow map's texture coordinates and depth.
struct Mapping {
    scale: vec3f,
    shift: vec3f,
}

fn mapped(mapping: Mapping, position: vec3f) -> vec3f {
    return position * mapping.scale + mapping.shift;
}

fn within(uv: vec2f) -> f32 {
    return f32(all(uv == saturate(uv)));
}
