// From the game's grid to the map that surfaces read.

import stagelight::blur::tent;
import stagelight::quad::Quad;
import stagelight::view::view;

var fog_of_war_grid: texture_2d<f32>;
// The share of the way to go in this frame.
var<uniform> fog_of_war_fade: vec4f;
@wrap(clamp) @filtering(bilinear) var contours: texture_2d<f32>;
var contours_sampler: sampler;

// The weights of a cubic B-spline.
fn spline(t: f32) -> vec4f {
    let u = 1.0 - t;
    return vec4f(u * u * u, 4.0 + t * t * (3.0 * t - 6.0), 4.0 + u * u * (3.0 * u - 6.0), t * t * t) / 6.0;
}

// The spline's contours have no steps. Steepening it between the least and most of its cells makes them an edge again,
// and leaves a region of one value, such as ground once explored, as it is.
@context(UPSCALE)
@fragment
fn upscale(quad: Quad) -> @location(0) vec4f {
    let size = vec2i(textureDimensions(fog_of_war_grid));
    let at = quad.uv * vec2f(size) - 0.5;
    var across = spline(fract(at.x));
    var down = spline(fract(at.y));
    var sum = 0.0;
    var least = 1.0;
    var most = 0.0;
    for (var tap = 0; tap < 16; tap++) {
        let offset = vec2i(tap & 3, tap >> 2u);
        let cell = textureLoad(fog_of_war_grid, clamp(vec2i(floor(at)) + offset - 1, vec2i(0), size - 1), 0).r;
        sum += cell * across[offset.x] * down[offset.y];
        least = min(least, cell);
        most = max(most, cell);
    }
    return vec4f(mix(least, most, smoothstep(0.1, 0.9, (sum - least) / max(most - least, 1e-4))));
}

@context(FADE) @blend(alpha)
@fragment
fn fade(quad: Quad) -> @location(0) vec4f {
    // Each tap lies between four texels, so together they weigh a square of nine by nine.
    return vec4f(tent(contours, contours_sampler, quad.uv, 2.5 * view.texel).rrr, fog_of_war_fade.x);
}
