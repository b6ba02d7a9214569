// Finds each tile's lights, and calls off the shadow faces that no tile needs or that are already drawn.

import stagelight::light_grid::{AXIS, BOUNDS, COLOR, FIRST_TILE, LENS, PLACE, ROWS, BORDER, MOST_LIFT, TILE_PIXELS, atlas_block, light_grid};
import stagelight::view::{linear_depth, view, view_position};
import table::light_rows;

@if(MULTISAMPLED) var seen_depth: texture_multisampled_2d<f32>;
@else var seen_depth: texture_2d<f32>;
var<storage, read_write> light_masks: array<vec4u>;
// A word for each light with a bit for each face that is needed, then the jobs, then their draws. See `work.rs`.
var<storage, read_write> light_work: array<atomic<u32>>;
// The version that each face of each atlas holds.
var<storage, read_write> face_versions: array<u32>;

const FAR_AWAY = 1e18;
const SHADED = 64u;
const JOB_WORDS = 12u;
const DRAW_WORDS = 5u;

fn tile_index(tile: vec2u) -> u32 {
    return tile.y * light_grid.tiles.x + tile.x;
}

// The tiles' depths follow their masks.
fn depths_row(tile: vec2u) -> u32 {
    return (FIRST_TILE + light_grid.tiles.x * light_grid.tiles.y) * light_grid.groups + tile_index(tile);
}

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

@context(DEPTHS)
@compute @workgroup_size(8, 8)
fn find_depths(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= light_grid.tiles) {
        return;
    }
    @if(MULTISAMPLED) let stride = 1u;
    @else let stride = 4u;
    // The nearest depth, the farthest, and the farthest that is not the background's.
    var depths = vec3f(0.0, 1.0, 1.0);
    for (var at = 0u; at < TILE_PIXELS * TILE_PIXELS; at += stride) {
        let four = four_depths(id.xy * TILE_PIXELS + vec2u(at % TILE_PIXELS, at / TILE_PIXELS));
        let solid = select(four, vec4f(1.0), four == vec4f(0.0));
        depths = vec3f(max(depths.x, -least(-four)), min(depths.yz, vec2f(least(four), least(solid))));
    }
    // Wide enough for the rounding of a 24-bit buffer, and of positions that a G-buffer holds.
    let slack = depths * vec3f(1.002, 0.998, 0.998) + vec3f(2e-7, -2e-7, -2e-7);
    let metres = vec3f(linear_depth(slack.x), linear_depth(max(slack.y, 0.0)), linear_depth(max(slack.z, 0.0)));
    let surfaces = select(metres.xz, vec2f(FAR_AWAY, -FAR_AWAY), depths.x == 0.0);
    light_masks[depths_row(id.xy)] = bitcast<vec4u>(vec4f(surfaces, select(metres.y, FAR_AWAY, slack.y <= 0.0), 0.0));
}

// All that a tile sees lies within `radius.x + radius.y * depth` of `origin + direction * depth`.
struct Beam {
    origin: vec3f,
    direction: vec3f,
    radius: vec2f,
}

fn tile_beam(tile: vec2u) -> Beam {
    let centre = view_position((vec2f(tile) + 0.5) / light_grid.tile_extent, 1.0);
    // A pixel and a half past the corner, for a multisampled edge that is shaded off its triangle.
    let corner = view_position((vec2f(tile) + 1.1) / light_grid.tile_extent, 1.0);
    let radius = distance(centre.xy, corner.xy);
    var beam = Beam(vec3f(0.0), centre / -centre.z, vec2f(0.0, radius / -centre.z));
    if view.orthographic > 0.5 {
        beam = Beam(vec3f(centre.xy, 0.0), vec3f(0.0, 0.0, -1.0), vec2f(radius, 0.0));
    }
    let origin = view.world_from_view * vec4f(beam.origin, 1.0);
    return Beam(origin.xyz, (view.world_from_view * vec4f(beam.direction, 0.0)).xyz, beam.radius);
}

