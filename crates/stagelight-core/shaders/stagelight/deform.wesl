// Joints and morph targets.

import table::morph_rows;
import texture_table::deform_rows;

// As it was in the last frame, while that is being looked at.
fn deform_row(at: u32) -> vec4f {
    @if(TWO_FRAMES) {
        if stagelight::view::in_last_frame {
            return texture_table::previous_deform_rows::row(at);
        }
    }
    return deform_rows::row(at);
}

fn joint(first: u32, index: u32) -> mat3x4f {
    let row = first + index * 3u;
    return mat3x4f(deform_row(row), deform_row(row + 1u), deform_row(row + 2u));
}

fn blend_joints(first: u32, joints: vec4u, weights: vec4f) -> mat3x4f {
    return joint(first, joints.x) * weights.x + joint(first, joints.y) * weights.y
        + joint(first, joints.z) * weights.z + joint(first, joints.w) * weights.w;
}

// The summed offsets of one kind: 0 for position, 1 for normal, 2 for tangent.
// `entries` is the vertex's first row and its count of entries; an entry's w is the index of its target.
fn morph(first_weight: u32, entries: vec2u, kind: u32) -> vec3f {
    var sum = vec3f(0.0);
    for (var at = 0u; at < entries.y; at++) {
        let entry = morph_rows::row(entries.x + at * 3u + kind);
        let shape = u32(entry.w);
        sum += entry.xyz * deform_row(first_weight + shape / 4u)[shape % 4u];
    }
    return sum;
}
