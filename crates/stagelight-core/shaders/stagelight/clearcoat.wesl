// KHR_materials_clearcoat: a second GGX lobe over all else, with an index of refraction of 1.5.

import stagelight::hooks;
import stagelight::microfacet::{alpha_of, fifth_power, ggx, lobe};
import stagelight::types::{Ambient, Fragment, Surface};

// The coat as a surface of its own.
fn coat(f: Fragment, s: Surface) -> Surface {
    var top = s;
    top.normal = select(f.normal, s.clearcoat_normal, any(s.clearcoat_normal != vec3f(0.0)));
    top.roughness = s.clearcoat_roughness;
    return top;
}

// The share of light from all round that it reflects.
fn albedo(f: Fragment, top: Surface) -> f32 {
    let whole = lobe(clamp(dot(top.normal, f.to_eye), 1e-4, 1.0), alpha_of(top.roughness));
    return top.clearcoat * mix(0.04, 1.0, whole.grazing) / (1.0 + whole.missing);
}

fn over_light(f: Fragment, s: Surface, below: vec3f, to_light: vec3f) -> vec3f {
    let top = coat(f, s);
    let halfway = normalize(to_light + f.to_eye + top.normal * 1e-5);
    let n_l = saturate(dot(top.normal, to_light));
    let n_v = clamp(dot(top.normal, f.to_eye), 1e-4, 1.0);
    let highlight = ggx(n_l, n_v, saturate(dot(top.normal, halfway)), alpha_of(top.roughness), s.normal_variance);
    let fresnel = mix(0.04, 1.0, fifth_power(1.0 - saturate(dot(f.to_eye, halfway))));
    return below * (1.0 - albedo(f, top)) + s.clearcoat * fresnel * highlight * n_l;
}

fn over_ambient(f: Fragment, s: Surface, below: vec3f) -> vec3f {
    let top = coat(f, s);
    let mirrored = hooks::ambient(f, top, Ambient()).specular * s.occlusion;
    // The coat dims emission too, which the caller adds whole.
    return mix(below, mirrored - s.emissive, albedo(f, top));
}
