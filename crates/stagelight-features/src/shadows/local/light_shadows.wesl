// The share of a light that reaches a point, from the atlas. `camera.rs` draws the faces that these functions read.

import stagelight::shadow_filters::{crisp, spline};

// Texels round each face that lie outside its field of view, so that a filter never leaves the face.
const BORDER = 2.0;
// The most texels by which a lookup is lifted off its surface.
const MOST_LIFT = 2.0;
// How many times as wide a directional light's second face is as its first.
const FAR_FACE = 8.0;

// The most texels that a soft shadow spreads each way, in a face that has twice so many along its side.
fn widest_penumbra(half: f32) -> f32 {
    return max(0.03 * half, 3.0);
}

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
@expendable(85) var light_atlas_depths: texture_2d<f32>;

struct Lookup {
    // In texels of the atlas.
    at: vec2f,
    depth: f32,
    // For a soft shadow: the face's middle and half its side, how the surface's depth changes with each texel, and the
    // texels to a radian over the near plane's metres.
    face: vec3f,
    slope: vec2f,
    zoom: f32,
}

// The slope of depth over a plane that lies `gap` metres from the light. `across` is its normal along the face's axes.
fn depth_slope(across: vec2f, gap: f32, metres: f32, zoom: f32) -> vec2f {
    return across / (min(gap, -0.2 * metres) * zoom);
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
    let middle = (block.xy + face + 0.5) * block.z;
    let tilt = select(select(normal.zxy, normal.yzx, along_y), normal, along_x);
    let slope = depth_slope(vec2f(select(-tilt.y, tilt.y, turned.x < 0.0), -tilt.z), dot(normal, point), abs(turned.x), half / near);
    return Lookup(middle + offset, near * 1.0002 * nearness, vec3f(middle, block.z * 0.5), slope, half / near);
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
    let middle = (block.xy + select(vec2f(1.0), vec2f(2.5, 0.5), far)) * block.z;
    let slope = select(depth_slope(normal * across, dot(normal, point), abs(depth), zoom * half / near), vec2f(0.0), parallel);
    let found = select(near * 1.0002 * nearness, parallel_depth, parallel);
    return Lookup(middle + inside * half, found, vec3f(middle, half + BORDER), slope, select(zoom * half / near, 0.0, parallel));
}

fn lit_share(lookup: Lookup, pixel: vec2f) -> f32 {
    @if(HAS_LIGHT_ATLAS_DEPTHS) {
        let spread = stagelight::soft_shadows::light_sizes.y * lookup.zoom;
        let bounds = lookup.face.xyxy + (lookup.face.z - 0.51) * vec4f(-1.0, -1.0, 1.0, 1.0);
        // Wide enough for a caster that is a fifth of the way from the lamp.
        let widest = clamp(4.0 * lookup.depth * spread, 1.5, widest_penumbra(lookup.face.z));
        let receiver = stagelight::soft_shadows::Receiver(lookup.at, lookup.depth, lookup.slope, bounds, spread, widest);
        return stagelight::soft_shadows::soft(light_atlas, light_atlas_sampler, light_atlas_depths, receiver, pixel, vec2f(5.0, 8.0));
    }
    @elif(LIGHT_SHADOW_FILTER_SOFT) return spline(light_atlas, light_atlas_sampler, lookup.at, lookup.depth);
    @else return crisp(light_atlas, light_atlas_sampler, lookup.at, lookup.depth);
}
