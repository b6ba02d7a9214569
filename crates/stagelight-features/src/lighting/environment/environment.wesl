// The light that comes from the sky, by direction.

import stagelight::exposure::pre_exposure;
import stagelight::types::{Ambient, Fragment, Surface};

struct Environment {
    zenith: vec3f,
    horizon: vec3f,
    ground: vec3f,
    unused: f32,
    last_mip: f32,
    // 1 for the faint sky of a scene that has only lamps, which is the same share of white whatever their units.
    is_fill: f32,
    irradiance: array<vec4f, 9>,
}

var<uniform> environment: Environment;
var environment_map: texture_cube<f32>;
var environment_map_sampler: sampler;

// A round soft light. Blurring widens it and keeps its energy; `width` and `blur` are squared angles.
fn soft_box(toward: vec3f, axis: vec3f, width: f32, blur: f32) -> f32 {
    let spread = width + blur;
    return exp((dot(toward, axis) - 1.0) / spread) * width / spread;
}

// A pale room with a dark floor, a cool fill from the right, a light overhead and a rim light from behind.
fn studio(toward: vec3f, roughness: f32) -> vec3f {
    let blur = roughness * roughness * roughness * 0.45;
    let edge = 0.12 + roughness * 0.9;
    let room = mix(vec3f(0.10, 0.095, 0.09), vec3f(0.30, 0.31, 0.33), smoothstep(-edge, edge, toward.y));
    return room + vec3f(2.2, 2.45, 2.8) * soft_box(toward, vec3f(0.89, 0.22, 0.40), 0.05, blur)
        + vec3f(1.8, 1.75, 1.7) * soft_box(toward, vec3f(-0.35, 0.75, 0.56), 0.04, blur)
        + vec3f(4.0, 4.0, 4.2) * soft_box(toward, vec3f(-0.25, 0.42, -0.87), 0.04, blur);
}

fn gradient(toward: vec3f, roughness: f32) -> vec3f {
    let edge = 0.03 + roughness * roughness * 1.1;
    let sky = mix(environment.horizon, environment.zenith, mix(sqrt(saturate(toward.y)), 0.6, roughness * 0.7));
    return mix(environment.ground, sky, smoothstep(-edge, edge, toward.y));
}

// The radiance from a unit direction, blurred as a surface of this roughness blurs it.
fn sky_radiance(toward: vec3f, roughness: f32) -> vec3f {
    @if(SKY_MAP) return textureSampleLevel(environment_map, environment_map_sampler, toward, roughness * environment.last_mip).rgb;
    @elif(SKY_STUDIO) return studio(toward, roughness);
    @elif(SKY_GRADIENT) return gradient(toward, roughness);
    @else return environment.zenith / select(1.0, pre_exposure.light, environment.is_fill > 0.5);
}

// What a white matte surface with this normal shows.
fn sky_diffuse(n: vec3f) -> vec3f {
    @if(SKY_MAP) {
        let sum = environment.irradiance[0] + environment.irradiance[1] * n.x + environment.irradiance[2] * n.y
            + environment.irradiance[3] * n.z + environment.irradiance[4] * (n.x * n.y)
            + environment.irradiance[5] * (n.y * n.z) + environment.irradiance[6] * (n.x * n.z)
            + environment.irradiance[7] * (3.0 * n.y * n.y - 1.0) + environment.irradiance[8] * (n.x * n.x - n.z * n.z);
        return max(sum.rgb, vec3f(0.0));
    }
    @else return sky_radiance(n, 1.0);
}

fn sky_light(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    // A rough surface's lobe leans from the mirror direction toward its normal.
    let mirrored = normalize(mix(reflect(-f.to_eye, s.normal), s.normal, s.roughness * s.roughness * s.roughness));
    return Ambient(ambient.diffuse + sky_diffuse(s.normal), ambient.specular + sky_radiance(mirrored, s.roughness));
}
