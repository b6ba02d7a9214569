// The grades on either side of the tone curve, and passes of their own for a pipeline whose tone mapping lacks them.

import stagelight::color::{display_color, finite, linear_from_srgb, luminance, srgb_from_linear};
import stagelight::quad::Quad;
import stagelight::tone_curves::{exposure, grading};

struct ColorGrade {
    white_balance: mat3x3f,
    @initial(1) exponent: f32,
    desaturation: f32,
}

var<uniform> color_grade: ColorGrade;
var color_lut: texture_3d<f32>;
var color_lut_sampler: sampler;
var source: texture_2d<f32>;

// White balance and the mood's grade, on light that has yet to be exposed.
fn scene_graded(light: vec3f, uv: vec2f) -> vec3f {
    var graded = light;
    @if(WHITE_BALANCE) { graded = max(color_grade.white_balance * graded, vec3f(0.0)); }
    @if(MOOD) { graded = stagelight::mood::graded(graded, uv); }
    @if(PLAIN_BACKGROUND && (WHITE_BALANCE || MOOD)) {
        // The `background` setting is a colour to show. The grade fades out toward it, so smoke has no outline.
        let plain = display_color(grading.background);
        graded = mix(light, graded, saturate(distance(light * exposure(), plain) / (0.01 + 0.1 * luminance(plain))));
    }
    @if(VIEW_ALBEDO || VIEW_NORMALS) return light;
    @else return graded;
}

fn looked_up(srgb: vec3f) -> vec3f {
    let side = vec3f(textureDimensions(color_lut));
    return saturate(textureSampleLevel(color_lut, color_lut_sampler, (saturate(srgb) * (side - 1.0) + 0.5) / side, 0.0).rgb);
}

// The settings `lut`, `desaturate` and `gamma`, on a tone-mapped colour.
fn display_graded(toned: vec3f) -> vec3f {
    @if(!COLOR_LUT || VIEW_ALBEDO || VIEW_NORMALS) let color = toned;
    @elif(GAMMA_SPACE) let color = looked_up(toned);
    @else let color = linear_from_srgb(looked_up(srgb_from_linear(toned)));
    let greyed = mix(color, vec3f(luminance(color)), color_grade.desaturation);
    return select(pow(max(greyed, vec3f(1e-30)), vec3f(color_grade.exponent)), greyed, color_grade.exponent == 1.0);
}

fn texel_at(uv: vec2f) -> vec4f {
    return textureLoad(source, vec2i(uv * vec2f(textureDimensions(source))), 0);
}

@context(SCENE_GRADE)
@fragment
fn scene_grade(quad: Quad) -> @location(0) vec4f {
    let texel = texel_at(quad.uv);
    let alpha = select(saturate(texel.a), 1.0, texel.a < 0.002);
    return vec4f(scene_graded(finite(texel.rgb) / alpha, quad.uv) * alpha, texel.a);
}

@context(GAMMA)
@fragment
fn gamma(quad: Quad) -> @location(0) vec4f {
    let texel = texel_at(quad.uv);
    return vec4f(display_graded(texel.rgb), texel.a);
}
