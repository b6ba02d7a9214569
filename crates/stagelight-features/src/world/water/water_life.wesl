// Lily pads and dragonflies. Each is a level square, on which its picture is painted from distances.

import stagelight::matte::{matte_ambient, matte_light};
import stagelight::shading::{fragment_at, shade};
import stagelight::types::{Ambient, Fragment, Incident, Surface};
import stagelight::view::{relative, relative_clip, view};

// How much wider a pad's square is than its leaf, to hold its rings.
const PAD_MARGIN = 1.8;

struct Life {
    @builtin(position) pixel: vec4f,
    @location(0) from_eye: vec3f,
    // In radii, along its own axes and along the world's.
    @location(1) local: vec4f,
    // w is 1 for an insect.
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) flower: vec4f,
    @location(4) @interpolate(flat, either) seed: f32,
}

// Where an insect is, from -1 to 1 along each axis.
fn flight(time: f32, seed: f32) -> vec3f {
    return vec3f(sin(time + seed) * 0.65 + sin(time * 2.3 + seed * 1.7) * 0.35, sin(time * 1.9 + seed), cos(time * 0.83 + seed * 2.0) * 0.65 + sin(time * 1.9 + seed * 0.6) * 0.35);
}

@vertex
fn corner(@builtin(vertex_index) index: u32, @location(0) place: vec4f, @location(1) color: vec4f, @location(2) flower: vec4f, @location(3) range: vec4f) -> Life {
    let seed = fract(dot(place.xz, vec2f(0.618, 0.377))) * 40.0;
    let time = view.time;
    var local = vec2f(f32(index >> 1u), f32(index & 1u)) * 2.0 - 1.0;
    var center = relative(place.xyz);
    var heading: vec2f;
    if color.w > 0.5 {
        // Its clock races and all but stops by turns, so that it darts and hovers.
        let clock = (time + sin(time * 2.2 + seed) * 0.42) * 0.55;
        center += flight(clock, seed) * vec3f(range.x, place.w * 0.5, range.x);
        heading = normalize((flight(clock + 0.15, seed) - flight(clock - 0.15, seed)).xz + 1e-5);
    } else {
        local *= PAD_MARGIN;
        center += vec3f(sin(time * 0.5 + seed), 0.0, cos(time * 0.37 + seed * 1.3)) * place.w * 0.12 + vec3f(0.0, 0.01, 0.0);
        let angle = seed + sin(time * 0.4 + seed) * 0.25;
        heading = vec2f(cos(angle), sin(angle));
    }
    let turned = heading * local.x + vec2f(-heading.y, heading.x) * local.y;
    let from_eye = center + vec3f(turned.x, 0.0, turned.y) * place.w;
    return Life(relative_clip(from_eye), from_eye, vec4f(local, turned), color, flower, seed);
}

fn over(below: vec4f, color: vec3f, opacity: f32) -> vec4f {
    return mix(below, vec4f(color, 1.0), saturate(opacity));
}

// 1 where a signed distance is negative, with an edge one `pixel` wide.
fn inside(distance: f32, pixel: f32) -> f32 {
    return saturate(0.5 - distance / pixel);
}

fn petals(below: vec4f, at: vec2f, reach: f32, turn: f32, color: vec3f, pixel: f32) -> vec4f {
    let outline = reach * (1.0 - 0.5 * abs(sin(atan2(at.y, at.x + 1e-6) * 3.5 + turn)));
    return over(below, mix(color * 0.6, mix(color, vec3f(1.0), 0.45), saturate(length(at) / reach)), inside(length(at) - outline, pixel));
}

