// The vertex stages of the scene's meshes, and the way from their output to a Fragment.

import stagelight::{deform, hooks, material, object};
import stagelight::types::{Fragment, Vertex};
import stagelight::view::{nearest_pixel, reconciled, relative, relative_to_eye, view};

// All that places a vertex.
struct Placement {
    @location(0) position: vec3f,
    @if(SKINNED && MESH_JOINTS) @location(1) joints: vec4u,
    @if(SKINNED && MESH_JOINTS) @location(2) weights: vec4f,
    @if(SKINNED && MESH_MORE_JOINTS) @location(3) more_joints: vec4u,
    @if(SKINNED && MESH_MORE_JOINTS) @location(4) more_weights: vec4f,
    @if(MORPHED && MESH_MORPHS) @location(5) morphs: vec2u,
    @if(CACHED_SKIN) @builtin(vertex_index) vertex: u32,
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
    // Under MSAA a pixel's centre can lie outside its triangle, where these would run past their vertices' values.
    @if(MESH_NORMALS && MSAA_TARGET) @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @elif(MESH_NORMALS) @location(1) normal: vec3f,
    @if(MESH_TANGENTS) @location(2) tangent: vec4f,
    @if(MESH_UV0 && MSAA_TARGET) @location(3) @interpolate(perspective, centroid) uv: vec2f,
    @elif(MESH_UV0) @location(3) uv: vec2f,
    @if(MESH_UV1 && MSAA_TARGET) @location(4) @interpolate(perspective, centroid) uv1: vec2f,
    @elif(MESH_UV1) @location(4) uv1: vec2f,
    @if(MESH_COLORS && MSAA_TARGET) @location(5) @interpolate(perspective, centroid) color: vec4f,
    @elif(MESH_COLORS) @location(5) color: vec4f,
    @else @location(5) @interpolate(flat, either) color: vec4f,
    @location(6) @interpolate(flat, either) object: u32,
    @if(LOCAL_POSITION) @location(7) local_position: vec3f,
    @if(RELATIVE || !MESH_NORMALS) @location(8) from_eye: vec3f,
    @if(TWO_FRAMES) clip_now: vec4f,
    @if(TWO_FRAMES) clip_before: vec4f,
}

// A matrix of the object's, with the joints.
fn posed(placed: Placement, index: u32, matrix: mat3x4f) -> mat3x4f {
    @if(SKINNED && MESH_JOINTS) {
        let first = object::deform_offsets(index).x;
        var skin = deform::blend_joints(first, placed.joints, placed.weights);
        @if(MESH_MORE_JOINTS) { skin += deform::blend_joints(first, placed.more_joints, placed.more_weights); }
        return mat4x4f(skin[0], skin[1], skin[2], vec4f(0.0, 0.0, 0.0, 1.0)) * matrix;
    }
    @else return matrix;
}

// The product of the two is a vertex in the world. The matrix also turns its normals.
struct Posed {
    point: vec4f,
    matrix: mat3x4f,
}

fn pose(placed: Placement, index: u32, matrix: mat3x4f) -> Posed {
    @if(CACHED_SKIN) {
        let row = deform::cached_row(index, placed.vertex);
        if row != 0u {
            let skin = deform::cached_skin(row);
            return Posed(vec4f(0.0, 0.0, 0.0, 1.0), mat4x4f(skin[0], skin[1], skin[2], vec4f(0.0, 0.0, 0.0, 1.0)) * matrix);
        }
    }
    return Posed(vec4f(morphed(placed, index, 0u, placed.position), 1.0), posed(placed, index, matrix));
}

// Far from the origin, the flag RELATIVE has vertices placed relative to the eye. Nearer, that would only cost time.
fn object_matrix(index: u32) -> mat3x4f {
    @if(RELATIVE) return object::relative_from_mesh(index);
    @else return object::world_from_mesh(index);
}

// For a point that `object_matrix` has placed.
fn clip_position(point: vec3f) -> vec4f {
    @if(RELATIVE) return view.clip_from_relative * vec4f(point, 1.0);
    @else return view.clip_from_world * vec4f(point, 1.0);
}

fn morphed(placed: Placement, index: u32, kind: u32, rest: vec3f) -> vec3f {
    @if(MORPHED && MESH_MORPHS) return rest + deform::morph(object::deform_offsets(index).y, placed.morphs, kind);
    @else return rest;
}

