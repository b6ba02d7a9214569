// A Sobel filter over the units' depth. The line lies on the far side of each step, so that it eats nothing of a small
// unit, and takes the near side's depth, so that what is in front of the unit hides it and what is behind does not.

import stagelight::ink::{buffer_depth, ink_look, least_step};
import stagelight::quad::Quad;
import stagelight::unit_depth::unit_metres;

const NOTHING = 1e30;

struct Inked {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn distances(a: vec2i, b: vec2i, c: vec2i, d: vec2i) -> vec4f {
    let metres = vec4f(unit_metres(a), unit_metres(b), unit_metres(c), unit_metres(d));
    return select(metres, vec4f(NOTHING), metres == vec4f(0.0));
}

@blend(alpha) @depth_test(nearer) @depth_write(true)
@fragment
fn sobel(quad: Quad) -> Inked {
    let at = vec2i(quad.pixel.xy);
    let x = vec2i(i32(ink_look.pixels), 0);
    let y = x.yx;
    let sides = distances(at - x, at + x, at - y, at + y);
    let corners = distances(at - x - y, at + x - y, at - x + y, at + x + y);
    let nearer = min(sides, corners);
    let nearest = min(min(nearer.x, nearer.y), min(nearer.z, nearer.w));
    let own = unit_metres(at);
    let middle = select(own, NOTHING, own == 0.0);

    // How far each neighbour stands in front, from 0 for a slope to 1 for a step.
    let least = least_step(min(nearest, 1e9));
    let side = saturate(min(middle - sides, vec4f(least * 2.0)) / least * 2.0 - 1.5);
    let corner = saturate(min(middle - corners, vec4f(least * 2.0)) / least * 2.0 - 1.5);
    let gradient = 2.0 * (side.yw - side.xz) + vec2f(dot(corner, vec4f(-1.0, 1.0, -1.0, 1.0)), dot(corner, vec4f(-1.0, -1.0, 1.0, 1.0)));
    // In a narrow gap the steps on either hand cancel, and their sum stands in.
    let edge = saturate(max(length(gradient), dot(side * 2.0 + corner, vec4f(0.5))) / 3.0);
    if edge < 0.05 {
        discard;
    }
    return Inked(vec4f(ink_look.color.rgb, ink_look.color.a * edge), buffer_depth(nearest + least * 0.25));
}
