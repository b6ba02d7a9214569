// Adds `source`, a tone-mapped picture drawn with jitter, to the history, which may be larger.
//
// The history is found by motion vectors, dropped where depth says that it shows something else, and clamped to the
// colours round the pixel (Karis, "High-Quality Temporal Supersampling"). Colours are premultiplied in between.

import stagelight::frame::{frame_depth, frame_motion};
import stagelight::quad::Quad;
import stagelight::view::{linear_depth, relative_position, view};

// x is a metre at life size.
var<uniform> taa_unit: vec4f;
var source: texture_2d<f32>;
@wrap(clamp) @filtering(bilinear) var previous_colors: texture_2d<f32>;
var previous_colors_sampler: sampler;
// The nearest depth round the pixel, the weight of its history, its speed in pixels, and the frames for which something
// thin still counts as being there.
var previous_facts: texture_2d<f32>;

// A sample's weight is exp(-SHARPNESS * pixels squared).
const SHARPNESS = 4.0;
// Frames that the history is worth, for a pixel that stands still and one that moves.
const STILL_FRAMES = 32.0;
const MOVING_FRAMES = 8.0;
const THIN_FRAMES = 16.0;

struct Accumulated {
    @location(0) shown: vec4f,
    @location(1) color: vec4f,
    @location(2) facts: vec4f,
}

// What the nine nearest samples say.
struct Neighbourhood {
    sum: vec4f,
    weight: f32,
    low: vec4f,
    high: vec4f,
    mean: vec4f,
    squares: vec4f,
    // Of depths.
    nearest: f32,
    farthest: f32,
    total: f32,
    nearest_at: vec2f,
}

// Luma and two differences, in which a box fits the colours of an edge more tightly.
fn ycocg(color: vec4f) -> vec4f {
    return vec4f(0.25 * (color.r + color.b) + 0.5 * color.g, 0.5 * (color.r - color.b), 0.5 * color.g - 0.25 * (color.r + color.b), color.a);
}

fn rgb(color: vec4f) -> vec4f {
    return vec4f(color.x + color.y - color.z, color.x + color.z, color.x - color.y - color.z, color.a);
}

// `at` is the pixel's middle among those of `source`.
fn with_sample(so_far: Neighbourhood, at: vec2f, offset: vec2f) -> Neighbourhood {
    let size = vec2f(textureDimensions(source));
    let middle = clamp(floor(at) + offset, vec2f(0.0), size - 1.0) + 0.5;
    let texel = textureLoad(source, vec2i(middle), 0);
    let color = ycocg(vec4f(texel.rgb * texel.a, texel.a));
    let depth = textureLoad(frame_depth, vec2i(middle * (vec2f(textureDimensions(frame_depth)) / size)), 0).x;
    let apart = dot(middle - at, middle - at);
    let zoom = view.size.y / size.y;
    // The wide part fills in between samples while there is no history.
    let weight = exp(-SHARPNESS * zoom * zoom * apart) + 0.01 * saturate(1.0 - 0.7 * apart);
    var n = so_far;
    n.sum += color * weight;
    n.weight += weight;
    n.low = min(n.low, color);
    n.high = max(n.high, color);
    n.mean += color / 9.0;
    n.squares += color * color / 9.0;
    n.nearest_at = select(n.nearest_at, middle / size, depth > n.nearest);
    n.nearest = max(n.nearest, depth);
    n.farthest = min(n.farthest, depth);
    n.total += depth;
    return n;
}

fn with_row(so_far: Neighbourhood, at: vec2f, y: f32) -> Neighbourhood {
    return with_sample(with_sample(with_sample(so_far, at, vec2f(0.0, y)), at, vec2f(-1.0, y)), at, vec2f(1.0, y));
}

fn tap(at: vec2f) -> vec4f {
    return textureSampleLevel(previous_colors, previous_colors_sampler, at * view.texel, 0.0);
}

