// The light that comes from the sky, by direction.

import stagelight::exposure::pre_exposure;
import stagelight::microfacet::{PI, ggx, lobe};
import stagelight::types::{Ambient, Fragment, Surface};

struct Environment {
    zenith: vec3f,
    horizon: vec3f,
    ground: vec3f,
    // The cosine and sine of the panorama's turn.
    @align(16) turn: vec2f,
    // The radiance that 1 stands for in the map.
    unit: f32,
    // 1 for the faint sky of a scene that has only lamps, which is the same share of white whatever their units.
    is_fill: f32,
    irradiance: array<vec4f, 9>,
    // The panorama's sun, while a brighter light is the sun. The map and the irradiance never hold it.
    to_sun: vec3f,
    sun_illuminance: vec3f,
}

const LAST_MIP = 5.0;

var<uniform> environment: Environment;
var environment_map: texture_cube<f32>;
var environment_map_sampler: sampler;
// Bearings from the sun across, and elevations down, which are finest at the horizon.
@wrap(clamp) @filtering(bilinear) var sky_view: texture_2d<f32>;
var sky_view_sampler: sampler;

// A soft box, which is `narrow` times as long as it is wide across `side`. `size` and `blur` are squared angles.
// Its profile is a logistic curve, which is a crisp disc or a Gaussian as the blur is small or large, of the same energy.
fn soft_box(toward: vec3f, axis: vec3f, side: vec3f, narrow: f32, size: f32, blur: f32) -> f32 {
    let squeeze = (narrow * narrow * size + 2.0 * blur) / (size + 2.0 * narrow * narrow * blur + 2.0 * blur);
    let across = dot(toward, side);
    let away = 1.0 - dot(toward, axis) + 0.5 * across * across * max(squeeze - 1.0, 0.0);
    let edge = size * 0.08 + blur + 0.5 * sqrt(size * blur);
    let area = sqrt(size * size + edge * (0.45 * size + 0.48 * edge));
    return size * sqrt(max(squeeze, 1.0)) / (narrow * area * (1.0 + exp(min((away - size) / edge, 30.0))));
}

// A grey room with a dark floor, a cool strip on the right, a box overhead and a rim light from behind.
fn studio(toward: vec3f, roughness: f32) -> vec3f {
    let blur = roughness * roughness * roughness * 0.4;
    let edge = 0.04 + roughness * 0.98;
    // Metal and glass read as such by the contrast in what they mirror, so the walls and the floor both fade.
    let fade = toward.y * (1.0 - roughness);
    let walls = vec3f(0.30, 0.31, 0.33) * (roughness * 0.75 + 0.25 + 1.5 * fade);
    let floor = vec3f(0.10, 0.095, 0.09) * (1.8 - roughness * 0.8 + 1.6 * fade);
    let room = mix(floor, walls, smoothstep(-edge, edge, toward.y));
    return room + vec3f(4.4, 4.9, 5.6) * soft_box(toward, vec3f(0.89, 0.22, 0.40), vec3f(0.41, 0.0, -0.912), 3.0, 0.075, blur)
        + vec3f(2.7, 2.6, 2.55) * soft_box(toward, vec3f(-0.35, 0.75, 0.56), vec3f(0.0), 1.0, 0.027, blur)
        + vec3f(5.0, 5.0, 5.25) * soft_box(toward, vec3f(-0.25, 0.42, -0.87), vec3f(0.116, 0.907, 0.404), 2.5, 0.08, blur);
}

fn gradient(toward: vec3f, roughness: f32) -> vec3f {
    let edge = 0.03 + roughness * roughness * 1.1;
    let sky = mix(environment.horizon, environment.zenith, mix(sqrt(saturate(toward.y)), 0.6, roughness * 0.7));
    return mix(environment.ground, sky, smoothstep(-edge, edge, toward.y));
}

// A direction in the world as one in the panorama.
fn unturned(toward: vec3f) -> vec3f {
    let turn = environment.turn;
    return vec3f(turn.x * toward.x - turn.y * toward.z, toward.y, turn.y * toward.x + turn.x * toward.z);
}

