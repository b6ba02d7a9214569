// What the mood does to every surface, and to the picture.

import stagelight::color::luminance;
import stagelight::types::{Ambient, Fragment, Surface, Vertex};
import stagelight::view::view;

// As `Mood` in Rust, with each number packed after a colour.
struct Mood {
    sun_tint: vec3f,
    wetness: f32,
    ambient_tint: vec3f,
    cloud_cover: f32,
    zenith: vec3f,
    // How far the clouds have drifted, in tiles.
    drift_x: f32,
    horizon: vec3f,
    drift_z: f32,
    glow: vec3f,
    fog_density: f32,
    disc: vec3f,
    // 1 / the fog's height.
    fog_thinning: f32,
    cloud_light: vec3f,
    // How far these colours hide the daylight's sky.
    overcast: f32,
    cloud_shade: vec3f,
    saturation: f32,
    fog_color: vec3f,
    vignette: f32,
    grade_tint: vec3f,
    gusts: f32,
    grade_lift: vec3f,
    // From 0 to 1, and different for each strike of lightning.
    strike: f32,
    wind: vec3f,
    rain: f32,
    // The light of lightning now, and its share of the most that it can be.
    lightning: vec3f,
    flash: f32,
    to_sun: vec3f,
}

var<uniform> mood: Mood;
// A vertex is free to sway by dot(sway_freedom, vec4(its position in the mesh, 1)) metres.
@initial(0, 0.1, 0, 0) var<uniform> sway_freedom: vec4f;

fn sway(vertex: Vertex) -> Vertex {
    var v = vertex;
    let freedom = max(dot(sway_freedom, vec4f(v.local_position, 1.0)), 0.0);
    let speed = length(mood.wind);
    // The waves keep their pace whatever the wind, so that a change of mood does not make them race.
    let phase = dot(v.position, vec3f(1.3, 2.6, 1.7));
    let gust = 1.0 + mood.gusts * sin(view.time * 0.9 + phase * 0.08);
    let ripple = mix(sin(view.time * 3.1 + phase), sin(view.time * 9.0 + phase * 1.6), saturate(speed * 0.08));
    v.position += mood.wind / (speed + 3.0) * (freedom * (gust + 0.35 * ripple));
    // Back faces share their vertices, so the normal leans along the wave whichever way it points.
    @if(MESH_NORMALS) { v.normal = normalize(v.normal + vec3f(0.3, 0.6, 0.4) * (ripple * saturate(freedom * speed))); }
    return v;
}

fn wet(f: Fragment, surface: Surface) -> Surface {
    var s = surface;
    var share = mood.wetness * saturate(f.normal.y * 0.5 + 0.5);
    @if(HAS_SHELTER_MAP && !CONTEXT_DEPTH && !CONTEXT_SHADOWMAP) {
        if mood.wetness > 0.0 {
            share *= stagelight::shelter::open_air(f.from_eye + f.normal * 0.15, 1.0);
        }
    }
    s.base_color *= 1.0 - 0.4 * share * (1.0 - s.metallic);
    s.roughness = mix(s.roughness, min(s.roughness, 0.3), share);
    return s;
}

fn tint_sun(f: Fragment, s: Surface, visible: vec3f) -> vec3f {
    return visible * mood.sun_tint;
}

fn tint_ambient(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    let flash = mood.lightning * (0.6 + 0.4 * s.normal.y);
    var tinted = ambient;
    tinted.diffuse = ambient.diffuse * mood.ambient_tint + flash;
    tinted.specular = ambient.specular * mood.ambient_tint + flash;
    return tinted;
}

// From 0 to 1, as a unit direction nears the sun.
fn sunward(toward: vec3f) -> f32 {
    let near = saturate(dot(toward, mood.to_sun) * 0.5 + 0.5);
    let near3 = near * near * near;
    return near3 * near3 * near3;
}

fn fog_light(toward: vec3f) -> vec3f {
    var light = mood.fog_color + mood.glow * (sunward(toward) * 0.6);
    @if(SKY_DAYLIGHT) {
        light = mix(stagelight::environment::horizon_radiance(toward) * stagelight::exposure::pre_exposure.light, light, mood.overcast);
    }
    return light + mood.lightning * 0.25;
}

// The picture's light at `uv`, after saturation, tint, lift and vignette.
fn graded(light: vec3f, uv: vec2f) -> vec3f {
    let away = uv * 2.0 - 1.0;
    let corner = dot(away, away) * 0.5;
    let tinted = mix(vec3f(luminance(light)), light, mood.saturation) * mood.grade_tint + mood.grade_lift;
    return max(tinted * (1.0 - mood.vignette * corner * (0.5 + 0.5 * corner)), vec3f(0.0));
}
