// A unit's shape in ink, set back so that the unit hides all but the part that sticks out.

import stagelight::cutout::cut_out;
import stagelight::ink::{buffer_depth, ink_look, least_step};
import stagelight::mesh::{Attributes, Placement, Varyings, varyings, world_vertex};
import stagelight::view::{view, view_depth};

@vertex
fn set_back(placed: Placement, more: Attributes) -> Varyings {
    var out = varyings(world_vertex(placed, more));
    let metres = view_depth(out.position);
    if metres > view.near {
        out.pixel.z = buffer_depth(metres + least_step(metres)) * out.pixel.w;
    }
    return out;
}

@if(!ALPHA_BLEND)
@context(INK) @blend(alpha) @depth_test(nearer) @stencil(not_equal, 128, replace, keep, 128)
@fragment
fn shape(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    cut_out(in, front);
    return ink_look.color;
}