fn map_radiance(toward: vec3f, roughness: f32) -> vec3f {
    // Blur grows with the square of roughness, which matters between the sharp level and the next.
    let level = roughness * LAST_MIP * min(roughness * LAST_MIP, 1.0);
    var light = textureSampleLevel(environment_map, environment_map_sampler, unturned(toward), level).rgb * environment.unit;
    @if(SKY_SUN_OUTSHONE) {
        let cosine = dot(toward, environment.to_sun);
        let alpha = max(roughness * roughness, 0.01);
        // The lobe that the map is blurred by, over its albedo.
        let blurred = ggx(saturate(cosine), 1.0, sqrt(saturate(0.5 + 0.5 * cosine)), alpha, 0.0) * (1.0 + lobe(1.0, alpha).missing);
        light += environment.sun_illuminance * (blurred * saturate(cosine) / PI);
    }
    return light;
}

// Of the air alone.
fn daylight_radiance(toward: vec3f) -> vec3f {
    let own = unturned(toward);
    let elevation = asin(clamp(own.y, -1.0, 1.0));
    let at = vec2f(atan2(abs(own.z), own.x + 1e-9) / PI, 0.5 - 0.5 * sign(elevation) * sqrt(abs(elevation) * 2.0 / PI));
    let size = vec2f(textureDimensions(sky_view));
    return textureSampleLevel(sky_view, sky_view_sampler, (at * (size - 1.0) + 0.5) / size, 0.0).rgb * environment.unit;
}

fn horizon_radiance(toward: vec3f) -> vec3f {
    return daylight_radiance(normalize(vec3f(toward.x, 0.04 * length(toward.xz) + 1e-6, toward.z)));
}

// The radiance from a unit direction, blurred as a surface of this roughness blurs it.
fn sky_radiance(toward: vec3f, roughness: f32) -> vec3f {
    @if(SKY_MAP) return map_radiance(toward, roughness);
    @elif(SKY_DAYLIGHT) return mix(daylight_radiance(toward), harmonic_light(toward), smoothstep(0.1, 0.8, roughness));
    @elif(SKY_STUDIO) return studio(toward, roughness);
    @elif(SKY_GRADIENT) return gradient(toward, roughness);
    @else return environment.zenith / select(1.0, pre_exposure.light, environment.is_fill > 0.5);
}

fn harmonic_light(normal: vec3f) -> vec3f {
    let n = unturned(normal);
    let sum = environment.irradiance[0] + environment.irradiance[1] * n.x + environment.irradiance[2] * n.y
        + environment.irradiance[3] * n.z + environment.irradiance[4] * (n.x * n.y)
        + environment.irradiance[5] * (n.y * n.z) + environment.irradiance[6] * (n.x * n.z)
        + environment.irradiance[7] * (3.0 * n.y * n.y - 1.0) + environment.irradiance[8] * (n.x * n.x - n.z * n.z);
    return max(sum.rgb, vec3f(0.0));
}

// What a white matte surface with this normal shows.
fn sky_diffuse(normal: vec3f) -> vec3f {
    @if(SKY_MAP || SKY_DAYLIGHT) {
        var light = harmonic_light(normal);
        @if(SKY_SUN_OUTSHONE) { light += environment.sun_illuminance * (saturate(dot(normal, environment.to_sun)) / PI); }
        return light;
    }
    @else return sky_radiance(normal, 1.0);
}

fn sky_light(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    let n_v = dot(s.normal, f.to_eye);
    // A rough surface's lobe leans from the mirror direction toward its normal.
    let mirrored = normalize(mix(s.normal * (2.0 * n_v) - f.to_eye, s.normal, s.roughness * s.roughness * s.roughness));
    // The map is blurred for a lobe that is seen head on. Seen from the side, a smooth one is narrower.
    @if(SKY_MAP) let roughness = s.roughness * mix(0.72 + 0.25 * saturate(n_v), 1.0, s.roughness);
    @else let roughness = s.roughness;

    return Ambient(ambient.diffuse + sky_diffuse(s.normal), ambient.specular + sky_radiance(mirrored, roughness));
}
