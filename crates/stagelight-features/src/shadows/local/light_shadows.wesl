// The share of a light that reaches a point, from the atlas. `camera.rs` draws the faces that these functions read.

import stagelight::shadow_filters::{crisp, spline};

// Texels round each face that lie outside its field of view, so that a filter never leaves the face.
const BORDER = 2.0;
// The most texels by which a lookup is lifted off its surface.
const MOST_LIFT = 2.0;
// How many times as wide a directional light's second face is as its first.
const FAR_FACE = 8.0;

// A block is three faces wide and two tall. xy is its corner, in faces, and z their size in texels: 0 for no shadow.
fn atlas_block(bits: u32) -> vec3f {
    return vec3f(vec3i(vec3u(bits & 511u, (bits >> 9u) & 255u, bits >> 17u)));
}

// The right of a single face that looks along `axis`.
fn right_of(axis: vec3f) -> vec3f {
    return normalize(select(vec3f(-axis.z, 0.0, axis.x), vec3f(0.0, axis.z, -axis.y), abs(axis.y) > 0.9));
}

var light_atlas: texture_depth_2d;
@wrap(clamp) @filtering(bilinear) var light_atlas_sampler: sampler_comparison;

struct Lookup {
    // In texels of the atlas.
    at: vec2f,
    depth: f32,
}

// Texels by which to leave a surface so that the filter's taps clear it, from the cosine at which the light meets it.
fn lift(facing: f32) -> f32 {
    return mix(1.0, MOST_LIFT, sqrt(saturate(1.0 - facing * facing)));
}

// A face's column is its axis, and its row is 1 if it looks along the negative one.
fn cube_lookup(bits: u32, from_light: vec3f, normal: vec3f, facing: f32, near: f32) -> Lookup {
    let block = atlas_block(bits);
    let half = block.z * 0.5 - BORDER;
    let rough = abs(from_light);
    let point = from_light + normal * (max(rough.x, max(rough.y, rough.z)) / half * lift(facing));
    let size = abs(point);
    let along_x = size.x >= max(size.y, size.z);
    let along_y = size.y >= size.z;
    let turned = select(select(point.zxy, point.yzx, along_y), point, along_x);
    let face = vec2f(select(select(2.0, 1.0, along_y), 0.0, along_x), f32(turned.x < 0.0));
    let nearness = 1.0 / max(abs(turned.x), 1e-15);
    let offset = vec2f(select(-turned.y, turned.y, turned.x < 0.0), -turned.z) * (nearness * half);
    return Lookup((block.xy + face + 0.5) * block.z + offset, near * 1.0002 * nearness);
}

// One face, twice as large, along `axis`. `lens` is its zoom and, if its rays are parallel, 1 / its depth. What lies
// outside a parallel one is looked up in the far face beside it.
fn flat_lookup(bits: u32, from_light: vec3f, normal: vec3f, facing: f32, near: f32, axis: vec3f, lens: vec2f) -> Lookup {
    let block = atlas_block(bits);
    let parallel = lens.y > 0.0;
    let right = right_of(axis);
    let across = mat2x3f(right, cross(axis, right));
    let far = parallel & any(abs(from_light * across) * lens.x > vec2f(0.97));
    let half = select(block.z, block.z * 0.5, far) - BORDER;
    let zoom = select(lens.x, lens.x / FAR_FACE, far);
    let point = from_light + normal * (select(dot(from_light, axis), 1.0, parallel) / (zoom * half) * lift(facing));
    let depth = dot(point, axis);
    let nearness = select(1.0 / max(depth, 1e-15), 1.0, parallel);
    let offset = point * across * (nearness * zoom);
    let inside = clamp(offset, vec2f(-1.0), vec2f(1.0));
    // A directional light shines freely past the edge of its far face.
    let parallel_depth = select(max(1.00001 - depth * lens.y, 0.0), 1.0, any(inside != offset));
    let at = (block.xy + select(vec2f(1.0), vec2f(2.5, 0.5), far)) * block.z + inside * half;
    return Lookup(at, select(near * 1.0002 * nearness, parallel_depth, parallel));
}

fn lit_share(lookup: Lookup) -> f32 {
    @if(LIGHT_SHADOW_FILTER_SOFT) return spline(light_atlas, light_atlas_sampler, lookup.at, lookup.depth);
    @else return crisp(light_atlas, light_atlas_sampler, lookup.at, lookup.depth);
}
