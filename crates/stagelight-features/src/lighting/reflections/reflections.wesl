// Puts the mirrored scene in front of the sky that a surface reflects.

import stagelight::types::{Ambient, Fragment, Surface};
import stagelight::view::view;

struct Mirrors {
    // For points less the eye. One that is not in use is far from everything.
    planes: array<vec4f, 4>,
    // How far from a plane a mirror still lies in it.
    tolerance: f32,
}

var<uniform> mirror_planes: Mirrors;
// Premultiplied: alpha is 0 where the sky shows.
@if(SEVERAL_MIRRORS) @wrap(clamp) @filtering(bilinear) var reflection: texture_2d_array<f32>;
@else @wrap(clamp) @filtering(bilinear) var reflection: texture_2d<f32>;
var reflection_sampler: sampler;
// How far a tilt of the normal shifts the reflection, as a share of the picture.
@initial(0.08) var<uniform> mirror_distortion: f32;

fn lies_in(f: Fragment, plane: vec4f) -> bool {
    return (abs(dot(plane, vec4f(f.from_eye, 1.0))) < mirror_planes.tolerance) & (dot(plane.xyz, f.normal) > 0.5);
}

fn reflect_scene(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    let tilt = (view.view_from_world * vec4f(s.normal - f.normal, 0.0)).xz;
    var shift = tilt * mirror_distortion;
    // The mirrored scene is cut off at a shore, and shows the sky above that. So water looks only the other way.
    @if(MIRROR_WITH_SHORES) {
        let down = (view.view_from_world * vec4f(f.normal, 0.0)).xy * vec2f(-1.0, 1.0);
        shift += down * (max(-dot(shift, down), 0.0) + 1.5 / f32(textureDimensions(reflection).y));
    }
    let uv = f.pixel * view.texel + shift;
    var in_plane = lies_in(f, mirror_planes.planes[0]);
    var seen: vec4f;
    @if(SEVERAL_MIRRORS) {
        let others = vec3(lies_in(f, mirror_planes.planes[1]), lies_in(f, mirror_planes.planes[2]), lies_in(f, mirror_planes.planes[3]));
        let layer = select(select(select(3, 2, others.y), 1, others.x), 0, in_plane);
        in_plane = in_plane | any(others);
        seen = textureSampleLevel(reflection, reflection_sampler, uv, layer, 0.0);
    }
    @else { seen = textureSampleLevel(reflection, reflection_sampler, uv, 0.0); }
    // The picture is sharp, so a rough surface shows less of it.
    let share = select(0.0, 1.0 - smoothstep(0.25, 0.65, s.roughness), in_plane);
    return Ambient(ambient.diffuse, mix(ambient.specular, seen.rgb + ambient.specular * (1.0 - seen.a), share));
}
