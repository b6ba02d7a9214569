// Stands in for Horde3D's deferredLighting.shader. It also shades the metallic-roughness pixels of glTF materials.

import stagelight::brdf::{reflect_ambient, reflect_light};
import stagelight::horde3d::lighting::{EMPTY, LIT, MIRROR, PHYSICAL, SKY, ambient_light, blinn_phong};
import stagelight::quad::Quad;
import stagelight::shading::{direct_light, finished, indirect_light};
import stagelight::types::{Ambient, Fragment, Incident, Surface};
import stagelight::view::{to_eye, view, world_position};

@expected @initial(0) var gbuf0: texture_2d<f32>;
@expected var gbuf1: texture_2d<f32>;
@expected var gbuf2: texture_2d<f32>;
@expected var gbuf3: texture_2d<f32>;
@initial(0) var depthBuf: texture_2d<f32>;

// Of the pixel being shaded.
var<private> kind: f32;
var<private> specular: vec4f;

// The texel under `uv`, in a buffer of any size.
fn nearest(uv: vec2f, size: vec2u) -> vec2i {
    return vec2i(uv * vec2f(size));
}

fn stored_position(quad: Quad) -> vec3f {
    let texel = textureLoad(gbuf0, nearest(quad.uv, textureDimensions(gbuf0)), 0);
    kind = round(texel.w);
    return view.eye + texel.xyz;
}

fn stored_depth(quad: Quad) -> f32 {
    return textureLoad(depthBuf, nearest(quad.uv, textureDimensions(depthBuf)), 0).x;
}

fn stored_surface(quad: Quad) -> Surface {
    let normal = textureLoad(gbuf1, nearest(quad.uv, textureDimensions(gbuf1)), 0);
    let albedo = textureLoad(gbuf2, nearest(quad.uv, textureDimensions(gbuf2)), 0);
    specular = textureLoad(gbuf3, nearest(quad.uv, textureDimensions(gbuf3)), 0);
    let unit = normal.xyz * inverseSqrt(max(dot(normal.xyz, normal.xyz), 1e-12));
    let emissive = select(vec3f(0.0), specular.rgb, kind == PHYSICAL);
    return Surface(albedo.rgb, 1.0, unit, albedo.w, specular.w, normal.w, emissive);
}

fn fragment_at(quad: Quad, position: vec3f, s: Surface) -> Fragment {
    var f: Fragment;
    f.position = position;
    f.pixel = quad.pixel.xy;
    f.normal = s.normal;
    f.to_eye = to_eye(position);
    f.front_facing = true;
    return f;
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    if kind == PHYSICAL {
        return reflect_light(f, s, l);
    }
    return blinn_phong(f, s.normal, s.base_color, specular, l);
}

fn ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    if kind == PHYSICAL {
        return reflect_ambient(f, s, a);
    }
    return s.base_color * select(ambient_light(s.normal), vec3f(1.0), kind == MIRROR);
}

@context(AMBIENT)
@fragment
fn ambient_pass(quad: Quad) -> @location(0) vec4f {
    let position = stored_position(quad);
    if kind == EMPTY {
        return vec4f(0.0);
    }
    let s = stored_surface(quad);
    if kind == SKY {
        return vec4f(s.base_color, 1.0);
    }
    let f = fragment_at(quad, position, s);
    return vec4f(finished(f, s, indirect_light(f, s)), 1.0);
}

@context(LIGHTING) @blend(add)
@fragment
fn lighting_pass(quad: Quad) -> @location(0) vec4f {
    var position = stored_position(quad);
    if kind != LIT && kind != PHYSICAL {
        discard;
    }
    // A half float is too coarse for shadows, so the depth buffer refines a position that it agrees with.
    let exact = world_position(quad.uv, stored_depth(quad));
    position = select(position, exact, distance(exact, position) < 0.003 * distance(position, view.eye));
    let s = stored_surface(quad);
    let f = fragment_at(quad, position, s);
    return vec4f(finished(f, s, direct_light(f, s)) - finished(f, s, vec3f(0.0)), 0.0);
}

@context(COPY_DEPTH) @depth_write(true)
@fragment
fn copy_depth(quad: Quad) -> @builtin(frag_depth) f32 {
    return stored_depth(quad);
}
