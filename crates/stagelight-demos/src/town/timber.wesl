// Painted boards. The vertex colour is the paint and its alpha how much is left; uv1 is how open the place is to the
// sky, and the board's own tone.

import stagelight::types::{Ambient, Fragment, Incident, Surface};

// Red is half the brightness, and green is how much paint it takes to cover a place.
var planks: texture_2d<f32>;
var planks_sampler: sampler;

const WEATHERED = vec3f(0.27, 0.185, 0.125);
// Light that reaches a crevice has come by way of sunlit sand and wood.
const BOUNCED = vec3f(0.42, 0.27, 0.19);

fn surface(f: Fragment) -> Surface {
    let texel = textureSample(planks, planks_sampler, f.uv);
    let painted = saturate((f.color.a - texel.g) * 9.0 + 0.5);
    let color = mix(WEATHERED, f.color.rgb, painted) * (texel.r * 2.0 * f.uv1.y * (0.7 + 0.3 * f.uv1.x));
    return Surface(color, 1.0, f.normal, 0.0, 1.0, f.uv1.x, vec3f(0.0));
}

// Dry wood has no highlight.
fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return s.base_color * l.illuminance * (saturate(dot(s.normal, l.to_light)) / 3.14159265);
}

fn ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    return s.base_color * a.diffuse * mix(BOUNCED, vec3f(1.0), s.occlusion);
}
