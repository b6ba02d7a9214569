// The lite form of a surface. Its vertices work out what changes slowly or linearly across a triangle, and hand it to
// the hooks that would otherwise do so for each pixel.

import stagelight::{hooks, material};
import stagelight::mesh::{Attributes, Placement, world_vertex};
import stagelight::shading::{direct_light, finished, masked_surface};
import stagelight::types::{Ambient, Fragment, plain_surface};
import stagelight::view::{nearest_pixel, to_eye, view};

// The material's, if it sets one. Its `surface` function may sample textures, and so cannot run at a vertex.
@initial(1) var<uniform> roughness: f32;

// WebGL2 allows 15 locations.
struct Lite {
    @builtin(position) @invariant pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @if(MESH_TANGENTS) @location(2) tangent: vec4f,
    @if(MESH_UV0 || MESH_UV1) @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) @interpolate(flat, either) object: u32,
    @if(LOCAL_POSITION) @location(6) local_position: vec3f,
    @location(7) diffuse: vec3f,
    @location(8) specular: vec3f,
    @if(MOOD) @location(9) veil_scale: vec3f,
    @if(MOOD) @location(10) veil_offset: vec3f,
    @if(STATIC_SHADOWS && RECEIVES_SHADOWS) @location(11) in_static_map: vec3f,
    @if(CHARACTER_SHADOW_MAP && CHARACTER_SHADOWS) @location(12) in_windows_u: vec4f,
    @if(CHARACTER_SHADOW_MAP && CHARACTER_SHADOWS) @location(13) in_windows_v: vec4f,
}

fn lite_fragment(in: Lite) -> Fragment {
    var f: Fragment;
    f.position = in.position;
    @if(LOCAL_POSITION) { f.local_position = in.local_position; }
    f.pixel = in.pixel.xy;
    f.normal = normalize(in.normal);
    @if(MESH_TANGENTS) { f.tangent = in.tangent; }
    f.to_eye = to_eye(in.position);
    @if(MESH_UV0) { f.uv = in.uvs.xy; }
    @if(MESH_UV1) { f.uv1 = in.uvs.zw; }
    f.color = in.color;
    f.object = in.object;
    f.front_facing = true;
    return f;
}

@vertex
fn lite_vertex(placed: Placement, more: Attributes) -> Lite {
    let v = world_vertex(placed, more);
    var out: Lite;
    out.pixel = view.clip_from_world * vec4f(v.position, 1.0);
    out.position = v.position;
    @if(LOCAL_POSITION) { out.local_position = v.local_position; }
    out.normal = v.normal;
    @if(MESH_TANGENTS) { out.tangent = v.tangent; }
    @if(MESH_UV0 || MESH_UV1) { out.uvs = vec4f(v.uv, v.uv1); }
    out.color = v.color;
    out.object = v.object;

    var f = lite_fragment(out);
    f.pixel = nearest_pixel(out.pixel);
    var s = plain_surface(f);
    // A reflection that is narrower than the mesh's triangles would flash from vertex to vertex.
    s.roughness = max(roughness, 0.4);
    let ambient = hooks::ambient(f, s, Ambient());
    out.diffuse = ambient.diffuse;
    out.specular = ambient.specular;
    @if(MOOD) {
        let veil = stagelight::mood::veil(f);
        out.veil_scale = veil.scale;
        out.veil_offset = veil.offset;
    }
    @if(STATIC_SHADOWS && RECEIVES_SHADOWS) { out.in_static_map = stagelight::static_shadows::in_map(f); }
    @if(CHARACTER_SHADOW_MAP && CHARACTER_SHADOWS) {
        let in_windows = stagelight::character_shadows::in_windows(f.position * stagelight::sun_space::world_from_sun(), 0);
        out.in_windows_u = in_windows[0];
        out.in_windows_v = in_windows[1];
    }
    return out;
}

fn shade_lite(in: Lite) -> vec4f {
    @if(MOOD) { stagelight::mood::carry(in.veil_scale, in.veil_offset); }
    @if(STATIC_SHADOWS && RECEIVES_SHADOWS) { stagelight::static_shadows::carry(in.in_static_map); }
    @if(CHARACTER_SHADOW_MAP && CHARACTER_SHADOWS) { stagelight::character_shadows::carry(mat2x4f(in.in_windows_u, in.in_windows_v)); }
    let f = lite_fragment(in);
    let s = masked_surface(f);
    let indirect = material::ambient(f, s, Ambient(in.diffuse, in.specular)) + s.emissive;
    return vec4f(finished(f, s, indirect + direct_light(f, s)), 1.0);
}
