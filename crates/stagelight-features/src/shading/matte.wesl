// Light as an illustrator paints it: no highlight, and a soft turn into shade along which colour deepens.

import stagelight::types::{Ambient, Incident, Surface};

// How far light reaches past the terminator, as a cosine.
const WRAP = 0.3;

fn matte_light(s: Surface, l: Incident) -> vec3f {
    let lit = saturate((dot(s.normal, l.to_light) + WRAP) / (1.0 + WRAP));
    let deep = s.base_color * s.base_color / max(max(s.base_color.r, s.base_color.g), max(s.base_color.b, 1e-4));
    return mix(deep, s.base_color, 0.55 + 0.45 * lit) * l.illuminance * (lit / 3.14159265);
}

fn matte_ambient(s: Surface, a: Ambient) -> vec3f {
    return a.diffuse * s.base_color * s.occlusion;
}
