// KHR_materials_iridescence: the Fresnel term of a thin film (Belcour and Barla 2017), as the specification simplifies it.

import stagelight::microfacet::{PI, fifth_power};
import stagelight::types::Surface;

// All that does not depend on what lies below the film.
struct Film {
    ior: f32,
    // What its top reflects.
    top: f32,
    // Schlick's weight at its bottom.
    grazing: f32,
    // The colours of interference between waves that are one and two round trips apart.
    first: vec3f,
    second: vec3f,
}

// The Fourier transform of the eye's response, fitted by Gaussians, at a path difference in nanometres.
fn interference(path: f32) -> vec3f {
    // X has a second peak, which is in w.
    let phase = 2.0 * PI * path * 1e-3;
    let peaks = vec4f(0.84659, 1.00022, 1.00112, 0.15387) * cos(vec4f(1.681, 1.7953, 2.2084, 2.2399) * phase)
        * exp(vec4f(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3) * -(phase * phase));
    let xyz = vec3f(peaks.x + peaks.w, peaks.yz);
    return xyz * mat3x3f(3.2404542, -1.5371385, -0.4985314, -0.969266, 1.8760108, 0.041556, 0.0556434, -0.2040259, 1.0572252);
}

fn film(s: Surface, cosine: f32) -> Film {
    // A film of no thickness is no film.
    let ior = mix(1.0, max(s.iridescence_ior, 1.0), smoothstep(0.0, 0.03, s.iridescence_thickness));
    let inside = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (ior * ior)));
    let root = (ior - 1.0) / (ior + 1.0);
    let path = 2.0 * ior * s.iridescence_thickness * inside;
    let top = mix(root * root, 1.0, fifth_power(1.0 - cosine)) * f32(ior > 1.0);
    return Film(ior, top, fifth_power(1.0 - inside), interference(path), interference(2.0 * path));
}

// What the film reflects over a base that would reflect `f0` head on.
fn over(film: Film, f0: vec3f) -> vec3f {
    let base_root = sqrt(clamp(f0, vec3f(0.0), vec3f(0.9999)));
    let base_ior = (1.0 + base_root) / (1.0 - base_root);
    let root = (base_ior - film.ior) / (base_ior + film.ior);
    let bottom = mix(root * root, vec3f(1.0), film.grazing);
    let through = 1.0 - film.top;
    let round_trip = min(film.top * bottom, vec3f(0.9999));
    let returned = through * through * bottom / (1.0 - round_trip);
    // A round trip turns the wave over if the base is denser than the film.
    let amplitude = sqrt(round_trip) * select(vec3f(-1.0), vec3f(1.0), root < vec3f(0.0));
    return saturate(film.top + returned + 2.0 * (returned - through) * amplitude * (film.first + amplitude * film.second));
}
