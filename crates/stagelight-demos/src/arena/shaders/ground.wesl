// Earth, flagstones and turf, each laid over the last wherever its tile stands higher than its region allows.

import stagelight::matte::{matte_ambient, matte_light};
import stagelight::types::{Ambient, Fragment, Incident, Surface};

// Red: bare of turf. Green: paved. Blue: the river's bed.
@wrap(clamp) var regions_map: texture_2d<f32>;
var regions_map_sampler: sampler;
// Halved.
@srgb @wrap(clamp) var tint_map: texture_2d<f32>;
var tint_map_sampler: sampler;
@srgb var turf_map: texture_2d<f32>;
var turf_map_sampler: sampler;
@srgb var earth_map: texture_2d<f32>;
var earth_map_sampler: sampler;
@srgb var paving_map: texture_2d<f32>;
var paving_map_sampler: sampler;

// Metres over the ground towards the sun. A tile's height there says whether an edge is lit or casts a shadow.
const SUNWARD = vec2f(-0.05, -0.035);
const SHADOW = vec3f(0.42, 0.42, 0.55);

fn stone(height: f32, paved: f32) -> f32 {
    let least = 1.08 - paved;
    return smoothstep(least * 0.9, least * 0.9 + 0.07, height);
}

fn surface(f: Fragment) -> Surface {
    let place = f.position.xz;
    let regions = textureSample(regions_map, regions_map_sampler, f.uv);
    var color = textureSample(earth_map, earth_map_sampler, place / 7.3).rgb;

    let turn = mat2x2f(0.93, 0.37, -0.37, 0.93) * (1.0 / 6.6);
    let paving = textureSample(paving_map, paving_map_sampler, turn * place);
    let paving_sunward = textureSample(paving_map, paving_map_sampler, turn * (place + SUNWARD)).a;
    let paved = max(regions.g * (1.0 - regions.b), regions.b * 0.45);
    let here = stone(paving.a, paved);
    let sunward = stone(paving_sunward, paved);
    color *= mix(vec3f(1.0), SHADOW, max(sunward * 0.9, smoothstep(0.35, 0.9, paved) * 0.45));
    color = mix(color, paving.rgb * (1.0 + (1.0 - sunward) * 0.32 + (paving.a - paving_sunward) * 0.45), here);

    let turf = textureSample(turf_map, turf_map_sampler, place / 8.5);
    let turf_sunward = textureSample(turf_map, turf_map_sampler, (place + SUNWARD * 1.4) / 8.5).a;
    let bare = regions.r + here * 0.22 * smoothstep(0.0, 0.2, regions.r) - 0.06;
    color *= mix(vec3f(1.0), SHADOW, smoothstep(-0.16, 0.06, turf_sunward - bare) * 0.7);
    // Grass dries to yellow along its edge.
    let dried = turf.rgb * mix(vec3f(1.0), vec3f(1.5, 1.1, 0.9), smoothstep(0.0, 0.6, regions.r));
    color = mix(color, dried, smoothstep(-0.03, 0.03, turf.a - bare));

    let steep = (1.0 - smoothstep(0.55, 0.75, f.normal.y)) * step(0.0, f.position.y);
    color = mix(color * textureSample(tint_map, tint_map_sampler, f.uv).rgb * 1.7, vec3f(0.045, 0.05, 0.065), steep);
    return Surface(color, 1.0, f.normal, 0.0, 1.0, 1.0, vec3f(0.0));
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return matte_light(s, l);
}

fn ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    return matte_ambient(s, a);
}
