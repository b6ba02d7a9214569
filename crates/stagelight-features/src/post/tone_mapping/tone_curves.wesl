// From exposed light to what the display can show. Both sides are linear.

struct Grading {
    // sRGB: the colour of wholly transparent pixels.
    background: vec3f,
    @initial(1) exposure: f32,
}

var<uniform> grading: Grading;

// The Khronos PBR Neutral curve: colours below the shoulder keep their values.
fn neutral(light: vec3f) -> vec3f {
    const SHOULDER = 0.76;
    const HEADROOM = 1.0 - SHOULDER;
    let least = min(light.r, min(light.g, light.b));
    let shifted = light - select(0.04, least - 6.25 * least * least, least < 0.08);
    let peak = max(max(shifted.r, max(shifted.g, shifted.b)), SHOULDER);
    let fitted = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - SHOULDER);
    return mix(vec3f(fitted), shifted * (fitted / peak), 1.0 / (0.15 * (peak - fitted) + 1.0));
}

// Hill's fit to the ACES reference and output transforms.
fn aces(light: vec3f) -> vec3f {
    let wide = mat3x3f(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777) * light;
    let curved = (wide * (wide + 0.0245786) - 0.000090537) / (wide * (0.983729 * wide + 0.4329510) + 0.238081);
    return mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602) * curved;
}

// The curve that the `tonemap` setting picks. Debug views and gamma-space content are display values already.
fn tone_curve(light: vec3f) -> vec3f {
    @if(TONEMAP_NONE || VIEW_ALBEDO || VIEW_NORMALS || GAMMA_SPACE) return saturate(light);
    @elif(TONEMAP_ACES) return saturate(aces(light));
    @else return saturate(neutral(light));
}

fn exposure() -> f32 {
    @if(VIEW_ALBEDO || VIEW_NORMALS) return 1.0;
    @else return grading.exposure;
}
