// The inputs of glTF's metallic-roughness material.

import stagelight::maps;
import stagelight::types::{Fragment, Surface};

struct Pbr {
    @initial(1) base_color: vec4f,
    emissive: vec3f,
    @initial(1) metallic: f32,
    @initial(1) roughness: f32,
    @initial(1) normal_scale: f32,
    @initial(1) occlusion_strength: f32,
}

// The rows of each texture's 2x3 transform; w is its set of coordinates.
struct Transforms {
    base_color_map_u: vec4f,
    base_color_map_v: vec4f,
    metallic_roughness_map_u: vec4f,
    metallic_roughness_map_v: vec4f,
    normal_map_u: vec4f,
    normal_map_v: vec4f,
    occlusion_map_u: vec4f,
    occlusion_map_v: vec4f,
    emissive_map_u: vec4f,
    emissive_map_v: vec4f,
}

var<uniform> pbr: Pbr;
@if(UV_TRANSFORMS) var<uniform> transforms: Transforms;
@else var<private> transforms: Transforms;
@srgb var base_color_map: texture_2d<f32>;
var base_color_map_sampler: sampler;
@expendable(2) var metallic_roughness_map: texture_2d<f32>;
var metallic_roughness_map_sampler: sampler;
@expendable(3) @initial(0.5, 0.5, 1, 1) var normal_map: texture_2d<f32>;
var normal_map_sampler: sampler;
@expendable(12) var occlusion_map: texture_2d<f32>;
var occlusion_map_sampler: sampler;
@expendable(1) @srgb var emissive_map: texture_2d<f32>;
var emissive_map_sampler: sampler;

fn coordinates(f: Fragment, u: vec4f, v: vec4f) -> vec2f {
    return maps::coordinates(f, u, v);
}

fn pbr_surface(f: Fragment) -> Surface {
    var color = pbr.base_color * f.color;
    @if(HAS_BASE_COLOR_MAP) {
        let uv = coordinates(f, transforms.base_color_map_u, transforms.base_color_map_v);
        color *= stagelight::maps::read(base_color_map, base_color_map_sampler, uv);
    }
    var s = Surface(color.rgb, color.a, f.normal, pbr.metallic, pbr.roughness, 1.0, pbr.emissive);
    @if(HAS_METALLIC_ROUGHNESS_MAP) {
        let uv = coordinates(f, transforms.metallic_roughness_map_u, transforms.metallic_roughness_map_v);
        let texel = stagelight::maps::read(metallic_roughness_map, metallic_roughness_map_sampler, uv);
        s.metallic *= texel.b;
        s.roughness *= texel.g;
    }
    @if(HAS_NORMAL_MAP) {
        let uv = coordinates(f, transforms.normal_map_u, transforms.normal_map_v);
        let axes = maps::map_axes(f, transforms.normal_map_u, transforms.normal_map_v, transforms.normal_map_u.w);
        let texel = stagelight::maps::read(normal_map, normal_map_sampler, uv).xyz;
        let bump = maps::bump(f, axes, texel, pbr.normal_scale, maps::footprint(uv, textureDimensions(normal_map)));
        s.normal = bump.normal;
        s.roughness = maps::roughened(s.roughness, bump.variance);
    }
    @if(HAS_OCCLUSION_MAP) {
        let uv = coordinates(f, transforms.occlusion_map_u, transforms.occlusion_map_v);
        s.occlusion = mix(1.0, stagelight::maps::read(occlusion_map, occlusion_map_sampler, uv).r, pbr.occlusion_strength);
    }
    @if(HAS_EMISSIVE_MAP) {
        let uv = coordinates(f, transforms.emissive_map_u, transforms.emissive_map_v);
        s.emissive *= stagelight::maps::read(emissive_map, emissive_map_sampler, uv).rgb;
    }
    @if(IOR || SPECULAR || CLEARCOAT || SHEEN || ANISOTROPY || IRIDESCENCE || TRANSMISSION || VOLUME || DISPERSION || DIFFUSE_TRANSMISSION) {
        s = stagelight::pbr_layers::with_layers(f, s, transforms.normal_map_u.w);
    }
    return s;
}
