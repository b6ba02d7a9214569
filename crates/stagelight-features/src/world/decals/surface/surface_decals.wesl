// Lays on a surface each decal that its cell of the grid lists.

import stagelight::types::{Fragment, Surface};
import stagelight::view::relative;
import texture_table::decal_rows;

struct DecalGrid {
    origin: vec3f,
    cells_per_metre: f32,
    bucket_mask: u32,
    // Where the grid's words start, after the decals' rows.
    first_word: u32,
}

// A decal's rows: three axes, each with a part of its centre in w; its colour; its roughness, metallic, whether it paints
// and whether it marks skins; and the regions of its two maps.
const ROWS = 7u;

var<uniform> decal_grid: DecalGrid;
@expendable(11) var decal_atlas: texture_2d<f32>;
var decal_atlas_sampler: sampler;

fn word(index: u32) -> u32 {
    let at = decal_grid.first_word + index;
    return decal_rows::bits(at >> 2u)[at & 3u];
}

// `at` is a point and its two derivatives, from -1 to 1 with y up.
fn texel(region: vec4f, at: mat3x2f) -> vec4f {
    let size = vec2f(textureDimensions(decal_atlas));
    let scale = region.zw * vec2f(0.5, -0.5) / size;
    return textureSampleGrad(decal_atlas, decal_atlas_sampler, (region.xy + region.zw * 0.5) / size + at[0] * scale, at[1] * scale, at[2] * scale);
}

fn marked(surface: Surface, first: u32, point: mat3x3f, normal: vec3f) -> Surface {
    var s = surface;
    let rows = mat3x4f(decal_rows::row(first), decal_rows::row(first + 1u), decal_rows::row(first + 2u));
    let axes = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz);
    let local = (point[0] - vec3f(rows[0].w, rows[1].w, rows[2].w)) * axes;
    // It would be drawn out into streaks on what lies along its projection.
    let facing = smoothstep(0.15, 0.4, dot(normal, normalize(axes[2])));
    if all(abs(local) < vec3f(1.0)) & (facing > 0.0) {
        let finish = decal_rows::row(first + 4u);
        var color = vec4f(1.0, 1.0, 1.0, 1.0 - smoothstep(0.7, 1.0, length(local.xy)));
        var tilt = vec3f(0.0);
        @if(HAS_DECAL_ATLAS) {
            let at = mat3x2f(local.xy, (point[1] * axes).xy, (point[2] * axes).xy);
            let regions = mat2x4f(decal_rows::row(first + 5u), decal_rows::row(first + 6u));
            if regions[0].z > 0.0 {
                let stored = texel(regions[0], at);
                color = vec4f(stored.rgb / max(stored.a, 1e-4), stored.a);
            }
            if regions[1].z > 0.0 {
                let bump = texel(regions[1], at).xy * 2.0 - 1.0;
                tilt = (normalize(axes[0]) * bump.x + normalize(axes[1]) * bump.y) * inverseSqrt(max(1.0 - dot(bump, bump), 0.1));
            }
        }
        color *= decal_rows::row(first + 3u);
        var cover = saturate(color.a) * facing * saturate(4.0 - 4.0 * abs(local.z));
        @if(SKINNED) { cover *= finish.w; }
        s.base_color = mix(s.base_color, color.rgb, cover * finish.z);
        s.emissive *= 1.0 - cover * finish.z;
        s.roughness = mix(s.roughness, finish.x, cover * step(0.0, finish.x));
        s.metallic = mix(s.metallic, finish.y, cover * step(0.0, finish.y));
        s.normal = normalize(s.normal + tilt * cover);
        // It shows on glass.
        @if(ALPHA_BLEND) { s.alpha = mix(s.alpha, 1.0, cover * finish.z); }
        @if(TRANSMISSION) { s.transmission *= 1.0 - cover * finish.z; }
    }
    return s;
}

fn mark(f: Fragment, surface: Surface) -> Surface {
    let point = mat3x3f(f.from_eye - relative(decal_grid.origin), dpdx(f.from_eye), dpdy(f.from_eye));
    let cell = bitcast<vec3u>(vec3i(floor(point[0] * decal_grid.cells_per_metre)));
    let bucket = ((cell.x * 0x8da6b343u + cell.y * 0xd8163841u + cell.z * 0xcb1ab31fu) >> 12u) & decal_grid.bucket_mask;
    var s = surface;
    let end = word(bucket + 1u);
    for (var entry = word(bucket); entry < end; entry++) {
        s = marked(s, word(entry) * ROWS, point, f.normal);
    }
    return s;
}
