// Opens the rectangles of `view.extra` in a depth buffer that hides everything, so that only they are shaded.

import stagelight::quad::tile_corner;
import stagelight::view::view;

// Each is its least and greatest corners in clip space.
@context(OPEN) @depth_test(always) @cull(none)
@vertex
fn open(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let window = view.extra[index / 6u];
    return vec4f(mix(window.xy, window.zw, vec2f(tile_corner(index))), 0.0, 1.0);
}
