// Puts what `reflection_rays.wesl` found over the rest of what a surface reflects.

import stagelight::types::{Ambient, Fragment, Surface};
import stagelight::view::view;

// x is a metre at life size.
var<uniform> reflection_unit: vec4f;
// The first layer is premultiplied by how sure it is. The second has the guide of the surface that it is for.
@expendable(95) @wrap(clamp) @filtering(bilinear) var screen_reflections: texture_2d_array<f32>;
var screen_reflections_sampler: sampler;

// `normal` is in view space.
fn guide(normal: vec3f, roughness: f32, depth: f32) -> vec4f {
    return vec4f(normal.xy, roughness, min(depth / reflection_unit.x, 60000.0));
}

// From 1 for two guides of one surface to 0.
fn likeness(a: vec4f, b: vec4f, depth_tolerance: f32) -> f32 {
    let apart = abs(a - b) * vec4f(2.5, 2.5, 4.0, 1.0 / (depth_tolerance * abs(a.w) + 1e-6));
    return saturate(2.0 - 2.0 * max(max(apart.x, apart.y), max(apart.z, apart.w)));
}

fn reflect_screen(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    let uv = f.pixel * view.texel;
    let own = guide((view.view_from_world * vec4f(s.normal, 0.0)).xyz, s.roughness, -dot(f.from_eye, view.world_from_view[2].xyz));
    let share = likeness(own, textureSampleLevel(screen_reflections, screen_reflections_sampler, uv, 1, 0.0), 0.08);
    let seen = textureSampleLevel(screen_reflections, screen_reflections_sampler, uv, 0, 0.0) * share;
    var out = ambient;
    out.specular = ambient.specular * (1.0 - seen.a) + seen.rgb;
    return out;
}
