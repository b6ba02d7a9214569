// The share of the studio's light that the scene keeps from the floor. The map's u runs along +X and its v along +Z.

import stagelight::quad::Quad;
import stagelight::view::{relative, relative_position};

const TAU = 6.2831853;
const DIRECTIONS = 6;
const STEPS = 10;

struct Place {
    // The middle of the map, on the floor.
    centre: vec3f,
    uv_per_metre: f32,
    // In uv: the scene's height, and how far its shadow reaches.
    tall: f32,
    reach: f32,
}

var<uniform> floor_place: Place;
// Depths, as seen from below and from above.
var underside: texture_2d<f32>;
var topside: texture_2d<f32>;
var noisy: texture_2d<f32>;
@initial(0) @wrap(clamp) @filtering(bilinear) var floor_shadow: texture_2d<f32>;
var floor_shadow_sampler: sampler;

// The lowest and highest that the scene is over a point, in uv. The first is the greater where there is nothing.
fn extent(uv: vec2f) -> vec2f {
    let last = vec2f(textureDimensions(topside)) - 1.0;
    let below = textureLoad(underside, vec2i(saturate(vec2f(uv.x, 1.0 - uv.y)) * last + 0.5), 0).x;
    let above = textureLoad(topside, vec2i(saturate(uv) * last + 0.5), 0).x;
    // A single sheet faces only one of the two views.
    let ends = vec2f(select(1.0 - below, above, below == 0.0), select(above, 1.0 - below, above == 0.0));
    return select(max(ends * 1.02 - 0.01, vec2f(0.0)), vec2f(1.0, 0.0), below + above == 0.0) * floor_place.tall;
}

// Each direction's sky is cut into 32 bands of equal light, and each column of the scene hides a run of them.
@context(OCCLUSION)
@fragment
fn occlusion(quad: Quad) -> @location(0) vec4f {
    // The blur spans this pattern just once.
    let cell = vec2u(quad.pixel.xy) % 4u;
    let order = f32(cell.x * 4u + cell.y);
    var sum = vec2f(0.0);
    for (var direction = 0; direction < DIRECTIONS; direction++) {
        let turn = (f32(direction) + order / 16.0) * (TAU / f32(DIRECTIONS));
        let along = vec2f(cos(turn), sin(turn));
        var hidden = 0u;
        for (var step = 0; step < STEPS; step++) {
            let near = (f32(step) + fract(order * 0.4375)) / f32(STEPS);
            let spans = floor_place.reach * vec2f(near * near, (near + 1.0 / f32(STEPS)) * (near + 1.0 / f32(STEPS)));
            let column = extent(quad.uv + along * spans.x);
            // The squared sines of its foot's and its head's elevations. Squared again, they favour light from overhead.
            let sines = column * column / max(column * column + spans.yx * spans.yx, vec2f(1e-12));
            let bands = vec2u(mix(sines, sines * sines, 0.6) * 31.0 + 0.5);
            hidden |= select(0u, (2u << bands.y) - (1u << bands.x), column.x <= column.y);
        }
        // More light comes from the side of the key light.
        sum += vec2f(f32(count_bits(hidden >> 1u)) / 31.0, 1.0) * (1.0 + dot(along, vec2f(-0.32, 0.51)));
    }
    let over = extent(quad.uv);
    // What lies on the floor hides all of it.
    return vec4f(max(sum.x / sum.y, f32(over.x <= min(over.y, floor_place.tall * 0.004))));
}

@context(BLUR)
@fragment
fn blur(quad: Quad) -> @location(0) vec4f {
    let last = vec2i(textureDimensions(noisy)) - 1;
    var sum = 0.0;
    for (var index = 0; index < 25; index++) {
        let offset = vec2i(index % 5, index / 5) - 2;
        let weights = select(vec2f(1.0), vec2f(0.5), abs(offset) == vec2i(2));
        sum += textureLoad(noisy, clamp(vec2i(quad.pixel.xy) + offset, vec2i(0), last), 0).x * weights.x * weights.y;
    }
    let inside = smoothstep(vec2f(0.0), vec2f(0.5 * floor_place.reach), min(quad.uv, 1.0 - quad.uv) - 1.0 / vec2f(last));
    return vec4f(sum / 16.0 * inside.x * inside.y);
}

// What multiplies the backdrop at a pixel, which looks along `ray`.
fn floor_light(uv: vec2f, ray: vec3f) -> f32 {
    let start = relative_position(uv, 1.0) - relative(floor_place.centre);
    let hit = start.xz + ray.xz * (start.y / max(-ray.y, 1e-9));
    let shadow = textureSampleLevel(floor_shadow, floor_shadow_sampler, saturate(hit * floor_place.uv_per_metre + 0.5), 0.0).x;
    return 1.0 - 0.92 * select(0.0, shadow, start.y > 0.0 && ray.y < 0.0);
}

// GL ES 3.0 and WebGL2 have no `countOneBits`.
fn count_bits(bits: u32) -> u32 {
    let pairs = bits - ((bits >> 1u) & 0x55555555u);
    let nibbles = (pairs & 0x33333333u) + ((pairs >> 2u) & 0x33333333u);
    return (((nibbles + (nibbles >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u;
}
