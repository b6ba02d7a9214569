// Puts the mirrored scene in front of the sky that a surface reflects.

import stagelight::types::{Ambient, Fragment, Surface};
import stagelight::view::view;

struct Mirror {
    // For points less the eye. Zero while no mirror is on screen.
    plane: vec4f,
    // How far from the plane a mirror still lies in it.
    tolerance: f32,
}

var<uniform> mirror_plane: Mirror;
// Premultiplied: alpha is 0 where the sky shows.
@wrap(clamp) @filtering(bilinear) var reflection: texture_2d<f32>;
var reflection_sampler: sampler;
// How far a tilt of the normal shifts the reflection, as a share of the picture.
@initial(0.08) var<uniform> mirror_distortion: f32;

fn reflect_scene(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    let in_plane = abs(dot(mirror_plane.plane, vec4f(f.from_eye, 1.0))) < mirror_plane.tolerance
        && dot(mirror_plane.plane.xyz, f.normal) > 0.5;
    let tilt = (view.view_from_world * vec4f(s.normal - f.normal, 0.0)).xz;
    let seen = textureSampleLevel(reflection, reflection_sampler, f.pixel * view.texel + tilt * mirror_distortion, 0.0);
    // The picture is sharp, so a rough surface shows less of it.
    let share = select(0.0, 1.0 - smoothstep(0.25, 0.65, s.roughness), in_plane);
    return Ambient(ambient.diffuse, mix(ambient.specular, seen.rgb + ambient.specular * (1.0 - seen.a), share));
}
