// The decals that need no texture. A point is in metres from the decal's centre, with x along its heading.

import stagelight::view::view;

const TURN = 6.2831853;

struct Style {
    half_size: vec2f,
    color: vec3f,
    line: f32,
    fill: f32,
    progress: f32,
    detail: f32,
    // Metres of ground in one pixel.
    pixel: f32,
}

fn inside(distance: f32, style: Style) -> f32 {
    return saturate(0.5 - distance / style.pixel);
}

// A line along the zero of a distance. One thinner than a pixel is drawn fainter instead.
fn stroke(distance: f32, width: f32, style: Style) -> f32 {
    let drawn = max(width, style.pixel);
    return inside(abs(distance) - drawn * 0.5, style) * width / drawn;
}

// A line with a faint halo, and a fill that fades inward over `depth` metres. `charged` is the distance past the
// progress's front.
fn outlined(distance: f32, depth: f32, charged: f32, dash: f32, style: Style) -> f32 {
    let halo = saturate(1.0 - abs(distance) / max(style.line * 2.5, 1e-4));
    let band = saturate(1.0 + distance / depth);
    let charge = select(0.0, inside(charged, style) * (0.2 + 0.4 * exp(min(charged, 0.0) * 3.0 / depth)), style.progress > 0.0);
    let within = (style.fill * (0.03 + 0.97 * band * band * band) + charge) * inside(distance, style);
    return max(max(stroke(distance, style.line, style), halo * halo * 0.3) * dash, within);
}

fn ring(at: vec2f, style: Style) -> f32 {
    let radius = style.half_size.x;
    let turns = atan2(at.y, at.x + 1e-6) / TURN * style.detail;
    let gap = (abs(fract(turns) - 0.5) - 0.32) * TURN * radius / max(style.detail, 1.0);
    let dash = select(1.0, inside(gap, style), style.detail > 0.0);
    return outlined(length(at) - radius, min(radius * 0.6, 1.6), length(at) - radius * style.progress, dash, style);
}

fn cone(at: vec2f, style: Style) -> f32 {
    let radius = style.half_size.x;
    let past = abs(atan2(at.y, at.x + 1e-6)) - style.detail;
    let distance = max(length(at) - radius, length(at) * sin(clamp(past, -TURN / 4.0, TURN / 4.0)));
    let outline = outlined(distance, radius * 0.3, length(at) - radius * style.progress, 1.0, style);
    return outline * smoothstep(0.0, 0.35, length(at) / radius);
}

fn arrow(at: vec2f, style: Style) -> f32 {
    let reach = style.half_size.x;
    let width = style.half_size.y;
    let side = abs(at.y);
    let neck = reach - min(width * 1.1, reach);
    let point = (at.x - reach + side * 1.2) * 0.64;
    let distance = max(point, min(max(side - width * 0.5, -reach - at.x), neck - at.x));
    let start = (at.x + reach) / (reach * 2.0);
    let chevron = fract((at.x + side * 1.2) / (width * 1.3) - view.time * 1.2);
    let running = smoothstep(0.55, 0.92, chevron) * (1.0 - smoothstep(0.92, 1.0, chevron)) * inside(distance, style) * style.fill;
    let outline = outlined(distance, width * 0.5, (start - style.progress) * reach * 2.0, 1.0, style);
    return max(outline, running * 2.0) * smoothstep(0.0, 0.25, start);
}

// From 0 to 1, for a whole number.
fn random(seed: f32) -> f32 {
    var h = u32(i32(seed) + 4096) * 0x9e3779b1u;
    h = (h ^ (h >> 15u)) * 0x85ebca6bu;
    return f32(h >> 16u) / 65535.0;
}

// Smooth noise round a circle, with `count` knots.
fn around(turns: f32, count: f32, seed: f32) -> f32 {
    let knot = floor(fract(turns) * count);
    return mix(random(knot + seed), random((knot + 1.0) % count + seed), smoothstep(0.0, 1.0, fract(turns * count)));
}

