// Shades the G-buffer with the sky and every light at once. Its buffers are as large as the target.

import stagelight::gbuffer::unfold_normal;
import stagelight::quad::Quad;
import stagelight::shading::{fragment_at, shade};
import stagelight::types::Surface;
import stagelight::view::relative_position;

var gbuffer_color: texture_2d<f32>;
var gbuffer_normals: texture_2d<f32>;
var gbuffer_finish: texture_2d<f32>;
@initial(0) var gbuffer_emissive: texture_2d<f32>;
var gbuffer_depth: texture_2d<f32>;

@context(SHADE)
@fragment
fn deferred(quad: Quad) -> @location(0) vec4f {
    let pixel = vec2i(quad.pixel.xy);
    let emissive = textureLoad(gbuffer_emissive, pixel, 0);
    if emissive.a == 0.0 {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let color = textureLoad(gbuffer_color, pixel, 0);
    let normals = textureLoad(gbuffer_normals, pixel, 0);
    let finish = textureLoad(gbuffer_finish, pixel, 0);
    let from_eye = relative_position(quad.uv, textureLoad(gbuffer_depth, pixel, 0).x);
    let f = fragment_at(from_eye, quad.pixel.xy, unfold_normal(normals.zw));
    let variance = (emissive.a - 1.0) * (emissive.a - 1.0);
    return shade(f, Surface(color.rgb, 1.0, unfold_normal(normals.xy), finish.x, finish.y, color.a, emissive.rgb, variance));
}
