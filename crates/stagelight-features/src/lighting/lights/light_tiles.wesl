// The part of the world that a tile of pixels shows, and how much of it a light reaches.

import stagelight::anchor::{anchored, mesh_error};
import stagelight::light_grid::{AXIS, BOUNDS, COLOR, LENS, PLACE, ROWS, light_grid, tile_mask};
import stagelight::light_shadows::{BORDER, MOST_LIFT, atlas_block};
import stagelight::view::{view, view_position};
import texture_table::light_rows;

const FAR_AWAY = 1e18;
const SHADED = 64u;

fn tile_row(tile: vec2u, shadowed: bool) -> u32 {
    return tile_mask(tile, shadowed) * light_grid.groups;
}

// The tiles' depths follow their masks.
fn depths_row(tile: vec2u) -> u32 {
    return tile_row(vec2u(0u, light_grid.tiles.y), false) + tile.y * light_grid.tiles.x + tile.x;
}

// All that a tile sees lies within `radius.x + radius.y * depth` of `origin + direction * depth`.
struct TileCone {
    origin: vec3f,
    direction: vec3f,
    radius: vec2f,
}

fn tile_cone(tile: vec2u) -> TileCone {
    let centre = view_position((vec2f(tile) + 0.5) / light_grid.tile_extent, 1.0);
    // A pixel and a half past the corner, for a multisampled edge that is shaded off its triangle.
    let corner = view_position((vec2f(tile) + 1.1) / light_grid.tile_extent, 1.0);
    let radius = distance(centre.xy, corner.xy);
    var cone = TileCone(vec3f(0.0), centre / -centre.z, vec2f(0.0, radius / -centre.z));
    if view.orthographic > 0.5 {
        cone = TileCone(vec3f(centre.xy, 0.0), vec3f(0.0, 0.0, -1.0), vec2f(radius, 0.0));
    }
    let origin = view.world_from_view * vec4f(cone.origin, 0.0);
    return TileCone(anchored(origin.xyz), (view.world_from_view * vec4f(cone.direction, 0.0)).xyz, cone.radius);
}

// A bit for each face of a cube that holds part of a box, which is given from the light.
fn cube_faces(low: vec3f, high: vec3f) -> u32 {
    let gap = max(max(low, -high), vec3f(0.0));
    let across = max(gap.yzx, gap.zxy);
    let bits = (vec3u(high >= across) + vec3u(-low >= across) * 8u) * vec3u(1u, 2u, 4u);
    return bits.x | bits.y | bits.z;
}

// The part of a cone that may hold surfaces within a light's reach.
struct Segment {
    // 0 if there is none, and otherwise SHADED with a bit for each face of the shadow that it needs.
    needs: u32,
    // Its ends, from the light.
    first: vec3f,
    last: vec3f,
    // How far from the line between them a surface may look up its shadow.
    margin: f32,
}

// `depths` is the tile's nearest surface, its farthest, and the end of its open space, in metres.
fn lit_segment(light: u32, cone: TileCone, depths: vec3f) -> Segment {
    let place = light_rows::row(light * ROWS + PLACE);
    let lens = light_rows::row(light * ROWS + LENS);
    let bounds = light_rows::row(light * ROWS + BOUNDS);
    var span = select(depths.xy, vec2f(view.near, depths.z), (u32(lens.w) & 1u) != 0u);
    let to_centre = bounds.xyz - cone.origin;
    let depth = -dot(to_centre, view.world_from_view[2].xyz);
    let any_surface = span.x <= span.y;
    span = vec2f(max(span.x, depth - bounds.w), min(span.y, depth + bounds.w));
    let radius = cone.radius.x + cone.radius.y * span.y;

    let length2 = dot(cone.direction, cone.direction);
    let closest = dot(to_centre, cone.direction) / length2;
    let miss = to_centre - cone.direction * closest;
    let chord2 = ((bounds.w + radius) * (bounds.w + radius) - dot(miss, miss)) / length2;
    let chord = sqrt(max(chord2, 0.0));
    span = vec2f(max(span.x, closest - chord), min(span.y, closest + chord));
    let first = cone.origin + cone.direction * span.x - place.xyz;
    let last = cone.origin + cone.direction * span.y - place.xyz;

    // The distance from the cone's side to the sphere round that segment.
    let axis = light_rows::row(light * ROWS + AXIS);
    let cosine = select(-1.0, clamp(-axis.w / lens.x, -1.0, 1.0), lens.x != 0.0);
    let middle = (first + last) * 0.5;
    let along = dot(middle, axis.xyz);
    let gap = length(middle - axis.xyz * along) * cosine - along * sqrt(1.0 - cosine * cosine);
    let in_cone = (cosine <= 0.0) | (gap <= distance(first, last) * 0.5 + radius);

    let face = atlas_block(light_rows::bits(light * ROWS + COLOR).w).z;
    let size = max(select(face * 0.5 - BORDER, (face - BORDER) * lens.y, lens.y != 0.0), 1.0);
    let strays = mesh_error(last + place.xyz);
    let margin = radius + strays + (max(length(first), length(last)) + radius + strays) * MOST_LIFT / size;
    let faces = select(cube_faces(min(first, last) - margin, max(first, last) + margin), select(1u, 3u, place.w == 0.0), lens.y != 0.0);
    let reached = select((span.x <= span.y) & (chord2 >= 0.0) & in_cone, any_surface, place.w == 0.0);
    return Segment(select(0u, SHADED | faces, reached), first, last, margin);
}
