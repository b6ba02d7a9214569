// KHR_materials_sheen: Conty and Kulla's "Charlie" lobe (2017), which takes its share of the light from what is below.

import stagelight::hooks;
import stagelight::microfacet::{PI, largest};
import stagelight::types::{Ambient, Fragment, Surface};

// Directions from which ambient light is gathered.
const TAPS = 6;

fn roughness(s: Surface) -> f32 {
    // Below this, the paper's fit of the shadowing no longer holds.
    return clamp(s.sheen_roughness, 0.1, 1.0);
}

// Pi times the distribution.
fn distribution(n_h: f32, alpha: f32) -> f32 {
    return (1.0 + 0.5 / alpha) * pow(max(1.0 - n_h * n_h, 1e-8), 0.5 / alpha);
}

fn log_lambda(cosine: f32, alpha: f32) -> f32 {
    let smooth_share = (1.0 - alpha) * (1.0 - alpha);
    let fit = mix(vec4f(21.5473, 3.82987, 0.19823, -1.9776), vec4f(25.3245, 3.32435, 0.16801, -1.27393), smooth_share);
    return fit.x / (1.0 + fit.y * pow(max(cosine, 1e-6), fit.z)) + fit.w * cosine + mix(-4.32054, -4.85967, smooth_share);
}

fn lambda(cosine: f32, alpha: f32) -> f32 {
    let nearer_end = log_lambda(min(cosine, 1.0 - cosine), alpha);
    return exp(select(2.0 * log_lambda(0.5, alpha) - nearer_end, nearer_end, cosine < 0.5));
}

// The share of light from all round that a white sheen reflects: a least-squares fit to the integral.
fn albedo(s: Surface, cosine: f32) -> f32 {
    let r = roughness(s);
    let steepness = cosine / r;
    return min(exp2(0.7744 * r - 0.9119 + 0.1807 / r - 1.1189 * sqrt(cosine) - steepness * (1.2132 + 0.2372 * steepness)), 1.0);
}

fn over_light(s: Surface, below: vec3f, n_l: f32, n_v: f32, n_h: f32) -> vec3f {
    let alpha = roughness(s) * roughness(s);
    // The light's cosine cancels, and would leave a step at the edge of the lit side.
    let lit = saturate(n_l * 50.0);
    let fibres = distribution(n_h, alpha) * lit / ((1.0 + lambda(n_v, alpha) + lambda(n_l, alpha)) * 4.0 * max(n_v, 0.01));
    return below * (1.0 - largest(s.sheen_color) * albedo(s, n_v)) + s.sheen_color * fibres;
}

// The lobe is a ring above the horizon, strongest on the eye's side. No one blurred direction stands for that.
fn over_ambient(f: Fragment, s: Surface, below: vec3f, n_v: f32) -> vec3f {
    let r = roughness(s);
    let rise = 0.72 * r * (2.0 - r);
    // Any frame about the normal will do, if it turns smoothly over all that the eye can see.
    let level = normalize(cross(f.to_eye, vec3f(0.0123, 1.0, 0.0456)));
    let middle = s.normal + f.to_eye;
    let x = normalize(level - middle * (2.0 * dot(level, middle) / max(dot(middle, middle), 1e-6)));
    let y = cross(s.normal, x);
    var tap = s;
    tap.roughness = 0.65;
    var seen = f;
    var sum = vec4f(0.0);
    for (var index = 0; index < TAPS; index++) {
        let turn = f32(index) * (2.0 * PI / f32(TAPS));
        tap.normal = (x * cos(turn) + y * sin(turn)) * sqrt(1.0 - rise * rise) + s.normal * rise;
        seen.to_eye = tap.normal;
        let weight = distribution(dot(s.normal, normalize(tap.normal + f.to_eye)), max(r * r, 0.1)) + 1e-12;
        sum += vec4f(hooks::ambient(seen, tap, Ambient()).specular, 1.0) * weight;
    }
    let share = albedo(s, n_v);
    return below * (1.0 - largest(s.sheen_color) * share) + s.sheen_color * sum.rgb * (share * s.occlusion / sum.w);
}
