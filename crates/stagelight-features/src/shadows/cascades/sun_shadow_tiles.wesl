// Resets those of a cascade's 16 by 16 tiles whose bits are set in `view.extra`.

import stagelight::quad::tile_corner;
import stagelight::view::view;

var source: texture_2d<f32>;

// Six vertices to a tile. Those of a tile that stays all fall on one point.
fn reset_corner(index: u32) -> vec4f {
    let tile = vec2u(index / 6u % 16u, index / 96u);
    let wanted = (u32(view.extra[tile.y / 4u][tile.y % 4u]) >> tile.x) & 1u;
    return vec4f(vec2f(tile + tile_corner(index) * wanted) / 8.0 - 1.0, 0.0, 1.0);
}

@context(CLEAR) @depth_test(always) @cull(none)
@vertex
fn clear(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return reset_corner(index);
}

@vertex
fn tiles(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return reset_corner(index);
}

// Drawn, not copied: GL cannot copy depth.
@context(RESTORE) @depth_test(always) @cull(none)
@fragment
fn restore(@builtin(position) pixel: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(source, vec2i(pixel.xy), 0).x;
}
