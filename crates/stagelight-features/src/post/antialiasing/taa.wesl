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
struct Colors {
    sum: vec4f,
    weight: f32,
    low: vec4f,
    high: vec4f,
    mean: vec4f,
    squares: vec4f,
}

// Luma and two differences, in which a box fits the colours of an edge more tightly.
fn ycocg(color: vec4f) -> vec4f {
    return vec4f(0.25 * (color.r + color.b) + 0.5 * color.g, 0.5 * (color.r - color.b), 0.5 * color.g - 0.25 * (color.r + color.b), color.a);
}

fn rgb(color: vec4f) -> vec4f {
    return vec4f(color.x + color.y - color.z, color.x + color.z, color.x - color.y - color.z, color.a);
}

// `weights` are the sample's in a narrow filter and in a wide one, which fills in while there is no history.
fn with_sample(so_far: Colors, pixel: vec2i, weights: vec2f) -> Colors {
    let texel = textureLoad(source, pixel, 0);
    let color = ycocg(vec4f(texel.rgb * texel.a, texel.a));
    let weight = weights.x + 0.01 * weights.y;
    let n = so_far;
    return Colors(n.sum + color * weight, n.weight + weight, min(n.low, color), max(n.high, color), n.mean + color, n.squares + color * color);
}

// Three pixels along one axis, and the two weights of each.
struct Taps {
    pixels: vec3i,
    narrow: vec3f,
    wide: vec3f,
}

fn taps(at: f32, size: f32, zoom: f32) -> Taps {
    let pixels = clamp(floor(at) + vec3f(-1.0, 0.0, 1.0), vec3f(0.0), vec3f(size - 1.0));
    let apart = (pixels + 0.5 - at) * (pixels + 0.5 - at);
    return Taps(vec3i(pixels), exp(-SHARPNESS * zoom * zoom * apart), saturate(1.0 - 0.8 * apart));
}

fn with_row(so_far: Colors, x: Taps, y: i32, weights: vec2f) -> Colors {
    var n = with_sample(so_far, vec2i(x.pixels.x, y), vec2f(x.narrow.x, x.wide.x) * weights);
    n = with_sample(n, vec2i(x.pixels.y, y), vec2f(x.narrow.y, x.wide.y) * weights);
    return with_sample(n, vec2i(x.pixels.z, y), vec2f(x.narrow.z, x.wide.z) * weights);
}

// Catmull-Rom without its corners, since a bilinear filter would blur the history again in every frame. What stands
// still needs only the middle tap.
fn history(at: vec2f, is_still: bool) -> vec4f {
    let base = floor(at - 0.5) + 0.5;
    let t = at - base;
    let first = t * (t * (1.0 - 0.5 * t) - 0.5);
    let last = t * t * (0.5 * t - 0.5);
    let inner = 1.0 - first - last;
    let middle = base + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
    var arms = vec4f(first.x, last.x, first.y, last.y) * inner.yyxx;
    var xs = vec4f(base.x - 1.0, base.x + 2.0, middle.xx);
    var ys = vec4f(middle.yy, base.y - 1.0, base.y + 2.0);
    var next = vec3f(middle, inner.x * inner.y);
    var sum = vec4f(0.0);
    var total = 0.0;
    var taken = 0;
    loop {
        sum += textureSampleLevel(previous_colors, previous_colors_sampler, next.xy * view.texel, 0.0) * next.z;
        total += next.z;
        next = vec3f(xs.x, ys.x, arms.x);
        xs = xs.yzwx;
        ys = ys.yzwx;
        arms = arms.yzwx;
        taken++;
        if is_still | (taken == 5) {
            break;
        }
    }
    return sum / total;
}

fn metres(depth: f32) -> f32 {
    return min(linear_depth(depth) / taa_unit.x, 60000.0);
}

