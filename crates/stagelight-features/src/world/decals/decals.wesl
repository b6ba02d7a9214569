// Each decal is a box. Its far faces find the pixels that it may touch, and the depth buffer says what lies there.

import stagelight::decal_shapes::{Style, painted_shape};
import stagelight::unit_depth::unit_metres;
import stagelight::view::{linear_depth, relative, relative_clip, relative_position, relative_to_eye, view};

var drawn_depth: texture_2d<f32>;
@srgb @wrap(clamp) var base_color_map: texture_2d<f32>;
var base_color_map_sampler: sampler;

struct Decal {
    @builtin(position) pixel: vec4f,
    // The centre, and the reach up and down.
    @location(0) @interpolate(flat, either) place: vec4f,
    // Half its size, its heading and its shape.
    @location(1) @interpolate(flat, either) outline: vec4f,
    @location(2) @interpolate(flat, either) color: vec4f,
    // Line, fill, glow and progress.
    @location(3) @interpolate(flat, either) style: vec4f,
    // An image's region, or one more number for a shape.
    @location(4) @interpolate(flat, either) detail: vec4f,
}

fn world_from_decal(heading: f32) -> mat2x2f {
    return mat2x2f(cos(heading), sin(heading), -sin(heading), cos(heading));
}

@vertex
fn corner(@builtin(vertex_index) index: u32, @location(0) place: vec4f, @location(1) outline: vec4f, @location(2) color: vec4f, @location(3) style: vec4f, @location(4) detail: vec4f) -> Decal {
    // Each axis of the strip's fourteen corners, as bits.
    let sides = vec3f((vec3u(0x287au, 0x02afu, 0x31e3u) >> vec3u(index)) & vec3u(1u)) * 2.0 - 1.0;
    // With room for a line's halo.
    let flat = world_from_decal(outline.z) * (sides.xz * (outline.xy * 1.02 + abs(style.x) * 3.0));
    var pixel = relative_clip(relative(place.xyz) + vec3f(flat.x, sides.y * place.w, flat.y));
    // Depth is not tested, and this keeps the far plane from cutting the box.
    pixel.z = pixel.w * 0.5;
    return Decal(pixel, place, outline, color, style, detail);
}

// The way across the surface to a neighbouring pixel: that on either hand which lies nearer, and so on the same thing.
fn surface_step(pixel: vec2f, stored: f32, step: vec2f) -> vec3f {
    let last = view.size - 0.5;
    let ahead = textureLoad(drawn_depth, vec2i(min(pixel + step, last)), 0).x - stored;
    let behind = stored - textureLoad(drawn_depth, vec2i(max(pixel - step, vec2f(0.5))), 0).x;
    let change = select(behind, ahead, abs(ahead) < abs(behind));
    return relative_position((pixel + step) * view.texel, stored + change) - relative_position(pixel * view.texel, stored);
}

@blend(premultiplied) @cull(front)
@fragment
fn decal(in: Decal) -> @location(0) vec4f {
    let stored = textureLoad(drawn_depth, vec2i(in.pixel.xy), 0).x;
    let uv = in.pixel.xy * view.texel;
    let from_eye = relative_position(uv, stored);
    let from_centre = from_eye - relative(in.place.xyz);
    let metres = linear_depth(stored);
    let unit = unit_metres(vec2i(in.pixel.xy));
    let height = abs(from_centre.y) / in.place.w;
    if stored == 0.0 || height >= 1.0 || abs(unit - metres) < metres * 0.002 {
        discard;
    }
    let at = from_centre.xz * world_from_decal(in.outline.z);
    // Worked out and not differenced, since neighbouring pixels may show other things.
    let rise = max(abs(relative_to_eye(from_eye).y), 0.2);
    let pixel = distance(from_eye, relative_position(uv + vec2f(0.0, view.texel.y), stored)) / rise;

    var color: vec4f;
    @if(HAS_BASE_COLOR_MAP) {
        let across = at / in.outline.xy * 0.5 + 0.5;
        let step = (in.detail.zw - in.detail.xy) * pixel * sqrt(rise) * 0.5 / in.outline.xy;
        color = in.color * textureSampleGrad(base_color_map, base_color_map_sampler, mix(in.detail.xy, in.detail.zw, saturate(across)), vec2f(step.x, 0.0), vec2f(0.0, step.y));
        color.a *= f32(all(across == saturate(across)));
    }
    @else {
        let style = Style(in.outline.xy, in.color.rgb, in.style.x, in.style.y, in.style.w, in.detail.x, pixel);
        color = painted_shape(u32(in.outline.w), at, style) * vec4f(1.0, 1.0, 1.0, in.color.a);
    }
    color = vec4f(stagelight::hooks::unlit_color(view.eye + from_eye, color.rgb), color.a);
    // On a wall it would be drawn out into streaks.
    let normal = cross(surface_step(in.pixel.xy, stored, vec2f(1.0, 0.0)), surface_step(in.pixel.xy, stored, vec2f(0.0, 1.0)));
    let level = smoothstep(0.4, 0.65, abs(normal.y) / max(length(normal), 1e-18));
    let opacity = saturate(color.a) * saturate(4.0 - height * 4.0) * level;
    return vec4f(color.rgb * opacity, opacity * (1.0 - saturate(in.style.z)));
}
