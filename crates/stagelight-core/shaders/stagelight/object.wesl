// An object's own values, by the index that a Vertex or Fragment carries.

import table::object_rows;

const ROWS = 8u;

// The rows of the 3x4 matrix, as columns: `vec4f(point, 1.0) * matrix` is the point in the world.
fn world_from_mesh(object: u32) -> mat3x4f {
    let first = object * ROWS;
    return mat3x4f(object_rows::row(first), object_rows::row(first + 1u), object_rows::row(first + 2u));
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
    return object_rows::bits(object * ROWS + 6u).xy;
}
