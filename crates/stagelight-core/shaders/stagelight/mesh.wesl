// The vertex stages of the scene's meshes, and the way from their output to a Fragment.

import stagelight::{deform, hooks, material, object};
import stagelight::types::{Fragment, Vertex};
import stagelight::view::{to_eye, view};

// All that places a vertex.
struct Placement {
    @location(0) position: vec3f,
    @if(SKINNED && MESH_JOINTS) @location(1) joints: vec4u,
    @if(SKINNED && MESH_JOINTS) @location(2) weights: vec4f,
    @if(SKINNED && MESH_MORE_JOINTS) @location(3) more_joints: vec4u,
    @if(SKINNED && MESH_MORE_JOINTS) @location(4) more_weights: vec4f,
    @if(MORPHED && MESH_MORPHS) @location(5) morphs: vec2u,
}

struct Attributes {
    @if(MESH_NORMALS) @location(6) normal: vec4f,
    @if(MESH_UV0) @location(7) uv: vec2f,
    @if(MESH_UV1) @location(8) uv1: vec2f,
    @if(MESH_TANGENTS) @location(9) tangent: vec4f,
    @if(MESH_COLORS) @location(10) color: vec4f,
    @location(15) object: u32,
}

struct Varyings {
    // Invariant, so that passes which draw one object agree on its depth.
    @builtin(position) @invariant pixel: vec4f,
    @location(0) position: vec3f,
    @if(MESH_NORMALS) @location(1) normal: vec3f,
    @if(MESH_TANGENTS) @location(2) tangent: vec4f,
    @if(MESH_UV0) @location(3) uv: vec2f,
    @if(MESH_UV1) @location(4) uv1: vec2f,
    @if(MESH_COLORS) @location(5) color: vec4f,
    @else @location(5) @interpolate(flat, either) color: vec4f,
    @location(6) @interpolate(flat, either) object: u32,
    @if(LOCAL_POSITION) @location(7) local_position: vec3f,
}

// As `object::world_from_mesh`, with the joints.
fn posed_matrix(placed: Placement, index: u32) -> mat3x4f {
    @if(SKINNED && MESH_JOINTS) {
        let first = object::deform_offsets(index).x;
        var skin = deform::blend_joints(first, placed.joints, placed.weights);
        @if(MESH_MORE_JOINTS) { skin += deform::blend_joints(first, placed.more_joints, placed.more_weights); }
        return mat4x4f(skin[0], skin[1], skin[2], vec4f(0.0, 0.0, 0.0, 1.0)) * object::world_from_mesh(index);
    }
    @else return object::world_from_mesh(index);
}

fn morphed(placed: Placement, index: u32, kind: u32, rest: vec3f) -> vec3f {
    @if(MORPHED && MESH_MORPHS) return rest + deform::morph(object::deform_offsets(index).y, placed.morphs, kind);
    @else return rest;
}

// The vertex in the world, after the material's `vertex` function and the features' hooks.
fn world_vertex(placed: Placement, more: Attributes) -> Vertex {
    let matrix = posed_matrix(placed, more.object);
    var v: Vertex;
    v.object = more.object;
    v.local_position = placed.position;
    v.position = vec4f(morphed(placed, more.object, 0u, placed.position), 1.0) * matrix;
    v.color = object::tint(more.object);
    @if(MESH_COLORS) { v.color *= more.color; }
    @if(MESH_UV0) { v.uv = more.uv; }
    @if(MESH_UV1) { v.uv1 = more.uv1; }
    @if(MESH_NORMALS) {
        // Cofactors keep normals true under uneven scale; a mirror reverses them, which the sign undoes.
        let cofactors = mat3x3f(cross(matrix[1].xyz, matrix[2].xyz), cross(matrix[2].xyz, matrix[0].xyz), cross(matrix[0].xyz, matrix[1].xyz));
        let handedness = select(1.0, -1.0, dot(matrix[0].xyz, cofactors[0]) < 0.0);
        v.normal = normalize(morphed(placed, more.object, 1u, more.normal.xyz) * cofactors * handedness);
        @if(MESH_TANGENTS) {
            let tangent = vec4f(morphed(placed, more.object, 2u, more.tangent.xyz), 0.0) * matrix;
            v.tangent = vec4f(tangent * inverseSqrt(max(dot(tangent, tangent), 1e-30)), more.tangent.w * handedness);
        }
    }
    return hooks::vertex(material::vertex(v));
}

fn varyings(v: Vertex) -> Varyings {
    var out: Varyings;
    out.pixel = view.clip_from_world * vec4f(v.position, 1.0);
    out.position = v.position;
    @if(LOCAL_POSITION) { out.local_position = v.local_position; }
    @if(MESH_NORMALS) { out.normal = v.normal; }
    @if(MESH_TANGENTS) { out.tangent = v.tangent; }
    @if(MESH_UV0) { out.uv = v.uv; }
    @if(MESH_UV1) { out.uv1 = v.uv1; }
    out.color = v.color;
    out.object = v.object;
    return out;
}

@vertex
fn vertex_main(placed: Placement, more: Attributes) -> Varyings {
    return varyings(world_vertex(placed, more));
}

// The position alone, for a vertex that nothing but its object, joints and morphs moves.
fn placed_position(placed: Placement, index: u32) -> vec3f {
    return vec4f(morphed(placed, index, 0u, placed.position), 1.0) * posed_matrix(placed, index);
}

fn fragment(in: Varyings, front_facing: bool) -> Fragment {
    var f: Fragment;
    f.position = in.position;
    @if(LOCAL_POSITION) { f.local_position = in.local_position; }
    f.pixel = in.pixel.xy;
    f.to_eye = to_eye(in.position);
    f.color = in.color;
    f.object = in.object;
    f.front_facing = front_facing;
    @if(MESH_UV0) { f.uv = in.uv; }
    @if(MESH_UV1) { f.uv1 = in.uv1; }
    let side = select(-1.0, 1.0, front_facing);
    @if(MESH_NORMALS) { f.normal = normalize(in.normal) * side; }
    @elif(MESH_TRIANGLES) {
        let flat = normalize(cross(normalize(dpdx(in.position)), normalize(dpdy(in.position))));
        f.normal = flat * select(-1.0, 1.0, dot(flat, f.to_eye) > 0.0);
    }
    @else { f.normal = f.to_eye; }
    // The whole frame turns over on a back face; w undoes the second reversal in the bitangent's cross product.
    @if(MESH_TANGENTS) { f.tangent = in.tangent * side; }
    return f;
}
