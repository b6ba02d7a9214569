// Copies any texture's values, by the nearest texel, to a target of any size. That holds the floats' bits, since not
// every device draws to floats.

@group(0) @binding(0) var source: texture_2d<SCALAR>;

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 2u), f32((index & 1u) << 1u));
    return Corner(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

@fragment
fn fetch(corner: Corner) -> @location(0) vec4u {
    return bitcast<vec4u>(vec4f(textureLoad(source, vec2i(corner.uv * vec2f(textureDimensions(source))), 0)));
}
