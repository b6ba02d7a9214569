// The second target of units: their distance in front of the viewer, and 0 wherever there is none.

import stagelight::view::view;

@initial(0) var unit_depth: texture_2d<f32>;

// Keeps any distance from a millimetre to a thousand kilometres within a half float.
const METRES = 16.0;

// The bits that a half float holds exactly, and the rest.
fn scaled(metres: f32) -> vec2f {
    let whole = max(metres / METRES, 6.2e-5);
    let coarse = bitcast<f32>(bitcast<u32>(whole) & 0xffffe000u);
    return vec2f(coarse, whole - coarse);
}

fn unit_metres(pixel: vec2i) -> f32 {
    let texel = textureLoad(unit_depth, clamp(pixel, vec2i(0), vec2i(view.size) - 1), 0);
    return (texel.x + texel.y) * METRES;
}
