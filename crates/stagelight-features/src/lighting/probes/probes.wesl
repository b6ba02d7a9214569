// Ambient light from volumes of probes. probe.rs packs them, and has the same arithmetic.

import stagelight::anchor::anchored;
import stagelight::types::{Ambient, Fragment, Surface};
import stagelight::view::relative;

struct ProbeVolume {
    // The first probe, from the anchor.
    origin: vec3f,
    cells_per_metre: f32,
    // In cells: the box outside which it fades.
    low: vec3f,
    // From 0 to 1, as it fades in.
    strength: f32,
    high: vec3f,
    // The last probe.
    last: vec3f,
    // A probe's slot is its corner plus `shift`, modulo `slots`. The table has them from `first` on.
    slots: vec3f,
    first: f32,
    shift: vec3f,
}

struct ProbeVolumes {
    tint: vec3f,
    count: f32,
    // The first that holds a point lights it.
    list: array<ProbeVolume, 16>,
}

var<uniform> probe_volumes: ProbeVolumes;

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
@if(FOR_GPU) const PLACES = vec3f(1.0);
@else const PLACES = vec3f(1.0, 256.0, 65536.0);

// A word's bytes. A GPU converts each in one instruction. A CPU is spared three shifts by leaving the first three in their
// places: the scaling is done once, after the probes are summed.
fn bytes(word: u32) -> vec4f {
    @if(FOR_GPU) return vec4f((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu));
    @else return vec4f(vec4i(vec4u(vec3u(word) & vec3u(0xffu, 0xff00u, 0xff0000u), word >> 24u)));
}

// What each axis adds to a probe's index, on the low and the high side of a cell, and the point's place in the cell.
struct Cell {
    low: vec3f,
    high: vec3f,
    within: vec3f,
}

