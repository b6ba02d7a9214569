// The inputs of glTF's metallic-roughness material.

import stagelight::types::{Fragment, Surface, mapped_normal};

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
var metallic_roughness_map: texture_2d<f32>;
var metallic_roughness_map_sampler: sampler;
@initial(0.5, 0.5, 1, 1) var normal_map: texture_2d<f32>;
var normal_map_sampler: sampler;
var occlusion_map: texture_2d<f32>;
var occlusion_map_sampler: sampler;
@srgb var emissive_map: texture_2d<f32>;
var emissive_map_sampler: sampler;

fn coordinates(f: Fragment, u: vec4f, v: vec4f) -> vec2f {
    @if(UV_TRANSFORMS) {
        let uv = vec3f(select(f.uv, f.uv1, u.w > 0.5), 1.0);
        return vec2f(dot(u.xyz, uv), dot(v.xyz, uv));
    }
    @else return f.uv;
}

fn pbr_surface(f: Fragment) -> Surface {
    var color = pbr.base_color * f.color;
    @if(HAS_BASE_COLOR_MAP) {
        let uv = coordinates(f, transforms.base_color_map_u, transforms.base_color_map_v);
        color *= textureSample(base_color_map, base_color_map_sampler, uv);
    }
    var s = Surface(color.rgb, color.a, f.normal, pbr.metallic, pbr.roughness, 1.0, pbr.emissive);
    @if(HAS_METALLIC_ROUGHNESS_MAP) {
        let uv = coordinates(f, transforms.metallic_roughness_map_u, transforms.metallic_roughness_map_v);
        let texel = textureSample(metallic_roughness_map, metallic_roughness_map_sampler, uv);
        s.metallic *= texel.b;
        s.roughness *= texel.g;
    }
    @if(HAS_NORMAL_MAP && MESH_TANGENTS) {
        let uv = coordinates(f, transforms.normal_map_u, transforms.normal_map_v);
        var texel = textureSample(normal_map, normal_map_sampler, uv).xyz * 2.0 - 1.0;
        // A two-channel map that was decoded has a blue of 0, which no real normal has.
        texel.z = select(texel.z, sqrt(max(1.0 - dot(texel.xy, texel.xy), 0.0)), texel.z < -0.99);
        s.normal = mapped_normal(f, vec3f(texel.xy * pbr.normal_scale, texel.z));
    }
    @if(HAS_OCCLUSION_MAP) {
        let uv = coordinates(f, transforms.occlusion_map_u, transforms.occlusion_map_v);
        s.occlusion = mix(1.0, textureSample(occlusion_map, occlusion_map_sampler, uv).r, pbr.occlusion_strength);
    }
    @if(HAS_EMISSIVE_MAP) {
        let uv = coordinates(f, transforms.emissive_map_u, transforms.emissive_map_v);
        s.emissive *= textureSample(emissive_map, emissive_map_sampler, uv).rgb;
    }
    return s;
}
