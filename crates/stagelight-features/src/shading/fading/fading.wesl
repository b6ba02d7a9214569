// The contexts of a faded object. Its depth comes first, so that only its nearest surface is then blended.

import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::{masked_surface, shade};

@if(!ALPHA_BLEND)
@context(FADED_DEPTH) @vertex_stage(stagelight::mesh::vertex_main)
@fragment
fn faded_depth(in: Varyings, @builtin(front_facing) front: bool) {
    @if(ALPHA_MASK) { _ = masked_surface(fragment(in, front)); }
}

@context(FADED) @vertex_stage(stagelight::mesh::vertex_main) @blend(alpha) @depth_write(false)
@fragment
fn faded(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    return shade(f, masked_surface(f)) * vec4f(1.0, 1.0, 1.0, table::object_opacity::row(f.object).x);
}
