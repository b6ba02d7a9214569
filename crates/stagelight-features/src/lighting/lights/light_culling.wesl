// Finds each tile's lights, and calls off the shadow faces that no tile needs or that are already drawn.

import stagelight::light_tiles::{FAR_AWAY, depths_row, lit_segment, tile_cone, tile_row};
import stagelight::light_grid::{TILE_PIXELS, light_grid};
import stagelight::view::{linear_depth, view};

@if(MULTISAMPLED) var seen_depth: texture_multisampled_2d<f32>;
@else var seen_depth: texture_2d<f32>;
var<storage, read_write> light_masks: array<vec4u>;
// A word for each light with a bit for each face that is needed, then the jobs, then their draws. See `gpu_culling.rs`.
var<storage, read_write> light_work: array<atomic<u32>>;
// The version that each face of each atlas holds.
var<storage, read_write> face_versions: array<u32>;

const JOB_WORDS = 12u;
const DRAW_WORDS = 5u;

// Four samples, from four pixels of a row or from one pixel.
fn four_depths(pixel: vec2u) -> vec4f {
    let last = textureDimensions(seen_depth) - 1u;
    @if(MULTISAMPLED) let columns = vec4u(min(pixel.x, last.x));
    @else let columns = min(pixel.x + vec4u(0u, 1u, 2u, 3u), vec4u(last.x));
    @if(MULTISAMPLED) let samples = vec4i(0, 1, 2, 3);
    @else let samples = vec4i(0);
    let row = min(pixel.y, last.y);
    return vec4f(
        textureLoad(seen_depth, vec2u(columns.x, row), samples.x).x,
        textureLoad(seen_depth, vec2u(columns.y, row), samples.y).x,
        textureLoad(seen_depth, vec2u(columns.z, row), samples.z).x,
        textureLoad(seen_depth, vec2u(columns.w, row), samples.w).x,
    );
}

fn least(values: vec4f) -> f32 {
    return min(min(values.x, values.y), min(values.z, values.w));
}

@if(MULTISAMPLED) const STRIDE = 1u;
@else const STRIDE = 4u;

// The nearest depth, the farthest, and the farthest that is not the background's, of every `step`th pixel of a tile.
fn depth_range(tile: vec2u, first: u32, step: u32) -> vec3f {
    var depths = vec3f(0.0, 1.0, 1.0);
    for (var at = first; at < TILE_PIXELS * TILE_PIXELS; at += step) {
        let four = four_depths(tile * TILE_PIXELS + vec2u(at % TILE_PIXELS, at / TILE_PIXELS));
        let solid = select(four, vec4f(1.0), four == vec4f(0.0));
        depths = vec3f(max(depths.x, -least(-four)), min(depths.yz, vec2f(least(four), least(solid))));
    }
    return depths;
}

// The bits of depths, which order as the depths do. The last two are inverted, so that all start from 0.
var<workgroup> tile_depths: array<atomic<u32>, 3>;

// A workgroup for each tile.
@if(FOR_GPU)
@context(DEPTHS)
@compute @workgroup_size(64)
fn reduce_depths(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    let own = bitcast<vec3u>(abs(depth_range(tile.xy, lane * STRIDE, 64u * STRIDE)));
    atomicMax(&tile_depths[0], own.x);
    atomicMax(&tile_depths[1], ~own.y);
    atomicMax(&tile_depths[2], ~own.z);
    workgroupBarrier();
    if lane == 0u {
        let bits = vec3u(atomicLoad(&tile_depths[0]), ~atomicLoad(&tile_depths[1]), ~atomicLoad(&tile_depths[2]));
        store_depths(tile.xy, bitcast<vec3f>(bits));
    }
}

// A thread for each tile, since a barrier costs a software rasteriser more than the loop.
@if(!FOR_GPU)
@context(DEPTHS)
@compute @workgroup_size(8, 8)
fn find_depths(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < light_grid.tiles) {
        store_depths(id.xy, depth_range(id.xy, 0u, STRIDE));
    }
}

fn store_depths(tile: vec2u, depths: vec3f) {
    // Wide enough for the rounding of a 24-bit buffer, and of positions that a G-buffer holds.
    let slack = depths * vec3f(1.002, 0.998, 0.998) + vec3f(2e-7, -2e-7, -2e-7);
    let metres = vec3f(linear_depth(slack.x), linear_depth(max(slack.y, 0.0)), linear_depth(max(slack.z, 0.0)));
    let surfaces = select(metres.xz, vec2f(FAR_AWAY, -FAR_AWAY), depths.x == 0.0);
    light_masks[depths_row(tile)] = bitcast<vec4u>(vec4f(surfaces, select(metres.y, FAR_AWAY, slack.y <= 0.0), 0.0));
}

// z is the group of 128 lights.
@context(MASKS)
@compute @workgroup_size(8, 8)
fn find_masks(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= light_grid.tiles) {
        return;
    }
    let cone = tile_cone(id.xy);
    var depths = vec3f(view.near, FAR_AWAY, FAR_AWAY);
    if light_grid.culls != 0u {
        depths = bitcast<vec3f>(light_masks[depths_row(id.xy)].xyz);
    }
    var mask = vec4u(0u);
    let count = min(light_grid.count - id.z * 128u, 128u);
    for (var step = 0u; step < count; step++) {
        let light = id.z * 128u + step;
        let needed = lit_segment(light, cone, depths).needs;
        if needed != 0u {
            mask |= select(vec4u(0u), vec4u(1u << (step & 31u)), vec4u(step >> 5u) == vec4u(0u, 1u, 2u, 3u));
            // Most tiles have nothing to add, and a load is far cheaper than a contended write.
            if (needed & ~atomicLoad(&light_work[light])) != 0u {
                atomicOr(&light_work[light], needed);
            }
        }
    }
    light_masks[tile_row(id.xy, false) + id.z] = mask;
    light_masks[tile_row(id.xy, true) + id.z] = mask;
}

const HIDDEN = 0u;
const DRAWN = 1u;
const CURRENT = 2u;

// A job is a rectangle, then: light, face, slot, version, first draw, count of draws, and outcome.
@context(GATE)
@compute @workgroup_size(64)
fn gate(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= light_grid.jobs {
        return;
    }
    let job = ((light_grid.count + 3u) & ~3u) + id.x * JOB_WORDS;
    let faces = atomicLoad(&light_work[atomicLoad(&light_work[job + 4u])]);
    let needed = ((faces >> atomicLoad(&light_work[job + 5u])) & 1u) != 0u;
    let slot = atomicLoad(&light_work[job + 6u]);
    let version = atomicLoad(&light_work[job + 7u]);
    let outcome = select(select(HIDDEN, DRAWN, needed), CURRENT, face_versions[slot] == version);
    atomicStore(&light_work[job + 10u], outcome);
    if outcome == DRAWN {
        face_versions[slot] = version;
        return;
    }
    atomicStore(&light_work[job + 2u], atomicLoad(&light_work[job]));
    let first = atomicLoad(&light_work[job + 8u]);
    let draws = atomicLoad(&light_work[job + 9u]);
    for (var draw = 0u; draw < draws; draw++) {
        // Its count of instances.
        atomicStore(&light_work[first + draw * DRAW_WORDS + 1u], 0u);
    }
}
