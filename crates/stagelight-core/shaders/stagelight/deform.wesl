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

// `skin_cache.rs` has its layout.
var<storage> skinned_vertices: array<vec4u>;

// The row after a vertex's first in the cache of skinned vertices, or 0 if its object is not there.
fn cached_row(object: u32, vertex: u32) -> u32 {
    @if(TWO_FRAMES) {
        if stagelight::view::in_last_frame {
            return 0u;
        }
    }
    let word = select(0u, skinned_vertices[1u + object / 4u][object % 4u], object < skinned_vertices[0].x);
    return select(0u, word + 2u * vertex, word != 0u);
}

// As `blend_joints`, for the vertex's normals at any scale, and with its skinned position as the translation.
fn cached_skin(row: u32) -> mat3x4f {
    let first = skinned_vertices[row - 1u];
    let second = skinned_vertices[row];
    let position = bitcast<vec3f>(first.xyz);
    let shared_word = unpack2x16snorm(second.x);
    return mat3x4f(
        vec4f(unpack2x16snorm(first.w), shared_word.x, position.x),
        vec4f(shared_word.y, unpack2x16snorm(second.y), position.y),
        vec4f(unpack2x16snorm(second.z), unpack2x16snorm(second.w).x, position.z),
    );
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
