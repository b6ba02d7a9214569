// The share of a light that reaches a point, from the atlas. `lens.rs` draws the faces that these functions read.

import stagelight::light_grid::{BORDER, MOST_LIFT, NEAR, atlas_block, right_of};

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
fn cube_lookup(bits: u32, from_light: vec3f, normal: vec3f, facing: f32) -> Lookup {
    let block = atlas_block(bits);
    let half = block.z * 0.5 - BORDER;
    let rough = abs(from_light);
    let point = from_light + normal * (max(rough.x, max(rough.y, rough.z)) / half * lift(facing));
    let size = abs(point);
    let along_x = size.x >= max(size.y, size.z);
    let along_y = size.y >= size.z;
    let turned = select(select(point.zxy, point.yzx, along_y), point, along_x);
    let face = vec2f(select(select(2.0, 1.0, along_y), 0.0, along_x), f32(turned.x < 0.0));
    let nearness = 1.0 / max(abs(turned.x), 1e-6);
    let offset = vec2f(select(-turned.y, turned.y, turned.x < 0.0), -turned.z) * (nearness * half);
    return Lookup((block.xy + face + 0.5) * block.z + offset, NEAR * 1.0002 * nearness);
}

// One face, twice as large, along `axis`. `lens` is its zoom and, if its rays are parallel, 1 / its depth.
fn flat_lookup(bits: u32, from_light: vec3f, normal: vec3f, facing: f32, axis: vec3f, lens: vec2f) -> Lookup {
    let block = atlas_block(bits);
    let half = block.z - BORDER;
    let parallel = lens.y > 0.0;
    let point = from_light + normal * (select(dot(from_light, axis), 1.0, parallel) / (lens.x * half) * lift(facing));
    let right = right_of(axis);
    let depth = dot(point, axis);
    let nearness = select(1.0 / max(depth, 1e-6), 1.0, parallel);
    let offset = vec2f(dot(point, right), dot(point, cross(axis, right))) * (nearness * lens.x);
    let inside = clamp(offset, vec2f(-1.0), vec2f(1.0));
    // A directional light shines freely past the edge of its face.
    let parallel_depth = select(max(1.00001 - depth * lens.y, 0.0), 1.0, any(inside != offset));
    let at = (block.xy + 1.0) * block.z + inside * half;
    return Lookup(at, select(NEAR * 1.0002 * nearness, parallel_depth, parallel));
}

fn tap(at: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(light_atlas, light_atlas_sampler, at / vec2f(textureDimensions(light_atlas)), depth);
}

// A quadratic B-spline over three texels each way, from four bilinear taps placed so that their weights add up to it.
fn lit_share(lookup: Lookup) -> f32 {
    let centre = floor(lookup.at) + 0.5;
    let along = lookup.at - centre;
    let high_weight = 0.5 + along;
    let low_weight = 0.5 - along;
    let low = centre - 0.5 * low_weight;
    let high = centre + 0.5 * high_weight;
    @if(LIGHT_SHADOW_FILTER_SOFT) {
        let upper = mix(tap(low, lookup.depth), tap(vec2f(high.x, low.y), lookup.depth), high_weight.x);
        let lower = mix(tap(vec2f(low.x, high.y), lookup.depth), tap(high, lookup.depth), high_weight.x);
        return mix(upper, lower, high_weight.y);
    }
    @else {
        // The four nearest texels hold at least three quarters of the weight. With the spline's ends cut off,
        // one tap that finds them alike therefore settles it, and only a shadow's edge takes the other four.
        var at = lookup.at;
        var weight = 0.0;
        var sum = 0.0;
        var taken = 0u;
        loop {
            let lit = tap(at, lookup.depth);
            let settled = (taken == 0u) & ((lit == 0.0) | (lit == 1.0));
            sum += lit * select(weight, 1.0, settled);
            let is_high = vec2((taken & 1u) != 0u, taken > 1u);
            let weights = select(low_weight, high_weight, is_high);
            at = select(low, high, is_high);
            weight = weights.x * weights.y;
            taken++;
            if settled | (taken == 5u) {
                break;
            }
        }
        return smoothstep(0.22, 0.78, sum);
    }
}