@fragment
fn accumulate(quad: Quad) -> Accumulated {
    let size = vec2f(textureDimensions(source));
    let at = (quad.uv + view.jitter * vec2f(0.5, -0.5)) * size;
    let x = taps(at.x, size.x, view.size.x / size.x);
    let y = taps(at.y, size.y, view.size.y / size.y);
    var n = Colors(vec4f(0.0), 0.0, vec4f(1e9), vec4f(-1e9), vec4f(0.0), vec4f(0.0));
    n = with_row(n, x, y.pixels.x, vec2f(y.narrow.x, y.wide.x));
    n = with_row(n, x, y.pixels.y, vec2f(y.narrow.y, y.wide.y));
    n = with_row(n, x, y.pixels.z, vec2f(y.narrow.z, y.wide.z));
    let mean = n.mean / 9.0;

    // The depths of the middle sample and of its four neighbours.
    let to_depth = vec2f(textureDimensions(frame_depth)) / size;
    let xs = vec3i((vec3f(x.pixels) + 0.5) * to_depth.x);
    let ys = vec3i((vec3f(y.pixels) + 0.5) * to_depth.y);
    let own = textureLoad(frame_depth, vec2i(xs.y, ys.y), 0).x;
    let around = vec4f(
        textureLoad(frame_depth, vec2i(xs.x, ys.y), 0).x,
        textureLoad(frame_depth, vec2i(xs.z, ys.y), 0).x,
        textureLoad(frame_depth, vec2i(xs.y, ys.x), 0).x,
        textureLoad(frame_depth, vec2i(xs.y, ys.z), 0).x,
    );
    let nearest = max(max(max(around.x, around.y), max(around.z, around.w)), own);
    let farthest = min(min(min(around.x, around.y), min(around.z, around.w)), own);
    // An edge moves with what is in front.
    let is_nearest = vec4f((around == vec4f(nearest)) & vec4(own != nearest));
    let nearest_at = saturate((floor(at) + 0.5 + is_nearest.yw - is_nearest.xz * (1.0 - is_nearest.yw)) / size) * 0.99999;

    // While a view converges, nothing moves between its drawings.
    let is_repeat = view.repeat > 0.0;
    let motion = select(textureLoad(frame_motion, vec2i(nearest_at * vec2f(textureDimensions(frame_motion))), 0).xy, vec2f(0.0), is_repeat);
    let before = quad.pixel.xy - motion * view.size;
    let speed = length(motion * view.size);
    let facts = textureLoad(previous_facts, vec2i(clamp(before, vec2f(0.0), view.size - 0.5)), 0);
    let moving = saturate(max(speed, facts.z) * 4.0 - 0.1);

    let depths = vec2f(metres(nearest), metres(farthest));
    let then = (view.previous_clip_from_relative * vec4f(relative_position(nearest_at, max(nearest, 1e-9)), 1.0)).w / taa_unit.x;
    let expected = depths + select(then - depths.x, 0.0, (view.orthographic > 0.5) | (depths.x > 5000.0));
    let is_other = (facts.x < expected.x * 0.92) | (facts.x > expected.y * 1.08);
    let is_lost = (view.has_history < 0.5) | any(before != clamp(before, vec2f(0.0), view.size)) | (is_other & (moving > 0.5));

    // Something thinner than a pixel is missed by some frames, and the clamp would then make it flicker.
    let has_edge = depths.y - depths.x > 0.03 * abs(depths.x);
    let is_thin = has_edge & ((dot(around, vec4f(0.2)) + 0.2 * own) - farthest < 0.65 * (nearest - farthest));
    let thin_frames = select(select(max(facts.w - 1.0, 0.0), THIN_FRAMES, is_thin), 0.0, (moving > 0.0) | (is_lost & !is_thin));
    // Beside one thin thing there may be another, so there the clamp acts over several frames.
    let distrust = select(select(1.0, select(0.0, 0.15, is_thin), thin_frames > 0.0), 0.0, is_repeat);

    let deviation = sqrt(max(n.squares / 9.0 - mean * mean, vec4f(0.0))) * mix(3.0, 1.25, moving);
    let old = history(before, speed < 0.01);
    let clamped = mix(old, min(max(old, max(n.low, mean - deviation)), min(n.high, mean + deviation)), distrust);
    // A history that had to be moved far shows something that has changed, such as a particle.
    let doubt = length(old - clamped) / (0.02 + 0.1 * abs(mean.x));
    let frame_weight = 3.14159 / SHARPNESS * (size.x * size.y * view.texel.x * view.texel.y);
    let most = select(mix(STILL_FRAMES, MOVING_FRAMES, moving) * frame_weight, 1000.0, is_repeat);
    let weight = select(min(facts.y, most) / (1.0 + doubt * doubt), 0.0, is_lost);
    let color = (select(clamped * weight, vec4f(0.0), is_lost) + n.sum) / (weight + n.weight);

    let shown = saturate(rgb(color));
    let clear = stagelight::color::display_color(stagelight::tone_curves::grading.background);
    let straight = select(stagelight::tone_curves::dithered(shown.rgb / max(shown.a, 1e-3), quad.pixel.xy + 17.0), clear, shown.a < 0.002);
    return Accumulated(vec4f(straight, shown.a), color, vec4f(depths.x, weight + n.weight, speed, thin_frames));
}
