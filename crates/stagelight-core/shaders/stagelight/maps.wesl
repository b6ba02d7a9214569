// Reading a material's maps. `u` and `v` are the rows of a map's 2x3 transform, and w is its set of coordinates.

import stagelight::types::{Fragment, Surface};

// Under jitter, frames add up to more detail than one of them has.
fn read(map: texture_2d<f32>, filtering: sampler, uv: vec2f) -> vec4f {
    @if(JITTERED) return textureSampleBias(map, filtering, uv, stagelight::view::view.mip_bias - 0.5);
    @else return textureSample(map, filtering, uv);
}

fn coordinates(f: Fragment, u: vec4f, v: vec4f) -> vec2f {
    @if(UV_TRANSFORMS) {
        let uv = vec3f(select(f.uv, f.uv1, u.w > 0.5), 1.0);
        return vec2f(dot(u.xyz, uv), dot(v.xyz, uv));
    }
    @else return f.uv;
}

// The directions in which u rises and v falls, from how the coordinates change across the screen.
fn derived_tangents(f: Fragment, uv: vec2f) -> mat2x3f {
    let right = dpdx(f.from_eye);
    let down = dpdy(f.from_eye);
    let along = right * dpdy(uv.y) - down * dpdx(uv.y);
    let against = right * dpdy(uv.x) - down * dpdx(uv.x);
    let area = dpdx(uv.x) * dpdy(uv.y) - dpdy(uv.x) * dpdx(uv.y);
    let level = along - f.normal * dot(along, f.normal);
    // The whole frame turns over on a back face, as a mesh's own does.
    let side = sign(area) * select(-1.0, 1.0, f.front_facing);
    let tangent = level * inverseSqrt(max(dot(level, level), 1e-37));
    let bitangent = cross(f.normal, tangent);
    return mat2x3f(tangent, bitangent * sign(dot(bitangent, against))) * side;
}

// The directions of a map's x and y in the world. `tangent_set` is the set of coordinates that the mesh's tangents follow.
fn map_axes(f: Fragment, u: vec4f, v: vec4f, tangent_set: f32) -> mat2x3f {
    @if(MESH_TANGENTS) var axes = mat2x3f(f.tangent.xyz, cross(f.normal, f.tangent.xyz) * f.tangent.w);
    @else var axes = derived_tangents(f, select(f.uv, f.uv1, u.w > 0.5));

    @if(UV_TRANSFORMS && MESH_TANGENTS && MESH_UV1) {
        let own = derived_tangents(f, select(f.uv, f.uv1, u.w > 0.5));
        if u.w != tangent_set {
            axes = own;
        }
    }
    // The transform's turn and flip, without its scale. The map's y runs against v.
    @if(UV_TRANSFORMS) {
        let first = normalize(vec2f(u.x + 1e-15, -v.x));
        let second = normalize(vec2f(-u.y, v.y + 1e-15));
        axes = axes * transpose(mat2x2f(first, second));
    }
    return axes;
}

struct Bump {
    normal: vec3f,
    // What the bumps that are smaller than a pixel add to the square of GGX's alpha.
    variance: f32,
}

// `footprint` is the square of the pixel's size, in texels.
fn bump(f: Fragment, axes: mat2x3f, stored: vec3f, scale: f32, footprint: f32) -> Bump {
    var texel = stored * 2.0 - 1.0;
    // A two-channel map that was decoded has a blue of 0, which no real normal has.
    texel.z = select(texel.z, sqrt(max(1.0 - dot(texel.xy, texel.xy), 0.0)), texel.z < -0.99);
    // The mean of differing normals is short (Toksvig 2005). So is a rounded one, a little.
    let variance = max(0.98 - dot(texel, texel), 0.0) * saturate(footprint * 0.25 - 0.25) * scale * scale;
    return Bump(normalize(axes * (texel.xy * scale) + f.normal * max(texel.z, 1e-4)), variance);
}

fn footprint(uv: vec2f, size: vec2u) -> f32 {
    let right = dpdx(uv) * vec2f(size);
    let down = dpdy(uv) * vec2f(size);
    return max(dot(right, right), dot(down, down));
}

// The roughness that stands for a spread of normals too.
fn roughened(roughness: f32, variance: f32) -> f32 {
    let alpha = roughness * roughness;
    return sqrt(sqrt(min(alpha * alpha + variance, 1.0)));
}

// Geometric specular anti-aliasing (Tokuyoshi and Kaplanyan 2019): a pixel's highlight is that of all its normals.
fn antialiased(f: Fragment, surface: Surface) -> Surface {
    let right = dpdx(f.normal);
    let down = dpdy(f.normal);
    // The limit keeps a tight curve from going matte.
    let spread = min(dot(right, right) + dot(down, down), 0.8);
    var s = surface;
    // A light is a point, which falls between pixels unless it is spread over several. The sky needs far less.
    s.normal_variance += spread * 0.22;
    s.roughness = roughened(s.roughness, spread * 0.02);
    @if(CLEARCOAT) { s.clearcoat_roughness = roughened(s.clearcoat_roughness, spread * 0.02); }
    return s;
}
