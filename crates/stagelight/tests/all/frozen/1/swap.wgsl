@initial(1.0) var<uniform> gain: f32;
var source: texture_2d<f32>;

@context(SWAP) @blend(off) @depth_test(always) @depth_write(false) @cull(none) @write_mask(rgba)
@fragment
fn swap(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var color = textureLoad(source, vec2i(pixel.xy), 0).rgb;
    @if(SWAPS) {
        color = color.bgr;
    }
    return vec4f(color * gain, 1.0);
}
