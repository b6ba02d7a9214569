// From a fragment to its surface, and from a surface to the light that it sends to the eye.

import stagelight::{hooks, material};
import stagelight::color::display_color;
import stagelight::types::{Ambient, Fragment, Surface};
import stagelight::view::{reconciled, relative_to_eye, view};

var<uniform> alpha_cutoff: f32;

// A Fragment of something that is no mesh, at a point less the eye.
fn fragment_at(from_eye: vec3f, pixel: vec2f, normal: vec3f) -> Fragment {
    var f: Fragment;
    f.from_eye = from_eye;
    f.position = view.eye + (from_eye + view.eye_low);
    f.pixel = pixel;
    f.normal = normal;
    f.to_eye = relative_to_eye(from_eye);
    f.front_facing = true;
    return f;
}

// A shader that makes or moves a Fragment need only give its position.
fn located(given: Fragment) -> Fragment {
    var f = given;
    f.from_eye = reconciled(f.position, f.from_eye);
    return f;
}

// The material's surface, after the features' hooks and the alpha mask.
fn masked_surface(f: Fragment) -> Surface {
    var s = hooks::surface(f, material::surface(f));
    @if(MESH_NORMALS && !GAMMA_SPACE) { s = stagelight::maps::antialiased(f, s); }
    @if(ALPHA_TO_COVERAGE) {
        // Alpha becomes the share of the pixel that is inside the mask: a ramp one pixel wide, about the cutoff.
        let width = max(abs(dpdx(s.alpha)), abs(dpdy(s.alpha)));
        let ramp = saturate((s.alpha - alpha_cutoff) / max(width, 1e-4) + 0.5);
        // In whole samples, since devices round differently.
        s.alpha = select(step(alpha_cutoff, s.alpha), round(ramp * 4.0) * 0.25, width > 1e-4);
        if s.alpha == 0.0 {
            discard;
        }
    }
    @elif(ALPHA_MASK) {
        if s.alpha < alpha_cutoff {
            discard;
        }
    }
    @if((!ALPHA_BLEND || FULL_COVERAGE) && !ALPHA_TO_COVERAGE) { s.alpha = 1.0; }
    @if(VIEW_UNTEXTURED) { s = Surface(vec3f(0.5), s.alpha, f.normal, 0.0, 0.8, 1.0, vec3f(0.0)); }
    return s;
}

// All that does not come straight from a light. A debug view takes its place.
fn indirect_light(f: Fragment, s: Surface) -> vec3f {
    @if(VIEW_NORMALS) return display_color(normalize((view.view_from_world * vec4f(s.normal, 0.0)).xyz) * 0.5 + 0.5);
    // glTF asks that points and lines with no normals be unlit.
    @elif(VIEW_ALBEDO || UNLIT) return s.base_color;
    @elif(MESH && !MESH_TRIANGLES && !MESH_NORMALS) return s.base_color + s.emissive;
    @else return material::ambient(f, s, hooks::ambient(located(f), s, Ambient())) + s.emissive;
}

fn direct_light(f: Fragment, s: Surface) -> vec3f {
    // A check has no lights to call the material's function.
    @if(CHECKING) { _ = material::light(f, s, stagelight::types::Incident()); }
    @if(VIEW_NORMALS || VIEW_ALBEDO || UNLIT || (MESH && !MESH_TRIANGLES && !MESH_NORMALS)) return vec3f(0.0);
    @else return hooks::direct(located(f), s, vec3f(0.0));
}

// After the material's `finish` function and the features' hooks, such as fog.
fn finished(f: Fragment, s: Surface, radiance: vec3f) -> vec3f {
    @if(VIEW_NORMALS || VIEW_ALBEDO) return radiance;
    // A half float holds no more, and an infinite texel would spread through every blur.
    @else return min(hooks::color(located(f), s, material::finish(f, s, radiance)), vec3f(60000.0));
}

fn shade(f: Fragment, s: Surface) -> vec4f {
    return vec4f(finished(f, s, indirect_light(f, s) + direct_light(f, s)), s.alpha);
}
