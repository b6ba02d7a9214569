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

// What thick fog shows in a direction.
fn inscatter(toward: vec3f) -> vec3f {
    @if(HEIGHT_FOG_COLOR) return display_color(height_fog.color.rgb) / max(pre_exposure.remaining, 1e-6);
    @elif(MOOD) return stagelight::mood::fog_light(toward);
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

// The light that fog adds along so many metres from the eye, and in w the share that it lets through.
fn fog_along(toward: vec3f, metres: f32) -> vec4f {
    let start = min(height_fog.start, metres);
    let transmittance = exp((start - metres) * height_fog.density * mean_density(view.eye.y + toward.y * vec2f(start, metres)));
    return vec4f(inscatter(toward) * (1.0 - transmittance), transmittance);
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
