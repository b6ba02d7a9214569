// Resets parts of a shadow map before casters are drawn to them: a load action would clear all of it.

import stagelight::quad::tile_corner;
import stagelight::view::view;

var static_casters: texture_2d<f32>;

struct Corner {
    @builtin(vertex_index) index: u32,
    // Two corners in clip space. Those of a face that the GPU has culled are the same.
    @if(!RESET_TILES) @location(0) rectangle: vec4f,
}

fn far_corner(in: Corner) -> vec4f {
    // Six vertices for each of 16 by 16 tiles. Those of a tile whose bit is clear in `view.extra` fall on one point.
    @if(RESET_TILES) {
        let tile = vec2u(in.index / 6u % 16u, in.index / 96u);
        let wanted = (u32(view.extra[tile.y / 4u][tile.y % 4u]) >> tile.x) & 1u;
        return vec4f(vec2f(tile + tile_corner(in.index) * wanted) / 8.0 - 1.0, 0.0, 1.0);
    }
    @else return vec4f(select(in.rectangle.xy, in.rectangle.zw, vec2((in.index & 1u) != 0u, in.index > 1u)), 0.0, 1.0);
}

@context(CLEAR) @depth_test(always) @cull(none)
@vertex
fn clear(in: Corner) -> @builtin(position) vec4f {
    return far_corner(in);
}

@vertex
fn cover(in: Corner) -> @builtin(position) vec4f {
    return far_corner(in);
}

// Drawn, not copied: GL gives zeros for a copy of depth, and a copy cannot be called off by the GPU.
@context(RESTORE) @depth_test(always) @cull(none)
@fragment
fn restore(@builtin(position) pixel: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(static_casters, vec2i(pixel.xy), 0).x;
}
