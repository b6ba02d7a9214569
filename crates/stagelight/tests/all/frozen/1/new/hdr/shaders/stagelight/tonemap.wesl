// Exposes and tone maps `source`, which is as large as the target and has premultiplied alpha.

import stagelight::color::{display_color, finite};
import stagelight::quad::Quad;
import stagelight::tone_curves::{exposure, grading, tone_curve};

var source: texture_2d<f32>;

@fragment
fn tonemap(quad: Quad) -> @location(0) vec4f {
    let texel = textureLoad(source, vec2i(quad.pixel.xy), 0);
    let alpha = saturate(texel.a);
    if alpha < 0.002 && all(texel.rgb == vec3f(0.0)) {
        return vec4f(display_color(grading.background), 0.0);
    }
    return vec4f(tone_curve(finite(texel.rgb) * (exposure() / select(alpha, 1.0, alpha < 0.002))), alpha);
}
