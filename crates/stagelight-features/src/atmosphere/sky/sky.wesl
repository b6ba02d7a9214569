// What is seen where nothing has been drawn.

import stagelight::color::display_color;
import stagelight::environment::{sky_radiance, unturned};
import stagelight::exposure::pre_exposure;
import stagelight::quad::Backdrop;

// sRGB and alpha.
var<uniform> sky_background: vec4f;
var sky_cube: texture_cube<f32>;
var sky_cube_sampler: sampler;
@wrap(repeat) @filtering(bilinear) var sky_panorama: texture_2d<f32>;
var sky_panorama_sampler: sampler;

fn panorama(toward: vec3f) -> vec3f {
    // The image repeats across, and must not at the poles.
    let margin = 0.5 / f32(textureDimensions(sky_panorama).y);
    let uv = vec2f(atan2(toward.x, -toward.z) / 6.2831853 + 0.5, clamp(acos(clamp(toward.y, -1.0, 1.0)) / 3.1415927, margin, 1.0 - margin));
    return textureSampleLevel(sky_panorama, sky_panorama_sampler, uv, 0.0).rgb;
}

// A photographer's sweep: brightest behind the subject.
fn backdrop(uv: vec2f) -> vec3f {
    let away = (uv - vec2f(0.5, 0.42)) * vec2f(1.0, 0.85);
    return mix(vec3f(0.20, 0.215, 0.245), vec3f(0.075, 0.08, 0.097), smoothstep(0.0, 0.75, length(away)));
}

// In the scene's units.
fn environment_radiance(toward: vec3f, uv: vec2f) -> vec3f {
    @if(SKY_MAP && SKY_CUBE) return textureSampleLevel(sky_cube, sky_cube_sampler, unturned(toward), 0.0).rgb;
    @elif(SKY_MAP) return panorama(unturned(toward));
    @elif(SKY_STUDIO && STUDIO_FLOOR) return backdrop(uv) * stagelight::studio_floor::floor_light(uv, toward);
    @elif(SKY_STUDIO) return backdrop(uv);
    @else return sky_radiance(toward, 0.0);
}

@depth_test(nearer_equal) @vertex_stage(stagelight::quad::cover_behind)
@fragment
fn sky(quad: Backdrop) -> @location(0) vec4f {
    @if(PLAIN_BACKGROUND) {
        var color = display_color(sky_background.rgb) * sky_background.a;
        @if(!VIEW_ALBEDO && !VIEW_NORMALS) { color /= max(pre_exposure.remaining, 1e-6); }
        return vec4f(color, sky_background.a);
    }
    @else {
        let toward = normalize(quad.ray);
        @if(MOOD) var light = stagelight::mood_sky::sky_light(toward);
        @elif(SKY_DAYLIGHT) var light = stagelight::daylight::sky(toward);
        @else var light = environment_radiance(toward, quad.uv) * pre_exposure.light;
        @if(HEIGHT_FOG && !FOG_MOOD) {
            let fog = stagelight::height_fog::fog_along(toward, 1e7);
            light = light * fog.w + fog.rgb;
        }
        return vec4f(min(light, vec3f(60000.0)), 1.0);
    }
}