fn lily_pad(in: Life, pixel: f32) -> vec4f {
    let at = in.local.xy;
    let radius = length(at);
    let angle = atan2(at.y, at.x + 1e-6);
    let phase = fract(view.time * 0.28 + in.seed);
    let ring = 1.0 - smoothstep(0.0, 0.05 + pixel, abs(radius - mix(1.0, PAD_MARGIN - 0.15, phase)));
    var layers = over(vec4f(0.0), vec3f(0.75, 0.92, 0.92), ring * (1.0 - phase) * min(phase * 6.0, 1.0) * 0.4);
    layers = over(layers, vec3f(0.0, 0.03, 0.06), (1.0 - smoothstep(0.8, 1.15, length(in.local.zw - vec2f(0.1, 0.16)))) * 0.5);

    let rim = radius - 0.97 - 0.03 * sin(angle * 5.0 + in.seed);
    let leaf = max(rim, (at.x - 0.12) * 0.26 - abs(at.y));
    let vein = (1.0 - smoothstep(0.0, 0.035 + pixel, abs(sin(angle * 4.5)) * radius * 0.22)) * (1.0 - smoothstep(0.5, 0.9, radius));
    var green = in.color.rgb * (0.8 + 0.4 * fract(in.seed)) * (0.8 + 0.3 * radius - 0.16 * (in.local.z + in.local.w) + 0.4 * vein);
    green = mix(green, in.color.rgb * vec3f(2.1, 1.5, 1.1), smoothstep(-0.16, -0.05, leaf) * 0.75);
    layers = over(layers, green, inside(leaf, pixel));

    let bloom = at + vec2f(0.15, 0.0);
    var flowered = over(layers, in.color.rgb * 0.25, (1.0 - smoothstep(0.35, 0.7, length(bloom))) * 0.7);
    flowered = petals(flowered, bloom, 0.72, 0.0, in.flower.rgb, pixel);
    flowered = petals(flowered, bloom, 0.48, 1.57, mix(in.flower.rgb, vec3f(1.0), 0.35), pixel);
    flowered = over(flowered, vec3f(1.0, 0.68, 0.08), inside(length(bloom) - 0.13, pixel));
    return mix(layers, flowered, in.flower.w);
}

fn wing(at: vec2f, sweep: f32, pixel: f32) -> f32 {
    let along = vec2f(sin(sweep), cos(sweep));
    let own = vec2f(dot(at, along) - 0.48, dot(at, vec2f(along.y, -along.x)) * 3.8);
    return inside(length(own) - 0.46, pixel * 2.5);
}

fn dragonfly(in: Life, pixel: f32) -> vec4f {
    let at = vec2f(in.local.x, abs(in.local.y));
    let beat = sin(view.time * 47.0 + in.seed) * 0.16;
    let wings = max(wing(at - vec2f(0.3, 0.0), 0.22 + beat, pixel), wing(at - vec2f(0.18, 0.0), -0.3 - beat, pixel));
    var layers = over(vec4f(0.0), in.color.rgb, (1.0 - smoothstep(0.0, 0.95, length(at))) * 0.18);
    layers = over(layers, mix(in.color.rgb, vec3f(1.0), 0.7), wings * 0.65);
    let along = clamp(at.x, -0.85, 0.48);
    let body = length(at - vec2f(along, 0.0)) - mix(0.035, 0.1, smoothstep(-0.3, 0.3, along));
    return over(layers, in.color.rgb, inside(body, pixel));
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return matte_light(s, l);
}

fn ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    return matte_ambient(s, a);
}

@blend(alpha) @depth_write(false) @cull(none)
@fragment
fn life(in: Life) -> @location(0) vec4f {
    let pixel = max(length(fwidth(in.local.xy)) * 0.7, 1e-4);
    let flies = in.color.w > 0.5;
    let layers = select(lily_pad(in, pixel), dragonfly(in, pixel), flies);
    let color = layers.rgb / max(layers.a, 1e-4);
    let f = fragment_at(in.from_eye, in.pixel.xy, vec3f(0.0, 1.0, 0.0));
    return shade(f, Surface(color * f32(!flies), layers.a, f.normal, 0.0, 1.0, 1.0, color * f32(flies)));
}
