// The thin haze that gives a long corridor its depth.

import stagelight::types::{Fragment, Surface};
import stagelight::view::view;

fn hazed(f: Fragment, s: Surface, radiance: vec3f) -> vec3f {
    return mix(vec3f(0.045, 0.075, 0.11), radiance, exp2(-0.022 * distance(view.eye, f.position)));
}
