// Ambient light from the grid of probes. probe.rs packs them, and has the same arithmetic.

import stagelight::types::{Ambient, Fragment, Surface};
import stagelight::view::relative;

struct ProbeGrid {
    origin: vec3f,
    cells_per_metre: f32,
    counts: vec3f,
    // From 0 to 1, as a bake fades in.
    strength: f32,
    tint: vec3f,
}

var<uniform> probe_grid: ProbeGrid;

// Each vec4f is the mean over the sphere in w, and the mean of that quantity times its direction in xyz.
struct ShIrradiance {
    red: vec4f,
    green: vec4f,
    blue: vec4f,
    sky: vec4f,
    // The radiance that surfaces pass on from a sky of radiance 1, and in w the sum of the probes' weights.
    sky_bounce: vec4f,
}

// In cells: how far a point is lifted off its surface, and the width of the fade before a probe's wall.
const LIFT = 0.12;
const WALL_RAMP = 0.3;
// What each of the `bytes` is too large by.
const PLACES = vec3f(1.0, 256.0, 65536.0);

// A word's bytes, the first three left in their places: the scaling is done once, after the probes are summed.
fn bytes(word: u32) -> vec4f {
    return vec4f(vec4i(vec4u(vec3u(word) & vec3u(0xffu, 0xff00u, 0xff0000u), word >> 24u)));
}

// `first` is the index of the cell's first probe, and `within` the point's place in the cell.
fn add_probe(sum: ShIrradiance, first: u32, within: vec3f, corner: vec3f) -> ShIrradiance {
    let index = first + u32(corner.x + probe_grid.counts.x * (corner.y + probe_grid.counts.y * corner.z));
    let a = texture_table::probe_rows::bits(index * 2u);
    let b = texture_table::probe_rows::bits(index * 2u + 1u);

    let offset = corner - within;
    let point = vec4f(offset / PLACES, 2.0);
    let nearest = min(dot(bytes(a.x), point), min(dot(bytes(a.y), point), dot(bytes(a.z), point)));
    let clearance = min((nearest - 128.0 * (offset.x + offset.y + offset.z + 2.0)) * (1.0 / (127.0 * WALL_RAMP)), 1.0);
    let eased = clearance + sqrt(clearance * clearance + 0.0025);
    let shares = mix(1.0 - within, within, corner);
    let weight = shares.x * shares.y * shares.z * eased * eased;

    let mean = bytes(a.w).rgb * (bitcast<f32>((a.w >> 24u) << 23u) * weight);
    let red = bytes(b.x);
    let green = bytes(b.y);
    let blue = bytes(b.z);
    let sky = bytes(b.w);
    let open = sky.w * sky.w * weight;
    let blocked = vec3f(red.w, green.w, blue.w);
    return ShIrradiance(
        sum.red + vec4f(red.xyz, 1.0) * mean.r,
        sum.green + vec4f(green.xyz, 1.0) * mean.g,
        sum.blue + vec4f(blue.xyz, 1.0) * mean.b,
        sum.sky + vec4f(sky.xyz, 1.0) * open,
        sum.sky_bounce + vec4f(blocked * blocked * (weight * 65025.0 - open), weight),
    );
}

fn unpacked(sum: vec4f, scale: f32) -> vec4f {
    return vec4f((sum.xyz / PLACES - 128.0 * sum.w) * (1.0 / 127.0), sum.w) * scale;
}

