// How a metallic-roughness surface reflects light: Lambert and GGX, as glTF's specification gives them.

import stagelight::types::{Ambient, Fragment, Incident, Surface};

const PI = 3.14159265;

fn reflectance(s: Surface) -> vec3f {
    return mix(vec3f(0.04), s.base_color, s.metallic);
}

// The radiance that one light sends to the eye.
fn reflect_light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    let halfway = normalize(l.to_light + f.to_eye + s.normal * 1e-5);
    let n_l = saturate(dot(s.normal, l.to_light));
    let n_v = max(dot(s.normal, f.to_eye), 1e-4);
    let n_h = saturate(dot(s.normal, halfway));
    // A perfect mirror would show a point light in no pixel at all.
    let alpha = max(s.roughness * s.roughness, 0.004);
    let alpha2 = alpha * alpha;
    let spread = n_h * n_h * (alpha2 - 1.0) + 1.0;
    // The height-correlated Smith term, with its square roots replaced by a mix.
    let masking = max(mix(2.0 * n_l * n_v, n_l + n_v, alpha), 1e-5);
    let specular = alpha2 * 0.5 / (spread * spread * masking);
    let edge = 1.0 - saturate(dot(f.to_eye, halfway));
    let edge2 = edge * edge;
    let fresnel = edge2 * edge2 * edge;
    let diffuse = s.base_color * ((1.0 - s.metallic) * 0.96 * (1.0 - fresnel));
    return (diffuse + mix(reflectance(s), vec3f(1.0), fresnel) * specular) * l.illuminance * (n_l / PI);
}

// The share of light from all round that the specular lobe reflects: Karis's fit to the split-sum table.
fn specular_albedo(f: Fragment, s: Surface) -> vec3f {
    let fit = s.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(fit.x * fit.x, exp2(-9.28 * saturate(dot(s.normal, f.to_eye)))) * fit.x + fit.y;
    let terms = vec2f(-1.04, 1.04) * grazing + fit.zw;
    let f0 = reflectance(s);
    // The table counts one bounce between microfacets; a rough metal would go dark without the rest.
    return (f0 * terms.x + terms.y) * (1.0 + f0 * (1.0 / (terms.x + terms.y) - 1.0));
}

fn reflect_ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    let specular = specular_albedo(f, s);
    return (a.diffuse * s.base_color * (1.0 - s.metallic) * (1.0 - specular) + a.specular * specular) * s.occlusion;
}
