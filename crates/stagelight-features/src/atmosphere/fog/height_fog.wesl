// Fog that is even up to y = 0, and thins exponentially above it.

import stagelight::color::display_color;
import stagelight::exposure::pre_exposure;
import stagelight::mesh::Varyings;
import stagelight::types::{Fragment, Surface};
import stagelight::view::{relative, view};

struct HeightFog {
    // sRGB.
    color: vec4f,
    // For each metre.
    density: f32,
    // 1 / its height.
    thinning: f32,
    // Metres from the eye.
    start: f32,
}

var<uniform> height_fog: HeightFog;
// x is the metres in front of the camera at which the froxels end.
var<uniform> fog_reach: vec4f;
// Means along the ray to each froxel's far end: the light that lamps and probes add, and the share of the sun that is hidden.
@expendable(75) @initial(0) @wrap(clamp) @filtering(bilinear) var fog_light: texture_2d<f32>;
var fog_light_sampler: sampler;

const FROXELS = vec3f(128.0, 72.0, 48.0);
const SLICES_ACROSS = 8.0;
// The last slice is exp of this times as deep as the first.
const DEEPENING = 4.0;

// What thick fog shows in a direction.
fn inscatter(toward: vec3f) -> vec3f {
    @if(HEIGHT_FOG_COLOR) return display_color(height_fog.color.rgb) / max(pre_exposure.remaining, 1e-6);
    @elif(MOOD) return stagelight::mood::fog_light(toward);
    @elif(SKY_DAYLIGHT) return stagelight::environment::horizon_radiance(toward) * pre_exposure.light;
    @else return stagelight::environment::sky_radiance(normalize(vec3f(toward.x, 0.1, toward.z)), 0.3) * pre_exposure.light;
}

// The mean share of the full density along a ray between two values of y.
fn mean_density(ys: vec2f) -> f32 {
    let heights = ys * height_fog.thinning;
    let shares = exp(-max(heights, vec2f(0.0)));
    let integrals = min(heights, vec2f(0.0)) - shares;
    let rise = heights.y - heights.x;
    let is_level = abs(rise) < 0.02;
    return select((integrals.y - integrals.x) / select(rise, 1.0, is_level), (shares.x + shares.y) * 0.5, is_level);
}

// The share of light that passes so many metres from the eye.
fn transmittance(toward: vec3f, metres: f32) -> f32 {
    let start = min(height_fog.start, metres);
    return exp((start - metres) * height_fog.density * mean_density(view.eye.y + toward.y * vec2f(start, metres)));
}

// Henyey and Greenstein's, for a fog that scatters somewhat forward.
fn phase(cosine: f32) -> f32 {
    let spread = 1.16 - 0.8 * cosine;
    return 0.0668 * inverseSqrt(spread) / spread;
}

// What thick fog shows of the sun alone.
fn sunlight(toward: vec3f) -> vec3f {
    @if(SUN) {
        var light = stagelight::sun_space::sun.illuminance * pre_exposure.light * phase(dot(toward, stagelight::sun_space::sun.to_light));
        @if(MOOD) { light = stagelight::mood::tint_sun(Fragment(), Surface(), light); }
        return light;
    }
    @else return vec3f(0.0);
}

// The rest of its colour, so that sunlit fog looks much the same with and without the volume.
fn skylight(toward: vec3f) -> vec3f {
    let whole = inscatter(toward);
    return max(whole - sunlight(toward), 0.35 * whole);
}

fn slice_light(uv: vec2f, slice: f32) -> vec4f {
    let row = floor((slice + 0.5) / SLICES_ACROSS);
    let texel = vec2f(slice - row * SLICES_ACROSS, row) * FROXELS.xy + clamp(uv * FROXELS.xy, vec2f(0.5), FROXELS.xy - 0.5);
    return textureSampleLevel(fog_light, fog_light_sampler, texel / vec2f(textureDimensions(fog_light)), 0.0);
}

// The light that fog adds along so many metres from the eye, and in w the share that it lets through.
fn fog_along(toward: vec3f, metres: f32) -> vec4f {
    let through = transmittance(toward, metres);
    @if(HAS_FOG_LIGHT) {
        let ahead = max(-dot(toward, view.world_from_view[2].xyz), 1e-3);
        let within = min(metres, fog_reach.x / ahead);
        let clip = view.clip_from_relative * vec4f(toward * within, 1.0);
        let uv = clip.xy / max(clip.w, 1e-9) * vec2f(0.5, -0.5) + 0.5;
        // The slices that end about here, so that little comes from behind a wall.
        let slice = clamp(log(1.0 + within * ahead / fog_reach.x * (exp(DEEPENING) - 1.0)) / DEEPENING * FROXELS.z - 1.5, 0.0, FROXELS.z - 1.001);
        let mean = mix(slice_light(uv, floor(slice)), slice_light(uv, floor(slice) + 1.0), fract(slice));
        let near = (mean.rgb - sunlight(toward) * mean.a) * (1.0 - transmittance(toward, within));
        return vec4f(max((skylight(toward) + sunlight(toward)) * (1.0 - through) + near, vec3f(0.0)), through);
    }
    @else return vec4f(inscatter(toward) * (1.0 - through), through);
}

fn fog_at(from_eye: vec3f) -> vec4f {
    let metres = length(from_eye);
    return fog_along(from_eye / max(metres, 1e-9), metres);
}

fn fog_vertex(f: Fragment, start: Varyings) -> Varyings {
    var out = start;
    out.vertex_fog = fog_at(f.from_eye);
    return out;
}

fn fog_surface(f: Fragment, s: Surface, radiance: vec3f) -> vec3f {
    @if(VERTEX_LIT) let fog = f.vertex_fog;
    @else let fog = fog_at(f.from_eye);
    return radiance * fog.w + fog.rgb;
}

fn fog_unlit(position: vec3f, radiance: vec3f) -> vec3f {
    let fog = fog_at(relative(position));
    return radiance * fog.w + fog.rgb;
}
