// What the stand-ins for Horde3D's shaders share: how a surface reflects light, and the layout of the G-buffer.

import stagelight::types::{Fragment, Incident};

// The light from all round, by normal.
@srgb @initial(0.3, 0.3, 0.3, 1) @wrap(clamp) @filtering(bilinear_mipmapped) var ambientMap: texture_cube<f32>;
var ambientMap_sampler: sampler;

// What a pixel of the G-buffer holds.
const EMPTY = 0.0;
const LIT = 1.0;
const SKY = 2.0;
const MIRROR = 4.0;
// Our addition: a metallic-roughness surface.
const PHYSICAL = 8.0;

// A PHYSICAL pixel has occlusion in `normal.w`, metallic in `albedo.w`, and emission and roughness in `specular`.
struct Attributes {
    // From the eye; w is the kind of pixel.
    @location(0) position: vec4f,
    @location(1) normal: vec4f,
    @location(2) albedo: vec4f,
    // Colour and gloss.
    @location(3) specular: vec4f,
}

fn ambient_light(normal: vec3f) -> vec3f {
    return textureSampleLevel(ambientMap, ambientMap_sampler, normal, 0.0).rgb;
}

// Lambert with a normalised Blinn-Phong highlight. `specular` is its colour and gloss.
fn blinn_phong(f: Fragment, normal: vec3f, albedo: vec3f, specular: vec4f, l: Incident) -> vec3f {
    let halfway = normalize(l.to_light + f.to_eye + normal * 1e-5);
    let power = exp2(10.0 * specular.w + 1.0);
    let highlight = pow(max(dot(normal, halfway), 1e-6), power) * (power + 2.0) * 0.125;
    let reflected = (albedo + specular.rgb * highlight) * l.illuminance * saturate(dot(normal, l.to_light));
    // A Horde3D light of 1 shows the albedo, which takes pi lux.
    @if(GAMMA_SPACE) return reflected;
    @else return reflected / 3.14159265;
}
