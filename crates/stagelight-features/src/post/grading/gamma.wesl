// Greys and brightens `source`, a tone-mapped picture.

import stagelight::color::luminance;
import stagelight::quad::Quad;

struct GammaCurve {
    exponent: f32,
    desaturation: f32,
    // WebGL2 binds whole rows of sixteen bytes.
    unused: vec2f,
}

var<uniform> gamma_curve: GammaCurve;
var source: texture_2d<f32>;

@fragment
fn gamma(quad: Quad) -> @location(0) vec4f {
    let texel = textureLoad(source, vec2i(quad.uv * vec2f(textureDimensions(source))), 0);
    let color = mix(texel.rgb, vec3f(luminance(texel.rgb)), gamma_curve.desaturation);
    let curved = pow(max(color, vec3f(1e-30)), vec3f(gamma_curve.exponent));
    return vec4f(select(curved, color, gamma_curve.exponent == 1.0), texel.a);
}
