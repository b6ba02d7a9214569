// An object's own values, by the index that a Vertex or Fragment carries.

import stagelight::view::view;
import table::object_rows;

const ROWS = 8u;

// A row of what places it, as it was in the last frame while that is being looked at.
fn placement(at: u32) -> vec4u {
    @if(TWO_FRAMES) {
        if stagelight::view::in_last_frame {
            return table::previous_object_rows::bits(at);
        }
    }
    return object_rows::bits(at);
}

// The rows of the 3x4 matrix, as columns: `vec4f(point, 1.0) * matrix` is the point in the world.
fn world_from_mesh(object: u32) -> mat3x4f {
    let first = object * ROWS;
    return mat3x4f(bitcast<vec4f>(placement(first)), bitcast<vec4f>(placement(first + 1u)), bitcast<vec4f>(placement(first + 2u)));
}

// The same, to the point less the eye. Large numbers cancel before small ones are added.
fn relative_from_mesh(object: u32) -> mat3x4f {
    let matrix = world_from_mesh(object);
    var offset = vec3f(matrix[0].w, matrix[1].w, matrix[2].w) - view.eye;
    @if(FAR_FROM_ORIGIN) { offset += bitcast<vec3f>(placement(object * ROWS + 7u).xyz) - view.eye_low; }
    return mat3x4f(vec4f(matrix[0].xyz, offset.x), vec4f(matrix[1].xyz, offset.y), vec4f(matrix[2].xyz, offset.z));
}

// Whether it was not there in the last frame. `motion.rs` marks that in place of its index.
fn is_new(object: u32) -> bool {
    return table::previous_object_rows::bits(object * ROWS + 6u).w != object;
}

fn origin(object: u32) -> vec3f {
    return vec4f(0.0, 0.0, 0.0, 1.0) * world_from_mesh(object);
}

fn tint(object: u32) -> vec4f {
    return object_rows::row(object * ROWS + 3u);
}

// The host's own values: `index` is 0 or 1.
fn custom(object: u32, index: u32) -> vec4f {
    return object_rows::row(object * ROWS + 4u + index);
}

// Its first row of joints, and of morph weights, in the table of deformations.
fn deform_offsets(object: u32) -> vec2u {
    return placement(object * ROWS + 6u).xy;
}