// Catmull-Rom without its corners, since a bilinear filter would blur the history again in every frame.
fn history(at: vec2f) -> vec4f {
    let base = floor(at - 0.5) + 0.5;
    let t = at - base;
    let first = t * (t * (1.0 - 0.5 * t) - 0.5);
    let last = t * t * (0.5 * t - 0.5);
    let inner = 1.0 - first - last;
    let middle = base + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
    let arms = vec4f(first.x, last.x, first.y, last.y) * inner.yyxx;
    let sum = tap(middle) * (inner.x * inner.y) + tap(vec2f(base.x - 1.0, middle.y)) * arms.x + tap(vec2f(base.x + 2.0, middle.y)) * arms.y
        + tap(vec2f(middle.x, base.y - 1.0)) * arms.z + tap(vec2f(middle.x, base.y + 2.0)) * arms.w;
    return sum / (inner.x * inner.y + dot(arms, vec4f(1.0)));
}

fn metres(depth: f32) -> f32 {
    return min(linear_depth(depth) / taa_unit.x, 60000.0);
}

@fragment
fn accumulate(quad: Quad) -> Accumulated {
    let size = vec2f(textureDimensions(source));
    let at = (quad.uv + view.jitter * vec2f(0.5, -0.5)) * size;
    var n = Neighbourhood(vec4f(0.0), 0.0, vec4f(1e9), vec4f(-1e9), vec4f(0.0), vec4f(0.0), -1.0, 1.0, 0.0, quad.uv);
    n = with_row(with_row(with_row(n, at, 0.0), at, -1.0), at, 1.0);

    // While a view converges, nothing moves between its drawings.
    let is_repeat = view.repeat > 0.0;
    let motion = select(textureLoad(frame_motion, vec2i(n.nearest_at * vec2f(textureDimensions(frame_motion))), 0).xy, vec2f(0.0), is_repeat);
    let before = quad.pixel.xy - motion * view.size;
    let speed = length(motion * view.size);
    let facts = textureLoad(previous_facts, vec2i(clamp(before, vec2f(0.0), view.size - 0.5)), 0);
    let moving = saturate(max(speed, facts.z) * 4.0 - 0.1);

    let depths = vec2f(metres(n.nearest), metres(n.farthest));
    let then = (view.previous_clip_from_relative * vec4f(relative_position(n.nearest_at, max(n.nearest, 1e-9)), 1.0)).w / taa_unit.x;
    let expected = depths + select(then - depths.x, 0.0, (view.orthographic > 0.5) | (depths.x > 5000.0));
    let is_other = (facts.x < expected.x * 0.92) | (facts.x > expected.y * 1.08);
    let is_lost = (view.has_history < 0.5) | any(before != clamp(before, vec2f(0.0), view.size)) | (is_other & (moving > 0.5));

    // Something thinner than a pixel is missed by some frames, and the clamp would then make it flicker.
    let has_edge = depths.y - depths.x > 0.03 * abs(depths.x);
    let is_thin = has_edge & (n.total / 9.0 - n.farthest < 0.45 * (n.nearest - n.farthest));
    let thin_frames = select(select(max(facts.w - 1.0, 0.0), THIN_FRAMES, is_thin), 0.0, (moving > 0.0) | (is_lost & !is_thin));
    let is_trusted = is_repeat | ((thin_frames > 0.0) & !is_thin);

    let deviation = sqrt(max(n.squares - n.mean * n.mean, vec4f(0.0))) * mix(3.0, 1.25, moving);
    let old = history(before);
    let clamped = select(min(max(old, max(n.low, n.mean - deviation)), min(n.high, n.mean + deviation)), old, is_trusted);
    // A history that had to be moved far shows something that has changed, such as a particle.
    let doubt = length(old - clamped) / (0.02 + 0.1 * abs(n.mean.x));
    let frame_weight = 3.14159 / SHARPNESS * (size.x * size.y * view.texel.x * view.texel.y);
    let most = select(mix(STILL_FRAMES, MOVING_FRAMES, moving) * frame_weight, 1000.0, is_repeat);
    let weight = select(min(facts.y, most) / (1.0 + doubt * doubt), 0.0, is_lost);
    let color = (select(clamped * weight, vec4f(0.0), is_lost) + n.sum) / (weight + n.weight);

    let shown = saturate(rgb(color));
    let clear = textureLoad(source, vec2i(quad.uv * size), 0).rgb;
    let straight = select(stagelight::tone_curves::dithered(shown.rgb / max(shown.a, 1e-3), quad.pixel.xy + 17.0), clear, shown.a < 0.002);
    return Accumulated(vec4f(straight, shown.a), color, vec4f(depths.x, weight + n.weight, speed, thin_frames));
}