// The vertex in the world, after the material's `vertex` function and the features' hooks.
fn world_vertex(placed: Placement, more: Attributes) -> Vertex {
    let own = pose(placed, more.object, object_matrix(more.object));
    let point = own.point;
    let matrix = own.matrix;
    var v: Vertex;
    v.object = more.object;
    v.local_position = placed.position;
    @if(RELATIVE) {
        v.from_eye = point * matrix;
        v.position = view.eye + (v.from_eye + view.eye_low);
    }
    @else {
        v.position = point * matrix;
        // Flat shading takes its normal from differences of this, which would magnify the position's rounding.
        @if(!MESH_NORMALS) { v.from_eye = point * pose(placed, more.object, object::relative_from_mesh(more.object)).matrix; }
        @else { v.from_eye = relative(v.position); }
    }
    v.color = object::tint(more.object);
    @if(MESH_COLORS && MORPHED && MESH_MORPHS) {
        let alpha = morphed(placed, more.object, 6u, more.color.aaa).x;
        v.color *= max(vec4f(morphed(placed, more.object, 5u, more.color.rgb), alpha), vec4f(0.0));
    }
    @elif(MESH_COLORS) { v.color *= more.color; }
    @if(MESH_UV0) { v.uv = morphed(placed, more.object, 3u, vec3f(more.uv, 0.0)).xy; }
    @if(MESH_UV1) { v.uv1 = morphed(placed, more.object, 4u, vec3f(more.uv1, 0.0)).xy; }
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
    @if(MOVES_VERTICES) {
        var moved = hooks::vertex(material::vertex(v));
        moved.from_eye = v.from_eye + (moved.position - v.position);
        return moved;
    }
    @else return v;
}

fn vertex_clip(v: Vertex) -> vec4f {
    @if(RELATIVE) return clip_position(reconciled(v.position, v.from_eye));
    @else return clip_position(v.position);
}

fn varyings(v: Vertex) -> Varyings {
    var out: Varyings;
    out.pixel = vertex_clip(v);
    @if(RELATIVE || !MESH_NORMALS) { out.from_eye = v.from_eye; }
    out.position = v.position;
    @if(LOCAL_POSITION) { out.local_position = v.local_position; }
    @if(MESH_NORMALS) { out.normal = v.normal; }
    @if(MESH_TANGENTS) { out.tangent = v.tangent; }
    @if(MESH_UV0) { out.uv = v.uv; }
    @if(MESH_UV1) { out.uv1 = v.uv1; }
    out.color = v.color;
    out.object = v.object;
    return hooks::varyings(out);
}

@vertex
fn vertex_main(placed: Placement, more: Attributes) -> Varyings {
    return varyings(world_vertex(placed, more));
}

// Clip space alone, for a vertex that nothing but its object, joints and morphs moves.
fn placed_clip(placed: Placement, index: u32) -> vec4f {
    let own = pose(placed, index, object_matrix(index));
    return clip_position(own.point * own.matrix);
}

// All but the normal and tangent.
fn interpolated(in: Varyings, front_facing: bool) -> Fragment {
    var f: Fragment;
    f.position = in.position;
    // Across a sliver, large numbers are interpolated with errors far past their rounding.
    @if(RELATIVE && !OWN_VERTEX_STAGE) {
        f.from_eye = in.from_eye;
        f.position = view.eye + (in.from_eye + view.eye_low);
    }
    @elif(RELATIVE) { f.from_eye = reconciled(in.position, in.from_eye); }
    @else { f.from_eye = relative(in.position); }
    @if(LOCAL_POSITION) { f.local_position = in.local_position; }
    f.pixel = in.pixel.xy;
    f.to_eye = relative_to_eye(f.from_eye);
    f.color = in.color;
    f.object = in.object;
    f.front_facing = front_facing;
    @if(MESH_UV0) { f.uv = in.uv; }
    @if(MESH_UV1) { f.uv1 = in.uv1; }
    return hooks::carry(in, f);
}

// A vertex as a Fragment, for what is worked out in the vertex stage.
fn vertex_fragment(in: Varyings) -> Fragment {
    var f = interpolated(in, true);
    f.pixel = nearest_pixel(in.pixel);
    @if(MESH_NORMALS) { f.normal = in.normal; }
    @else { f.normal = f.to_eye; }
    @if(MESH_TANGENTS) { f.tangent = in.tangent; }
    return f;
}

fn fragment(in: Varyings, front_facing: bool) -> Fragment {
    var f = interpolated(in, front_facing);
    let side = select(-1.0, 1.0, front_facing);
    @if(MESH_NORMALS) { f.normal = normalize(in.normal) * side; }
    @elif(MESH_TRIANGLES) {
        // A vertex stage of the shader's own may have filled only the position.
        @if(OWN_VERTEX_STAGE) let point = in.position;
        @else let point = in.from_eye;
        let flat = normalize(cross(normalize(dpdx(point)), normalize(dpdy(point))));
        f.normal = flat * select(-1.0, 1.0, dot(flat, f.to_eye) > 0.0);
    }
    @else { f.normal = f.to_eye; }
    // The whole frame turns over on a back face; w undoes the second reversal in the bitangent's cross product.
    @if(MESH_TANGENTS) { f.tangent = in.tangent * side; }
    return f;
}
