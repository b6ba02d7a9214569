// The inputs of glTF's material extensions. `MATERIAL_LAYERS` has the same names and defaults.

import stagelight::{maps, object};
import stagelight::types::{Fragment, Surface};

struct Layers {
    @initial(1.5) ior: f32,
    @initial(1) specular: f32,
    @initial(1) specular_color: vec3f,
    clearcoat: f32,
    clearcoat_roughness: f32,
    @initial(1) clearcoat_normal_scale: f32,
    sheen_color: vec3f,
    sheen_roughness: f32,
    anisotropy: f32,
    anisotropy_rotation: f32,
    iridescence: f32,
    @initial(1.3) iridescence_ior: f32,
    @initial(100) iridescence_thickness_min: f32,
    @initial(400) iridescence_thickness: f32,
    transmission: f32,
    thickness: f32,
    @initial(1) attenuation_color: vec3f,
    attenuation_distance: f32,
    dispersion: f32,
    diffuse_transmission: f32,
    @initial(1) diffuse_transmission_color: vec3f,
}

// The rows of each texture's transform.
struct Rows {
    specular_map_u: vec4f,
    specular_map_v: vec4f,
    specular_color_map_u: vec4f,
    specular_color_map_v: vec4f,
    clearcoat_map_u: vec4f,
    clearcoat_map_v: vec4f,
    clearcoat_roughness_map_u: vec4f,
    clearcoat_roughness_map_v: vec4f,
    clearcoat_normal_map_u: vec4f,
    clearcoat_normal_map_v: vec4f,
    sheen_color_map_u: vec4f,
    sheen_color_map_v: vec4f,
    sheen_roughness_map_u: vec4f,
    sheen_roughness_map_v: vec4f,
    anisotropy_map_u: vec4f,
    anisotropy_map_v: vec4f,
    iridescence_map_u: vec4f,
    iridescence_map_v: vec4f,
    iridescence_thickness_map_u: vec4f,
    iridescence_thickness_map_v: vec4f,
    transmission_map_u: vec4f,
    transmission_map_v: vec4f,
    thickness_map_u: vec4f,
    thickness_map_v: vec4f,
    diffuse_transmission_map_u: vec4f,
    diffuse_transmission_map_v: vec4f,
    diffuse_transmission_color_map_u: vec4f,
    diffuse_transmission_color_map_v: vec4f,
}

var<uniform> layers: Layers;
@if(UV_TRANSFORMS) var<uniform> rows: Rows;
@else var<private> rows: Rows;
// Maps that say where a layer is are kept longer than those that only vary it.
@expendable(16) var specular_map: texture_2d<f32>;
var specular_map_sampler: sampler;
@expendable(15) @srgb var specular_color_map: texture_2d<f32>;
var specular_color_map_sampler: sampler;
@expendable(7) var clearcoat_map: texture_2d<f32>;
var clearcoat_map_sampler: sampler;
@expendable(18) var clearcoat_roughness_map: texture_2d<f32>;
var clearcoat_roughness_map_sampler: sampler;
@expendable(13) @initial(0.5, 0.5, 1, 1) var clearcoat_normal_map: texture_2d<f32>;
var clearcoat_normal_map_sampler: sampler;
@expendable(8) @srgb var sheen_color_map: texture_2d<f32>;
var sheen_color_map_sampler: sampler;
@expendable(19) var sheen_roughness_map: texture_2d<f32>;
var sheen_roughness_map_sampler: sampler;
@expendable(6) @initial(1, 0.5, 1, 1) var anisotropy_map: texture_2d<f32>;
var anisotropy_map_sampler: sampler;
@expendable(9) var iridescence_map: texture_2d<f32>;
var iridescence_map_sampler: sampler;
@expendable(10) var iridescence_thickness_map: texture_2d<f32>;
var iridescence_thickness_map_sampler: sampler;
@expendable(4) var transmission_map: texture_2d<f32>;
var transmission_map_sampler: sampler;
@expendable(14) var thickness_map: texture_2d<f32>;
var thickness_map_sampler: sampler;
@expendable(11) var diffuse_transmission_map: texture_2d<f32>;
var diffuse_transmission_map_sampler: sampler;
@expendable(17) @srgb var diffuse_transmission_color_map: texture_2d<f32>;
var diffuse_transmission_color_map_sampler: sampler;

fn read(f: Fragment, map: texture_2d<f32>, how: sampler, u: vec4f, v: vec4f) -> vec4f {
    return textureSample(map, how, maps::coordinates(f, u, v));
}

// The set of coordinates that the mesh's tangents follow: that of the first map which needs them.
fn tangent_set(normal_set: f32) -> f32 {
    @if(HAS_NORMAL_MAP) return normal_set;
    @elif(HAS_CLEARCOAT_NORMAL_MAP) return rows.clearcoat_normal_map_u.w;
    @else return rows.anisotropy_map_u.w;
}

