// The sun, and the space that its shadow maps share: +Z is toward the sun, and +X is level. `sun.rs` has the same.

struct Sun {
    to_light: vec3f,
    // Lux.
    illuminance: vec3f,
}

var<uniform> sun: Sun;

// A rotation, so a vector of the world times it is in the sun's space.
fn world_from_sun() -> mat3x3f {
    let level = vec3f(sun.to_light.z, 0.0, -sun.to_light.x);
    let size = dot(level, level);
    let x = select(vec3f(1.0, 0.0, 0.0), level * inverseSqrt(max(size, 1e-12)), size > 1e-12);
    return mat3x3f(x, cross(sun.to_light, x), sun.to_light);
}
