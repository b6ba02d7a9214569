// Each instance is a tuft, whose blades are made from the vertex index.

import stagelight::matte::{matte_ambient, matte_light};
import stagelight::shading::{fragment_at, shade};
import stagelight::types::{Ambient, Fragment, Incident, Surface};
import stagelight::view::{relative, relative_clip, relative_to_eye, view};
import table::grass_rows;

const BLADES = 10.0;

var<uniform> grass_wind: vec4f;

struct Blade {
    @builtin(position) pixel: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
}

// Four numbers from 0 to 1. Whole numbers, unlike sines, hash alike on every device.
fn random(position: vec3f, blade: u32) -> vec4f {
    let bits = bitcast<vec2u>(position.xz);
    var h = ((bits.x * 0x9e3779b1u) ^ ((bits.y >> 7u) * 0x85ebca6bu) ^ bits.y) + blade * 0xc2b2ae35u;
    h = (h ^ (h >> 16u)) * 0x7feb352du;
    h = (h ^ (h >> 15u)) * 0x846ca68bu;
    h ^= h >> 16u;
    return vec4f((vec4u(h) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

// From 0 to 1, in waves that roll downwind.
fn gust(at: vec2f) -> f32 {
    let downwind = grass_wind.xy / max(length(grass_wind.xy), 1e-4);
    let along = dot(at, downwind) + sin(dot(at, vec2f(-downwind.y, downwind.x)) * 0.45) * 1.3;
    return 0.5 + 0.34 * sin(along * 0.8 - view.time * 1.9) + 0.16 * sin(along * 2.1 - view.time * 3.3);
}

@vertex
fn blade(@builtin(vertex_index) index: u32, @location(0) tuft: u32, @location(1) bend: vec2f) -> Blade {
    let place = grass_rows::row(tuft * 3u);
    let root = grass_rows::row(tuft * 3u + 1u);
    let tip = grass_rows::row(tuft * 3u + 2u);
    let number = index / 5u;
    let corner = index % 5u;
    let own = random(place.xyz, number);
    let shared_by_tuft = random(place.xyz, 99u);

    // A spiral, from tall upright blades in the middle to short ones that arch outward.
    let ring = sqrt((f32(number) + 0.5) / BLADES);
    let angle = f32(number) * 2.4 + shared_by_tuft.x * 6.283 + own.x * 0.7;
    let outward = vec2f(cos(angle), sin(angle));
    let height = place.w * (1.0 - 0.3 * ring) * (0.78 + 0.3 * own.y);
    let base = outward * root.w * ring * 0.55;
    let rise = select(select(0.0, 0.58, corner >= 2u), 1.0, corner == 4u);

    // The pattern starts again every 32 km, so that it stays smooth far from the origin.
    let wave = gust(place.xz - round(place.xz / 32768.0) * 32768.0 + base);
    let flutter = sin(view.time * (3.0 + 2.0 * own.z) + own.w * 6.283) * 0.22;
    let sway = grass_wind.xy * (0.25 + 1.3 * wave) + vec2f(-grass_wind.y, grass_wind.x) * flutter;
    let lean = outward * (root.w / height) * ring * (0.45 + 0.4 * own.z) + sway + bend * 1.9;
    // The blade keeps its length as it leans, and curves more toward its tip.
    let spine = normalize(vec3f(lean.x, 0.0, lean.y) * (0.3 + 0.7 * rise) + vec3f(0.0, 1.0, 0.0));
    var from_eye = relative(place.xyz) + vec3f(base.x, -0.03 * height, base.y) + spine * height * rise * 1.08;

    // Turned mostly toward the viewer, so that no blade thins to a line.
    let facing = cross(spine, relative_to_eye(from_eye));
    let across = normalize(facing + vec3f(-outward.y, 0.0, outward.x) * 0.45 * sign(facing.z * outward.x - facing.x * outward.y + 1e-6));
    let width = (root.w * 0.1 + height * 0.035) * (0.8 + 0.5 * own.w) * select(select(0.8, 1.0, corner >= 2u), 0.0, corner == 4u);
    let side = f32(corner & 1u) * 2.0 - 1.0;
    from_eye += across * width * side;

    // A gust shows the pale side of the blades, and one edge of each catches more light.
    let sheen = (wave - 0.5) * min(length(grass_wind.xy) * 1.6, 0.5);
    let tone = 1.0 + rise * ((own.x - 0.5) * 0.4 + (shared_by_tuft.y - 0.5) * 0.3 + sheen) + select(side * 0.1, 0.12, corner == 4u);
    let color = mix(root.rgb, tip.rgb, rise * (0.5 + 0.5 * rise)) * tone;
    // Nearly the ground's normal, so that a field is lit as one soft mass.
    let normal = normalize(vec3f(outward.x * 0.3 * ring, 1.0, outward.y * 0.3 * ring));
    return Blade(relative_clip(from_eye), from_eye, normal, color);
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return matte_light(s, l);
}

fn ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    return matte_ambient(s, a);
}

@cull(none)
@fragment
fn grass(in: Blade) -> @location(0) vec4f {
    let f = fragment_at(in.from_eye, in.pixel.xy, normalize(in.normal));
    return shade(f, Surface(max(in.color, vec3f(0.0)), 1.0, f.normal, 0.0, 1.0, 1.0, vec3f(0.0)));
}
