// The picture of the sky that follows the time of day, with white at 1.

import stagelight::environment::{daylight_radiance, environment};
import stagelight::exposure::pre_exposure;
import stagelight::view::view;

struct Heavens {
    // The axes of the stars' own space. The sun lies on the second.
    east: vec3f,
    // From 0 by day to 1.
    night: f32,
    to_sun: vec3f,
    pole: vec3f,
    sunlight: vec3f,
}

// Radians. Both are drawn larger than life, as they seem.
const SUN_RADIUS = 0.011;
const MOON_RADIUS = 0.018;
const STAR_CELLS = 48.0;

var<uniform> heavens: Heavens;

// Four numbers from 0 to 1.
fn hashed(cell: vec3f) -> vec4f {
    let whole = bitcast<vec3u>(vec3i(cell));
    var h = whole.x * 0x8da6b343u + whole.y * 0xd8163841u + whole.z * 0xcb1ab31fu;
    h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
    h = (h ^ (h >> 13u)) * 0x846ca68bu;
    return vec4f((vec4u(h ^ (h >> 16u)) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

// One in each cell of space that the sphere cuts, spread over a pixel so that it does not twinkle as the view turns.
fn stars(toward: vec3f, pixel: f32) -> vec3f {
    let cell = floor(toward * STAR_CELLS);
    let dice = hashed(cell);
    let centre = normalize(cell + 0.2 + 0.6 * dice.xyz);
    let is_whole = all(abs(centre * STAR_CELLS - cell - 0.5) < vec3f(0.32));
    let width = clamp(pixel * 0.65, 5e-4, 0.1 / STAR_CELLS);
    let away = (toward - centre) / width;
    let strength = 0.02 + pow(dice.w, 14.0) * 1.6 + pow(dice.w, 3.0) * 0.12;
    let color = mix(vec3f(1.0, 0.82, 0.66), vec3f(0.72, 0.84, 1.0), fract(dice.x * 37.0));
    return color * (strength * exp(-dot(away, away)) * 1e-3 / width * f32(is_whole));
}

// `at` is in its radii.
fn moon(at: vec2f) -> vec3f {
    let seas = sin(at.x * 3.1 + 1.9 * sin(at.y * 3.7 + 1.0)) * sin(at.y * 2.6 + 1.4 * sin(at.x * 4.3)) + 0.35 * sin(at.x * 9.0 + at.y * 7.0);
    return vec3f(0.95, 0.97, 1.0) * mix(0.55, 1.05, smoothstep(-0.5, 0.2, seas - 0.3 * at.y));
}

fn sky(toward: vec3f) -> vec3f {
    let pixel = 2.0 / abs(view.clip_from_view[1].y * view.size.y);
    let own = toward * mat3x3f(heavens.east, heavens.to_sun, heavens.pole);
    let off = length(own.xz);
    let sun = heavens.sunlight * (12.0 * saturate((SUN_RADIUS - off) / pixel + 0.5) + 0.2 / (1.0 + off * off * 2500.0));
    let moon_cover = saturate((MOON_RADIUS - off) / pixel + 0.5) * f32(own.y < 0.0);
    let glow = vec3f(0.03, 0.04, 0.06) / (1.0 + off * off * 400.0);
    let lit_moon = (moon(own.xz / MOON_RADIUS) * moon_cover + glow) * (0.25 + 0.75 * heavens.night) * smoothstep(0.0, 0.06, toward.y);
    let starlight = stars(own, pixel) * (heavens.night * heavens.night * (1.0 - moon_cover) * smoothstep(0.02, 0.3, toward.y));
    let beyond = select(lit_moon * -own.y, sun * own.y, own.y > 0.0) + starlight;
    return (daylight_radiance(toward) + beyond * saturate(toward.y / pixel + 0.5) * environment.unit) * pre_exposure.light;
}
