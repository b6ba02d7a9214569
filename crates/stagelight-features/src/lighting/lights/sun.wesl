import stagelight::{hooks, material};
import stagelight::sun_space::sun;
import stagelight::types::{Fragment, Incident, Surface};

fn add_sun(f: Fragment, s: Surface, sum: vec3f) -> vec3f {
    let visible = hooks::sun_visibility(stagelight::transmission::lit_side(f, s, sun.to_light), s, vec3f(1.0));
    return sum + material::light(f, s, Incident(sun.to_light, sun.illuminance * stagelight::exposure::pre_exposure.light * visible));
}
