// How many surfaces lie on each pixel: black for none, then blue, cyan, green, yellow, orange, red, and white from ten.

import stagelight::color::display_color;
import stagelight::quad::Quad;

var counts: texture_2d<f32>;

@fragment
fn heat(quad: Quad) -> @location(0) vec4f {
    var ramp = array(
        vec3f(0.0), vec3f(0.0, 0.2, 0.6), vec3f(0.0, 0.6, 0.8), vec3f(0.2, 0.8, 0.2), vec3f(1.0, 1.0, 0.0),
        vec3f(1.0, 0.6, 0.0), vec3f(1.0, 0.0, 0.0),
    );
    let count = round(textureLoad(counts, vec2i(quad.pixel.xy), 0).x * 255.0);
    return vec4f(display_color(mix(ramp[u32(min(count, 6.0))], vec3f(1.0), saturate((count - 6.0) / 4.0))), 1.0);
}
