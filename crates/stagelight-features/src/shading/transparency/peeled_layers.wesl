// Lays down those of a pixel's layers whose turn it is: the latest of their own object's and those of the layers behind.

import stagelight::quad::tile_corner;
import stagelight::view::view;
import texture_table::peeled_rects;

// From the nearest. The last has no turn of its own.
var layer_0: texture_2d<f32>;
var layer_1: texture_2d<f32>;
var layer_2: texture_2d<f32>;
var layer_3: texture_2d<f32>;
var turns_0: texture_2d<f32>;
var turns_1: texture_2d<f32>;
var turns_2: texture_2d<f32>;

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) turn: f32,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let rect = peeled_rects::row(index / 6u);
    let uv = mix(rect.xy - 2.0 * view.texel, rect.zw + 2.0 * view.texel, vec2f(tile_corner(index)));
    return Corner(vec4f(clamp(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), vec2f(-1.0), vec2f(1.0)), 1.0, 1.0), f32(index / 6u));
}

fn turn_at(turns: texture_2d<f32>, pixel: vec2i) -> f32 {
    return dot(round(textureLoad(turns, pixel, 0).xy * 255.0), vec2f(1.0, 256.0));
}

fn over(near: vec4f, far: vec4f) -> vec4f {
    return near + far * (1.0 - near.a);
}

fn layers_of(turn: f32, pixel: vec2i) -> vec4f {
    let far = turn_at(turns_2, pixel);
    let middle = max(turn_at(turns_1, pixel), far);
    let near = max(turn_at(turns_0, pixel), middle);
    let due = vec3f(vec3f(near, middle, far) == vec3f(turn));
    let behind = over(textureLoad(layer_2, pixel, 0), textureLoad(layer_3, pixel, 0));
    return over(textureLoad(layer_0, pixel, 0) * due.x, over(textureLoad(layer_1, pixel, 0) * due.y, behind * due.z));
}

@blend(premultiplied) @depth_test(always) @depth_write(false) @cull(none)
@fragment
fn lay(corner: Corner) -> @location(0) vec4f {
    return layers_of(corner.turn, vec2i(corner.pixel.xy));
}
