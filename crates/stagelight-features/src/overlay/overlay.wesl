// Every shape, image and glyph of the overlay: a rounded box, measured in pixels.

import stagelight::color::{display_color, luminance};
import stagelight::view::view;

const TAU = 6.2831853;
const SHAPE = 0u;
const MAP = 2u;
const GLYPH = 3u;
const COVER = 4u;

// Both are premultiplied.
var glyph_atlas: texture_2d<f32>;
var glyph_atlas_sampler: sampler;
var image_atlas: texture_2d<f32>;
var image_atlas_sampler: sampler;
// An image that is not in the atlas.
@srgb var overlay_picture: texture_2d<f32>;
var overlay_picture_sampler: sampler;

struct Instance {
    // Its centre, and half its size.
    @location(0) bounds: vec4f,
    // Its x axis, its corners' radius and its border's width.
    @location(1) form: vec4f,
    @location(2) texels: vec4f,
    @location(3) clip: vec4f,
    // The x and z at a map's corners.
    @location(4) world: vec4f,
    // Its kind, blur, amount and mip level.
    @location(5) detail: vec4f,
    @location(6) top: vec4f,
    @location(7) bottom: vec4f,
    @location(8) edge: vec4f,
    // A map's height, and the depth past which the scene hides it.
    @location(9) ground: vec2f,
}

struct Varyings {
    @builtin(position) pixel: vec4f,
    // From its centre along its own axes, and then the texel there.
    @location(0) local: vec4f,
    // That depth is in w.
    @location(1) world: vec4f,
    // Half its size, its radius and its border.
    @location(2) @interpolate(flat, either) form: vec4f,
    @location(3) @interpolate(flat, either) texels: vec4f,
    @location(4) @interpolate(flat, either) clip: vec4f,
    @location(5) @interpolate(flat, either) detail: vec4f,
    @location(6) @interpolate(flat, either) top: vec4f,
    @location(7) @interpolate(flat, either) bottom: vec4f,
    @location(8) @interpolate(flat, either) edge: vec4f,
}

fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(display_color(color.rgb) * color.a, color.a);
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, quad: Instance) -> Varyings {
    let half_size = quad.bounds.zw;
    // Room for the edge to fade in. A glyph has a clear margin of its own.
    let margin = select(quad.detail.y + 0.5, 0.0, u32(quad.detail.x) >= GLYPH);
    let local = (vec2f(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0 - 1.0) * (half_size + margin);
    let point = quad.bounds.xy + quad.form.xy * local.x + vec2f(-quad.form.y, quad.form.x) * local.y;
    let within = local / half_size * 0.5 + 0.5;
    let ground = mix(quad.world.xy, quad.world.zw, within);
    return Varyings(
        vec4f(point * view.texel * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 1.0, 1.0),
        vec4f(local, mix(quad.texels.xy, quad.texels.zw, within)),
        vec4f(ground.x, quad.ground.x, ground.y, quad.ground.y),
        vec4f(half_size, clamp(quad.form.z, 0.0, min(half_size.x, half_size.y)), quad.form.w),
        quad.texels, quad.clip, quad.detail,
        premultiplied(quad.top), premultiplied(quad.bottom), premultiplied(quad.edge),
    );
}

// Pixels outside the rounded box; negative inside it.
fn outside(in: Varyings) -> f32 {
    let corner = abs(in.local.xy) - in.form.xy + in.form.z;
    return length(max(corner, vec2f(0.0))) + min(max(corner.x, corner.y), 0.0) - in.form.z;
}

fn coverage(distance: f32, blur: f32) -> f32 {
    let share = saturate(0.5 - distance / (1.0 + 2.0 * blur));
    return select(share, share * share * (3.0 - 2.0 * share), blur > 0.0);
}

fn shape(in: Varyings) -> vec4f {
    let distance = outside(in);
    let fill = mix(in.top, in.bottom, saturate(in.local.y / in.form.y * 0.5 + 0.5));
    let inner = coverage(distance + in.form.w, in.detail.y);
    let color = fill * inner + (in.edge + fill * (1.0 - in.edge.a)) * (coverage(distance, in.detail.y) - inner);
    let remaining = in.detail.z;
    if remaining >= 1.0 {
        return color;
    }
    // Turns clockwise from the top, and then turns from the middle of what remains.
    let turns = atan2(in.local.x, 1e-4 - in.local.y) / TAU;
    let beyond = abs(fract(turns + remaining * 0.5 + 0.5) - 0.5) - remaining * 0.5;
    return color * coverage(beyond * TAU * length(in.local.xy), 0.0);
}

fn image(in: Varyings) -> vec4f {
    // Kept inside its own texels, so that the neighbours on a sprite sheet do not show.
    let inset = min(vec2f(0.5 * exp2(floor(in.detail.w))), (in.texels.zw - in.texels.xy) * 0.5);
    let at = min(max(in.local.zw, in.texels.xy + inset), in.texels.zw - inset);
    var texel: vec4f;
    @if(HAS_OVERLAY_PICTURE) {
        let uv = at / vec2f(textureDimensions(overlay_picture));
        texel = textureSampleLevel(overlay_picture, overlay_picture_sampler, uv, in.detail.w);
        texel = vec4f(texel.rgb * texel.a, texel.a);
    }
    @else {
        let uv = at / vec2f(textureDimensions(image_atlas));
        texel = textureSampleLevel(image_atlas, image_atlas_sampler, uv, in.detail.w);
    }
    var color = vec4f(mix(vec3f(luminance(texel.rgb)), texel.rgb, in.detail.z), texel.a) * in.top;
    @if(FOG_OF_WAR) {
        if u32(in.detail.x) == MAP {
            let fog = in.edge * (1.0 - stagelight::fog_of_war::visibility(in.world.xyz));
            color = fog + color * (1.0 - fog.a);
        }
    }
    return color * coverage(outside(in), 0.0);
}

fn glyph(in: Varyings) -> vec4f {
    let uv = in.local.zw / vec2f(textureDimensions(glyph_atlas));
    let texel = textureSampleLevel(glyph_atlas, glyph_atlas_sampler, uv, 0.0);
    if in.detail.z == 0.0 {
        return texel * in.top;
    }
    var share = saturate((texel.a - 0.5) * max(in.detail.z * 0.8, 1.0) + 0.5);
    @if(!GAMMA_SPACE) {
        // Fonts are made to be blended as sRGB values. In linear light, bright text would swell and dark text wither.
        let brightness = sqrt(luminance(in.top.rgb) / max(in.top.a, 1e-4));
        share += share * (1.0 - share) * (0.6 - 1.2 * brightness);
    }
    return in.top * share;
}

@blend(premultiplied) @depth_test(always) @depth_write(false) @cull(none)
@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let kind = u32(in.detail.x);
    @if(TESTS_DEPTH) {
        let pixel = in.pixel.xy * view.texel * vec2f(textureDimensions(stagelight::frame::frame_depth));
        if textureLoad(stagelight::frame::frame_depth, vec2i(pixel), 0).x > in.world.w {
            return vec4f(0.0);
        }
    }
    if any(in.pixel.xy < in.clip.xy) || any(in.pixel.xy > in.clip.zw) {
        return vec4f(0.0);
    } else if kind == SHAPE {
        return shape(in);
    } else if kind == GLYPH {
        return glyph(in);
    } else if kind == COVER {
        // 0 within an ellipse half as wide as the view, and 1 at its corners.
        let out = saturate((length(in.local.xy / in.form.xy) - 0.5) / 0.88);
        return mix(in.top, in.bottom, out * out * out);
    }
    return image(in);
}