// A bit for each face of a cube that holds part of a box, which is given from the light.
fn cube_faces(low: vec3f, high: vec3f) -> u32 {
    let gap = max(max(low, -high), vec3f(0.0));
    let across = max(gap.yzx, gap.zxy);
    let bits = select(vec3u(0u), vec3u(1u, 2u, 4u), high >= across) | select(vec3u(0u), vec3u(8u, 16u, 32u), -low >= across);
    return bits.x | bits.y | bits.z;
}

// 0 if the light reaches nothing in this part of the beam, and otherwise SHADED with the faces that it needs.
fn needs(light: u32, beam: Beam, depths: vec3f) -> u32 {
    let place = light_rows::row(light * ROWS + PLACE);
    let lens = light_rows::row(light * ROWS + LENS);
    let bounds = light_rows::row(light * ROWS + BOUNDS);
    var span = select(depths.xy, vec2f(view.near, depths.z), (u32(lens.w) & 1u) != 0u);
    let to_centre = bounds.xyz - beam.origin;
    let depth = -dot(to_centre, view.world_from_view[2].xyz);
    let any_surface = span.x <= span.y;
    span = vec2f(max(span.x, depth - bounds.w), min(span.y, depth + bounds.w));
    let radius = beam.radius.x + beam.radius.y * span.y;

    let length2 = dot(beam.direction, beam.direction);
    let closest = dot(to_centre, beam.direction) / length2;
    let miss = to_centre - beam.direction * closest;
    let chord2 = ((bounds.w + radius) * (bounds.w + radius) - dot(miss, miss)) / length2;
    let chord = sqrt(max(chord2, 0.0));
    span = vec2f(max(span.x, closest - chord), min(span.y, closest + chord));
    let first = beam.origin + beam.direction * span.x - place.xyz;
    let last = beam.origin + beam.direction * span.y - place.xyz;

    // The distance from the cone's side to the sphere round that stretch.
    let axis = light_rows::row(light * ROWS + AXIS);
    let cosine = select(-1.0, clamp(-axis.w / lens.x, -1.0, 1.0), lens.x != 0.0);
    let middle = (first + last) * 0.5;
    let along = dot(middle, axis.xyz);
    let gap = length(middle - axis.xyz * along) * cosine - along * sqrt(1.0 - cosine * cosine);
    let in_cone = (cosine <= 0.0) | (gap <= distance(first, last) * 0.5 + radius);

    let size = max(atlas_block(light_rows::bits(light * ROWS + COLOR).w).z * 0.5 - BORDER, 1.0);
    let strays = max(dot(light_grid.mesh_error, vec4f(last + place.xyz, 1.0)), 0.0);
    let margin = radius + strays + (max(length(first), length(last)) + radius + strays) * MOST_LIFT / size;
    let faces = select(cube_faces(min(first, last) - margin, max(first, last) + margin), 1u, lens.y != 0.0);
    let reached = select((span.x <= span.y) & (chord2 >= 0.0) & in_cone, any_surface, place.w == 0.0);
    return select(0u, SHADED | faces, reached);
}

// z is the group of 128 lights.
@context(MASKS)
@compute @workgroup_size(8, 8)
fn find_masks(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= light_grid.tiles) {
        return;
    }
    let beam = tile_beam(id.xy);
    var depths = vec3f(view.near, FAR_AWAY, FAR_AWAY);
    if light_grid.culls != 0u {
        depths = bitcast<vec3f>(light_masks[depths_row(id.xy)].xyz);
    }
    var mask = vec4u(0u);
    let count = min(light_grid.count - id.z * 128u, 128u);
    for (var step = 0u; step < count; step++) {
        let light = id.z * 128u + step;
        let needed = needs(light, beam, depths);
        if needed != 0u {
            mask |= select(vec4u(0u), vec4u(1u << (step & 31u)), vec4u(step >> 5u) == vec4u(0u, 1u, 2u, 3u));
            // Most tiles have nothing to add, and a load is far cheaper than a contended write.
            if (needed & ~atomicLoad(&light_work[light])) != 0u {
                atomicOr(&light_work[light], needed);
            }
        }
    }
    light_masks[(FIRST_TILE + tile_index(id.xy)) * light_grid.groups + id.z] = mask;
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
    let needed = ((atomicLoad(&light_work[atomicLoad(&light_work[job + 4u])]) >> atomicLoad(&light_work[job + 5u])) & 1u) != 0u;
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
