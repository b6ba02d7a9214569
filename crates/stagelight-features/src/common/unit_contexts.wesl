// The contexts in which every surface shader can be drawn as a unit.

import stagelight::cutout::cut_out;
import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::{masked_surface, shade};
import stagelight::unit_depth::scaled;
import stagelight::view::{linear_depth, view};

var drawn_depth: texture_2d<f32>;

struct ColorAndDepth {
    @location(0) color: vec4f,
    @location(1) depth: vec2f,
}

@if(!ALPHA_BLEND)
@context(UNIT)
@fragment
fn unit(in: Varyings, @builtin(front_facing) front: bool) -> ColorAndDepth {
    let f = fragment(in, front);
    return ColorAndDepth(shade(f, masked_surface(f)), scaled(-(view.view_from_world * vec4f(fragment(in, front).from_eye, 0.0)).z));
}

// Keeps the fragments that the scene's depth buffer shows. That may hold another sample of the pixel, hence the slope.
@if(!ALPHA_BLEND)
@context(UNIT_DEPTH)
@fragment
fn depth_alone(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec2f {
    let metres = -(view.view_from_world * vec4f(fragment(in, front).from_eye, 0.0)).z;
    let tolerance = fwidth(metres) * 0.5 + metres * 2e-4;
    cut_out(in, front);
    if abs(linear_depth(textureLoad(drawn_depth, vec2i(in.pixel.xy), 0).x) - metres) > tolerance {
        discard;
    }
    return scaled(metres);
}
