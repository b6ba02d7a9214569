// From exposed light to what the display can show. Both sides are linear.

struct Grading {
    // sRGB: the colour of wholly transparent pixels.
    background: vec3f,
    // What pre-exposure has left.
    @initial(1) exposure: f32,
}

var<uniform> grading: Grading;

// The upper half of the Khronos PBR Neutral curve: colours below the shoulder keep their values, and brighter ones
// keep their hue as they are compressed and pale toward white.
fn shoulder(light: vec3f) -> vec3f {
    const SHOULDER = 0.76;
    const HEADROOM = 1.0 - SHOULDER;
    let peak = max(max(light.r, max(light.g, light.b)), SHOULDER);
    let fitted = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - SHOULDER);
    return mix(vec3f(fitted), light * (fitted / peak), 1.0 / (0.15 * (peak - fitted) + 1.0));
}

// The whole curve, which first takes away the 4% that a dielectric reflects of a white sky.
fn neutral(light: vec3f) -> vec3f {
    let least = min(light.r, min(light.g, light.b));
    return shoulder(light - select(0.04, least - 6.25 * least * least, least < 0.08));
}

// Sobotka's AgX: primaries drawn toward white, and a sigmoid over 10 stops below middle grey and 6.5 above it.
fn agx(light: vec3f) -> vec3f {
    let inset = mat3x3f(0.84248, 0.04233, 0.04238, 0.07843, 0.87847, 0.07843, 0.07922, 0.07917, 0.87914) * light;
    let stops = clamp(log2(max(inset, vec3f(1e-9)) / 0.18), vec3f(-10.0), vec3f(6.5));
    // The slope is 2 in the middle. Each half's scale makes it end at 0 or 1.
    let scale = select(vec3f(-0.51228), vec3f(0.54146), stops > vec3f(0.0));
    let power = select(vec3f(3.0), vec3f(3.25), stops > vec3f(0.0));
    let along = max(stops * (2.0 / 16.5) / scale, vec3f(1e-6));
    let encoded = 0.5 + scale * along / pow(1.0 + pow(along, power), 1.0 / power);
    let outset = mat3x3f(1.19688, -0.05290, -0.05297, -0.09802, 1.15190, -0.09804, -0.09903, -0.09896, 1.15107) * encoded;
    return pow(max(outset, vec3f(1e-9)), vec3f(2.2));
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
    @elif(TONEMAP_AGX) return saturate(agx(light));
    @elif(TONEMAP_NEUTRAL) return saturate(neutral(light));
    @else return saturate(shoulder(light));
}

// Adds up to half a step of 8-bit sRGB, which hides bands and leaves a colour that is on a step as it is.
fn dithered(color: vec3f, pixel: vec2f) -> vec3f {
    @if(TONEMAP_NONE || VIEW_ALBEDO || VIEW_NORMALS || GAMMA_SPACE) return color;
    @else {
        // Jimenez's interleaved gradient noise.
        let noise = fract(52.98 * fract(dot(pixel, vec2f(0.0671, 0.00584)))) - 0.5;
        // The slope of sRGB's decoding, to within 8%.
        let slope = max(1.5 * sqrt(color) + 0.8 * color, vec3f(1.0 / 12.92));
        return color + slope * (noise * (0.9 / 255.0));
    }
}

fn exposure() -> f32 {
    @if(VIEW_ALBEDO || VIEW_NORMALS) return 1.0;
    @else return grading.exposure;
}
