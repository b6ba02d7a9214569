// Dims the ambient light by what `horizons.wesl` found.

import stagelight::types::{Ambient, Fragment, Surface};
import stagelight::view::view;

// x is the radius, in metres.
var<uniform> occlusion_reach: vec4f;
@expendable(70) var screen_occlusion: texture_2d<f32>;

// From the four nearest texels, as far as they lie on this surface. Grass is in none, and is left as it is.
fn visibility(f: Fragment) -> f32 {
    let size = vec2i(textureDimensions(screen_occlusion));
    let at = f.pixel * view.texel * vec2f(size) - 0.5;
    let low = max(vec2i(floor(at)), vec2i(0));
    let high = min(low + 1, size - 1);
    let a = textureLoad(screen_occlusion, low, 0).xy;
    let b = textureLoad(screen_occlusion, vec2i(high.x, low.y), 0).xy;
    let c = textureLoad(screen_occlusion, vec2i(low.x, high.y), 0).xy;
    let d = textureLoad(screen_occlusion, high, 0).xy;

    let depth = -dot(f.from_eye, view.world_from_view[2].xyz) / occlusion_reach.x;
    let texel = 2.0 / (view.clip_from_view[1].y * f32(size.y)) * select(depth, 1.0 / occlusion_reach.x, view.orthographic > 0.5);
    let tolerance = 0.003 * abs(depth) + 2.5 * texel / max(abs(dot(f.normal, f.to_eye)), 0.08);
    let near = saturate(1.0 - abs(vec4f(a.y, b.y, c.y, d.y) - depth) / tolerance);
    let share = saturate(at - vec2f(low));
    let weights = near * (vec4f(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4f(1.0 - share.yy, share.yy) + 0.01);
    return (dot(weights, vec4f(a.x, b.x, c.x, d.x)) + 1e-5) / (dot(weights, vec4f(1.0)) + 1e-5);
}

fn occlude(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    // A material's own map has some of the same, so the darker of the two counts.
    let seen = min(visibility(f) / max(s.occlusion, 1e-3), 1.0);
    // What hides the light passes some on, as if it had this surface's colour and were half as well lit.
    let passed = saturate(s.base_color) * 0.5;
    let bounced = seen / (1.0 - passed * (1.0 - seen));
    // A narrow lobe is hidden less head on, and more at a grazing angle (Lagarde and de Rousiers).
    let lobe = saturate(pow(saturate(dot(s.normal, f.to_eye)) + seen + 1e-6, exp2(-16.0 * s.roughness * s.roughness - 1.0)) - 1.0 + seen);
    var out = ambient;
    out.diffuse *= bounced;
    out.specular *= mix(lobe, 1.0, seen * seen);
    return out;
}
