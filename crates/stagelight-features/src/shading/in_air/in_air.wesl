// Light for what hangs in the air. A shader's own `light` function returns `scattered`.

import stagelight::hooks;
import stagelight::shading::fragment_at;
import stagelight::types::{Ambient, Fragment, Incident, Surface};

// A roughness of 1 is a cloud, which light wraps round and shines through. One of 0 is a flat matte surface.
fn scattered(f: Fragment, s: Surface, l: Incident) -> vec3f {
    let facing = dot(s.normal, l.to_light);
    let behind = saturate(-dot(l.to_light, f.to_eye));
    let cloud = 0.6 + 0.4 * facing + 0.5 * behind * behind * behind * behind;
    return l.illuminance * (mix(saturate(facing), cloud, s.roughness) / 3.14159265);
}

// What a white thing shows at a point less the eye.
fn arriving(from_eye: vec3f, normal: vec3f, is_cloud: bool) -> vec3f {
    let f = fragment_at(from_eye, vec2f(0.0), normal);
    let s = Surface(vec3f(1.0), 1.0, normal, 0.0, f32(is_cloud), 1.0, vec3f(0.0));
    return hooks::ambient(f, s, Ambient()).diffuse + hooks::direct(f, s, vec3f(0.0));
}
