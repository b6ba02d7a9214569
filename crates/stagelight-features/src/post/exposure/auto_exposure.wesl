// Measures the picture, and scales it so that its typical brightness is a middle grey.

import stagelight::color::{display_color, finite, luminance};
import stagelight::quad::Quad;
import stagelight::tone_curves::grading;
import stagelight::view::view;

struct Adaptation {
    // The luminance that the picture's mean is brought to.
    @initial(0.18) middle_grey: f32,
    // The seconds in which 63% of a change is made up.
    @initial(0.6) seconds: f32,
    // The least and greatest exposure, in stops.
    @initial(-20, 12) limits: vec2f,
}

var<uniform> adaptation: Adaptation;
var source: texture_2d<f32>;
// One texel: the exposure's whole stops in x, their fraction in w, and 1 in z once it is set. A half float alone would stall.
@initial(0) var adapted: texture_2d<f32>;

const SAMPLES_ACROSS = 8;
// A number of stops is stored times x plus y. Without floats it must lie from 0 to 1, and no light is above 1.
@if(NO_FLOAT_TARGETS) const STORED_STOPS = vec2f(1.0 / 32.0, 0.5);
@else const STORED_STOPS = vec2f(1.0, 0.0);

fn to_stored(stops: f32) -> f32 {
    return stops * STORED_STOPS.x + STORED_STOPS.y;
}

fn from_stored(value: f32) -> f32 {
    return (value - STORED_STOPS.y) / STORED_STOPS.x;
}

fn adapted_stops() -> f32 {
    let texel = textureLoad(adapted, vec2i(0), 0);
    return (round(from_stored(texel.x)) + texel.w) * texel.z;
}

// The `background` setting is a colour to show, and no light to measure or expose.
fn is_background(texel: vec4f) -> bool {
    @if(PLAIN_BACKGROUND) {
        let plain = display_color(grading.background) * texel.a;
        @if(NO_FLOAT_TARGETS) return all(abs(texel.rgb - plain) <= sqrt(plain) * 0.005 + 2e-4);
        @else return all(abs(texel.rgb - plain) <= plain * 0.002 + 1e-7);
    }
    @else return false;
}

// Each texel is a cell of the picture: the stops of its mean luminance, and its weight.
@context(METER)
@fragment
fn meter(quad: Quad) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(source));
    var sum = vec2f(0.0);
    for (var at = 0; at < SAMPLES_ACROSS * SAMPLES_ACROSS; at++) {
        let within = (vec2f(vec2i(at % SAMPLES_ACROSS, at / SAMPLES_ACROSS)) + 0.5) / f32(SAMPLES_ACROSS) - 0.5;
        let texel = textureLoad(source, vec2i((quad.uv + within * view.texel) * size), 0);
        let light = luminance(finite(texel.rgb));
        // No exposure would show a black texel, so it has no say.
        sum += select(vec2f(light, 1.0), vec2f(0.0), light == 0.0 || is_background(texel));
    }
    let central = 1.0 - 1.2 * distance(quad.uv, vec2f(0.5));
    let weight = central * sum.y / f32(SAMPLES_ACROSS * SAMPLES_ACROSS);
    return vec4f(to_stored(log2(max(sum.x / max(sum.y, 1.0), 1e-9))), weight, 0.0, 0.0);
}

@context(ADAPT)
@fragment
fn adapt(quad: Quad) -> @location(0) vec4f {
    let cells = vec2i(textureDimensions(source));
    var sum = vec2f(0.0);
    for (var at = 0; at < cells.x * cells.y; at++) {
        let cell = textureLoad(source, vec2i(at % cells.x, at / cells.x), 0);
        sum += vec2f(from_stored(cell.x), 1.0) * cell.y;
    }
    let last = textureLoad(adapted, vec2i(0), 0);
    if sum.y == 0.0 {
        return last;
    }
    let wanted = clamp(log2(adaptation.middle_grey) - sum.x / sum.y, adaptation.limits.x, adaptation.limits.y);
    let remaining = last.z * (1.0 - view.settling) * exp(-view.delta_time / max(adaptation.seconds, 1e-6));
    let stops = mix(wanted, adapted_stops(), remaining);
    return vec4f(to_stored(floor(stops)), 0.0, 1.0, fract(stops));
}

// Blending into bytes cannot multiply by more than 1.
@if(NO_FLOAT_TARGETS)
@context(EXPOSE) @write_mask(rgb)
@fragment
fn expose_copy(quad: Quad) -> @location(0) vec4f {
    let texel = textureLoad(source, vec2i(quad.pixel.xy), 0);
    return texel * select(exp2(adapted_stops()), 1.0, is_background(texel));
}

// By blending, so that each sample of a multisampled target keeps its own value.
@if(!NO_FLOAT_TARGETS)
@context(EXPOSE) @blend(multiply) @write_mask(rgb)
@fragment
fn expose(quad: Quad) -> @location(0) vec4f {
    var factor = exp2(adapted_stops());
    @if(PLAIN_BACKGROUND) { factor = select(factor, 1.0, is_background(textureLoad(source, vec2i(quad.pixel.xy), 0))); }
    return vec4f(vec3f(factor), 1.0);
}
