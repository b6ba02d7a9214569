// Takes from each tile the lights in whose shadow all of it lies. Most lights that reach a room are behind its walls,
// and a few hundred texels read here save a shadow lookup and a reflection at each of the tile's pixels.

import stagelight::light_tiles::{Segment, depths_row, lit_segment, tile_cone, tile_row};
import stagelight::light_grid::{AXIS, COLOR, LENS, ROWS, first_light, light_grid, without_first};
import stagelight::light_shadows::{BORDER, atlas_block, right_of};
import texture_table::light_rows;

var light_atlas: texture_2d<f32>;
var<storage, read_write> light_masks: array<vec4u>;

// Past this many texels, the test would cost more than it could save. On a GPU, a whole wave waits for its longest.
@if(FOR_GPU) const MOST_TEXELS = 100;
@else const MOST_TEXELS = 640;

// Some texels of one face, and the nearest depth that a lookup among them can have.
struct Footprint {
    low: vec2i,
    high: vec2i,
    depth: f32,
}

// A face that does not have all of the segment before it gives an infinite depth.
fn footprint(light: u32, part: Segment, face: u32) -> Footprint {
    let block = atlas_block(light_rows::bits(light * ROWS + COLOR).w);
    let lens = light_rows::row(light * ROWS + LENS);
    let cell = vec2f(vec2i(vec2u(face % 3u, face / 3u)));
    let axis = vec3f(vec3f(cell.x) == vec3f(0.0, 1.0, 2.0));
    let side = 1.0 - 2.0 * cell.y;
    // Right, down and ahead.
    var basis = mat3x3f(axis.zxy * -side, -axis.yzx, axis * side);
    var centre = (block.xy + cell + 0.5) * block.z;
    var half = block.z * 0.5 - BORDER;
    var zoom = 1.0;
    if lens.y != 0.0 {
        let ahead = light_rows::row(light * ROWS + AXIS).xyz;
        basis = mat3x3f(right_of(ahead), cross(ahead, right_of(ahead)), ahead);
        centre = (block.xy + 1.0) * block.z;
        half = block.z - BORDER;
        zoom = lens.y;
    }
    let first = ball_bounds(part.first * basis, part.margin);
    let last = ball_bounds(part.last * basis, part.margin);
    let bounds = clamp(vec4f(min(first.xy, last.xy), max(first.zw, last.zw)) * zoom, vec4f(-1.0), vec4f(1.0));
    // The filter reads more texels on every side.
    @if(HAS_LIGHT_ATLAS_DEPTHS) let more = 1.51 + stagelight::light_shadows::widest_penumbra(half + BORDER);
    @elif(STIPPLED_SHADOWS) let more = 1.51;
    @else let more = 1.01;
    let texels = vec4i(centre.xyxy + bounds * half + vec4f(-more, -more, more, more));
    let nearest = min(dot(part.first, basis[2]), dot(part.last, basis[2])) - part.margin;
    let testable = (nearest > light_grid.near) & (block.z != 0.0) & (lens.z == 0.0);
    return Footprint(texels.xy, texels.zw, select(1e30, light_grid.near * 1.001 / nearest, testable));
}

// The least and greatest x / z and y / z in a ball that lies wholly ahead.
fn ball_bounds(centre: vec3f, radius: f32) -> vec4f {
    let ahead2 = max(centre.z * centre.z - radius * radius, 1e-30);
    let spread = radius * sqrt(centre.xy * centre.xy + ahead2);
    return vec4f(centre.xy * centre.z - spread, centre.xy * centre.z + spread) / ahead2;
}

fn is_dark(area: Footprint) -> bool {
    let size = area.high - area.low + 1;
    var dark = (area.depth < 1.0) & (size.x * size.y <= MOST_TEXELS);
    var at = area.low;
    loop {
        let next = min(at + 1, area.high);
        let upper = min(textureLoad(light_atlas, at, 0).x, textureLoad(light_atlas, vec2i(next.x, at.y), 0).x);
        let lower = min(textureLoad(light_atlas, vec2i(at.x, next.y), 0).x, textureLoad(light_atlas, next, 0).x);
        dark = dark & (min(upper, lower) > area.depth);
        at = select(vec2i(at.x + 2, at.y), vec2i(area.low.x, at.y + 2), next.x == area.high.x);
        if !dark | (at.y > area.high.y) {
            break;
        }
    }
    return dark;
}

// z is the group of 128 lights.
@compute @workgroup_size(8, 8)
fn drop_shadowed(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= light_grid.tiles) {
        return;
    }
    let cone = tile_cone(id.xy);
    let depths = bitcast<vec3f>(light_masks[depths_row(id.xy)].xyz);
    var kept = light_masks[tile_row(id.xy, true) + id.z];
    var left = kept;
    while any(left != vec4u(0u)) {
        let light = id.z * 128u + first_light(left);
        let rest = without_first(left);
        let part = lit_segment(light, cone, depths);
        var faces = part.needs & 63u;
        var dark = faces != 0u;
        loop {
            dark = dark & is_dark(footprint(light, part, min(firstTrailingBit(faces), 5u)));
            faces &= faces - 1u;
            if !dark | (faces == 0u) {
                break;
            }
        }
        kept ^= select(vec4u(0u), left ^ rest, dark);
        left = rest;
    }
    light_masks[tile_row(id.xy, true) + id.z] = kept;
}
