// Multiplies the picture by 1 in its middle, and by less toward its corners.
@blend(multiply)
@fragment
fn vignette(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(vec3f(1.0 - 0.9 * smoothstep(0.3, 0.7, distance(uv, vec2f(0.5)))), 1.0);
}
