// What is seen where nothing has been drawn.

import stagelight::color::display_color;
import stagelight::environment::{environment, sky_radiance};
import stagelight::quad::Backdrop;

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

// A photographer's sweep: brightest behind the subject. The noise hides the steps of an 8-bit picture.
fn backdrop(quad: Backdrop) -> vec3f {
    let away = (quad.uv - vec2f(0.5, 0.42)) * vec2f(1.0, 0.85);
    let noise = fract(52.98 * fract(dot(quad.pixel.xy, vec2f(0.0671, 0.00584)))) - 0.5;
    return mix(vec3f(0.20, 0.215, 0.245), vec3f(0.075, 0.08, 0.097), smoothstep(0.0, 0.75, length(away))) * (1.0 + noise * 0.015);
}

@depth_test(nearer_equal) @vertex_stage(stagelight::quad::cover_behind)
@fragment
fn sky(quad: Backdrop) -> @location(0) vec4f {
    @if(PLAIN_BACKGROUND) {
        var color = display_color(environment.background.rgb) * environment.background.a;
        @if(!VIEW_ALBEDO && !VIEW_NORMALS) { color *= environment.inverse_exposure; }
        return vec4f(color, environment.background.a);
    }
    @elif(SKY_MAP && SKY_CUBE) return vec4f(textureSampleLevel(sky_cube, sky_cube_sampler, normalize(quad.ray), 0.0).rgb, 1.0);
    @elif(SKY_MAP) return vec4f(panorama(normalize(quad.ray)), 1.0);
    @elif(SKY_STUDIO) return vec4f(backdrop(quad), 1.0);
    @else return vec4f(sky_radiance(normalize(quad.ray), 0.0), 1.0);
}
