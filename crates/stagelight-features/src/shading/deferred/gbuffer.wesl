// The G-buffer of the stock deferred pipeline, and the contexts that it gives every surface shader.

import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::{masked_surface, shade};

struct GBuffer {
    // SRGBA8: base colour and occlusion.
    @location(0) color: vec4f,
    // RGBA16F: the shading normal and the geometry's, each folded into two numbers.
    @location(1) normals: vec4f,
    // RG8: metallic and roughness.
    @location(2) finish: vec4f,
    // RGBA16F: emitted radiance, and where there is a surface to shade, 1 plus the root of its normal's variance.
    @location(3) emissive: vec4f,
}

fn signs(of_both: vec2f) -> vec2f {
    return select(vec2f(-1.0), vec2f(1.0), of_both >= vec2f(0.0));
}

// A unit vector as a point of an unfolded octahedron.
fn fold_normal(normal: vec3f) -> vec2f {
    let flat = normal.xz / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    let folded = select(flat, (1.0 - abs(flat.yx)) * signs(flat), normal.y < 0.0);
    @if(NO_FLOAT_TARGETS) return folded * 0.5 + 0.5;
    @else return folded;
}

fn unfold_normal(stored: vec2f) -> vec3f {
    @if(NO_FLOAT_TARGETS) let folded = stored * 2.0 - 1.0;
    @else let folded = stored;
    let up = 1.0 - abs(folded.x) - abs(folded.y);
    let flat = folded + min(up, 0.0) * signs(folded);
    return normalize(vec3f(flat.x, up, flat.y));
}

// A surface that the G-buffer cannot describe leaves only its depth, and FORWARD_ONLY draws it later.
@if(!ALPHA_BLEND)
@context(GBUFFER)
@fragment
fn fill(in: Varyings, @builtin(front_facing) front: bool) -> GBuffer {
    let f = fragment(in, front);
    let s = masked_surface(f);
    @if(FORWARD_ONLY || CUSTOM_LIGHTING || UNLIT || !RECEIVES_SHADOWS || !MESH_TRIANGLES) return GBuffer();
    @else return GBuffer(
        vec4f(s.base_color, s.occlusion),
        vec4f(fold_normal(s.normal), fold_normal(f.normal)),
        vec4f(s.metallic, s.roughness, 0.0, 0.0),
        vec4f(min(s.emissive, vec3f(60000.0)), 1.0 + sqrt(s.normal_variance)),
    );
}

@if(!ALPHA_BLEND && (FORWARD_ONLY || CUSTOM_LIGHTING || UNLIT || !RECEIVES_SHADOWS || !MESH_TRIANGLES))
@context(FORWARD_ONLY)
@fragment
fn forward_only(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    return shade(f, masked_surface(f));
}
