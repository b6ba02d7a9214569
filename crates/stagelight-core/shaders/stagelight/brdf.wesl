// How a surface reflects light: glTF's material and the layers of its extensions, with no energy lost or gained.
//
// From the top: clearcoat, sheen, the specular lobe, and the body, which scatters or transmits. Each gets the light that
// those above it do not reflect. What does not depend on the light is written alike everywhere, so it is computed once.

import stagelight::{anisotropy, clearcoat, sheen, transmission};
import stagelight::microfacet::{alpha_of, ggx};
import stagelight::shares::{dielectric, facing, mirrored, shares};
import stagelight::types::{Ambient, Fragment, Incident, Surface};

const PI = 3.14159265;
const INVERSE_PI = 0.3183099;

fn reflectance(s: Surface) -> vec3f {
    return mix(dielectric(s).rgb, s.base_color, s.metallic);
}

// The share of light from all round that the specular lobe reflects.
fn specular_albedo(f: Fragment, s: Surface) -> vec3f {
    return shares(f, s).specular;
}

// What the body scatters back to the side that the light came from.
fn diffuse_color(s: Surface) -> vec3f {
    var color = s.base_color;
    @if(DIFFUSE_TRANSMISSION) { color *= 1.0 - s.diffuse_transmission; }
    @if(TRANSMISSION) { color *= 1.0 - s.transmission; }
    return color;
}

// The radiance that one light sends to the eye.
fn reflect_light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    let share = shares(f, s);
    let toward = dot(s.normal, l.to_light);
    let n_l = saturate(toward);
    // The halfway vector is needed only for its cosines.
    let twice = max(2.0 + 2.0 * dot(l.to_light, f.to_eye), 1e-6);
    let inverse_length = inverseSqrt(twice);
    let n_h = saturate((toward + dot(s.normal, f.to_eye)) * inverse_length);
    let v_h = min(0.5 * twice * inverse_length, 1.0);
    @if(ANISOTROPY) let highlight = anisotropy::highlight(f, s, l.to_light);
    @else let highlight = ggx(n_l, facing(f, s), n_h, alpha_of(s.roughness), s.normal_variance);

    // Pi times the radiance for each lux.
    var sent = (diffuse_color(s) * share.body + mirrored(s, share, v_h) * highlight) * n_l;
    @if(TRANSMISSION || DIFFUSE_TRANSMISSION) { sent += transmission::through_light(f, s, l.to_light) * share.body; }
    @if(SHEEN) { sent = sheen::over_light(s, sent, n_l, facing(f, s), n_h); }
    @if(CLEARCOAT) { sent = clearcoat::over_light(f, s, sent, l.to_light); }
    return sent * l.illuminance * INVERSE_PI;
}

// The radiance that light from all round sends to the eye. Each layer asks the ambient hooks for its own directions.
fn reflect_ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    let share = shares(f, s);
    @if(ANISOTROPY) let around = anisotropy::ambient(f, s);
    @else let around = a.specular;

    var sent = (a.diffuse * diffuse_color(s) * share.body + around * share.specular) * s.occlusion;
    @if(TRANSMISSION || DIFFUSE_TRANSMISSION) { sent += transmission::through_ambient(f, s, around, share.body) * share.body; }
    @if(SHEEN) { sent = sheen::over_ambient(f, s, sent, facing(f, s)); }
    @if(CLEARCOAT) { sent = clearcoat::over_ambient(f, s, sent); }
    return sent;
}
