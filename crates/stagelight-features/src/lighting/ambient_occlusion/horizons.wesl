// Finds the share of all round that each pixel sees, from its horizons along a few slices. Both passes write that share,
// and the pixel's depth in radii.

import stagelight::ambient_occlusion::occlusion_reach;
import stagelight::frame::frame_depth;
import stagelight::quad::Quad;
import stagelight::screen::{chosen_pixel, depth_at, interleaved, position_at, toward_viewer};
import stagelight::view::view;

@if(QUALITY_HIGH) const STEPS = 6.0;
@else const STEPS = 4.0;
const PI = 3.14159265;
// The most of the picture's height that a search may span each way.
const WIDEST = 0.6;
const SKY = 60000.0;

var noisy: texture_2d<f32>;

// Along one axis, on the side where the surface goes on more evenly.
fn slope(pixel: vec2i, depth: f32, centre: vec3f, axis: vec2i) -> vec3f {
    let before = depth_at(pixel - axis);
    let after = depth_at(pixel + axis);
    let bends = abs(vec2f(2.0 * before - depth_at(pixel - 2 * axis), 2.0 * after - depth_at(pixel + 2 * axis)) - depth);
    let size = vec2i(textureDimensions(frame_depth));
    let goes_back = ((bends.x < bends.y) & all(pixel - axis >= vec2i(0))) | any(pixel + axis >= size);
    return (position_at(pixel + select(axis, -axis, goes_back), select(after, before, goes_back)) - centre) * select(1.0, -1.0, goes_back);
}

// To within 0.01.
fn arccos(x: vec2f) -> vec2f {
    let half = (PI / 2.0 - 0.156583 * abs(x)) * sqrt(saturate(1.0 - abs(x)));
    return select(PI - half, half, x >= vec2f(0.0));
}

// The light of a slice between the way to the viewer and two horizons. `tilt` is the sine and cosine of the normal's angle.
fn arc(cosines: vec2f, tilt: vec2f) -> f32 {
    let sides = vec2f(1.0, -1.0);
    let sines = sqrt(saturate(1.0 - cosines * cosines));
    let parts = tilt.y * sines * sines + tilt.x * sides * (arccos(cosines) - sines * cosines);
    return parts.x + parts.y;
}

struct Search {
    pixel: vec2i,
    centre: vec3f,
    to_eye: vec3f,
    normal: vec3f,
    radius: f32,
}

// The cosine of the angle to a neighbour, sinking to `level` as that gets too far to count.
fn rise(search: Search, offset: vec2i, level: f32) -> f32 {
    let pixel = search.pixel + offset;
    let depth = depth_at(pixel);
    let away = position_at(pixel, depth) - search.centre;
    let metres = max(length(away), 1e-20);
    let counts = (depth > 0.0) & all(pixel >= vec2i(0)) & all(pixel < vec2i(textureDimensions(frame_depth)));
    // What barely rises over the surface is the surface itself.
    let rises = saturate(dot(away, search.normal) / metres * 16.0 - 1.0);
    // What is nearly in line with the eye may be thin, with open air behind it, and would draw a dark halo.
    let cosine = dot(away, search.to_eye) / metres;
    let reach = search.radius * (1.0 - 0.7 * smoothstep(0.75, 0.97, cosine));
    return mix(level, cosine, select(0.0, saturate(2.5 - 2.5 * metres / reach) * rises, counts));
}

@context(HORIZONS)
@fragment
fn horizons(quad: Quad) -> @location(0) vec4f {
    let pixel = chosen_pixel(quad.uv);
    let depth = depth_at(pixel);
    let centre = position_at(pixel, depth);
    let to_eye = toward_viewer(centre);
    let across = normalize(cross(normalize(slope(pixel, depth, centre, vec2i(0, 1))), normalize(slope(pixel, depth, centre, vec2i(1, 0)))));
    var radius = occlusion_reach.x;
    // The probes have what is coarser than their spacing.
    @if(PROBES) {
        let point = stagelight::anchor::anchored((view.world_from_view * vec4f(centre, 0.0)).xyz);
        radius = min(radius, 0.8 * stagelight::probes::probe_spacing(point, 2.0 * radius));
    }
    let height = f32(textureDimensions(frame_depth).y);
    let pixels_a_metre = 0.5 * height * view.clip_from_view[1].y / select(-centre.z, 1.0, view.orthographic > 0.5);
    let pixels = min(radius * pixels_a_metre, WIDEST * height);
    let search = Search(pixel, centre, to_eye, across, pixels / pixels_a_metre);

    let noise = interleaved(quad.pixel.xy);
    var way = vec2f(cos(noise.x * PI / 2.0), sin(noise.x * PI / 2.0));
    var sums = vec2f(0.0);
    var slice = 0;
    loop {
        let sideways = vec3f(way.x, -way.y, 0.0);
        let tangent = normalize(sideways - to_eye * dot(sideways, to_eye));
        let projected = vec2f(dot(across, tangent), max(dot(across, to_eye), 1e-3));
        let tilt = normalize(projected);
        let level = vec2f(-tilt.x, tilt.x);
        var horizon = level;
        var taken = 0.0;
        loop {
            let share = (taken + fract(noise.y + 0.5 * f32(slice))) / STEPS;
            let offset = vec2i(round(way * (1.2 + share * share * pixels)));
            horizon = max(horizon, vec2f(rise(search, offset, level.x), rise(search, -offset, level.y)));
            taken += 1.0;
            if (taken >= STEPS) | (depth == 0.0) {
                break;
            }
        }
        sums += vec2f(arc(horizon, tilt), arc(level, tilt)) * length(projected);
        way = vec2f(-way.y, way.x);
        slice++;
        if (slice == 2) | (depth == 0.0) {
            break;
        }
    }
    let found = vec2f(saturate(sums.x / max(sums.y, 1e-6)), min(-centre.z / occlusion_reach.x, SKY));
    return vec4f(select(found, vec2f(1.0, SKY), depth == 0.0), 0.0, 0.0);
}

fn noisy_at(pixel: vec2i) -> vec2f {
    return textureLoad(noisy, clamp(pixel, vec2i(0), vec2i(view.size) - 1), 0).xy;
}

// Over the pixels that lie in the plane of the middle one, so that nothing spreads across an outline.
@context(BLUR)
@fragment
fn blur(quad: Quad) -> @location(0) vec4f {
    let pixel = vec2i(quad.pixel.xy);
    let centre = noisy_at(pixel);
    let before = centre.y - vec2f(noisy_at(pixel - vec2i(1, 0)).y, noisy_at(pixel - vec2i(0, 1)).y);
    let after = vec2f(noisy_at(pixel + vec2i(1, 0)).y, noisy_at(pixel + vec2i(0, 1)).y) - centre.y;
    let slopes = select(after, before, abs(before) < abs(after));
    let tolerance = 1.0 / (abs(centre.y) * 0.012 + 0.4 * length(slopes) + 1e-9);
    var sum = vec2f(0.0);
    var offset = vec2i(-1);
    loop {
        let tap = noisy_at(pixel + offset);
        sum += vec2f(tap.x, 1.0) * saturate(1.0 - abs(tap.y - centre.y - dot(slopes, vec2f(offset))) * tolerance);
        offset = select(offset + vec2i(1, 0), vec2i(-1, offset.y + 1), offset.x == 2);
        if offset.y == 3 {
            break;
        }
    }
    return vec4f(sum.x / sum.y, centre.y, 0.0, 0.0);
}