// `normal_set` is the normal map's set of coordinates.
fn with_layers(f: Fragment, base: Surface, normal_set: f32) -> Surface {
    var s = base;
    @if(IOR) { s.ior = layers.ior; }
    @if(SPECULAR) {
        s.specular = layers.specular;
        s.specular_color = layers.specular_color;
        @if(HAS_SPECULAR_MAP) { s.specular *= read(f, specular_map, specular_map_sampler, rows.specular_map_u, rows.specular_map_v).a; }
        @if(HAS_SPECULAR_COLOR_MAP) { s.specular_color *= read(f, specular_color_map, specular_color_map_sampler, rows.specular_color_map_u, rows.specular_color_map_v).rgb; }
    }
    @if(CLEARCOAT) {
        s.clearcoat = layers.clearcoat;
        s.clearcoat_roughness = layers.clearcoat_roughness;
        @if(HAS_CLEARCOAT_MAP) { s.clearcoat *= read(f, clearcoat_map, clearcoat_map_sampler, rows.clearcoat_map_u, rows.clearcoat_map_v).r; }
        @if(HAS_CLEARCOAT_ROUGHNESS_MAP) { s.clearcoat_roughness *= read(f, clearcoat_roughness_map, clearcoat_roughness_map_sampler, rows.clearcoat_roughness_map_u, rows.clearcoat_roughness_map_v).g; }
        @if(HAS_CLEARCOAT_NORMAL_MAP) {
            let uv = maps::coordinates(f, rows.clearcoat_normal_map_u, rows.clearcoat_normal_map_v);
            let axes = maps::map_axes(f, rows.clearcoat_normal_map_u, rows.clearcoat_normal_map_v, tangent_set(normal_set));
            let texel = textureSample(clearcoat_normal_map, clearcoat_normal_map_sampler, uv).xyz;
            let footprint = maps::footprint(uv, textureDimensions(clearcoat_normal_map));
            let bump = maps::bump(f, axes, texel, layers.clearcoat_normal_scale, footprint);
            s.clearcoat_normal = bump.normal;
            s.clearcoat_roughness = maps::roughened(s.clearcoat_roughness, bump.variance);
        }
    }
    @if(SHEEN) {
        s.sheen_color = layers.sheen_color;
        s.sheen_roughness = layers.sheen_roughness;
        @if(HAS_SHEEN_COLOR_MAP) { s.sheen_color *= read(f, sheen_color_map, sheen_color_map_sampler, rows.sheen_color_map_u, rows.sheen_color_map_v).rgb; }
        @if(HAS_SHEEN_ROUGHNESS_MAP) { s.sheen_roughness *= read(f, sheen_roughness_map, sheen_roughness_map_sampler, rows.sheen_roughness_map_u, rows.sheen_roughness_map_v).a; }
    }
    @if(ANISOTROPY) {
        s.anisotropy = layers.anisotropy;
        var direction = vec2f(cos(layers.anisotropy_rotation), sin(layers.anisotropy_rotation));
        @if(HAS_ANISOTROPY_MAP) {
            let texel = read(f, anisotropy_map, anisotropy_map_sampler, rows.anisotropy_map_u, rows.anisotropy_map_v);
            direction = mat2x2f(direction, vec2f(-direction.y, direction.x)) * (texel.rg * 2.0 - 1.0);
            s.anisotropy *= texel.b;
            s.anisotropy_direction = maps::map_axes(f, rows.anisotropy_map_u, rows.anisotropy_map_v, tangent_set(normal_set)) * direction;
        }
        @else { s.anisotropy_direction = maps::map_axes(f, vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), 0.0) * direction; }
    }
    @if(IRIDESCENCE) {
        s.iridescence = layers.iridescence;
        s.iridescence_ior = layers.iridescence_ior;
        s.iridescence_thickness = layers.iridescence_thickness;
        @if(HAS_IRIDESCENCE_MAP) { s.iridescence *= read(f, iridescence_map, iridescence_map_sampler, rows.iridescence_map_u, rows.iridescence_map_v).r; }
        @if(HAS_IRIDESCENCE_THICKNESS_MAP) {
            let texel = read(f, iridescence_thickness_map, iridescence_thickness_map_sampler, rows.iridescence_thickness_map_u, rows.iridescence_thickness_map_v);
            s.iridescence_thickness = mix(layers.iridescence_thickness_min, layers.iridescence_thickness, texel.g);
        }
    }
    @if(TRANSMISSION) {
        s.transmission = layers.transmission;
        @if(HAS_TRANSMISSION_MAP) { s.transmission *= read(f, transmission_map, transmission_map_sampler, rows.transmission_map_u, rows.transmission_map_v).r; }
    }
    @if(VOLUME) {
        // From the mesh's units to the world's, along the normal.
        s.thickness = layers.thickness * length((object::world_from_mesh(f.object) * f.normal).xyz);
        s.attenuation_color = layers.attenuation_color;
        s.attenuation_distance = layers.attenuation_distance;
        @if(HAS_THICKNESS_MAP) { s.thickness *= read(f, thickness_map, thickness_map_sampler, rows.thickness_map_u, rows.thickness_map_v).g; }
    }
    @if(DISPERSION) { s.dispersion = layers.dispersion; }
    @if(DIFFUSE_TRANSMISSION) {
        s.diffuse_transmission = layers.diffuse_transmission;
        s.diffuse_transmission_color = layers.diffuse_transmission_color;
        @if(HAS_DIFFUSE_TRANSMISSION_MAP) { s.diffuse_transmission *= read(f, diffuse_transmission_map, diffuse_transmission_map_sampler, rows.diffuse_transmission_map_u, rows.diffuse_transmission_map_v).a; }
        @if(HAS_DIFFUSE_TRANSMISSION_COLOR_MAP) { s.diffuse_transmission_color *= read(f, diffuse_transmission_color_map, diffuse_transmission_color_map_sampler, rows.diffuse_transmission_color_map_u, rows.diffuse_transmission_color_map_v).rgb; }
    }
    return s;
}
