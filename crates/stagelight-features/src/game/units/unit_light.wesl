// What lifts a unit from the ground: a Fresnel rim, and a painted reflection on whatever is glossy.

import stagelight::types::{Fragment, Surface};
import stagelight::view::view;

struct UnitLight {
    @initial(0.50, 0.56, 0.66) rim_color: vec3f,
    @initial(3) rim_power: f32,
    @initial(1) reflection: f32,
}

var<uniform> unit_light: UnitLight;

// The room that an illustrator shows in armour, by the normal in view space: a window above and to the left, and a
// warm bounce from below. It turns with the camera, so every unit reads alike.
fn painted_room(normal: vec3f, s: Surface) -> vec3f {
    let blur = 0.02 + s.roughness * 0.16;
    let window = smoothstep(0.95 - blur, 0.95 + blur * 0.3, dot(normal, vec3f(-0.36, 0.56, 0.746)));
    let bounce = smoothstep(0.7, 1.0, dot(normal, vec3f(0.55, -0.6, 0.58)));
    // The bounce keeps the surface's colour, or it would turn blue to grey.
    return vec3f(1.0, 0.97, 0.9) * window * mix(vec3f(0.35), s.base_color * 1.4, s.metallic) + vec3f(0.45, 0.34, 0.24) * bounce * s.base_color;
}

fn rim_and_reflection(f: Fragment, s: Surface, color: vec3f) -> vec3f {
    let seen = (view.view_from_world * vec4f(s.normal, 0.0)).xyz;
    let fresnel = pow(max(1.0 - saturate(dot(s.normal, f.to_eye)), 1e-4), unit_light.rim_power);
    // Strongest along the top, and tinted by the surface so that it does not wash colours out.
    let rim = unit_light.rim_color * (0.3 + s.base_color) * fresnel * (0.65 + 0.35 * seen.y);
    let gloss = saturate(1.0 - s.roughness * 1.25);
    let mirrored = painted_room(seen, s) * gloss;
    return color + (rim + mirrored * unit_light.reflection) * s.occlusion;
}
