// The contexts in which a blended surface draws what lies behind the last layer. Colours are premultiplied.

import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::{masked_surface, shade};

var opaque_depth: texture_2d<f32>;
var peeled_depth: texture_2d<f32>;

struct Layer {
    @location(0) color: vec4f,
    // Its object's turn, in two bytes.
    @location(1) turn: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn peeled(in: Varyings, front: bool) -> Layer {
    let f = fragment(in, front);
    let s = masked_surface(f);
    let turn = texture_table::peeled_turns::bits(f.object >> 2u)[f.object & 3u];
    // Of two that lie at the very same depth, neither may be lost.
    let depth = min(bitcast<f32>(bitcast<u32>(in.pixel.z) + (turn & 7u)), 1.0);
    var is_hidden = (in.pixel.z < textureLoad(opaque_depth, vec2i(f.pixel), 0).x) | (s.alpha < 0.002);
    @if(BEHIND_A_LAYER) { is_hidden = is_hidden | (depth >= textureLoad(peeled_depth, vec2i(f.pixel), 0).x); }
    if is_hidden {
        discard;
    }
    let color = shade(f, s);
    let alpha = saturate(color.a);
    return Layer(vec4f(color.rgb * alpha, alpha), vec4f(vec2f(vec2u(turn & 255u, turn >> 8u)) / 255.0, 0.0, 0.0), depth);
}

@if(ALPHA_BLEND && !FULL_COVERAGE)
@context(PEEL)
@fragment
fn peel(in: Varyings, @builtin(front_facing) front: bool) -> Layer {
    return peeled(in, front);
}

@if(ALPHA_BLEND && !FULL_COVERAGE)
@context(PEEL_REST) @blend(premultiplied) @depth_write(false)
@fragment
fn peel_rest(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return peeled(in, front).color;
}
