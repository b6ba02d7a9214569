// The mood's sky: a gradient, the sun, one sheet of cloud, and lightning.

import stagelight::mood::{fog_light, mood, sunward};
import stagelight::types::{Ambient, Fragment, Surface};
import stagelight::view::view;

// Red is thickness, and green and blue are its slopes.
@wrap(repeat) @filtering(bilinear) var mood_clouds: texture_2d<f32>;
var mood_clouds_sampler: sampler;

fn clear_sky(toward: vec3f) -> vec3f {
    let low = exp(-max(toward.y, 0.0) * 5.5);
    // A straight mix of blue and orange passes through grey, and one of their roots stays richer.
    let roots = mix(sqrt(mood.zenith), sqrt(mood.horizon), low);
    let cosine = dot(toward, mood.to_sun);
    let halo = 0.004 / (1.004 - min(cosine, 1.0));
    return roots * roots + mood.glow * (sunward(toward) * (0.12 + 0.88 * low) + halo * 1.6) + mood.disc * smoothstep(0.99955, 0.9997, cosine);
}

// Premultiplied.
fn clouds(toward: vec3f) -> vec4f {
    // The sheet curves down to the horizon, as it would over a small planet.
    let uv = toward.xz / (max(toward.y, 0.0) + 0.16) * vec2f(0.11, 0.17) - vec2f(mood.drift_x, mood.drift_z);
    let broad = textureSampleLevel(mood_clouds, mood_clouds_sampler, uv, 0.0);
    let fine = textureSampleLevel(mood_clouds, mood_clouds_sampler, uv * 4.0 + broad.gb * 0.06, 0.0);
    let field = mix(broad, fine, 0.2);
    let depth = field.r - mix(0.78, 0.2, mood.cloud_cover);
    // A cloud is lit where it thins toward the sun, and where it is thin.
    let lit = saturate(0.72 - dot(field.gb - 0.5, mood.to_sun.xz) * 2.2 - depth * 5.0 * (1.0 - 0.75 * mood.cloud_cover));
    let light = mix(mood.cloud_shade, mood.cloud_light + mood.glow * sunward(toward), lit) + mood.lightning * (0.25 + 0.9 * lit);
    return vec4f(light, 1.0) * (smoothstep(0.0, 0.07, depth) * smoothstep(0.0, 0.14, toward.y));
}

// A crooked line from the clouds to the horizon, somewhere ahead.
fn bolt(toward: vec3f) -> f32 {
    let ahead = -view.world_from_view[2].xz;
    let bearing = atan2(dot(toward.xz, vec2f(-ahead.y, ahead.x)), dot(toward.xz, ahead)) - (mood.strike - 0.5) * 0.9;
    let bends = abs(fract(toward.y * vec4f(5.0, 13.0, 29.0, 61.0) + mood.strike * vec4f(17.0, 41.0, 73.0, 97.0)) - 0.5) - 0.25;
    let off = abs(bearing + dot(bends, vec4f(0.12, 0.05, 0.022, 0.009)));
    return (8.0 * saturate(1.0 - off * 450.0) + 0.004 / (off + 0.008)) * (1.0 - smoothstep(0.3, 0.5, toward.y));
}

fn sky_light(toward: vec3f) -> vec3f {
    let cloud = clouds(toward);
    var clear = clear_sky(toward);
    @if(SKY_DAYLIGHT) { clear = mix(stagelight::daylight::sky(toward), clear, mood.overcast); }
    let light = clear * (1.0 - cloud.a) + cloud.rgb;
    // All the fog between the eye and the top of the air, thinned so that it meets the ground's only at the horizon.
    @if(FOG_MOOD) let fog = mood.fog_density / mood.fog_thinning * 0.12 / max(toward.y, 1e-4);
    @else let fog = 0.0;
    var seen = mix(fog_light(toward), light, exp(-fog * fog));
    if mood.flash > 0.25 {
        seen += mood.lightning * bolt(toward);
    }
    return seen;
}

fn mirror_sky(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    return Ambient(ambient.diffuse, mix(sky_light(reflect(-f.to_eye, s.normal)), ambient.specular, smoothstep(0.25, 0.65, s.roughness)));
}
