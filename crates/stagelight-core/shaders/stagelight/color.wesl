fn srgb_from_linear(light: vec3f) -> vec3f {
    let c = max(light, vec3f(0.0));
    return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, c * 12.92, c <= vec3f(0.0031308));
}

fn linear_from_srgb(encoded: vec3f) -> vec3f {
    let c = max(encoded, vec3f(0.0));
    return select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c <= vec3f(0.04045));
}

// What to write to the output for the display to show this sRGB colour.
fn display_color(srgb: vec3f) -> vec3f {
    @if(GAMMA_SPACE) return srgb;
    @else return linear_from_srgb(srgb);
}

fn luminance(light: vec3f) -> f32 {
    return dot(light, vec3f(0.2126, 0.7152, 0.0722));
}

// Within what a half float holds, with NaN as 0. It tests bits, since a compiler may assume that no float is NaN.
fn finite(light: vec3f) -> vec3f {
    let is_nan = (bitcast<vec3u>(light) & vec3u(0x7fffffffu)) > vec3u(0x7f800000u);
    return clamp(select(light, vec3f(0.0), is_nan), vec3f(0.0), vec3f(60000.0));
}
