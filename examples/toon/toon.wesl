// Light in flat bands, a hard highlight and an ink line. The surface is glTF's own, so its textures still apply.

import stagelight::mesh::{Attributes, Placement, world_vertex};
import stagelight::pbr::pbr_surface;
import stagelight::types::{Ambient, Fragment, Incident, Surface};
import stagelight::view::{view, view_depth};

struct Toon {
    @initial(3) bands: f32,
    @initial(0.01, 0.005, 0.02) ink: vec3f,
    // A share of the distance from the eye, so that the line keeps its width on screen.
    @initial(0.003) ink_width: f32,
}

var<uniform> toon: Toon;

fn surface(f: Fragment) -> Surface {
    return pbr_surface(f);
}

// Called for each light, with its falloff and shadow already applied.
fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    let band = ceil(saturate(dot(s.normal, l.to_light)) * toon.bands) / toon.bands;
    let highlight = step(0.985, dot(s.normal, normalize(l.to_light + f.to_eye))) * (1.0 - s.roughness);
    return (s.base_color + highlight) * band * l.illuminance / 3.14159265;
}

// A flat, cool shade in place of the sky's gradient.
fn ambient(f: Fragment, s: Surface, sky: Ambient) -> vec3f {
    return s.base_color * vec3f(0.16, 0.17, 0.26);
}

// The line is the inside of a slightly larger copy of the mesh.
@vertex
fn swell(placed: Placement, more: Attributes) -> @builtin(position) vec4f {
    let v = world_vertex(placed, more);
    return view.clip_from_world * vec4f(v.position + v.normal * toon.ink_width * view_depth(v.position), 1.0);
}

@context(INK) @cull(front) @vertex_stage(swell)
@fragment
fn ink_line() -> @location(0) vec4f {
    return vec4f(toon.ink, 1.0);
}
