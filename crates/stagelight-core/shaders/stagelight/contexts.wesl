// The contexts that every shader with a `surface` function has. Its own context of the same name takes the place of one.

import stagelight::mesh::{Attributes, Placement, Varyings, fragment, placed_clip, vertex_clip, world_vertex};
import stagelight::shading::{direct_light, finished, indirect_light, masked_surface, shade};

@if(!ALPHA_BLEND && ALPHA_MASK && MSAA_TARGET)
@context(FORWARD) @flags(ALPHA_TO_COVERAGE) @alpha_to_coverage
@fragment
fn smoothly_masked(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    return shade(f, masked_surface(f));
}

@if(!ALPHA_BLEND && !(ALPHA_MASK && MSAA_TARGET))
@context(FORWARD)
@fragment
fn opaque(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    return shade(f, masked_surface(f));
}

// A transmissive surface brings what is behind it along, so its nearest part can hide the rest.
@if(FULL_COVERAGE)
@context(TRANSPARENT, TRANSLUCENT) @blend(alpha)
@fragment
fn transmissive(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    return shade(f, masked_surface(f));
}

@if(ALPHA_BLEND && !FULL_COVERAGE)
@context(TRANSPARENT, TRANSLUCENT) @blend(alpha) @depth_write(false)
@fragment
fn blended(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    return shade(f, masked_surface(f));
}

// Drawn just before a blended mesh, so that what is opaque in it hides the rest, in whatever order its triangles come.
@if(ALPHA_BLEND && !FULL_COVERAGE)
@context(TRANSLUCENT_DEPTH)
@fragment
fn opaque_parts(in: Varyings, @builtin(front_facing) front: bool) {
    if masked_surface(fragment(in, front)).alpha < 0.996 {
        discard;
    }
}

// AMBIENT and LIGHTING add up to FORWARD.
@if(!ALPHA_BLEND)
@context(AMBIENT)
@fragment
fn ambient(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    let s = masked_surface(f);
    return vec4f(finished(f, s, indirect_light(f, s)), 1.0);
}

@if(!ALPHA_BLEND && !UNLIT)
@context(LIGHTING) @blend(add) @depth_write(false)
@fragment
fn lighting(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    let s = masked_surface(f);
    let before = indirect_light(f, s);
    return vec4f(finished(f, s, before + direct_light(f, s)) - finished(f, s, before), 0.0);
}

// With nothing of the material in it, one pipeline serves every opaque material, and their draws merge.
@if(!ALPHA_BLEND && !ALPHA_MASK && !MOVES_VERTICES)
@context(DEPTH, SHADOWMAP)
@vertex
fn depth(placed: Placement, @location(15) object: u32) -> @builtin(position) @invariant vec4f {
    return placed_clip(placed, object);
}

@if(!ALPHA_BLEND && !ALPHA_MASK && MOVES_VERTICES)
@context(DEPTH, SHADOWMAP)
@vertex
fn moved_depth(placed: Placement, more: Attributes) -> @builtin(position) @invariant vec4f {
    return vertex_clip(world_vertex(placed, more));
}

// Only where FORWARD will cover every sample: one with depth and no colour would be a hole.
@if(ALPHA_MASK && MSAA_TARGET)
@context(DEPTH, SHADOWMAP) @flags(ALPHA_TO_COVERAGE)
@fragment
fn covered_depth(in: Varyings, @builtin(front_facing) front: bool) {
    if masked_surface(fragment(in, front)).alpha < 1.0 {
        discard;
    }
}

@if(ALPHA_MASK && !MSAA_TARGET)
@context(DEPTH, SHADOWMAP)
@fragment
fn masked_depth(in: Varyings, @builtin(front_facing) front: bool) {
    _ = masked_surface(fragment(in, front));
}

// A blended surface casts a shadow where it covers at least half.
@if(ALPHA_BLEND)
@context(SHADOWMAP)
@fragment
fn blended_shadow(in: Varyings, @builtin(front_facing) front: bool) {
    if masked_surface(fragment(in, front)).alpha < 0.5 {
        discard;
    }
}
