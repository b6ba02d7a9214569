// Light that comes through a surface: KHR_materials_transmission, _volume, _dispersion and _diffuse_transmission.

import stagelight::frame::{frame_color, frame_color_sampler, frame_depth};
import stagelight::hooks;
import stagelight::microfacet::{PI, alpha_of, ggx};
import stagelight::types::{Ambient, Fragment, Surface};
import stagelight::view::view;

// How far behind frosted glass things are taken to be, as a share of its distance from the eye.
const GAP = 0.065;
const BLUR_TAPS = 12;

fn ior(s: Surface) -> f32 {
    // glTF writes infinity as 0.
    @if(IOR) return select(max(s.ior, 1.0), 1e4, s.ior == 0.0);
    @else return 1.5;
}

fn thickness(s: Surface) -> f32 {
    @if(VOLUME) return max(s.thickness, 0.0);
    @else return 0.0;
}

// The share of light that crosses the volume, by Beer's law.
fn unabsorbed(s: Surface) -> vec3f {
    @if(VOLUME) {
        let lengths = select(0.0, thickness(s) / s.attenuation_distance, s.attenuation_distance > 0.0);
        return pow(clamp(s.attenuation_color, vec3f(1e-12), vec3f(1.0)), vec3f(lengths));
    }
    @else return vec3f(1.0);
}

// Of the light that enters the body, the share that goes on as a ray.
fn clear_color(s: Surface) -> vec3f {
    @if(TRANSMISSION) return s.base_color * unabsorbed(s) * s.transmission;
    @else return vec3f(0.0);
}

// Of the light that enters the body, the share that is scattered out of the far side.
fn scattered_color(s: Surface) -> vec3f {
    var color = vec3f(0.0);
    @if(DIFFUSE_TRANSMISSION) { color = s.diffuse_transmission_color * unabsorbed(s) * s.diffuse_transmission; }
    @if(TRANSMISSION) { color *= 1.0 - s.transmission; }
    return color;
}

// The fragment for a light's shadow lookup. Light that comes through a surface arrives at its far side.
fn lit_side(f: Fragment, s: Surface, to_light: vec3f) -> Fragment {
    var lit = f;
    @if(TRANSMISSION || DIFFUSE_TRANSMISSION) {
        if dot(f.normal, to_light) < 0.0 {
            lit.normal = -f.normal;
            lit.position += to_light * thickness(s);
            lit.from_eye += to_light * thickness(s);
        }
    }
    return lit;
}

// The alpha of the lobe that passes. Microfacets bend no light where the index is 1.
fn blur_alpha(s: Surface) -> f32 {
    return s.roughness * s.roughness * saturate(2.0 * ior(s) - 2.0);
}

// Pi times the radiance for each lux that enters the body from behind.
fn through_light(f: Fragment, s: Surface, to_light: vec3f) -> vec3f {
    let n_l = saturate(-dot(s.normal, to_light));
    var sent = scattered_color(s);
    @if(TRANSMISSION) {
        // The lobe of reflection, mirrored in the surface.
        let halfway = normalize(reflect(to_light, s.normal) + f.to_eye + s.normal * 1e-5);
        let n_v = clamp(dot(s.normal, f.to_eye), 1e-4, 1.0);
        sent += clear_color(s) * ggx(n_l, n_v, saturate(dot(s.normal, halfway)), alpha_of(sqrt(blur_alpha(s))), 0.0);
    }
    return sent * n_l;
}

// The ambient light that comes from a direction.
fn ambient_from(f: Fragment, s: Surface, toward: vec3f, roughness: f32) -> Ambient {
    var back = f;
    back.normal = -f.normal;
    back.to_eye = toward;
    var tap = s;
    tap.normal = toward;
    tap.roughness = roughness;
    return hooks::ambient(back, tap, Ambient());
}

// The picture behind the surface, where it has this index of refraction.
fn behind(f: Fragment, s: Surface, index: f32) -> vec4f {
    let clip = view.clip_from_relative * vec4f(f.from_eye + refract(-f.to_eye, s.normal, 1.0 / index) * thickness(s), 1.0);
    let nearness = 1.0 / max(clip.w, 1e-9);
    var uv = clip.xy * nearness * vec2f(0.5, -0.5) + 0.5;
    // The ray cannot reach what stands in front of the glass, and what that hides is unknown.
    @if(VOLUME) {
        let own = view.clip_from_relative * vec4f(f.from_eye, 1.0);
        let there = textureLoad(frame_depth, vec2i(saturate(uv) * (vec2f(textureDimensions(frame_depth)) - 1.0) + 0.5), 0).x;
        uv = select(uv, f.pixel * view.texel, there * own.w > own.z);
    }
    let gap = GAP * -dot(f.from_eye, view.world_from_view[2].xyz) + 0.25 * thickness(s);
    let pixels_per_metre = abs(view.clip_from_view[1].y) * 0.5 * view.size.y * nearness;
    // A microfacet's slope turns a ray by twice as much.
    return blurred(uv, 2.0 * blur_alpha(s) * gap * pixels_per_metre);
}

// The picture under a GGX lobe that holds half of its weight within `radius` pixels.
fn blurred(uv: vec2f, radius: f32) -> vec4f {
    let taps = select(BLUR_TAPS, 1, radius < 0.1);
    var sum = vec4f(0.0);
    var index = 0;
    loop {
        // Opposite pairs on a spiral, each from a level whose texels are as large as its share of the lobe.
        let share = (f32(index / 2) + 0.5) * (2.0 / f32(BLUR_TAPS));
        let turn = f32(index / 2) * 2.39996 + f32(index % 2) * PI;
        let offset = vec2f(cos(turn), sin(turn)) * (radius * sqrt(share / (1.0 - share)));
        let level = log2(max(radius * sqrt(PI / f32(BLUR_TAPS)) / (1.0 - share) * 0.6, 1.0));
        sum += textureSampleLevel(frame_color, frame_color_sampler, uv + offset * view.texel, level);
        index++;
        if index >= taps {
            break;
        }
    }
    return sum / f32(taps);
}

fn seen_through(f: Fragment, s: Surface) -> vec3f {
    var seen = behind(f, s, ior(s));
    @if(DISPERSION && VOLUME) {
        let half_spread = (ior(s) - 1.0) * 0.025 * s.dispersion;
        seen.r = behind(f, s, max(ior(s) - half_spread, 1.0)).r;
        seen.b = behind(f, s, max(ior(s) + half_spread, 1.0)).b;
    }
    // Only the camera's own view has a picture, and its background may be transparent.
    seen *= view.is_camera;
    let onward = select(-f.to_eye, refract(-f.to_eye, s.normal, 1.0 / ior(s)), thickness(s) > 0.0);
    return seen.rgb + ambient_from(f, s, onward, sqrt(blur_alpha(s))).specular * saturate(1.0 - seen.a);
}

// The radiance for each unit of `entering`, which is the share of light that crosses the surface.
fn through_ambient(f: Fragment, s: Surface, mirrored: vec3f, entering: f32) -> vec3f {
    var sent = vec3f(0.0);
    @if(DIFFUSE_TRANSMISSION) { sent += scattered_color(s) * ambient_from(f, s, -s.normal, 1.0).diffuse * s.occlusion; }
    @if(TRANSMISSION) {
        var seen = seen_through(f, s);
        // A solid has a far side too, which reflects as much as the near one.
        @if(VOLUME) {
            let reflected = saturate(1.0 - s.metallic - entering) * f32(s.thickness > 0.0);
            seen = mix(seen, mirrored * unabsorbed(s), reflected);
        }
        sent += clear_color(s) * seen;
    }
    return sent;
}
