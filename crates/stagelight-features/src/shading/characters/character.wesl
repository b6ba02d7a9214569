// glTF's material for characters on a small GPU: the highlight comes from a table, and the edge can catch the light.
// With the flag FAR, the FORWARD context works out all light at the vertices.

import stagelight::brdf::{PI, reflectance, specular_albedo};
import stagelight::hooks;
import stagelight::mesh::{Varyings, fragment};
import stagelight::pbr::{base_color_map, base_color_map_sampler, coordinates, metallic_roughness_map, metallic_roughness_map_sampler, pbr, pbr_surface, transforms};
import stagelight::shading::{finished, masked_surface};
import stagelight::types::{Ambient, Fragment, Incident, Surface};

// Across: the square root of one minus the cosine to the halfway vector. Down: roughness.
@wrap(clamp) @filtering(bilinear) var highlights: texture_2d<f32>;
var highlights_sampler: sampler;
// The share of a light that the outline sends on to the eye.
var<uniform> rim: vec3f;

// At a far vertex, `light` returns only what the texture will colour, and adds the rest to this.
var<private> uncoloured: vec3f;

fn surface(f: Fragment) -> Surface {
    return pbr_surface(f);
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    let facing = dot(s.normal, l.to_light);
    let cosine = dot(s.normal, normalize(l.to_light + f.to_eye + s.normal * 1e-5));
    let size = vec2f(textureDimensions(highlights));
    let uv = (vec2f(sqrt(saturate(1.0 - cosine)), s.roughness) * (size - 1.0) + 0.5) / size;
    let highlight = reflectance(s) * textureSampleLevel(highlights, highlights_sampler, uv, 0.0).rgb;
    let edge = 1.0 - saturate(dot(s.normal, f.to_eye));
    let shine = (highlight * saturate(facing) + rim * (edge * edge * edge * saturate(facing + 0.5))) * l.illuminance / PI;
    let diffuse = l.illuminance * (saturate(facing) * (1.0 - s.metallic) * 0.96 / PI);
    @if(VERTEX_LIT_DIRECT) {
        uncoloured += shine;
        return diffuse;
    }
    @else return diffuse * s.base_color + shine;
}

// The surface round a vertex, from coarse mips.
fn rough_surface(f: Fragment) -> Surface {
    var s = Surface(pbr.base_color.rgb * f.color.rgb, 1.0, f.normal, pbr.metallic, pbr.roughness, 1.0, vec3f(0.0));
    @if(HAS_BASE_COLOR_MAP) {
        let uv = coordinates(f, transforms.base_color_map_u, transforms.base_color_map_v);
        s.base_color *= textureSampleLevel(base_color_map, base_color_map_sampler, uv, 3.0).rgb;
    }
    @if(HAS_METALLIC_ROUGHNESS_MAP) {
        let uv = coordinates(f, transforms.metallic_roughness_map_u, transforms.metallic_roughness_map_v);
        let texel = textureSampleLevel(metallic_roughness_map, metallic_roughness_map_sampler, uv, 3.0);
        s.metallic *= texel.b;
        s.roughness *= texel.g;
    }
    // A highlight that is narrower than the mesh's triangles would flash from vertex to vertex.
    s.roughness = max(s.roughness, 0.4);
    return s;
}

fn light_vertex(f: Fragment, start: Varyings) -> Varyings {
    var out = start;
    let s = rough_surface(f);
    let ambient = hooks::ambient(f, s, Ambient());
    let mirrored = specular_albedo(f, s);
    uncoloured = ambient.specular * mirrored;
    out.vertex_diffuse = ambient.diffuse * (1.0 - s.metallic) * (1.0 - mirrored) + hooks::direct(f, s, vec3f(0.0));
    out.vertex_specular = uncoloured;
    return out;
}

@if(FAR && VIEW_LIT && MESH_NORMALS && !UNLIT && !ALPHA_BLEND)
@context(FORWARD) @flags(VERTEX_LIT, VERTEX_LIT_DIRECT)
@fragment
fn far(in: Varyings) -> @location(0) vec4f {
    let f = fragment(in, true);
    let s = masked_surface(f);
    return vec4f(finished(f, s, s.base_color * f.vertex_diffuse + f.vertex_specular + s.emissive), 1.0);
}
