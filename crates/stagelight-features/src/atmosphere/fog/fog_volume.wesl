// Lights each froxel, and sums them away from the eye in two steps: along each row of slices, and then over the rows.

import stagelight::height_fog::{DEEPENING, FROXELS, SLICES_ACROSS, fog_reach, phase, skylight, transmittance};
import stagelight::hooks;
import stagelight::quad::Quad;
import stagelight::shading::fragment_at;
import stagelight::types::{Fragment, Incident, Surface};
import stagelight::view::{view, view_position};

var froxels: texture_2d<f32>;

// Lux. A froxel that happens to lie at a lamp would otherwise flash.
const BRIGHTEST = 30.0;

// A point, less the eye, so many slices along the ray of a pixel of the texture.
fn along(pixel: vec2f, slices: f32) -> vec3f {
    let tile = floor(pixel / FROXELS.xy);
    let depth = fog_reach.x * (exp((tile.y * SLICES_ACROSS + tile.x + slices) / FROXELS.z * DEEPENING) - 1.0) / (exp(DEEPENING) - 1.0);
    let near = view_position(pixel / FROXELS.xy - tile, 1.0);
    let point = vec3f(near.xy * select(depth / -near.z, 1.0, view.orthographic > 0.5), -depth);
    return (view.world_from_view * vec4f(point, 0.0)).xyz;
}

fn passing(from_eye: vec3f) -> f32 {
    let metres = length(from_eye);
    return transmittance(from_eye / max(metres, 1e-9), metres);
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return l.illuminance / (1.0 + l.illuminance / BRIGHTEST) * phase(-dot(l.to_light, f.to_eye));
}

@context(SCATTER) @vertex_stage(stagelight::quad::cover) @depth_test(always) @depth_write(false) @cull(none)
@fragment
fn scatter(quad: Quad) -> @location(0) vec4f {
    let pixel = quad.pixel.xy;
    // Neighbours lie at other depths in the slice, and so do later frames, so that filtering leaves no steps.
    let cell = vec2u(pixel) & vec2u(1u);
    let depth = fract(0.125 + 0.25 * f32(cell.x * 2u + (cell.x ^ cell.y)) + view.jitter.x * 700.0);
    let f = fragment_at(along(pixel, depth), pixel, vec3f(0.0));
    let s = Surface(vec3f(1.0), 1.0, f.to_eye, 0.0, 1.0, 1.0, vec3f(0.0));
    var added = hooks::direct(f, s, vec3f(0.0));
    @if(PROBES) {
        let around = stagelight::probes::irradiance_at(stagelight::anchor::anchored(f.from_eye), vec3f(0.0));
        let hidden = saturate(1.0 - 2.5 * around.sky.w);
        added += (vec3f(around.red.w, around.green.w, around.blue.w) * stagelight::exposure::pre_exposure.light - skylight(-f.to_eye)) * hidden;
    }
    var shaded = 0.0;
    @if(SUN) {
        var whole = vec3f(1.0);
        @if(MOOD) { whole = stagelight::mood::tint_sun(f, s, whole); }
        shaded = saturate(1.0 - dot(hooks::sun_visibility(f, s, vec3f(1.0)), vec3f(1.0)) / max(dot(whole, vec3f(1.0)), 1e-9));
    }
    // Scaled up, since a thin fog's shares are too small for half floats.
    return vec4f(added, shaded) * (256.0 * (passing(along(pixel, 0.0)) - passing(along(pixel, 1.0))));
}

// Of a texel and all those before it, so many apart.
fn summed(last: vec2i, stride: vec2i) -> vec4f {
    var sum = vec4f(0.0);
    var at = last;
    loop {
        sum += select(vec4f(0.0), textureLoad(froxels, max(at, vec2i(0)), 0), all(at >= vec2i(0)));
        at -= stride;
        if any(at < vec2i(0)) {
            break;
        }
    }
    return sum;
}

@context(SUM_ROW)
@fragment
fn sum_row(quad: Quad) -> @location(0) vec4f {
    return summed(vec2i(quad.pixel.xy), vec2i(i32(FROXELS.x), 0));
}

@context(SUM_ROWS)
@fragment
fn sum_rows(quad: Quad) -> @location(0) vec4f {
    let size = vec2i(FROXELS.xy);
    let pixel = vec2i(quad.pixel.xy);
    let row_above = vec2i(pixel.x % size.x + size.x * (i32(SLICES_ACROSS) - 1), pixel.y - size.y);
    let sum = summed(pixel, vec2i(1 << 20u)) + summed(row_above, vec2i(0, size.y));
    return sum / (256.0 * max(1.0 - passing(along(quad.pixel.xy, 1.0)), 1e-6));
}
