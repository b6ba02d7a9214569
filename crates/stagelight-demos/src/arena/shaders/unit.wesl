// glTF's inputs under matte light. With FINISHES, the second coordinates hold glow and shine.
// The object's own values are the light of a blow that has just landed, and its team's colour.

import stagelight::matte::{matte_ambient, matte_light};
import stagelight::object;
import stagelight::pbr::pbr_surface;
import stagelight::types::{Ambient, Fragment, Incident, Surface};

fn surface(f: Fragment) -> Surface {
    var s = pbr_surface(f);
    @if(FINISHES) {
        s.emissive = s.base_color * f.uv1.x * 1.35;
        s.base_color *= 1.0 - f.uv1.x;
        s.metallic = f.uv1.y;
        s.roughness = 0.9 - f.uv1.y * 0.5;
    }
    // Units take more light than the ground, so that they stand out from it.
    s.emissive += s.base_color * 0.1;
    let edge = 1.0 - saturate(dot(s.normal, f.to_eye));
    s.emissive += object::custom(f.object, 0u).rgb * (0.3 + edge) + object::custom(f.object, 1u).rgb * edge * edge * edge;
    return s;
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return matte_light(s, l);
}

fn ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    return matte_ambient(s, a);
}