// `offset` is a point less the first probe.
fn irradiance_at(offset: vec3f, normal: vec3f) -> ShIrradiance {
    let cells = offset * probe_grid.cells_per_metre + normal * LIFT;
    let last = max(probe_grid.counts - 1.0, vec3f(1.0));
    let inside = clamp(cells, vec3f(0.0), last);
    let cell = min(floor(inside), last - 1.0);
    let first = u32(cell.x + probe_grid.counts.x * (cell.y + probe_grid.counts.y * cell.z));
    let within = inside - cell;
    var sum = add_probe(ShIrradiance(), first, within, vec3f(0.0, 0.0, 0.0));
    sum = add_probe(sum, first, within, vec3f(1.0, 0.0, 0.0));
    sum = add_probe(sum, first, within, vec3f(0.0, 1.0, 0.0));
    sum = add_probe(sum, first, within, vec3f(1.0, 1.0, 0.0));
    sum = add_probe(sum, first, within, vec3f(0.0, 0.0, 1.0));
    sum = add_probe(sum, first, within, vec3f(1.0, 0.0, 1.0));
    sum = add_probe(sum, first, within, vec3f(0.0, 1.0, 1.0));
    sum = add_probe(sum, first, within, vec3f(1.0, 1.0, 1.0));

    // Past the grid, the bake gives way to the open sky.
    let baked = saturate(1.25 - 0.5 * distance(cells, inside)) * probe_grid.strength;
    let share = baked / max(sum.sky_bounce.w, 1e-20);
    let scale = probe_grid.tint * share / (255.0 * PLACES);
    return ShIrradiance(
        unpacked(sum.red, scale.r),
        unpacked(sum.green, scale.g),
        unpacked(sum.blue, scale.b),
        unpacked(sum.sky, share / 65025.0) + vec4f(0.0, 0.0, 0.0, 1.0 - baked),
        sum.sky_bounce * (share / (65025.0 * 65025.0)),
    );
}

// What a white matte surface with this normal shows: the three colours, and the share of open sky.
fn evaluate(g: ShIrradiance, normal: vec3f) -> vec4f {
    let x = vec4f(g.red.x, g.green.x, g.blue.x, g.sky.x);
    let y = vec4f(g.red.y, g.green.y, g.blue.y, g.sky.y);
    let z = vec4f(g.red.z, g.green.z, g.blue.z, g.sky.z);
    let mean = vec4f(g.red.w, g.green.w, g.blue.w, g.sky.w);
    let along = x * normal.x + y * normal.y + z * normal.z;
    let size = max(sqrt(x * x + y * y + z * z), vec4f(1e-12));
    let focus = saturate(2.0 * size / max(mean, vec4f(1e-12)) - 1.0);
    return max(mean + 2.0 * along + focus * (1.875 * along * along / size - 0.625 * size), vec4f(0.0));
}

// The sky's light, from the side on which it is open.
fn open_sky(g: ShIrradiance, normal: vec3f) -> vec3f {
    @if(SKY_UNIFORM || SKY_GRADIENT || SKY_STUDIO || SKY_MAP) {
        return stagelight::environment::sky_diffuse(normalize(normal * g.sky.w + g.sky.xyz * 4.0 + vec3f(0.0, 1e-3, 0.0)));
    }
    @else return vec3f(0.0);
}

fn blocked_sky(g: ShIrradiance) -> vec3f {
    return min(g.sky_bounce.rgb / max(1.0 - g.sky.w, 1e-3), vec3f(1.0));
}

fn diffuse(g: ShIrradiance, normal: vec3f) -> vec3f {
    let lit = evaluate(g, normal);
    return lit.rgb + open_sky(g, normal) * mix(blocked_sky(g), vec3f(1.0), min(lit.w, 1.0));
}

// The radiance of a white matte surface, sky included. Any stage may call it while the flag PROBES is set.
fn diffuse_at(position: vec3f, normal: vec3f) -> vec3f {
    return diffuse(irradiance_at(position - probe_grid.origin, normal), normal);
}

fn probe_light(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    let g = irradiance_at(f.from_eye - relative(probe_grid.origin), f.normal);
    let mirrored = evaluate(g, normalize(mix(reflect(-f.to_eye, s.normal), s.normal, s.roughness * s.roughness * s.roughness)));
    // The probes blur the sky's edge far more than a smooth surface would.
    let open = mix(smoothstep(0.15, 0.55, mirrored.w), min(mirrored.w, 1.0), s.roughness);
    let sky = mix(open_sky(g, s.normal) * blocked_sky(g), ambient.specular, open);
    return Ambient(diffuse(g, s.normal), mirrored.rgb + sky);
}
