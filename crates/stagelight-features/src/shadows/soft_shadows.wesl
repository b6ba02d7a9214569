// Percentage-closer soft shadows (Fernando, 2005): a search finds how far the casters are, which sets the filter's width.

import stagelight::shadow_filters::{GOLDEN_TURN, bilinear};
import stagelight::view::view;

// The tangent of the sun's radius, and a lamp's radius in metres.
var<uniform> light_sizes: vec4f;

// Where a point lies in a map. Places are in texels.
struct Receiver {
    at: vec2f,
    depth: f32,
    // How its surface's depth changes with each texel.
    slope: vec2f,
    // Two corners that no tap may pass.
    bounds: vec4f,
    // Texels of penumbra for each unit of depth between it and a caster, and the most that there can be.
    spread: f32,
    widest: f32,
}

// Under jitter each pixel and frame turns the taps differently, and the history averages them.
fn first_tap(pixel: vec2f) -> vec2f {
    @if(JITTERED) {
        let turn = 6.2831853 * (52.98 * fract(dot(pixel, vec2f(0.0671, 0.00584))) + view.jitter.x * view.size.x * 0.5);
        return vec2f(cos(turn), sin(turn));
    }
    @else return vec2f(0.8, 0.6);
}

// `taps` is how many search, and how many filter.
fn soft(map: texture_depth_2d, compare: sampler_comparison, depths: texture_2d<f32>, r: Receiver, pixel: vec2f, taps: vec2f) -> f32 {
    var toward = first_tap(pixel);
    var tap = 0.0;
    // The sum of the blockers' heights, and their count.
    var blockers = vec2f(0.0);
    loop {
        let reach = r.widest * tap / (taps.x - 1.0);
        let at = floor(clamp(r.at + toward * reach, r.bounds.xy, r.bounds.zw)) + 0.5;
        let height = textureLoad(depths, vec2i(at), 0).x - r.depth - dot(r.slope, at - r.at);
        // One that is too low to hide any of the light from here says nothing of its penumbra.
        blockers += select(vec2f(0.0), vec2f(height, 1.0), (height > 0.0) & (height * r.spread + 2.0 >= reach));
        toward = GOLDEN_TURN * toward;
        tap += 1.0;
        if tap >= taps.x {
            break;
        }
    }
    let radius = min(blockers.x / max(blockers.y, 1.0) * r.spread, r.widest);
    // Fewer will do for a narrow one, and one tap where all or nothing is in the way.
    let count = select(min(4.0 + 2.0 * floor(radius), taps.y), 1.0, blockers.y == taps.x);
    let disc = select(max(radius, 0.9), 0.0, count == 1.0);
    var sum = 0.0;
    tap = 0.0;
    loop {
        let at = clamp(r.at + toward * (disc * sqrt((tap + 0.5) / count)), r.bounds.xy, r.bounds.zw);
        sum += bilinear(map, compare, at, saturate(r.depth + dot(r.slope, at - r.at)));
        toward = GOLDEN_TURN * toward;
        tap += 1.0;
        if (tap >= count) | ((blockers.y == 0.0) & (sum == tap)) {
            break;
        }
    }
    return sum / tap;
}
