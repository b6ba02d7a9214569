// The attributes that Horde3D gives a vertex shader, by location, for each kind of thing that is drawn.

import stagelight::horde3d::engine;
import stagelight::mesh::{Placement, morphed, posed};

alias Given = array<vec4f, 7>;

// Only what the shader reads is fetched.
struct More {
    @if(MESH_NORMALS && READS_ATTRIBUTE_1 && !TERRAIN) @location(6) normal: vec4f,
    @if(MESH_UV0 && READS_ATTRIBUTE_5) @location(7) uv: vec2f,
    @if(MESH_UV1 && (READS_ATTRIBUTE_6 || TERRAIN)) @location(8) uv1: vec2f,
    @if(MESH_TANGENTS && READS_ATTRIBUTE_2) @location(9) tangent: vec4f,
    @location(15) object: u32,
}

fn with_first(first: vec4f, second: vec4f) -> Given {
    let none = vec4f(0.0, 0.0, 0.0, 1.0);
    return Given(first, second, none, none, none, none, none);
}

// Horde3D's v runs up the image.
fn from_bottom(uv: vec2f) -> vec4f {
    return vec4f(uv.x, 1.0 - uv.y, 0.0, 1.0);
}

// Morphs are applied already, as is a skin that the shader knows nothing of.
fn mesh(placed: Placement, more: More) -> Given {
    engine::instance.x = f32(more.object);
    var given = with_first(vec4f(morphed(placed, more.object, 0u, placed.position), 1.0), vec4f(0.0, 1.0, 0.0, 1.0));
    given[4] = vec4f(1.0, 0.0, 0.0, 0.0);
    @if(MESH_NORMALS && READS_ATTRIBUTE_1 && !TERRAIN) { given[1] = vec4f(morphed(placed, more.object, 1u, more.normal.xyz), 1.0); }
    @if(MESH_TANGENTS && READS_ATTRIBUTE_2) { given[2] = vec4f(morphed(placed, more.object, 2u, more.tangent.xyz), more.tangent.w); }
    @if(SKINNED && MESH_JOINTS) {
        given[3] = vec4f(placed.joints);
        given[4] = placed.weights;
        @if(SKINNED_AHEAD) {
            let skin = posed(placed, more.object, mat3x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0));
            given[0] = vec4f(given[0] * skin, 1.0);
            given[1] = vec4f(vec4f(given[1].xyz, 0.0) * skin, 1.0);
            given[2] = vec4f(vec4f(given[2].xyz, 0.0) * skin, given[2].w);
        }
    }
    @if(MESH_UV0 && READS_ATTRIBUTE_5) { given[5] = from_bottom(more.uv); }
    @if(MESH_UV1 && READS_ATTRIBUTE_6) { given[6] = from_bottom(more.uv1); }
    return given;
}

@if(TERRAIN && MESH_UV1)
fn terrain(placed: Placement, more: More) -> Given {
    engine::instance.x = f32(more.object);
    let from_eye = vec4f(placed.position, 1.0) * stagelight::object::relative_from_mesh(more.object);
    let height = placed.position.y + stagelight::terrain_morph::slid(more.object, from_eye, more.uv1).x;
    return with_first(vec4f(placed.position.x, 0.0, placed.position.z, 1.0), vec4f(height, 0.0, 0.0, 1.0));
}

@if(HORDE3D_PARTICLES)
fn particle(index: u32) -> Given {
    engine::instance.x = f32(index >> 2u);
    return with_first(vec4f(stagelight::particle_data::corner_of(index) * 0.5 + 0.5, 0.0, 1.0), vec4f(0.0, 0.0, 0.0, 1.0));
}

@if(HORDE3D_OVERLAY)
fn overlay(index: u32, shown: stagelight::horde3d_overlay::Instance) -> Given {
    engine::instance = shown.color;
    let corner = stagelight::horde3d_overlay::corner_of(index, shown);
    return with_first(vec4f(corner.xy, 0.0, 1.0), vec4f(corner.zw, 0.0, 1.0));
}

fn quad(index: u32) -> Given {
    return with_first(vec4f(f32((index & 1u) << 1u), f32(index & 2u), 1.0, 1.0), vec4f(0.0));
}

// The base of a unit cone along -z has twelve sides.
fn rim(step: u32) -> vec3f {
    let angle = f32(step % 12u) * 0.52359878;
    return vec3f(-sin(angle), cos(angle), -1.0);
}

fn equator(step: u32) -> vec3f {
    return vec3f(select(-1.0, 1.0, ((step + 1u) & 2u) != 0u), 0.0, select(1.0, -1.0, (step & 2u) != 0u)) * 0.70710678;
}

// One of the four triangles that a triangle on the unit sphere divides into.
fn quarter(whole: mat3x3f, which: u32) -> mat3x3f {
    let middles = mat3x3f(normalize(whole[0] + whole[1]), normalize(whole[1] + whole[2]), normalize(whole[2] + whole[0]));
    if which == 3u {
        return middles;
    }
    return mat3x3f(whole[which], middles[which], middles[(which + 2u) % 3u]);
}

// A cone of 24 triangles, or an octahedron that is divided twice, to 128. `lamps.rs` has those counts.
fn light_volume(index: u32) -> Given {
    let triangle = index / 3u;
    var corners: mat3x3f;
    if engine::is_cone() {
        let is_base = u32(triangle >= 12u);
        corners = mat3x3f(vec3f(0.0, 0.0, -f32(is_base)), rim(triangle + is_base), rim(triangle + 1u - is_base));
    } else {
        let face = triangle >> 4u;
        let below = face >> 2u;
        corners = mat3x3f(equator(face + below), equator(face + 1u - below), vec3f(0.0, 1.0 - 2.0 * f32(below), 0.0));
        corners = quarter(quarter(corners, (triangle >> 2u) & 3u), triangle & 3u);
    }
    return with_first(vec4f(corners[index % 3u], 1.0), vec4f(0.0));
}
