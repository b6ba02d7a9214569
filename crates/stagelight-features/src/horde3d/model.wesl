// Stands in for Horde3D's model.shader. Its flags are _F02 normal mapping, _F03 parallax mapping, _F04 environment
// mapping and _F05 alpha test. Skinning needs nothing here.

import stagelight::horde3d::lighting::{Attributes, LIT, MIRROR, ambient_light, blinn_phong};
import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::{direct_light, finished, indirect_light, masked_surface};
import stagelight::types::{Ambient, Fragment, Incident, Surface, mapped_normal};
import stagelight::view::view;

struct Model {
    @initial(1) matDiffuseCol: vec4f,
    // Colour and gloss.
    @initial(0.04, 0.04, 0.04, 0.5) matSpecParams: vec4f,
}

var<uniform> model: Model;
@srgb var albedoMap: texture_2d<f32>;
var albedoMap_sampler: sampler;
@initial(0.5, 0.5, 1, 1) var normalMap: texture_2d<f32>;
var normalMap_sampler: sampler;
@srgb @initial(0.3, 0.3, 0.3, 1) @wrap(clamp) @filtering(bilinear_mipmapped) var envMap: texture_cube<f32>;
var envMap_sampler: sampler;

// `surface` leaves these: the colour without matDiffuseCol, and the metres that parallax raises the point by.
var<private> texel_color: vec3f;
var<private> lift: f32;

// Where the eye's ray meets the height field in the normal map's alpha: uv and height.
fn parallax(f: Fragment) -> vec3f {
    let bitangent = cross(f.normal, f.tangent.xyz) * f.tangent.w;
    // The bitangent points up the image, and v runs down it.
    let eye = normalize(vec3f(dot(f.to_eye, f.tangent.xyz), -dot(f.to_eye, bitangent), dot(f.to_eye, f.normal) + 1e-6));
    return parallax_step(parallax_step(parallax_step(parallax_step(vec3f(f.uv, 0.0), eye), eye), eye), eye);
}

fn parallax_step(at: vec3f, eye: vec3f) -> vec3f {
    let texel = textureSample(normalMap, normalMap_sampler, at.xy);
    return at + (0.03 * texel.a - 0.015 - at.z) * texel.b * eye;
}

fn surface(f: Fragment) -> Surface {
    var at = vec3f(f.uv, 0.0);
    var color = f.color;
    var normal = f.normal;
    @if(_F03) { at = parallax(f); }
    // A link may supply the texture, so it is sampled whether or not this material has one.
    color *= textureSample(albedoMap, albedoMap_sampler, at.xy);
    @if(_F02 || _F03) { normal = mapped_normal(f, textureSample(normalMap, normalMap_sampler, at.xy).xyz * 2.0 - 1.0); }
    @if(_F05) {
        if color.a < 0.01 {
            discard;
        }
    }
    texel_color = color.rgb;
    lift = at.z;
    color *= model.matDiffuseCol;
    let roughness = pow(2.0 / (exp2(10.0 * model.matSpecParams.w + 1.0) + 2.0), 0.25);
    return Surface(color.rgb, color.a, normal, 0.0, roughness, 1.0, vec3f(0.0));
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return blinn_phong(f, s.normal, s.base_color, model.matSpecParams, l);
}

fn ambient(f: Fragment, s: Surface, sky: Ambient) -> vec3f {
    @if(VIEW_UNTEXTURED) return s.base_color * ambient_light(s.normal);
    @elif(_F04) return mirrored(f, s);
    @else return texel_color * ambient_light(s.normal);
}

fn mirrored(f: Fragment, s: Surface) -> vec3f {
    return 1.5 * textureSampleLevel(envMap, envMap_sampler, reflect(-f.to_eye, s.normal), 0.0).rgb;
}

fn lifted(flat: Fragment) -> Fragment {
    var f = flat;
    f.position.y += lift;
    return f;
}

// Under AMBIENT_WITH_LIGHTS a light loop follows, and this draw does its work too.
@if(!ALPHA_BLEND)
@context(AMBIENT)
@fragment
fn ambient_pass(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    let s = masked_surface(f);
    var radiance = indirect_light(f, s);
    @if(AMBIENT_WITH_LIGHTS) { radiance += direct_light(lifted(f), s); }
    return vec4f(finished(f, s, radiance), 1.0);
}

@if(AMBIENT_WITH_LIGHTS) @omit(LIGHTING)
fn already_lit() {}

@if(!ALPHA_BLEND)
@context(LIGHTING) @blend(add) @depth_write(false)
@fragment
fn lighting_pass(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    let s = masked_surface(f);
    return vec4f(finished(f, s, direct_light(lifted(f), s)) - finished(f, s, vec3f(0.0)), 0.0);
}

@if(!ALPHA_BLEND)
@context(ATTRIBPASS)
@fragment
fn attributes(in: Varyings, @builtin(front_facing) front: bool) -> Attributes {
    let f = fragment(in, front);
    let s = masked_surface(f);
    let offset = lifted(f).position - view.eye;
    @if(_F04 && !VIEW_ALBEDO) {
        return Attributes(vec4f(offset, MIRROR), vec4f(s.normal, 0.0), vec4f(mirrored(f, s), 0.0), model.matSpecParams);
    }
    @else {
        return Attributes(vec4f(offset, LIT), vec4f(s.normal, 0.0), vec4f(s.base_color, 0.0), model.matSpecParams);
    }
}

@if(_F05 && !ALPHA_BLEND)
@context(DEPTH, SHADOWMAP)
@fragment
fn tested_depth(in: Varyings, @builtin(front_facing) front: bool) {
    _ = masked_surface(fragment(in, front));
}
