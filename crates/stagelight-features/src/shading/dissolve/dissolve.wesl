// Eats a surface away where a field lies below the object's threshold. `field.rs` has the same arithmetic.

import stagelight::object;
import stagelight::types::{Fragment, Surface};

struct Dissolve {
    // Cells of noise to a metre of the mesh.
    @initial(6) dissolve_scale: f32,
    // The band that glows, as a share of the field's range. A band twice as wide again is charred.
    @initial(0.05) dissolve_edge: f32,
    // The radiance at the very edge.
    @initial(9, 2.2, 0.3) dissolve_color: vec3f,
    // dot(dissolve_sweep, vec4(the position in the mesh, 1)) runs from 0 where it starts to 1 where it ends.
    dissolve_sweep: vec4f,
    // How much of the field is that sweep, and not noise.
    dissolve_sweep_share: f32,
    // Embers a second, and metres across one. Only the feature reads these.
    dissolve_embers: vec2f,
}

var<uniform> dissolve: Dissolve;

// Value noise from 0 to 1. Each vector holds the four corners of one face of a cell.
fn noise(point: vec3f) -> f32 {
    let corner = floor(point);
    let blend = smoothstep(vec3f(0.0), vec3f(1.0), point - corner);
    let cell = bitcast<vec3u>(vec3i(corner));
    let keys = (cell.x + vec4u(0u, 1u, 0u, 1u)) * 0x8da6b343u + (cell.y + vec4u(0u, 0u, 1u, 1u)) * 0xd8163841u + cell.z * 0xcb1ab31fu;
    let face = mix(hashed(keys), hashed(keys + 0xcb1ab31fu), blend.z);
    let edge = mix(face.xy, face.zw, blend.y);
    return mix(edge.x, edge.y, blend.x);
}

fn hashed(keys: vec4u) -> vec4f {
    return vec4f(((keys ^ (keys >> vec4u(15u))) * 0x2c1b3c6du) >> vec4u(8u)) / 16777216.0;
}

fn field(point: vec3f) -> f32 {
    let cells = point * dissolve.dissolve_scale;
    // Stretched, since a sum of noises keeps close to a half.
    let rough = saturate((noise(cells) * 0.7 + noise(cells * 3.1) * 0.3 - 0.5) * 1.5 + 0.5);
    return mix(rough, saturate(dot(dissolve.dissolve_sweep, vec4f(point, 1.0))), dissolve.dissolve_sweep_share);
}

fn eat_away(f: Fragment, surface: Surface) -> Surface {
    let edge = max(dissolve.dissolve_edge, 1e-4);
    // At an amount of 0 even the charred band lies below the field, and at 1 the threshold lies above it.
    let threshold = mix(-3.0 * edge, 1.0001, saturate(object::custom(f.object, 1u).w));
    let bands = (field(f.local_position) - threshold) / edge;
    if bands < 0.0 {
        discard;
    }
    var s = surface;
    let heat = saturate(1.0 - bands);
    s.base_color *= smoothstep(0.6, 3.0, bands);
    // Cooling dims the weaker channels first, as it does in an ember.
    let hue = dissolve.dissolve_color / max(max(dissolve.dissolve_color.r, dissolve.dissolve_color.g), max(dissolve.dissolve_color.b, 1e-6));
    let glow = dissolve.dissolve_color * mix(hue, vec3f(1.0), heat) * (heat * heat);
    @if(UNLIT) { s.base_color += glow; }
    @else { s.emissive += glow; }
    return s;
}
