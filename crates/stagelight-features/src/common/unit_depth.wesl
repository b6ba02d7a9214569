// The second target of units: their distance in front of the viewer, and 0 wherever there is none.

import stagelight::view::view;

@initial(0) var unit_depth: texture_2d<f32>;

// Keeps any distance from a millimetre to a thousand kilometres within a half float.
const METRES = 16.0;

// Two bytes count steps of its logarithm, from 2 cm to 20 km.
const LEAST_METRES = 0.02;
const STEPS_PER_DOUBLING = 3276.0;

@if(NO_FLOAT_TARGETS)
fn scaled(metres: f32) -> vec2f {
    let steps = clamp(round(log2(max(metres / LEAST_METRES, 1.0)) * STEPS_PER_DOUBLING), 1.0, 65535.0);
    let high = floor(steps / 256.0);
    return vec2f(high, steps - high * 256.0) / 255.0;
}

// The bits that a half float holds exactly, and the rest.
@if(!NO_FLOAT_TARGETS)
fn scaled(metres: f32) -> vec2f {
    let whole = max(metres / METRES, 6.2e-5);
    let coarse = bitcast<f32>(bitcast<u32>(whole) & 0xffffe000u);
    return vec2f(coarse, whole - coarse);
}

fn unit_metres(pixel: vec2i) -> f32 {
    let texel = textureLoad(unit_depth, clamp(pixel, vec2i(0), vec2i(view.size) - 1), 0);
    @if(NO_FLOAT_TARGETS) {
        let steps = dot(texel.xy, vec2f(256.0, 1.0) * 255.0);
        return select(LEAST_METRES * exp2(steps / STEPS_PER_DOUBLING), 0.0, steps == 0.0);
    }
    @else return (texel.x + texel.y) * METRES;
}
