// Real water. The stock lighting gives it its glints and its mirror; this adds the waves, and what comes up from below.

import stagelight::brdf::specular_albedo;
import stagelight::frame::{frame_color, frame_color_sampler, frame_depth};
import stagelight::types::{Fragment, Surface};
import stagelight::view::{relative_clip, relative_position, view};

struct Lake {
    // The hue that it gives its bed.
    lake_shallow: vec4f,
    // The colour of its depths, and its clarity in metres.
    lake_deep: vec4f,
    // The current, and the strengths of waves and foam.
    lake_motion: vec4f,
}

const WAVES = 12;
const INDEX = 1.333;
// Metres after which the waves repeat, so that they stay smooth far from the origin.
const PERIOD = 1024.0;

var<uniform> lake: Lake;
// The light that leaves the bed and reaches the surface.
var<private> from_below: vec3f;

// The slope along x and z, the variance of those too small for the pixel, and the height from -1 to 1.
fn waves(point: vec2f, pixel: f32) -> vec4f {
    var sum = vec4f(0.0);
    var wavelength = 5.0;
    var warp = 0.0;
    for (var index = 0; index < WAVES; index++) {
        let turn = f32(index) * 2.39996;
        let heading = normalize(vec2f(cos(turn) + 0.5, sin(turn) + 0.3));
        let number = round(heading * PERIOD / wavelength) * (6.2831853 / PERIOD);
        // Each is bent by those before it, which hides their straight crests. Deep water sets its speed.
        let phase = dot(number, point) - sqrt(9.8 * 6.2831853 / wavelength) * 0.6 * view.time + warp + turn * 5.0;
        let steepness = 0.02 * lake.lake_motion.z;
        let shown = saturate(wavelength / pixel * 0.25 - 0.5);
        sum += vec4f(heading * (steepness * cos(phase) * shown), steepness * steepness * (1.0 - shown * shown), sin(phase) * shown * 0.25);
        warp += sin(phase) * 0.9;
        wavelength *= 0.74;
    }
    return sum;
}

// The point that the opaque picture shows, less the eye. Where it shows none, one far along the ray.
fn bed_at(uv: vec2f) -> vec3f {
    let depth = textureLoad(frame_depth, vec2i(saturate(uv) * (vec2f(textureDimensions(frame_depth)) - 0.01)), 0).x;
    return relative_position(uv, max(depth, 1e-7));
}

@omit(SHADOWMAP)
fn surface(f: Fragment) -> Surface {
    let point = f.from_eye + ((view.eye - floor(view.eye / PERIOD) * PERIOD) + view.eye_low);
    let pixel = max(length(dpdx(f.from_eye)), length(dpdy(f.from_eye)));
    let wave = waves(point.xz - lake.lake_motion.xy * view.time, pixel);
    let normal = normalize(f.normal - vec3f(wave.x, 0.0, wave.y) * f.normal.y);

    // Only the camera's own view has a picture. Another sees deep water.
    let straight = f.pixel * view.texel;
    let depth = select(1e3, max(dot(f.from_eye - bed_at(straight), f.normal), 0.0), view.is_camera > 0.5);
    // The waves' bend alone, since the level surface's would need what lies off the screen.
    let bend = (refract(-f.to_eye, normal, 1.0 / INDEX) - refract(-f.to_eye, f.normal, 1.0 / INDEX)) * min(depth, 1.5) * 2.0;
    let clip = relative_clip(f.from_eye + bend);
    var uv = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
    // What stands out of the water must not be drawn into it.
    let bent_depth = dot(f.from_eye - bed_at(uv), f.normal);
    uv = select(straight, uv, bent_depth > 0.0);

    // Light goes down to the bed, and comes up along the refracted ray.
    let slant = -dot(refract(-f.to_eye, f.normal, 1.0 / INDEX), f.normal);
    let metres = select(depth, bent_depth, (bent_depth > 0.0) & (view.is_camera > 0.5)) * (0.5 + 0.5 / slant) * f32(f.front_facing);
    let lengths = min(metres / lake.lake_deep.w, 20.0);
    let hue = max(lake.lake_shallow.rgb, vec3f(1e-3));
    let passed = exp(-lengths) * pow(hue / max(max(hue.r, hue.g), hue.b), vec3f(lengths * 2.0));

    let foam = saturate(1.0 - depth / (0.05 + 0.04 * wave.w + 0.02 * sin(view.time * 1.3))) * saturate(0.6 + wave.w) * saturate(lake.lake_motion.w);
    var below = textureSampleLevel(frame_color, frame_color_sampler, uv, 0.0).rgb;
    // It has been through the fog once, and is about to again.
    @if(HEIGHT_FOG) {
        let fog = stagelight::height_fog::fog_at(f.from_eye);
        below = max(below - fog.rgb, vec3f(0.0)) / max(fog.w, 0.01);
    }
    from_below = below * passed * (1.0 - foam);
    let color = mix(lake.lake_deep.rgb * (1.0 - exp(-lengths)), vec3f(0.8), foam);
    let roughness = mix(min(sqrt(sqrt(2e-5 + wave.z)), 0.24), 0.8, foam);
    var s = Surface(color, saturate(depth * 40.0), normal, 0.0, roughness, 1.0, vec3f(0.0));
    @if(IOR) { s.ior = INDEX; }
    return s;
}

fn finish(f: Fragment, s: Surface, radiance: vec3f) -> vec3f {
    return radiance + from_below * (1.0 - specular_albedo(f, s));
}
