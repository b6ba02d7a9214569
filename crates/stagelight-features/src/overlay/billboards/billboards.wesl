// Each instance is a sprite, or one glyph of a text.

import stagelight::types::{Fragment, Incident, Surface};
import stagelight::view::{relative_clip, relative_to_eye, view};

const GLYPH = 1u;
const ON_TOP = 2u;
const LIT = 4u;

// Both are premultiplied.
var glyph_atlas: texture_2d<f32>;
var glyph_atlas_sampler: sampler;
var image_atlas: texture_2d<f32>;
var image_atlas_sampler: sampler;
// An image that is not in the atlas.
@srgb var overlay_picture: texture_2d<f32>;
var overlay_picture_sampler: sampler;

struct Instance {
    @location(0) corner: vec3f,
    @location(1) right: vec3f,
    @location(2) down: vec3f,
    @location(3) texels: vec4f,
    @location(4) color: vec4f,
    @location(5) kind: u32,
}

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) texel: vec2f,
    @location(2) color: vec4f,
    @location(3) @interpolate(flat, either) texels: vec4f,
    @location(4) @interpolate(flat, either) kind: u32,
}

@if(IN_AIR)
fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return stagelight::in_air::scattered(f, s, l);
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, quad: Instance) -> Varyings {
    let within = vec2f(f32(vertex & 1u), f32(vertex >> 1u));
    let from_eye = quad.corner + quad.right * within.x + quad.down * within.y;
    var out = Varyings(relative_clip(from_eye), from_eye, mix(quad.texels.xy, quad.texels.zw, within), quad.color, quad.texels, quad.kind);
    out.pixel.z = select(out.pixel.z, out.pixel.w, (quad.kind & ON_TOP) != 0u);
    @if(GAMMA_SPACE) { out.color = vec4f(stagelight::color::srgb_from_linear(out.color.rgb), out.color.a); }
    @if(IN_AIR) {
        if (quad.kind & LIT) != 0u {
            // Well inside it, since its foot may be in the ground.
            let point = mix(from_eye, quad.corner + (quad.right + quad.down) * 0.5, 0.3);
            let normal = normalize(cross(quad.down, quad.right) + 1e-20);
            out.color *= vec4f(stagelight::in_air::arriving(point, normal * sign(dot(normal, relative_to_eye(point))), true), 1.0);
        }
    }
    return out;
}

@blend(alpha) @depth_write(false) @cull(none)
@fragment
fn billboard(in: Varyings) -> @location(0) vec4f {
    // Kept inside its own texels, so that the neighbours on a sprite sheet do not show.
    let steps = mat2x2f(dpdx(in.texel), dpdy(in.texel));
    let at = min(max(in.texel, in.texels.xy + 0.5), in.texels.zw - 0.5);
    var texel: vec4f;
    @if(HAS_OVERLAY_PICTURE) {
        let size = vec2f(textureDimensions(overlay_picture));
        texel = textureSampleGrad(overlay_picture, overlay_picture_sampler, at / size, steps[0] / size, steps[1] / size);
    }
    @else {
        let size = vec2f(textureDimensions(image_atlas));
        if (in.kind & GLYPH) == 0u {
            texel = textureSampleGrad(image_atlas, image_atlas_sampler, at / size, steps[0] / size, steps[1] / size);
        } else {
            texel = textureSampleLevel(glyph_atlas, glyph_atlas_sampler, at / vec2f(textureDimensions(glyph_atlas)), 0.0);
        }
        texel = vec4f(texel.rgb / max(texel.a, 1e-4), texel.a);
    }
    let color = texel * in.color;
    let seen = select(stagelight::hooks::unlit_color(view.eye + in.from_eye, color.rgb), color.rgb, (in.kind & ON_TOP) != 0u);
    return vec4f(min(seen, vec3f(60000.0)), saturate(color.a));
}
