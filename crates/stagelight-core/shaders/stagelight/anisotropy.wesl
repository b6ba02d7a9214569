// KHR_materials_anisotropy: a specular lobe that is rougher along one direction.

import stagelight::hooks;
import stagelight::microfacet::{alpha_of, anisotropic_ggx};
import stagelight::types::{Ambient, Fragment, Surface};

// Directions along the lobe from which ambient light is gathered.
@if(QUALITY_LOW) const TAPS = 8;
@elif(QUALITY_MEDIUM) const TAPS = 16;
@else const TAPS = 32;

// Along the direction, and across it.
fn alphas(s: Surface) -> vec2f {
    let alpha = alpha_of(s.roughness);
    return vec2f(mix(alpha, 1.0, saturate(s.anisotropy * s.anisotropy)), alpha);
}

// The rough direction, the smooth one and the normal.
fn axes(f: Fragment, s: Surface) -> mat3x3f {
    let wanted = select(f.tangent.xyz, s.anisotropy_direction, any(s.anisotropy_direction != vec3f(0.0)));
    // With no tangent either, it runs round the world's Y.
    let across = normalize(cross(s.normal, wanted + cross(vec3f(1e-3, 1.0, 1e-3), s.normal) * 1e-6));
    return mat3x3f(cross(across, s.normal), across, s.normal);
}

// The alpha of an isotropic lobe that loses about as much light. The first term is the one that Cycles uses.
fn mean_alpha(s: Surface) -> f32 {
    let alpha = alphas(s);
    return max(sqrt(alpha.x * alpha.y), 0.62 * alpha.x * alpha.x);
}

fn highlight(f: Fragment, s: Surface, to_light: vec3f) -> f32 {
    let frame = axes(f, s);
    let l = to_light * frame;
    let v = f.to_eye * frame;
    let alpha = sqrt(alphas(s) * alphas(s) + s.normal_variance);
    return anisotropic_ggx(vec3f(l.xy, max(l.z, 0.0)), vec3f(v.xy, max(v.z, 1e-4)), normalize(l + v + vec3f(0.0, 0.0, 1e-5)), alpha);
}

// The lobe as a row of isotropic ones, whose normals tilt along the rough direction as the microfacets' do.
fn ambient(f: Fragment, s: Surface) -> vec3f {
    let frame = axes(f, s);
    let alpha = alphas(s);
    let spread = sqrt(max(alpha.x * alpha.x - alpha.y * alpha.y, 0.0));
    let v = f.to_eye * frame;
    var tap = s;
    var sum = vec4f(0.0);
    for (var index = 0; index < TAPS; index++) {
        // Equal shares of GGX's slopes along one axis, which are the tangents of angles with evenly spaced sines.
        let sine = (f32(index) + 0.5) * (2.0 / f32(TAPS)) - 1.0;
        let secant = inverseSqrt(1.0 - sine * sine);
        let slope = spread * sine * secant;
        let flatness = inverseSqrt(1.0 + slope * slope);
        let facet = vec3f(slope, 0.0, 1.0) * flatness;
        tap.normal = frame * facet;
        // Wide enough to meet its neighbours.
        let gap = 1.7 * spread * secant * secant * secant * flatness * flatness / f32(TAPS);
        tap.roughness = sqrt(min(max(alpha.y * mix(1.0, 0.7 * secant * flatness, spread / alpha.x), gap), 1.0));
        // The area that the eye sees of such facets, and the share of their light that the others let by.
        let v_h = dot(v, facet);
        let l = 2.0 * v_h * facet - v;
        let rise = max(l.z + alpha.y, 0.0);
        let weight = max(v_h, 0.0) / flatness * rise / (rise + length(vec3f(l.xy * alpha, rise))) + 1e-6;
        sum += vec4f(hooks::ambient(f, tap, Ambient()).specular, 1.0) * weight;
    }
    return sum.rgb / sum.w;
}
