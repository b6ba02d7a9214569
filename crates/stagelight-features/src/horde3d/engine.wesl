// What Horde3D gives a shader, under Horde3D's names and with GL's conventions: clip z runs from -w to w, depth is 0 at
// the near plane, and a target's rows run from the bottom.

import stagelight::view::view;

// Of what is being drawn: in x the index of its object or its particle, or else an overlay's colour.
var<private> instance: vec4f;

struct Cascades {
    map_from_world: array<mat4x4f, 4>,
    // The view depth at which each ends.
    ends: vec4f,
    // In x, the map's side in texels.
    side: vec4f,
}

var<uniform> horde3d_cascades: Cascades;
var horde3d_shadow_map: texture_depth_2d;
var horde3d_shadow_map_sampler: sampler_comparison;

const IDENTITY = mat4x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);

fn to_gl(clip: vec4f) -> vec4f {
    return vec4f(clip.xy, clip.w - 2.0 * clip.z, clip.w);
}

fn clip(gl: vec4f) -> vec4f {
    return vec4f(gl.xy, 0.5 * (gl.w - gl.z), gl.w);
}

fn frag_coord(pixel: vec4f) -> vec4f {
    return vec4f(pixel.x, view.size.y - pixel.y, 1.0 - pixel.z, pixel.w);
}

fn frameBufSize() -> vec2f {
    return view.size;
}

fn viewMat() -> mat4x4f {
    return view.view_from_world;
}

fn viewMatInv() -> mat4x4f {
    return view.world_from_view;
}

fn projMat() -> mat4x4f {
    @if(QUAD) return mat4x4f(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, 0, -1, -1, 0, 1);
    @elif(HORDE3D_OVERLAY) return mat4x4f(2.0 * view.size.y * view.texel.x, 0, 0, 0, 0, -2, 0, 0, 0, 0, -1, 0, -1, 1, 0, 1);
    @else {
        let ours = view.clip_from_view;
        return mat4x4f(to_gl(ours[0]), to_gl(ours[1]), to_gl(ours[2]), to_gl(ours[3]));
    }
}

fn viewProjMat() -> mat4x4f {
    @if(QUAD || HORDE3D_OVERLAY) return projMat() * viewMat();
    @else {
        let ours = view.clip_from_world;
        return mat4x4f(to_gl(ours[0]), to_gl(ours[1]), to_gl(ours[2]), to_gl(ours[3]));
    }
}

fn viewProjMatInv() -> mat4x4f {
    @if(QUAD) return viewMatInv() * mat4x4f(0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, -1, 0, 0.5, 0.5, 0, 1);
    @else {
        let ours = view.view_from_clip;
        return viewMatInv() * mat4x4f(ours[0], ours[1], -0.5 * ours[2], ours[3] + 0.5 * ours[2]);
    }
}

fn viewerPos() -> vec3f {
    return view.eye;
}

// `lamps.rs` fills the view's extras.
fn lightPos() -> vec4f {
    @if(ONE_LIGHT) return view.extra[0];
    @else return vec4f(view.eye, min(view.far, 1e6));
}

fn lightDir() -> vec4f {
    @if(ONE_LIGHT) return view.extra[1];
    @else return vec4f(-view.world_from_view[2].xyz, -1.0);
}

fn lightColor() -> vec3f {
    @if(ONE_LIGHT) return view.extra[2].rgb;
    @else return vec3f(0.0);
}

fn shadowBias() -> f32 {
    @if(ONE_LIGHT) return view.extra[2].w;
    @else return 0.0;
}

fn is_cone() -> bool {
    return view.extra[3].w == 0.0;
}

fn worldMat() -> mat4x4f {
    @if(MESH) {
        let rows = stagelight::object::world_from_mesh(u32(instance.x));
        return transpose(mat4x4f(rows[0], rows[1], rows[2], vec4f(0.0, 0.0, 0.0, 1.0)));
    }
    @elif(LIGHT_VOLUME) {
        let shape = view.extra[3];
        if is_cone() {
            let back = -lightDir().xyz;
            return mat4x4f(shape, vec4f(cross(back, shape.xyz), 0.0), vec4f(back * lightPos().w, 0.0), vec4f(lightPos().xyz, 1.0));
        }
        return mat4x4f(IDENTITY[0] * shape.w, IDENTITY[1] * shape.w, IDENTITY[2] * shape.w, vec4f(shape.xyz, 1.0));
    }
    @else return IDENTITY;
}

fn worldNormalMat() -> mat3x3f {
    let m = worldMat();
    let cofactors = mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    return cofactors * (1.0 / dot(m[0].xyz, cofactors[0]));
}

fn nodeId() -> f32 {
    @if(MESH) return instance.x + 1.0;
    @else return 0.0;
}

