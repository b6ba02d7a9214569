// Blur kernels, for an image with a bilinear sampler. Lengths are in texture coordinates.

// One axis of a Gaussian: nine taps, half a standard deviation apart.
fn gaussian(image: texture_2d<f32>, bilinear: sampler, uv: vec2f, sigma: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var tap = -2.0; tap < 2.1; tap += 0.5) {
        sum += textureSampleLevel(image, bilinear, uv + sigma * tap, 0.0) * exp(-0.5 * tap * tap);
    }
    return sum / 4.8980305;
}

// Seven taps: a hexagon and its centre.
fn hexagon(image: texture_2d<f32>, bilinear: sampler, uv: vec2f, radius: f32) -> vec4f {
    let a = vec2f(0.966, 0.259) * radius;
    let b = vec2f(0.259, 0.966) * radius;
    let ring = opposite(image, bilinear, uv, a) + opposite(image, bilinear, uv, b) + opposite(image, bilinear, uv, a - b);
    return ring * 0.135 + textureSampleLevel(image, bilinear, uv, 0.0) * 0.19;
}

fn opposite(image: texture_2d<f32>, bilinear: sampler, uv: vec2f, offset: vec2f) -> vec4f {
    return textureSampleLevel(image, bilinear, uv + offset, 0.0) + textureSampleLevel(image, bilinear, uv - offset, 0.0);
}

// A tent of four by four taps.
fn tent(image: texture_2d<f32>, bilinear: sampler, uv: vec2f, spacing: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 16; tap++) {
        let offset = vec2f(vec2i(tap & 3, tap >> 2u)) - 1.5;
        let weight = (2.5 - abs(offset.x)) * (2.5 - abs(offset.y)) / 36.0;
        sum += weight * textureSampleLevel(image, bilinear, uv + offset * spacing, 0.0);
    }
    return sum;
}
