// How the lights of a view are laid out for shaders. Positions are from the anchor.

import texture_table::light_rows;

struct LightGrid {
    // A plane that gives a point's depth, scaled so that its square root is the slice.
    slices: vec4f,
    // A point's slabs are its place along the two axes of the world that follow `thinnest`, times xy, plus zw.
    slabs: vec4f,
    // The size of the depth buffer, in tiles.
    tile_extent: vec2f,

    tiles: vec2u,
    // Rows of `light_masks` in one mask, at 128 lights to a row.
    groups: u32,
    count: u32,
    // 1 if tiles are bounded by the depth buffer.
    culls: u32,
    // Faces that may need drawing.
    jobs: u32,
    thinnest: u32,
    // Metres from a light to the near plane of its shadow.
    near: f32,
}

var<uniform> light_grid: LightGrid;

// `light_rows` has these for each light:
// xyz is its position, and w is 1 / range squared, or 0 for a directional light.
const PLACE = 0u;
// rgb is its intensity, and the bits of w are its block of the atlas.
const COLOR = 1u;
// xyz is its axis, and w is added to the scaled cosine to give the cone's falloff.
const AXIS = 2u;
// x scales the cosine. y is the zoom of a shadow that has one face, or 0. z is 1 / the depth of a directional shadow,
// or minus the metres of a Horde3D light's bias.
// w is twice the index of its handle, plus 1 if it may light a surface that the depth buffer lacks.
const LENS = 3u;
// The sphere round all that it reaches.
const BOUNDS = 4u;
const ROWS = 5u;

// `light_masks` holds the masks of the first axis's slabs, of the second's, of the slices, and then of the tiles.
const SLABS = 64u;
const FIRST_TILE = 3u * SLABS;
const TILE_PIXELS = 16u;

// The index of a light's handle.
fn light_slot(light: u32) -> u32 {
    return u32(light_rows::row(light * ROWS + LENS).w) >> 1u;
}

// A tile has two masks. The second, for surfaces that take shadows, lacks the lights that cannot reach past a wall.
fn tile_mask(tile: vec2u, shadowed: bool) -> u32 {
    return FIRST_TILE + (tile.y * light_grid.tiles.x + tile.x) * 2u + u32(shadowed);
}

// The lowest bit that is set in a row.
fn first_light(row: vec4u) -> u32 {
    let filled = row != vec4u(0u);
    let word = select(select(select(3u, 2u, filled.z), 1u, filled.y), 0u, filled.x);
    let bits = select(select(select(row.w, row.z, filled.z), row.y, filled.y), row.x, filled.x);
    // The exponent of a float counts the zeros, which WebGL2 has no function for.
    return word * 32u + (((bitcast<u32>(f32(bitcast<i32>(bits & (~bits + 1u)))) >> 23u) + 1u) & 31u);
}

fn without_first(row: vec4u) -> vec4u {
    let borrows = vec4(true, row.x == 0u, (row.x | row.y) == 0u, (row.x | row.y | row.z) == 0u);
    return row & (row - vec4u(borrows));
}
