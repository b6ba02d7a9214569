// Tiled colour and normal detail that fades with distance.

import stagelight::types::{Fragment, Surface};
import stagelight::view::view;

struct Detail {
    // Tiles to each unit of the mesh's first coordinates.
    @initial(8) detail_tiling: f32,
    // Of the colour and of the normal.
    @initial(1) detail_strength: vec2f,
    // Metres at which it starts to fade, and has gone.
    @initial(8, 16) detail_fade: vec2f,
}

var<uniform> detail: Detail;
// Plain numbers, not sRGB: a half leaves the colour as it is.
@initial(0.5) var detail_map: texture_2d<f32>;
var detail_map_sampler: sampler;
@initial(0.5, 0.5, 1, 1) var detail_normal_map: texture_2d<f32>;
var detail_normal_map_sampler: sampler;

// The directions in which u rises and v falls.
fn tangents(f: Fragment) -> mat2x3f {
    @if(MESH_TANGENTS) return mat2x3f(f.tangent.xyz, cross(f.normal, f.tangent.xyz) * f.tangent.w);
    @else {
        let across = cross(dpdy(f.position), f.normal);
        let down = cross(f.normal, dpdx(f.position));
        let side = sign(dot(dpdx(f.position), across));
        let u = across * dpdx(f.uv.x) + down * dpdy(f.uv.x);
        let v = across * dpdx(f.uv.y) + down * dpdy(f.uv.y);
        return mat2x3f(u, -v) * (side * inverseSqrt(max(max(dot(u, u), dot(v, v)), 1e-30)));
    }
}

fn add_detail(f: Fragment, surface: Surface) -> Surface {
    var s = surface;
    let span = max(detail.detail_fade.y - detail.detail_fade.x, 1e-4);
    let share = detail.detail_strength * saturate((detail.detail_fade.y - distance(view.eye, f.position)) / span);
    let uv = f.uv * detail.detail_tiling;
    @if(HAS_DETAIL_MAP) {
        s.base_color *= max(mix(vec3f(1.0), textureSample(detail_map, detail_map_sampler, uv).rgb * (255.0 / 128.0), share.x), vec3f(0.0));
    }
    @if(HAS_DETAIL_NORMAL_MAP) {
        // Blue is not read, so a two-channel map works too. Adding slopes keeps the bumps of the surface's own map.
        let tilt = (textureSample(detail_normal_map, detail_normal_map_sampler, uv).xy * 255.0 - 128.0) / 127.0;
        s.normal = normalize(s.normal + tangents(f) * (tilt * (share.y * inverseSqrt(max(1.0 - dot(tilt, tilt), 0.05)))));
    }
    return s;
}
