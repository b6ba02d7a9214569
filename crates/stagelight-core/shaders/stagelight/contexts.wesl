// The contexts that every shader with a `surface` function has. Its own context of the same name takes the place of one.

import stagelight::mesh::{Attributes, Placement, Varyings, fragment, placed_position, world_vertex};
import stagelight::shading::{direct_light, finished, indirect_light, masked_surface, shade};
import stagelight::view::view;

@if(!ALPHA_BLEND)
@context(FORWARD)
@fragment
fn opaque(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    return shade(f, masked_surface(f));
}

@if(ALPHA_BLEND)
@context(TRANSPARENT, TRANSLUCENT) @blend(alpha) @depth_write(false)
@fragment
fn blended(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    return shade(f, masked_surface(f));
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
    return clip_position(placed_position(placed, object));
}

@if(!ALPHA_BLEND && !ALPHA_MASK && MOVES_VERTICES)
@context(DEPTH, SHADOWMAP)
@vertex
fn moved_depth(placed: Placement, more: Attributes) -> @builtin(position) @invariant vec4f {
    return clip_position(world_vertex(placed, more).position);
}

@if(ALPHA_MASK)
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

fn clip_position(position: vec3f) -> vec4f {
    return view.clip_from_world * vec4f(position, 1.0);
}
