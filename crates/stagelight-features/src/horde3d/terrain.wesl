// Stands in for the terrain extension's terrain.shader.

import stagelight::horde3d::lighting::{Attributes, LIT, blinn_phong};
import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::masked_surface;
import stagelight::types::{Ambient, Fragment, Incident, Surface};
import stagelight::view::view;

// The way that the light of the context AMBIENT goes.
@initial(1, -1, 0, 0) var<uniform> sunDir: vec4f;
// Blue and alpha hold the normal's x and z.
@initial(0.5) var heightNormMap: texture_2d<f32>;
var heightNormMap_sampler: sampler;
@srgb var detailMap: texture_2d<f32>;
var detailMap_sampler: sampler;

const DETAIL_REPEATS = 300.0;

fn surface(f: Fragment) -> Surface {
    let slope = textureSample(heightNormMap, heightNormMap_sampler, f.uv).ba * 2.0 - 1.0;
    let normal = normalize(vec3f(slope.x, sqrt(max(1.0 - dot(slope, slope), 0.0)), slope.y));
    let color = textureSample(detailMap, detailMap_sampler, f.uv * DETAIL_REPEATS).rgb;
    return Surface(color, 1.0, normal, 0.0, 1.0, 1.0, vec3f(0.0));
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return blinn_phong(f, s.normal, s.base_color, vec4f(0.0), l);
}

fn ambient(f: Fragment, s: Surface, sky: Ambient) -> vec3f {
    return s.base_color * (0.5 + 0.5 * max(dot(s.normal, -normalize(sunDir.xyz)), 0.0));
}

@context(ATTRIBPASS)
@fragment
fn attributes(in: Varyings, @builtin(front_facing) front: bool) -> Attributes {
    let f = fragment(in, front);
    let s = masked_surface(f);
    return Attributes(vec4f(f.position - view.eye, LIT), vec4f(s.normal, 0.0), vec4f(s.base_color, 0.0), vec4f(0.0));
}
