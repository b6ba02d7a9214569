import stagelight::types::{Fragment, Surface};

var<uniform> ripple_ring: vec4f;

fn glow(f: Fragment, s: Surface, color: vec3f) -> vec3f {
    let radius = ripple_ring.w;
    let band = saturate(1.0 - abs(distance(f.position, ripple_ring.xyz) - radius) / 0.4);
    let strength = saturate(radius) * saturate(1.0 - radius / 10.0);
    return color + vec3f(2.0, 1.4, 0.2) * band * strength;
}
