// glTF's inputs under matte, illustrated light.

import stagelight::matte::{matte_ambient, matte_light};
import stagelight::pbr::pbr_surface;
import stagelight::types::{Ambient, Fragment, Incident, Surface};

fn surface(f: Fragment) -> Surface {
    return pbr_surface(f);
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return matte_light(s, l);
}

fn ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    return matte_ambient(s, a);
}