fn add_probe(sum: ShIrradiance, cell: Cell, corner: vec3f) -> ShIrradiance {
    let parts = select(cell.low, cell.high, corner > vec3f(0.5));
    let index = u32(i32(parts.x + parts.y + parts.z));
    let within = cell.within;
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

// The light of a volume at a point that is given in its cells, times a share.
fn in_volume(index: i32, cells: vec3f, share: f32) -> ShIrradiance {
    let last = max(probe_volumes.list[index].last, vec3f(1.0));
    let slots = probe_volumes.list[index].slots;
    let inside = clamp(cells, vec3f(0.0), last);
    let corner = min(floor(inside), last - 1.0);
    var low = corner;
    var high = corner + 1.0;
    var first = vec3f(0.0);
    @if(SEVERAL_PROBE_VOLUMES) {
        low += probe_volumes.list[index].shift;
        low -= select(vec3f(0.0), slots, low >= slots);
        high = select(low + 1.0, vec3f(0.0), low + 1.0 >= slots);
        first.x = probe_volumes.list[index].first;
    }
    let strides = vec3f(1.0, slots.x, slots.x * slots.y);
    let cell = Cell(first + low * strides, first + high * strides, inside - corner);
    var sum = ShIrradiance();
    // Unrolled, it would have all sixteen rows in a GPU's registers at once. The bound hides from the compiler that it is 8.
    @if(FOR_GPU) {
        for (var at = 0u; at < u32(min(probe_volumes.count + 8.0, 8.0)); at++) {
            sum = add_probe(sum, cell, vec3f((vec3u(at) >> vec3u(0u, 1u, 2u)) & vec3u(1u)));
        }
    }
    @else {
        sum = add_probe(sum, cell, vec3f(0.0, 0.0, 0.0));
        sum = add_probe(sum, cell, vec3f(1.0, 0.0, 0.0));
        sum = add_probe(sum, cell, vec3f(0.0, 1.0, 0.0));
        sum = add_probe(sum, cell, vec3f(1.0, 1.0, 0.0));
        sum = add_probe(sum, cell, vec3f(0.0, 0.0, 1.0));
        sum = add_probe(sum, cell, vec3f(1.0, 0.0, 1.0));
        sum = add_probe(sum, cell, vec3f(0.0, 1.0, 1.0));
        sum = add_probe(sum, cell, vec3f(1.0, 1.0, 1.0));
    }
    let weight = share / max(sum.sky_bounce.w, 1e-20);
    let scale = probe_volumes.tint * weight / (255.0 * PLACES);
    return ShIrradiance(
        unpacked(sum.red, scale.r),
        unpacked(sum.green, scale.g),
        unpacked(sum.blue, scale.b),
        unpacked(sum.sky, weight / 65025.0),
        sum.sky_bounce * (weight / (65025.0 * 65025.0)),
    );
}

// A point from the anchor in a volume's cells, and in w the share of its light that the volume gives.
fn located(index: i32, point: vec3f, normal: vec3f) -> vec4f {
    let cells = (point - probe_volumes.list[index].origin) * probe_volumes.list[index].cells_per_metre + normal * LIFT;
    let outside = distance(cells, min(max(cells, probe_volumes.list[index].low), probe_volumes.list[index].high));
    return vec4f(cells, saturate(1.25 - 0.5 * outside) * probe_volumes.list[index].strength);
}

// `point` is from the anchor. Past the last volume, there is only the open sky.
fn irradiance_at(point: vec3f, normal: vec3f) -> ShIrradiance {
    @if(SEVERAL_PROBE_VOLUMES) {
        var sum = ShIrradiance();
        var left = 1.0;
        var next = 0;
        let count = i32(probe_volumes.count);
        // It runs a second time only where one volume fades into another.
        loop {
            var place: vec4f;
            loop {
                place = located(next, point, normal);
                next++;
                if (place.w > 0.0) | (next >= count) {
                    break;
                }
            }
            let g = in_volume(next - 1, place.xyz, place.w * left);
            sum = ShIrradiance(sum.red + g.red, sum.green + g.green, sum.blue + g.blue, sum.sky + g.sky, sum.sky_bounce + g.sky_bounce);
            left *= 1.0 - place.w;
            if (left <= 0.0) | (next >= count) {
                break;
            }
        }
        sum.sky.w += left;
        return sum;
    }
    @else {
        let place = located(0, point, normal);
        var g = in_volume(0, place.xyz, place.w);
        g.sky.w += 1.0 - place.w;
        return g;
    }
}

// Metres between the probes that light a point from the anchor, and `open` where there are none.
fn probe_spacing(point: vec3f, open: f32) -> f32 {
    var spacing = 0.0;
    var left = 1.0;
    var next = 0;
    loop {
        let share = located(next, point, vec3f(0.0)).w;
        spacing += share * left / max(probe_volumes.list[next].cells_per_metre, 1e-20);
        left *= 1.0 - share;
        next++;
        if (left <= 0.0) | (f32(next) >= probe_volumes.count) {
            break;
        }
    }
    return spacing + left * open;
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

// The sky's light, from the side on which it is open. `open` is the share of it that the surface sees.
fn open_sky(g: ShIrradiance, normal: vec3f, open: f32) -> vec3f {
    @if(SKY_LIGHT) {
        let bend = g.sky.xyz * (4.0 * saturate(2.0 - 2.2 * open));
        return stagelight::environment::sky_diffuse(normalize(normal * (g.sky.w + 1e-4) + bend + vec3f(0.0, 2e-4, 0.0)));
    }
    @else return vec3f(0.0);
}

fn blocked_sky(g: ShIrradiance) -> vec3f {
    return min(g.sky_bounce.rgb / max(1.0 - g.sky.w, 1e-3), vec3f(1.0));
}

// The radiance of a white matte surface, sky included. Any stage may call it while the flag PROBES is set.
fn diffuse_at(position: vec3f, normal: vec3f) -> vec3f {
    let g = irradiance_at(anchored(relative(position)), normal);
    let lit = evaluate(g, normal);
    return lit.rgb + open_sky(g, normal, lit.w) * mix(blocked_sky(g), vec3f(1.0), min(lit.w, 1.0));
}

fn probe_light(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    let g = irradiance_at(anchored(f.from_eye), f.normal);
    let lit = evaluate(g, s.normal);
    let sky = open_sky(g, s.normal, lit.w);
    // The probes blur so widely that toward a grazing direction they see the surface itself, so it leans to the normal.
    let toward = normalize(mix(reflect(-f.to_eye, s.normal), s.normal, 0.4 + 0.6 * s.roughness * s.roughness));
    let mirrored = evaluate(g, toward);
    let unhidden = min(mirrored.w / (0.5 + 0.5 * dot(toward, s.normal)), 1.0);
    // They also blur the sky's edge far more than a smooth surface would.
    let open = mix(smoothstep(0.15, 0.65, unhidden), unhidden, s.roughness);
    var out = ambient;
    out.diffuse = lit.rgb + sky * mix(blocked_sky(g), vec3f(1.0), min(lit.w, 1.0));
    out.specular = mirrored.rgb * saturate(4.0 - 4.0 * open) + mix(sky * blocked_sky(g), ambient.specular, open);
    return out;
}
