// Copies any texture's values, by the nearest texel, to a target of any size. That holds the bits of half floats, since
// not every device draws to floats, and two pixels in each texel, since WebGL2 reads back only four channels.

@group(0) @binding(0) var source: texture_2d<SCALAR>;

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) width: f32,
}

// The instance's number is the picture's width in pixels.
@vertex
fn cover(@builtin(vertex_index) index: u32, @builtin(instance_index) width: u32) -> Corner {
    let uv = vec2f(f32(index & 2u), f32((index & 1u) << 1u));
    return Corner(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv, f32(width));
}

@fragment
fn fetch(corner: Corner) -> @location(0) vec4u {
    let size = vec2f(textureDimensions(source));
    let left = vec2f((floor(corner.pixel.x) * 2.0 + 0.5) / corner.width, corner.uv.y);
    let right = vec2f(min(left.x + 1.0 / corner.width, 1.0 - 0.5 / corner.width), left.y);
    return vec4u(packed(left * size), packed(right * size));
}

fn packed(texel: vec2f) -> vec2u {
    let value = clamp(vec4f(textureLoad(source, vec2i(texel), 0)), vec4f(-65504.0), vec4f(65504.0));
    return vec2u(pack2x16float(value.xy), pack2x16float(value.zw));
}
