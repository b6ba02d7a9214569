@initial(0.9) var<uniform> strength: f32;

@blend(multiply)
@fragment
fn vignette(@location(0) uv: vec2f) -> @location(0) vec4f {
    let shade = 1.0 - strength * smoothstep(0.3, 0.7, distance(uv, vec2f(0.5)));
    return vec4f(vec3f(shade), 1.0);
}