fn scorch(at: vec2f, style: Style) -> vec4f {
    let seed = floor(style.detail) * 50.0;
    let radius = length(at) / style.half_size.x;
    let turns = atan2(at.y, at.x + 1e-6) / TURN + 0.5;
    let ragged = 0.62 + 0.2 * around(turns, 7.0, seed) + 0.18 * around(turns, 29.0, seed + 9.0);
    let soot = (1.0 - smoothstep(0.45, 1.0, radius / ragged)) * 0.94;

    // Nine cracks, each with its own length and its own kinks.
    let sector = floor(turns * 9.0) % 9.0;
    let along = radius * 7.0 + random(seed + sector);
    let kink = mix(random(seed + sector * 7.0 + floor(along)), random(seed + sector * 7.0 + floor(along) + 1.0), fract(along));
    let off = (fract(turns * 9.0) - 0.12 - 0.76 * kink) * TURN / 9.0 * length(at);
    let left = saturate(1.0 - radius / (0.25 + 0.65 * random(seed + sector + 20.0)));
    let width = left * style.half_size.x * 0.035 * smoothstep(0.0, 0.25, radius);
    let ember = max(stroke(off, width, style) * (0.15 + left), saturate(1.0 - abs(off) / max(width * 3.0, 1e-4)) * left * 0.1) + 0.14 * (1.0 - smoothstep(0.0, 0.4, radius));
    return vec4f(mix(vec3f(0.012, 0.009, 0.012), style.color, saturate(ember)), max(soot, saturate(ember)));
}

fn segment(at: vec2f, a: vec2f, b: vec2f) -> f32 {
    return distance(at, mix(a, b, saturate(dot(at - a, b - a) / max(dot(b - a, b - a), 1e-9))));
}

fn runes(at: vec2f, style: Style) -> f32 {
    const LETTERS = 22.0;
    let size = style.half_size.x;
    let radius = length(at);
    let angle = atan2(at.y, at.x + 1e-6);
    let thin = style.line * 0.55;

    // A letter is a stem with two strokes from it, in a cell from -1 to 1.
    let place = fract(angle / TURN + view.time * 0.03) * LETTERS;
    let letter = floor(place) * 5.0;
    let cell = vec2f((fract(place) - 0.5) * TURN * radius / LETTERS, radius - size * 0.88) / (size * 0.07);
    let picks = round(vec4f(random(letter), random(letter + 1.0), random(letter + 2.0), random(letter + 3.0)) * 2.0) - 1.0;
    let marks = min(segment(cell, vec2f(-0.3, -1.0), vec2f(-0.3, 1.0)), min(segment(cell, vec2f(-0.3, picks.x), vec2f(0.7, picks.y)), segment(cell, vec2f(0.7, picks.y), vec2f(picks.z * 0.7, picks.w))));

    // Two triangles, each the distance to its nearest side.
    let turned = (angle - view.time * 0.25) / (TURN / 3.0);
    let sides = abs(radius * cos((fract(vec2f(turned, turned + 0.5)) - 0.5) * TURN / 3.0) - size * 0.38);
    let star = max(min(sides.x, sides.y), radius - size * 0.76);
    let circles = min(abs(radius - size * 0.76), abs(radius - size * 0.3));
    let drawing = stroke(min(min(marks * size * 0.07, star), circles), thin, style);
    return max(drawing * 0.9, outlined(radius - size, size * 0.7, radius - size * style.progress, 1.0, style));
}

// Linear colour, and opacity. Shapes are numbered as the Rust enum has them.
fn painted_shape(shape: u32, at: vec2f, style: Style) -> vec4f {
    var color = vec4f(style.color, 0.0);
    switch shape {
        case 0u: { color.a = ring(at, style); }
        case 1u: { color.a = cone(at, style); }
        case 2u: { color.a = arrow(at, style); }
        case 3u: { color.a = 1.0 - smoothstep(0.0, 1.0, length(at) / style.half_size.x); }
        case 4u: { color = scorch(at, style); }
        default: { color.a = runes(at, style); }
    }
    return color;
}
