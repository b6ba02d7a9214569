// One axis of a Gaussian blur: nine taps, half a standard deviation apart. `sigma` is that deviation in uv.
fn gaussian(image: texture_2d<f32>, smooth_sampler: sampler, uv: vec2f, sigma: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var tap = -2.0; tap < 2.1; tap += 0.5) {
        sum += textureSampleLevel(image, smooth_sampler, uv + sigma * tap, 0.0) * exp(-0.5 * tap * tap);
    }
    return sum / 4.8980305;
}
