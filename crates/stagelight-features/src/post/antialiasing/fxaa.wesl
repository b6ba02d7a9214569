// Smooths the edges of `source`, a tone-mapped picture as large as the target. It follows the idea of Lottes's FXAA:
// find an edge by its contrast, walk to its two ends, and blend across it by where this pixel lies along the step.

import stagelight::quad::Quad;
import stagelight::view::view;

@wrap(clamp) @filtering(bilinear) var source: texture_2d<f32>;
var source_sampler: sampler;

// Contrast below these, absolute or relative to the brightest neighbour, is no edge.
const LEAST_CONTRAST = 0.035;
const RELATIVE_CONTRAST = 0.125;
// How strongly details smaller than a pixel are blurred.
const SUBPIXEL = 0.6;

// Roughly perceptual, and darker where it is transparent, so that a cut-out's edge is found too.
fn brightness(color: vec4f) -> f32 {
    let light = dot(color.rgb, vec3f(0.299, 0.587, 0.114));
    @if(GAMMA_SPACE) return light * color.a;
    @else return sqrt(light) * color.a;
}

fn texel(at: vec2i) -> vec4f {
    return textureLoad(source, clamp(at, vec2i(0), vec2i(view.size) - 1), 0);
}

// Pixels from `start` to where the edge of this mean brightness ends, and the change in brightness there.
fn walk(start: vec2f, along: vec2f, mean: f32, threshold: f32) -> vec2f {
    var reach = 0.0;
    var change = 0.0;
    var stride = 0.0;
    loop {
        reach += max(stride * 0.75, 1.0);
        change = brightness(textureSampleLevel(source, source_sampler, (start + along * reach) * view.texel, 0.0)) - mean;
        stride += 1.0;
        if (stride == 8.0) | (abs(change) >= threshold) {
            break;
        }
    }
    return vec2f(reach, change);
}

@fragment
fn fxaa(quad: Quad) -> @location(0) vec4f {
    let at = vec2i(quad.pixel.xy);
    // Loaded here at its own pixel, so that a source of another size is resized first.
    let color = textureLoad(source, vec2i(quad.pixel.xy), 0);
    let middle = brightness(color);
    // Left, right, up, down.
    let sides = vec4f(brightness(texel(at - vec2i(1, 0))), brightness(texel(at + vec2i(1, 0))), brightness(texel(at - vec2i(0, 1))), brightness(texel(at + vec2i(0, 1))));
    let brightest = max(middle, max(max(sides.x, sides.y), max(sides.z, sides.w)));
    let contrast = brightest - min(middle, min(min(sides.x, sides.y), min(sides.z, sides.w)));
    var result = color;
    let is_edge = contrast >= max(LEAST_CONTRAST, brightest * RELATIVE_CONTRAST);
    if is_edge {
        @if(FXAA_SHORT) { result = edge_blur(at, color, middle, sides, vec2f(brightest - contrast, brightest)); }
        @else { result = edge_search(quad.pixel.xy, color, middle, sides, contrast); }
    }
    return result;
}

// Under FXAA_SHORT, a plain edge blur takes the place of FXAA. There is no walk: a pixel is blended along its
// edge, which spreads each step over five pixels. Where the edge is straight, that changes nothing.
// `range` is the least and the greatest brightness of the pixel and its sides.
fn edge_blur(at: vec2i, color: vec4f, middle: f32, sides: vec4f, range: vec2f) -> vec4f {
    let horizontal = abs(sides.z + sides.w - 2.0 * middle) >= abs(sides.x + sides.y - 2.0 * middle);
    let row = premultiplied(texel(at - vec2i(1, 0))) + premultiplied(texel(at + vec2i(1, 0)));
    let column = premultiplied(texel(at - vec2i(0, 1))) + premultiplied(texel(at + vec2i(0, 1)));
    let along = select(vec2i(0, 2), vec2i(2, 0), horizontal);
    let back = texel(at - along);
    let ahead = texel(at + along);
    // A farther pixel counts only if it is of this edge: no brighter or darker than its two sides, and not one of a
    // pair that would wipe out a thin detail.
    let ends = vec2f(brightness(back), brightness(ahead));
    let belongs = abs(ends - (range.x + range.y) * 0.5) < vec2f((range.y - range.x) * 0.6);
    let bends = abs(ends - middle);
    let weights = vec2f(belongs) * (0.12 * (1.0 - min(bends.x, bends.y) / max(max(bends.x, bends.y), 1e-4)));
    let sum = premultiplied(color) * (0.6 - weights.x - weights.y) + select(column, row, horizontal) * 0.2
        + premultiplied(back) * weights.x + premultiplied(ahead) * weights.y;
    return vec4f(select(color.rgb, sum.rgb / sum.a, sum.a > 0.002), sum.a);
}

fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

fn edge_search(pixel: vec2f, color: vec4f, middle: f32, sides: vec4f, contrast: f32) -> vec4f {
    let at = vec2i(pixel);
    // Up-left, up-right, down-left, down-right.
    let corners = vec4f(brightness(texel(at - 1)), brightness(texel(at + vec2i(1, -1))), brightness(texel(at + vec2i(-1, 1))), brightness(texel(at + 1)));
    let weights = vec3f(1.0, 2.0, 1.0);
    let bend_down = abs(vec3f(corners.x + corners.z, sides.z + sides.w, corners.y + corners.w) - 2.0 * vec3f(sides.x, middle, sides.y));
    let bend_across = abs(vec3f(corners.x + corners.y, sides.x + sides.y, corners.z + corners.w) - 2.0 * vec3f(sides.z, middle, sides.w));
    let horizontal = dot(bend_down, weights) >= dot(bend_across, weights);
    let along = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), horizontal);
    let pair = select(sides.xy, sides.zw, horizontal);
    let toward_first = abs(pair.x - middle) >= abs(pair.y - middle);
    let across = along.yx * select(1.0, -1.0, toward_first);
    let other = select(pair.y, pair.x, toward_first);

    let mean = (middle + other) * 0.5;
    let back = walk(pixel + across * 0.5, -along, mean, abs(other - middle) * 0.25);
    let ahead = walk(pixel + across * 0.5, along, mean, abs(other - middle) * 0.25);
    let nearer = select(ahead, back, back.x < ahead.x);
    let on_step = select(0.0, 0.5 - nearer.x / (back.x + ahead.x), (nearer.y < 0.0) != (middle < mean));
    let around = dot(sides * 2.0 + corners, vec4f(1.0 / 12.0));
    let alone = smoothstep(0.0, 1.0, abs(around - middle) / contrast);
    // An edge that goes on climbing to either side is smooth already, as a filtered texture's is. A line one pixel
    // wide would give its neighbours less than it loses, and so fade away.
    let climbs = vec2f(middle - select(pair.x, pair.y, toward_first), brightness(texel(at + vec2i(across * 2.0))) - other) / select(other - middle, 1.0, other == middle);
    let need = saturate(1.0 - 3.0 * max(climbs.x, climbs.y)) * (1.0 - 0.8 * saturate(-climbs.x));
    let share = max(on_step, alone * alone * SUBPIXEL) * need;

    let neighbour = texel(at + vec2i(across));
    let alpha = mix(color.a, neighbour.a, share);
    return vec4f(mix(color.rgb, neighbour.rgb, select(share, share * neighbour.a / alpha, alpha > 0.002)), alpha);
}
