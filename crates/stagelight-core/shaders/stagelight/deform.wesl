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

// A row of offsets, as morphs.rs packs it.
fn morph_offset(entry: vec4u) -> vec3f {
    return vec3f(bitcast<vec3i>(entry.xyz) >> vec3u(12u)) * bitcast<f32>(entry.w & 0x7f800000u);
}

fn morph_weight(first_weight: u32, entry: vec4u) -> f32 {
    return deform_row(first_weight + ((entry.w & 0xffffu) >> 2u))[entry.w & 3u];
}

// The summed offsets of one kind: 0 for position, 1 normal, 2 tangent, 3 and 4 the coordinates, 5 colour and 6 alpha.
// `entries` is the vertex's first row, and its counts of positions and, above bit 16, of the other kinds.
fn morph(first_weight: u32, entries: vec2u, kind: u32) -> vec3f {
    var sum = vec3f(0.0);
    let others = entries.x + (entries.y & 0xffffu);
    if kind <= 1u {
        for (var at = entries.x; at < others; at++) {
            let entry = morph_rows::bits(at);
            let normal = vec3f(bitcast<vec3i>(entry.xyz << vec3u(20u)) >> vec3u(20u)) * 0.001;
            sum += select(morph_offset(entry), normal, kind == 1u) * morph_weight(first_weight, entry);
        }
    }
    if kind >= 1u {
        for (var at = others; at < others + (entries.y >> 16u); at++) {
            let entry = morph_rows::bits(at);
            if ((entry.w >> 16u) & 7u) == kind {
                sum += morph_offset(entry) * morph_weight(first_weight, entry);
            }
        }
    }
    return sum;
}
