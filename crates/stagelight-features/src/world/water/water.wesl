// Water in layers: colour by depth, light playing on the bed, crests, ripples that follow the shore, and foam.

import stagelight::matte::{matte_ambient, matte_light};
import stagelight::shading::{fragment_at, shade};
import stagelight::types::{Ambient, Fragment, Incident, Surface};
import stagelight::view::{relative, relative_clip, relative_position, view};

const FARTHEST_SHORE = 2.5;
const FOAM_COLOR = vec3f(0.80, 0.93, 0.92);

var bed_depth: texture_2d<f32>;
// Broad noise, fine noise, and a web.
@wrap(repeat) @filtering(trilinear) var water_waves: texture_2d<f32>;
var water_waves_sampler: sampler;
@wrap(clamp) @filtering(bilinear) var water_shores: texture_2d<f32>;
var water_shores_sampler: sampler;
var<uniform> water_shores_area: vec4f;

struct Sheet {
    @builtin(position) pixel: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) @interpolate(flat, either) shallow: vec3f,
    // w is the clarity.
    @location(2) @interpolate(flat, either) deep: vec4f,
    // The current, and the strengths of waves and foam.
    @location(3) @interpolate(flat, either) motion: vec4f,
    // Where the pattern of waves starts, less the eye: within 16 km, so that it stays smooth far from the origin.
    @location(4) @interpolate(flat, either) origin: vec2f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32, @location(0) area: vec4f, @location(1) shallow: vec4f, @location(2) deep: vec4f, @location(3) motion: vec4f) -> Sheet {
    let at = select(area.xy, area.zw, vec2(index >= 2u, (index & 1u) == 1u));
    let from_eye = relative(vec3f(at.x, shallow.w, at.y));
    let origin = relative(round(area.xyy / 32768.0) * 32768.0).xz;
    return Sheet(relative_clip(from_eye), from_eye, shallow.rgb, deep, motion, origin);
}

fn waves(uv: vec2f) -> vec3f {
    return textureSample(water_waves, water_waves_sampler, uv).rgb;
}

// Paints a colour on premultiplied layers.
fn over(below: vec4f, color: vec3f, opacity: f32) -> vec4f {
    return mix(below, vec4f(color, 1.0), saturate(opacity));
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return matte_light(s, l);
}

fn ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    return matte_ambient(s, a);
}

// The point of the bed that shows in this pixel, less the eye, and how deep it lies.
fn bed_under(in: Sheet) -> vec4f {
    let stored = textureLoad(bed_depth, vec2i(in.pixel.xy), 0).x;
    let bed = relative_position(in.pixel.xy * view.texel, stored);
    return select(vec4f(bed, clamp(in.from_eye.y - bed.y, 0.0, 1e3)), vec4f(in.from_eye, 1e3), stored == 0.0);
}

// Water takes from the bed's light the colours that it lacks. Blending alone would mix sand and blue to grey.
@context(ABSORB) @blend(multiply) @depth_write(false) @cull(none)
@fragment
fn absorb(in: Sheet) -> @location(0) vec4f {
    let hue = in.shallow / max(max(in.shallow.r, in.shallow.g), max(in.shallow.b, 1e-4));
    return vec4f(pow(max(hue * 0.85, vec3f(0.02)), vec3f(min(0.25 + 2.0 * bed_under(in).w / in.deep.w, 8.0))), 1.0);
}

@context(SURFACE) @blend(alpha) @depth_write(false) @cull(none)
@fragment
fn water(in: Sheet) -> @location(0) vec4f {
    let bed = bed_under(in);
    let depth = bed.w;
    let f = fragment_at(in.from_eye, in.pixel.xy, vec3f(0.0, 1.0, 0.0));
    let at = in.from_eye.xz - in.origin;
    let mapped = (in.from_eye - relative(water_shores_area.xyy)).xz * water_shores_area.zw;
    let shore = textureSample(water_shores, water_shores_sampler, mapped).r * FARTHEST_SHORE;

    // Two tiles slide over each other, and each bends the other.
    let time = view.time;
    let carried = at - in.motion.xy * time;
    let swell = waves(carried * 0.071 + vec2f(0.011, -0.007) * time);
    let chop = waves(mat2x2f(0.8, 0.6, -0.6, 0.8) * carried * 0.13 + (swell.rg - 0.5) * 0.07 - vec2f(0.016, 0.009) * time);
    let play = waves(mix(carried, carried + bed.xz - in.from_eye.xz, saturate(1.5 - depth)) * 0.17 + (chop.rg - 0.5) * 0.09).b;
    let strength = in.motion.z;

    let murk = 1.0 - exp(-depth / in.deep.w);
    let grazing = pow(1.0 - saturate(abs(f.to_eye.y)) * 0.999, 4.0);
    let tone = 1.0 + strength * ((swell.r - 0.5) * 0.55 + (chop.g - 0.5) * 0.25);
    var layers = over(vec4f(0.0), mix(in.shallow, in.deep.rgb, murk) * tone, 0.3 + 0.62 * murk + grazing);

    let pale = mix(in.shallow * 1.4, FOAM_COLOR, 0.2);
    let caustic = smoothstep(0.42, 0.95, play) * smoothstep(0.25, 0.7, swell.g * 0.5 + chop.r * 0.5);
    layers = over(layers, pale, caustic * strength * (0.62 - 0.5 * murk) * saturate(depth * 10.0));
    // Short strokes of sky, where a contour of one noise meets a peak of the other.
    let stroke = (1.0 - smoothstep(0.0, 0.022, abs(chop.r + swell.g * 0.35 - 0.7))) * smoothstep(0.52, 0.7, swell.g * 0.6 + chop.g * 0.4);
    layers = over(layers, mix(pale, FOAM_COLOR, 0.5), (stroke * 0.55 + grazing * 0.5) * strength);

    // Rings leave the shore, thin, and break up.
    let wobbled = shore + (chop.r - 0.5) * 0.3;
    let phase = fract(wobbled * 2.1 - time * 0.3 + swell.r);
    let ring = smoothstep(0.62, 0.86, phase) * (1.0 - smoothstep(0.86, 0.96, phase));
    let fading = 1.0 - smoothstep(0.15, 1.35, wobbled);
    layers = over(layers, mix(pale, FOAM_COLOR, 0.6), ring * fading * smoothstep(0.25, 0.6, chop.g + fading * 0.12) * 0.45 * in.motion.w);

    // Foam hugs the shore. The depth finds it round legs too, which the map does not hold.
    let edge = min(shore, depth * 3.0 + (1.0 - smoothstep(0.0, 0.6, shore)) * 0.3);
    let width = 0.045 + 0.2 * chop.g * chop.g + 0.025 * sin(time * 1.3 + swell.r * 12.0);
    let lace = smoothstep(0.45, 0.75, play) * (1.0 - smoothstep(width, width * 2.6, edge));
    layers = over(layers, FOAM_COLOR, max(1.0 - smoothstep(width * 0.55, width, edge), lace * 0.4) * 0.75 * in.motion.w);

    // The very edge fades, so that it shows no steps.
    let alpha = layers.a * saturate(depth * 80.0);
    return shade(f, Surface(layers.rgb / layers.a, alpha, f.normal, 0.0, 1.0, 1.0, vec3f(0.0)));
}
