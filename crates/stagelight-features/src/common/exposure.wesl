// Pre-exposure: the scene's lights are scaled as they are read, so that real units never reach a half-float target.
// What is not a light, such as an unlit colour, a particle or fog, is written as it is, with white at 1.

import stagelight::types::{Ambient, Fragment, Surface};

struct PreExposure {
    // Multiplies the sun, the lamps and the light from all round.
    @initial(1) light: f32,
    // Multiplies what surfaces emit.
    @initial(1) emission: f32,
    // What tone mapping has yet to multiply the target by.
    @initial(1) remaining: f32,
}

var<uniform> pre_exposure: PreExposure;

fn expose_ambient(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    var exposed = ambient;
    exposed.diffuse *= pre_exposure.light;
    exposed.specular *= pre_exposure.light;
    return exposed;
}

fn expose_emission(f: Fragment, surface: Surface) -> Surface {
    var s = surface;
    s.emissive *= pre_exposure.emission;
    return s;
}