fn customInstData(at: u32) -> vec4f {
    @if(MESH) {
        let object = u32(instance.x);
        if at < 2u {
            return stagelight::object::custom(object, at);
        }
        @if(CUSTOM_INST_DATA) return select(table::third_inst_data::row(object), table::fourth_inst_data::row(object), at == 3u);
    }
    @if(!MESH || !CUSTOM_INST_DATA) return vec4f(0.0);
}

fn skinMatRows(at: u32) -> vec4f {
    @if(SKINNED && MESH_JOINTS) return stagelight::deform::deform_row(stagelight::object::deform_offsets(u32(instance.x)).x + at);
    @else return vec4f(vec4u(at % 3u) == vec4u(0u, 1u, 2u, 3u));
}

// A draw has one particle, whatever the index.
fn parPosArray(at: u32) -> vec3f {
    @if(HORDE3D_PARTICLES) return view.eye + stagelight::horde3d_particle::shown(u32(instance.x)).from_eye;
    @else return vec3f(0.0);
}

fn parSizeAndRotArray(at: u32) -> vec2f {
    @if(HORDE3D_PARTICLES) {
        let shown = stagelight::horde3d_particle::shown(u32(instance.x));
        return vec2f(2.0 * shown.reach, -shown.angle);
    }
    @else return vec2f(0.0);
}

fn parColorArray(at: u32) -> vec4f {
    @if(HORDE3D_PARTICLES) return stagelight::horde3d_particle::shown(u32(instance.x)).color;
    @else return vec4f(0.0);
}

fn olayColor() -> vec4f {
    @if(HORDE3D_OVERLAY) return instance;
    @else return vec4f(1.0);
}

// A patch's vertices lie where they do in the whole terrain.
fn terBlockParams() -> vec4f {
    return vec4f(0.0, 0.0, 1.0, 1.0);
}

fn shadowMats(at: u32) -> mat4x4f {
    @if(WITH_SHADOW_MAP) return horde3d_cascades.map_from_world[at];
    @else return IDENTITY;
}

fn shadowSplitDists() -> vec4f {
    @if(WITH_SHADOW_MAP) return horde3d_cascades.ends;
    @else return vec4f(0.0);
}

fn shadowMapSize() -> f32 {
    @if(WITH_SHADOW_MAP) return horde3d_cascades.side.x;
    @else return 4.0;
}

// Beyond a texture whose address mode is Border, all is white.
fn bordered(texel: vec4f, at: vec2f) -> vec4f {
    return select(vec4f(1.0), texel, all(at == saturate(at)));
}

fn unshadowed(at: vec3f) -> f32 {
    @if(WITH_SHADOW_MAP) {
        let lit = textureSampleCompareLevel(horde3d_shadow_map, horde3d_shadow_map_sampler, vec2f(at.x, 1.0 - at.y), 1.0 - saturate(at.z));
        return bordered(vec4f(lit), at.xy).x;
    }
    @else return 1.0;
}

fn drawn_texel(map: texture_2d<f32>, at: vec2i) -> vec4f {
    return textureLoad(map, vec2i(at.x, i32(textureDimensions(map).y) - 1 - at.y), 0);
}

// Hardware has 8 bits for a weight, so the middle of a texel gives that texel alone, and games compare a G-buffer's ids
// with `==`. A software driver's weights are floats.
fn exact_at_centres(map: texture_2d<f32>, at: vec2f, filtered: vec4f) -> vec4f {
    let size = vec2f(textureDimensions(map));
    let texel = clamp(floor(at * size), vec2f(0.0), size - 1.0);
    return select(filtered, drawn_texel(map, vec2i(texel)), all(abs(at * size - texel - 0.5) < vec2f(1.0 / 512.0)));
}

// A depth buffer cannot be given to a sampler, so it is addressed and filtered here.
fn depth_texel(map: texture_2d<f32>, at: vec2i, wraps: bool) -> vec4f {
    let size = vec2f(textureDimensions(map));
    let inside = select(vec2f(at), fract((vec2f(at) + 0.5) / size) * size, wraps);
    return vec4f(vec3f(1.0 - drawn_texel(map, vec2i(clamp(inside, vec2f(0.0), size - 1.0))).x), 1.0);
}

fn nearest_depth(map: texture_2d<f32>, at: vec2f, wraps: bool) -> vec4f {
    return depth_texel(map, vec2i(floor(at * vec2f(textureDimensions(map)))), wraps);
}

fn bilinear_depth(map: texture_2d<f32>, at: vec2f, wraps: bool) -> vec4f {
    let point = round((at * vec2f(textureDimensions(map)) - 0.5) * 256.0) / 256.0;
    let first = vec2i(floor(point));
    let share = fract(point);
    let lower = mix(depth_texel(map, first, wraps), depth_texel(map, first + vec2i(1, 0), wraps), share.x);
    let upper = mix(depth_texel(map, first + vec2i(0, 1), wraps), depth_texel(map, first + vec2i(1, 1), wraps), share.x);
    return mix(lower, upper, share.y);
}
