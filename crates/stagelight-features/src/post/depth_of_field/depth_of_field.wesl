// Depth of field. The picture is split into a near and a far field, each multiplied by how blurred it is. A sharp
// object is in neither, so no blur can spread it into a halo.

import stagelight::color::finite;
import stagelight::quad::{Quad, tile_corner};
import stagelight::view::{linear_depth, view};

struct Focus {
    // Metres at which each blur starts, and the share of it that each further metre adds.
    near_start: f32,
    near_slope: f32,
    far_start: f32,
    far_slope: f32,
    // Of the full blur, as a share of the height.
    radius: f32,
}

var<uniform> focus: Focus;
var sharp: texture_2d<f32>;
var depth: texture_2d<f32>;
@wrap(clamp) @filtering(bilinear) var far_field: texture_2d<f32>;
var far_field_sampler: sampler;
@wrap(clamp) @filtering(bilinear) var near_field: texture_2d<f32>;
var near_field_sampler: sampler;
// For each tile of the picture: whether the near field shows in it, and whether the far one does.
var tiles: texture_2d<f32>;

struct Fields {
    @location(0) far: vec4f,
    @location(1) near: vec4f,
}

// How blurred a pixel is, from 0 to 1, as part of the near field and of the far one.
fn blurs(pixel: vec2i) -> vec2f {
    let metres = linear_depth(textureLoad(depth, pixel, 0).x);
    return saturate(vec2f((focus.near_start - metres) * focus.near_slope, (metres - focus.far_start) * focus.far_slope));
}

fn weighted(uv: vec2f) -> mat2x4f {
    let pixel = vec2i(uv * vec2f(textureDimensions(sharp)));
    let color = vec4f(finite(textureLoad(sharp, pixel, 0).rgb), 1.0);
    let blur = blurs(pixel);
    return mat2x4f(color * blur.x, color * blur.y);
}

@context(SPLIT) @vertex_stage(stagelight::quad::cover)
@fragment
fn split(quad: Quad) -> Fields {
    let a = view.texel * 0.25;
    let b = vec2f(a.x, -a.y);
    let mean = (weighted(quad.uv - a) + weighted(quad.uv + a) + weighted(quad.uv - b) + weighted(quad.uv + b)) * 0.25;
    return Fields(mean[1], mean[0]);
}

// The mean of a disc, from a hexagon round a triangle.
fn disc(field: texture_2d<f32>, field_sampler: sampler, uv: vec2f, radius: f32) -> vec4f {
    let reach = radius * vec2f(view.size.y * view.texel.x, 1.0);
    let a = vec2f(0.85, 0.0) * reach;
    let b = vec2f(0.425, 0.736) * reach;
    let outer = textureSampleLevel(field, field_sampler, uv + a, 0.0) + textureSampleLevel(field, field_sampler, uv - a, 0.0)
        + textureSampleLevel(field, field_sampler, uv + b, 0.0) + textureSampleLevel(field, field_sampler, uv - b, 0.0)
        + textureSampleLevel(field, field_sampler, uv + a - b, 0.0) + textureSampleLevel(field, field_sampler, uv + b - a, 0.0);
    let inner = textureSampleLevel(field, field_sampler, uv + (a + b) * 0.22, 0.0)
        + textureSampleLevel(field, field_sampler, uv + (b - 2.0 * a) * 0.22, 0.0)
        + textureSampleLevel(field, field_sampler, uv + (a - 2.0 * b) * 0.22, 0.0);
    return (outer + inner) / 9.0;
}

// Whether any texel of a field that this tile's pixels filter is not empty.
fn shows(field: texture_2d<f32>, field_sampler: sampler, uv: vec2f) -> bool {
    let size = vec2f(textureDimensions(field));
    let first = floor((uv - view.texel * 0.5) * size);
    let last = ceil((uv + view.texel * 0.5) * size) + 1.0;
    var most = 0.0;
    // Each tap is at the corner of four texels.
    for (var y = first.y; y <= last.y; y += 2.0) {
        for (var x = first.x; x <= last.x; x += 2.0) {
            most = max(most, textureSampleLevel(field, field_sampler, vec2f(x, y) / size, 0.0).a);
        }
    }
    return most > 0.0;
}

@context(CLASSIFY) @vertex_stage(stagelight::quad::cover)
@fragment
fn classify(quad: Quad) -> @location(0) vec4f {
    @if(OPTIMIZE_OFF) return vec4f(1.0);
    @else return vec4f(f32(shows(near_field, near_field_sampler, quad.uv)), f32(shows(far_field, far_field_sampler, quad.uv)), 0.0, 0.0);
}

// Six vertices to a tile. Those of a tile where the field does not show all fall on one point.
fn field_tile(index: u32, field: u32) -> Quad {
    let counts = textureDimensions(tiles);
    let tile = vec2u(index / 6u % counts.x, index / 6u / counts.x);
    let uv = vec2f(tile + tile_corner(index) * u32(textureLoad(tiles, tile, 0)[field] > 0.5)) / vec2f(counts);
    return Quad(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 1.0, 1.0), uv);
}

@vertex
fn near_tiles(@builtin(vertex_index) index: u32) -> Quad {
    return field_tile(index, 0u);
}

@vertex
fn far_tiles(@builtin(vertex_index) index: u32) -> Quad {
    return field_tile(index, 1u);
}

@context(BLUR_FAR) @vertex_stage(far_tiles)
@fragment
fn blur_far(quad: Quad) -> @location(0) vec4f {
    var result = textureLoad(far_field, vec2i(quad.pixel.xy), 0);
    if result.a * focus.radius * view.size.y > 0.4 {
        result = mix(result, disc(far_field, far_field_sampler, quad.uv, result.a * focus.radius), 0.9);
    }
    return result;
}

// Always at the full radius, since the near field must spread over what is sharp.
@context(BLUR_NEAR) @vertex_stage(stagelight::quad::cover)
@fragment
fn blur_near(quad: Quad) -> @location(0) vec4f {
    return disc(near_field, near_field_sampler, quad.uv, focus.radius);
}

// A field's own colour, premultiplied by `share`.
fn covering(field: vec4f, share: f32) -> vec4f {
    return select(vec4f(0.0), field * (share / field.a), field.a > 1e-3);
}

@context(BLEND_FAR) @vertex_stage(far_tiles) @blend(premultiplied) @write_mask(rgb)
@fragment
fn blend_far(quad: Quad) -> @location(0) vec4f {
    // Whole once the blur is wider than the texels of the smaller picture.
    let share = saturate(blurs(vec2i(quad.pixel.xy)).y * focus.radius * view.size.y * 0.6);
    return covering(textureSampleLevel(far_field, far_field_sampler, quad.uv, 0.0), share);
}

@context(BLEND_NEAR) @vertex_stage(near_tiles) @blend(premultiplied) @write_mask(rgb)
@fragment
fn blend_near(quad: Quad) -> @location(0) vec4f {
    let field = textureSampleLevel(near_field, near_field_sampler, quad.uv, 0.0);
    // Half of a disc at an outline is covered, and there the sharp edge must be hidden.
    return covering(field, smoothstep(0.02, 0.6, field.a));
}
