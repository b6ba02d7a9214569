// Grades, exposes and tone maps `source`, which is as large as the target and has premultiplied alpha.

import stagelight::color::{display_color, finite};
import stagelight::grading::{display_graded, scene_graded};
import stagelight::quad::Quad;
import stagelight::tone_curves::{dithered, exposure, grading, tone_curve};

var source: texture_2d<f32>;

// The context says that this does the grading. Without it, grading takes passes of its own.
@context(GRADED)
@fragment
fn tonemap(quad: Quad) -> @location(0) vec4f {
    let texel = textureLoad(source, vec2i(quad.pixel.xy), 0);
    let alpha = saturate(texel.a);
    if alpha < 0.002 && all(texel.rgb == vec3f(0.0)) {
        return vec4f(display_color(grading.background), 0.0);
    }
    var light = finite(texel.rgb);
    @if(CLAMPED_SAMPLES) { light = stagelight::clamp_samples::resolved(light, quad.uv); }
    light /= select(alpha, 1.0, alpha < 0.002);
    var color = tone_curve(scene_graded(light, quad.uv) * exposure());
    @if(TONEMAP_APPLIES_GAMMA) { color = display_graded(color); }
    return vec4f(dithered(color, quad.pixel.xy), alpha);
}
