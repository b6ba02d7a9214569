// Every light but the sun. A point's lights are those in both of two masks: its tile's and its slice's.

import stagelight::anchor::{anchored, mesh_error};
import stagelight::light_grid::{
    AXIS, COLOR, LENS, PLACE, ROWS, SLABS, first_light, light_grid, tile_mask, without_first,
};
import stagelight::light_shadows::{cube_lookup, flat_lookup, lit_share};
import stagelight::{hooks, material};
import stagelight::types::{Fragment, Incident, Surface};
import stagelight::view::view;
import table::light_masks;
import texture_table::light_rows;

// Horde3D's shadows keep this much light.
const GAMMA_SHADOW = 0.3;

// `position` is the fragment's from the anchor, and `offset` what lifts it clear of the meshes that cast shadows.
fn incident(index: u32, f: Fragment, s: Surface, position: vec3f, offset: vec3f) -> Incident {
    let place = light_rows::row(index * ROWS + PLACE);
    let color = light_rows::bits(index * ROWS + COLOR);
    let from_light = position - place.xyz;
    let distance2 = max(dot(from_light, from_light), 1e-14);
    var to_light = from_light * -inverseSqrt(distance2);
    let reach = distance2 * place.w;
    var share: f32;
    @if(GAMMA_SPACE) { share = saturate(1.0 - reach); }
    @else { share = saturate(1.0 - reach * reach) / distance2; }

    @if(AIMED_LIGHTS) let axis = light_rows::row(index * ROWS + AXIS);
    @if(AIMED_LIGHTS) let lens = light_rows::row(index * ROWS + LENS);
    @if(AIMED_LIGHTS) {
        let cone = saturate(dot(axis.xyz, -to_light) * lens.x + axis.w);
        @if(GAMMA_SPACE) { share *= cone; }
        @else { share *= cone * cone; }
        share = select(share, 1.0, place.w == 0.0);
        to_light = select(to_light, -axis.xyz, place.w == 0.0);
    }

    share = hooks::light_share(index, share);

    @if(LIGHT_SHADOWS && RECEIVES_SHADOWS) {
        if share > 0.0 && color.w != 0u {
            var lifted = from_light + offset;
            var normal = f.normal;
            @if(TRANSMISSION || DIFFUSE_TRANSMISSION) {
                let lit = stagelight::transmission::lit_side(f, s, to_light);
                normal = lit.normal;
                lifted = from_light + offset * dot(normal, f.normal) + (lit.from_eye - f.from_eye);
            }
            @if(GAMMA_SPACE && AIMED_LIGHTS) { lifted *= max(1.0 + min(lens.z, 0.0) * inverseSqrt(distance2), 1e-3); }
            let facing = dot(normal, to_light);
            var lookup = cube_lookup(color.w, lifted, normal, facing, light_grid.near);
            @if(AIMED_LIGHTS) {
                if lens.y != 0.0 {
                    lookup = flat_lookup(color.w, lifted, normal, facing, light_grid.near, axis.xyz, lens.yz);
                }
            }
            @if(GAMMA_SPACE) { share *= max(lit_share(lookup, f.pixel), GAMMA_SHADOW); }
            @else { share *= lit_share(lookup, f.pixel); }
        }
    }
    return Incident(to_light, bitcast<vec3f>(color.rgb) * (share * stagelight::exposure::pre_exposure.light));
}

// The first rows of a fragment's two masks. Tiles and slices are the camera's; slabs of the world serve any view.
fn cluster(f: Fragment, position: vec3f) -> vec2u {
    let point = vec4f(position, 1.0);
    let last = f32(SLABS - 1u);
    let along = select(select(point.xy, point.zx, light_grid.thinnest == 1u), point.yz, light_grid.thinnest == 0u);
    let slabs = clamp(along * light_grid.slabs.xy + light_grid.slabs.zw, vec2f(0.0), vec2f(last));
    var masks = vec2u(vec2i(slabs)) + vec2u(0u, SLABS);
    @if(LIGHT_TILES && !IN_AIR) {
        let slice = u32(i32(min(sqrt(max(dot(point, light_grid.slices), 0.0)), last)));
        let tile = vec2u(vec2i(f.pixel * view.texel * light_grid.tile_extent));
        @if(RECEIVES_SHADOWS && !GAMMA_SPACE) let shadowed = true;
        @else let shadowed = false;

        masks = select(masks, vec2u(2u * SLABS + slice, tile_mask(tile, shadowed)), view.is_camera > 0.5);
    }
    return masks * light_grid.groups;
}

// Each loop tests at its end, since a software rasteriser runs the whole body of one that leaves at its start.
fn add_lights(f: Fragment, s: Surface, start: vec3f) -> vec3f {
    let position = anchored(f.from_eye);
    let offset = f.normal * mesh_error(position);
    let masks = cluster(f, position);
    var sum = start;
    var group = 0u;
    loop {
        var mask: vec4u;
        loop {
            mask = light_masks::bits(masks.x + group) & light_masks::bits(masks.y + group);
            group++;
            if any(mask != vec4u(0u)) | (group >= light_grid.groups) {
                break;
            }
        }
        if any(mask != vec4u(0u)) {
            loop {
                sum += material::light(f, s, incident((group - 1u) * 128u + first_light(mask), f, s, position, offset));
                mask = without_first(mask);
                if all(mask == vec4u(0u)) {
                    break;
                }
            }
        }
        if group >= light_grid.groups {
            break;
        }
    }
    return sum;
}
