// A surface's outline, in the one channel that `view.extra[0]` picks. The greater value wins, so the other three keep
// theirs with no write mask, and one pipeline serves all four.

import stagelight::mesh::{Attributes, Placement, Varyings, placed_clip, vertex_clip, world_vertex};
import stagelight::opacity::opacity;
import stagelight::view::view;

struct Outline {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) channel: vec4f,
}

@if(MOVES_VERTICES)
@vertex
fn place(placed: Placement, more: Attributes) -> Outline {
    return Outline(vertex_clip(world_vertex(placed, more)), view.extra[0]);
}

@if(!MOVES_VERTICES)
@vertex
fn place(placed: Placement, @location(15) object: u32) -> Outline {
    return Outline(placed_clip(placed, object), view.extra[0]);
}

@if(!ALPHA_MASK && !ALPHA_BLEND)
@context(SILHOUETTE) @blend(max)
@fragment
fn solid(in: Outline) -> @location(0) vec4f {
    return in.channel;
}

@if(ALPHA_MASK || ALPHA_BLEND)
@context(SILHOUETTE) @blend(max) @vertex_stage(stagelight::mesh::vertex_main)
@fragment
fn covered(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return view.extra[0] * opacity(in, front);
}
