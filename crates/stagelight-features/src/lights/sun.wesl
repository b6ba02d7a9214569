import stagelight::{hooks, material};
import stagelight::types::{Fragment, Incident, Surface};

struct Sun {
    to_light: vec3f,
    // Lux.
    illuminance: vec3f,
}

var<uniform> sun: Sun;

fn add_sun(f: Fragment, s: Surface, sum: vec3f) -> vec3f {
    let visible = hooks::sun_visibility(f, s, vec3f(1.0));
    return sum + material::light(f, s, Incident(sun.to_light, sun.illuminance * visible));
}
